//! Lets a task follow the Model at its own pace. However many commits the task has missed, it gets
//! one delta from the last Model that it saw to the newest Model.

use std::collections::{BTreeSet, VecDeque};
use std::future::pending;
use std::sync::Arc;

use tokio::sync::broadcast::error::{RecvError, TryRecvError};
use tokio::sync::{OnceCell, broadcast, watch};

use super::transaction::ChangeSummary;
use super::{Snapshot, Step};
use crate::model::Key;
use crate::types::RequestId;

/// A new snapshot, as the committer broadcasts it. After a catch-up it spans several commits.
#[derive(Clone)]
pub(super) struct Commit {
    pub snapshot: Arc<Snapshot>,
    pub summary: Arc<ChangeSummary>,
    /// The separate commits that led to the snapshot, once a change stream has needed them.
    pub steps: Arc<OnceCell<Option<VecDeque<Arc<Step>>>>>,
}

/// The difference between an earlier Model and the follower's current Model.
pub struct Delta {
    pub before: Arc<Snapshot>,
    /// The keys include every record that differs, and perhaps others.
    pub keys: BTreeSet<Key>,
    /// The requests that made the changes, as far as they are known.
    pub requests: Vec<RequestId>,
}

pub struct Follower {
    commits: broadcast::Receiver<Commit>,
    newest: watch::Receiver<Arc<Snapshot>>,
    current: Arc<Snapshot>,
    delta: Option<Delta>,
}

impl Follower {
    pub(super) fn new(
        commits: broadcast::Receiver<Commit>,
        newest: watch::Receiver<Arc<Snapshot>>,
    ) -> Self {
        let current = newest.borrow().clone();
        Self { commits, newest, current, delta: None }
    }

    pub fn current(&self) -> &Arc<Snapshot> {
        &self.current
    }

    /// Waits until there is a delta to take. Cancelling the wait loses nothing.
    pub async fn changed(&mut self) {
        while self.delta.is_none() {
            match self.commits.recv().await {
                Ok(commit) => self.step(commit.snapshot, &commit.summary),
                Err(RecvError::Lagged(_)) => self.resync(),
                Err(RecvError::Closed) => pending().await,
            }
        }
    }

    /// Moves to the newest Model, and says what changed since the last call.
    pub fn take(&mut self) -> Option<Delta> {
        while self.receive() {}
        self.delta.take()
    }

    /// Like [`Self::take`], but moves only to the next Model that this server has had.
    pub fn take_next(&mut self) -> Option<Delta> {
        while self.delta.is_none() && self.receive() {}
        self.delta.take()
    }

    /// Adds the next commit to the delta, and returns whether there was one.
    fn receive(&mut self) -> bool {
        match self.commits.try_recv() {
            Ok(commit) => self.step(commit.snapshot, &commit.summary),
            Err(TryRecvError::Lagged(_)) => self.resync(),
            Err(TryRecvError::Empty | TryRecvError::Closed) => return false,
        }
        true
    }

    /// Compares the Models after the channel has dropped commits. To report every record as changed
    /// would cost the follower a full pass, during which it could fall as far behind again.
    fn resync(&mut self) {
        self.commits = self.commits.resubscribe();
        let newest = self.newest.borrow().clone();
        let keys = self.current.model.differing_keys(&newest.model);
        self.step(newest, &ChangeSummary { keys, ..ChangeSummary::default() });
    }

    fn step(&mut self, to: Arc<Snapshot>, summary: &ChangeSummary) {
        // Just after subscribing, commits can come that `current` already holds.
        if to.serial <= self.current.serial {
            return;
        }
        let before = std::mem::replace(&mut self.current, to);
        let empty = Delta { before, keys: BTreeSet::new(), requests: Vec::new() };
        let delta = self.delta.get_or_insert(empty);
        delta.keys.extend(&summary.keys);
        delta.requests.extend(&summary.requests);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Database;
    use crate::kinds::Network;
    use crate::model::Fork;
    use crate::store::{MAX_FOLLOWER_LAG, Store};

    #[tokio::test]
    async fn a_follower_that_falls_behind_learns_only_what_has_changed() {
        let folder = tempfile::TempDir::new().unwrap();
        let store = Store::open(&Database::Sqlite(folder.path().join("store"))).await.unwrap();
        let create = |fork: &mut Fork| {
            let networks: [Network; 3] = std::array::from_fn(|_| fork.draft("project"));
            networks.iter().for_each(|network| fork.put(network.clone()));
            Ok::<_, ()>(networks.map(|network| network.id))
        };
        let ([_untouched, renamed, removed], _) = store.write(None, create).await.unwrap().unwrap();

        let mut follower = store.follow();
        for count in 0..=MAX_FOLLOWER_LAG {
            let change = move |fork: &mut Fork| {
                fork.edit(renamed, |network| network.name = count.to_string());
                fork.delete(removed);
                Ok::<_, ()>(())
            };
            store.write(None, change).await.unwrap().unwrap();
        }
        assert_eq!(follower.take().unwrap().keys, [renamed, removed].map(Key::of).into());
    }
}
