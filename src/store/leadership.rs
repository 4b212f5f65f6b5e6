//! The worker's leadership: its epoch, its heartbeat, and what it announces to the other servers.

use tokio::sync::watch;

use super::backend::Mode;
use super::transaction::Transaction;
use super::{Applied, Error, Store};
use crate::ovn::guard::Stamp;

/// The fencing token of one worker. The worker's writes are refused once a later epoch has begun.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Epoch(pub(super) i64);

/// A sign of life from the worker.
#[derive(Clone, Copy, PartialEq)]
pub struct Heartbeat {
    pub(super) count: i64,
    /// Whether the worker was waiting for OVN's lock.
    pub blocked: bool,
}

impl Store {
    /// Starts a new epoch, which fences every earlier worker.
    pub async fn raise_epoch(&self) -> Result<Epoch, Error> {
        let epoch =
            self.maintenance.with_retry(async |mut session| session.raise_epoch().await).await?;
        self.refresh().await.map(|_| epoch)
    }

    /// Resolves once `epoch` is over.
    pub async fn deposed(&self, epoch: Epoch) {
        _ = self.snapshots.clone().wait_for(|snapshot| snapshot.head.epoch != epoch).await;
    }

    /// Halts the service on every server for a reason. `None` lets the service resume.
    pub async fn halt(&self, reason: Option<&str>) -> Result<(), Error> {
        self.maintenance.with_retry(async |mut session| session.set_halted(reason).await).await?;
        self.refresh().await.map(drop)
    }

    /// Whether the commit that `stamp` names can be one of this store's.
    pub async fn has_in_history(&self, stamp: Stamp) -> Result<bool, Error> {
        let mut transaction = Transaction::begin(&self.maintenance, Mode::Read).await?;
        let is_in_history = transaction.has_in_history(stamp).await?;
        transaction.commit().await.map(|()| is_in_history)
    }

    /// Records a heartbeat of `server`, unless `expected` is given and is no longer the last
    /// heartbeat. Returns whether the heartbeat was recorded.
    pub async fn send_heartbeat(
        &self,
        server: &str,
        blocked: bool,
        expected: Option<Heartbeat>,
    ) -> Result<bool, Error> {
        self.heartbeats.session().await?.write_heartbeat(server, blocked, expected).await
    }

    pub async fn last_heartbeat(&self) -> Result<Heartbeat, Error> {
        self.heartbeats.with_retry(async |mut session| session.read_heartbeat().await).await
    }

    /// Tells the other servers which commits are in OVN. `None` says that OVN is unreachable.
    pub async fn announce(&self, applied: Option<&Applied>) -> Result<(), Error> {
        let json = applied.map(Applied::to_json);
        self.heartbeats.session().await?.announce_applied(json.as_deref()).await
    }

    /// Returns a channel with the worker's last announcement, or `None` while the worker is silent.
    pub fn announcements(&self) -> watch::Receiver<Option<Applied>> {
        self.announcements.clone()
    }
}
