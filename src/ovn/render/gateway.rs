//! A router's gateway: its port, the chassis that carry it, the default routes and SNAT.

use ipnet::IpNet;
use uuid::Uuid;

use super::router::{self, Scene};
use super::row_name;
use crate::model::{Network, Port};
use crate::ovn::rows::Rows;
use crate::ovn::tables::Table;
use crate::types::ip::Family;

pub fn render(rows: &mut Rows, scene: &Scene<'_>) {
    let Some((port, network)) = port(scene) else { return };
    default_routes(rows, scene, port);
    if scene.is_plain {
        scene.add_port(rows, port, network);
        return;
    }
    let group = network.segment.physical_network.is_some().then(|| chassis_group(rows, scene));
    let mtu = scene.interfaces.iter().map(|(_, inside)| inside.mtu).fold(network.mtu, u32::min);
    let row = scene.add_port(rows, port, network).key("options", "gateway_mtu", mtu.to_string());
    if let Some(group) = group {
        row.set("ha_chassis_group", group);
        if scene.is_bridged && !scene.interfaces.is_empty() {
            row.key("options", "redirect-type", "bridged");
        }
    }
    if scene.router.gateway.as_ref().is_some_and(|gateway| gateway.enable_snat) {
        snat(rows, scene, port);
    }
}

/// A gateway onto a tunnelled network has no group: the whole router runs on one chassis.
pub fn pinned_chassis<'a>(scene: &Scene<'a>) -> Option<&'a str> {
    port(scene)
        .filter(|(_, network)| network.segment.physical_network.is_none() && !scene.is_plain)?;
    scene.router.chassis().first().map(String::as_str)
}

/// OVN takes no router port without an address.
fn port<'a>(scene: &Scene<'a>) -> Option<(&'a Port, &'a Network)> {
    let port = scene.model.gateway_port(scene.router).filter(|port| !port.fixed_ips.is_empty())?;
    Some((port, scene.model.get(port.network_id)?))
}

fn chassis_group(rows: &mut Rows, Scene { router, .. }: &Scene<'_>) -> Uuid {
    let group = router.id.derive("chassis");
    rows.add(Table::ChassisGroup, group)
        .set("name", row_name(router.id))
        .id("neutron:router_id", router.id.to_string())
        .id("neutron:availability_zone_hints", router.zone_hints.join(","));
    for (name, priority) in router.chassis().iter().rev().zip(1_i64..) {
        rows.add(Table::Chassis, router.id.derive(&format!("chassis {name}")))
            .under(Table::ChassisGroup, group, "ha_chassis")
            .set("chassis_name", name.as_str())
            .set("priority", priority);
    }
    group
}

fn default_routes(rows: &mut Rows, scene: &Scene<'_>, port: &Port) {
    for family in [Family::V4, Family::V6] {
        let mut subnets = scene.model.addresses_of(port).map(|(_, subnet)| subnet);
        let exit = subnets.find(|subnet| subnet.family() == family && subnet.gateway_ip.is_some());
        let Some((subnet, via)) = exit.and_then(|subnet| Some((subnet, subnet.gateway_ip?))) else {
            continue;
        };
        let row = scene
            .add_route(rows, "default", family.everywhere(), via)
            .id("neutron:is_ext_gw", "true")
            .id("neutron:subnet_id", subnet.id.to_string());
        if !subnet.cidr.contains(&via) {
            row.set("output_port", router::port_name(port));
        }
    }
}

fn snat(rows: &mut Rows, scene: &Scene<'_>, port: &Port) {
    let Some(outside) = port.ips().find(|address| address.is_ipv4()) else { return };
    let subnets = scene.interfaces.iter().flat_map(|(port, _)| scene.model.addresses_of(port));
    let inside: Vec<IpNet> = match scene.config.routers.indirect_snat {
        true => vec![Family::V4.everywhere()],
        false => subnets
            .filter(|(address, _)| address.is_ipv4())
            .map(|(_, subnet)| subnet.cidr)
            .collect(),
    };
    for prefix in inside {
        rows.add(Table::Nat, scene.router.id.derive(&format!("snat {prefix}")))
            .under(Table::Router, scene.router.id.uuid(), "nat")
            .set("type", "snat")
            .set("external_ip", outside.to_string())
            .set("logical_ip", prefix.to_string());
    }
}
