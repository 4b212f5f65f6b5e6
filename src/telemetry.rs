//! Sets up the log, and formats errors for it.

use std::error::Error;
use std::fmt;
use std::io::{IsTerminal, stderr};

use tracing_subscriber::EnvFilter;

/// How a service logs.
#[derive(Clone, Copy, Debug, Default)]
pub struct LogOptions {
    pub is_debug: bool,
    /// Whether each line of the log is a JSON object.
    pub is_json: bool,
}

impl LogOptions {
    pub fn init(self) {
        start(if self.is_debug { "debug" } else { "info" }, self.is_json);
    }
}

/// Starts the log of an interactive command: only `level` and above, as text.
pub fn init(level: &str) {
    start(level, false);
}

/// Sends the log to standard error. `NUCLEON_LOG` overrides `level`.
fn start(level: &str, is_json: bool) {
    let filter = EnvFilter::try_from_env("NUCLEON_LOG")
        .unwrap_or_else(|_| EnvFilter::new(format!("error,nucleon={level}")));
    let log = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(stderr)
        .with_target(false)
        // Reporting that the log's disk is full would panic, as that report goes to the same disk.
        .log_internal_errors(false);
    match is_json {
        true => log.json().flatten_event(true).init(),
        false => log.with_ansi(stderr().is_terminal()).init(),
    }
}

/// Shows an error followed by each of its causes.
pub struct ErrorChain<'a>(pub &'a dyn Error);

impl fmt::Display for ErrorChain<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut previous = self.0.to_string();
        f.write_str(&previous)?;
        for cause in std::iter::successors(self.0.source(), |&cause| cause.source()) {
            let text = cause.to_string();
            // Some libraries quote their cause as well as returning it.
            if !previous.ends_with(&text) {
                write!(f, ": {text}")?;
            }
            previous = text;
        }
        Ok(())
    }
}

/// Keeps a retry loop from logging the same error on every attempt.
#[derive(Default)]
pub struct ErrorLog(Option<String>);

impl ErrorLog {
    /// Logs `error`, unless the same error was the last to be logged.
    pub fn report(&mut self, what: &str, error: &dyn Error) {
        let text = ErrorChain(error).to_string();
        if self.0.as_ref() != Some(&text) {
            tracing::warn!("{what}: {text}");
            self.0 = Some(text);
        }
    }

    /// Logs `message` if an error had been logged, to say that the error is over.
    pub fn recovered(&mut self, message: &str) {
        if self.0.take().is_some() {
            tracing::info!("{message}");
        }
    }
}
