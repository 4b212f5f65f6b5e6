//! The in-memory records of one kind of resource, in order of id, with their indexes.

use std::hash::Hash;
use std::iter::Rev;
use std::ops::Bound::{self, Excluded, Included};
use std::sync::LazyLock;

use itertools::{Either, EitherOrBoth, Itertools};
use rpds::{RedBlackTreeMapSync, RedBlackTreeSetSync};
use siphasher::sip128::{Hasher128, SipHasher13};
use uuid::Uuid;

use super::reads::Part;
use super::{Index, Key, Record, budget};
use crate::types::{Id, Scalar};

/// The starting point and direction of a scan through records in order of id.
pub struct Scan<R> {
    /// The scan starts after this id. With `None`, the scan covers every id.
    pub after: Option<Id<R>>,
    pub is_descending: bool,
}

/// An index and a value under which it lists a record, as a hash of both. A hash is smaller than most
/// values, and quicker to compare. With 128 bits and a secret key, no two hashes are the same.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entry(u64, u64);

impl Entry {
    fn new<R>(index: Index<R>, value: &Scalar<'_>) -> Self {
        static KEYED: LazyLock<SipHasher13> =
            LazyLock::new(|| SipHasher13::new_with_key(&rand::random()));
        let mut hasher = *KEYED;
        (index.number, value).hash(&mut hasher);
        let (first, second) = hasher.finish128().as_u64();
        Self(first, second)
    }
}

type Counts = RedBlackTreeMapSync<Entry, usize>;

#[derive(Clone)]
pub struct Table<R> {
    records: RedBlackTreeMapSync<Id<R>, R>,
    /// All the indexes in one set.
    index: RedBlackTreeSetSync<(Entry, Id<R>)>,
    /// How many records have each value, for the indexes declared with [`Index::counted`].
    counts: Counts,
}

impl<R> Default for Table<R> {
    fn default() -> Self {
        Self { records: Default::default(), index: Default::default(), counts: Default::default() }
    }
}

impl<R: Record> Table<R> {
    pub fn get(&self, id: Id<R>) -> Option<&R> {
        budget::spend(1);
        Part::Record(Key::of(id)).note_read();
        self.records.get(&id)
    }

    pub fn len(&self) -> usize {
        Part::Table(R::KIND).note_read();
        self.records.size()
    }

    pub fn iter(&self) -> impl Iterator<Item = &R> {
        Part::Table(R::KIND).note_read();
        self.records.values().inspect(|_| budget::spend(1))
    }

