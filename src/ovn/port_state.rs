//! Reads the [`Facts`] of each port from both databases. Only ports that are up or claimed are
//! monitored.

use std::collections::{BTreeSet, HashMap};

use uuid::Uuid;

use super::tables::Table;
use crate::model::{Facts, Port};
use crate::ovsdb::{Condition, Datum, Replica, Row, Update, Watch};
use crate::types::Id;

const SWITCH_PORT: &str = Table::SwitchPort.name();
const BINDING: &str = "Port_Binding";
const CHASSIS: &str = "Chassis";

pub fn northbound_watches() -> Vec<Watch> {
    vec![Watch::new(SWITCH_PORT, ["name", "enabled"]).only(Condition("up", "==", true.into()))]
}

pub fn southbound_watches() -> Vec<Watch> {
    let claimed = Condition("chassis", "!=", Datum::NONE);
    vec![
        Watch::new(BINDING, ["logical_port", "up"]).only(claimed),
        Watch::new(CHASSIS, ["hostname"]),
    ]
}

#[derive(Default)]
pub struct PortStates {
    replica: Replica,
    /// Each port's row in each table.
    rows: HashMap<(&'static str, Uuid), Uuid>,
}

impl PortStates {
    /// Applies an update from either database, and adds the ports that it touched to `dirty`.
    pub fn apply(&mut self, update: Update, dirty: &mut BTreeSet<Id<Port>>) {
        let (table, uuid) = (update.table, update.uuid);
        let was_known = self.replica.row(table, uuid).is_some();
        let old = self.port_of(table, uuid);
        self.replica.apply(update);
        let new = self.port_of(table, uuid);
        // A row may be replaced by another of its name, whose update came first.
        if let Some(port) = old.filter(|port| self.rows.get(&(table, port.uuid())) == Some(&uuid)) {
            self.rows.remove(&(table, port.uuid()));
        }
        self.rows.extend(new.map(|port| ((table, port.uuid()), uuid)));
        dirty.extend(old.into_iter().chain(new));
        if table == CHASSIS && was_known {
            let is_there = |row: &Row| row.get("chassis").uuids().any(|chassis| chassis == uuid);
            let bindings = self.replica.rows(BINDING).filter(|(_, row)| is_there(row));
            dirty.extend(bindings.filter_map(|(binding, _)| self.port_of(BINDING, binding)));
        }
    }

    pub fn facts(&self, port: Id<Port>) -> Facts {
        let row = |table| self.replica.row(table, *self.rows.get(&(table, port.uuid()))?);
        let binding = row(BINDING).filter(|binding| binding.get("up").bool() == Some(true));
        let chassis = binding.and_then(|binding| binding.get("chassis").uuids().next());
        let chassis = chassis.and_then(|uuid| self.replica.row(CHASSIS, uuid));
        Facts {
            up: row(SWITCH_PORT).is_some_and(|row| row.get("enabled").bool() != Some(false)),
            host: chassis.map(|chassis| chassis.get("hostname").text().to_owned()),
        }
    }

    fn port_of(&self, table: &str, uuid: Uuid) -> Option<Id<Port>> {
        let column = if table == BINDING { "logical_port" } else { "name" };
        self.replica.row(table, uuid)?.get(column).text().parse().ok()
    }
}
