//! Gives a reader every commit from a position on, in order. Unlike a [`Follower`](super::Follower)
//! it never merges two: a reader that falls behind is ended instead.

use std::collections::VecDeque;
use std::sync::Arc;

use tokio::sync::{broadcast, watch};

use super::follower::Commit;
use super::history::{MAX_BYTES, Position, Replay, Step};
use super::line::Line;
use super::{Error, Snapshot, Store};

pub struct Feed {
    line: Line,
    commits: broadcast::Receiver<Commit>,
    newest: watch::Receiver<Arc<Snapshot>>,
    /// Where it stands once the steps below have been taken.
    current: Arc<Snapshot>,
    past: Option<Replay>,
    recent: VecDeque<Step>,
    /// Received, and not yet made into steps.
    arrived: Option<Commit>,
}

impl Store {
    /// With no position it starts now. `None` if the log does not lead from that position.
    pub async fn feed(&self, from: Option<Position>) -> Result<Option<Feed>, Error> {
        let (commits, current) = (self.commits.subscribe(), self.snapshot());
        let from = from.unwrap_or(Position::of(current.head.stamp));
        let Some(past) = Replay::read(&self.history, from, &current, Some(&self.replays)).await?
        else {
            return Ok(None);
        };
        let (line, past) = (self.chores.clone(), Some(past));
        let newest = self.snapshots.clone();
        Ok(Some(Feed {
            line,
            commits,
            newest,
            current,
            past,
            recent: VecDeque::new(),
            arrived: None,
        }))
    }
}

impl Feed {
    /// How far it has read, if it has given all of that.
    pub fn position(&self) -> Option<Position> {
        (self.past.is_none() && self.recent.is_empty()).then(|| self.horizon())
    }

    /// The last commit that it has read.
    pub fn horizon(&self) -> Position {
        Position::of(self.current.head.stamp)
    }

    /// Resolves once the commits that wait for it hold too much memory.
    pub async fn overrun(&mut self) {
        let limit = self.current.turnover + MAX_BYTES;
        _ = self.newest.wait_for(|snapshot| snapshot.turnover > limit).await;
    }

    /// `None` once it cannot go on without a gap. Cancelling it loses nothing.
    pub async fn next(&mut self) -> Option<Step> {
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

    async fn steps_to(&self, commit: &Commit) -> Option<VecDeque<Step>> {
        let (from, to) = (&self.current, &commit.snapshot);
        match to.head.stamp.sequence - from.head.stamp.sequence {
            _ if !to.descends_from(from) => None,
            0 => Some([].into()),
            1 => {
                let (position, keys) = (Position::of(to.head.stamp), commit.logged.keys.clone());
                let (before, after) = (from.model.clone(), to.model.clone());
                Some([Step { position, keys, before, after }].into())
            }
            // This server caught up with several at once. One feed parts them for all.
            _ => {
                let part = async || {
                    let mut replay =
                        Replay::read(&self.line, self.horizon(), to, None).await.ok()??;
                    std::iter::from_fn(|| replay.step().transpose()).map(Result::ok).collect()
                };
                commit.steps.get_or_init(part).await.clone()
            }
        }
    }
}
