//! A port is a switch port, with DHCP rows of its own if it has extra options.

use std::net::IpAddr;

use super::security_group::drop_group;
use super::{cidrs, dhcp, join, qos, router, row_name};
use crate::config::Config;
use crate::model::{AddressPair, Duty, Facet, Model, Port, VifType};
use crate::ovn::rows::{Rendered, Rows};
use crate::ovn::tables::Table;
use crate::ovsdb::Datum;
use crate::types::ip::Family;

pub fn render(rows: &mut Rows, port: &Port, model: &Model, config: &Config) {
    if matches!(port.duty, Some(Duty::Floating(_)))
        || port.router().is_some() && port.fixed_ips.is_empty()
    {
        return;
    }
    let [dhcpv4, dhcpv6] =
        [Family::V4, Family::V6].map(|family| dhcp::render_port(rows, port, family, model, config));
    qos::render_port(rows, port, model);
    let row = rows
        .add(Table::SwitchPort, port.id.uuid())
        .under(Table::Switch, port.network_id.uuid(), "ports")
        .set("name", port.id.to_string())
        .set("enabled", port.admin_state_up)
        .set("dhcpv4_options", Datum::set(dhcpv4))
        .set("dhcpv6_options", Datum::set(dhcpv6))
        .id("neutron:port_name", port.name.as_str())
        .id("neutron:device_id", port.device_id.as_str())
        .id("neutron:device_owner", port.device_owner.as_str())
        .id("neutron:project_id", port.standard.project.as_str())
        .id("neutron:cidrs", join(cidrs(port, model), " "))
        .id("neutron:network_name", row_name(port.network_id))
        .id("neutron:security_group_ids", join(&port.security_groups, " "))
        .id("neutron:vnic_type", port.binding.vnic_type.word());
    // The filters are part of the port's own unit, so OVN never has the one without the other.
    // In oVirt any port can be in a group, and its address then counts as that group's.
    let is_ovirt = config.ovirt.is_some();
    let is_filtered = port.is_filtered() || is_ovirt && port.port_security_enabled;
    let groups = port.groups().filter(|_| is_filtered || is_ovirt);
    for group in groups.chain(is_filtered.then(|| drop_group(model))) {
        row.under(Table::PortGroup, group.uuid(), "ports");
    }
    match port.duty {
        None => for_guest(row, port, model, config),
        Some(Duty::Metadata) => for_metadata(row, port, model),
        Some(_) => for_router(row, port),
    }
}

fn for_guest(row: &mut Rendered, port: &Port, model: &Model, config: &Config) {
    let mut addresses = vec![own_addresses(port)];
    if port.is_filtered() {
        limit_sources(row, port, &mut addresses);
    }
    qos::shape(row, port, model);
    let trunk = port.subport().and_then(|(trunk, vlan)| Some((model.get(trunk)?, vlan)));
    if let Some((trunk, vlan)) = trunk {
        // Whichever host has the parent has this too.
        row.set("type", "").set("parent_name", trunk.parent.to_string());
        row.set("tag_request", u32::from(vlan));
        addresses.extend(hears_unknown(port));
    } else if let Some((address, parents)) = virtual_parents(port, model) {
        row.set("type", "virtual").key("options", "virtual-ip", address.to_string()).key(
            "options",
            "virtual-parents",
            parents,
        );
    } else if config.ovirt.is_some() {
        // The engine names a VM's new host only after a migration, so any host may claim the port.
        row.set("type", "");
    } else {
        request_chassis(row.set("type", ""), port, config);
        addresses.extend(hears_unknown(port));
    }
    row.set("addresses", Datum::set(addresses));
    if let Some(address) =
        model.floatingips.with(Facet::Port, port.id).find_map(|floating| floating.address)
    {
        row.id("neutron:port_fip", address.to_string());
    }
}

/// A guest without port security may use other MACs, so it hears frames for unknown ones.
fn hears_unknown(port: &Port) -> Option<String> {
    (!port.port_security_enabled && !port.is_infrastructure()).then(|| "unknown".into())
}

fn limit_sources(row: &mut Rendered, port: &Port, addresses: &mut Vec<String>) {
    let mut allowed = vec![own_addresses(port)];
    for pair in &port.address_pairs {
        let (mac, address) = (pair.mac_address, pair.ip_address);
        if mac == port.mac {
            allowed[0] += &format!(" {address}");
        } else {
            // A VRRPv3 router names the virtual MAC in ARP, while it sends from its own.
            allowed.extend([
                format!("{mac} {address}"),
                format!("VRRPv3 {} {mac} {address}", port.mac),
            ]);
            addresses.push(mac.to_string());
        }
    }
    if AddressPair::any_address(port.mac).iter().all(|pair| port.address_pairs.contains(pair)) {
        allowed[0] = port.mac.to_string();
    }
    row.set("port_security", Datum::set(allowed));
}

/// An unbound port is virtual if other ports borrow its address. OVN then sends that address's
/// traffic to whichever of them last announced it.
fn virtual_parents(port: &Port, model: &Model) -> Option<(IpAddr, String)> {
    port.ips().filter(|_| port.binding.host.is_empty()).find_map(|address| {
        let borrowers = model.ports.with(Facet::Pair, address);
        let parents =
            borrowers.filter(|other| other.network_id == port.network_id && other.id != port.id);
        let parents = join(parents.map(|parent| parent.id), ",");
        (!parents.is_empty()).then_some((address, parents))
    })
}

fn request_chassis(row: &mut Rendered, port: &Port, config: &Config) {
    let (host, target) = (port.binding.host.as_str(), port.binding.migrating_to());
    if !host.is_empty() {
        row.key("options", "requested-chassis", join([host].into_iter().chain(target), ","));
    }
    // The target then passes no traffic until the guest announces that it has arrived.
    if target.is_some()
        && config.ovn.activate_by_rarp
        && port.binding.vif_type != VifType::VhostUser
    {
        row.key("options", "activation-strategy", "rarp");
    }
}

fn for_metadata(row: &mut Rendered, port: &Port, model: &Model) {
    let mtu = model.get(port.network_id).map_or(0, |network| network.mtu);
    row.set("type", "localport")
        .set("addresses", own_addresses(port))
        .id("neutron:mtu", mtu.to_string());
}

fn for_router(row: &mut Rendered, port: &Port) {
    row.set("type", "router").set("addresses", "router").key(
        "options",
        "router-port",
        router::port_name(port),
    );
    if !port.is_interface() {
        // The gateway announces its own and its floating addresses to the physical network.
        row.key("options", "nat-addresses", "router").key(
            "options",
            "exclude-lb-vips-from-garp",
            "true",
        );
    }
}

/// `MAC IP…`
fn own_addresses(port: &Port) -> String {
    join(
        [port.mac.to_string()].into_iter().chain(port.ips().map(|address| address.to_string())),
        " ",
    )
}
