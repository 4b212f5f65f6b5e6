//! The records of one kind, in order of id, with their index.

use std::iter::Rev;
use std::ops::Bound::{self, Excluded, Included};

use itertools::{Either, EitherOrBoth, Itertools};
use rpds::{RedBlackTreeMapSync, RedBlackTreeSetSync};
use uuid::Uuid;

use super::Record;
use crate::types::{Id, Scalar};

/// Something by which records are looked up. Many records may share a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Facet {
    Project,
    /// True for a record that OVN refuses.
    Refused,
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
    /// The kind that an RBAC policy shares, and with whom.
    Target,
    /// A rule's group, and the traffic that it allows.
    Traffic,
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
    /// That network, and the first label of the port's name.
    Label,
    /// Each beginning of a router's list of gateway chassis: `a`, `a,b` and so on.
    Succession,
}

impl Facet {
    fn is_counted(self) -> bool {
        matches!(self, Self::Project | Self::Succession)
    }
}

type Counts = RedBlackTreeMapSync<(Facet, Scalar<'static>), usize>;

/// A way through records in order of id.
pub struct Course<R> {
    /// It starts past this id, or else at an end.
    pub past: Option<Id<R>>,
    pub descends: bool,
}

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

    pub fn len(&self) -> usize {
        self.records.size()
    }

    pub fn iter(&self) -> impl Iterator<Item = &R> {
        self.records.values()
    }

    /// Every record along a course.
    pub fn walk(&self, course: &Course<R>) -> impl Iterator<Item = &R> + use<'_, R> {
        course.follow(self.records.range(course.bounds(|id| id)).map(|(_, record)| record))
    }

    /// The ids along a course whose records have `value` for `facet`.
    pub fn walk_with(
        &self,
        course: &Course<R>,
        facet: Facet,
        value: &Scalar<'static>,
    ) -> impl Iterator<Item = Id<R>> + use<'_, R> {
        let entries = self.index.range(course.bounds(|id| (facet, value.clone(), id)));
        course.follow(entries.map(|(_, _, id)| *id))
    }

    /// The records that have `value` for `facet`, in order of id.
    pub fn with<'v, V: Into<Scalar<'v>>>(
        &self,
        facet: Facet,
        value: V,
    ) -> impl Iterator<Item = &R> {
        let course = Course { past: None, descends: false };
        self.walk_with(&course, facet, &value.into().into_owned()).filter_map(|id| self.get(id))
    }

    /// How many records [`Self::with`] would give, in one look-up.
    pub fn count(&self, facet: Facet, value: &str) -> usize {
        debug_assert!(facet.is_counted());
        self.counts.get(&(facet, value.to_owned().into())).copied().unwrap_or(0)
    }

    /// The ids whose records are not the same in `other`. It is quick between a table and its
    /// descendant, which share each record that has not been replaced.
    pub(super) fn differing_ids<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Id<R>> {
        let pairs = self.iter().merge_join_by(other.iter(), |a, b| a.id().cmp(&b.id()));
        let differing = pairs.filter(
            |pair| !matches!(*pair, EitherOrBoth::Both(a, b) if std::ptr::eq(a, b) || a == b),
        );
        differing.map(|pair| pair.into_left().id())
    }

    pub(super) fn document(&self, id: Id<R>) -> serde_json::Result<Option<(&str, String)>> {
        let Some(record) = self.get(id) else { return Ok(None) };
        Ok(Some((&record.standard().project, serde_json::to_string(record)?)))
    }

    /// Adds a record, and leaves it to [`Self::build_index`].
    pub(super) fn add_unindexed(&mut self, record: R) {
        self.records.insert_mut(record.id(), record);
    }

    /// In order, as each entry then takes the path of the last, which is several times quicker.
    pub(super) fn build_index(&mut self) {
        let entries = self.records.iter().flat_map(|(id, record)| {
            facets(Some(record)).into_iter().map(|(facet, value)| (facet, value, *id))
        });
        for (facet, value, id) in entries.sorted_unstable() {
            recount(&mut self.counts, facet, &value, 1);
            self.index.insert_mut((facet, value.into_owned(), id));
        }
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

impl<R> Course<R> {
    /// Whether it meets `a` before `b`.
    pub fn precedes(&self, a: Id<R>, b: Id<R>) -> bool {
        if self.descends { a > b } else { a < b }
    }

    fn bounds<K>(&self, key: impl Fn(Id<R>) -> K) -> (Bound<K>, Bound<K>) {
        let end = |uuid| Included(key(Id::new(uuid)));
        match self.past {
            None => (end(Uuid::nil()), end(Uuid::max())),
            Some(id) if self.descends => (end(Uuid::nil()), Excluded(key(id))),
            Some(id) => (Excluded(key(id)), end(Uuid::max())),
        }
    }

    fn follow<I: DoubleEndedIterator>(&self, ascending: I) -> Either<Rev<I>, I> {
        if self.descends { Either::Left(ascending.rev()) } else { Either::Right(ascending) }
    }
}

fn facets<R: Record>(record: Option<&R>) -> Vec<(Facet, Scalar<'_>)> {
    let Some(record) = record else { return Vec::new() };
    let mut facets = record.facets();
    facets.push((Facet::Project, (&record.standard().project).into()));
    facets.extend(record.standard().refusal.as_ref().map(|_| (Facet::Refused, true.into())));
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
