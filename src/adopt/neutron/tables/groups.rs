//! Security groups, their rules and templates, address groups, and packet logs.

use serde_json::{Value, json};

use super::reader::Reader;
use super::row::{Result, Row};
use super::writer::Writer;
use crate::kinds::security_group_rule::Traffic;
use crate::kinds::{
    AddressGroup, DefaultSecurityGroupRule, LogResource, SecurityGroup,
    SecurityGroupDefaultStatefulness, SecurityGroupRule,
};
use crate::model::Key;
use crate::types::ip;

/// A template's `remote_group_id` that stands for the group which gets the rule.
const PARENT: &str = "PARENT";
/// The first release that keeps the revisions of address groups in OVN.
const ADDRESS_GROUP_REVISIONS: u8 = 26;

pub fn read(reader: &mut Reader<'_>) {
    let addresses = reader.group("address_associations", "address_group_id");
    reader.each("address_groups", |_, row, group| {
        let prefixes = addresses.all(row.text("id")).map(|row| Ok(prefix(row, "address")?.trunc()));
        Ok(AddressGroup {
            name: row.text("name").into(),
            addresses: prefixes.collect::<Result<_>>()?,
            ..group
        })
    });
    let defaults = reader.group("default_security_group", "security_group_id");
    reader.each("securitygroups", |_, row, group| {
        Ok(SecurityGroup {
            name: row.text("name").into(),
            stateful: row.flag("stateful"),
            is_default: defaults.one(row.text("id")).is_some(),
            ..group
        })
    });
    reader.each("securitygrouprules", |_, row, rule| {
        Ok(SecurityGroupRule {
            group: row.value("security_group_id")?,
            traffic: read_traffic(row)?,
            ..rule
        })
    });
    reader.each("securitygroupdefaultrules", |_, row, rule| {
        Ok(DefaultSecurityGroupRule {
            traffic: read_traffic(row)?,
            names_parent: row.text("remote_group_id") == PARENT,
            for_default_groups: row.flag("used_in_default_sg"),
            for_other_groups: row.flag("used_in_non_default_sg"),
            ..rule
        })
    });
    reader.each("security_groups_default_statefulness", |_, row, setting| {
        Ok(SecurityGroupDefaultStatefulness { stateful: row.flag("stateful"), ..setting })
    });
    let ports = reader.group("ports", "id");
    reader.each("logs", |reader, row, log: LogResource| {
        let (group, port) = (row.optional("resource_id")?, row.optional("target_id")?);
        if row.text("resource_type") != "security_group" {
            reader.pass_over(Key::of(log.id), "OVN logs only security groups");
        } else if group.is_some_and(|id| reader.model.get(id).is_none())
            || port.is_some() && ports.one(row.text("target_id")).is_none()
        {
            reader.pass_over(Key::of(log.id), "what it logged has been deleted");
        }
        // Neutron does not limit a log to its own project's groups.
        Ok(LogResource {
            name: row.text("name").into(),
            enabled: row.flag("enabled"),
            event: row.value("event")?,
            group,
            port,
            by_admin: true,
            ..log
        })
    });
}

/// Reads a prefix, which old releases stored with no length if it was one address.
fn prefix(row: Row<'_>, column: &str) -> Result<ipnet::IpNet> {
    ip::parse_prefix(row.text(column)).map_or_else(|| row.value(column), Ok)
}

fn read_traffic(row: Row<'_>) -> Result<Traffic> {
    let has_prefix = !row.text("remote_ip_prefix").is_empty();
    Ok(Traffic {
        direction: row.value("direction")?,
        ethertype: row.or_default("ethertype")?,
        protocol: match row.text("protocol").to_lowercase().parse() {
            Ok(protocol) => Some(protocol),
            Err(_) => row.optional("protocol")?,
        },
        port_min: row.optional("port_range_min")?,
        port_max: row.optional("port_range_max")?,
        remote_prefix: has_prefix.then(|| prefix(row, "remote_ip_prefix")).transpose()?,
        remote_group: if row.text("remote_group_id") == PARENT {
            None
        } else {
            row.optional("remote_group_id")?
        },
        remote_addresses: row.optional("remote_address_group_id")?,
    })
}

pub fn write(writer: &mut Writer<'_, '_>) {
    writer.each(|writer, group: &AddressGroup| {
        let attributes = writer.put_resource("address_groups", group, json!({"name": group.name}));
        if writer.release >= ADDRESS_GROUP_REVISIONS {
            writer.put_revision("address_groups", group, &attributes);
        }
        for address in &group.addresses {
            writer.put(
                "address_associations",
                json!({"address_group_id": group.id, "address": address}),
            );
        }
    });
    writer.each(|writer, group: &SecurityGroup| {
        let attributes = writer.put_resource(
            "securitygroups",
            group,
            json!({"name": group.name, "stateful": group.stateful}),
        );
        writer.put_revision("security_groups", group, &attributes);
        if group.is_default {
            writer.put(
                "default_security_group",
                json!({"project_id": group.standard.project, "security_group_id": group.id}),
            );
        }
    });
    writer.each(|writer, rule: &SecurityGroupRule| {
        let mut row = traffic_row(&rule.traffic);
        row["security_group_id"] = json!(rule.group);
        let attributes = writer.put_resource("securitygrouprules", rule, row);
        writer.put_revision("security_group_rules", rule, &attributes);
    });
    writer.each(|writer, rule: &DefaultSecurityGroupRule| {
        let mut row = traffic_row(&rule.traffic);
        row["used_in_default_sg"] = json!(rule.for_default_groups);
        row["used_in_non_default_sg"] = json!(rule.for_other_groups);
        if rule.names_parent {
            row["remote_group_id"] = json!(PARENT);
        }
        writer.put_resource("securitygroupdefaultrules", rule, row);
    });
    writer.each(|writer, setting: &SecurityGroupDefaultStatefulness| {
        let project = Some(&setting.standard.project).filter(|project| !project.is_empty());
        writer.put(
            "security_groups_default_statefulness",
            json!({"id": setting.id, "project_id": project, "stateful": setting.stateful}),
        );
    });
    writer.each(|writer, log: &LogResource| {
        if !log.by_admin && log.group.is_none() && log.port.is_none() {
            writer.refuse("it logs one project's groups, and there it would log every project's");
        }
        writer.put_resource(
            "logs",
            log,
            json!({
                "name": log.name, "enabled": log.enabled, "event": log.event,
                "resource_type": "security_group", "resource_id": log.group, "target_id": log.port,
            }),
        );
    });
}

fn traffic_row(traffic: &Traffic) -> Value {
    json!({
        "direction": traffic.direction, "ethertype": traffic.ethertype, "protocol": traffic.protocol,
        "port_range_min": traffic.port_min, "port_range_max": traffic.port_max,
        "remote_ip_prefix": traffic.remote_prefix, "remote_group_id": traffic.remote_group,
        "remote_address_group_id": traffic.remote_addresses,
    })
}
