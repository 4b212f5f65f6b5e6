//! What only the worker does with the store: its term, the outbox, and its sign of life.

use sqlx::{AssertSqlSafe, query, query_as};
use tokio::sync::watch;
use uuid::Uuid;

use super::line::{Connection, Lease, run};
use super::postgres::CHANNEL;
use super::transaction::{Mode, Transaction};
use super::{Backlog, Epoch, Error, Store, damaged, memos};
use crate::model::Event;

/// Commits kept in the log. A process that is further behind reloads.
const LOG_LENGTH: i64 = 10_000;
/// What is kept of the records as they were before those commits.
const LOG_BYTES: i64 = 64 << 20;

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

    /// The id of a commit, while it is in the log.
    pub async fn commit_at(&self, sequence: i64) -> Result<Option<Uuid>, Error> {
        let mut transaction = Transaction::begin(&self.chores, Mode::Read).await?;
        let id = transaction.commit_at(sequence).await?;
        transaction.commit().await.map(|()| id)
    }

    /// Only a worker that has passed the restore guard may forget commits.
    pub async fn trim_log(&self) -> Result<(), Error> {
        let sql = "DELETE FROM changes WHERE sequence <= (SELECT sequence FROM head) - $1";
        let mut lease = self.chores.lease().await?;
        run!(lease, |c| query(sql).bind(LOG_LENGTH).execute(c).await.map(drop))
    }

    /// Forgets the oldest earlier states of records, and expired idempotency keys.
    pub async fn tidy(&self) -> Result<(), Error> {
        let sql = "UPDATE changes SET earlier = NULL WHERE sequence IN (SELECT sequence FROM \
            (SELECT sequence, sum(octet_length(earlier)) OVER (ORDER BY sequence DESC) AS bytes \
            FROM changes WHERE octet_length(earlier) > 0) AS sizes WHERE bytes > $1)";
        let mut lease = self.chores.lease().await?;
        run!(lease, |c| query(sql).bind(LOG_BYTES).execute(c).await.map(drop))?;
        memos::trim(&mut lease).await
    }

    /// The oldest events past the position `after`, each with its own. Positions start at 1.
    pub async fn outbox(
        &self,
        epoch: Epoch,
        after: i64,
        most: i64,
    ) -> Result<Vec<(i64, Event)>, Error> {
        let sql = "SELECT position, event FROM outbox \
                   WHERE (SELECT epoch FROM head) = $1 AND position > $2 ORDER BY position LIMIT $3";
        let mut lease = self.chores.lease().await?;
        let rows: Vec<(i64, String)> =
            run!(lease, |c| query_as(sql).bind(epoch.0).bind(after).bind(most).fetch_all(c).await)?;
        let parse = |(position, event): (i64, String)| {
            Ok((position, serde_json::from_str(&event).map_err(damaged("outbox"))?))
        };
        rows.into_iter().map(parse).collect()
    }

    pub async fn clear_outbox(&self, epoch: Epoch, through: i64) -> Result<(), Error> {
        let sql = "DELETE FROM outbox WHERE position <= $1 AND (SELECT epoch FROM head) = $2";
        let mut lease = self.chores.lease().await?;
        match run!(lease, |c| query(sql)
            .bind(through)
            .bind(epoch.0)
            .execute(c)
            .await
            .map(|done| done.rows_affected()))?
        {
            0 => Err(Error::Deposed),
            _ => Ok(()),
        }
    }

    pub async fn backlog(&self) -> Result<Backlog, Error> {
        Backlog::read(&mut self.chores.lease().await?).await
    }

    /// Changes whenever the outbox may have grown.
    pub fn watch_outbox(&self) -> watch::Receiver<()> {
        self.outbox.clone()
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
