//! The work that the writer puts off, so that a small write is in OVN at once.
//!
//! Two things wait here. The ports, rules and floating IPs of a large commit are written a batch at
//! a time, between other commits. And in a cloud where northd is slow, the rows that no packet waits
//! for gather for a while, because northd recomputes everything for each change to one of them.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use tokio::time::Instant;

use crate::kinds::Port;
use crate::model::Model;
use crate::ovn::{Dirty, Unit};
use crate::store::Applied;

/// The most units in one transaction. More is no faster, and holds OVSDB's one thread longer.
pub const BATCH: usize = 100;
/// The most large commits that are told apart. Each further one is merged with the one before it.
const MAX_LARGE_COMMITS: usize = 32;
/// With this many ports, one full computation takes northd about a tenth of a second.
const PORTS_OF_SLOW_NORTHD: usize = 500;
const DEFERRAL: Duration = Duration::from_secs(4);

#[derive(Default)]
pub struct Backlog {
    /// The large commits, in the order of their next turns.
    large: VecDeque<LargeCommit>,
    deferred: Dirty,
    /// The first commit that has deferred rows, and when all of them are to be written.
    first_deferral: Option<(i64, Instant)>,
}

struct LargeCommit {
    /// The first and last sequence number. A server that catches up sees several commits as one.
    sequences: (i64, i64),
    units: BTreeSet<Unit>,
}

impl Backlog {
    /// Takes from `dirty` the units that no other unit's rows hang from, if they fill more than one
    /// batch. `dirty` holds the changes of the commits in `sequences`.
    pub fn take_if_large(&mut self, dirty: &mut Dirty, sequences: (i64, i64)) {
        if dirty.units.iter().filter(|unit| !unit.is_parent()).count() <= BATCH {
            return;
        }
        let mut units = BTreeSet::from_iter(dirty.units.extract_if(.., |unit| !unit.is_parent()));
        let is_full = self.large.len() == MAX_LARGE_COMMITS;
        match self.large.iter_mut().max_by_key(|it| it.sequences) {
            Some(latest) if is_full => {
                latest.sequences.1 = sequences.1;
                latest.units.append(&mut units);
            }
            _ => self.large.push_back(LargeCommit { sequences, units }),
        }
    }

    /// Returns a batch of the large commit whose turn it is.
    pub fn next_batch(&mut self) -> Vec<Unit> {
        let Some(mut commit) = self.large.pop_front() else { return Vec::new() };
        let batch = std::iter::from_fn(|| commit.units.pop_first()).take(BATCH).collect();
        if !commit.units.is_empty() {
            self.large.push_back(commit);
        }
        batch
    }

    pub fn has_batches(&self) -> bool {
        !self.large.is_empty()
    }

    /// Takes from `dirty` what no packet waits for. `dirty` holds the changes of `commit`.
    pub fn defer(&mut self, dirty: &mut Dirty, commit: i64, model: &Model) {
        let deferrable = dirty.take_deferrable();
        if !deferrable.is_empty() {
            let is_slow = model.total(Port::KIND) >= PORTS_OF_SLOW_NORTHD;
            let delay = if is_slow { DEFERRAL } else { Duration::ZERO };
            self.deferred.append(deferrable);
            self.first_deferral.get_or_insert((commit, Instant::now() + delay));
        }
    }

    pub fn deferred_due(&self) -> Option<Instant> {
        self.first_deferral.map(|(_, due)| due)
    }

    /// Gives the deferred rows back to `dirty`, if they are due.
    pub fn release_deferred(&mut self, dirty: &mut Dirty) {
        if self.first_deferral.take_if(|(_, due)| *due <= Instant::now()).is_some() {
            dirty.append(std::mem::take(&mut self.deferred));
        }
    }

    /// What is in OVN, once everything up to commit `last` that is not waiting here has been written.
    pub fn applied(&self, last: i64) -> Applied {
        let mut unfinished = Vec::from_iter(self.large.iter().map(|commit| commit.sequences));
        unfinished.sort_unstable();
        Applied {
            next: last + 1,
            unfinished,
            first_deferred: self.first_deferral.map(|(commit, _)| commit),
        }
    }
}

#[cfg(test)]
mod tests {
    use uuid::Uuid;

    use super::*;
    use crate::kinds::Network;
    use crate::model::{Key, Kind};
    use crate::store::Extent;

    fn units(kind: Kind, count: usize) -> impl Iterator<Item = Unit> {
        (0..count).map(move |_| Unit::Record(Key { kind, uuid: Uuid::new_v4() }))
    }

    #[test]
    fn large_commits_take_turns_and_small_ones_wait_for_neither() {
        let mut backlog = Backlog::default();
        for (sequence, ports, kept) in [(1, 10 * BATCH, 0), (2, BATCH, BATCH), (3, BATCH + 1, 0)] {
            let units = units(Port::KIND, ports).chain(units(Network::KIND, 1)).collect();
            let mut dirty = Dirty { units, ..Dirty::default() };
            backlog.take_if_large(&mut dirty, (sequence, sequence));
            assert_eq!(dirty.units.len(), kept + 1);
        }
        let applied = |backlog: &Backlog, extent| {
            [1, 2, 3, 4].map(|sequence| backlog.applied(3).includes(sequence, extent))
        };
        assert_eq!(applied(&backlog, Extent::OwnCommit), [false, true, false, false]);
        assert_eq!([(); 4].map(|()| backlog.next_batch().len()), [BATCH, BATCH, BATCH, 1]);
        assert_eq!(applied(&backlog, Extent::OwnCommit), [false, true, true, false]);
        assert_eq!(applied(&backlog, Extent::EarlierCommits), [false; 4]);
        while !backlog.next_batch().is_empty() {}
        assert_eq!(applied(&backlog, Extent::DeferredRows), [true, true, true, false]);
    }
}
