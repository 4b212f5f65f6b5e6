//! Puts an import's changes to OVN into words, and judges which of them a packet could notice. The
//! changes are read from the very operations that the import sends.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::json;
use uuid::Uuid;

use crate::adopt::neutron::Report;
use crate::adopt::neutron::report::{Effect, RowChange};
use crate::config::Config;
use crate::kinds::firewall_group::ovn as firewall;
use crate::model::Model;
use crate::ovn::{NEUTRON_HOST, NEUTRON_REVISION, Northbound, OWNER, Plan, Table, Unit, render};
use crate::ovsdb::{Atom, Condition, Datum, Mutation, Operation, Row};

/// The values that OVN assumes for a column or a key that is not set.
const DEFAULTS: &[(&str, &str)] = &[
    ("broadcast-arps-to-all-routers", "true"),
    ("enabled", "true"),
    ("localnet_learn_fdb", "false"),
    ("mcast_flood", "false"),
    ("mcast_flood_unregistered", "false"),
    ("mcast_snoop", "false"),
    ("ovn-owned", "false"),
    ("stateless", "false"),
    ("vlan-passthru", "false"),
];

/// The keys whose values come straight from the option of the same name in `[ovn]`, and whose
/// defaults have changed between releases.
const AGES: [&str; 2] = ["fdb_age_threshold", "mac_binding_age_threshold"];

/// One value that changes in a row that exists.
struct Edit<'a> {
    table: Table,
    row: &'a Row,
    column: &'a str,
    key: Option<&'a str>,
    old: Option<String>,
    new: Option<String>,
}

/// The changes to one unit's rows.
struct Changes<'a> {
    unit: Unit,
    northbound: &'a Northbound,
    operations: &'a [Operation],
    report: &'a mut Report,
}

pub fn report(
    units: BTreeSet<Unit>,
    model: &Model,
    northbound: &Northbound,
    config: &Config,
    report: &mut Report,
) {
    for unit in units {
        let mut plan = Plan::new(northbound);
        plan.add(unit, render(unit, model, config));
        let operations = plan.into_operations();
        let mut changes = Changes { unit, northbound, operations: &operations, report };
        operations.iter().for_each(|operation| _ = changes.describe(operation));
    }
    let mut plan = Plan::new(northbound);
    plan.add_global_options(config);
    let sets_options = |operation: &Operation| matches!(operation, Operation::Mutate { mutations, .. } if mutations[0].0 == "options");
    if plan.into_operations().iter().any(sets_options) {
        let change = config
            .ovn
            .global_options
            .iter()
            .map(|(key, value)| format!("options:{key} becomes {value}"))
            .join(", ");
        report.changes.insert(RowChange {
            effect: Effect::MayAffectTraffic,
            owner: "site".into(),
            table: "NB_Global",
            change,
        });
    }
}

