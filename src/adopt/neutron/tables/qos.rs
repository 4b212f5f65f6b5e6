//! QoS policies and their rules.

use serde_json::json;

use super::reader::Reader;
use super::writer::Writer;
use crate::kinds::qos_rule::QosRuleType;
use crate::kinds::{QosPolicy, QosRule};

/// The table of a type of rule, and its columns for a rule's value and burst.
fn layout(rule_type: QosRuleType) -> (&'static str, &'static str, Option<&'static str>) {
    match rule_type {
        QosRuleType::BandwidthLimit => {
            ("qos_bandwidth_limit_rules", "max_kbps", Some("max_burst_kbps"))
        }
        QosRuleType::DscpMarking => ("qos_dscp_marking_rules", "dscp_mark", None),
        QosRuleType::MinimumBandwidth => ("qos_minimum_bandwidth_rules", "min_kbps", None),
        QosRuleType::MinimumPacketRate => ("qos_minimum_packet_rate_rules", "min_kpps", None),
        QosRuleType::PacketRateLimit => {
            ("qos_packet_rate_limit_rules", "max_kpps", Some("max_burst_kpps"))
        }
    }
}

pub fn read(reader: &mut Reader<'_>) {
    let defaults = reader.group("qos_policies_default", "qos_policy_id");
    reader.each("qos_policies", |_, row, policy| {
        Ok(QosPolicy {
            name: row.text("name").into(),
            is_default: defaults.one(row.text("id")).is_some(),
            ..policy
        })
    });
    for rule_type in QosRuleType::ALL {
        let (table, value, burst) = layout(rule_type);
        reader.each(table, |reader, row, mut rule: QosRule| {
            let policy = row.value("qos_policy_id")?;
            rule.standard.project = reader.project_of::<QosPolicy>(policy);
            Ok(QosRule {
                policy,
                rule_type,
                direction: row.or_default("direction")?,
                value: row.or_default(value)?,
                burst: burst.map_or(Ok(0), |burst| row.or_default(burst))?,
                ..rule
            })
        });
    }
}

pub fn write(writer: &mut Writer<'_, '_>) {
    writer.each(|writer, policy: &QosPolicy| {
        writer.put_resource("qos_policies", policy, json!({"name": policy.name}));
        if policy.is_default {
            writer.put(
                "qos_policies_default",
                json!({"qos_policy_id": policy.id, "project_id": policy.standard.project}),
            );
        }
    });
    writer.each(|writer, rule: &QosRule| {
        let (table, value, burst) = layout(rule.rule_type);
        let mut row = json!({"id": rule.id, "qos_policy_id": rule.policy, value: rule.value});
        if let Some(burst) = burst {
            row[burst] = json!(rule.burst);
        }
        if rule.rule_type != QosRuleType::DscpMarking {
            row["direction"] = json!(rule.direction);
        }
        writer.put(table, row);
    });
}
