//! Gives a reader every commit from a position on, in order. Unlike a [`Follower`](super::Follower),
//! a change stream never merges two commits. It ends instead, if its reader falls too far behind.

use std::collections::VecDeque;
use std::sync::Arc;

use tokio::sync::{broadcast, watch};

use super::backend::Connection;
use super::follower::Commit;
use super::history::{MAX_REPLAY_BYTES, Position, Replay, Step};
use super::{Error, Snapshot, Store};

pub struct ChangeStream {
    connection: Connection,
    commits: broadcast::Receiver<Commit>,
    newest: watch::Receiver<Arc<Snapshot>>,
    /// The snapshot that the stream will have reached once `past` and `recent` are empty.
    current: Arc<Snapshot>,
    /// The commits from before the stream was opened.
    past: Option<Replay>,
    recent: VecDeque<Arc<Step>>,
    /// A broadcast that has been received, but not yet made into steps.
    arrived: Option<Commit>,
}

impl Store {
    /// Opens a stream at `from`, or by default at the newest commit. Returns `None` if the change
    /// log cannot be followed from that position. `reserve` is asked for the memory that the past
    /// commits take.
    pub async fn change_stream<R: Send + Sync + 'static, E: From<Error>>(
        &self,
        from: Option<Position>,
        reserve: impl FnOnce(usize) -> Result<R, E>,
    ) -> Result<Option<ChangeStream>, E> {
        let (commits, current) = (self.commits.subscribe(), self.snapshot());
        let from = from.unwrap_or(Position::of(current.head.stamp));
        let Some(past) = Replay::read(&self.history, from, &current, reserve).await? else {
            return Ok(None);
        };
        let (connection, past) = (self.maintenance.clone(), Some(past));
        let newest = self.snapshots.clone();
        Ok(Some(ChangeStream {
            connection,
            commits,
            newest,
            current,
            past,
            recent: VecDeque::new(),
            arrived: None,
        }))
    }
}

impl ChangeStream {
    /// Returns the stream's position, unless it has read commits that the reader has yet to take.
    pub fn position(&self) -> Option<Position> {
        (self.past.is_none() && self.recent.is_empty()).then(|| self.last_read())
    }

    /// Returns the position of the last commit that the stream has read.
    pub fn last_read(&self) -> Position {
        Position::of(self.current.head.stamp)
    }

    /// Resolves once the commits that wait for the reader hold too much memory.
    pub async fn lagged(&mut self) {
        let limit = self.current.replaced_bytes + MAX_REPLAY_BYTES;
        _ = self.newest.wait_for(|snapshot| snapshot.replaced_bytes > limit).await;
    }

    /// Returns the next commit, or `None` once the stream cannot go on without a gap. Cancelling
    /// the call loses nothing.
    pub async fn next(&mut self) -> Option<Arc<Step>> {
        if let Some(step) = self.past.as_mut().map(Replay::step).transpose().ok()?.flatten() {
            return Some(step);
        }
        self.past = None;
        while self.recent.is_empty() {
            if self.arrived.is_none() {
                self.arrived = Some(self.commits.recv().await.ok()?);
            }
            let commit = self.arrived.clone()?;
            // Just after subscribing, commits can come that `current` already holds.
            if commit.snapshot.serial > self.current.serial {
                self.recent = self.steps_to(&commit).await?;
                self.current = commit.snapshot;
            }
            self.arrived = None;
        }
        self.recent.pop_front()
    }

    async fn steps_to(&self, commit: &Commit) -> Option<VecDeque<Arc<Step>>> {
        let (from, to) = (&self.current, &commit.snapshot);
        let make = async || match to.head.stamp.sequence - from.head.stamp.sequence {
            _ if !to.descends_from(from) => None,
            0 => Some([].into()),
            1 => {
                let (position, keys) = (Position::of(to.head.stamp), commit.summary.keys.clone());
                Some([Step::new(position, keys, [from.model.clone(), to.model.clone()])].into())
            }
            // This server caught up with several commits at once.
            _ => {
                let mut replay =
                    Replay::read(&self.connection, self.last_read(), to, |_| Ok::<_, Error>(()))
                        .await
                        .ok()??;
                std::iter::from_fn(|| replay.step().transpose()).map(Result::ok).collect()
            }
        };
        // Every stream comes from the same snapshot, so one makes the steps for all.
        commit.steps.get_or_init(make).await.clone()
    }
}