impl Changes<'_> {
    fn describe(&mut self, operation: &Operation) -> Option<()> {
        let northbound = self.northbound;
        let target = |table, conditions: &[Condition]| {
            let (table, uuid) = (Table::named(table)?, conditions.first()?.2.uuids().next()?);
            Some((table, uuid, northbound.find(table, uuid)))
        };
        match operation {
            Operation::Insert { table, row, .. } => {
                let table = Table::named(table)?;
                let label = label(|column| row.get(column).unwrap_or(const { &Datum::NONE }));
                self.add(table, is_inert(table), format!("{label} is added"));
            }
            Operation::Delete { table, r#where } => {
                let (table, uuid, _) = target(table, r#where)?;
                self.removal(table, uuid);
            }
            Operation::Update { table, r#where, row: values } => {
                let (table, _, row) = target(table, r#where)?;
                values.iter().for_each(|(column, new)| {
                    row.into_iter().for_each(|row| self.update(table, row, column, new))
                });
            }
            Operation::Mutate { table, r#where, mutations } => {
                let (table, uuid, row) = target(table, r#where)?;
                mutations.iter().for_each(|it| {
                    row.into_iter().for_each(|row| self.mutation(table, (uuid, row), it, mutations))
                });
            }
            _ => {}
        }
        Some(())
    }

    fn update(&mut self, table: Table, row: &Row, column: &str, new: &Datum) {
        let old = row.get(column);
        let keys = old
            .pairs()
            .iter()
            .chain(new.pairs())
            .filter_map(|(key, _)| key.text())
            .unique()
            .collect_vec();
        if keys.is_empty() {
            return self.edit(Edit {
                table,
                row,
                column,
                key: None,
                old: text_of(old),
                new: text_of(new),
            });
        }
        for key in keys.into_iter().filter(|key| old.get(key) != new.get(key)) {
            let [old, new] = [old, new].map(|map| map.get(key).map(Into::into));
            self.edit(Edit { table, row, column, key: Some(key), old, new });
        }
    }

    /// A plan changes a key by deleting it, and then inserting its new value if it has one.
    fn mutation(
        &mut self,
        table: Table,
        (uuid, row): (Uuid, &Row),
        Mutation(column, verb, datum): &Mutation,
        all: &[Mutation],
    ) {
        if table.link_columns().contains(column) {
            return datum.uuids().for_each(|child| self.link(table, row, column, verb, child));
        }
        for key in datum.texts().filter(|_| *verb == "delete") {
            let old = row
                .get(column)
                .get(key)
                .or_else(|| Some(self.northbound.map(uuid, column).get(key)?));
            let new = all
                .iter()
                .filter(|it| it.0 == *column && it.1 == "insert")
                .find_map(|it| it.2.get(key));
            let (old, new) = (old.map(Into::into), new.map(Into::into));
            self.edit(Edit { table, row, column, key: Some(key), old, new });
        }
    }

    /// Describes a reference that a parent gains or loses. One to a row that is added or deleted
    /// says nothing new.
    fn link(&mut self, table: Table, parent: &Row, column: &str, verb: &str, child: Uuid) {
        let Some((child_table, row)) =
            Table::ALL.iter().find_map(|&it| Some((it, self.northbound.find(it, child)?)))
        else {
            return;
        };
        let is_deleted = |it: &Operation| matches!(it, Operation::Delete { r#where, .. } if r#where.contains(&Condition::row(child)));
        if verb == "delete" && !child_table.layout().is_root && table != Table::PortGroup
            || verb == "delete" && column == "acls"
        {
            self.removal(child_table, child);
        } else if !self.operations.iter().any(is_deleted) {
            let verb = if verb == "insert" { "gains" } else { "loses" };
            self.add(
                table,
                false,
                format!(
                    "{} {verb} {} in its {column}",
                    label(|it| parent.get(it)),
                    label(|it| row.get(it))
                ),
            );
        }
    }

    fn removal(&mut self, table: Table, uuid: Uuid) {
        let Some(row) = self.northbound.find(table, uuid) else { return };
        // The balancer for one port of a forwarded range gives its address to the floating IP's own.
        let is_merged = table == Table::LoadBalancer
            && self.northbound.map(uuid, "vips").iter().all(|(vip, to)| self.adds_vip(vip, to));
        self.add(
            table,
            is_inert(table) || is_merged,
            format!("{} is removed", label(|column| row.get(column))),
        );
    }

    fn adds_vip(&self, vip: &str, to: &str) -> bool {
        self.operations.iter().any(|operation| match operation {
            Operation::Insert { row, .. } => {
                row.get("vips").is_some_and(|vips| vips.get(vip) == Some(to))
            }
            Operation::Mutate { mutations, .. } => {
                mutations.iter().any(|it| it.2.get(vip) == Some(to))
            }
            _ => false,
        })
    }

    fn edit(&mut self, edit: Edit<'_>) {
        let Edit { table, row, column, key, ref old, ref new } = edit;
        match key {
            Some(OWNER) => return self.report.marked_rows += 1,
            // These go with the mark: Neutron's own notes, and notes that say nothing.
            Some(NEUTRON_REVISION | NEUTRON_HOST) => return,
            _ if column == "external_ids" && sorted_words(old) == sorted_words(new) => return,
            _ => {}
        }
        let is_merged = column == "vips"
            && old.is_none()
            && key.zip(new.as_deref()).is_some_and(|(vip, to)| self.has_vip(vip, to));
        let show = |value: &Option<String>| {
            value.as_ref().map_or("unset".into(), |text| format!("{text:?}"))
        };
        let place = [column].into_iter().chain(key).join(":");
        let mut change = format!(
            "{} {}: {} becomes {}",
            label(|it| row.get(it)),
            place.escape_debug(),
            show(old),
            show(new)
        );
        if let Some(age) = key.filter(|key| AGES.contains(key)) {
            change += &format!(
                ". To keep it, set [ovn] {age} = {}",
                old.as_deref().unwrap_or("0").escape_debug()
            );
        }
        if key == Some("gateway_mtu") && old.is_none() {
            change += ". To keep it, set [ovn] ovn_emit_need_to_frag = false";
        }
        if (table, key, new) == (Table::DhcpOptions, Some("dns_server"), &None)
            && !self.report.has_obstacle("dns_servers")
        {
            let servers =
                old.as_deref().unwrap_or_default().trim_matches(['{', '}']).escape_debug();
            self.report.ask("dns_servers", format!("guests would lose the name servers that Neutron took from its host's resolv.conf. Set [ovn] dns_servers = {servers}"));
        }
        self.add(table, is_merged || edit.is_unnoticed(), change);
    }

    /// Whether one of the unit's balancers already has an address, with the same backend.
    fn has_vip(&self, vip: &str, to: &str) -> bool {
        let mut balancers = self.northbound.owned_by(self.unit).iter();
        balancers
            .any(|id| self.northbound.map(id.uuid, "vips").get(vip).is_some_and(|it| **it == *to))
    }

    fn add(&mut self, table: Table, is_unnoticed: bool, change: String) {
        let effect = if is_unnoticed { Effect::None } else { Effect::MayAffectTraffic };
        self.report.changes.insert(RowChange {
            effect,
            owner: self.unit.to_string(),
            table: table.name(),
            change,
        });
    }
}

impl Edit<'_> {
    /// Whether the change makes no difference to any packet.
    fn is_unnoticed(&self) -> bool {
        let name = self.key.unwrap_or(self.column);
        let default = DEFAULTS.iter().find(|(known, _)| *known == name).map(|(_, value)| *value);
        let [old, new] =
            [&self.old, &self.new].map(|it| it.as_deref().or(default).map(str::to_lowercase));
        let row = |column| self.row.get(column);
        match (self.table, name) {
            _ if self.column == "external_ids"
                || is_inert(self.table)
                || default.is_some() && old == new =>
            {
                true
            }
            // These decide only what is logged.
            (Table::Acl, "label" | "log" | "log-related" | "meter" | "name" | "severity") => true,
            // Security groups' ACLs that drop have any priority below those that allow.
            (Table::Acl, "priority") => {
                row("action").text() == "drop"
                    && row("external_ids").get(firewall::RULE_KEY).is_none()
            }
            // nucleon names the port only if there is a choice, and northd finds it either way.
            (Table::Nat, "gateway_port") | (Table::Route, "output_port") => {
                old.is_none() || new.is_none()
            }
            // The same chassis place the gateway, in the same order.
            (Table::RouterPort, "ha_chassis_group") => {
                row("gateway_chassis").uuids().next().is_some()
            }
            (Table::SwitchPort, "requested-chassis") => {
                ["router", "virtual"].contains(&row("type").text())
            }
            (Table::SwitchPort, "tag_request") => self.new == text_of(row("tag")),
            (Table::SwitchPort, "virtual-parents") | (Table::Dns, _) => {
                sorted_words(&old) == sorted_words(&new)
            }
            _ => false,
        }
    }
}

/// Whether a table's rows do nothing to packets until another row refers to them.
fn is_inert(table: Table) -> bool {
    matches!(table, Table::Meter | Table::MeterBand | Table::ChassisGroup | Table::Chassis)
}

fn sorted_words(text: &Option<String>) -> Vec<&str> {
    text.iter()
        .flat_map(|text| text.split([',', ' ']))
        .filter(|word| !word.is_empty())
        .sorted()
        .collect()
}

fn text_of(datum: &Datum) -> Option<String> {
    let plain = |atom: &Atom| {
        atom.text()
            .map(String::from)
            .or(atom.uuid().map(Into::into))
            .unwrap_or_else(|| json!(atom).to_string())
    };
    (!datum.members().is_empty()).then(|| datum.members().iter().map(plain).join(", "))
}

/// Names a row by the first of its columns that would mean something to an operator.
fn label<'a>(get: impl Fn(&str) -> &'a Datum) -> String {
    let columns = ["match", "name", "cidr", "ip_prefix", "external_ip", "chassis_name", "dst_ip"];
    columns
        .iter()
        .map(|column| get(column).text())
        .find(|text| !text.is_empty())
        .map_or("the row".into(), |text| format!("{text:?}"))
}
