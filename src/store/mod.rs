//! The truth: SQL, and the Model that mirrors it.
//!
//! Reads take a [`Snapshot`]. Writes queue for one task, which commits them in groups. A write
//! that has returned is on disk, and a crash at any moment leaves whole commits only.

mod committer;
mod follower;
mod sql;
mod sqlite;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use tokio::sync::{broadcast, mpsc, oneshot, watch};
use uuid::Uuid;

use crate::config::Database;
use crate::model::{Event, Fork, Key, Model};
use crate::ovn::guard::Stamp;
use crate::types::Secret;
use committer::{Committer, Job};
pub use follower::{Advance, Follower};
use sql::Sql;
pub use sqlite::ServerLock;

/// The version of the documents and of their rendering that this build reads and writes.
const FORMAT: i64 = 1;
/// Writes that may wait for the committer. One more is refused.
const QUEUE: usize = 4096;
/// Commits that a follower may fall behind. Past that it looks at every record again.
const BACKLOG: usize = 4096;
/// Commits kept in the log. A process that is further behind reloads.
const LOG_LENGTH: i64 = 10_000;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot open {}", .0.display())]
    Open(PathBuf, #[source] Arc<dyn std::error::Error + Send + Sync>),
    #[error("another nucleon is serving from {}", .0.display())]
    InUse(PathBuf),
    #[error("the database holds {0}; give nucleon one of its own in [database] connection")]
    Foreign(&'static str),
    #[error("the store has format {0}, and this version of nucleon knows up to {FORMAT}")]
    Newer(i64),
    #[error("the store's {0} cannot be read: {1}")]
    Damaged(String, String),
    #[error("the database failed")]
    Sql(#[source] Arc<sqlx::Error>),
    #[error("too many writes are waiting")]
    Busy,
    #[error("another worker has taken over")]
    Deposed,
    #[error("the write was abandoned")]
    Abandoned,
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        Self::Sql(error.into())
    }
}

/// One worker's term of office. What it writes is refused once another's has begun.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Epoch(i64);

#[derive(Clone, PartialEq)]
pub struct Head {
    /// The last commit.
    pub stamp: Stamp,
    pub token_key: Secret,
    /// Why nothing may be served, if so.
    pub halted: Option<String>,
    format: i64,
    epoch: Epoch,
}

/// Everything, as of one commit.
pub struct Snapshot {
    pub model: Model,
    pub head: Head,
    /// Counts this process's snapshots. Unlike a sequence number, no restore can lower it.
    serial: u64,
}

/// What a write changed, and the commit that holds it.
pub struct Receipt {
    pub sequence: i64,
    pub keys: Vec<Key>,
}

/// A handle. The committer ends with the last one.
#[derive(Clone)]
pub struct Store {
    sql: Sql,
    jobs: mpsc::Sender<Job>,
    snapshots: watch::Receiver<Arc<Snapshot>>,
    commits: broadcast::Sender<follower::Commit>,
    outbox: watch::Receiver<()>,
}

impl Store {
    /// Creates or upgrades the tables, and loads them.
    pub async fn open(database: &Database) -> Result<Self, Error> {
        let Database::Sqlite(path) = database;
        let sql = sqlite::open(path).await?;
        let (publisher, snapshots) = watch::channel(Arc::new(sql.begin().await?.load().await?));
        let (jobs, queue) = mpsc::channel(QUEUE);
        let commits = broadcast::Sender::new(BACKLOG);
        let (raised, outbox) = watch::channel(());
        tokio::spawn(
            Committer { sql: sql.clone(), publisher, commits: commits.clone(), raised }.run(queue),
        );
        Ok(Self { sql, jobs, snapshots, commits, outbox })
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.snapshots.borrow().clone()
    }

    /// Like [`Self::snapshot`], with what other processes have just committed.
    pub async fn refresh(&self) -> Result<Arc<Snapshot>, Error> {
        self.submit(None, |_| false).await?;
        Ok(self.snapshot())
    }

    pub async fn wait_until(&self, holds: impl Fn(&Model) -> bool) {
        _ = self.snapshots.clone().wait_for(|snapshot| holds(&snapshot.model)).await;
    }

    pub fn follow(&self) -> Follower {
        Follower::new(self.commits.subscribe(), self.snapshots.clone())
    }

    /// Runs `change` on a fork of the newest Model, and commits the fork unless it fails.
    pub async fn write<T, E>(
        &self,
        change: impl FnOnce(&mut Fork) -> Result<T, E> + Send + 'static,
    ) -> Result<Result<(T, Receipt), E>, Error>
    where
        T: Send + 'static,
        E: Send + 'static,
    {
        let (decide, decision) = oneshot::channel();
        let change = move |fork: &mut Fork| {
            let outcome = change(fork);
            let keep = outcome.is_ok();
            _ = decide.send(outcome);
            keep
        };
        // A refusal waits for the commit too: it may rest on an earlier write of its group.
        let receipt = self.submit(None, change).await?;
        Ok(decision.await.map_err(|_| Error::Abandoned)?.map(|value| (value, receipt)))
    }

    /// Commits what the worker of `epoch` saw in OVN.
    pub async fn observe(
        &self,
        epoch: Epoch,
        change: impl FnOnce(&mut Fork) + Send + 'static,
    ) -> Result<(), Error> {
        let change = |fork: &mut Fork| {
            change(fork);
            true
        };
        self.submit(Some(epoch), change).await.map(drop)
    }

    async fn submit(
        &self,
        epoch: Option<Epoch>,
        change: impl FnOnce(&mut Fork) -> bool + Send + 'static,
    ) -> Result<Receipt, Error> {
        let (done, receipt) = oneshot::channel();
        let job = Job { epoch, change: Box::new(change), done };
        match epoch {
            None => self.jobs.try_send(job).map_err(|_| Error::Busy)?,
            // The worker has few writes under way, and must not starve behind the API's.
            Some(_) => self.jobs.send(job).await.map_err(|_| Error::Abandoned)?,
        }
        receipt.await.unwrap_or(Err(Error::Abandoned))
    }

    /// Ends every earlier worker's term.
    pub async fn raise_epoch(&self) -> Result<Epoch, Error> {
        let epoch = self.sql.raise_epoch().await?;
        self.refresh().await.map(|_| epoch)
    }

    /// Stops the service for a reason, or with none lets it go on.
    pub async fn halt(&self, reason: Option<&str>) -> Result<(), Error> {
        self.sql.halt(reason).await?;
        self.refresh().await.map(drop)
    }

    /// The id of a commit, while it is in the log.
    pub async fn commit_at(&self, sequence: i64) -> Result<Option<Uuid>, Error> {
        self.sql.commit_at(sequence).await
    }

    pub async fn trim_log(&self) -> Result<(), Error> {
        self.sql.trim_log(self.snapshot().head.stamp.sequence - LOG_LENGTH).await
    }

    /// The oldest events that Nova has yet to accept, each with its position.
    pub async fn outbox(&self, most: u32) -> Result<Vec<(i64, Event)>, Error> {
        self.sql.outbox(most).await
    }

    /// Changes whenever the outbox may have grown.
    pub fn watch_outbox(&self) -> watch::Receiver<()> {
        self.outbox.clone()
    }

    pub async fn clear_outbox(&self, epoch: Epoch, through: i64) -> Result<(), Error> {
        self.sql.clear_outbox(epoch, through).await
    }
}

fn cannot_open(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Error {
    |error| Error::Open(path.into(), Arc::new(error))
}
