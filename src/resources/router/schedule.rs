//! Chooses the chassis that carry each router's gateway, in their order of succession.
//!
//! Each place goes to the chassis that the fewest routers have there *after the same
//! predecessors*. So the first places are spread evenly, and when a chassis fails its routers
//! spread evenly over the rest. The Model counts these, so a placement costs the same however
//! many routers there are.
//!
//! A chassis never loses its place to a newcomer: moving a gateway cuts its connections.

use crate::config::Config;
use crate::model::{AgentType, Facet, Fork, Model, Router, Sighting};
use crate::resources::common::{Error, Result};

/// Every two chassis of a group probe each other with BFD, so more would only add load.
const MAX_CHASSIS: usize = 5;

/// The chassis that OVN has, and that offer to be gateways.
pub fn gateways(model: &Model) -> impl Iterator<Item = &Sighting> {
    let agents = model.agents.with(Facet::Type, AgentType::Gateway);
    agents.filter(|agent| agent.is_present()).map(|agent| &agent.seen)
}

pub fn check_hints(model: &Model, hints: &[String]) -> Result<()> {
    match hints.iter().find(|zone| !gateways(model).any(|seen| seen.chassis.zones.contains(zone))) {
        Some(zone) => Err(Error::new(
            404,
            "AvailabilityZoneNotFound",
            format!("No gateway chassis is in the zone {zone}."),
        )),
        None => Ok(()),
    }
}

/// Follows a change among the gateway chassis.
pub fn revise_all(fork: &mut Fork, config: &Config) {
    for router in Model::clone(fork).routers.iter().filter(|router| router.gateway.is_some()) {
        let mut router = router.clone();
        place(fork, config, &mut router);
        fork.put(router);
    }
}

/// The gateway chassis that reach every gateway port of a router, and are in one of its zones.
pub fn candidates<'a>(model: &'a Model, config: &Config, router: &Router) -> Vec<&'a Sighting> {
    let ports = model.gateway_ports(router);
    let ways = Vec::from_iter(ports.iter().map(|port| model.segments_for(port)));
    let hints = if router.zone_hints.is_empty() {
        &config.routers.default_zones
    } else {
        &router.zone_hints
    };
    let is_fit = |seen: &&Sighting| {
        ways.iter().all(|segments| segments.iter().any(|segment| seen.chassis.carries(segment)))
            && (hints.is_empty() || seen.chassis.zones.iter().any(|zone| hints.contains(zone)))
    };
    gateways(model).filter(is_fit).collect()
}

/// Keeps the router's chassis that can still serve, and adds as many more as there is room for.
pub fn place(model: &Model, config: &Config, router: &mut Router) {
    let (fit, is_pinned) = (candidates(model, config, router), model.is_pinned(router));
    let mut chosen: Vec<&Sighting> = router
        .chassis()
        .iter()
        .filter_map(|name| fit.iter().copied().find(|seen| seen.name == *name))
        .collect();

    // On a physical network OVN fails over by itself, and a chassis that has only lost touch with
    // the database is still forwarding: it keeps its place. On a tunnelled one the router is
    // pinned to one chassis, and moving it is up to us.
    let room = if is_pinned { 1 } else { MAX_CHASSIS };
    if is_pinned && fit.iter().any(|seen| seen.pulse.alive) {
        chosen.retain(|seen| seen.pulse.alive);
    }
    while chosen.iter().filter(|seen| seen.pulse.alive).count() < room {
        let spare = fit.iter().copied().filter(|seen| seen.pulse.alive && !chosen.contains(seen));
        let Some(next) = spare.min_by_key(|seen| cost(model, &chosen, seen)) else { break };
        chosen.push(next);
    }
    let Some(gateway) = &mut router.gateway else { return };
    let chassis = Vec::from_iter(chosen.into_iter().map(|seen| seen.name.clone()));
    if chassis != gateway.chassis {
        // The order stands, so an operator's priorities have had their effect.
        (gateway.chassis, gateway.priorities) = (chassis, Vec::new());
    }
}

/// Lower is better: first another zone than its predecessors', then the lighter load.
fn cost<'a>(model: &Model, before: &[&Sighting], next: &'a Sighting) -> (usize, usize, &'a str) {
    let shares_zone = |other: &&&Sighting| {
        other.chassis.zones.iter().any(|zone| next.chassis.zones.contains(zone))
    };
    let names: Vec<&str> = before.iter().chain([&next]).map(|seen| seen.name.as_str()).collect();
    (
        before.iter().filter(shares_zone).count(),
        model.routers.count(Facet::Succession, &names.join(",")),
        &next.name,
    )
}
