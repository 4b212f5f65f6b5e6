//! A local copy of monitored rows.

use std::collections::HashMap;

use uuid::Uuid;

use super::{Datum, Delta, Update};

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

    pub(super) fn apply(&mut self, column: &'static str, delta: Delta) {
        match (self.0.iter_mut().find(|(name, _)| *name == column), delta) {
            (Some((_, datum)), Delta::Replace(value)) => *datum = value,
            (Some((_, datum)), Delta::Toggle(difference)) => datum.toggle(&difference),
            // A column that a row lacks is empty, so a difference is its whole value.
            (None, Delta::Replace(value) | Delta::Toggle(value)) => {
                *self = std::mem::take(&mut self.0).into_iter().chain([(column, value)]).collect();
            }
        }
    }
}

impl FromIterator<(&'static str, Datum)> for Row {
    fn from_iter<I: IntoIterator<Item = (&'static str, Datum)>>(columns: I) -> Self {
        Self(columns.into_iter().collect())
    }
}

#[derive(Clone, Default)]
pub struct Replica(HashMap<&'static str, HashMap<Uuid, Row>>);

impl Replica {
    pub fn apply(&mut self, update: Update) {
        let rows = self.0.entry(update.table).or_default();
        let new = update.edit.applied_to(rows.remove(&update.uuid));
        rows.extend(new.map(|row| (update.uuid, row)));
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
