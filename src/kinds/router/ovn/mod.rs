//! The OVN rows of a router: the logical router, its side of each port, and its routes.

pub mod claims;
mod gateway;

use std::net::IpAddr;

use ipnet::IpNet;
use uuid::Uuid;

use super::Router;
use crate::config::Config;
use crate::kinds::port::ovn::cidrs;
use crate::kinds::subnet::Ipv6Mode;
use crate::kinds::{Agent, FloatingIp, Network, Port, bgp, port};
use crate::model::Model;
use crate::ovn::{AffectedHosts, Change, Rendered, Rows, Table, join, row_name};
use crate::ovsdb::Datum;
use crate::types::Id;
pub use gateway::set_gateway_port;

/// A router, and what rendering each part of it needs.
pub struct RouterContext<'a> {
    pub router: &'a Router,
    pub model: &'a Model,
    pub config: &'a Config,
    pub interfaces: Vec<(&'a Port, &'a Network)>,
    /// Whether traffic to and from the router's physical networks stays on each guest's own host.
    pub is_bridged: bool,
    /// Whether the gateway is an ordinary router port that runs on every host, with no chassis.
    pub is_distributed: bool,
}

pub fn render(rows: &mut Rows, router: &Router, model: &Model, config: &Config) {
    let ports = model.router_ports(router.id).filter(|port| port.is_interface());
    let interfaces: Vec<_> =
        ports.filter_map(|port| Some((port, model.get(port.network_id)?))).collect();
    let is_bridged = config.routers.distributed_floating_ips
        && interfaces.iter().all(|(_, network)| model.is_physical(network.id));
    let translates = router.gateway.as_ref().is_some_and(|gateway| gateway.enable_snat)
        || model.with(FloatingIp::BY_ROUTER, router.id).next().is_some();
    let is_distributed = config.dialect.distributes_gateways && !translates;
    let context = RouterContext { router, model, config, interfaces, is_bridged, is_distributed };

    let row = rows
        .add(Table::Router, router.id.uuid())
        .set("name", row_name(router.id))
        .set("enabled", router.admin_state_up)
        .key("options", "always_learn_from_arp_request", "false")
        .key("options", "dynamic_neigh_routers", "true")
        .key("options", "mac_binding_age_threshold", config.routers.mac_binding_age.to_string())
        .id("neutron:router_name", router.name.as_str())
        .id("neutron:availability_zone_hints", router.zone_hints.join(","));
    if let Some(chassis) = gateway::pinned_chassis(&context) {
        row.key("options", "chassis", chassis);
    }
    for &(port, network) in &context.interfaces {
        context.advertise(context.add_port(rows, port, network), port, network);
    }
    for route in &router.routes {
        context.add_route(rows, "route", route.destination, route.nexthop);
    }
    gateway::render(rows, &context);
}

pub fn port_name(port: &Port) -> String {
    port.standard.adopted_name().map_or_else(|| format!("lrp-{}", port.id), Into::into)
}

pub fn port_row(port: &Port) -> Uuid {
    port.id.derive("lrp")
}

impl RouterContext<'_> {
    pub fn add_port<'r>(
        &self,
        rows: &'r mut Rows,
        port: &Port,
        network: &Network,
    ) -> &'r mut Rendered {
        let row = rows
            .add(Table::RouterPort, port_row(port))
            .under(Table::Router, self.router.id.uuid(), "ports")
            .set("name", port_name(port))
            .set("mac", port.mac.to_string())
            .set("networks", Datum::set(cidrs(port, self.model)))
            .id("neutron:router_name", row_name(self.router.id))
            .id("neutron:network_name", row_name(network.id))
            .id("neutron:subnet_ids", join(port.fixed_ips.iter().map(|fixed| fixed.subnet_id), " "))
            .id("neutron:is_ext_gw", if port.is_interface() { "False" } else { "True" });
        if self.model.is_physical(network.id) && !self.is_distributed {
            row.key("options", "reside-on-redirect-chassis", (!self.is_bridged).to_string());
        }
        row
    }

    pub fn add_route<'r>(
        &self,
        rows: &'r mut Rows,
        kind: &str,
        to: IpNet,
        via: IpAddr,
    ) -> &'r mut Rendered {
        rows.add(Table::Route, self.router.id.derive(&format!("{kind} {to} {via}")))
            .under(Table::Router, self.router.id.uuid(), "static_routes")
            .set("ip_prefix", to.to_string())
            .set("nexthop", via.to_string())
            .id("neutron:is_static_route", "true")
    }

    /// Configures IPv6 router advertisements. A port has one mode: that of its first subnet which
    /// has a mode. On another project's subnet, a router advertises only if it holds the gateway
    /// address, so that it cannot become the owner's default router.
    fn advertise(&self, row: &mut Rendered, port: &Port, network: &Network) {
        let mut served = self.model.addresses_of(port).filter(|(address, subnet)| {
            subnet.gateway_ip == Some(*address)
                || subnet.standard.project == self.router.standard.project
        });
        let mode = match served.find_map(|(_, subnet)| subnet.ipv6_ra_mode) {
            None => return,
            Some(Ipv6Mode::Slaac) => "slaac",
            Some(Ipv6Mode::Stateful) => "dhcpv6_stateful",
            Some(Ipv6Mode::Stateless) => "dhcpv6_stateless",
        };
        row.key("ipv6_ra_configs", "address_mode", mode)
            .key("ipv6_ra_configs", "mtu", network.mtu.to_string())
            .key("ipv6_ra_configs", "send_periodic", "true");
        // Guests learn of a route to the metadata service.
        if let Some(addresses) = self.config.metadata {
            row.key("ipv6_ra_configs", "route_info", format!("MEDIUM-{}/128", addresses.v6));
        }
    }
}

/// Renders a router's floating IPs again when its gateway ports change, because their rows name
/// those ports.
pub fn dependents(change: &mut Change<'_>, id: Id<Router>) {
    if change.alters_only(id, |it| &mut it.name) {
        return change.defer_own_rows(id);
    }
    if change.alters(id, |router| &router.gateway) {
        port::ovn::external::add_behind(change, id);
    }
    if change.alters(id, |router| router.gateway.as_ref().map(|it| (it.port, &it.further_ports))) {
        change.add_with(FloatingIp::BY_ROUTER, id);
        bgp::add_dependents(change);
    }
}

pub fn affected_hosts(hosts: &mut AffectedHosts<'_>, router: &Router) {
    add_gateway_hosts(hosts, router);
    for interface in hosts.model.router_ports(router.id).filter(|port| port.is_interface()) {
        hosts.visit(Port::BY_NETWORK, interface.network_id, port::ovn::add_hosts);
    }
}

pub fn add_gateway_hosts(hosts: &mut AffectedHosts<'_>, router: &Router) {
    let model = hosts.model;
    let agents = router.chassis().iter().filter_map(|name| model.get(Agent::id_of(name)));
    agents.for_each(|agent| hosts.add(&agent.state.chassis.hostname));
}
