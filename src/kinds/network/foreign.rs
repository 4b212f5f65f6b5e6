//! Finds the addresses that other systems' rows in OVN use, which nucleon must not allocate.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::net::{IpAddr, SocketAddr};

use super::Network;
use crate::kinds::Subnet;
use crate::model::{Fork, Model};
use crate::ovn::adoption::resolved_addresses;
use crate::ovn::{Northbound, Table, addresses_in};
use crate::ovsdb::Row;
use crate::types::Id;

pub type Addresses = BTreeMap<Id<Network>, BTreeSet<IpAddr>>;

/// The foreign addresses of each network for which they differ from those in the Model. `is_ours`
/// identifies the switch ports that are about to be marked as nucleon's.
pub fn changed_addresses(
    northbound: &Northbound,
    model: &Model,
    is_ours: impl Fn(&Row) -> bool,
) -> Addresses {
    let mut all: Addresses =
        model.all::<Network>().map(|network| (network.id, BTreeSet::new())).collect();
    let router_ports: HashMap<_, _> = northbound
        .foreign(Table::RouterPort)
        .map(|(_, row)| (row.get("name").text(), row))
        .collect();
    for (uuid, port) in northbound.foreign(Table::SwitchPort).filter(|(_, port)| !is_ours(port)) {
        let peer = port.get("options").get("router-port").and_then(|name| router_ports.get(name));
        let own = resolved_addresses(port);
        let entries =
            own.texts().chain(peer.into_iter().flat_map(|peer| peer.get("networks").texts()));
        let addresses: Vec<_> =
            entries.chain(port.get("options").get("virtual-ip")).flat_map(addresses_in).collect();
        for switch in northbound.parents(uuid, Table::Switch) {
            all.entry(Id::new(switch)).and_modify(|known| known.extend(&addresses));
        }
    }
    // NAT and load balancer addresses are tied to no switch here, so they count on every network
    // with a subnet that could allocate them.
    let translated = northbound
        .foreign(Table::Nat)
        .flat_map(|(_, nat)| addresses_in(nat.get("external_ip").text()));
    let balancers = northbound.foreign(Table::LoadBalancer);
    let vips = balancers.flat_map(|(uuid, _)| northbound.map(uuid, "vips").keys());
    let balanced = vips.filter_map(|vip| {
        vip.parse().or_else(|_| vip.parse().map(|socket: SocketAddr| socket.ip())).ok()
    });
    let switchless: BTreeSet<IpAddr> = translated.chain(balanced).collect();
    for subnet in model.all::<Subnet>() {
        let within = switchless.range(subnet.cidr.network()..=subnet.cidr.broadcast());
        all.entry(subnet.network_id).and_modify(|known| known.extend(within));
    }
    all.retain(|id, found| {
        model.get(*id).is_some_and(|network| network.foreign_addresses != *found)
    });
    all
}

pub fn record(fork: &mut Fork, changed: Addresses) {
    changed
        .into_iter()
        .for_each(|(id, found)| fork.edit(id, |network| network.foreign_addresses = found));
}
