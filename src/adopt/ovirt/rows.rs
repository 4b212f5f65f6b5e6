//! Pairs each row that we would render with the existing row in OVN, and keeps the differences.

use std::collections::HashMap;

use serde_json::Value;
use uuid::Uuid;

use super::{Import, external_id, routers};
use crate::kinds::{AdoptedSite, SecurityGroup};
use crate::model::{AdoptedRow, KeptValue, Key, Model, Record};
use crate::ovn::adoption::{self, Wanted};
use crate::ovn::{Table, Unit, render};
use crate::ovsdb::Row;
use crate::types::Mac;

/// Columns and keys in which all of ovirt-provider-ovn's rows differ from ours.
const EXPECTED_DIFFERENCES: &[&str] = &[
    "name",
    "policy",
    "dhcpv4_options",
    "dhcpv6_options",
    "server_id",
    "dns_server",
    "dhcpv6_stateless",
    "always_learn_from_arp_request",
    "dynamic_neigh_routers",
    "mac_binding_age_threshold",
];

type Names<'a> = HashMap<(Table, &'a str), Uuid>;

impl<'a> Import<'a> {
    pub(super) fn keep_differences(&mut self) {
        let named = |table| {
            self.rows(table)
                .into_iter()
                .map(move |(uuid, row)| ((table, row.get("name").text()), uuid))
        };
        let names: Names<'a> = named(Table::SwitchPort).chain(named(Table::RouterPort)).collect();
        let model = Model::clone(&self.fork);
        for key in model.keys() {
            let unit = match key.kind {
                AdoptedSite::KIND
                    if model
                        .adopted_site()
                        .is_some_and(|adopted_site| adopted_site.drop_group.is_none()) =>
                {
                    continue;
                }
                AdoptedSite::KIND => Unit::Site(SecurityGroup::KIND),
                _ => Unit::Record(key),
            };
            let counterpart = |wanted: Wanted<'_>| {
                self.counterpart(wanted, key, &names)
                    .filter(|row| !self.read_only_rows.contains(row))
            };
            let compared =
                adoption::compare(render(unit, &model, self.config), self.northbound, counterpart);
            let rows = Vec::from_iter(
                compared.into_iter().map(|(table, row)| self.review(key, table, row)),
            );
            if !rows.is_empty() {
                self.fork.edit_standard(key, |standard| {
                    standard.adoption.get_or_insert_default().rows = rows
                });
            }
        }
    }

    fn counterpart(&self, wanted: Wanted<'_>, owner: Key, names: &Names<'_>) -> Option<Uuid> {
        let child = |table, parent, column, is_match: &dyn Fn(&Row) -> bool| {
            let mut children = self.northbound.children((table, parent), column, wanted.table());
            children.find(|(_, row)| is_match(row)).map(|(uuid, _)| uuid)
        };
        match wanted.table() {
            Table::Route => child(Table::Router, owner.uuid, "static_routes", &|row| {
                routers::route(row).is_some() && wanted.is_route(row)
            }),
            Table::Acl if owner.kind == AdoptedSite::KIND => {
                let is_match = |row: &Row| {
                    external_id(row, "ovirt_port_group_id").is_some()
                        && ["direction", "action"]
                            .iter()
                            .all(|it| row.get(it).text() == wanted.text(it))
                };
                child(Table::PortGroup, self.fork.adopted_site()?.drop_group?, "acls", &is_match)
            }
            table => {
                Some(names.get(&(table, wanted.text("name"))).copied().unwrap_or(wanted.uuid()))
            }
        }
    }

    /// Reports the values that a row keeps, and drops those that were only the old provider's bugs.
    fn review(&mut self, owner: Key, table: Table, mut row: AdoptedRow) -> AdoptedRow {
        // When a NIC's MAC changes, ovirt-provider-ovn leaves the old MAC in `port_security`, which
        // cuts the VM off.
        let is_stale = |kept: &mut KeptValue| {
            kept.column == "port_security" && mac(&kept.found).and(mac(&kept.instead_of)).is_some()
        };
        for kept in row
            .kept
            .extract_if(.., is_stale)
            .filter(|kept| mac(&kept.found) != mac(&kept.instead_of))
        {
            self.report.warn_by_key(
                owner,
                format_args!("may send only from its old MAC {}, which is corrected", kept.found),
            );
        }
        for KeptValue { column, key, found, .. } in &row.kept {
            let is_usual = EXPECTED_DIFFERENCES.contains(&key.as_deref().unwrap_or(column))
                || column == "ipv6_ra_configs" && found.is_null();
            let place = key.as_ref().map_or(column.clone(), |key| format!("{column}:{key:?}"));
            if !is_usual {
                self.report
                    .warn_by_key(owner, format_args!("keeps {found} in {} {place}", table.name()));
            }
        }
        if row.found.is_none() && !self.read_only_rows.contains(&row.ours) {
            self.report.warn_by_key(
                owner,
                format_args!("lacks a {} that it would usually have, and gets none", table.name()),
            );
        }
        row
    }

    /// Reports the columns of a resource's row that refer to hand-made rows.
    pub(super) fn report_hand_made(
        &mut self,
        record: &impl Record,
        row: (Table, Uuid),
        columns: &[&'static str],
    ) {
        for column in
            columns.iter().filter(|it| self.northbound.references(row, it).next().is_some())
        {
            self.report.warn(record, format_args!("keeps its hand-made {column}"));
        }
    }
}

fn mac(value: &Value) -> Option<Mac> {
    value.as_str()?.parse().ok()
}
