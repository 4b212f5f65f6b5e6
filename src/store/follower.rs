//! Lets a task follow the Model at its own pace. However many commits it missed, it gets one
//! step from the last Model that it saw to the newest.

use std::collections::{BTreeSet, VecDeque};
use std::future::pending;
use std::sync::Arc;

use tokio::sync::broadcast::error::{RecvError, TryRecvError};
use tokio::sync::{OnceCell, broadcast, watch};

use super::transaction::Logged;
use super::{Snapshot, Step};
use crate::model::Key;
use crate::types::RequestId;

#[derive(Clone)]
pub(super) struct Commit {
    pub snapshot: Arc<Snapshot>,
    pub logged: Arc<Logged>,
    /// Each of the commits that it spans, once a feed has needed them.
    pub steps: Arc<OnceCell<Option<VecDeque<Step>>>>,
}

/// The step from one Model to the follower's current one.
pub struct Advance {
    pub before: Arc<Snapshot>,
    /// Every record that differs, and perhaps others.
    pub keys: BTreeSet<Key>,
    /// The requests that made it, as far as they are known.
    pub requests: Vec<RequestId>,
}

pub struct Follower {
    commits: broadcast::Receiver<Commit>,
    newest: watch::Receiver<Arc<Snapshot>>,
    current: Arc<Snapshot>,
    advance: Option<Advance>,
}

impl Follower {
    pub(super) fn new(
        commits: broadcast::Receiver<Commit>,
        newest: watch::Receiver<Arc<Snapshot>>,
    ) -> Self {
        let current = newest.borrow().clone();
        Self { commits, newest, current, advance: None }
    }

    pub fn current(&self) -> &Arc<Snapshot> {
        &self.current
    }

    /// Waits until there is an advance to take. Cancelling it loses nothing.
    pub async fn changed(&mut self) {
        while self.advance.is_none() {
            match self.commits.recv().await {
                Ok(commit) => self.step(commit.snapshot, &commit.logged),
                Err(RecvError::Lagged(_)) => self.leap(),
                Err(RecvError::Closed) => pending().await,
            }
        }
    }

    /// Moves to the newest Model, and says what changed since the last call.
    pub fn take(&mut self) -> Option<Advance> {
        loop {
            match self.commits.try_recv() {
                Ok(commit) => self.step(commit.snapshot, &commit.logged),
                Err(TryRecvError::Lagged(_)) => self.leap(),
                Err(TryRecvError::Empty | TryRecvError::Closed) => return self.advance.take(),
            }
        }
    }

    /// Some commits were dropped, so the Models are compared. To call every record changed would
    /// cost the follower a full pass, during which it could fall as far behind again.
    fn leap(&mut self) {
        self.commits = self.commits.resubscribe();
        let newest = self.newest.borrow().clone();
        let keys = self.current.model.differing_keys(&newest.model);
        self.step(newest, &Logged { keys, ..Logged::default() });
    }

    fn step(&mut self, to: Arc<Snapshot>, logged: &Logged) {
        // Just after subscribing, commits can come that `current` already holds.
        if to.serial <= self.current.serial {
            return;
        }
        let before = std::mem::replace(&mut self.current, to);
        let none = Advance { before, keys: BTreeSet::new(), requests: Vec::new() };
        let advance = self.advance.get_or_insert(none);
        advance.keys.extend(&logged.keys);
        advance.requests.extend(&logged.requests);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Database;
    use crate::model::{Fork, Network};
    use crate::store::{BACKLOG, Store};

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
        for count in 0..=BACKLOG {
            let change = move |fork: &mut Fork| {
                fork.edit(renamed, |network| network.name = count.to_string());
                fork.remove(removed);
                Ok::<_, ()>(())
            };
            store.write(None, change).await.unwrap().unwrap();
        }
        assert_eq!(follower.take().unwrap().keys, [renamed, removed].map(Key::of).into());
    }
}
