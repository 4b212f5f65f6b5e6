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
    Port,
    Router,
    Group,
    RemoteGroup,
    AddressGroup,
    AddressScope,
    SubnetPool,
    Segment,
    QosPolicy,
    FloatingIp,
    Flavor,
    /// The trunk of a subport.
    Trunk,
    /// What an RBAC policy or a flavor refers to.
    Object,
    /// All that an RBAC policy says.
    Grant,
    /// The project of an automatic topology's network.
    Automatic,
    /// An agent's type.
    Type,
    /// The project whose default it is. Null for the whole cloud's.
    Default,
    /// An address that a port may use besides its own.
    Pair,
    /// A subnet on which a port is a router's interface.
    Routed,
    /// The network of a metadata port.
    Metadata,
    /// The network of a port that has DNS records.
    Named,
    /// Each beginning of a router's list of gateway chassis: `a`, `a,b` and so on.
    Succession,
}

impl Facet {
    fn is_counted(self) -> bool {
        matches!(self, Self::Project | Self::Succession)
    }
}

type Counts = RedBlackTreeMapSync<(Facet, Scalar<'static>), usize>;

#[derive(Clone)]
pub struct Table<R> {
    records: RedBlackTreeMapSync<Id<R>, R>,
    index: RedBlackTreeSetSync<(Facet, Scalar<'static>, Id<R>)>,
    counts: Counts,
}

impl<R> Default for Table<R> {
    fn default() -> Self {
        Self { records: Default::default(), index: Default::default(), counts: Default::default() }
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

    /// How many records [`Self::with`] would give, in one look-up.
    pub fn count(&self, facet: Facet, value: &str) -> usize {
        debug_assert!(facet.is_counted());
        self.counts.get(&(facet, value.to_owned().into())).copied().unwrap_or(0)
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
            recount(&mut self.counts, *facet, value, -1);
        }
        for (facet, value) in new.iter().filter(|entry| old.binary_search(entry).is_err()) {
            self.index.insert_mut((*facet, value.clone().into_owned(), id));
            recount(&mut self.counts, *facet, value, 1);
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
    facets.dedup();
    facets
}

fn recount(counts: &mut Counts, facet: Facet, value: &Scalar<'_>, change: isize) {
    if facet.is_counted() {
        let key = (facet, value.clone().into_owned());
        match counts.get(&key).unwrap_or(&0).saturating_add_signed(change) {
            0 => drop(counts.remove_mut(&key)),
            count => counts.insert_mut(key, count),
        }
    }
}
