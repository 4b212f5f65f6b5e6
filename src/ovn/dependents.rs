//! Works out which units' rows a change to the Model can alter.

use std::collections::BTreeSet;

use super::{Dirty, Unit, rendering};
use crate::config::Config;
use crate::model::{Index, Key, Model, Record, Shown};
use crate::types::{Id, Scalar};

/// Adds to `dirty` what must be rendered again after `keys` changed between two Models.
pub fn dependents(
    keys: impl IntoIterator<Item = Key>,
    [before, after]: [&Model; 2],
    config: &Config,
    dirty: &mut Dirty,
) {
    let visited = BTreeSet::new();
    let mut change = Change { before, after, config, dirty, visited, alters_own_rows: true };
    for key in keys {
        let rendering = rendering::of(key.kind);
        change.alters_own_rows = true;
        rendering.add_dependents(&mut change, key);
        if change.alters_own_rows {
            let showing = [before, after].map(|model| model.targets_showing(key, Shown::IN_ROWS));
            let own = rendering.has_own_rows().then_some(key);
            change.dirty.units.extend(showing.into_iter().flatten().chain(own).map(Unit::Record));
        }
    }
}

/// A change between two Models, to which each changed record's kind adds that record's dependents.
pub struct Change<'a> {
    pub before: &'a Model,
    pub after: &'a Model,
    pub config: &'a Config,
    pub dirty: &'a mut Dirty,
    visited: BTreeSet<Key>,
    alters_own_rows: bool,
}

impl<'a> Change<'a> {
    /// Whether one part of a record differs between the two Models.
    pub fn alters<R: Record, T: PartialEq>(&self, id: Id<R>, part: impl Fn(&'a R) -> T) -> bool {
        self.before.get(id).map(&part) != self.after.get(id).map(&part)
    }

    /// The record before the change and after it, in each Model that has the record.
    pub fn versions<R: Record>(&self, id: Id<R>) -> impl Iterator<Item = &'a R> + use<'a, R> {
        self.before.get(id).into_iter().chain(self.after.get(id))
    }

    pub fn add<R: Record>(&mut self, id: Id<R>) {
        self.dirty.units.insert(Unit::of(id));
    }

    /// Adds each record that has `value` in an index after the change.
    pub fn add_with<'v, R: Record>(&mut self, index: Index<R>, value: impl Into<Scalar<'v>>) {
        self.dirty.units.extend(self.after.with(index, value).map(|record| Unit::of(record.id())));
    }

    /// Whether this is the first call for `id`. Lets a record that many changed records lead to be
    /// handled once.
    pub fn is_first_visit<R: Record>(&mut self, id: Id<R>) -> bool {
        self.visited.insert(Key::of(id))
    }

    /// Declares that the change to the current record affects neither its own rows nor the rows of
    /// the records that it refers to.
    pub fn skip_own_rows(&mut self) {
        self.alters_own_rows = false;
    }

    /// Declares that no packet waits for the change to the current record's own rows, and that the
    /// change affects no rows of the records that it refers to.
    pub fn defer_own_rows<R: Record>(&mut self, id: Id<R>) {
        self.dirty.deferrable.insert(Unit::of(id));
        self.skip_own_rows();
    }

    /// Whether one part of a record differs between the two Models, and nothing else but its revision.
    pub fn alters_only<R: Record, T: PartialEq>(
        &self,
        id: Id<R>,
        part: fn(&mut R) -> &mut T,
    ) -> bool {
        let (Some(old), Some(new)) = (self.before.get(id), self.after.get(id)) else {
            return false;
        };
        let (mut expected, mut changed) = (old.clone(), new.clone());
        std::mem::swap(part(&mut expected), part(&mut changed));
        let (standard, newer) = (expected.standard_mut(), new.standard());
        standard.revision = newer.revision;
        standard.updated_at = newer.updated_at;
        standard.request = newer.request;
        changed != *new && expected == *new
    }
}
