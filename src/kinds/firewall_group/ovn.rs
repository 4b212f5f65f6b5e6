//! The OVN rows of a firewall group: a port group of its routers' interfaces, with an ACL for each
//! rule and, below those, ACLs that drop the rest. As in Neutron, the ACLs keep no state, because OVN
//! tracks no connection on a router's port.

use uuid::Uuid;

use super::FirewallGroup;
use crate::config::Config;
use crate::kinds::security_group_rule::Direction;
use crate::kinds::{FirewallPolicy, FirewallRule, log, router};
use crate::model::Model;
use crate::ovn::{AffectedHosts, Change, Rendered, Rows, Table, join};
use crate::types::firewall::{Endpoint, FirewallAction, FirewallProtocol, FirewallTraffic};
use crate::types::ip::{AddressOrPrefix, Family};
use crate::types::{Id, Word};

/// The priority of a policy's first rule. Each later rule has one less.
const FIRST_PRIORITY: usize = 2000;
const DROP_PRIORITY: i64 = 1001;
pub const RULE_KEY: &str = "neutron:firewall_rule_id";
/// What the ACLs that drop the rest have in place of a rule's id.
pub const NO_RULE: &str = "default_rule";

pub fn render(rows: &mut Rows, group: &FirewallGroup, model: &Model, _: &Config) {
    // Every project has a default group, and few use theirs.
    if group.is_default() && group.ports(model).next().is_none() {
        return;
    }
    rows.add(Table::PortGroup, group.id.uuid())
        .set("name", name(group))
        .id("neutron:firewall_group_id", group.id.to_string());
    for direction in [Direction::Ingress, Direction::Egress] {
        let uuid =
            |part: &dyn std::fmt::Display| group.id.derive(&format!("{} {part}", direction.word()));
        for (place, rule) in group.rules(direction, model) {
            let action = match rule.action {
                FirewallAction::Allow => "allow-stateless",
                FirewallAction::Deny => "drop",
                FirewallAction::Reject => "reject",
            };
            add_acl(rows, uuid(&rule.id), group, direction, &rule.traffic)
                .set("priority", FIRST_PRIORITY.saturating_sub(place) as i64)
                .set("action", action)
                .id(RULE_KEY, rule.id.to_string());
        }
        for family in [Family::V4, Family::V6] {
            let everything = FirewallTraffic { family, ..FirewallTraffic::default() };
            add_acl(rows, uuid(&family), group, direction, &everything)
                .set("priority", DROP_PRIORITY)
                .set("action", "drop")
                .id(RULE_KEY, NO_RULE);
        }
    }
}

fn name(group: &FirewallGroup) -> String {
    format!("pg_{}", group.id).replace('-', "_")
}

/// Adds an ACL. What enters a network comes from the router's port, so ingress is `from-lport`.
fn add_acl<'r>(
    rows: &'r mut Rows,
    uuid: Uuid,
    group: &FirewallGroup,
    direction: Direction,
    traffic: &FirewallTraffic,
) -> &'r mut Rendered {
    let (field, side) = match direction {
        Direction::Ingress => ("inport", "from-lport"),
        Direction::Egress => ("outport", "to-lport"),
    };
    let port = format!("{field} == @{}", name(group));
    let acl = rows.add(Table::Acl, uuid);
    log::ovn::apply(acl, None);
    acl.under(Table::PortGroup, group.id.uuid(), "acls")
        .set("direction", side)
        .set("match", join([port].into_iter().chain(conditions(traffic)), " && "))
}

fn conditions(traffic: &FirewallTraffic) -> Vec<String> {
    let (family, ends) = (traffic.family, [("src", traffic.source), ("dst", traffic.destination)]);
    let mut all = vec![format!("ip{family}")];
    for (end, Endpoint { addresses, .. }) in ends {
        // OVN cannot read a prefix that has host bits.
        all.extend(addresses.map(|addresses| match addresses {
            AddressOrPrefix::Address(address) => format!("ip{family}.{end} == {address}"),
            AddressOrPrefix::Prefix(prefix) => format!("ip{family}.{end} == {}", prefix.trunc()),
        }));
    }
    let Some(protocol) = traffic.protocol else { return all };
    all.push(match protocol {
        FirewallProtocol::Icmp | FirewallProtocol::Ipv6Icmp => format!("icmp{family}"),
        FirewallProtocol::Dccp => format!("ip.proto == {}", protocol.number(family)),
        FirewallProtocol::Sctp | FirewallProtocol::Tcp | FirewallProtocol::Udp => {
            protocol.to_string()
        }
    });
    for (end, Endpoint { ports, .. }) in ends {
        all.extend(ports.map(|range| match range.ports().into_inner() {
            (first, last) if first == last => format!("{protocol}.{end} == {first}"),
            (first, last) => format!("{protocol}.{end} >= {first} && {protocol}.{end} <= {last}"),
        }));
    }
    all
}

pub fn add_for_policy(change: &mut Change<'_>, id: Id<FirewallPolicy>) {
    if change.alters(id, |policy| &policy.rules) {
        change.add_with(FirewallGroup::BY_POLICY, id);
    }
}

pub fn add_for_rule(change: &mut Change<'_>, id: Id<FirewallRule>) {
    for policy in change.after.with(FirewallPolicy::BY_RULE, id) {
        change.add_with(FirewallGroup::BY_POLICY, policy.id);
    }
}

/// A router's port is on every host that has the router.
pub fn affected_hosts(hosts: &mut AffectedHosts<'_>, group: &FirewallGroup) {
    let model = hosts.model;
    let routers = group.ports(model).filter_map(|port| model.get(port.router()?));
    routers.for_each(|router| router::ovn::affected_hosts(hosts, router));
}
