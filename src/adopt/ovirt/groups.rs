//! Imports port groups as security groups, and their ACLs as rules.

use std::collections::HashMap;

use uuid::Uuid;

use super::{Import, external_id, keep_name};
use crate::kinds::security_group_rule::{Direction, Ethertype, Traffic};
use crate::kinds::{AdoptedSite, SecurityGroup, SecurityGroupRule};
use crate::model::Key;
use crate::ovn::Table;
use crate::ovsdb::Row;
use crate::types::{Id, ip};

pub const DROP_GROUP: &str = "DropAll";
/// The key that holds a group's name, and marks a port group as the provider's.
pub const NAME: &str = "ovirt_sec_group_name";

impl Import<'_> {
    pub(super) fn groups(&mut self) {
        let (groups, foreign): (Vec<_>, Vec<_>) = self
            .rows(Table::PortGroup)
            .into_iter()
            .partition(|(_, row)| external_id(row, NAME).is_some());
        for (uuid, row) in foreign {
            self.report.skip(
                Table::PortGroup,
                uuid,
                format_args!("{:?} was made by another tool", row.get("name").text()),
            );
        }
        let ids: HashMap<_, _> =
            groups.iter().map(|&(uuid, row)| (row.get("name").text(), Id::new(uuid))).collect();
        // A user may have named a group like the drop group or the default group, but the name of
        // such a group's row starts with `ovirt_`.
        let special = |name| {
            let is_first = |row: &Row| {
                external_id(row, NAME) == Some(name)
                    && !row.get("name").text().starts_with("ovirt_")
            };
            groups.iter().find(|(_, row)| is_first(row)).map(|(uuid, _)| *uuid)
        };
        let (drop_group, default) =
            (special(DROP_GROUP), special(self.config.dialect.default_group_name));
        for &(uuid, row) in &groups {
            if Some(uuid) == drop_group {
                self.fork.edit(AdoptedSite::ID, |adopted_site| {
                    adopted_site.drop_group = drop_group;
                    keep_name(&mut adopted_site.standard, row);
                });
                continue;
            }
            self.group(uuid, row, Some(uuid) == default);
            for (acl, row) in self.northbound.children((Table::PortGroup, uuid), "acls", Table::Acl)
            {
                match external_id(row, "ovirt_port_group_id") {
                    Some(_) => self.rule(acl, row, Id::new(uuid), &ids),
                    None => self.report.warn_by_key(
                        Key::of::<SecurityGroup>(Id::new(uuid)),
                        format_args!("keeps the hand-made ACL {acl}"),
                    ),
                }
            }
        }
    }

    fn group(&mut self, uuid: Uuid, row: &Row, is_default: bool) {
        let name = external_id(row, NAME).unwrap_or_default().into();
        let mut group = SecurityGroup { name, stateful: true, is_default, ..self.draft(uuid) };
        let standard = &mut group.standard;
        let time = |name, default| {
            external_id(row, name).and_then(|text| text.parse().ok()).unwrap_or(default)
        };
        standard.created_at = time("ovirt_created_at", standard.created_at);
        standard.updated_at = time("ovirt_updated_at", standard.updated_at);
        standard.revision = external_id(row, "ovirt_revision_number")
            .and_then(|text| text.parse().ok())
            .unwrap_or(1);
        standard.description = external_id(row, "ovirt_description").unwrap_or_default().into();
        keep_name(standard, row);
        if group.name.eq_ignore_ascii_case(self.config.dialect.default_group_name) && !is_default {
            self.report.warn(&group, "is named like the default group, and is an ordinary one");
        }
        self.fork.put(group);
    }

    fn rule(
        &mut self,
        uuid: Uuid,
        row: &Row,
        group: Id<SecurityGroup>,
        ids: &HashMap<&str, Id<SecurityGroup>>,
    ) {
        let given = |name| external_id(row, name).filter(|text| !text.is_empty());
        let is_ipv6 =
            given("ovirt_ethertype").is_some_and(|text| text.eq_ignore_ascii_case("IPv6"));
        let traffic = Traffic {
            direction: if row.get("direction").text() == "to-lport" {
                Direction::Ingress
            } else {
                Direction::Egress
            },
            ethertype: if is_ipv6 { Ethertype::Ipv6 } else { Ethertype::Ipv4 },
            protocol: given("ovirt_protocol").and_then(|text| text.to_lowercase().parse().ok()),
            port_min: given("ovirt_min_port").and_then(|text| text.parse().ok()),
            port_max: given("ovirt_max_port").and_then(|text| text.parse().ok()),
            remote_prefix: given("ovirt_ip_prefix").and_then(ip::parse_prefix),
            // A rule with no remote group allows everyone, so a deleted group still gets an id.
            remote_group: given("ovirt_remote_group_id")
                .map(|name| ids.get(name).copied().unwrap_or_default()),
            remote_addresses: None,
        };
        let mut rule = SecurityGroupRule { group, traffic, ..self.draft(uuid) };
        rule.standard.description = external_id(row, "description").unwrap_or_default().into();
        let has_transport = traffic.protocol.is_some_and(|protocol| protocol.transport().is_some());
        let has_ports = traffic.port_min.or(traffic.port_max).is_some();
        let warnings = [
            (
                has_transport && traffic.port_min.is_some() != traffic.port_max.is_some(),
                "has one port bound, so its range is open-ended",
            ),
            (
                has_ports
                    && !has_transport
                    && !traffic.protocol.is_some_and(|protocol| protocol.is_icmp()),
                "has ports but no protocol with ports, so they are not enforced",
            ),
            (
                traffic.remote_prefix.is_some_and(|prefix| prefix != prefix.trunc()),
                "has host bits in its prefix",
            ),
            (
                given("ovirt_ip_prefix").is_some_and(|text| !text.contains('/')),
                "has a bare address as its prefix",
            ),
            (
                traffic.remote_group == Some(Id::default()),
                "names a remote group that is gone, so it allows nothing",
            ),
        ];
        warnings
            .iter()
            .filter(|(holds, _)| *holds)
            .for_each(|(_, warning)| self.report.warn(&rule, warning));
        self.fork.put(rule);
    }
}
