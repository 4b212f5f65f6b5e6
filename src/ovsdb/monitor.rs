//! Asks for a `monitor_cond_since` and reads its updates (ovsdb-server(7), section 4.1.15).
//!
//! On the wire, updates leave out default values and give sets and maps as differences, so reading
//! them takes the schema. The [`Update`] values that this module produces need no schema.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};
use uuid::Uuid;

use super::{Condition, Datum, Error, Row};

/// The part of one table to monitor.
#[derive(PartialEq)]
pub struct MonitorRequest {
    table: &'static str,
    columns: Vec<&'static str>,
    /// The columns that are left out if the schema lacks them.
    optional: Vec<&'static str>,
    /// The conditions, of which a row must meet at least one. `None` selects every row.
    only: Option<Vec<Condition>>,
}

impl MonitorRequest {
    pub fn new(table: &'static str, columns: impl IntoIterator<Item = &'static str>) -> Self {
        Self { table, columns: columns.into_iter().collect(), optional: Vec::new(), only: None }
    }

    /// Lets the schema lack some of the columns. A condition on such a column is then left out, and
    /// so is a table that has none of its columns.
    pub fn optional(self, columns: impl IntoIterator<Item = &'static str>) -> Self {
        Self { optional: columns.into_iter().collect(), ..self }
    }

    /// Limits the watch to the rows that meet this condition or the condition of another call. A
    /// row that stops matching is reported as deleted.
    pub fn only(mut self, condition: Condition) -> Self {
        // A condition on a column that is not monitored can crash the server.
        if !self.columns.contains(&condition.0) {
            self.columns.push(condition.0);
        }
        self.only.get_or_insert_default().push(condition);
        self
    }

    /// Limits the watch to no rows, until [`Self::only`] adds some.
    pub fn none(self) -> Self {
        Self { only: Some(Vec::new()), ..self }
    }

    /// Checks that a schema has every table and column that `monitor_requests` ask for.
    pub fn check(schema: &Value, monitor_requests: Vec<Self>) -> Result<(), Error> {
        Monitor::new(schema, monitor_requests).map(drop)
    }

    fn clauses(&self) -> Value {
        match &self.only {
            None => json!([true]),
            Some(conditions) if conditions.is_empty() => json!([false]),
            Some(conditions) => json!(conditions),
        }
    }

    /// Builds the request that changes a running monitor's conditions to those of `monitor_requests`.
    pub(super) fn change(monitor_requests: &[Self]) -> Value {
        monitor_requests
            .iter()
            .map(|watch| (watch.table, json!([{"where": watch.clauses()}])))
            .collect()
    }
}

#[derive(Debug)]
pub struct Update {
    pub table: &'static str,
    pub uuid: Uuid,
    pub edit: RowChange,
}

