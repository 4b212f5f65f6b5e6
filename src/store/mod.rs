//! The truth: SQL, and the Model that mirrors it.
//!
//! Reads take a [`Snapshot`]. Writes queue for one task, which commits them in groups. A write
//! that has returned is on disk, and a crash at any moment leaves whole commits only.

mod archive;
mod audit;
mod backup;
mod barrier;
mod batch;
mod committer;
mod digest;
mod error;
mod feed;
mod follower;
mod history;
mod line;
mod memos;
mod migrations;
mod office;
mod outbox;
mod postgres;
mod reading;
mod records;
mod restore;
mod retention;
mod schema;
mod sqlite;
mod transaction;

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Semaphore, broadcast, mpsc, oneshot, watch};

use crate::config::Database;
use crate::model::{Fork, Key, Model};
use crate::ovn::guard::Stamp;
use crate::types::Secret;
pub use audit::Origin;
use committer::{Author, Committer, Queues};
use digest::Checksums;
pub use error::Error;
use error::damaged;
pub use feed::Feed;
pub use follower::{Advance, Follower};
pub use history::{Position, Step};
use line::{Line, Target};
pub use office::Beat;
pub use outbox::QueuedEvent;
pub use reading::{Backlog, Reading};
use records::Records;
pub use restore::Backup;
pub use sqlite::ServerLock;

/// The version of the documents and of their rendering that this build reads and writes.
const FORMAT: i64 = 3;
/// Commits that a follower may fall behind. Past that it compares the Models.
const BACKLOG: usize = 4096;
/// Reads that may wait for one look at `head`. Others wait for the next.
const READERS: usize = 4096;
/// How long PostgreSQL lets a transaction idle. A frozen server must not keep `head` from the others.
const IDLE_LIMIT: Duration = Duration::from_secs(4);
/// For a statement that may wait for `head`. It outlasts a frozen server's hold on that.
const PATIENT: Duration = Duration::from_secs(10);
/// For a statement that waits for no lock.
const PROMPT: Duration = Duration::from_secs(3);
/// SQLite gives up on a lock by itself, and a slow disk is no reason to.
const LOCAL: Duration = Duration::from_secs(120);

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
    checksums: Checksums,
    /// Counts this process's snapshots. Unlike a sequence number, no restore can lower it.
    serial: u64,
    /// Counts the times that the log did not lead here from the last snapshot, as after a restore.
    loads: u64,
    /// Counts the bytes of the records that have been replaced, which older snapshots still hold.
    turnover: i64,
}

impl Snapshot {
    /// The first that a process has.
    fn loaded(head: Head, Records { model, checksums }: Records) -> Self {
        Self { model, head, checksums, serial: 0, loads: 0, turnover: 0 }
    }

    fn records(&self) -> Records {
        Records { model: self.model.clone(), checksums: self.checksums.clone() }
    }

    /// How often this process has had to load the store anew, as it must after a restore.
    pub fn loads(&self) -> u64 {
        self.loads
    }

    /// Whether the log leads to it from `earlier`.
    pub fn descends_from(&self, earlier: &Self) -> bool {
        self.loads == earlier.loads
    }
}

/// What a write changed, and the commit that holds it.
pub struct Receipt {
    pub sequence: i64,
    pub keys: Vec<Key>,
}

/// A handle. Its tasks end with the last one.
#[derive(Clone)]
pub struct Store {
    queues: Queues,
    snapshots: watch::Receiver<Arc<Snapshot>>,
    commits: broadcast::Sender<follower::Commit>,
    outbox: watch::Receiver<()>,
    announcements: watch::Receiver<Option<i64>>,
    /// Set if other servers can write too.
    barrier: Option<mpsc::Sender<barrier::Waiter>>,
    /// The worker's statements, and apart from those its beats, which must wait for nothing.
    chores: Line,
    pulse: Line,
    /// For feeds, whose long reads must hold up nothing else.
    history: Line,
    /// Bytes of memory for the past that feeds have yet to give.
    replays: Arc<Semaphore>,
}

