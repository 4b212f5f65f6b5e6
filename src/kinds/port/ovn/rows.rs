//! Renders a port as a logical switch port, with DHCP rows of its own if it has extra options.

use super::external;
use crate::config::Config;
use crate::kinds::network::Switch;
use crate::kinds::port::{AddressPair, Attachment, Port, ServiceRole, VifType};
use crate::kinds::{FloatingIp, qos_policy, router, security_group, subnet, tap_mirror};
use crate::model::Model;
use crate::ovn::{NEUTRON_HOST, Rendered, Rows, Table, join, row_name};
use crate::ovsdb::Datum;
use crate::types::Word;
use crate::types::ip::Family;

/// The entry in `addresses` that makes a port receive the frames for MACs that no port has.
const UNKNOWN: &str = "unknown";

pub fn render(rows: &mut Rows, port: &Port, model: &Model, config: &Config) {
    if matches!(port.service_role, Some(ServiceRole::Floating(_)))
        || port.router().is_some() && port.fixed_ips.is_empty()
    {
        return;
    }
    let [dhcpv4, dhcpv6] = [Family::V4, Family::V6]
        .map(|family| subnet::ovn::render_port(rows, port, family, model, config));
    qos_policy::ovn::render_port(rows, port, model, config);
    tap_mirror::ovn::render_port(rows, port, model);
    // The filters are in the port's own unit, so OVN never has the port without its filters.
    let filters_any_port = config.dialect.filters_any_port;
    let is_filtered = port.is_filtered() || filters_any_port && port.port_security_enabled;
    let has_groups = is_filtered || filters_any_port;
    let switch = Switch::of_port(port, model, config);
    let is_external = port.is_external() && !config.dialect.bindings_are_advisory;
    let chassis_group = is_external.then(|| external::render_group(rows, port, model));
    let row = rows
        .add(Table::SwitchPort, port.id.uuid())
        .under(Table::Switch, switch.row(), "ports")
        .set("name", port.id.to_string())
        .set("enabled", port.admin_state_up)
        .set("dhcpv4_options", Datum::set(dhcpv4))
        .set("dhcpv6_options", Datum::set(dhcpv6))
        .set("ha_chassis_group", Datum::set(chassis_group))
        .id("neutron:port_name", port.name.as_str())
        .id("neutron:device_id", port.device_id.as_str())
        .id("neutron:device_owner", port.device_owner.as_str())
        .id("neutron:project_id", port.standard.project.as_str())
        .id("neutron:cidrs", join(cidrs(port, model), " "))
        .id("neutron:network_name", row_name(port.network_id))
        .id(
            "neutron:security_group_ids",
            join(port.security_groups.iter().filter(|_| has_groups), " "),
        )
        .id("neutron:vnic_type", port.binding.vnic_type.word());
    if let Switch::Segment(segment) = switch {
        row.id("neutron:port_segment_id", segment.to_string());
    }
    name_address_scopes(row, port, model);
    if let Some(group) = port.firewall_group {
        row.under(Table::PortGroup, group.uuid(), "ports");
    }
    let groups = port.groups().filter(|_| has_groups);
    let drops = is_filtered && !port.is_vtep();
    for group in groups.chain(drops.then(|| security_group::ovn::drop_group(model))) {
        row.under(Table::PortGroup, group.uuid(), "ports");
    }
    match port.service_role {
        None => for_guest(row, port, dhcpv4.or(dhcpv6).is_some(), model, config),
        Some(ServiceRole::Metadata) => for_metadata(row, port, model),
        Some(_) => for_router(row, port),
    }
}

/// Names the address scopes of a port's subnets, by which ovn-bgp-agent chooses what to announce.
fn name_address_scopes(row: &mut Rendered, port: &Port, model: &Model) {
    for (_, subnet) in model.addresses_of(port) {
        if let Some(scope) = subnet.pool.and_then(|pool| model.get(pool)?.scope) {
            row.id(
                &format!("neutron:subnet_pool_addr_scope{}", subnet.family()),
                scope.to_string(),
            );
        }
    }
}

