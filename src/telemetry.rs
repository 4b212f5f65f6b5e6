//! Sets up the log, and formats errors for it.

use std::error::Error;
use std::fmt;
use std::fs::File;
use std::io::{self, IsTerminal, Write, stderr};
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;
use std::sync::{OnceLock, PoisonError, RwLock};

use tracing_subscriber::prelude::*;
use tracing_subscriber::{EnvFilter, Registry, reload};

/// How a service logs.
#[derive(Clone, Debug, Default)]
pub struct LogOptions {
    pub is_debug: bool,
    /// Whether each line of the log is a JSON object.
    pub is_json: bool,
    /// The log's file. Without one, the log goes to standard error.
    pub file: Option<PathBuf>,
    /// Whether the log goes to standard error even though it has a file.
    pub keeps_stderr: bool,
}

static FILTER: OnceLock<reload::Handle<EnvFilter, Registry>> = OnceLock::new();
static OUTPUT: RwLock<Output> = RwLock::new(Output::STDERR);

/// Where the log's lines go.
struct Output {
    file: Option<File>,
    has_stderr: bool,
}

impl LogOptions {
    pub fn init(&self) {
        start(self.level(), self.is_json, self.file.is_none());
        self.open_file();
    }

    /// Applies the level to a log that has started, and opens its file again.
    pub fn reload(&self) {
        _ = FILTER.get().map(|handle| handle.reload(filter(self.level())));
        self.open_file();
    }

    fn level(&self) -> &'static str {
        if self.is_debug { "debug" } else { "info" }
    }

    /// Points the log at its file. A file that cannot be opened is no reason to stop a service, so
    /// the log then goes to standard error.
    fn open_file(&self) {
        let set = |output| *OUTPUT.write().unwrap_or_else(PoisonError::into_inner) = output;
        let Some(path) = &self.file else { return set(Output::STDERR) };
        match File::options().create(true).append(true).mode(0o640).open(path) {
            Ok(file) => set(Output { file: Some(file), has_stderr: self.keeps_stderr }),
            Err(error) => {
                set(Output::STDERR);
                tracing::warn!(
                    "cannot log to {}: {error}; see [DEFAULT] log_file and log_dir",
                    path.display()
                );
            }
        }
    }
}

/// Starts the log of an interactive command: only `level` and above, as text on standard error.
pub fn init(level: &str) {
    start(level, false, true);
}

/// The filter for `level`, unless `NUCLEON_LOG` overrides it. lapin would log each failed attempt to
/// reach a broker, which the outbox reports once.
fn filter(level: &str) -> EnvFilter {
    EnvFilter::try_from_env("NUCLEON_LOG")
        .unwrap_or_else(|_| EnvFilter::new(format!("error,lapin=off,nucleon={level}")))
}

fn start(level: &str, is_json: bool, may_colour: bool) {
    let (filter, handle) = reload::Layer::new(filter(level));
    _ = FILTER.set(handle);
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(|| LogWriter)
        .with_target(false)
        // Reporting that the log's disk is full would panic, as that report goes to the same disk.
        .log_internal_errors(false);
    let lines = match is_json {
        true => lines.json().flatten_event(true).boxed(),
        false => lines.with_ansi(may_colour && stderr().is_terminal()).boxed(),
    };
    tracing_subscriber::registry().with(filter).with(lines).init();
}

impl Output {
    const STDERR: Self = Self { file: None, has_stderr: true };
}

/// Writes each line to the current [`Output`].
struct LogWriter;

impl Write for LogWriter {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let output = OUTPUT.read().unwrap_or_else(PoisonError::into_inner);
        let to_file = output.file.as_ref().map_or(Ok(()), |mut file| file.write_all(line));
        if output.has_stderr || to_file.is_err() {
            stderr().write_all(line)?;
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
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
