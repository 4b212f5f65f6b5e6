//! Writes that are too slow to decide on the committer, where every other write would wait.
//!
//! Such a write is decided on a snapshot, on another thread, while commits go on. The committer then
//! only checks that those commits changed nothing that the write read. So the result is the one
//! that the write would have had in its own turn.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::documents::Documents;
use super::queue::Author;
use super::{Delta, Error, Follower, Origin, Receipt, Store};
use crate::model::{Fork, Reads, TimeSpent, within_time};
use crate::types::Time;

/// The time for which [`Store::write_if_brief`] lets a write hold the committer.
const BRIEF: Duration = Duration::from_millis(10);

/// The outcome of a write that has been decided: its own error, or its value and its commit.
pub type Written<T, E> = Result<(T, Receipt), E>;

/// A write that has been decided, and has yet to be committed.
pub struct Proposal<T, E, C> {
    origin: Option<Origin>,
    documents: Documents,
    decision: Decision<T, E, C>,
}

/// The part of a proposal that the committer checks.
struct Decision<T, E, C> {
    change: C,
    fork: Fork,
    reads: Reads,
    /// The follower stands at the last commit that `fork` holds.
    follower: Follower,
    /// `None` once a commit has changed something that the write read.
    outcome: Option<Result<T, E>>,
}

impl Store {
    /// Like [`Self::write`], but gives up with `None` if `change` does not end quickly.
    pub async fn write_if_brief<T: Send + 'static, E: Send + 'static>(
        &self,
        origin: Option<Origin>,
        change: impl FnOnce(&mut Fork) -> Result<T, E> + Clone + Send + 'static,
    ) -> Result<Option<Written<T, E>>, Error> {
        let brief = |fork: &mut Fork| match within_time(BRIEF, || change(fork)) {
            Ok(outcome) => outcome.map_err(Some),
            Err(TimeSpent) => Err(None),
        };
        Ok(match self.write(origin, brief).await? {
            Ok(written) => Some(Ok(written)),
            Err(error) => error.map(Err),
        })
    }

    /// Decides a write on this thread, on the newest snapshot. The caller must have waited for
    /// [`Self::current`], because a refusal stands whatever is committed later.
    pub fn propose<T, E, C>(
        &self,
        origin: Option<Origin>,
        change: C,
    ) -> Result<Proposal<T, E, C>, Error>
    where
        C: FnOnce(&mut Fork) -> Result<T, E> + Clone,
    {
        let follower = self.follow();
        let mut fork = Fork::new(&follower.current().model, Time::now(), rand::random());
        fork.request = origin.as_ref().map(|origin| origin.request);
        let (outcome, reads) = Reads::of(|| change.clone()(&mut fork));
        let kept = if outcome.is_ok() { fork.changed() } else { &BTreeSet::new() };
        let documents = Documents::new(kept, [&follower.current().model, &fork])?;
        let mut decision = Decision { change, fork, reads, follower, outcome: Some(outcome) };
        // Whatever is caught up with here, the committer need not catch up with.
        decision.catch_up();
        Ok(Proposal { origin, documents, decision })
    }

    /// Commits a proposal. Returns `None`, with nothing written, if the proposal is outdated.
    pub async fn commit<T, E, C>(
        &self,
        Proposal { origin, documents, decision }: Proposal<T, E, C>,
    ) -> Result<Option<Written<T, E>>, Error>
    where
        T: Send + 'static,
        E: Send + 'static,
        C: FnOnce(&mut Fork) -> Result<T, E> + Clone + Send + 'static,
    {
        let author = Author::Client(origin);
        let decision = Arc::new(Mutex::new(decision));
        let shared = decision.clone();
        let change = move |fork: &mut Fork| shared.lock().is_ok_and(|mut it| it.apply_to(fork));
        // The follower cannot see earlier writes of the same group, so the proposal has its own.
        let receipt = self.queue.submit_alone(author, Box::new(change), documents).await?;
        let outcome = decision.lock().unwrap_or_else(PoisonError::into_inner).outcome.take();
        Ok(outcome.map(|outcome| outcome.map(|value| (value, receipt))))
    }
}

