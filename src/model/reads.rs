//! Records what a write reads of the Model. A write that was decided on an older Model is still
//! right if no later commit has changed any of that.

use std::cell::RefCell;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::table::Entry;
use super::{Key, Kind, Model, Pool};

/// A part of the Model that a query can depend on.
#[derive(Hash)]
pub enum Part<'a> {
    /// One record, or its absence.
    Record(Key),
    /// Every record of a kind.
    Table(Kind),
    /// The list of the records that have a value in one of a kind's indexes.
    IndexEntry(Kind, Entry),
    Pool(&'a Pool),
}

/// The parts that a write has read. Only their hashes are kept, so a collision can make a write
/// seem outdated, but cannot hide that it is.
#[derive(Default)]
pub struct Reads(HashSet<u64>);

thread_local! {
    static RECORDING: RefCell<Option<Reads>> = const { RefCell::new(None) };
}

impl Reads {
    /// Runs `work`, and returns what it has read of any Model.
    pub fn of<T>(work: impl FnOnce() -> T) -> (T, Self) {
        RECORDING.set(Some(Self::default()));
        let outcome = catch_unwind(AssertUnwindSafe(work));
        let reads = RECORDING.take().unwrap_or_default();
        (outcome.unwrap_or_else(|panic| resume_unwind(panic)), reads)
    }

    /// Whether a record's change between two Models has altered anything that was read.
    pub fn are_outdated_by(&self, key: Key, models: [&Model; 2]) -> bool {
        key.kind.erased().alters_any(key.uuid, models, &|part| self.0.contains(&part.hashed()))
    }
}

impl Part<'_> {
    /// Notes that the part is being read, if this thread is recording.
    pub(super) fn note_read(self) {
        RECORDING.with_borrow_mut(|reads| reads.as_mut().map(|it| it.0.insert(self.hashed())));
    }

    fn hashed(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.hash(&mut hasher);
        hasher.finish()
    }
}
