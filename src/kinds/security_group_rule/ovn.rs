//! The OVN row of a security group rule: one ACL that allows traffic, on the group's port group.
//!
//! An ACL's match is built from ids, numbers and prefixes, and never from the text of a request.

use super::{Direction, Protocol, SecurityGroupRule, Traffic};
use crate::config::Config;
use crate::kinds::address_group::ovn::address_set;
use crate::kinds::log::{self, LogEvent};
use crate::kinds::security_group::ovn::{add_acl, name, port_field};
use crate::kinds::{Port, SecurityGroup, port};
use crate::model::Model;
use crate::ovn::{AffectedHosts, Rows, join};
use crate::types::Id;
use crate::types::ip::Family;

pub fn render(rows: &mut Rows, rule: &SecurityGroupRule, model: &Model, config: &Config) {
    let group = model.get(rule.group);
    let is_stateful = group.is_none_or(|group| group.stateful);
    let acl = add_acl(rows, rule.id.uuid(), rule.group, rule.traffic.direction)
        .set("priority", config.dialect.allow_priority)
        .set("match", join(conditions(rule.group, &rule.traffic, model), " && "))
        .set("action", if is_stateful { "allow-related" } else { "allow-stateless" })
        .id("neutron:security_group_rule_id", rule.id.to_string());
    log::ovn::apply(
        acl,
        group.and_then(|it| model.logs_of(it).find(|log| log.records(LogEvent::Accept))),
    );
}

fn conditions(group: Id<SecurityGroup>, rule: &Traffic, model: &Model) -> Vec<String> {
    let name = |id| name(id, model.get(id));
    let family = rule.ethertype.family();
    let remote = if rule.direction == Direction::Ingress { "src" } else { "dst" };
    let mut all =
        vec![format!("{} == @{}", port_field(rule.direction), name(group)), format!("ip{family}")];
    all.extend(
        rule.remote_prefix.map(|prefix| format!("ip{family}.{remote} == {}", prefix.trunc())),
    );
    // northd keeps these address sets for each port group.
    all.extend(
        rule.remote_group
            .map(|group| format!("ip{family}.{remote} == ${}_ip{family}", name(group))),
    );
    let sets = rule.remote_addresses.map(|group| address_set(group, family));
    all.extend(sets.map(|set| format!("ip{family}.{remote} == ${set}")));
    all.extend(
        rule.protocol.into_iter().flat_map(|protocol| protocol_conditions(protocol, family, rule)),
    );
    all
}

fn protocol_conditions(protocol: Protocol, family: Family, rule: &Traffic) -> Vec<String> {
    match (protocol.transport(), rule.port_min, rule.port_max) {
        (Some(name), Some(min), Some(max)) if min == max => {
            vec![name.into(), format!("{name}.dst == {min}")]
        }
        (Some(name), min, max) => {
            let mut all = vec![name.into()];
            all.extend(min.map(|min| format!("{name}.dst >= {min}")));
            all.extend(max.map(|max| format!("{name}.dst <= {max}")));
            all
        }
        (None, kind, code) if protocol.is_icmp() => {
            let mut all = vec![format!("icmp{family}")];
            all.extend(kind.map(|kind| format!("icmp{family}.type == {kind}")));
            all.extend(code.map(|code| format!("icmp{family}.code == {code}")));
            all
        }
        (None, ..) => vec![format!("ip.proto == {}", protocol.number)],
    }
}

pub fn affected_hosts(hosts: &mut AffectedHosts<'_>, rule: &SecurityGroupRule) {
    hosts.visit(Port::BY_SECURITY_GROUP, rule.group, port::ovn::add_hosts);
}
