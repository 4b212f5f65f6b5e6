//! The OVN rows of a floating IP. An associated floating IP is one NAT row on its router. A
//! floating IP with port forwardings is one load balancer for each protocol.

use std::collections::BTreeSet;
use std::net::{IpAddr, SocketAddr};

use super::{Association, FloatingIp};
use crate::config::Config;
use crate::kinds::bgp;
use crate::kinds::network::Switch;
use crate::kinds::port::{self, Status};
use crate::kinds::port_forwarding::Transport;
use crate::kinds::{Network, Port, Router, qos_policy, router};
use crate::model::Model;
use crate::ovn::{AffectedHosts, Change, Rendered, Rows, Table, row_name};
use crate::ovsdb::Datum;
use crate::types::{Id, Word};

pub fn render(rows: &mut Rows, floating: &FloatingIp, model: &Model, config: &Config) {
    _ = render_if_in_use(rows, floating, model, config);
}

fn render_if_in_use(
    rows: &mut Rows,
    floating: &FloatingIp,
    model: &Model,
    config: &Config,
) -> Option<()> {
    let (router, address) = (model.get(floating.router()?)?, floating.address?);
    let gateway = model.gateway_on(router.id, floating.network_id)?;
    qos_policy::ovn::render_floating(rows, floating, gateway, model, config);
    match floating.association {
        Some(to) => router::ovn::set_gateway_port(
            render_nat(rows, floating, to, model, config)?,
            router,
            gateway,
            model,
        ),
        None => render_load_balancers(rows, floating, address, router, model, config),
    }
    Some(())
}

fn render_nat<'a>(
    rows: &'a mut Rows,
    floating: &FloatingIp,
    to: Association,
    model: &Model,
    config: &Config,
) -> Option<&'a mut Rendered> {
    let (address, holder) = (floating.address?, model.get(floating.holder)?);
    let row = rows
        .add(Table::Nat, floating.id.uuid())
        .under(Table::Router, to.router.uuid(), "nat")
        .set("type", "dnat_and_snat")
        .set("external_ip", address.to_string())
        .set("logical_ip", to.address.to_string())
        .set("logical_port", to.port.to_string())
        .key("options", "stateless", config.routers.stateless_floating_ips.to_string())
        .id("neutron:fip_id", floating.id.to_string())
        .id("neutron:fip_port_id", to.port.to_string())
        .id("neutron:fip_network_id", floating.network_id.to_string())
        .id("neutron:fip_external_mac", holder.mac.to_string())
        .id("neutron:router_name", row_name(to.router));
    // With `external_mac`, the floating IP is translated on the port's host, so the port must have
    // a host. The MAC stays set while the guest is down, because neighbours have cached it.
    let is_on_a_host = |port: &Port| {
        let has_host = port.binding.is_bound() || port.status == Status::Active;
        port.service_role.is_none() && (has_host || model.virtual_parents(port).is_some())
    };
    if config.routers.distributed_floating_ips
        && !to.is_indirect
        && model.get(to.port).is_some_and(is_on_a_host)
    {
        row.set("external_mac", holder.mac.to_string());
    }
    Some(row)
}

fn render_load_balancers(
    rows: &mut Rows,
    floating: &FloatingIp,
    address: IpAddr,
    router: &Router,
    model: &Model,
    config: &Config,
) {
    let socket = |address, port| SocketAddr::new(address, port).to_string();
    for protocol in [Transport::Tcp, Transport::Udp, Transport::Sctp] {
        let mut vips = Vec::new();
        for it in model.forwardings_of(floating.id).filter(|it| it.protocol == protocol) {
            let Some(guest) = it.address else { continue };
            let pairs = it.external.ports().zip(it.internal.ports().cycle());
            vips.extend(pairs.map(|(outer, inner)| (socket(address, outer), socket(guest, inner))));
        }
        if vips.is_empty() {
            continue;
        }
        let row = rows
            .add(Table::LoadBalancer, floating.id.derive(protocol.word()))
            .under(Table::Router, router.id.uuid(), "load_balancer")
            .set("name", format!("pf-floatingip-{}-{}", floating.id, protocol.word()))
            .set("protocol", protocol.word())
            .set("vips", Datum::map(vips))
            .id("neutron:device_owner", "port_forwarding_plugin")
            .id("neutron:fip_id", floating.id.to_string())
            .id("neutron:router_name", row_name(router.id));
        // The load balancer is also on the router's switches, so that guests behind the same router
        // can use it. Other projects' networks are left out unless the router is their gateway: the
        // load balancer would take all packets for this address, however they were routed.
        let is_trusted = |port: &&Port| {
            let is_own = |it: &Network| it.standard.project == router.standard.project;
            model.get(port.network_id).is_some_and(is_own)
                || model.addresses_of(port).any(|(own, subnet)| subnet.gateway_ip == Some(own))
        };
        let interfaces = model.router_ports(router.id).filter(|port| port.is_interface());
        for network in BTreeSet::from_iter(interfaces.filter(is_trusted).map(|it| it.network_id)) {
            for switch in Switch::all(network, model, config) {
                row.under(Table::Switch, switch.row(), "load_balancer");
            }
        }
    }
}

/// Adds a floating IP's router, in a dialect where a gateway is distributed until it has one.
pub fn dependents(change: &mut Change<'_>, id: Id<FloatingIp>) {
    bgp::provider::add_for_floating_ip(change, id);
    if change.config.dialect.distributes_gateways {
        change.versions(id).filter_map(FloatingIp::router).for_each(|router| change.add(router));
    }
}

pub fn affected_hosts(hosts: &mut AffectedHosts<'_>, floating: &FloatingIp) {
    let model = hosts.model;
    let Some(router) = floating.router().and_then(|id| model.get(id)) else { return };
    match floating.association.and_then(|to| model.get(to.port)) {
        Some(port) => {
            router::ovn::add_gateway_hosts(hosts, router);
            port::ovn::add_hosts(hosts, port);
        }
        // Port forwardings are on every switch of the router.
        None => router::ovn::affected_hosts(hosts, router),
    }
}
