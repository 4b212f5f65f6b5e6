//! What extensions ask to have monitored, and the rows that they get for it.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use uuid::Uuid;

use crate::ovn::{NORTHBOUND, SOUTHBOUND};
use crate::ovsdb::{self, Atom, Condition, Datum, Replica, Watch};

/// A database that the agent can monitor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Database {
    /// This host's Open vSwitch.
    Switch,
    /// OVN's Southbound database.
    Southbound,
    /// OVN's Northbound database. The agent connects to it only if an extension needs it.
    Northbound,
}

/// The things of one kind that are on this host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Local {
    /// The name of its chassis.
    Chassis,
    /// The UUID of its row in Chassis.
    ChassisRow,
    /// The ids of the ports that are plugged here.
    Port,
    /// The ids of their networks.
    Network,
    /// The UUIDs of those networks' rows in Datapath_Binding.
    Datapath,
    /// The ids of the routers whose gateway is active here.
    Router,
}

/// What has become of a row. One that starts or stops matching is inserted or deleted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// It has come, or was there at the start.
    Insert,
    /// One of the needed columns has changed.
    Update,
    /// It has gone.
    Delete,
}

/// Some columns of one table.
#[derive(Clone, Debug, PartialEq)]
pub struct Need {
    pub(super) database: Database,
    pub(super) table: &'static str,
    columns: Vec<&'static str>,
    scopes: Vec<Scope>,
    pub(super) events: Vec<Event>,
}

#[derive(Clone, Debug, PartialEq)]
struct Scope {
    column: &'static str,
    key: Option<&'static str>,
    prefix: &'static str,
    local: Local,
}

/// The needed columns of one row. Any other reads as empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    table: &'static str,
    uuid: Uuid,
    columns: ovsdb::Row,
}

/// What each [`Local`] stands for now.
#[derive(Default, PartialEq)]
pub(super) struct Locals {
    pub chassis: String,
    pub bridge: String,
    pub values: BTreeMap<Local, BTreeSet<Atom>>,
}

impl Database {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Switch => "Open_vSwitch",
            Self::Southbound => SOUTHBOUND,
            Self::Northbound => NORTHBOUND,
        }
    }
}

impl Need {
    /// Every row of the table, with every event.
    pub fn new(database: Database, table: &'static str, columns: &[&'static str]) -> Self {
        let events = vec![Event::Insert, Event::Update, Event::Delete];
        Self { database, table, columns: columns.into(), scopes: Vec::new(), events }
    }

    /// Only the rows in which `place` holds `prefix` and then something that is `local`. A place
    /// is a column, or `column:key` in a map. Called again, it lets in further rows.
    #[must_use]
    pub fn only(mut self, place: &'static str, prefix: &'static str, local: Local) -> Self {
        let (column, key) =
            place.split_once(':').map_or((place, None), |(column, key)| (column, Some(key)));
        self.columns.push(column);
        self.scopes.push(Scope { column, key, prefix, local });
        self
    }

    /// Only these events reach [`handle_row`](super::Extension::handle_row).
    #[must_use]
    pub fn on(self, events: &[Event]) -> Self {
        Self { events: events.into(), ..self }
    }

    /// What a server would refuse of it. That must not cost the other extensions their monitor.
    pub(super) fn flaw(&self, schema: &Value) -> Option<String> {
        let (table, kind) =
            (self.table, |column: &str| &schema["tables"][self.table]["columns"][column]["type"]);
        if schema["tables"][table].is_null() {
            return Some(format!("{} has no table {table}", self.database.name()));
        }
        if let Some(column) = self.columns.iter().find(|column| kind(column).is_null()) {
            return Some(format!("{} has no column {table}.{column}", self.database.name()));
        }
        let is_unfit = |scope: &&Scope| {
            let (kind, is_uuid) =
                (kind(scope.column), matches!(scope.local, Local::ChassisRow | Local::Datapath));
            let held = kind.get("value").or(kind.get("key")).unwrap_or(kind);
            kind.get("value").is_some() != scope.key.is_some()
                || held.get("type").unwrap_or(held) != if is_uuid { "uuid" } else { "string" }
                || held.get("enum").is_some()
        };
        self.scopes
            .iter()
            .find(is_unfit)
            .map(|scope| format!("{table}.{} cannot hold a {:?}", scope.column, scope.local))
    }

    /// One watch for each table, with the columns and rows of all who need it.
    pub(super) fn union(needs: &[Self], locals: &Locals) -> Vec<Watch> {
        let watch = |table| {
            let needs = || needs.iter().filter(move |need| need.table == table);
            let watch = Watch::new(
                table,
                BTreeSet::from_iter(needs().flat_map(|need| need.columns.clone())),
            );
            if needs().any(|need| need.scopes.is_empty()) {
                return watch;
            }
            let scopes = needs().flat_map(|need| &need.scopes);
            let conditions = scopes.flat_map(|scope| {
                scope.values(locals).into_iter().map(|value| scope.condition(value))
            });
            conditions.fold(watch.none(), Watch::only)
        };
        BTreeSet::from_iter(needs.iter().map(|need| need.table)).into_iter().map(watch).collect()
    }

    /// Its own share of what is monitored.
    pub(super) fn select(&self, replica: &Replica, locals: &Locals) -> BTreeMap<Uuid, Row> {
        let scopes = Vec::from_iter(self.scopes.iter().map(|scope| (scope, scope.values(locals))));
        let is_wanted = |row: &ovsdb::Row| {
            scopes.is_empty()
                || scopes.iter().any(|(scope, values)| match (scope.key, row.get(scope.column)) {
                    (Some(key), map) => {
                        map.get(key).is_some_and(|value| values.contains(&value.into()))
                    }
                    (None, set) => set.members().iter().any(|member| values.contains(member)),
                })
        };
        let rows = replica.rows(self.table).filter(|(_, row)| is_wanted(row));
        rows.map(|(uuid, row)| {
            (uuid, Row { table: self.table, uuid, columns: row.project(&self.columns) })
        })
        .collect()
    }
}

impl Scope {
    fn values(&self, locals: &Locals) -> BTreeSet<Atom> {
        let prefixed = |value: &Atom| {
            value.text().map_or(value.clone(), |text| format!("{}{text}", self.prefix).into())
        };
        locals.values.get(&self.local).into_iter().flatten().map(prefixed).collect()
    }

    fn condition(&self, value: Atom) -> Condition {
        let datum = self.key.map_or(Datum::set([value.clone()]), |key| Datum::map([(key, value)]));
        Condition(self.column, "includes", datum)
    }
}

impl Row {
    /// The table that it is in.
    pub fn table(&self) -> &str {
        self.table
    }

    /// Its UUID, as other rows' [`values`](Self::values) give it.
    pub fn uuid(&self) -> String {
        self.uuid.to_string()
    }

    /// The value of a column of text, or "".
    pub fn text(&self, column: &str) -> &str {
        self.columns.get(column).text()
    }

    /// One value in a map of texts.
    pub fn key(&self, column: &str, key: &str) -> Option<&str> {
        self.columns.get(column).get(key)
    }

    /// The members of any column but a map, each written as text.
    pub fn values(&self, column: &str) -> Vec<String> {
        let write = |member: &Atom| match member {
            Atom::Int(number) => number.to_string(),
            Atom::Bool(flag) => flag.to_string(),
            Atom::Text(text) => text.to_string(),
            Atom::Uuid(uuid) => uuid.to_string(),
        };
        self.columns.get(column).members().iter().map(write).collect()
    }
}