    /// Every record that the scan covers, in the scan's order.
    pub fn scan(&self, scan: &Scan<R>) -> impl Iterator<Item = &R> + use<'_, R> {
        Part::Table(R::KIND).note_read();
        let records = self.records.range(scan.bounds(|id| id)).map(|(_, record)| record);
        scan.in_order(records.inspect(|_| budget::spend(1)))
    }

    /// The ids that the scan covers and whose records have `value` in `index`.
    pub fn scan_index(
        &self,
        scan: &Scan<R>,
        index: Index<R>,
        value: &Scalar<'_>,
    ) -> impl Iterator<Item = Id<R>> + use<'_, R> {
        budget::spend(1);
        let entry = Entry::new(index, value);
        Part::IndexEntry(R::KIND, entry).note_read();
        scan.in_order(self.index.range(scan.bounds(|id| (entry, id))).map(|(_, id)| *id))
    }

    /// The records that have `value` in `index`, in order of id.
    pub fn with<'v, V: Into<Scalar<'v>>>(
        &self,
        index: Index<R>,
        value: V,
    ) -> impl Iterator<Item = &R> {
        let scan = Scan { after: None, is_descending: false };
        self.scan_index(&scan, index, &value.into()).filter_map(|id| self.get(id))
    }

    /// How many records [`Self::with`] would give, in one look-up. `index` must be counted.
    pub fn count(&self, index: Index<R>, value: &str) -> usize {
        debug_assert!(index.is_counted);
        let entry = Entry::new(index, &value.into());
        Part::IndexEntry(R::KIND, entry).note_read();
        self.counts.get(&entry).copied().unwrap_or(0)
    }

    /// The ids whose records differ in `other`. Comparing a table with a modified clone is quick,
    /// because the two share every record that has not been replaced.
    pub(super) fn differing_ids<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Id<R>> {
        let pairs = self.iter().merge_join_by(other.iter(), |a, b| a.id().cmp(&b.id()));
        let differing = pairs.filter(
            |pair| !matches!(*pair, EitherOrBoth::Both(a, b) if std::ptr::eq(a, b) || a == b),
        );
        differing.map(|pair| pair.into_left().id())
    }

    /// Adds a record without indexing it. [`Self::build_indexes`] must follow.
    pub(super) fn add_unindexed(&mut self, record: R) {
        self.records.insert_mut(record.id(), record);
    }

    /// Indexes every record. The entries are inserted in sorted order, so that each takes the same
    /// path through the tree as the previous entry, which is several times quicker.
    pub(super) fn build_indexes(&mut self) {
        let all = self
            .records
            .iter()
            .flat_map(|(id, record)| entries(Some(record)).into_iter().map(|entry| (entry, *id)));
        for (entry, id) in all.sorted_unstable() {
            recount(&mut self.counts, entry, 1);
            self.index.insert_mut((entry.0, id));
        }
    }

    /// Adds or replaces a record, or removes it if `record` is `None`, and updates the indexes.
    pub(super) fn set(&mut self, id: Id<R>, record: Option<R>) {
        let (old, new) = (entries(self.records.get(&id)), entries(record.as_ref()));
        budget::spend(budget::CHANGE + budget::INDEX_ENTRY * (old.len() + new.len()));
        self.records.get(&id).into_iter().chain(&record).for_each(budget::spend_on_bytes_of);
        for pair in old.into_iter().merge_join_by(new, Ord::cmp) {
            match pair {
                EitherOrBoth::Left(entry) => {
                    recount(&mut self.counts, entry, -1);
                    self.index.remove_mut(&(entry.0, id));
                }
                EitherOrBoth::Right(entry) => {
                    recount(&mut self.counts, entry, 1);
                    self.index.insert_mut((entry.0, id));
                }
                EitherOrBoth::Both(..) => {}
            }
        }
        match record {
            Some(record) => self.records.insert_mut(id, record),
            None => drop(self.records.remove_mut(&id)),
        }
    }
}

impl<R> Scan<R> {
    /// Whether the scan reaches `a` before `b`.
    pub fn precedes(&self, a: Id<R>, b: Id<R>) -> bool {
        if self.is_descending { a > b } else { a < b }
    }

    /// The range of tree keys that the scan covers. `key` turns an id into a tree key.
    fn bounds<K>(&self, key: impl Fn(Id<R>) -> K) -> (Bound<K>, Bound<K>) {
        let end = |uuid| Included(key(Id::new(uuid)));
        match self.after {
            None => (end(Uuid::nil()), end(Uuid::max())),
            Some(id) if self.is_descending => (end(Uuid::nil()), Excluded(key(id))),
            Some(id) => (Excluded(key(id)), end(Uuid::max())),
        }
    }

    fn in_order<I: DoubleEndedIterator>(&self, ascending: I) -> Either<Rev<I>, I> {
        if self.is_descending { Either::Left(ascending.rev()) } else { Either::Right(ascending) }
    }
}

/// Whether a change to a record adds or removes an index entry for which `is_read` holds.
pub(super) fn alters_entry<R: Record>(
    versions: [Option<&R>; 2],
    is_read: &dyn Fn(Part<'_>) -> bool,
) -> bool {
    let [old, new] = versions.map(entries);
    let altered = old.into_iter().merge_join_by(new, Ord::cmp).filter(|pair| !pair.is_both());
    altered.map(EitherOrBoth::into_left).any(|(entry, _)| is_read(Part::IndexEntry(R::KIND, entry)))
}

/// A record's entries in all the indexes, sorted and distinct. Each says whether it is counted.
fn entries<R: Record>(record: Option<&R>) -> Vec<(Entry, bool)> {
    let Some(record) = record else { return Vec::new() };
    let mut entries = Vec::with_capacity(R::INDEXES.len());
    for &index in R::INDEXES.iter().chain(&[Index::PROJECT, Index::REFUSED]) {
        (index.values)(record, &mut |value| {
            entries.push((Entry::new(index, &value), index.is_counted))
        });
    }
    entries.sort_unstable();
    entries.dedup();
    entries
}

fn recount(counts: &mut Counts, (entry, is_counted): (Entry, bool), change: isize) {
    if is_counted {
        match counts.get(&entry).unwrap_or(&0).saturating_add_signed(change) {
            0 => drop(counts.remove_mut(&entry)),
            count => counts.insert_mut(entry, count),
        }
    }
}
