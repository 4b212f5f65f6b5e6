//! Checks of the default rules of the whole API, and of the review of a site's rules.

use std::path::Path;

use itertools::Itertools;

use super::operations;
use super::policy::{SitePolicy, compile};
use crate::config::{Config, policy};

fn review(file: &str) -> SitePolicy {
    let site = policy::parse(Path::new("site"), file).unwrap();
    compile(&site, &Config::from_text("").unwrap().policy).unwrap()
}

#[test]
fn every_route_has_a_default_for_its_rule() {
    for operation in operations() {
        let policy = operation.policy.unwrap();
        assert!(operation.rule().is_none_or(|rule| policy.defines(&rule)), "{}", operation.path);
    }
}

/// A rule with a misspelt attribute would leave the real attribute open to everyone.
#[test]
fn every_default_rule_of_an_attribute_names_a_guard_or_a_field() {
    let operations = operations();
    for policy in operations.iter().filter_map(|it| it.policy).unique_by(|it| it.resource) {
        let own = operations.iter().filter(|it| it.policy.unwrap().resource == policy.resource);
        let fields = Vec::from_iter(own.flat_map(|it| &it.reply).flat_map(|it| it.member_names()));
        for name in policy.rules.iter().flat_map(|rule| rule.names) {
            let Some((rule, attribute)) = name.split_once(':') else { continue };
            let is_checked = match rule.starts_with("get_") {
                true => fields.contains(&attribute),
                false => attribute == "tags" || policy.is_guarded(attribute),
            };
            assert!(is_checked, "{name}");
        }
    }
}

#[test]
fn a_sites_rule_that_will_not_do_what_it_says_draws_a_warning() {
    for (rule, warning) in [
        ("create_subnet:service_types: role:admin", "is not enforced"),
        ("update_port:binding:profile:pci_slot: '!'", "is not enforced"),
        ("get_quota:port: role:admin", "is not enforced"),
        ("add_subports:sub_ports: role:admin", "is not enforced"),
        ("create_routers: role:admin", "did you mean \"create_router\""),
        ("create_router: rule:admin_onyl", "\"admin_onyl\", which is not defined"),
        ("create_router: not field:routers:colour=red", "\"colour\", which no resource has"),
        ("create_port: project_id:%(network:name)s", "which no resource has"),
        ("create_router: not group:staff", "\"group\", which no caller has"),
    ] {
        let SitePolicy { warnings, unused, .. } = review(rule);
        assert!(unused.is_empty() && warnings.len() == 1, "{rule}: {warnings:?}");
        assert!(
            warnings[0].starts_with("site:1: ") && warnings[0].contains(warning),
            "{warnings:?}"
        );
    }
}

#[test]
fn rules_that_are_enforced_or_are_about_nothing_served_draw_none() {
    let SitePolicy { warnings, unused, .. } = review(
        "staff: role:staff\n\
         create_network:mtu: rule:staff and field:networks:shared=False\n\
         get_port:mac_address: rule:staff\n\
         update_router:external_gateway_info:qos_policy_id: rule:staff\n\
         update_networks_tags: rule:staff\n\
         create_metering_label: rule:undefined\n\
         create_router:distributed: '!'\n",
    );
    assert_eq!(warnings, [""; 0]);
    assert_eq!(unused, ["create_metering_label", "create_router:distributed"]);
}
