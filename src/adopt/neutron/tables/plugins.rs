//! Firewalls and tap mirrors, whose tables come with Neutron's plugins for them.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::{Value, json};

use super::reader::Reader;
use super::row::{Result, Row};
use super::writer::Writer;
use crate::kinds::{FirewallGroup, FirewallPolicy, FirewallRule, Port, TapMirror};
use crate::types::firewall::{Endpoint, FirewallTraffic};

const POLICY_RULES: &str = "firewall_policy_rule_associations_v2";
const GROUP_PORTS: &str = "firewall_group_port_associations_v2";

/// Reads the plugins' resources. The ports must have been read.
pub fn read(reader: &mut Reader<'_>) {
    read_firewalls(reader);
    reader.each("tap_mirrors", |_, row, mut mirror: TapMirror| {
        mirror.standard.description = row.text("description").into();
        // Neutron keeps each tunnel id as its client sent it, which may be as a string.
        let given: BTreeMap<_, Value> = row.value("directions")?;
        let number = |id: Value| id.to_string().trim_matches('"').parse().ok();
        let directions = given.into_iter().map(|(direction, id)| Some((direction, number(id)?)));
        Ok(TapMirror {
            name: row.text("name").into(),
            port: row.value("port_id")?,
            directions: directions.collect::<Option<_>>().ok_or("a tunnel id is out of range")?,
            collector: Some(row.value("remote_ip")?),
            mirror_type: row.value("mirror_type")?,
            ..mirror
        })
    });
}

fn read_firewalls(reader: &mut Reader<'_>) {
    reader.each("firewall_rules_v2", |_, row, rule| {
        Ok(FirewallRule {
            name: row.text("name").into(),
            shared: row.flag("shared"),
            enabled: row.flag("enabled"),
            action: row.or_default("action")?,
            traffic: FirewallTraffic {
                family: row.value("ip_version")?,
                protocol: row.optional("protocol")?,
                source: read_endpoint(row, "source")?,
                destination: read_endpoint(row, "destination")?,
            },
            ..rule
        })
    });
    let members = reader.group(POLICY_RULES, "firewall_policy_id");
    reader.each("firewall_policies_v2", |_, row, policy| {
        let position = |row: &Row<'_>| row.text("position").parse::<u32>().ok();
        let in_order = members.all(row.text("id")).sorted_by_key(position);
        Ok(FirewallPolicy {
            name: row.text("name").into(),
            shared: row.flag("shared"),
            audited: row.flag("audited"),
            rules: in_order.map(|row| row.value("firewall_rule_id")).collect::<Result<_>>()?,
            ..policy
        })
    });
    let guarded = reader.group(GROUP_PORTS, "firewall_group_id");
    reader.each("firewall_groups_v2", |reader, row, group: FirewallGroup| {
        for id in guarded.values::<_, Vec<_>>(row.text("id"), "port_id")? {
            match reader.model.get::<Port>(id).cloned() {
                Some(port) if port.is_interface() => {
                    reader.model.insert(Port { firewall_group: Some(group.id), ..port });
                }
                Some(_) => reader.report.note(format!(
                    "port/{id}: it leaves firewall group {}, as OVN guards only routers' interfaces",
                    group.id
                )),
                None => {}
            }
        }
        Ok(FirewallGroup {
            name: row.text("name").into(),
            shared: row.flag("shared"),
            admin_state_up: row.flag("admin_state_up"),
            ingress: row.optional("ingress_firewall_policy_id")?,
            egress: row.optional("egress_firewall_policy_id")?,
            ..group
        })
    });
}

fn read_endpoint(row: Row<'_>, end: &str) -> Result<Endpoint> {
    let [first, last] = ["min", "max"].map(|bound| row.get(&format!("{end}_port_range_{bound}")));
    let ports = first.zip(last).map(|(first, last)| format!("{first}:{last}").parse());
    Ok(Endpoint {
        addresses: row.optional(&format!("{end}_ip_address"))?,
        ports: ports.transpose()?,
    })
}

pub fn write(writer: &mut Writer<'_, '_>) {
    write_firewalls(writer);
    writer.each(|writer, mirror: &TapMirror| {
        writer.put("tap_mirrors", json!({
            "id": mirror.id, "project_id": mirror.standard.project, "name": mirror.name,
            "description": mirror.standard.description, "port_id": mirror.port,
            "directions": mirror.directions, "remote_ip": mirror.collector, "mirror_type": mirror.mirror_type,
        }));
    });
}

fn write_firewalls(writer: &mut Writer<'_, '_>) {
    writer.each(|writer, rule: &FirewallRule| {
        let FirewallTraffic { family, protocol, source, destination } = rule.traffic;
        let mut row = json!({
            "name": rule.name, "shared": rule.shared, "enabled": rule.enabled, "action": rule.action,
            "ip_version": family, "protocol": protocol,
        });
        for (end, Endpoint { addresses, ports }) in [("source", source), ("destination", destination)] {
            let (first, last) = ports.map(|range| range.ports().into_inner()).unzip();
            row[format!("{end}_ip_address")] = json!(addresses);
            row[format!("{end}_port_range_min")] = json!(first);
            row[format!("{end}_port_range_max")] = json!(last);
        }
        writer.put_resource("firewall_rules_v2", rule, row);
    });
    writer.each(|writer, policy: &FirewallPolicy| {
        let row = json!({"name": policy.name, "shared": policy.shared, "audited": policy.audited});
        writer.put_resource("firewall_policies_v2", policy, row);
        for (rule, position) in policy.rules.iter().zip(1_u32..) {
            let row = json!({"firewall_policy_id": policy.id, "firewall_rule_id": rule, "position": position});
            writer.put(POLICY_RULES, row);
        }
    });
    writer.each(|writer, group: &FirewallGroup| {
        writer.put_resource("firewall_groups_v2", group, json!({
            "name": group.name, "shared": group.shared, "admin_state_up": group.admin_state_up,
            "status": group.status(writer.model),
            "ingress_firewall_policy_id": group.ingress, "egress_firewall_policy_id": group.egress,
        }));
        for port in group.ports(writer.model) {
            writer.put(GROUP_PORTS, json!({"firewall_group_id": group.id, "port_id": port.id}));
        }
        if group.is_default() {
            let row = json!({"project_id": group.standard.project, "firewall_group_id": group.id});
            writer.put("default_firewall_groups", row);
        }
    });
}
