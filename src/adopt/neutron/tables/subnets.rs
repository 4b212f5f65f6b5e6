//! Subnets, subnet pools and address scopes, and the addresses that subnets have given out.

use std::collections::{HashMap, HashSet};

use ipnet::IpNet;
use serde_json::json;

use super::reader::{Reader, spelt};
use super::row::{Result, rows};
use super::writer::{Writer, spelling};
use crate::adopt::neutron::rows::dhcp_row_uses;
use crate::kinds::subnet::Route;
use crate::kinds::{AddressScope, Port, Subnet, SubnetPool};
use crate::ovn::Table;
use crate::types::Mac;
use crate::types::ip::Range;

pub fn read(reader: &mut Reader<'_>) {
    reader.each("address_scopes", |_, row, scope| {
        Ok(AddressScope {
            name: row.text("name").into(),
            family: row.value("ip_version")?,
            ..scope
        })
    });
    let prefixes = reader.group("subnetpoolprefixes", "subnetpool_id");
    reader.each("subnetpools", |_, row, pool| {
        Ok(SubnetPool {
            name: row.text("name").into(),
            prefixes: IpNet::aggregate(&prefixes.values(row.text("id"), "cidr")?),
            family: row.value("ip_version")?,
            min_prefixlen: row.value("min_prefixlen")?,
            default_prefixlen: row.value("default_prefixlen")?,
            max_prefixlen: row.value("max_prefixlen")?,
            default_quota: row.optional("default_quota")?,
            is_default: row.flag("is_default"),
            scope: row.optional("address_scope_id")?,
            ..pool
        })
    });
    read_subnets(reader);
}

fn read_subnets(reader: &mut Reader<'_>) {
    let [pools, servers, routes, services, publishing] = [
        "ipallocationpools",
        "dnsnameservers",
        "subnetroutes",
        "subnet_service_types",
        "subnet_dns_publish_fixed_ips",
    ]
    .map(|table| reader.group(table, "subnet_id"));
    let leaking = reader.group("subnet_bgp_leak_routes", "subnet_id");
    let server_macs = dhcp_server_macs(reader);
    reader.each("subnets", |_, row, mut subnet: Subnet| {
        let (id, standard) = (row.text("id"), &mut subnet.standard);
        let mut ranges = (pools
            .all(id)
            .map(|it| Ok(Range { start: it.value("first_ip")?, end: it.value("last_ip")? })))
        .collect::<Result<Vec<_>>>()?;
        ranges.sort();
        let mut servers = Vec::from_iter(servers.all(id));
        servers.sort_by_key(|server| server.or_default::<u32>("order").ok());
        let servers = servers
            .into_iter()
            .map(|it| spelt(it, "address", standard, "dns_nameservers"))
            .collect::<Result<_>>()?;
        let route = |it| {
            let destination = spelt(it, "destination", standard, "host_routes")?;
            Ok(Route { destination, nexthop: spelt(it, "nexthop", standard, "host_routes")? })
        };
        let host_routes = routes.all(id).map(route).collect::<Result<_>>()?;
        Ok(Subnet {
            name: row.text("name").into(),
            network_id: row.value("network_id")?,
            cidr: row.value::<IpNet>("cidr")?.trunc(),
            gateway_ip: row.optional("gateway_ip")?,
            allocation_pools: ranges,
            enable_dhcp: row.flag("enable_dhcp"),
            dns_nameservers: servers,
            host_routes,
            ipv6_address_mode: row.optional("ipv6_address_mode")?,
            ipv6_ra_mode: row.optional("ipv6_ra_mode")?,
            pool: row.optional("subnetpool_id")?,
            segment: row.optional("segment_id")?,
            service_types: services.values(id, "service_type")?,
            dns_publish_fixed_ip: publishing
                .one(id)
                .is_some_and(|it| it.flag("dns_publish_fixed_ip")),
            leaks_routes: leaking.one(id).is_some(),
            dhcp_server_mac: server_macs.get(id).copied(),
            ..subnet
        })
    });
}

/// The MAC address of each subnet's DHCP server, which only OVN has. If a subnet has several rows,
/// the one that most ports use counts.
fn dhcp_server_macs<'a>(reader: &Reader<'a>) -> HashMap<&'a str, Mac> {
    let uses = dhcp_row_uses(reader.northbound);
    let mut all = Vec::from_iter(reader.northbound.rows(Table::DhcpOptions));
    all.sort_by_key(|(uuid, row)| {
        (row.get("external_ids").get("port_id").is_none(), uses.get(uuid), *uuid)
    });
    let mac = |(_, row): (_, &'a crate::ovsdb::Row)| {
        let options = row.get("options");
        let mac = options.get("server_mac").or(options.get("server_id"))?.parse().ok()?;
        Some((row.get("external_ids").get("subnet_id")?, mac))
    };
    all.into_iter().filter_map(mac).collect()
}

