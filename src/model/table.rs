//! The records of one kind, in order of id, with their index.

use std::ops::Bound;

use rpds::{RedBlackTreeMapSync, RedBlackTreeSetSync};
use uuid::Uuid;

use super::Record;
use crate::types::{Id, Scalar};

/// Something by which records are looked up. Many records may share a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Facet {
    Project,
    Name,
    Network,
    Subnet,
    Device,
    Host,
    Mac,
    Address,
}

#[derive(Clone)]
pub struct Table<R> {
    records: RedBlackTreeMapSync<Id<R>, R>,
    index: RedBlackTreeSetSync<(Facet, Scalar<'static>, Id<R>)>,
}

impl<R> Default for Table<R> {
    fn default() -> Self {
        Self { records: Default::default(), index: Default::default() }
    }
}

impl<R: Record> Table<R> {
    pub fn get(&self, id: Id<R>) -> Option<&R> {
        self.records.get(&id)
    }

    pub fn iter(&self) -> impl Iterator<Item = &R> {
        self.records.values()
    }

    /// The records whose ids lie between two bounds.
    pub fn between(
        &self,
        bounds: (Bound<Id<R>>, Bound<Id<R>>),
    ) -> impl DoubleEndedIterator<Item = &R> {
        self.records.range(bounds).map(|(_, record)| record)
    }

    /// The records that have `value` for `facet`, in order of id.
    pub fn with<'v, V: Into<Scalar<'v>>>(
        &self,
        facet: Facet,
        value: V,
    ) -> impl Iterator<Item = &R> {
        self.lookup(facet, value.into().into_owned())
    }

    fn lookup(&self, facet: Facet, value: Scalar<'static>) -> impl Iterator<Item = &R> {
        let first = (facet, value.clone(), Id::new(Uuid::nil()));
        let last = (facet, value, Id::new(Uuid::max()));
        self.index.range(first..=last).filter_map(|(_, _, id)| self.get(*id))
    }

    pub(super) fn document(&self, id: Id<R>) -> serde_json::Result<Option<(&str, String)>> {
        let Some(record) = self.get(id) else { return Ok(None) };
        Ok(Some((&record.standard().project, serde_json::to_string(record)?)))
    }

    pub(super) fn set(&mut self, id: Id<R>, record: Option<R>) {
        let (old, new) = (facets(self.records.get(&id)), facets(record.as_ref()));
        for (facet, value) in old.iter().filter(|entry| new.binary_search(entry).is_err()) {
            self.index.remove_mut(&(*facet, value.clone().into_owned(), id));
        }
        for (facet, value) in new.iter().filter(|entry| old.binary_search(entry).is_err()) {
            self.index.insert_mut((*facet, value.clone().into_owned(), id));
        }
        match record {
            Some(record) => self.records.insert_mut(id, record),
            None => drop(self.records.remove_mut(&id)),
        }
    }
}

fn facets<R: Record>(record: Option<&R>) -> Vec<(Facet, Scalar<'_>)> {
    let Some(record) = record else { return Vec::new() };
    let mut facets = record.facets();
    facets.push((Facet::Project, (&record.standard().project).into()));
    facets.sort_unstable();
    facets
}
