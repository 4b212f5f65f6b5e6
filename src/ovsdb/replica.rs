//! A local copy of monitored rows.

use std::collections::HashMap;

use uuid::Uuid;

use super::{Datum, Delta, RowChange, Update};

/// The monitored columns of one row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row(pub(super) Box<[(&'static str, Datum)]>);

impl Row {
    /// Returns a column's value. A column that is not monitored reads as empty.
    pub fn get(&self, column: &str) -> &Datum {
        static NONE: Datum = Datum::NONE;
        self.0.iter().find(|(name, _)| *name == column).map_or(&NONE, |(_, datum)| datum)
    }

    pub fn project(&self, columns: &[&'static str]) -> Self {
        Self(self.0.iter().filter(|(name, _)| columns.contains(name)).cloned().collect())
    }

    fn apply(&mut self, column: &str, delta: Delta) {
        match (self.0.iter_mut().find(|(name, _)| *name == column), delta) {
            (Some((_, datum)), Delta::Replace(value)) => *datum = value,
            (Some((_, datum)), Delta::Toggle(difference)) => datum.toggle(&difference),
            (None, _) => {}
        }
    }
}

#[derive(Clone, Default)]
pub struct Replica(HashMap<&'static str, HashMap<Uuid, Row>>);

impl Replica {
    pub fn apply(&mut self, update: Update) {
        let rows = self.0.entry(update.table).or_default();
        match update.edit {
            RowChange::Insert(row) => drop(rows.insert(update.uuid, row)),
            RowChange::Delete => drop(rows.remove(&update.uuid)),
            RowChange::Modify(deltas) => {
                if let Some(row) = rows.get_mut(&update.uuid) {
                    deltas.into_iter().for_each(|(column, delta)| row.apply(column, delta));
                }
            }
        }
    }

    pub fn clear_table(&mut self, table: &str) {
        self.0.remove(table);
    }

    pub fn row(&self, table: &str, uuid: Uuid) -> Option<&Row> {
        self.0.get(table)?.get(&uuid)
    }

    pub fn rows(&self, table: &str) -> impl Iterator<Item = (Uuid, &Row)> + use<'_> {
        self.0.get(table).into_iter().flatten().map(|(uuid, row)| (*uuid, row))
    }
}

impl Extend<Update> for Replica {
    fn extend<I: IntoIterator<Item = Update>>(&mut self, updates: I) {
        updates.into_iter().for_each(|update| self.apply(update));
    }
}
