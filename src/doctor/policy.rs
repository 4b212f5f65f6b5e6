//! The check of the site's policy files.

use super::{Check, summarize};
use crate::auth::policy;
use crate::config::Config;

pub fn examine(config: &Config, mut check: Check<'_>) {
    let site = match policy::load(&config.policy) {
        Ok(site) => site,
        Err(error) => return check.error(&error, "Correct the file. No server starts with it."),
    };
    for warning in &site.warnings {
        check.warn(warning, "Correct or remove it. `nucleon policy check` tries a rule.");
    }
    let count = site.rules.of_site().len();
    check.pass(match summarize(&site.unused) {
        _ if count == 0 => "the default rules apply".into(),
        None => format!("the site's {count} rules apply"),
        Some(unused) => format!("the site has {count} rules; nothing is served for {unused}"),
    });
}
