//! Adoption of rows that were in OVN before nucleon. Taking a row over must not change what happens
//! to any packet. So wherever a row differs from what nucleon would render, the difference is
//! recorded, and rendering preserves it.
//!
//! This also preserves whatever an importer did not foresee, such as a DHCP option added by hand.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use uuid::Uuid;

use super::rows::RowId;
use super::tables::Column;
use super::{Northbound, Rendered, Rows, Table};
use crate::model::{AdoptedRow, KeptValue, Standard};
use crate::ovsdb::{Datum, Row};
use crate::types::ip;

/// Columns and keys that are safe to fill in: if an adopted row has no value, it gets nucleon's.
const SAFE_TO_FILL_IN: &[&str] = &[
    "enabled",
    "tag_request",
    "dhcpv4_options",
    "dhcpv6_options",
    "mcast_snoop",
    "mcast_flood_unregistered",
    "vlan-passthru",
    "mcast_flood",
    "mcast_flood_reports",
    "localnet_learn_fdb",
    "nat-addresses",
    "exclude-lb-vips-from-garp",
];

/// Rewrites rendered rows to have the UUIDs and the kept values that were recorded at adoption.
pub fn apply(rows: &mut Rows, owner: &Standard) {
    let Some(adoption) = &owner.adoption else { return };
    rows.retain_mut(|row| {
        let Some(adopted) = adoption.rows.iter().find(|adopted| adopted.ours == row.id.uuid) else {
            return true;
        };
        adopted.kept.iter().for_each(|kept| _ = keep(row, kept));
        adopted.found.inspect(|&uuid| row.id.uuid = uuid).is_some()
    });
}

fn keep(row: &mut Rendered, kept: &KeptValue) -> Option<()> {
    let (column, _) =
        row.id.table.layout().columns.iter().find(|(name, _)| *name == kept.column)?;
    let empty = if kept.key.is_some() { Datum::Map(Vec::new()) } else { Datum::NONE };
    let datum = row.columns.entry(column).or_insert(empty);
    match (kept.key.as_deref(), kept.found.as_str()) {
        (None, _) if kept.instead_of.is_null() => {
            *datum = Datum::set(
                datum.members().iter().chain(Datum::parse(kept.found.clone())?.members()).cloned(),
            );
        }
        (None, _) if json!(datum) == kept.instead_of => *datum = Datum::parse(kept.found.clone())?,
        (Some(key), found) if json!(datum.get(key)) == kept.instead_of => match found {
            Some(value) => datum.insert(key.into(), value.into()),
            None => datum.remove(key),
        },
        _ => {}
    }
    Some(())
}

/// How the rows in OVN differ from `rows`. For each rendered row, `counterpart` names the existing
/// row to take over, if any. A row that has no difference to record is left out.
pub fn compare(
    rows: Rows,
    northbound: &Northbound,
    mut counterpart: impl FnMut(Wanted<'_>) -> Option<Uuid>,
) -> Vec<(Table, AdoptedRow)> {
    let compare = |row: Rendered| {
        let RowId { table, uuid: ours } = row.id;
        let found =
            counterpart(Wanted(&row)).and_then(|uuid| Some((uuid, northbound.find(table, uuid)?)));
        let kept = found.map(|(_, found)| differences(&row, found)).unwrap_or_default();
        (table, AdoptedRow { ours, found: found.map(|(uuid, _)| uuid), kept })
    };
    let compared = rows.into_vec().into_iter().map(compare);
    compared.filter(|(_, row)| row.found != Some(row.ours) || !row.kept.is_empty()).collect()
}

/// A row that nucleon would render.
#[derive(Clone, Copy)]
pub struct Wanted<'a>(&'a Rendered);

impl<'a> Wanted<'a> {
    pub fn table(self) -> Table {
        self.0.id.table
    }

    pub fn uuid(self) -> Uuid {
        self.0.id.uuid
    }

    pub fn text(self, column: &str) -> &'a str {
        self.0.columns.get(column).map_or("", Datum::text)
    }

    /// Whether this row is the same static route as `row`, however the addresses are spelt.
    pub fn is_route(self, row: &Row) -> bool {
        let prefix = |text| ip::parse_prefix(text).map(|prefix| prefix.trunc());
        ["ip_prefix", "nexthop"]
            .iter()
            .all(|column| prefix(self.text(column)) == prefix(row.get(column).text()))
    }
}

fn differences(ours: &Rendered, row: &Row) -> Vec<KeptValue> {
    let mut all = Vec::new();
    for &(column, kind) in ours.id.table.layout().columns {
        let wanted = ours.columns.get(column).unwrap_or(const { &Datum::NONE });
        let found = if column == "addresses" { &resolved_addresses(row) } else { row.get(column) };
        let keys: BTreeSet<&str> = match (kind, found) {
            _ if column == "external_ids" => continue,
            (Column::Keys(keys), _) => keys.iter().copied().collect(),
            (Column::Value, Datum::Map(pairs)) => {
                pairs.iter().chain(wanted.pairs()).filter_map(|(key, _)| key.text()).collect()
            }
            (Column::Value, _)
                if found != wanted
                    && !(*found == Datum::NONE && SAFE_TO_FILL_IN.contains(&column)) =>
            {
                let (shared, extra): (Vec<_>, Vec<_>) =
                    found.members().iter().cloned().partition(|it| wanted.members().contains(it));
                let (found, instead_of) = match column == "addresses" && shared == wanted.members()
                {
                    true => (json!(Datum::Set(extra)), Value::Null),
                    false => (json!(found), json!(wanted)),
                };
                all.push(KeptValue { column: column.into(), key: None, found, instead_of });
                continue;
            }
            _ => continue,
        };
        for key in keys.into_iter().filter(|key| found.get(key) != wanted.get(key)) {
            // `requested-chassis` is never kept: a port that is tied to one host would have no
            // network during a migration.
            if key != "requested-chassis"
                && (found.get(key).is_some() || !SAFE_TO_FILL_IN.contains(&key))
            {
                let [found, instead_of]: [Value; 2] =
                    [found, wanted].map(|map| json!(map.get(key)));
                all.push(KeptValue {
                    column: column.into(),
                    key: Some(key.into()),
                    found,
                    instead_of,
                });
            }
        }
    }
    all
}

/// A switch port's addresses, with `dynamic` replaced by what northd has chosen. Left dynamic, an
/// address would be chosen anew whenever a static address collided with it.
pub fn resolved_addresses(port: &Row) -> Datum {
    let chosen = port.get("dynamic_addresses").text();
    let resolve = |entry: &str| match entry.contains("dynamic") {
        true if !chosen.is_empty() => chosen.to_owned(),
        true if entry.ends_with(" dynamic") => entry.replace(" dynamic", ""),
        _ => entry.to_owned(),
    };
    Datum::set(port.get("addresses").texts().map(resolve))
}
