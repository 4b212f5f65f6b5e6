//! Ports, their bindings, and trunks.

use std::collections::HashSet;
use std::net::IpAddr;

use serde_json::{Map, Value, json};

use super::reader::{Reader, spelt};
use super::row::{Groups, Result, Row, rows};
use super::writer::{Writer, json_text, spelling};
use crate::kinds::port::binding::SWITCHDEV;
use crate::kinds::port::external_dns::{self, PublishedName};
use crate::kinds::port::{
    AddressPair, Binding, DhcpOption, FixedIp, METADATA_PREFIX, ServiceRole, Status, VifType,
};
use crate::kinds::trunk::Trunking;
use crate::kinds::{Agent, Port, Segment, Trunk};
use crate::model::{Key, Model, Standard};
use crate::ovn::Table;
use crate::types::Id;

const PAIRS: &str = "allowed_address_pairs";
/// The member of `vif_details` that Neutron derives from a binding's levels, and does not store.
const DRIVERS: &str = "bound_drivers";
/// The owners of a router's interfaces. The last two are left from ML2/OVS.
const INTERFACE_OWNERS: [&str; 3] = [
    "network:router_interface",
    "network:router_interface_distributed",
    "network:ha_router_replicated_interface",
];
const GATEWAY_OWNER: &str = "network:router_gateway";

pub fn read(reader: &mut Reader<'_>) {
    let [addresses, groups, pairs, options, security, names, policies, numa, profiles] = [
        "ipallocations",
        "securitygroupportbindings",
        "allowedaddresspairs",
        "extradhcpopts",
        "portsecuritybindings",
        "portdnses",
        "qos_port_policy_bindings",
        "portnumaaffinitypolicies",
        "portdeviceprofiles",
    ]
    .map(|table| reader.group(table, "port_id"));
    let (roles, switch_ports) = (Roles::new(reader), reader.named(Table::SwitchPort));
    let [bindings, levels] = ["ml2_port_bindings", "ml2_port_binding_levels"]
        .map(|table| reader.group(table, "port_id"));
    let [uplinks, trust, offloads] =
        ["portuplinkstatuspropagation", "porttrusted", "porthardwareoffloadtype"]
            .map(|table| reader.group(table, "port_id"));
    for row in addresses.all("") {
        reader.report.note(format!(
            "the address {:?} is allocated to no port, and becomes free",
            row.text("ip_address")
        ));
    }
    reader.each("ports", |reader, row, mut port: Port| {
        let id = row.text("id");
        let in_ovn = switch_ports.get(id).map(|(_, row)| *row);
        let port_type = in_ovn.map_or("", |row| row.get("type").text());
        let fixed = |it: Row<'_>| {
            Ok(FixedIp { ip_address: it.value("ip_address")?, subnet_id: it.value("subnet_id")? })
        };
        let mut fixed_ips = addresses.all(id).map(fixed).collect::<Result<Vec<_>>>()?;
        FixedIp::sort(&mut fixed_ips);
        let pair = |it| {
            let ip_address = spelt(it, "ip_address", &mut port.standard, PAIRS)?;
            Ok(AddressPair {
                ip_address,
                mac_address: spelt(it, "mac_address", &mut port.standard, PAIRS)?,
            })
        };
        let address_pairs = pairs.all(id).map(pair).collect::<Result<_>>()?;
        let option = |it: Row<'_>| {
            Ok(DhcpOption {
                opt_name: it.text("opt_name").into(),
                opt_value: it.text("opt_value").into(),
                ip_version: it.value("ip_version")?,
            })
        };
        // Without the port security extension, only OVN shows whether the port is filtered.
        let is_filtered =
            || in_ovn.is_none_or(|row| !row.get("port_security").members().is_empty());
        let mut port = Port {
            name: row.text("name").into(),
            network_id: row.value("network_id")?,
            mac: row.value("mac_address")?,
            fixed_ips,
            admin_state_up: row.flag("admin_state_up"),
            // BUILD, the only other status, belongs to ML2/OVS.
            status: row.value("status").unwrap_or(Status::Down),
            device_id: row.text("device_id").into(),
            device_owner: row.text("device_owner").into(),
            port_security_enabled: security
                .one(id)
                .map_or_else(is_filtered, |it| it.flag("port_security_enabled")),
            dhcp_options: options.all(id).map(option).collect::<Result<_>>()?,
            security_groups: groups.values(id, "security_group_id")?,
            address_pairs,
            dns_name: names.text(id, "dns_name"),
            dns_domain: names.text(id, "dns_domain"),
            unaddressed: row.text("ip_allocation") == "none",
            deferred: row.text("ip_allocation") == "deferred",
            service_role: roles.service(row)?,
            trunking: roles.trunking(id)?,
            qos_policy: policies.optional(id, "policy_id")?,
            numa_policy: numa.optional(id, "numa_affinity_policy")?,
            device_profile: profiles.optional(id, "device_profile")?,
            ignores_uplink_status: uplinks.one(id).is_some_and(|it| !it.flag("propagate_uplink_status")),
            trusted: trust.one(id).map(|it| it.flag("trusted")),
            is_offloaded: offloads.one(id).is_some(),
            ..port
        };
        for binding in bindings.all(id) {
            match binding.text("status") {
                "ACTIVE" => port.binding = read_binding(binding, &levels)?,
                _ => port.inactive_bindings.push(read_binding(binding, &levels)?),
            }
        }
        port.binding.note_trust(port.trusted);
        let addresses = external_dns::addresses(&port, &reader.model);
        port.published = read_published(names.one(id), "current", addresses, &port.standard);
        if port.is_external() && port.binding.is_bound() {
            let driver = &port.binding.vif_details.get(DRIVERS).unwrap_or(&Value::Null)["0"];
            reader.report.note(format!(
                "{}: the driver {driver} bound it. It stays bound, and OVN goes on serving its DHCP \
                 and metadata, but nothing changes its switch or its network card any more",
                Key::of(port.id)
            ));
        }
        if bindings.all(id).filter(|it| it.text("status") == "ACTIVE").count() != 1 {
            reader
                .report
                .note(format!("{}: it does not have exactly one active binding", Key::of(port.id)));
        }
        // Neutron notes where a gateway or a virtual IP is as if it were bound there. nucleon would
        // take that for a request to keep it there.
        if port_type == "virtual" && !port.binding.is_bound()
            || matches!(port.service_role, Some(ServiceRole::Gateway(_)))
        {
            port.binding = Binding {
                vnic_type: port.binding.vnic_type,
                profile: port.binding.profile,
                ..Binding::default()
            };
        }
        Ok(port)
    });
    reader.each("trunks", |_, row, trunk| {
        Ok(Trunk {
            name: row.text("name").into(),
            admin_state_up: row.flag("admin_state_up"),
            parent: row.value("port_id")?,
            is_down: row.text("status") == "DOWN",
            ..trunk
        })
    });
}

