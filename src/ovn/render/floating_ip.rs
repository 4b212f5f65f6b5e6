//! A floating IP that leads to a port is one NAT row on its router.

use super::row_name;
use crate::config::Config;
use crate::model::{FloatingIp, Model, Port, Status};
use crate::ovn::rows::Rows;
use crate::ovn::tables::Table;

pub fn render(rows: &mut Rows, floating: &FloatingIp, model: &Model, config: &Config) {
    let (Some(to), Some(address), Some(holder)) =
        (floating.association, floating.address, model.get(floating.holder))
    else {
        return;
    };
    let row = rows
        .add(Table::Nat, floating.id.uuid())
        .under(Table::Router, to.router.uuid(), "nat")
        .set("type", "dnat_and_snat")
        .set("external_ip", address.to_string())
        .set("logical_ip", to.address.to_string())
        .set("logical_port", to.port.to_string())
        .key("options", "stateless", "false")
        .id("neutron:fip_id", floating.id.to_string())
        .id("neutron:fip_port_id", to.port.to_string())
        .id("neutron:fip_network_id", floating.network_id.to_string())
        .id("neutron:fip_external_mac", holder.mac.to_string())
        .id("neutron:router_name", row_name(to.router));
    // With a MAC of its own it is translated on the port's host, so the port must have one.
    let is_on_a_host =
        |port: &Port| port.status == Status::Active || port.binding.migrating_to().is_some();
    if config.routers.distributed_floating_ips && model.get(to.port).is_some_and(is_on_a_host) {
        row.set("external_mac", holder.mac.to_string());
    }
}