impl Store {
    /// Creates or upgrades the tables, and loads them.
    pub async fn open(database: &Database) -> Result<Self, Error> {
        let target = prepare(database).await?;
        let [line, chores, pulse] = match target {
            // Its writers would only wait for each other, and less fairly than on one line.
            Target::Sqlite(_) => std::array::repeat(Line::new(&target, LOCAL)),
            Target::Postgres(_) => {
                [PATIENT, PATIENT, PROMPT].map(|deadline| Line::new(&target, deadline))
            }
        };
        let (head, records) = records::load(&line).await?;
        digest::seal(&line, &head, records.checksums.digest()).await?;
        let first = Snapshot::loaded(head, records);

        let (publisher, snapshots) = watch::channel(Arc::new(first));
        let (commits, (raised, outbox)) = (broadcast::Sender::new(BACKLOG), watch::channel(()));
        let ((hear, heard), (announce, announcements)) = (watch::channel(0), watch::channel(None));
        let queues = Committer { line, publisher, commits: commits.clone(), raised }.start(heard);
        let (mut barrier, history) = (None, Line::new(&target, PATIENT));
        if let Target::Postgres(url) = &target {
            let (sender, waiters) = mpsc::channel(READERS);
            tokio::spawn(barrier::run(Line::new(&target, PROMPT), queues.clone(), waiters));
            tokio::spawn(postgres::listen(url.clone(), hear, announce));
            barrier = Some(sender);
        }
        Ok(Self {
            queues,
            snapshots,
            commits,
            outbox,
            announcements,
            barrier,
            chores,
            pulse,
            history,
            replays: Semaphore::new(history::ALL_BYTES).into(),
        })
    }

    /// The last call. It leaves an SQLite store whole in one file, unless another process has it open.
    pub async fn close(&self) {
        self.history.close().await;
        self.chores.close().await;
    }

    /// Whether other servers may be using it.
    pub fn is_shared(&self) -> bool {
        self.barrier.is_some()
    }

    /// How many writes are waiting to commit.
    pub fn queue_depth(&self) -> usize {
        self.queues.depth()
    }

    /// The newest Model that this server has.
    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.snapshots.borrow().clone()
    }

    /// A Model with every write that any server had acknowledged when this was called.
    pub async fn current(&self) -> Result<Arc<Snapshot>, Error> {
        if let Some(barrier) = &self.barrier {
            let (waiter, passed) = oneshot::channel();
            barrier.send(waiter).await.map_err(|_| Error::Abandoned)?;
            passed.await.unwrap_or(Err(Error::Abandoned))?;
        }
        let snapshot = self.snapshot();
        snapshot.head.halted.clone().map_or(Ok(snapshot), |reason| Err(Error::Halted(reason)))
    }

    /// Like [`Self::snapshot`], with what other processes have just committed.
    pub async fn refresh(&self) -> Result<Arc<Snapshot>, Error> {
        self.queues.refresh().await.map(|()| self.snapshot())
    }

    pub async fn wait_until(&self, holds: impl Fn(&Model) -> bool) {
        _ = self.snapshots.clone().wait_for(|snapshot| holds(&snapshot.model)).await;
    }

    /// Resolves once the store has been loaded anew since `earlier`.
    pub async fn reloaded(&self, earlier: u64) {
        _ = self.snapshots.clone().wait_for(|snapshot| snapshot.loads > earlier).await;
    }

    pub fn follow(&self) -> Follower {
        Follower::new(self.commits.subscribe(), self.snapshots.clone())
    }

    /// Runs `change` on a fork of the newest Model, and commits the fork unless it fails.
    pub async fn write<T, E>(
        &self,
        origin: Option<Origin>,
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
        let receipt = self.queues.submit(Author::Client(origin), Box::new(change)).await?;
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
        self.queues.submit(Author::Worker(epoch), Box::new(change)).await.map(drop)
    }
}

/// Creates or upgrades the tables.
async fn prepare(database: &Database) -> Result<Target, Error> {
    match database {
        Database::Sqlite(path) => sqlite::open(path).await,
        Database::Postgresql(url) => postgres::open(url).await,
    }
}
