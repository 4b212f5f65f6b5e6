//! The tables and columns that extensions ask the agent to monitor, and the rows that they get.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use uuid::Uuid;

use crate::ovn::{NORTHBOUND, SOUTHBOUND};
use crate::ovsdb::{self, Atom, Condition, Datum, MonitorRequest, Replica};

/// A database that the agent can monitor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Database {
    /// This host's Open vSwitch.
    Switch,
    /// OVN's Southbound database.
    Southbound,
    /// OVN's Northbound database. The agent connects to this database only if an extension needs
    /// it.
    Northbound,
}

/// A set of values that describe this host, by which a [`Need`] can select rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Local {
    /// The name of this host's chassis.
    Chassis,
    /// The UUID of this host's row in the Chassis table.
    ChassisRow,
    /// The ids of the ports that are plugged on this host.
    Port,
    /// The ids of the networks that have a port on this host.
    Network,
    /// The UUIDs of the Datapath_Binding rows of the networks that have a port on this host.
    Datapath,
    /// The ids of the routers whose gateway is active on this host.
    Router,
}

/// What has happened to a row. A row that starts or stops matching a [`Need`] counts as inserted or
/// deleted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// The row is new, or existed when the extension started.
    Insert,
    /// One of the row's needed columns has changed.
    Update,
    /// The row has been deleted.
    Delete,
}

/// A request to monitor some columns of one table.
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

/// The needed columns of one row. Any other column reads as empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    table: &'static str,
    uuid: Uuid,
    columns: ovsdb::Row,
}

/// The current values of each [`Local`].
#[derive(Default, PartialEq)]
pub(super) struct Locals {
    pub chassis: String,
    pub bridge: String,
    /// The bridges that lead to BGP peers, with commas between, if the host has that setting.
    pub bgp_bridges: Option<String>,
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
    /// Asks for some columns of every row of a table, and for every kind of event.
    pub fn new(database: Database, table: &'static str, columns: &[&'static str]) -> Self {
        let events = vec![Event::Insert, Event::Update, Event::Delete];
        Self { database, table, columns: columns.into(), scopes: Vec::new(), events }
    }

    /// Limits the need to rows in which `place` holds `prefix` followed by one of the values of
    /// `local`. `place` is a column's name, or `column:key` for a key of a map. Each further call
    /// adds the rows that match that call.
    #[must_use]
    pub fn only(mut self, place: &'static str, prefix: &'static str, local: Local) -> Self {
        let (column, key) =
            place.split_once(':').map_or((place, None), |(column, key)| (column, Some(key)));
        self.columns.push(column);
        self.scopes.push(Scope { column, key, prefix, local });
        self
    }

    /// Limits the events that reach [`handle_row`](super::Extension::handle_row) to `events`.
    #[must_use]
    pub fn on(self, events: &[Event]) -> Self {
        Self { events: events.into(), ..self }
    }

    /// Returns why a server with this schema would refuse the need, if it would. One bad need must
    /// not cost the other extensions their monitor.
    pub(super) fn schema_mismatch(&self, schema: &Value) -> Option<String> {
        let (table, kind) =
            (self.table, |column: &str| &schema["tables"][self.table]["columns"][column]["type"]);
        if schema["tables"][table].is_null() {
            return Some(format!("{} has no table {table}", self.database.name()));
        }
        if let Some(column) = self.columns.iter().find(|column| kind(column).is_null()) {
            return Some(format!("{} has no column {table}.{column}", self.database.name()));
        }
        let has_wrong_type = |scope: &&Scope| {
            let (kind, is_uuid) =
                (kind(scope.column), matches!(scope.local, Local::ChassisRow | Local::Datapath));
            let held = kind.get("value").or(kind.get("key")).unwrap_or(kind);
            kind.get("value").is_some() != scope.key.is_some()
                || held.get("type").unwrap_or(held) != if is_uuid { "uuid" } else { "string" }
                || held.get("enum").is_some()
        };
        self.scopes
            .iter()
            .find(has_wrong_type)
            .map(|scope| format!("{table}.{} cannot hold a {:?}", scope.column, scope.local))
    }

    /// Merges needs into one watch for each table, with every column and row that any need asks
    /// for.
    pub(super) fn union(needs: &[Self], locals: &Locals) -> Vec<MonitorRequest> {
        let watch = |table| {
            let needs = || needs.iter().filter(move |need| need.table == table);
            let watch = MonitorRequest::new(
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
            conditions.fold(watch.none(), MonitorRequest::only)
        };
        BTreeSet::from_iter(needs.iter().map(|need| need.table)).into_iter().map(watch).collect()
    }

    /// Selects this need's rows and columns from all that is monitored.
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
    /// The name of the row's table.
    pub fn table(&self) -> &str {
        self.table
    }

    /// The row's UUID, in the form in which other rows' [`values`](Self::values) refer to it.
    pub fn uuid(&self) -> String {
        self.uuid.to_string()
    }

    /// The value of a string column, or "" if the column is empty.
    pub fn text(&self, column: &str) -> &str {
        self.columns.get(column).text()
    }

    /// The value of `key` in a column that is a map of strings.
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
