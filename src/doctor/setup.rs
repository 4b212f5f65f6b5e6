//! The checks that need only the configuration and certificate files.

use std::collections::BTreeSet;
use std::net::IpAddr;

use super::Check;
use crate::config::Config;
use crate::net::{self, WARN_DAYS};
use crate::telemetry::ErrorChain;
use crate::types::Time;

pub fn options(config: &Config, mut check: Check<'_>) {
    for setting in &config.review.unsupported {
        check.warn(&setting.problem, setting.effect);
    }
    for typo in &config.review.typos {
        check.warn(&typo.text, "As it stands, it has no effect.");
    }
    let host = config.bind_host.trim_matches(['[', ']']);
    let is_local = host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
    if let Some(no_auth_setting) = config.no_auth_setting().filter(|_| !is_local) {
        let message = format!("{no_auth_setting}, so whoever reaches {host} is an administrator");
        check
            .warn(message, "Choose a real authentication, or set [DEFAULT] bind_host = 127.0.0.1.");
    }
    if config.keystone.is_some() && config.nova.is_none() {
        let advice = "Give [nova] an account, and leave the two notify_nova options on.";
        check.warn("Nova is told nothing, so its servers will time out as they boot", advice);
    }
    if config.ovirt.as_ref().is_some_and(|site| !site.has_provider_guard) {
        check.warn(
            "after a restore on a new machine, ovirt-provider-ovn would list an empty OVN, and the \
             engine would remove every network",
            "Copy 99-nucleon-serves-this-site.conf from /usr/share/doc/nucleon/ovirt to \
             /etc/ovirt-provider-ovn/conf.d.",
        );
    }
    check.pass(match &config.review.unknown[..] {
        [] => "every option is known".into(),
        unknown => format!("it is valid; these options are unknown: {}", unknown.join(", ")),
    });
}

/// Checks the certificates and keys. Returns whether all of them can be read.
pub fn certificates(config: &Config, mut check: Check<'_>) -> bool {
    let faults =
        config.tls().filter_map(|files| Some(ErrorChain(&net::check(files).err()?).to_string()));
    let faults = BTreeSet::from_iter(faults);
    for fault in &faults {
        check.fail(
            fault,
            "Name files in PEM form that belong together, and that this user may read.",
        );
    }
    let mut files = config.certificates();
    files.extend(config.tls().filter_map(|files| files.ca.clone()));
    let advice = "Replace the file; new connections use it with no restart.";
    for file in &files {
        let Ok(expiry) = net::expiry(file) else { continue };
        match (expiry.seconds() - Time::now().seconds()).div_euclid(86_400) {
            ..0 => check.fail(format!("{} expired at {expiry}", file.display()), advice),
            days if days < WARN_DAYS.into() => {
                check.warn(format!("{} expires at {expiry}", file.display()), advice);
            }
            _ => {}
        }
    }
    check.pass(match files.len() {
        0 => "none is configured".into(),
        count => format!("{count} are good for over {WARN_DAYS} days"),
    });
    faults.is_empty()
}
