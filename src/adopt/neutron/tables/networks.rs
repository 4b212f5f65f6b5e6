//! Networks and their segments.

use serde_json::json;

use super::reader::Reader;
use super::row::rows;
use super::writer::Writer;
use crate::kinds::{Agent, Network, Segment};
use crate::types::NetworkType;

/// Each type of segment that has ids, with the table of those ids and its column for them.
const ID_TABLES: [(NetworkType, &str, &str); 3] = [
    (NetworkType::Geneve, "ml2_geneve_allocations", "geneve_vni"),
    (NetworkType::Vxlan, "ml2_vxlan_allocations", "vxlan_vni"),
    (NetworkType::Vlan, "ml2_vlan_allocations", "vlan_id"),
];

pub fn read(reader: &mut Reader<'_>) {
    let [external, security, domains, policies, automatic] = [
        "externalnetworks",
        "networksecuritybindings",
        "networkdnsdomains",
        "qos_network_policy_bindings",
        "auto_allocated_topologies",
    ]
    .map(|table| reader.group(table, "network_id"));
    reader.each("networks", |_, row, network| {
        let id = row.text("id");
        Ok(Network {
            name: row.text("name").into(),
            admin_state_up: row.flag("admin_state_up"),
            external: external.one(id).is_some(),
            is_default: external.one(id).is_some_and(|it| it.flag("is_default")),
            port_security_enabled: security
                .one(id)
                .is_none_or(|it| it.flag("port_security_enabled")),
            mtu: row.value("mtu")?,
            dns_domain: domains.text(id, "dns_domain"),
            automatic_router: automatic.optional(id, "router_id")?,
            vlan_transparent: row.flag("vlan_transparent"),
            qinq: row.flag("qinq"),
            zone_hints: row.or_default("availability_zone_hints")?,
            qos_policy: policies.optional(id, "policy_id")?,
            ..network
        })
    });
    reader.each("networksegments", |reader, row, mut segment: Segment| {
        if row.flag("is_dynamic") {
            let reason = "it is a dynamic segment of a hierarchical binding";
            reader.leave_behind("dynamic_segments", "networksegments", row.text("id"), reason);
        }
        let network_id = row.value("network_id")?;
        segment.standard.project = reader.project_of::<Network>(network_id);
        Ok(Segment {
            name: row.get("name").map(Into::into),
            network_id,
            position: row.or_default("segment_index")?,
            network_type: row.value("network_type")?,
            physical_network: row.optional("physical_network")?,
            segmentation_id: row.optional("segmentation_id")?,
            ..segment
        })
    });
}

pub fn write(writer: &mut Writer<'_, '_>) {
    writer.each(write_network);
    writer.each(write_segment);
    // Neutron works out which hosts are on a segment as it starts, and may know of more.
    writer.keep("segmenthostmappings", |_| true);
    for (network_type, table, column) in ID_TABLES {
        free_ids(writer, network_type, table, column);
    }
}

fn write_network(writer: &mut Writer<'_, '_>, network: &Network) {
    let (id, hints) = (network.id, Some(&network.zone_hints).filter(|hints| !hints.is_empty()));
    let attributes = writer.put_resource("networks", network, json!({
        "name": network.name, "status": "ACTIVE", "admin_state_up": network.admin_state_up, "mtu": network.mtu,
        "vlan_transparent": network.vlan_transparent, "qinq": network.qinq, "availability_zone_hints": hints,
    }));
    writer.put_revision("networks", network, &attributes);
    writer.put(
        "networksecuritybindings",
        json!({"network_id": id, "port_security_enabled": network.port_security_enabled}),
    );
    if network.external {
        writer.put("externalnetworks", json!({"network_id": id, "is_default": network.is_default}));
    }
    if !network.dns_domain.is_empty() {
        writer
            .put("networkdnsdomains", json!({"network_id": id, "dns_domain": network.dns_domain}));
    }
    if let Some(policy) = network.qos_policy {
        writer.put("qos_network_policy_bindings", json!({"network_id": id, "policy_id": policy}));
    }
    if let Some(router) = network.automatic_router {
        let router = writer.model.get(router).map(|router| router.id);
        writer.put(
            "auto_allocated_topologies",
            json!({"project_id": network.standard.project, "network_id": id, "router_id": router}),
        );
    }
}

fn write_segment(writer: &mut Writer<'_, '_>, segment: &Segment) {
    let Segment { physical_network, segmentation_id, .. } = segment;
    writer.put_resource("networksegments", segment, json!({
        "name": segment.name, "network_id": segment.network_id, "segment_index": segment.position,
        "network_type": segment.network_type, "physical_network": physical_network, "segmentation_id": segmentation_id,
    }));
    if segment.network_type == NetworkType::Flat {
        writer.put("ml2_flat_allocations", json!({"physical_network": physical_network}));
    }
    if let Some((_, table, column)) = ID_TABLES.into_iter().find(|it| it.0 == segment.network_type)
    {
        writer.put(table, json!({"physical_network": physical_network, column: segmentation_id, "allocated": true}));
    }
    for agent in writer.model.all::<Agent>().filter(|agent| agent.is_on(segment)) {
        writer.put(
            "segmenthostmappings",
            json!({"segment_id": segment.id, "host": agent.state.chassis.hostname}),
        );
    }
}

/// Marks as free each id of one type that Neutron has allocated, and that no segment has now.
fn free_ids(
    writer: &mut Writer<'_, '_>,
    network_type: NetworkType,
    table: &'static str,
    column: &str,
) {
    let segments = rows(writer.tables, "networksegments").filter(|row| writer.is_left_behind(*row));
    let left = Vec::from_iter(
        segments.map(|row| (row.get("physical_network"), row.get("segmentation_id"))),
    );
    for row in rows(writer.tables, table) {
        let (physical_network, id) =
            (row.get("physical_network"), row.value::<u32>(column).unwrap_or(0));
        if !writer
            .model
            .allocations
            .is_taken(&Segment::pool_of(network_type, physical_network), id.into())
        {
            let is_left = left.contains(&(physical_network, row.get(column)));
            writer.put(
                table,
                json!({"physical_network": physical_network, column: id, "allocated": is_left}),
            );
        }
    }
}
