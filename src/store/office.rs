//! What only the worker does with the store: its term, and its sign of life.

use sqlx::{AssertSqlSafe, query, query_as};
use tokio::sync::watch;

use super::line::{Connection, Lease, run};
use super::postgres::CHANNEL;
use super::transaction::{Mode, Transaction};
use super::{Epoch, Error, Store};
use crate::ovn::guard::Stamp;

/// The worker's last sign of life.
#[derive(Clone, Copy, PartialEq)]
pub struct Beat {
    count: i64,
    /// It was waiting for OVN's lock.
    pub blocked: bool,
}

impl Store {
    /// Ends every earlier worker's term.
    pub async fn raise_epoch(&self) -> Result<Epoch, Error> {
        let sql = "UPDATE head SET epoch = epoch + 1 RETURNING epoch";
        let raise = async |mut lease: Lease| run!(lease, |c| query_as(sql).fetch_all(c).await);
        let raised: Vec<(i64,)> = self.chores.retried(raise).await?;
        self.refresh().await?;
        raised.first().map(|&(epoch,)| Epoch(epoch)).ok_or(Error::Abandoned)
    }

    /// Resolves once the term of `epoch` is over.
    pub async fn deposed(&self, epoch: Epoch) {
        _ = self.snapshots.clone().wait_for(|snapshot| snapshot.head.epoch != epoch).await;
    }

    /// Stops the service for a reason, or with none lets it go on.
    pub async fn halt(&self, reason: Option<&str>) -> Result<(), Error> {
        let sql = "UPDATE head SET halted = $1 WHERE halted IS DISTINCT FROM $1";
        self.chores
            .retried(async |mut lease| {
                run!(lease, |c| query(sql).bind(reason).execute(c).await.map(drop))
            })
            .await?;
        self.refresh().await.map(drop)
    }

    /// Whether OVN can have been written from this store's past, if it has this stamp.
    pub async fn has_made(&self, stamp: Stamp) -> Result<bool, Error> {
        let mut transaction = Transaction::begin(&self.chores, Mode::Read).await?;
        let has_made = transaction.has_made(stamp).await?;
        transaction.commit().await.map(|()| has_made)
    }

    /// Gives a sign of life. With `after`, only if that is still the last; says whether it did.
    pub async fn beat(
        &self,
        server: &str,
        blocked: bool,
        after: Option<Beat>,
    ) -> Result<bool, Error> {
        let sql = "UPDATE worker SET server = $1, blocked = $2, beats = beats + 1 WHERE beats = coalesce($3, beats)";
        let (mut lease, after) = (self.pulse.lease().await?, after.map(|beat| beat.count));
        run!(lease, |c| query(sql)
            .bind(server)
            .bind(blocked)
            .bind(after)
            .execute(c)
            .await
            .map(|done| done.rows_affected() > 0))
    }

    pub async fn last_beat(&self) -> Result<Beat, Error> {
        let sql = "SELECT beats, blocked FROM worker";
        let (count, blocked) = self
            .pulse
            .retried(async |mut lease| run!(lease, |c| query_as(sql).fetch_one(c).await))
            .await?;
        Ok(Beat { count, blocked })
    }

    /// Tells the other servers the last commit that is in OVN, or that OVN is away.
    pub async fn announce(&self, applied: Option<i64>) -> Result<(), Error> {
        let news = applied.map_or("idle".into(), |sequence| format!("applied {sequence}"));
        let (mut lease, sql) =
            (self.pulse.lease().await?, format!("SELECT pg_notify('{CHANNEL}', $1)"));
        run!(lease, |c| query(AssertSqlSafe(sql)).bind(news).execute(c).await.map(drop))
    }

    /// What the worker last announced. `None` too if it has gone quiet.
    pub fn announcements(&self) -> watch::Receiver<Option<i64>> {
        self.announcements.clone()
    }
}
