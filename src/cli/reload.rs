//! What SIGHUP does to a service: it reads its files again, and applies what can change while it
//! runs. Whatever is wrong with the files, the service goes on as it was.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::io;

use itertools::Itertools;
use tokio::signal::unix::{Signal, SignalKind, signal};

use crate::config::{self, Config, Review};
use crate::net;
use crate::telemetry::{ErrorChain, LogOptions};

/// The beginnings of the names of the options that a reload applies.
const RELOADED: &[&str] =
    &["[DEFAULT] debug", "[DEFAULT] log_", "[DEFAULT] use_stderr", "[oslo_policy]"];

/// The stream of SIGHUPs. The signal is caught from the moment that this is created.
pub struct Hangups(Signal);

impl Hangups {
    pub fn new() -> io::Result<Self> {
        signal(SignalKind::hangup()).map(Self)
    }

    pub async fn for_each(mut self, mut reload: impl FnMut()) -> Infallible {
        loop {
            self.0.recv().await;
            reload();
            tracing::info!("the reload is done");
        }
    }
}

/// The settings that servers and agents both reload.
pub struct Settings {
    log: LogOptions,
    /// The options as the service read them when it started.
    at_start: Review,
}

impl Settings {
    pub fn new(log: &LogOptions, review: &Review) -> Self {
        Self { log: log.clone(), at_start: review.clone() }
    }

    /// Applies a new reading of the files. The log's file is opened again even if they are broken,
    /// because logrotate has moved it.
    pub fn apply(&mut self, reading: Result<(&LogOptions, &Review), &config::Error>) {
        if let Ok((log, _)) = reading {
            self.log = log.clone();
        }
        self.log.reload();
        match reading {
            Ok((_, review)) => {
                let changed = review.changed_since(&self.at_start);
                let waiting = changed
                    .filter(|name| !RELOADED.iter().any(|it| name.starts_with(it)))
                    .join(", ");
                if !waiting.is_empty() {
                    tracing::warn!("these options have changed, and need a restart: {waiting}");
                }
            }
            Err(error) => tracing::error!("keeping the old options: {}", ErrorChain(error)),
        }
    }
}

/// Reports TLS files that cannot be used. Each new connection takes up those that can.
pub fn check_certificates(config: &Config) {
    let faults = config.tls().filter_map(|files| net::check(files).err());
    for fault in BTreeSet::from_iter(faults.map(|error| ErrorChain(&error).to_string())) {
        tracing::error!("keeping the old certificates: {fault}");
    }
}
