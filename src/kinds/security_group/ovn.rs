//! The OVN rows of a security group. A group is a port group, and each of its rules is an ACL that
//! allows traffic. Every filtered port is also in the drop group, whose ACLs have a lower priority.

use uuid::{Uuid, uuid};

use super::SecurityGroup;
use crate::config::Config;
use crate::kinds::log::{self, LogEvent};
use crate::kinds::security_group_rule::Direction;
use crate::kinds::{LogResource, Port, SecurityGroupRule, port};
use crate::model::Model;
use crate::ovn::{AffectedHosts, Change, DROP_GROUP, Rendered, Rows, Table, adoption, join};
use crate::types::{Id, Word};

const DROP_GROUP_ID: Id<SecurityGroup> = Id::new(uuid!("d409f3c1-7a55-4c0e-b6e8-5f21a93c74d0"));

const DROP_PRIORITY: i64 = 1000;

pub fn drop_group(model: &Model) -> Id<SecurityGroup> {
    model
        .adopted_site()
        .and_then(|adopted_site| adopted_site.drop_group)
        .map_or(DROP_GROUP_ID, Id::new)
}

fn drop_group_name(model: &Model) -> &str {
    model
        .adopted_site()
        .and_then(|adopted_site| adopted_site.standard.adopted_name())
        .unwrap_or(DROP_GROUP)
}

pub fn render_drop_group(rows: &mut Rows, model: &Model, _: &Config) {
    let (group, name) = (drop_group(model), drop_group_name(model));
    let log =
        model.all::<LogResource>().find(|log| log.is_cloud_wide() && log.records(LogEvent::Drop));
    rows.add(Table::PortGroup, group.uuid()).set("name", name);
    for direction in [Direction::Ingress, Direction::Egress] {
        let acl = add_acl(rows, DROP_GROUP_ID.derive(direction.word()), group, direction)
            .set("priority", DROP_PRIORITY)
            .set("match", format!("{} == @{name} && ip", port_field(direction)))
            .set("action", "drop");
        log::ovn::apply(acl, log);
    }
    if let Some(site) = model.adopted_site() {
        adoption::apply(rows, &site.standard);
    }
}

pub fn render(rows: &mut Rows, group: &SecurityGroup, model: &Model, config: &Config) {
    let name = name(group.id, Some(group));
    rows.add(Table::PortGroup, group.id.uuid())
        .set("name", name.as_str())
        .id("neutron:security_group_id", group.id.to_string());
    // To log dropped packets, the group gets drop ACLs of its own, just above the drop group's.
    let log = model.logs_of(group).find(|log| !log.is_cloud_wide() && log.records(LogEvent::Drop));
    for direction in [Direction::Ingress, Direction::Egress].into_iter().filter(|_| log.is_some()) {
        let side = port_field(direction);
        // Where a group can have ports without port security, the ACL matches only the ports that
        // have port security.
        let groups = [name.as_str()]
            .into_iter()
            .chain(config.dialect.filters_any_port.then(|| drop_group_name(model)));
        let acl = add_acl(rows, group.id.derive(direction.word()), group.id, direction)
            .set("priority", config.dialect.allow_priority - 1)
            .set("match", join(groups.map(|name| format!("{side} == @{name} && ")), "") + "ip")
            .set("action", "drop");
        log::ovn::apply(acl, log);
    }
}

pub fn add_acl(
    rows: &mut Rows,
    uuid: Uuid,
    group: Id<SecurityGroup>,
    direction: Direction,
) -> &mut Rendered {
    rows.add(Table::Acl, uuid)
        .under(Table::PortGroup, group.uuid(), "acls")
        .set("direction", if direction == Direction::Ingress { "to-lport" } else { "from-lport" })
}

/// The name of a group's port group. OVN's names cannot contain a hyphen.
pub fn name(id: Id<SecurityGroup>, group: Option<&SecurityGroup>) -> String {
    let adopted = group.and_then(|group| group.standard.adopted_name());
    adopted.map_or_else(|| format!("pg_{id}").replace('-', "_"), Into::into)
}

pub fn port_field(direction: Direction) -> &'static str {
    if direction == Direction::Ingress { "outport" } else { "inport" }
}

pub fn dependents(change: &mut Change<'_>, id: Id<SecurityGroup>) {
    if change.alters(id, |group| group.stateful) {
        change.add_with(SecurityGroupRule::BY_GROUP, id);
    }
}

/// Marks a group and all of its rules for rendering, because the rules' ACLs depend on the logs
/// that cover the group.
pub fn add_with_rules(change: &mut Change<'_>, id: Id<SecurityGroup>) {
    if change.is_first_visit(id) {
        change.add(id);
        change.add_with(SecurityGroupRule::BY_GROUP, id);
    }
}

pub fn affected_hosts(hosts: &mut AffectedHosts<'_>, group: &SecurityGroup) {
    hosts.visit(Port::BY_SECURITY_GROUP, group.id, port::ovn::add_hosts);
}

pub fn hosts_of_drop_group(hosts: &mut AffectedHosts<'_>) {
    let filtered = hosts.model.all::<Port>().filter(|port| port.is_filtered());
    filtered.for_each(|port| port::ovn::add_hosts(hosts, port));
}
