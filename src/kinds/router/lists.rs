//! The availability zones in which routers can run, and the providers that implement routing.

use std::collections::BTreeMap;

use serde_json::json;

use super::schedule;
use crate::policy::{DefaultRule, Policy, rules};
use crate::rest::{Member, Operation, Reply, Result, Shape, View, derived_list};

const ZONES: &Policy = &Policy::new("availability_zone", ZONES_RULES);

const ZONES_RULES: &[DefaultRule] = rules! {
    "get_availability_zone": [ANY_READER] was [ANYONE];
};

const PROVIDERS: &Policy = &Policy::new("service_provider", PROVIDERS_RULES);

const PROVIDERS_RULES: &[DefaultRule] = rules! {
    "get_service_provider": [ANY_READER] was [ANYONE];
};

pub fn operations() -> Vec<Operation> {
    let text = |name| Member::required(name, Shape::TEXT);
    let zone = ["name", "resource", "state"].map(text);
    let provider = [text("service_type"), text("name"), Member::required("default", Shape::Bool)];
    let summaries = ["List the zones of the gateway chassis", "List what implements each service"];
    vec![
        derived_list::operation("/availability_zones", summaries[0], ZONES, zone, zones),
        derived_list::operation("/service-providers", summaries[1], PROVIDERS, provider, providers),
    ]
}

fn zones(view: View<'_>) -> Result<Reply> {
    let mut zones = BTreeMap::new();
    for state in schedule::gateways(view.model) {
        for zone in &state.chassis.zones {
            *zones.entry(zone).or_insert(false) |= state.liveness.alive;
        }
    }
    let describe = |(name, is_up)| {
        let state = if is_up { "available" } else { "unavailable" };
        json!({"name": name, "resource": "router", "state": state})
    };
    derived_list::answer(view, ZONES, zones.into_iter().map(describe))
}

fn providers(view: View<'_>) -> Result<Reply> {
    let routing = json!({"service_type": "L3_ROUTER_NAT", "name": "ovn", "default": true});
    derived_list::answer(view, PROVIDERS, [routing].into_iter())
}
