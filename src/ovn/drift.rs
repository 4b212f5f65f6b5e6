//! How a unit's rows differ from what they should be, in words for an operator.

use std::collections::BTreeSet;
use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::tables::GLOBAL;
use super::{Northbound, Plan, Rows, Unit};
use crate::config::Config;
use crate::ovsdb::{Datum, Operation};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Correction {
    Remove,
    Change,
    Add,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Drift {
    /// What the writer would do to correct the row.
    pub remedy: Correction,
    pub owner: String,
    pub table: &'static str,
    /// The row's name or UUID, or the columns that are wrong.
    pub detail: String,
}

/// The keys of `external_ids` that hold the name by which users know a resource.
const NAMES: [&str; 3] = ["neutron:port_name", "neutron:router_name", "neutron:network_name"];

pub fn of(unit: Unit, rows: Rows, northbound: &Northbound) -> Vec<Drift> {
    let wanted = BTreeSet::from_iter(rows.ids());
    let mut plan = Plan::new(northbound);
    plan.add(unit, rows);
    let operations = plan.into_operations();
    // A stale row is not drift if it stays because it holds another system's row.
    if operations.is_empty() {
        return Vec::new();
    }
    let one = |remedy, table, detail| Drift { remedy, owner: unit.to_string(), table, detail };
    let stale = northbound.owned_by(unit).iter().filter(|id| !wanted.contains(id));
    let stale = stale.map(|&id| {
        let keys = northbound.row(id).map_or(const { &Datum::NONE }, |row| row.get("external_ids"));
        let name = NAMES.iter().find_map(|key| keys.get(key)).filter(|name| !name.is_empty());
        let name = name.map(|name| format!(" {name:?}")).unwrap_or_default();
        one(Correction::Remove, id.table.name(), format!("{}{name}", id.uuid))
    });
    let missing = wanted.iter().filter(|&&id| northbound.row(id).is_none());
    let missing = missing.map(|id| one(Correction::Add, id.table.name(), id.uuid.to_string()));
    let mut all = Vec::from_iter(stale.chain(missing));
    // Adding or removing a row also changes its parent, which is not worth reporting.
    let is_implied =
        |table: &str| !all.is_empty() && wanted.iter().all(|id| id.table.name() != table);
    let changes = Vec::from_iter(operations.iter().filter_map(|operation| {
        let (table, columns) = match operation {
            Operation::Update { table, row, .. } => (*table, row.keys().join(", ")),
            Operation::Mutate { table, mutations, .. } => {
                (*table, mutations.iter().map(|mutation| mutation.0).dedup().join(", "))
            }
            _ => return None,
        };
        (!is_implied(table)).then(|| one(Correction::Change, table, columns))
    }));
    all.extend(changes);
    all
}

pub fn of_global_options(northbound: &Northbound, config: &Config) -> Option<Drift> {
    let mut plan = Plan::new(northbound);
    plan.add_global_options(config);
    (!plan.into_operations().is_empty()).then(|| Drift {
        remedy: Correction::Change,
        owner: "site".into(),
        table: GLOBAL,
        detail: "options".into(),
    })
}

impl fmt::Display for Drift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { remedy, owner, table, detail } = self;
        let verb = ["remove", "change", "add"][*remedy as usize];
        write!(f, "{verb:6}  {owner}  {table} {detail}")
    }
}
