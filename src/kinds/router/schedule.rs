//! Chooses the chassis that host each router's gateway, in failover order.
//!
//! Each position in the order goes to the chassis that the fewest routers have in that position
//! *after the same predecessors*. So active gateways are spread evenly, and when a chassis fails
//! its routers spread evenly over the rest. The index `Router::BY_CHASSIS_ORDER` keeps these
//! counts, so scheduling a router costs the same however many routers there are.
//!
//! A new chassis never displaces an existing one, because moving a gateway cuts its connections.

use super::Router;
use crate::config::Config;
use crate::kinds::Agent;
use crate::model::{AgentState, AgentType, Fork, Model};
use crate::rest::{Error, Result};

/// The most live chassis for one gateway. Every two chassis of a group probe each other with BFD,
/// so more would only add load.
pub const MAX_CHASSIS: usize = 5;

/// The chassis that OVN has, and that offer to be gateways.
pub fn gateways(model: &Model) -> impl Iterator<Item = &AgentState> {
    let agents = model.with(Agent::BY_TYPE, AgentType::Gateway);
    agents.filter(|agent| agent.is_present()).map(|agent| &agent.state)
}

/// Whether an operator has asked that a chassis get no more gateways.
pub fn is_drained(model: &Model, chassis: &str) -> bool {
    model.with(Agent::BY_DRAINED_NAME, chassis).next().is_some()
}

/// Checks and sorts the zone hints of a new router or network. As in Neutron, a resource that names
/// no zone gets the site's default zones as its own.
pub fn complete_hints(hints: &mut Vec<String>, model: &Model, config: &Config) -> Result<()> {
    hints.sort();
    if hints.is_empty() {
        hints.clone_from(&config.routers.default_zones);
    }
    match hints.iter().find(|zone| !gateways(model).any(|state| state.chassis.zones.contains(zone)))
    {
        Some(zone) => Err(Error::new(
            404,
            "AvailabilityZoneNotFound",
            format!("No gateway chassis is in the zone {zone}."),
        )),
        None => Ok(()),
    }
}

/// Reschedules every router's gateway, after a change among the gateway chassis.
pub fn reschedule_all(fork: &mut Fork, config: &Config) {
    for router in Model::clone(fork).all::<Router>().filter(|router| router.gateway.is_some()) {
        let mut router = router.clone();
        place(fork, config, &mut router);
        fork.put(router);
    }
}

/// The gateway chassis that reach every gateway port of a router, and are in one of its zones.
pub fn candidates<'a>(model: &'a Model, config: &Config, router: &Router) -> Vec<&'a AgentState> {
    let ports = model.gateway_ports(router);
    let segments_by_port = Vec::from_iter(ports.iter().map(|port| model.segments_for(port)));
    let hints = if router.zone_hints.is_empty() {
        &config.routers.default_zones
    } else {
        &router.zone_hints
    };
    let is_eligible = |state: &&AgentState| {
        segments_by_port
            .iter()
            .all(|segments| segments.iter().any(|segment| state.chassis.carries(segment)))
            && (hints.is_empty() || state.chassis.zones.iter().any(|zone| hints.contains(zone)))
    };
    gateways(model).filter(is_eligible).collect()
}

/// Keeps the router's chassis that are still candidates, and adds more up to the limit.
pub fn place(model: &Model, config: &Config, router: &mut Router) {
    let (eligible, is_pinned) = (candidates(model, config, router), model.is_pinned(router));
    let mut chosen: Vec<&AgentState> = router
        .chassis()
        .iter()
        .filter_map(|name| eligible.iter().copied().find(|state| state.name == *name))
        .collect();

    // On a physical network OVN fails over by itself, and a chassis that has only lost touch with
    // the database is still forwarding, so it keeps its position. On a tunnelled network the router
    // is pinned to one chassis, and nucleon must move it.
    let wanted = if is_pinned { 1 } else { MAX_CHASSIS };
    let can_take_over =
        |state: &&AgentState| state.liveness.alive && !is_drained(model, &state.name);
    if is_pinned && eligible.iter().any(can_take_over) {
        chosen.retain(|state| state.liveness.alive);
    }
    while chosen.iter().filter(|state| state.liveness.alive).count() < wanted {
        let spare = eligible.iter().copied().filter(|it| can_take_over(it) && !chosen.contains(it));
        let Some(next) = spare.min_by_key(|state| cost(model, &chosen, state)) else { break };
        chosen.push(next);
    }
    let Some(gateway) = &mut router.gateway else { return };
    let chassis = Vec::from_iter(chosen.into_iter().map(|state| state.name.clone()));
    if chassis != gateway.chassis {
        // The kept chassis stay in order, so an operator's priorities have had their effect and can
        // be dropped.
        (gateway.chassis, gateway.priorities) = (chassis, Vec::new());
    }
}

/// The cost of putting `next` after the chassis in `before`. Lower is better: a zone that the
/// predecessors are not in counts first, and then a lighter load.
fn cost<'a>(
    model: &Model,
    before: &[&AgentState],
    next: &'a AgentState,
) -> (usize, usize, &'a str) {
    let shares_zone = |other: &&&AgentState| {
        other.chassis.zones.iter().any(|zone| next.chassis.zones.contains(zone))
    };
    let names: Vec<&str> = before.iter().chain([&next]).map(|state| state.name.as_str()).collect();
    (
        before.iter().filter(shares_zone).count(),
        model.table().count(Router::BY_CHASSIS_ORDER, &names.join(",")),
        &next.name,
    )
}
