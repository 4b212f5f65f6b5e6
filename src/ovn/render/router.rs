//! A router, with its side of each port and its routes.

use std::net::IpAddr;

use ipnet::IpNet;
use uuid::Uuid;

use super::{cidrs, gateway, join, row_name};
use crate::config::Config;
use crate::model::{Facet, Ipv6Mode, Model, Network, Port, Router};
use crate::ovn::rows::{Rendered, Rows};
use crate::ovn::tables::Table;
use crate::ovsdb::Datum;

/// A router, and what rendering each part of it needs.
pub struct Scene<'a> {
    pub router: &'a Router,
    pub model: &'a Model,
    pub config: &'a Config,
    pub interfaces: Vec<(&'a Port, &'a Network)>,
    /// Whether traffic to and from its physical networks stays on each guest's own host.
    pub is_bridged: bool,
    /// Whether its gateway is a port like any other, on every host. So it is in oVirt, until there
    /// are addresses to translate.
    pub is_plain: bool,
}

pub fn render(rows: &mut Rows, router: &Router, model: &Model, config: &Config) {
    let ports = model.router_ports(router.id).filter(|port| port.is_interface());
    let interfaces: Vec<_> =
        ports.filter_map(|port| Some((port, model.get(port.network_id)?))).collect();
    let is_bridged = config.routers.distributed_floating_ips
        && interfaces.iter().all(|(_, network)| model.is_physical(network.id));
    let translates = router.gateway.as_ref().is_some_and(|gateway| gateway.enable_snat)
        || model.floatingips.with(Facet::Router, router.id).next().is_some();
    let is_plain = config.ovirt.is_some() && !translates;
    let scene = Scene { router, model, config, interfaces, is_bridged, is_plain };

    let row = rows
        .add(Table::Router, router.id.uuid())
        .set("name", row_name(router.id))
        .set("enabled", router.admin_state_up)
        .key("options", "always_learn_from_arp_request", "false")
        .key("options", "dynamic_neigh_routers", "true")
        .key("options", "mac_binding_age_threshold", config.routers.mac_binding_age.to_string())
        .id("neutron:router_name", router.name.as_str())
        .id("neutron:availability_zone_hints", router.zone_hints.join(","));
    if let Some(chassis) = gateway::pinned_chassis(&scene) {
        row.key("options", "chassis", chassis);
    }
    for &(port, network) in &scene.interfaces {
        scene.advertise(scene.add_port(rows, port, network), port, network);
    }
    for route in &router.routes {
        scene.add_route(rows, "route", route.destination, route.nexthop);
    }
    gateway::render(rows, &scene);
}

pub fn port_name(port: &Port) -> String {
    port.standard.adopted_name().map_or_else(|| format!("lrp-{}", port.id), Into::into)
}

pub fn port_row(port: &Port) -> Uuid {
    port.id.derive("lrp")
}

impl Scene<'_> {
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
        if self.model.is_physical(network.id) && !self.is_plain {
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

    /// IPv6 router advertisements. A port has one mode: that of its first subnet which has any.
    /// A guest on a shared subnet must not become its owner's default router.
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