/// Reads what Designate was told, from the columns that start with `prefix`. Neutron does not note in
/// whose zone a name lies, so it is taken to be the resource's project's.
pub fn read_published(
    row: Option<Row<'_>>,
    prefix: &str,
    addresses: Vec<IpAddr>,
    standard: &Standard,
) -> Option<Box<PublishedName>> {
    let part =
        |name| row.map(|it| it.text(&format!("{prefix}_dns_{name}"))).filter(|it| !it.is_empty());
    let (host, domain) = (part("name")?.into(), part("domain")?.into());
    Some(PublishedName { host, domain, addresses, projects: vec![standard.project.clone()] }.into())
}

/// The two columns in which Neutron notes what Designate was told.
pub fn published_columns(published: &Option<Box<PublishedName>>) -> (&str, &str) {
    published.as_ref().map_or(("", ""), |it| (&it.host, &it.domain))
}

fn read_binding(row: Row<'_>, levels: &Groups<'_>) -> Result<Binding> {
    let level = levels.all(row.text("port_id")).find(|it| it.text("host") == row.text("host"));
    let mut details: Map<String, Value> = row.or_default("vif_details")?;
    details.extend(level.map(|level| (DRIVERS.into(), json!({"0": level.text("driver")}))));
    Ok(Binding {
        failure: None,
        host: row.text("host").into(),
        vnic_type: row.or_default("vnic_type")?,
        profile: row.or_default("profile")?,
        vif_type: match row.text("vif_type") {
            "distributed" => VifType::Unbound,
            _ => row.value("vif_type")?,
        },
        vif_details: Value::from(details).into(),
        segment: level.map_or(Ok(None), |level| level.optional("segment_id"))?,
    })
}

