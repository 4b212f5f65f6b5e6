//! `nucleon doctor`: looks at all that a server depends on, and says what to do about each fault.
//!
//! The command works with or without a server, and writes neither to the store nor to OVN. A check
//! is skipped if a check that it depends on has failed, so the findings name causes and not their
//! effects.

mod bgp;
mod hosts;
mod neutron;
mod ovn;
mod policy;
mod projects;
mod services;
mod setup;
mod store;

use std::error::Error;
use std::fmt;

use serde::Serialize;

use crate::config::{self, Config};
use crate::telemetry::ErrorChain;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Ok,
    Warning,
    Failure,
}

#[derive(Serialize)]
pub struct Finding {
    check: &'static str,
    level: Level,
    message: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    advice: String,
}

#[derive(Default)]
pub struct Report {
    pub findings: Vec<Finding>,
}

/// A handle that adds the findings of one named check to the report.
struct Check<'a>(&'static str, &'a mut Report);

pub async fn examine(config: Result<Config, config::Error>) -> Report {
    let mut report = Report::default();
    let config = match config {
        Ok(config) => config,
        Err(error) => {
            let advice = "Correct the file, or name another with --config-file.";
            report.check("configuration").error(&error, advice);
            return report;
        }
    };
    setup::options(&config, report.check("configuration"));
    policy::examine(&config, report.check("policy"));
    let has_certificates = setup::certificates(&config, report.check("certificates"));
    let stored = store::examine(&config, report.check("store")).await;
    if let Some(cloud) = stored.as_ref().and_then(|stored| stored.snapshot.model.neutron_cloud()) {
        neutron::examine(cloud, report.check("neutron"));
    }
    if let Some(stored) = stored.as_ref().filter(|_| config.plugins.bgp.is_some()) {
        bgp::examine(&stored.snapshot.model, report.check("bgp"));
    }
    if has_certificates {
        ovn::examine(&config, stored.as_ref(), &mut report).await;
        services::examine(&config, stored.as_ref(), &mut report).await;
    }
    report
}

impl Report {
    pub fn level(&self) -> Level {
        self.findings.iter().map(|finding| finding.level).max().unwrap_or(Level::Ok)
    }

    fn check(&mut self, name: &'static str) -> Check<'_> {
        Check(name, self)
    }
}

impl Check<'_> {
    fn warn(&mut self, message: impl ToString, advice: impl ToString) {
        self.add(Level::Warning, message.to_string(), advice.to_string());
    }

    fn fail(&mut self, message: impl ToString, advice: impl ToString) {
        self.add(Level::Failure, message.to_string(), advice.to_string());
    }

    fn error(&mut self, error: &dyn Error, advice: impl ToString) {
        self.fail(ErrorChain(error), advice);
    }

    /// Records that the check has passed, unless the check already has a finding.
    fn pass(&mut self, message: impl ToString) {
        if self.1.findings.iter().all(|finding| finding.check != self.0) {
            self.add(Level::Ok, message.to_string(), String::new());
        }
    }

    fn add(&mut self, level: Level, message: String, advice: String) {
        self.1.findings.push(Finding { check: self.0, level, message, advice });
    }
}

/// Lists the first few names and counts the rest. Returns `None` if there are no names.
fn summarize(names: impl IntoIterator<Item: fmt::Debug>) -> Option<String> {
    const SHOWN: usize = 5;
    let mut names = names.into_iter();
    let shown = Vec::from_iter(names.by_ref().take(SHOWN).map(|name| format!("{name:?}")));
    match names.count() {
        0 => (!shown.is_empty()).then(|| shown.join(", ")),
        more => Some(format!("{} and {more} more", shown.join(", "))),
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = ["ok", "WARNING", "FAILURE"][self.level as usize];
        write!(f, "{level:8} {:14} {}", self.check, self.message)?;
        if !self.advice.is_empty() {
            write!(f, "\n{:23} {}", "", self.advice)?;
        }
        Ok(())
    }
}
