//! A security group is a port group, and each of its rules an ACL that allows. Every filtered
//! port is also in the drop group, whose ACLs rank lower.
//!
//! A match is made from ids, numbers and prefixes. No text from a request reaches one.

use uuid::{Uuid, uuid};

use super::{join, log};
use crate::config::Config;
use crate::model::{
    AddressGroup, Direction, LogEvent, Model, Protocol, SecurityGroup, SecurityGroupRule, Traffic,
};
use crate::ovn::rows::{Rendered, Rows};
use crate::ovn::tables::Table;
use crate::ovsdb::Datum;
use crate::types::Id;
use crate::types::ip::Family;

pub const DROP_GROUP: &str = "neutron_pg_drop";
const DROP_GROUP_ID: Id<SecurityGroup> = Id::new(uuid!("d409f3c1-7a55-4c0e-b6e8-5f21a93c74d0"));
const DROP_PRIORITY: i64 = 1000;
const ALLOW_PRIORITY: i64 = 1002;
/// A site's own ACLs were written to rank above or below this.
const OVIRT_ALLOW_PRIORITY: i64 = 1001;

pub fn drop_group(model: &Model) -> Id<SecurityGroup> {
    model.estate().and_then(|estate| estate.drop_group).map_or(DROP_GROUP_ID, Id::new)
}

fn drop_group_name(model: &Model) -> &str {
    model.estate().and_then(|estate| estate.standard.adopted_name()).unwrap_or(DROP_GROUP)
}

pub fn render_drop_group(rows: &mut Rows, model: &Model) {
    let (group, name) = (drop_group(model), drop_group_name(model));
    let log = model.logs.iter().find(|log| log.is_cloud_wide() && log.records(LogEvent::Drop));
    rows.add(Table::PortGroup, group.uuid()).set("name", name);
    for direction in [Direction::Ingress, Direction::Egress] {
        let acl = add_acl(rows, DROP_GROUP_ID.derive(direction.word()), group, direction)
            .set("priority", DROP_PRIORITY)
            .set("match", format!("{} == @{name} && ip", port_field(direction)))
            .set("action", "drop");
        log::apply(acl, log);
    }
}

pub fn render(rows: &mut Rows, group: &SecurityGroup, model: &Model, config: &Config) {
    let name = name(group.id, Some(group));
    rows.add(Table::PortGroup, group.id.uuid())
        .set("name", name.as_str())
        .id("neutron:security_group_id", group.id.to_string());
    // To log what it drops, it drops that itself, just ahead of the drop group.
    let log = model.logs_of(group).find(|log| !log.is_cloud_wide() && log.records(LogEvent::Drop));
    for direction in [Direction::Ingress, Direction::Egress].into_iter().filter(|_| log.is_some()) {
        let side = port_field(direction);
        // In oVirt a group may have ports that are not filtered.
        let groups = [name.as_str()]
            .into_iter()
            .chain(config.ovirt.as_ref().map(|_| drop_group_name(model)));
        let acl = add_acl(rows, group.id.derive(direction.word()), group.id, direction)
            .set("priority", allow_priority(config) - 1)
            .set("match", join(groups.map(|name| format!("{side} == @{name} && ")), "") + "ip")
            .set("action", "drop");
        log::apply(acl, log);
    }
}

pub fn render_rule(rows: &mut Rows, rule: &SecurityGroupRule, model: &Model, config: &Config) {
    let group = model.get(rule.group);
    let is_stateful = group.is_none_or(|group| group.stateful);
    let acl = add_acl(rows, rule.id.uuid(), rule.group, rule.traffic.direction)
        .set("priority", allow_priority(config))
        .set("match", join(conditions(rule.group, &rule.traffic, model), " && "))
        .set("action", if is_stateful { "allow-related" } else { "allow-stateless" })
        .id("neutron:security_group_rule_id", rule.id.to_string());
    log::apply(
        acl,
        group.and_then(|it| model.logs_of(it).find(|log| log.records(LogEvent::Accept))),
    );
}

/// An address group is one address set for each family.
pub fn render_addresses(rows: &mut Rows, group: &AddressGroup) {
    for family in [Family::V4, Family::V6] {
        let own = group.addresses.iter().filter(|prefix| Family::of(prefix.addr()) == family);
        rows.add(Table::AddressSet, group.id.derive(&family.to_string()))
            .set("name", address_set(group.id, family))
            .set("addresses", Datum::set(own.map(ToString::to_string)))
            .id("neutron:address_group_id", group.id.to_string());
    }
}

fn address_set(group: Id<AddressGroup>, family: Family) -> String {
    format!("ag_{group}_ip{family}").replace('-', "_")
}

fn allow_priority(config: &Config) -> i64 {
    if config.ovirt.is_some() { OVIRT_ALLOW_PRIORITY } else { ALLOW_PRIORITY }
}

fn add_acl(
    rows: &mut Rows,
    uuid: Uuid,
    group: Id<SecurityGroup>,
    direction: Direction,
) -> &mut Rendered {
    rows.add(Table::Acl, uuid)
        .under(Table::PortGroup, group.uuid(), "acls")
        .set("direction", if direction == Direction::Ingress { "to-lport" } else { "from-lport" })
}

/// OVN's names cannot hold a hyphen.
fn name(id: Id<SecurityGroup>, group: Option<&SecurityGroup>) -> String {
    let adopted = group.and_then(|group| group.standard.adopted_name());
    adopted.map_or_else(|| format!("pg_{id}").replace('-', "_"), Into::into)
}

fn port_field(direction: Direction) -> &'static str {
    if direction == Direction::Ingress { "outport" } else { "inport" }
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
