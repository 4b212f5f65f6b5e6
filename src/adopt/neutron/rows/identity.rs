//! What makes a row of Neutron's the same row as one that nucleon renders.

use std::collections::{BTreeMap, HashMap};

use uuid::Uuid;

use super::dhcp_row_uses;
use crate::adopt::neutron::Claim;
use crate::kinds::firewall_group::ovn as firewall;
use crate::ovn::{Northbound, Rendered, Table, Unit};
use crate::ovsdb::Datum;
use crate::types::ip;

/// A row's table, its parent if it has no name of its own, and what tells it from its siblings.
type Identity = (Table, Option<Uuid>, String);

/// The rows in OVN that have yet to be matched, and the unit that has taken a row of each identity.
pub struct Candidates(HashMap<Identity, (Vec<Uuid>, Option<Unit>)>);

impl Candidates {
    pub fn new(northbound: &Northbound) -> Self {
        let (mut all, uses) = (HashMap::<_, (Vec<_>, _)>::new(), dhcp_row_uses(northbound));
        for &table in Table::ALL {
            // Of several rows with one identity, the one that is most in use is taken first.
            let use_of = |uuid| match table {
                Table::Switch | Table::Router => {
                    northbound.references((table, uuid), "ports").count()
                }
                _ => uses.get(&uuid).copied().unwrap_or(0),
            };
            let mut rows = Vec::from_iter(northbound.rows(table));
            rows.sort_by_cached_key(|&(uuid, _)| {
                (northbound.owner(uuid).is_some(), use_of(uuid), uuid)
            });
            for (uuid, row) in rows {
                if let Some(text) = distinction(table, |column| row.get(column)) {
                    let parent =
                        parent_table(table).and_then(|it| northbound.parents(uuid, it).next());
                    all.entry((table, parent, text)).or_default().0.push(uuid);
                }
            }
        }
        Self(all)
    }

    /// Takes the row that stands for `row`. `parents` has the UUIDs of the rows taken so far that can
    /// be parents, by those that nucleon renders.
    pub fn take(
        &mut self,
        row: &Rendered,
        unit: Unit,
        parents: &HashMap<Uuid, Uuid>,
    ) -> Option<Uuid> {
        let table = row.id.table;
        let text =
            distinction(table, |column| row.columns.get(column).unwrap_or(const { &Datum::NONE }))?;
        let parent = parent_table(table)
            .and_then(|it| row.links.iter().find(|link| link.parent.table == it));
        let parent =
            parent.map(|link| *parents.get(&link.parent.uuid).unwrap_or(&link.parent.uuid));
        let (rows, taker) = self.0.get_mut(&(table, parent, text))?;
        *taker = Some(unit);
        rows.pop()
    }

    /// The rows that are left of each identity of which one was taken.
    pub fn duplicates(self) -> Vec<Claim> {
        let taken = self
            .0
            .into_iter()
            .filter_map(|((table, ..), (rows, taker))| Some((table, rows, taker?)));
        let by_uuid = taken.flat_map(|(table, rows, unit)| {
            rows.into_iter().map(move |uuid| (uuid, (table, uuid, unit)))
        });
        BTreeMap::from_iter(by_uuid).into_values().collect()
    }
}

/// The table of the row that a nameless row is known by.
pub fn parent_table(table: Table) -> Option<Table> {
    match table {
        Table::Acl => Some(Table::PortGroup),
        Table::Qos => Some(Table::Switch),
        Table::Route | Table::Nat | Table::Policy => Some(Table::Router),
        Table::Chassis => Some(Table::ChassisGroup),
        _ => None,
    }
}

/// The text that tells a row from the others of its table and parent. A row with none is never matched.
fn distinction<'a>(table: Table, get: impl Fn(&str) -> &'a Datum) -> Option<String> {
    let (text, key) = (|column| get(column).text(), |name| get("external_ids").get(name));
    let prefix = |column| ip::parse_prefix(text(column)).map(|prefix| prefix.trunc());
    Some(match table {
        Table::Switch
        | Table::SwitchPort
        | Table::PortGroup
        | Table::AddressSet
        | Table::Meter
        | Table::Mirror
        | Table::Router
        | Table::RouterPort
        | Table::ChassisGroup
        | Table::LoadBalancer => text("name").into(),
        Table::DhcpOptions => {
            format!("{} {}", key("subnet_id")?, key("port_id").unwrap_or_default())
        }
        Table::Dns => key("ls_name")?.into(),
        Table::Acl => match (key("neutron:security_group_rule_id"), key(firewall::RULE_KEY)) {
            (Some(rule), _) => rule.into(),
            (_, Some(rule)) if rule != firewall::NO_RULE => format!("{rule} {}", text("direction")),
            _ => format!("{} {}", text("action"), text("match")),
        },
        Table::Policy => text("match").into(),
        Table::Qos => {
            let owner =
                key("neutron:fip_id").or(key("neutron:port_id")).or(key("neutron:router_id"))?;
            format!("{owner} {}", text("match").split(" && ").next()?)
        }
        Table::Route if text("policy") == "src-ip" || !text("route_table").is_empty() => {
            return None;
        }
        Table::Route => format!("{} {}", prefix("ip_prefix")?, prefix("nexthop")?),
        Table::Nat => match key("neutron:fip_id") {
            Some(floating_ip) => floating_ip.into(),
            None => format!("{} {} {}", text("type"), text("external_ip"), prefix("logical_ip")?),
        },
        Table::Chassis => text("chassis_name").into(),
        Table::Bfd => format!("{} {}", text("logical_port"), prefix("dst_ip")?),
        Table::MeterBand | Table::GatewayChassis => return None,
    })
}
