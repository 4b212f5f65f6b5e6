//! What Nova must know to place a server on a routed network: which hosts each segment reaches, and
//! how many IPv4 addresses the segment has left.

use std::collections::{BTreeMap, BTreeSet};

use super::Segment;
use crate::kinds::{Agent, Port, Subnet};
use crate::model::Model;
use crate::types::Id;
use crate::types::ip::Family;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inventory {
    pub total: u32,
    /// The count of addresses that no server can have: gateways, and ports that are not Nova's.
    pub reserved: u32,
    pub hosts: BTreeSet<String>,
}

pub type Inventories = BTreeMap<Id<Segment>, Inventory>;

/// The inventory of each segment that has IPv4 addresses to allocate.
pub fn all(model: &Model) -> Inventories {
    let mut all = Inventories::new();
    for subnet in model.all::<Subnet>() {
        let has_v4_pools = subnet.family() == Family::V4 && !subnet.allocation_pools.is_empty();
        let Some(segment) = subnet.segment.filter(|_| has_v4_pools).and_then(|id| model.get(id))
        else {
            continue;
        };
        let inventory = all.entry(segment.id).or_insert_with(|| {
            let agents = model.all::<Agent>().filter(|agent| agent.is_on(segment));
            let hosts = agents.map(|agent| agent.state.chassis.hostname.clone()).collect();
            Inventory { hosts, ..Inventory::default() }
        });
        let (total, reserved) = count(subnet, model);
        inventory.total = capped(u128::from(inventory.total) + total);
        inventory.reserved = capped(u128::from(inventory.reserved) + reserved);
    }
    all
}

fn count(subnet: &Subnet, model: &Model) -> (u128, u128) {
    let (pools, gateway) = (&subnet.allocation_pools, u128::from(subnet.gateway_ip.is_some()));
    let taken: u128 = pools
        .iter()
        .map(|pool| model.allocations.count(&Subnet::address_pool(subnet.id), pool.numbers()))
        .sum();
    let servers = model.with(Port::BY_SUBNET, subnet.id).filter(|port| port.server().is_some());
    let of_servers = servers
        .flat_map(|port| port.ips())
        .filter(|ip| pools.iter().any(|pool| pool.contains(*ip)));
    let total: u128 = pools.iter().map(|pool| pool.size()).sum();
    (total + gateway, taken.saturating_sub(of_servers.count() as u128) + gateway)
}

/// Caps a count for Placement, which uses signed 32-bit integers.
fn capped(count: u128) -> u32 {
    count.min(i32::MAX as u128) as u32
}
