//! The OVN rows of a router's gateway: its ports, their chassis, the default routes and SNAT.

use ipnet::IpNet;
use itertools::Itertools;
use uuid::Uuid;

use super::RouterContext;
use crate::kinds::router::Router;
use crate::kinds::{Network, Port, qos_policy};
use crate::model::Model;
use crate::ovn::{Rendered, Rows, Table, row_name};
use crate::ovsdb::Datum;
use crate::types::ip::Family;

pub fn render(rows: &mut Rows, context: &RouterContext<'_>) {
    let RouterContext { router, model, .. } = *context;
    let (Some(gateway), ports) = (&router.gateway, ports(router, model)) else { return };
    let has_group = !ports.is_empty() && !context.is_distributed && !model.is_pinned(router);
    let group = has_group.then(|| chassis_group(rows, context));
    for &(port, network) in &ports {
        if port.id == gateway.port || router.default_route_ecmp {
            default_routes(rows, context, port, ports.len() > 1);
        }
        qos_policy::ovn::render_gateway(rows, router, port, model);
        let row = context.add_port(rows, port, network);
        if context.is_distributed {
            continue;
        }
        if context.config.routers.reports_big_packets {
            let inside = context.interfaces.iter().map(|(_, inside)| inside.mtu);
            row.key("options", "gateway_mtu", inside.fold(network.mtu, u32::min).to_string());
        }
        if let Some(group) = group {
            row.set("ha_chassis_group", group);
            if context.is_bridged && !context.interfaces.is_empty() {
                row.key("options", "redirect-type", "bridged");
            }
        }
        if gateway.enable_snat {
            snat(rows, context, port);
        }
    }
}

/// The one chassis that runs the whole router, if its gateways are all on tunnelled networks. Such
/// a router has no HA chassis group.
pub fn pinned_chassis<'a>(context: &RouterContext<'a>) -> Option<&'a str> {
    let RouterContext { router, model, is_distributed, .. } = *context;
    let is_pinned = !is_distributed && model.is_pinned(router) && !ports(router, model).is_empty();
    router.chassis().first().map(String::as_str).filter(|_| is_pinned)
}

/// The gateway ports to render, with their networks. OVN accepts no router port without an address.
fn ports<'a>(router: &Router, model: &'a Model) -> Vec<(&'a Port, &'a Network)> {
    let ports = model.gateway_ports(router).into_iter().filter(|port| !port.fixed_ips.is_empty());
    ports.filter_map(|port| Some((port, model.get(port.network_id)?))).collect()
}

/// Sets a NAT rule's `gateway_port`, which OVN needs when a router has several gateway ports.
pub fn set_gateway_port(nat: &mut Rendered, router: &Router, port: &Port, model: &Model) {
    if ports(router, model).len() > 1 && !model.is_pinned(router) && !port.fixed_ips.is_empty() {
        nat.set("gateway_port", super::port_row(port));
    }
}

/// The suffix that tells an additional gateway port's rows from those of the first port.
fn suffix(router: &Router, port: &Port) -> String {
    let is_first = router.gateway.as_ref().is_some_and(|gateway| gateway.port == port.id);
    if is_first { String::new() } else { format!(" {}", port.id) }
}

fn chassis_group(rows: &mut Rows, RouterContext { router, .. }: &RouterContext<'_>) -> Uuid {
    let group = router.id.derive("chassis");
    rows.add(Table::ChassisGroup, group)
        .set("name", row_name(router.id))
        .id("neutron:router_id", router.id.to_string())
        .id("neutron:availability_zone_hints", router.zone_hints.join(","));
    for (name, priority) in router.gateway.iter().flat_map(|gateway| gateway.chassis_priorities()) {
        rows.add(Table::Chassis, router.id.derive(&format!("chassis {name}")))
            .under(Table::ChassisGroup, group, "ha_chassis")
            .set("chassis_name", name)
            .set("priority", u32::from(priority));
    }
    group
}

fn default_routes(rows: &mut Rows, context: &RouterContext<'_>, port: &Port, has_others: bool) {
    let subnets = context.model.addresses_of(port).map(|(_, subnet)| subnet);
    let next_hops = subnets.filter_map(|subnet| Some((subnet, subnet.gateway_ip?)));
    for (subnet, via) in next_hops.unique_by(|(_, via)| *via) {
        let session =
            context.router.default_route_bfd.then(|| port.id.derive(&format!("bfd {via}")));
        if let Some(session) = session {
            rows.add(Table::Bfd, session)
                .set("logical_port", super::port_name(port))
                .set("dst_ip", via.to_string());
        }
        let row = context
            .add_route(
                rows,
                &format!("default{}", suffix(context.router, port)),
                subnet.family().default_route(),
                via,
            )
            .set("bfd", Datum::set(session))
            .id("neutron:is_ext_gw", "true")
            .id("neutron:subnet_id", subnet.id.to_string());
        if has_others || session.is_some() || !subnet.cidr.contains(&via) {
            row.set("output_port", super::port_name(port));
        }
    }
}

fn snat(rows: &mut Rows, context: &RouterContext<'_>, port: &Port) {
    let subnets = context.interfaces.iter().flat_map(|(port, _)| context.model.addresses_of(port));
    let inside: Vec<IpNet> = match context.model.has_indirect_snat(context.config) {
        true => vec![Family::V4.default_route()],
        false => subnets
            .filter(|(address, _)| address.is_ipv4())
            .map(|(_, subnet)| subnet.cidr)
            .collect(),
    };
    let outside = port.ips().filter(|address| address.is_ipv4()).enumerate();
    for ((place, outside), prefix) in outside.cartesian_product(inside) {
        let further = if place == 0 { String::new() } else { format!(" {outside}") };
        let name = format!("snat {prefix}{}{further}", suffix(context.router, port));
        let nat = rows
            .add(Table::Nat, context.router.id.derive(&name))
            .under(Table::Router, context.router.id.uuid(), "nat")
            .set("type", "snat")
            .set("external_ip", outside.to_string())
            .set("logical_ip", prefix.to_string());
        set_gateway_port(nat, context.router, port, context.model);
    }
}
