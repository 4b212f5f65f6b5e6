//! Routers, floating IPs and port forwardings.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde_json::json;
use uuid::Uuid;

use super::ports::{published_columns, read_published};
use super::reader::Reader;
use super::row::{Result, Row};
use super::writer::Writer;
use crate::kinds::floating_ip::Association;
use crate::kinds::port::ServiceRole;
use crate::kinds::router::{self, Gateway};
use crate::kinds::subnet::Route;
use crate::kinds::{FloatingIp, Port, PortForwarding, Router};
use crate::model::Key;
use crate::ovn::{Table, row_name};
use crate::ovsdb;
use crate::types::{Id, PortRange};

type Named<'a> = HashMap<&'a str, (Uuid, &'a ovsdb::Row)>;

pub fn read(reader: &mut Reader<'_>) {
    read_routers(reader);
    let (names, policies) = (
        reader.group("floatingipdnses", "floatingip_id"),
        reader.group("qos_fip_policy_bindings", "fip_id"),
    );
    let forwardings = reader.group("portforwardings", "floatingip_id");
    reader.each("floatingips", |reader, row, floating: FloatingIp| {
        let (id, router) = (row.text("id"), row.optional("router_id")?);
        let association = match (row.optional("fixed_port_id")?, router) {
            (Some(port), Some(router)) => {
                Some(association(reader, port, row.value("fixed_ip_address")?, router))
            }
            (Some(_), None) => {
                reader.report.note(format!(
                    "{}: it has a port and no router, and becomes free",
                    Key::of(floating.id)
                ));
                None
            }
            (None, _) => None,
        };
        Ok(FloatingIp {
            network_id: row.value("floating_network_id")?,
            holder: row.value("floating_port_id")?,
            address: Some(row.value("floating_ip_address")?),
            association,
            forwarder: router.filter(|_| association.is_none() && forwardings.one(id).is_some()),
            dns_name: names.text(id, "dns_name"),
            dns_domain: names.text(id, "dns_domain"),
            published: read_published(
                names.one(id),
                "published",
                vec![row.value("floating_ip_address")?],
                &floating.standard,
            ),
            qos_policy: policies.optional(id, "policy_id")?,
            ..floating
        })
    });
    reader.each("portforwardings", |reader, row, mut forwarding: PortForwarding| {
        let floating_ip = row.value("floatingip_id")?;
        forwarding.standard.project = reader.project_of::<FloatingIp>(floating_ip);
        Ok(PortForwarding {
            floating_ip,
            protocol: row.value("protocol")?,
            external: port_range(row, "external")?,
            port: row.value("internal_neutron_port_id")?,
            address: Some(row.value("internal_ip_address")?),
            internal: port_range(row, "internal")?,
            ..forwarding
        })
    });
}

fn association(
    reader: &Reader<'_>,
    port: Id<Port>,
    address: std::net::IpAddr,
    router: Id<Router>,
) -> Association {
    let mut fixed_ips = reader.model.get(port).into_iter().flat_map(|port| &port.fixed_ips);
    let subnet = fixed_ips.find(|it| it.ip_address == address).map(|it| it.subnet_id);
    let is_indirect =
        subnet.is_some_and(|subnet| !router::is_on_subnet(&reader.model, router, subnet));
    Association { port, address, router, is_indirect }
}

fn port_range(row: Row<'_>, side: &str) -> Result<PortRange> {
    let [first, last] = ["start", "end"].map(|end| row.text(&format!("{side}_port_{end}")));
    format!("{first}:{last}")
        .parse()
        .map_err(|_| format!("its {side} ports are {first:?} to {last:?}"))
}

fn read_routers(reader: &mut Reader<'_>) {
    let [routes, extras, policies] =
        ["routerroutes", "router_extra_attributes", "qos_router_gw_policy_bindings"]
            .map(|table| reader.group(table, "router_id"));
    let providers = reader.group("providerresourceassociations", "resource_id");
    let (routers, ports) = (reader.named(Table::Router), reader.named(Table::RouterPort));
    reader.each("routers", |reader, row, router: Router| {
        let (id, extra) = (row.text("id"), extras.one(row.text("id")));
        let flavor = row.optional("flavor_id")?;
        if flavor.is_some() && providers.text(id, "provider_name") != "ovn" {
            reader.leave_behind("router_flavors", "routers", id, "its flavor's driver is not OVN");
        }
        let gateway = match row.optional("gw_port_id")? {
            Some(port) => {
                let gateway = Gateway {
                    port,
                    enable_snat: row.flag("enable_snat"),
                    qos_policy: policies.optional(id, "policy_id")?,
                    ..Gateway::default()
                };
                Some(placed(reader, router.id, gateway, [&routers, &ports]))
            }
            None => None,
        };
        let route = |it: Row<'_>| {
            Ok(Route { destination: it.value("destination")?, nexthop: it.value("nexthop")? })
        };
        Ok(Router {
            name: row.text("name").into(),
            admin_state_up: row.flag("admin_state_up"),
            gateway,
            routes: routes.all(id).map(route).collect::<Result<_>>()?,
            zone_hints: extras.optional(id, "availability_zone_hints")?.unwrap_or_default(),
            default_route_ecmp: extra.is_some_and(|it| it.flag("enable_default_route_ecmp")),
            default_route_bfd: extra.is_some_and(|it| it.flag("enable_default_route_bfd")),
            flavor,
            ..router
        })
    });
}

