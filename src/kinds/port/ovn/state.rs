//! Reads the [`Observation`] of each port from the Northbound and Southbound databases. Only ports
//! that are up, or that a chassis has claimed, are monitored.
//!
//! `Port_Binding.up` describes only a port's main chassis. A migration's target, which is the
//! port's additional chassis, is ready once it has echoed an `nb_cfg` that was raised after the
//! target claimed the port.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use uuid::Uuid;

use crate::kinds::port::{ChassisClaim, Observation, Port};
use crate::ovn::Table;
use crate::ovsdb::{Condition, Datum, MonitorRequest, Replica, Row, Update};
use crate::types::Id;

const SWITCH_PORT: &str = Table::SwitchPort.name();
const BINDING: &str = "Port_Binding";
const CHASSIS: &str = "Chassis";
const PRIVATE: &str = "Chassis_Private";
const GLOBAL: &str = "SB_Global";
const MAIN: &str = "chassis";
const ADDITIONAL: &str = "additional_chassis";
/// This prefix and a gateway port's id name the Port_Binding that says which chassis has the port.
const REDIRECT: &str = "cr-lrp-";

/// What a row describes: the row's table, or [`REDIRECT`], and the id of a port or a chassis.
type Subject = (&'static str, Uuid);

pub fn northbound_requests() -> Vec<MonitorRequest> {
    vec![MonitorRequest::new(SWITCH_PORT, ["name", "enabled"]).only(Condition(
        "up",
        "==",
        true.into(),
    ))]
}

pub fn southbound_requests() -> Vec<MonitorRequest> {
    let claimed = |column| Condition(column, "!=", Datum::NONE);
    vec![
        MonitorRequest::new(BINDING, ["logical_port", "type", "up"])
            .only(claimed(MAIN))
            .only(claimed(ADDITIONAL))
            .optional([ADDITIONAL]),
        MonitorRequest::new(CHASSIS, ["hostname"]),
        // Only migration targets' `nb_cfg` is read. Every chassis is monitored all the same,
        // because a monitor that misses many commits cannot resume.
        MonitorRequest::new(PRIVATE, ["chassis", "nb_cfg"]),
        MonitorRequest::new(GLOBAL, ["nb_cfg"]),
    ]
}

#[derive(Default)]
pub struct PortStates {
    replica: Replica,
    /// The row of each port in each table, and of each chassis in Chassis_Private.
    rows: HashMap<Subject, Uuid>,
    /// The `nb_cfg` that each migration's target must echo, by port and chassis.
    awaited: BTreeMap<(Id<Port>, Uuid), i64>,
}

impl PortStates {
    /// Applies updates from either database, and adds the ports that they touched to `dirty`.
    /// Returns whether a new migration target now waits for `nb_cfg` to be raised.
    pub fn apply_updates(
        &mut self,
        updates: impl Iterator<Item = Update>,
        dirty: &mut BTreeSet<Id<Port>>,
    ) -> bool {
        updates.for_each(|update| self.apply(update, dirty));
        dirty.extend(self.awaited.keys().map(|(port, _)| port));
        let next =
            self.replica.rows(GLOBAL).next().map_or(0, |(_, row)| row.get("nb_cfg").int()) + 1;
        let known = std::mem::take(&mut self.awaited);
        for &port in dirty.iter() {
            let targets: Vec<Uuid> = self
                .row(BINDING, port.uuid())
                .iter()
                .flat_map(|row| row.get(ADDITIONAL).uuids())
                .collect();
            for key in targets.into_iter().map(|chassis| (port, chassis)) {
                self.awaited.insert(key, known.get(&key).copied().unwrap_or(next));
            }
        }
        self.awaited.keys().any(|key| !known.contains_key(key))
    }

    pub fn forget_northbound(&mut self) {
        self.forget(&[SWITCH_PORT]);
    }

    pub fn forget_southbound(&mut self) {
        self.forget(&[BINDING, REDIRECT, CHASSIS, PRIVATE, GLOBAL]);
        self.awaited.clear();
    }

    fn forget(&mut self, tables: &[&str]) {
        tables.iter().for_each(|table| self.replica.clear_table(table));
        self.rows.retain(|(table, _), _| !tables.contains(table));
    }

    fn apply(&mut self, update: Update, dirty: &mut BTreeSet<Id<Port>>) {
        let (table, uuid) = (update.table, update.uuid);
        let was_known = self.replica.row(table, uuid).is_some();
        let old = self.subject(table, uuid);
        self.replica.apply(update);
        let new = self.subject(table, uuid);
        // A row may have been replaced by another row of the same name, whose update came first.
        if let Some(old) = old.filter(|old| self.rows.get(old) == Some(&uuid)) {
            self.rows.remove(&old);
        }
        self.rows.extend(new.map(|new| (new, uuid)));
        if table != PRIVATE {
            dirty.extend(old.into_iter().chain(new).map(|(_, port)| Id::new(port)));
        }
        if table == CHASSIS && was_known {
            let is_on_chassis = |row: &Row| row.get(MAIN).uuids().any(|chassis| chassis == uuid);
            let bindings = self.replica.rows(BINDING).filter(|(_, row)| is_on_chassis(row));
            let ports = bindings.filter_map(|(binding, _)| self.subject(BINDING, binding));
            dirty.extend(ports.map(|(_, port)| Id::new(port)));
        }
    }

    pub fn observation(&self, port: Id<Port>) -> Observation {
        let up = self
            .row(SWITCH_PORT, port.uuid())
            .is_some_and(|row| row.get("enabled").bool() != Some(false));
        // A patch port is on no chassis, though it may still name the chassis that its router left.
        let own = self.row(BINDING, port.uuid()).filter(|row| row.get("type").text() != "patch");
        let Some(binding) = self.row(REDIRECT, port.uuid()).or(own) else {
            return Observation { up, claims: Vec::new() };
        };
        let is_up = up && binding.get("up").bool() == Some(true);
        let main = binding.get(MAIN).uuids().map(|chassis| (chassis, is_up));
        let targets = binding
            .get(ADDITIONAL)
            .uuids()
            .map(|chassis| (chassis, self.has_caught_up(port, chassis)));
        let claim = |(chassis, is_ready)| {
            Some(ChassisClaim {
                host: self.replica.row(CHASSIS, chassis)?.get("hostname").text().into(),
                is_ready,
            })
        };
        Observation { up, claims: main.chain(targets).filter_map(claim).collect() }
    }

    fn has_caught_up(&self, port: Id<Port>, chassis: Uuid) -> bool {
        let echo = self.row(PRIVATE, chassis).map(|row| row.get("nb_cfg").int());
        echo.zip(self.awaited.get(&(port, chassis))).is_some_and(|(echo, awaited)| echo >= *awaited)
    }

    fn row(&self, source: &'static str, id: Uuid) -> Option<&Row> {
        let table = if source == REDIRECT { BINDING } else { source };
        self.replica.row(table, *self.rows.get(&(source, id))?)
    }

    fn subject(&self, table: &'static str, uuid: Uuid) -> Option<Subject> {
        let row = self.replica.row(table, uuid)?;
        let name = row.get(if table == BINDING { "logical_port" } else { "name" }).text();
        match (table, name.strip_prefix(REDIRECT)) {
            (PRIVATE, _) => Some((table, row.get("chassis").uuids().next()?)),
            (BINDING, Some(port)) => Some((REDIRECT, port.parse().ok()?)),
            _ => Some((table, name.parse().ok()?)),
        }
    }
}
