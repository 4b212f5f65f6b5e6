//! Small lists that are derived from other resources, and cannot be changed.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::common::{Member, Operation, Reply, Result, Shape, View, reply};
use super::log;
use super::router::schedule;
use crate::policy::{Action, Ownership};
use crate::types::ip::Family;

pub fn operations() -> Vec<Operation> {
    let text = |name| Member::required(name, Shape::TEXT);
    let zone = ["name", "resource", "state"].map(text);
    let pool =
        ["subnet_id", "subnet_name", "cidr", "network_id", "project_id", "tenant_id"].map(text);
    let provider = [text("service_type"), text("name"), Member::required("default", Shape::Bool)];
    let list = |members: &[Member], name| Shape::Record(members.into()).list().under(name);
    vec![
        Operation::read("/availability_zones", "List the zones of the gateway chassis", zones)
            .gives(200, list(&zone, "availability_zones"))
            .governed_by("availability_zone"),
        Operation::read("/floatingip-pools", "List the subnets that give floating IPs", pools)
            .gives(200, list(&pool, "floatingip_pools"))
            .governed_by("floatingip_pool"),
        Operation::read("/service-providers", "List what implements each service", providers)
            .gives(200, list(&provider, "service_providers"))
            .governed_by("service_provider"),
        Operation::read("/log/loggable-resources", "List what can be logged", loggable)
            .gives(200, list(&[text("type")], "loggable_resources"))
            .governed_by("loggable_resource"),
    ]
}

fn zones(view: View<'_>) -> Result<Reply> {
    let mut zones = BTreeMap::new();
    for seen in schedule::gateways(view.model) {
        for zone in &seen.chassis.zones {
            *zones.entry(zone).or_insert(false) |= seen.pulse.alive;
        }
    }
    let describe = |(name, is_up)| json!({"name": name, "resource": "router", "state": if is_up { "available" } else { "unavailable" }});
    answer(view, "availability_zone", zones.into_iter().map(describe))
}

fn pools(view: View<'_>) -> Result<Reply> {
    let networks = view.model.networks.iter().filter(|it| it.external && view.can_see(*it));
    let subnets = networks.flat_map(|network| view.model.subnets_of(network.id));
    let project = &view.call.caller.project;
    let pools = subnets.filter(|subnet| subnet.family() == Family::V4).map(|subnet| {
        json!({
            "subnet_id": subnet.id, "subnet_name": subnet.name, "cidr": subnet.cidr,
            "network_id": subnet.network_id, "project_id": project, "tenant_id": project,
        })
    });
    answer(view, "floatingip_pool", pools)
}

fn providers(view: View<'_>) -> Result<Reply> {
    let routing = json!({"service_type": "L3_ROUTER_NAT", "name": "ovn", "default": true});
    answer(view, "service_provider", [routing].into_iter())
}

fn loggable(view: View<'_>) -> Result<Reply> {
    answer(view, "loggable_resource", [json!({"type": log::RESOURCE_TYPE})].into_iter())
}

/// The items that the caller may see, and whose text equals any that the query gives.
pub fn answer(view: View<'_>, subject: &str, items: impl Iterator<Item = Value>) -> Result<Reply> {
    let own = Ownership { project: &view.call.caller.project, ..Ownership::default() };
    let may_read = view.require(Action::Read, subject, own).is_ok();
    let is_wanted = |(name, value): (&String, &Value)| {
        let wanted = view.call.values(name);
        wanted.is_empty() || value.as_str().is_none_or(|text| wanted.contains(&text))
    };
    let items =
        items.filter(|item| may_read && item.as_object().into_iter().flatten().all(is_wanted));
    reply(json!({format!("{subject}s"): items.collect::<Vec<_>>()}))
}
