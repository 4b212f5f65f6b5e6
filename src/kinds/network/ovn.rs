//! Renders a network as a logical switch, with a localnet port for each segment that has a physical
//! network. Each host connects only the localnet ports for which it has a bridge.

use super::Network;
use crate::config::Config;
use crate::kinds::{FloatingIp, Port, Subnet, port};
use crate::model::{Key, Model};
use crate::ovn::{AffectedHosts, Change, Rows, Table, Unit, row_name};
use crate::ovsdb::Datum;
use crate::types::{Id, Word};

pub fn render(rows: &mut Rows, network: &Network, model: &Model, config: &Config) {
    let segments = model.segments_of(network.id);
    let passes_tags = network.vlan_transparent || network.qinq;
    let switch = rows
        .add(Table::Switch, network.id.uuid())
        .set("name", row_name(network.id))
        .key("other_config", "mcast_snoop", "false")
        .key("other_config", "mcast_flood_unregistered", "false")
        .key("other_config", "vlan-passthru", passes_tags.to_string())
        .id("neutron:network_name", network.name.as_str())
        .id("neutron:mtu", network.mtu.to_string());
    if model.is_physical(network.id) && config.dialect.tunes_ovn {
        switch.key("other_config", "fdb_age_threshold", config.ovn.fdb_age.to_string());
    }
    if !network.zone_hints.is_empty() {
        switch.id("neutron:availability_zone_hints", network.zone_hints.join(","));
    }
    if let Some(first) = segments.first() {
        switch.id("neutron:provnet-network-type", first.network_type.word());
        if let Some(name) = first.physical_network.as_deref() {
            switch.id("neutron:provnet-physical-network", name);
        }
    }
    for segment in segments {
        let Some(physical_network) = segment.physical_network.as_deref() else { continue };
        let row = rows
            .add(Table::SwitchPort, segment.id.uuid())
            .under(Table::Switch, network.id.uuid(), "ports")
            .set("name", format!("provnet-{}", segment.id))
            .set("type", "localnet")
            .set("addresses", "unknown")
            .set("tag_request", Datum::set(segment.segmentation_id))
            .key("options", "network_name", physical_network)
            .key("options", "mcast_flood", "false")
            .key("options", "mcast_flood_reports", "true")
            .key("options", "localnet_learn_fdb", "false")
            .id("neutron:provnet-physical-network", physical_network);
        if network.qinq {
            row.key("options", "ethtype", "802.1ad");
        }
    }
}

/// Adds the records to render again when a network changes. The MTU appears in DHCP options, on
/// routers' ports and on the metadata port.
pub fn dependents(change: &mut Change<'_>, id: Id<Network>) {
    if change.alters(id, |network| network.mtu) {
        change.add_with(Subnet::BY_NETWORK, id);
        port::ovn::add_with_routers(change, Port::BY_NETWORK, id);
    }
    if change.alters(id, |network| network.qos_policy) {
        add_everything_on(change, id);
    }
    if change.alters(id, |network| &network.dns_domain) {
        change.dirty.units.insert(Unit::Dns(Key::of(id)));
    }
}

/// Adds everything on a network: its ports, their routers, and those routers' floating IPs.
pub fn add_everything_on(change: &mut Change<'_>, id: Id<Network>) {
    port::ovn::add_with_routers(change, Port::BY_NETWORK, id);
    for router in change.after.ports_of(id).filter_map(Port::router) {
        change.add_with(FloatingIp::BY_ROUTER, router);
    }
}

pub fn affected_hosts(hosts: &mut AffectedHosts<'_>, network: &Network) {
    hosts.visit(Port::BY_NETWORK, network.id, port::ovn::add_hosts);
}