pub fn write(writer: &mut Writer<'_, '_>) {
    writer.each(|writer, scope: &AddressScope| {
        writer.put("address_scopes", json!({"id": scope.id, "project_id": scope.standard.project, "name": scope.name, "ip_version": scope.family}));
    });
    writer.each(|writer, pool: &SubnetPool| {
        writer.put_resource("subnetpools", pool, json!({
            "name": pool.name, "ip_version": pool.family, "default_quota": pool.default_quota,
            "min_prefixlen": pool.min_prefixlen, "default_prefixlen": pool.default_prefixlen, "max_prefixlen": pool.max_prefixlen,
            "is_default": pool.is_default, "address_scope_id": pool.scope,
        }));
        for prefix in &pool.prefixes {
            writer.put("subnetpoolprefixes", json!({"subnetpool_id": pool.id, "cidr": prefix}));
        }
    });
    let ipam_ids: HashMap<_, _> = rows(writer.tables, "ipamsubnets")
        .map(|row| (row.text("neutron_subnet_id"), row.text("id")))
        .collect();
    writer.each(|writer, subnet: &Subnet| {
        write_subnet(writer, subnet);
        let known = ipam_ids.get(subnet.id.to_string().as_str());
        write_addresses(
            writer,
            subnet,
            &known.map_or_else(|| subnet.id.derive("ipam").to_string(), ToString::to_string),
        );
    });
    // IPAM's rows do not name a port, so those of a port that was left behind are found this way.
    let left = rows(writer.tables, "ipallocations").filter(|row| writer.is_left_behind(*row));
    let left = left.filter_map(|row| {
        Some([ipam_ids.get(row.text("subnet_id"))?, row.text("ip_address")].map(String::from))
    });
    let left: HashSet<[String; 2]> = left.collect();
    writer.keep("ipamallocations", move |row| {
        left.contains(&["ipam_subnet_id", "ip_address"].map(|it| row.text(it).into()))
    });
}

fn write_subnet(writer: &mut Writer<'_, '_>, subnet: &Subnet) {
    let (id, standard) = (subnet.id, &subnet.standard);
    let attributes = writer.put_resource("subnets", subnet, json!({
        "name": subnet.name, "network_id": subnet.network_id, "ip_version": subnet.family(), "cidr": subnet.cidr,
        "gateway_ip": subnet.gateway_ip, "enable_dhcp": subnet.enable_dhcp, "ipv6_ra_mode": subnet.ipv6_ra_mode,
        "ipv6_address_mode": subnet.ipv6_address_mode, "subnetpool_id": subnet.pool, "segment_id": subnet.segment,
    }));
    writer.put_revision("subnets", subnet, &attributes);
    for (order, server) in subnet.dns_nameservers.iter().enumerate() {
        writer.put("dnsnameservers", json!({"subnet_id": id, "address": spelling(server, standard, "dns_nameservers"), "order": order}));
    }
    for Route { destination, nexthop } in &subnet.host_routes {
        writer.put("subnetroutes", json!({
            "subnet_id": id, "destination": spelling(destination, standard, "host_routes"), "nexthop": spelling(nexthop, standard, "host_routes"),
        }));
    }
    for service_type in &subnet.service_types {
        writer.put("subnet_service_types", json!({"subnet_id": id, "service_type": service_type}));
    }
    if subnet.leaks_routes {
        writer.put("subnet_bgp_leak_routes", json!({"subnet_id": id}));
    }
    if subnet.dns_publish_fixed_ip {
        writer.put(
            "subnet_dns_publish_fixed_ips",
            json!({"subnet_id": id, "dns_publish_fixed_ip": true}),
        );
    }
}

/// Writes a subnet's pools and addresses twice, as Neutron has them: for its core, and for its IPAM
/// driver, which knows the subnet as `ipam_id`.
fn write_addresses(writer: &mut Writer<'_, '_>, subnet: &Subnet, ipam_id: &str) {
    writer.put("ipamsubnets", json!({"id": ipam_id, "neutron_subnet_id": subnet.id}));
    for Range { start, end } in &subnet.allocation_pools {
        let id = subnet.id.derive(&format!("pool {start}"));
        writer.put(
            "ipallocationpools",
            json!({"id": id, "subnet_id": subnet.id, "first_ip": start, "last_ip": end}),
        );
        writer.put(
            "ipamallocationpools",
            json!({"id": id, "ipam_subnet_id": ipam_id, "first_ip": start, "last_ip": end}),
        );
    }
    for port in writer.model.with(Port::BY_SUBNET, subnet.id) {
        for address in
            port.fixed_ips.iter().filter(|it| it.subnet_id == subnet.id).map(|it| it.ip_address)
        {
            writer.put("ipallocations", json!({"port_id": port.id, "ip_address": address, "subnet_id": subnet.id, "network_id": subnet.network_id}));
            writer.put(
                "ipamallocations",
                json!({"ipam_subnet_id": ipam_id, "ip_address": address, "status": "ALLOCATED"}),
            );
        }
    }
}
