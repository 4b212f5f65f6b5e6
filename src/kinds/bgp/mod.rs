//! Routes announced by BGP, with the routers and the names of Neutron's plugin `ovn-bgp`. BGP has no
//! record of its own: its rows are among those of networks and agents.
//!
//! ```text
//! provider network ═ interconnect switch ─ main router ─ a host's router ─ peer switch ═ NIC
//! ```
//!
//! The main router is on every host. OVN puts its routes to what is on that host into one of the
//! kernel's tables, from which FRR announces them. Each host also has a router of its own, which
//! learns the way out from FRR, and has a switch for each bridge that leads to a peer. A `═` is a
//! bridge on the host, whose flows come from the agent's extension.

pub mod chassis;
pub mod leaks;
pub mod names;
pub mod provider;
mod rows;

use uuid::Uuid;

use crate::config::Config;
use crate::kinds::Agent;
use crate::model::Model;
use crate::ovn::{Change, Rows};
use crate::rest::Prerequisite;
use crate::types::{Id, OvnFeature};
use names::MAIN_ROUTER;
use rows::BgpRows;

pub const PREREQUISITES: &[Prerequisite] = &[
    Prerequisite::Configured(|config| config.plugins.bgp.is_some()),
    Prerequisite::Ovn(OvnFeature::DynamicRouting),
];

pub fn render_main_router(rows: &mut Rows, _: &Model, config: &Config) {
    let Some(bgp) = config.plugins.bgp else { return };
    let mut rows = BgpRows(rows);
    rows.router(MAIN_ROUTER, bgp.main_vrf, config)
        .key("options", "dynamic-routing-redistribute", "connected-as-host,nat")
        .key("options", "dynamic-routing-redistribute-local-only", "true");
    // OVN applies a router's policies only to a packet that has a route. This route leads nowhere,
    // and a policy then sends the packet to the host's router.
    let dead_end = format!("{MAIN_ROUTER}-dead-lrp");
    rows.router_port(MAIN_ROUTER, &dead_end);
    rows.route("0.0.0.0/0", &names::mac_of(&dead_end).link_local().to_string(), &dead_end);
}

/// Adds the records whose rows for BGP a change to a network, a subnet or a router's port can alter.
pub fn add_dependents(change: &mut Change<'_>) {
    if change.config.plugins.bgp.is_none() || !change.is_first_visit(BGP) {
        return;
    }
    let models = [change.before, change.after];
    let [before, after] = models.map(provider::network);
    before.into_iter().chain(after).for_each(|network| change.add(network));
    if before != after {
        change.after.all::<Agent>().for_each(|agent| change.add(agent.id));
    }
    models.into_iter().flat_map(leaks::all).for_each(|subnet| change.add(subnet.network_id));
}

/// Stands for BGP as a whole among the records that a change has visited.
const BGP: Id<Agent> = Id::new(Uuid::nil());