/// The tables that give ports their roles in routers, floating IPs and trunks.
struct Roles<'a> {
    router_ports: Groups<'a>,
    gateways: Groups<'a>,
    floating_ips: Groups<'a>,
    trunks: Groups<'a>,
    subports: Groups<'a>,
}

impl<'a> Roles<'a> {
    fn new(reader: &Reader<'a>) -> Self {
        Self {
            router_ports: reader.group("routerports", "port_id"),
            gateways: reader.group("routers", "gw_port_id"),
            floating_ips: reader.group("floatingips", "floating_port_id"),
            trunks: reader.group("trunks", "port_id"),
            subports: reader.group("subports", "port_id"),
        }
    }

    /// A port's service role. A client can write any `device_owner`, so that alone gives no role in
    /// a router.
    fn service(&self, port: Row<'_>) -> Result<Option<ServiceRole>> {
        let id = port.text("id");
        let in_router = self.router_ports.one(id);
        Ok(match in_router.map(|row| (row, row.text("port_type"))) {
            Some((row, GATEWAY_OWNER)) => Some(ServiceRole::Gateway(row.value("router_id")?)),
            Some((row, owner)) if INTERFACE_OWNERS.contains(&owner) => {
                Some(ServiceRole::Interface(row.value("router_id")?))
            }
            _ if port.text("device_owner") == "network:distributed"
                && port.text("device_id").starts_with(METADATA_PREFIX) =>
            {
                Some(ServiceRole::Metadata)
            }
            _ => match self.gateways.optional(id, "id")? {
                Some(router) => Some(ServiceRole::Gateway(router)),
                None => self.floating_ips.optional(id, "id")?.map(ServiceRole::Floating),
            },
        })
    }

    fn trunking(&self, port: &str) -> Result<Option<Trunking>> {
        match self.subports.one(port) {
            Some(row) => Ok(Some(Trunking::Subport {
                trunk: row.value("trunk_id")?,
                vlan: row.value("segmentation_id")?,
            })),
            None => Ok(self.trunks.optional(port, "id")?.map(Trunking::Parent)),
        }
    }
}

pub fn write(writer: &mut Writer<'_, '_>) {
    // A router's ports that ML2/OVS has left, such as those for HA, have no role in nucleon.
    writer.keep("routerports", |row| {
        !INTERFACE_OWNERS.contains(&row.text("port_type")) && row.text("port_type") != GATEWAY_OWNER
    });
    let named =
        HashSet::<&str>::from_iter(rows(writer.tables, "portdnses").map(|row| row.text("port_id")));
    writer.each(|writer, port: &Port| {
        write_port(writer, port);
        write_bindings(writer, port);
        if !port.dns_name.is_empty()
            || !port.dns_domain.is_empty()
            || named.contains(port.id.to_string().as_str())
        {
            let (host, domain) = published_columns(&port.published);
            writer.put_with(
                "portdnses",
                json!({
                    "port_id": port.id, "dns_name": port.dns_name, "dns_domain": port.dns_domain,
                    "current_dns_name": host, "current_dns_domain": domain,
                }),
                json!({"previous_dns_name": "", "previous_dns_domain": ""}),
            );
        }
    });
    writer.each(|writer, trunk: &Trunk| {
        let status = if trunk.is_down { "DOWN" } else { "ACTIVE" };
        writer.put_resource("trunks", trunk, json!({"name": trunk.name, "admin_state_up": trunk.admin_state_up, "port_id": trunk.parent, "status": status}));
        for (port, vlan) in writer.model.subports(trunk.id) {
            writer.put("subports", json!({"port_id": port.id, "trunk_id": trunk.id, "segmentation_type": "vlan", "segmentation_id": vlan}));
        }
    });
}