fn for_guest(row: &mut Rendered, port: &Port, has_dhcp: bool, model: &Model, config: &Config) {
    qos_policy::ovn::set_queue_options(row, port, model);
    if let Some(address) =
        model.with(FloatingIp::BY_PORT, port.id).find_map(|floating| floating.address)
    {
        row.id("neutron:port_fip", address.to_string());
    }
    let mut port_type = "";
    match (attachment(port, model), model.virtual_parents(port)) {
        _ if port.is_external() && !config.dialect.bindings_are_advisory => port_type = "external",
        (Some(Attachment::Vtep { physical_switch, logical_switch }), _) => {
            row.set("type", "vtep")
                .set("addresses", UNKNOWN)
                .id("neutron:cidrs", "")
                .key("options", "vtep-physical-switch", physical_switch)
                .key("options", "vtep-logical-switch", logical_switch);
            return request_chassis(row, port, model, config);
        }
        // A child port is on its parent's host, so it requests no chassis.
        (Some(Attachment::Child { parent, tag }), _) => {
            row.set("parent_name", parent.to_string()).set("tag_request", u32::from(tag));
        }
        (None, Some((address, parents))) => {
            port_type = "virtual";
            row.key("options", "virtual-ip", address.to_string());
            row.key("options", "virtual-parents", join(parents, ","));
            // ovn-bgp-agent announces the address from this host.
            if let Some(host) = port.virtual_host.as_deref() {
                row.id(NEUTRON_HOST, host);
            }
        }
        (None, None) if port.is_health_monitor() => port_type = "localport",
        (None, None) => request_chassis(row, port, model, config),
    }
    let mut addresses = vec![own_addresses(port)];
    if port.is_filtered() {
        set_port_security(row, port, &mut addresses);
    } else if port_type.is_empty()
        && (config.dialect.floods_unfiltered_ports || port.subport().is_some())
    {
        // Without port security a guest may put its addresses on any MAC, and its MAC on any port.
        // So the addresses are left out for routers and switches to discover, unless OVN's DHCP
        // needs to know them.
        addresses.retain(|_| has_dhcp || port.device_owner == "network:vpn_router_gateway");
        addresses.push(UNKNOWN.into());
    }
    // An older Octavia provider gives the port of a balancer's address no owner. Nothing is behind
    // that port, so the switch must not answer ARP with its MAC.
    if port.name.starts_with("ovn-lb-vip-")
        && port.device_owner.is_empty()
        && port.binding.host.is_empty()
        && port_type.is_empty()
    {
        addresses.clear();
    }
    row.set("type", port_type).set("addresses", Datum::set(addresses));
}

/// The port's attachment. A subport is a child of its trunk's parent, whatever its profile says.
fn attachment<'a>(port: &'a Port, model: &Model) -> Option<Attachment<'a>> {
    match port.subport() {
        Some((trunk, tag)) => Some(Attachment::Child { parent: model.get(trunk)?.parent, tag }),
        None => port.binding.attachment().ok()?,
    }
}

fn set_port_security(row: &mut Rendered, port: &Port, addresses: &mut Vec<String>) {
    let mut allowed = vec![own_addresses(port)];
    for pair in &port.address_pairs {
        let (mac, address) = (pair.mac_address, pair.ip_address);
        if mac == port.mac {
            allowed[0] += &format!(" {address}");
        } else {
            // A VRRPv3 router names the virtual MAC in ARP, while it sends from its own MAC.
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

fn request_chassis(row: &mut Rendered, port: &Port, model: &Model, config: &Config) {
    if config.dialect.bindings_are_advisory {
        return;
    }
    let (mut host, target) = (port.binding.host.as_str(), port.binding.migrating_to());
    if let Ok(Some(representor)) = port.binding.representor() {
        host = representor.chassis(model).map_or("", |chassis| &chassis.hostname);
        let mtu = model.get(port.network_id).map_or(0, |network| network.mtu);
        row.key("options", "vif-plug-type", "representor")
            .key("options", "vif-plug-mtu-request", mtu.to_string())
            .key("options", "vif-plug:representor:pf-mac", representor.pf_mac_address)
            .key("options", "vif-plug:representor:vf-num", representor.vf_num.to_string());
    }
    if !host.is_empty() {
        row.key("options", "requested-chassis", join([host].into_iter().chain(target), ","));
    }
    // With `rarp`, the target host passes no traffic until the guest announces its arrival.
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
        router::ovn::port_name(port),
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

/// The port's MAC and IP addresses in OVN's form: `MAC IP…`.
fn own_addresses(port: &Port) -> String {
    join(
        [port.mac.to_string()].into_iter().chain(port.ips().map(|address| address.to_string())),
        " ",
    )
}

/// Each of a port's addresses, with the length of its subnet's prefix.
pub fn cidrs(port: &Port, model: &Model) -> Vec<String> {
    model
        .addresses_of(port)
        .map(|(address, subnet)| format!("{address}/{}", subnet.cidr.prefix_len()))
        .collect()
}
