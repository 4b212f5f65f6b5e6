//! Each project's default firewall group, with its two policies and their four rules. It has no
//! port until someone gives it one.

use std::fmt::Display;

use super::FirewallGroup;
use crate::config::Config;
use crate::kinds::{FirewallPolicy, FirewallRule};
use crate::model::{Fork, Model};
use crate::rest::{Error, Preparation, Reply, Resource, Result, View};
use crate::types::Id;
use crate::types::firewall::FirewallTraffic;

pub const POLICY_NAMES: [&str; 2] = ["default ingress", "default egress"];

/// Creates the default group before a list, because clients find that group by listing.
pub const BEFORE_LIST: Preparation = Preparation {
    is_needed: |view| listed_project(view).is_some_and(|project| !exists(view.model, project)),
    run: |fork, call| {
        if let Some(project) = listed_project(call.view(fork)).map(str::to_owned) {
            ensure(fork, &call.config, &project);
        }
        Ok(Reply::new())
    },
};

fn listed_project(view: View<'_>) -> Option<&str> {
    view.listed_project(&["get_firewall_group"])
}

fn exists(model: &Model, project: &str) -> bool {
    model.with(FirewallGroup::BY_DEFAULT_OF, project).next().is_some()
}

pub(super) fn ensure(fork: &mut Fork, config: &Config, project: &str) {
    let Some(options) = config.plugins.firewalls.as_ref().filter(|_| !exists(fork, project)) else {
        return;
    };
    let directions = [
        (POLICY_NAMES[0], "Ingress firewall policy", &options.ingress),
        (POLICY_NAMES[1], "Egress firewall policy", &options.egress),
    ];
    let [ingress, egress] = directions.map(|(name, description, wanted)| {
        let add_rule = |traffic: FirewallTraffic| {
            let rule = FirewallRule {
                name: format!("{name} ipv{}", traffic.family),
                shared: options.are_shared,
                enabled: options.are_enabled,
                action: wanted.action,
                traffic,
                ..fork.draft(project)
            };
            add(fork, rule, &format!("{name} rule for IPv{}", traffic.family))
        };
        let rules = wanted.traffic.map(add_rule).into();
        let policy = FirewallPolicy { name: name.into(), rules, ..fork.draft(project) };
        Some(add(fork, policy, description))
    });
    let name = FirewallGroup::DEFAULT_NAME.into();
    let group =
        FirewallGroup { name, admin_state_up: true, ingress, egress, ..fork.draft(project) };
    add(fork, group, "Default firewall group");
}

fn add<R: Resource>(fork: &mut Fork, mut record: R, description: &str) -> Id<R> {
    let standard = record.standard_mut();
    (standard.description, standard.revision) = (description.into(), R::FIRST_REVISION);
    let id = record.id();
    fork.put(record);
    id
}

/// Refuses a name by which a default group or policy is known.
pub fn check_name(name: &str, reserved: &[&str]) -> Result<()> {
    let error = || {
        Error::conflict("FirewallDefaultParameterExists", format!("The name '{name}' is reserved."))
    };
    (!reserved.contains(&name)).then_some(()).ok_or_else(error)
}

pub fn unchangeable(id: impl Display) -> Error {
    let message = format!("{id} is part of the default firewall group, and cannot be changed so.");
    Error::conflict("FirewallDefaultObjectUpdateRestricted", message)
}