/// Completes a gateway with its further ports, and with its chassis, which only OVN has. They are in
/// an HA chassis group since Neutron 29 and in Gateway_Chassis rows before it. A router that runs on
/// one chassis names that chassis itself.
fn placed(
    reader: &Reader<'_>,
    id: Id<Router>,
    gateway: Gateway,
    [routers, ports]: [&Named<'_>; 2],
) -> Gateway {
    let is_further = |port: &&Port| {
        port.service_role == Some(ServiceRole::Gateway(id)) && port.id != gateway.port
    };
    let mut further = Vec::from_iter(reader.model.router_ports(id).filter(is_further));
    further.sort_by_key(|port| port.standard.created_at);

    let (northbound, mut chassis) = (reader.northbound, Vec::new());
    if let Some(&(uuid, _)) = ports.get(format!("lrp-{}", gateway.port).as_str()) {
        let port = (Table::RouterPort, uuid);
        for group in northbound.references(port, "ha_chassis_group") {
            chassis.extend(northbound.children(
                (Table::ChassisGroup, group),
                "ha_chassis",
                Table::Chassis,
            ));
        }
        if chassis.is_empty() {
            chassis.extend(northbound.children(port, "gateway_chassis", Table::GatewayChassis));
        }
    }
    let mut chassis = Vec::from_iter(
        chassis
            .iter()
            .map(|(_, row)| (Reverse(row.get("priority").int()), row.get("chassis_name").text())),
    );
    chassis.sort();
    let pinned =
        routers.get(row_name(id).as_str()).and_then(|(_, row)| row.get("options").get("chassis"));
    let (priorities, names): (Vec<_>, Vec<_>) = match pinned {
        Some(name) => (vec![1], vec![name.into()]),
        None => chassis
            .into_iter()
            .map(|(priority, name)| (u16::try_from(priority.0).unwrap_or(0), name.to_owned()))
            .unzip(),
    };
    let are_usual = priorities.iter().map(|&it| usize::from(it)).eq((1..=names.len()).rev());
    Gateway {
        further_ports: further.into_iter().map(|port| port.id).collect(),
        chassis: names,
        priorities: if are_usual { Vec::new() } else { priorities },
        ..gateway
    }
}

pub fn write(writer: &mut Writer<'_, '_>) {
    writer.each(write_router);
    writer.each(|writer, floating: &FloatingIp| {
        let (id, to) = (floating.id, floating.association);
        let attributes = writer.put_resource("floatingips", floating, json!({
            "floating_ip_address": floating.address, "floating_network_id": floating.network_id, "floating_port_id": floating.holder,
            "fixed_port_id": to.map(|to| to.port), "fixed_ip_address": to.map(|to| to.address), "router_id": floating.router(),
            "status": if floating.router().is_some() { "ACTIVE" } else { "DOWN" },
        }));
        writer.put_revision("floatingips", floating, &attributes);
        if !floating.dns_name.is_empty() || !floating.dns_domain.is_empty() || floating.published.is_some() {
            let (host, domain) = published_columns(&floating.published);
            writer.put("floatingipdnses", json!({
                "floatingip_id": id, "dns_name": floating.dns_name, "dns_domain": floating.dns_domain,
                "published_dns_name": host, "published_dns_domain": domain,
            }));
        }
        if let Some(policy) = floating.qos_policy {
            writer.put("qos_fip_policy_bindings", json!({"fip_id": id, "policy_id": policy}));
        }
    });
    writer.each(|writer, forwarding: &PortForwarding| {
        let [external, internal] = [forwarding.external, forwarding.internal].map(PortRange::ports);
        writer.put_resource("portforwardings", forwarding, json!({
            "floatingip_id": forwarding.floating_ip, "protocol": forwarding.protocol,
            "internal_neutron_port_id": forwarding.port, "internal_ip_address": forwarding.address,
            "external_port_start": external.start(), "external_port_end": external.end(),
            "internal_port_start": internal.start(), "internal_port_end": internal.end(),
        }));
    });
}

fn write_router(writer: &mut Writer<'_, '_>, router: &Router) {
    let (id, gateway) = (router.id, router.gateway.as_ref());
    let attributes = writer.put_resource("routers", router, json!({
        "name": router.name, "status": "ACTIVE", "admin_state_up": router.admin_state_up, "flavor_id": router.flavor,
        "gw_port_id": gateway.map(|it| it.port), "enable_snat": gateway.is_none_or(|it| it.enable_snat),
    }));
    writer.put_revision("routers", router, &attributes);
    writer.put("providerresourceassociations", json!({"provider_name": "ovn", "resource_id": id}));
    writer.put_with(
        "router_extra_attributes",
        json!({
            "router_id": id, "availability_zone_hints": router.zone_hints,
            "enable_default_route_ecmp": router.default_route_ecmp, "enable_default_route_bfd": router.default_route_bfd,
        }),
        json!({"ha": true}),
    );
    for Route { destination, nexthop } in &router.routes {
        writer.put(
            "routerroutes",
            json!({"router_id": id, "destination": destination, "nexthop": nexthop}),
        );
    }
    if let Some(policy) = router.qos_policy() {
        writer.put("qos_router_gw_policy_bindings", json!({"router_id": id, "policy_id": policy}));
    }
}