impl<T, E, C: FnOnce(&mut Fork) -> Result<T, E> + Clone> Decision<T, E, C> {
    /// Puts the write on the committer's fork, and returns whether that fork is to be kept.
    fn apply_to(&mut self, fork: &mut Fork) -> bool {
        // Only the committer knows that a request is a repeat, and a repeat is quickly answered.
        if fork.idempotent_reply.is_some() {
            self.outcome = None;
            return self.outcome.insert(self.change.clone()(fork)).is_ok();
        }
        self.catch_up();
        fork.clone_from(&self.fork);
        matches!(self.outcome, Some(Ok(_)))
    }

    /// Adds the latest commits to the fork, unless they make the write outdated.
    fn catch_up(&mut self) {
        let (Some(Ok(_)), Some(Delta { before, keys, .. })) = (&self.outcome, self.follower.take())
        else {
            return;
        };
        let newest = &self.follower.current().model;
        if keys.iter().any(|&key| self.reads.are_outdated_by(key, [&before.model, newest])) {
            self.outcome = None;
        } else {
            self.fork.catch_up(keys, newest);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Database;
    use crate::kinds::{Network, Segment};
    use crate::model::Model;
    use crate::types::Id;

    fn add_network(fork: &mut Fork, project: &str) -> Id<Network> {
        let network: Network = fork.draft(project);
        fork.put(network.clone());
        network.id
    }

    fn add_segment(fork: &mut Fork, number: u32) {
        let segment = Segment { segmentation_id: Some(number), ..fork.draft("other") };
        fork.put(segment);
    }

    #[tokio::test]
    async fn a_proposal_commits_unless_something_that_it_read_has_changed() {
        type Read = fn(&Model, Id<Network>) -> usize;
        type Change = fn(&mut Fork, Id<Network>);
        let one: Read = |model, id| model.get(id).iter().count();
        let all: Read = |model, _| model.all::<Network>().count();
        let listed: Read = |model, _| model.of_project::<Network>("ours").count();
        let counted: Read = |model, _| model.count(Network::KIND, "ours");
        let taken: Read = |model, _| {
            let segment = Segment { segmentation_id: Some(7), ..Segment::default() };
            model.allocations.is_taken(&segment.pool(), segment.number()).into()
        };
        let rename: Change = |fork, id| fork.edit(id, |network| network.name = "new".into());
        let add_ours: Change = |fork, _| _ = add_network(fork, "ours");
        let add_other: Change = |fork, _| _ = add_network(fork, "other");
        let take: Change = |fork, _| add_segment(fork, 7);
        let cases = [
            (one, [false, true, true, true]),
            (all, [false, false, false, true]),
            (listed, [false, false, true, true]),
            (counted, [true, false, true, true]),
            (taken, [true, true, true, false]),
        ];
        for (case, (read, expected)) in cases.into_iter().enumerate() {
            for (change, commits) in [rename, add_ours, add_other, take].into_iter().zip(expected) {
                let folder = tempfile::TempDir::new().unwrap();
                let database = Database::Sqlite(folder.path().join("store"));
                let store = Store::open(&database).await.unwrap();
                let first = |fork: &mut Fork| Ok::<_, ()>(add_network(fork, "ours"));
                let (id, _) = store.write(None, first).await.unwrap().unwrap();

                let proposal = store.propose(None, move |fork: &mut Fork| {
                    read(fork, id);
                    Ok::<_, ()>(add_network(fork, "proposer"))
                });
                let meanwhile = move |fork: &mut Fork| {
                    change(fork, id);
                    Ok::<_, ()>(())
                };
                store.write(None, meanwhile).await.unwrap().unwrap();
                let before = store.snapshot();
                let written = store.commit(proposal.unwrap()).await.unwrap();

                assert_eq!(written.is_some(), commits, "case {case}");
                let keys = written.map(|it| it.unwrap().1.keys).unwrap_or_default();
                let after = store.snapshot();
                assert_eq!(Vec::from_iter(before.model.differing_keys(&after.model)), keys);
                let stored = Store::open(&database).await.unwrap().snapshot();
                assert!(stored.model.differing_keys(&after.model).is_empty());
            }
        }
    }
}