fn write_port(writer: &mut Writer<'_, '_>, port: &Port) {
    let id = port.id;
    let attributes = writer.put_resource("ports", port, json!({
        "name": port.name, "network_id": port.network_id, "mac_address": port.mac, "admin_state_up": port.admin_state_up,
        "status": port.status, "device_id": port.device_id, "device_owner": port.device_owner, "ip_allocation": port.ip_allocation(),
    }));
    if !matches!(port.service_role, Some(ServiceRole::Floating(_))) {
        writer.put_revision("ports", port, &attributes);
    }
    if port.status == Status::Down {
        writer.put("provisioningblocks", json!({"standard_attr_id": attributes, "entity": "L2"}));
    }
    if let Some(router) = port.router() {
        let owner = if port.is_interface() { &port.device_owner } else { GATEWAY_OWNER };
        writer.put("routerports", json!({"router_id": router, "port_id": id, "port_type": owner}));
        writer.put_revision("router_ports", port, &attributes);
    }
    writer.put(
        "portsecuritybindings",
        json!({"port_id": id, "port_security_enabled": port.port_security_enabled}),
    );
    for group in &port.security_groups {
        writer.put("securitygroupportbindings", json!({"port_id": id, "security_group_id": group}));
    }
    for AddressPair { ip_address, mac_address } in &port.address_pairs {
        let (address, mac) = (
            spelling(ip_address, &port.standard, PAIRS),
            spelling(mac_address, &port.standard, PAIRS),
        );
        writer.put(
            "allowedaddresspairs",
            json!({"port_id": id, "ip_address": address, "mac_address": mac}),
        );
    }
    for DhcpOption { opt_name, opt_value, ip_version } in &port.dhcp_options {
        writer.put(
            "extradhcpopts",
            json!({
                "id": id.derive(&format!("option {opt_name} {ip_version}")), "port_id": id,
                "opt_name": opt_name, "opt_value": opt_value, "ip_version": ip_version,
            }),
        );
    }
    for (table, column, value) in [
        ("qos_port_policy_bindings", "policy_id", json!(port.qos_policy)),
        ("portnumaaffinitypolicies", "numa_affinity_policy", json!(port.numa_policy)),
        ("portdeviceprofiles", "device_profile", json!(port.device_profile)),
        (
            "portuplinkstatuspropagation",
            "propagate_uplink_status",
            json!(port.ignores_uplink_status.then_some(false)),
        ),
        ("porttrusted", "trusted", json!(port.trusted)),
        (
            "porthardwareoffloadtype",
            "hardware_offload_type",
            json!(port.is_offloaded.then_some(SWITCHDEV)),
        ),
    ] {
        if !value.is_null() {
            writer.put(table, json!({"port_id": id, column: value}));
        }
    }
}

fn write_bindings(writer: &mut Writer<'_, '_>, port: &Port) {
    let inactive = port.inactive_bindings.iter().map(|binding| (binding, "INACTIVE"));
    for (binding, status) in [(&port.binding, "ACTIVE")].into_iter().chain(inactive) {
        let mut details = Map::clone(&binding.vif_details);
        let drivers = details.remove(DRIVERS);
        writer.put("ml2_port_bindings", json!({
            "port_id": port.id, "host": binding.host, "status": status, "vif_type": binding.vif_type, "vnic_type": binding.vnic_type,
            "profile": json_text(&binding.profile), "vif_details": json_text(&details),
        }));
        if let Some(drivers) = drivers {
            let segment = bound_segment(port, binding, writer.model);
            writer.put("ml2_port_binding_levels", json!({"port_id": port.id, "host": binding.host, "level": 0, "driver": drivers["0"], "segment_id": segment}));
        }
    }
}

/// The segment by which a binding's host reaches the port's network.
fn bound_segment(port: &Port, binding: &Binding, model: &Model) -> Option<Id<Segment>> {
    let segments = model.segments_for(port);
    let is_carried = |segment: &&&Segment| {
        model.with(Agent::BY_HOST, &binding.host).any(|it| it.state.chassis.carries(segment))
    };
    let noted = segments.iter().find(|segment| Some(segment.id) == binding.segment);
    noted
        .or_else(|| segments.iter().find(is_carried))
        .or(segments.first())
        .map(|segment| segment.id)
}
