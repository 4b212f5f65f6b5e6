//! Renders a network as a logical switch, with a localnet port for each segment that has a physical
//! network. Each host connects only the localnet ports for which it has a bridge.

use super::{Network, Switch};
use crate::config::Config;
use crate::kinds::{FloatingIp, Port, Segment, Subnet, bgp, port};
use crate::model::{Key, Model};
use crate::ovn::{AffectedHosts, Change, Rows, Table, Unit, row_name};
use crate::ovsdb::Datum;
use crate::types::{Id, Word};

pub fn render(rows: &mut Rows, network: &Network, model: &Model, config: &Config) {
    for switch in Switch::all(network.id, model, config) {
        render_switch(rows, switch, network, model, config);
        for segment in model.segments_of(network.id) {
            if switch == Switch::Network(network.id) || switch == Switch::Segment(segment.id) {
                render_localnet(rows, switch, segment, network, config);
            }
        }
    }
    bgp::provider::render(rows, network, model, config);
    bgp::leaks::render(rows, network, model, config);
}

fn render_switch(
    rows: &mut Rows,
    switch: Switch,
    network: &Network,
    model: &Model,
    config: &Config,
) {
    let (segments, igmp) = (model.segments_of(network.id), &config.ovn.igmp);
    let own_segment = segments.iter().find(|segment| switch == Switch::Segment(segment.id));
    let passes_tags = network.vlan_transparent || network.qinq;
    let switch = rows
        .add(Table::Switch, switch.row())
        .set("name", row_name(switch.owner()))
        .key("other_config", "mcast_snoop", igmp.snoops.to_string())
        .key("other_config", "mcast_flood_unregistered", igmp.floods_unregistered.to_string())
        .key("other_config", "vlan-passthru", passes_tags.to_string())
        .id("neutron:network_name", network.name.as_str())
        .id("neutron:mtu", network.mtu.to_string());
    if model.is_physical(network.id) && config.dialect.tunes_ovn {
        switch.key("other_config", "fdb_age_threshold", config.ovn.fdb_age.to_string());
    }
    if network.external && !config.ovn.floods_arp_to_routers {
        switch.key("other_config", "broadcast-arps-to-all-routers", "false");
    }
    if !network.zone_hints.is_empty() {
        switch.id("neutron:availability_zone_hints", network.zone_hints.join(","));
    }
    if let Some(segment) = own_segment.or(segments.first()) {
        switch.id("neutron:provnet-network-type", segment.network_type.word());
        if let Some(name) = segment.physical_network.as_deref() {
            switch.id("neutron:provnet-physical-network", name);
        }
    }
}

fn render_localnet(
    rows: &mut Rows,
    switch: Switch,
    segment: &Segment,
    network: &Network,
    config: &Config,
) {
    let Some(physical_network) = segment.physical_network.as_deref() else { return };
    // A segment with a switch of its own also has a bridge of its own, which adds the tag.
    let tag = segment.segmentation_id.filter(|_| matches!(switch, Switch::Network(_)));
    let igmp = &config.ovn.igmp;
    let row = rows
        .add(Table::SwitchPort, segment.id.uuid())
        .under(Table::Switch, switch.row(), "ports")
        .set("name", format!("provnet-{}", segment.id))
        .set("type", "localnet")
        .set("addresses", "unknown")
        .set("tag_request", Datum::set(tag))
        .key("options", "network_name", physical_network)
        .key("options", "mcast_flood", igmp.floods_to_localnet.to_string())
        .key("options", "mcast_flood_reports", igmp.floods_reports.to_string())
        .key("options", "localnet_learn_fdb", config.ovn.localnet_learns.to_string())
        .id("neutron:provnet-physical-network", physical_network);
    if network.qinq {
        row.key("options", "ethtype", "802.1ad");
    }
}

/// Adds the records to render again when a network changes. The MTU appears in DHCP options, on
/// routers' ports and on the metadata port.
pub fn dependents(change: &mut Change<'_>, id: Id<Network>) {
    if change.alters_only(id, |it| &mut it.name) {
        return change.defer_own_rows(id);
    }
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
    add_if_switches_change(change, id);
}

/// Adds all that lies on a network's switches, if the network has gained or lost a switch.
pub fn add_if_switches_change(change: &mut Change<'_>, id: Id<Network>) {
    let [before, after] =
        [change.before, change.after].map(|it| Switch::all(id, it, change.config));
    if before != after {
        add_everything_on(change, id);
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