#[derive(Debug)]
pub enum RowChange {
    Insert(Row),
    Modify(Vec<(&'static str, Delta)>),
    Delete,
}

impl RowChange {
    /// Returns what a row is after the change. `None` stands for a row that does not exist.
    pub fn applied_to(self, old: Option<Row>) -> Option<Row> {
        match self {
            Self::Insert(row) => Some(row),
            Self::Delete => None,
            Self::Modify(deltas) => old.map(|mut row| {
                deltas.into_iter().for_each(|(column, delta)| row.apply(column, delta));
                row
            }),
        }
    }

    /// Removes and returns the edit's value for one column, which leaves that column empty in a
    /// replica.
    pub fn take(&mut self, column: &str) -> Datum {
        let datum = match self {
            Self::Insert(Row(columns)) => {
                columns.iter_mut().find(|(name, _)| *name == column).map(|(_, datum)| datum)
            }
            Self::Modify(deltas) => deltas
                .iter_mut()
                .find(|(name, _)| *name == column)
                .map(|(_, Delta::Replace(datum) | Delta::Toggle(datum))| datum),
            Self::Delete => None,
        };
        datum.map_or(Datum::NONE, |datum| std::mem::replace(datum, Datum::NONE))
    }
}

#[derive(Debug)]
pub enum Delta {
    Replace(Datum),
    /// A difference to apply with [`Datum::toggle`].
    Toggle(Datum),
}

struct Column {
    name: &'static str,
    default: Datum,
    holds_many: bool,
}

impl Column {
    fn new(name: &'static str, kind: &Value) -> Self {
        let key = kind.get("key").unwrap_or(kind);
        let default = match key.get("type").unwrap_or(key).as_str() {
            _ if kind.get("value").is_some() => Datum::Map(Vec::new()),
            _ if kind["min"] == 0 => Datum::NONE,
            Some("string") => "".into(),
            Some("boolean") => false.into(),
            Some("uuid") => Uuid::nil().into(),
            _ => 0_i64.into(),
        };
        Self { name, default, holds_many: kind.get("max").is_some_and(|max| max != 1) }
    }

    fn take(&self, row: &mut Map<String, Value>) -> Result<Option<Datum>, Error> {
        let bad = || Error::Protocol(format!("a bad value for the column {}", self.name));
        row.remove(self.name).map(|value| Datum::parse(value).ok_or_else(bad)).transpose()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum WireEdit {
    #[serde(alias = "initial")]
    Insert(Map<String, Value>),
    Modify(Map<String, Value>),
    Delete(()),
}

pub struct Monitor {
    tables: HashMap<&'static str, Vec<Column>>,
    pub request: Value,
}

impl Monitor {
    pub fn new(schema: &Value, monitor_requests: Vec<MonitorRequest>) -> Result<Self, Error> {
        let mut monitor = Self { tables: HashMap::new(), request: json!({}) };
        for mut watch in monitor_requests {
            let exists = |name: &str| schema["tables"][watch.table]["columns"].get(name).is_some();
            let is_kept = |name: &'static str| exists(name) || !watch.optional.contains(&name);
            watch.columns.retain(|name| is_kept(name));
            watch.only.iter_mut().for_each(|only| only.retain(|condition| is_kept(condition.0)));
            if watch.columns.is_empty() && !watch.optional.is_empty() {
                continue;
            }
            let (only, MonitorRequest { table, columns, .. }) = (watch.clauses(), watch);
            let column = |&name: &&'static str| {
                let kind = schema["tables"][table]["columns"][name].get("type");
                let kind = kind.ok_or_else(|| Error::Missing(format!("{table}.{name}")))?;
                Ok(Column::new(name, kind))
            };
            monitor.tables.insert(table, columns.iter().map(column).collect::<Result<_, Error>>()?);
            monitor.request[table] = json!([{ "columns": columns, "where": only }]);
        }
        Ok(monitor)
    }

    /// Reads a monitor's updates. Rows are parsed one at a time, so a large first reply is never
    /// held as a JSON tree.
    pub fn read(&self, tables: &RawValue, mut visit: impl FnMut(Update)) -> Result<(), Error> {
        let tables: HashMap<&str, HashMap<Uuid, &RawValue>> = serde_json::from_str(tables.get())?;
        for (name, rows) in tables {
            let Some((&table, columns)) = self.tables.get_key_value(name) else { continue };
            for (uuid, row) in rows {
                let edit = read_edit(columns, serde_json::from_str(row.get())?)?;
                visit(Update { table, uuid, edit });
            }
        }
        Ok(())
    }
}

fn read_edit(columns: &[Column], edit: WireEdit) -> Result<RowChange, Error> {
    match edit {
        WireEdit::Insert(mut row) => {
            let value = |column: &Column| {
                let datum = column.take(&mut row)?.unwrap_or_else(|| column.default.clone());
                Ok((column.name, datum))
            };
            Ok(RowChange::Insert(Row(columns.iter().map(value).collect::<Result<_, Error>>()?)))
        }
        WireEdit::Modify(mut row) => {
            let mut deltas = Vec::new();
            for column in columns {
                let delta = if column.holds_many { Delta::Toggle } else { Delta::Replace };
                deltas.extend(column.take(&mut row)?.map(|datum| (column.name, delta(datum))));
            }
            Ok(RowChange::Modify(deltas))
        }
        WireEdit::Delete(()) => Ok(RowChange::Delete),
    }
}
