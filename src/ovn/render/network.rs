//! A network is a switch. A flat or VLAN one also has a port onto its physical network.

use super::row_name;
use crate::model::Network;
use crate::ovn::rows::Rows;
use crate::ovn::tables::Table;
use crate::ovsdb::Datum;

pub fn render(rows: &mut Rows, network: &Network) {
    let segment = &network.segment;
    let switch = rows
        .add(Table::Switch, network.id.uuid())
        .set("name", row_name(network.id))
        .key("other_config", "mcast_snoop", "false")
        .key("other_config", "mcast_flood_unregistered", "false")
        .key("other_config", "vlan-passthru", "false")
        .id("neutron:network_name", network.name.as_str())
        .id("neutron:mtu", network.mtu.to_string())
        .id("neutron:provnet-network-type", segment.network_type.word());
    let Some(physical_network) = segment.physical_network.as_deref() else { return };
    switch.id("neutron:provnet-physical-network", physical_network);

    rows.add(Table::SwitchPort, segment.id.uuid())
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
}
