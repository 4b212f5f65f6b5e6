//! The source of truth: the database, and the Model that mirrors it.
//!
//! A read takes a [`Snapshot`]. Writes queue for one task, which commits them in groups. A write
//! that has returned is on disk, and a crash at any moment leaves only whole commits. Only
//! [`backend`] has SQL, or knows which database is in use.

mod applied;
mod archive;
mod audit;
mod backend;
mod backup;
mod barrier;
mod change_stream;
mod committer;
mod digest;
mod documents;
mod error;
mod follower;
mod health;
mod history;
mod idempotency;
mod leadership;
mod neutron;
pub mod neutron_tables;
mod outbox;
mod proposal;
mod queue;
mod read_only;
mod records;
mod restore;
mod retention;
mod schema;
mod transaction;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::{broadcast, mpsc, oneshot, watch};

use crate::config::Database;
use crate::model::{Fork, Key, Model};
use crate::ovn::guard::Stamp;
use crate::types::Secret;
pub use applied::{Applied, Extent};
pub use audit::Origin;
use backend::{Backend, Connection, Notifications};
pub use backend::{NeutronDatabase, Risk, ServerLock, connection_advice};
pub use change_stream::ChangeStream;
use committer::Committer;
use digest::Checksums;
pub use error::Error;
use error::damaged;
pub use follower::{Delta, Follower};
use health::WriteFault;
pub use history::{Position, Step};
pub use leadership::{Epoch, Heartbeat};
pub use outbox::{Backlog, QueuedEvent};
pub use proposal::Written;
use queue::{Author, Queue};
pub use read_only::ReadOnlyStore;
use records::Records;
pub use restore::Backup;

/// The version of the tables, of the documents and of their rendering that this build uses.
const FORMAT: i64 = 3;
/// The number of commits by which a follower may lag. Beyond that, it has to compare two Models.
const MAX_FOLLOWER_LAG: usize = 4096;
/// The number of reads that can share one query of `head`. Further reads wait for the next query.
const MAX_WAITING_READS: usize = 4096;
/// How often opening a store is tried, while other servers are creating it on other Galera nodes.
const MAX_OPEN_ATTEMPTS: usize = 10;
/// The timeout of a statement that may wait for the lock on `head`. It outlasts a frozen server's
/// hold on that lock.
const LOCKING_TIMEOUT: Duration = Duration::from_secs(10);
/// The timeout of a statement that waits for no lock.
const LOCK_FREE_TIMEOUT: Duration = Duration::from_secs(3);
/// The timeout of a statement in a restore or on a local file. A slow disk is no reason to fail it.
const SLOW_DISK_TIMEOUT: Duration = Duration::from_secs(120);

/// The state of the store as a whole, which every commit locks and advances.
#[derive(Clone, PartialEq)]
pub struct Head {
    /// The stamp names the store and its last commit.
    pub stamp: Stamp,
    pub token_key: Secret,
    /// The reason why no request may be served, while there is one.
    pub halted: Option<String>,
    format: i64,
    epoch: Epoch,
}

/// Every record, as of one commit.
pub struct Snapshot {
    pub model: Model,
    pub head: Head,
    checksums: Checksums,
    /// The number of earlier snapshots in this process. Unlike a sequence, no restore can lower it.
    serial: u64,
    /// The number of full reloads. A reload happens when the change log cannot be followed.
    loads: u64,
    /// The total size of the records that have been replaced, which older snapshots still hold.
    replaced_bytes: i64,
}

impl Snapshot {
    /// Makes the first snapshot of a process.
    fn first(head: Head, Records { model, checksums }: Records) -> Self {
        Self { model, head, checksums, serial: 0, loads: 0, replaced_bytes: 0 }
    }

    fn records(&self) -> Records {
        Records { model: self.model.clone(), checksums: self.checksums.clone() }
    }

    /// Returns how often this process has had to reload the store, as it must after a restore.
    pub fn loads(&self) -> u64 {
        self.loads
    }

    /// Whether the change log leads from `earlier` to this snapshot.
    pub fn descends_from(&self, earlier: &Self) -> bool {
        self.loads == earlier.loads
    }
}

/// What a write changed, and the commit that holds it.
pub struct Receipt {
    pub sequence: i64,
    pub keys: Vec<Key>,
}

/// A handle to the store. The store's tasks end when the last handle is dropped.
#[derive(Clone)]
pub struct Store {
    queue: Queue,
    snapshots: watch::Receiver<Arc<Snapshot>>,
    commits: broadcast::Sender<follower::Commit>,
    outbox_changed: watch::Receiver<()>,
    announcements: watch::Receiver<Option<Applied>>,
    write_fault: WriteFault,
    /// The queue of the read barrier, which only a shared store has.
    barrier: Option<mpsc::Sender<barrier::Waiter>>,
    /// The connection for the outbox, for retention and for the worker's epoch.
    maintenance: Connection,
    /// The connection for the worker's heartbeats, which must not wait behind other statements.
    heartbeats: Connection,
    /// The connection for replaying the change log, whose long reads must delay nothing else.
    history: Connection,
}

impl Store {
    /// Creates or upgrades the tables, and loads them. A database that holds a Neutron cloud is
    /// refused, unless the store has adopted that cloud.
    pub async fn open(database: &Database) -> Result<Self, Error> {
        neutron::refuse_unadopted(database).await?;
        Self::open_for_adoption(database).await
    }

    /// Opens the store whether or not a Neutron cloud stands beside it. Whoever fills the store with
    /// that cloud ends with [`Self::mark_neutron_adopted`].
    pub async fn open_for_adoption(database: &Database) -> Result<Self, Error> {
        database.warnings().iter().for_each(|warning| tracing::warn!("{warning}"));
        let backend = backend::of(database)?;
        for _ in 0..MAX_OPEN_ATTEMPTS {
            match Self::try_open(backend.clone()).await {
                Err(Error::Conflict) => {}
                outcome => return outcome,
            }
        }
        Err(Error::Conflict)
    }

    async fn try_open(backend: Arc<dyn Backend>) -> Result<Self, Error> {
        schema::prepare(&backend).await?;
        let connect = |timeout| Connection::new(&backend, timeout);
        let [connection, maintenance, heartbeats] = match backend.is_shared() {
            true => [LOCKING_TIMEOUT, LOCKING_TIMEOUT, LOCK_FREE_TIMEOUT].map(connect),
            // Writers to a file would only wait for each other, less fairly than on one connection.
            false => std::array::repeat(connect(SLOW_DISK_TIMEOUT)),
        };
        let (head, records) = records::load(&connection).await?;
        digest::save_if_missing(&connection, &head, records.checksums.digest()).await?;

        let (publisher, snapshots) = watch::channel(Arc::new(Snapshot::first(head, records)));
        let commits = broadcast::Sender::new(MAX_FOLLOWER_LAG);
        let (outbox_signal, outbox_changed) = watch::channel(());
        let (committed, last_announced) = watch::channel(0);
        let (applied, announcements) = watch::channel(None);
        let write_fault = WriteFault::default();
        let committer = Committer {
            connection,
            publisher,
            commits: commits.clone(),
            outbox_signal,
            write_fault: write_fault.clone(),
        };
        let queue = committer.start(last_announced);
        let barrier = backend.is_shared().then(|| {
            let (sender, waiters) = mpsc::channel(MAX_WAITING_READS);
            tokio::spawn(barrier::run(connect(LOCK_FREE_TIMEOUT), queue.clone(), waiters));
            let backend = backend.clone();
            tokio::spawn(async move { backend.listen(Notifications { committed, applied }).await });
            sender
        });
        Ok(Self {
            queue,
            snapshots,
            commits,
            outbox_changed,
            announcements,
            write_fault,
            barrier,
            maintenance,
            heartbeats,
            history: connect(LOCKING_TIMEOUT),
        })
    }

    /// Closes the store, which must not be used afterwards. An SQLite store is left whole in one
    /// file, unless another process has it open.
    pub async fn close(&self) {
        self.history.shut_down().await;
        self.maintenance.shut_down().await;
    }

    /// Whether other servers may be using the store.
    pub fn is_shared(&self) -> bool {
        self.barrier.is_some()
    }

    /// Returns the number of writes that are waiting to commit.
    pub fn queue_depth(&self) -> usize {
        self.queue.depth()
    }

    /// Returns the newest snapshot that this server has.
    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.snapshots.borrow().clone()
    }

    /// Returns a snapshot with every write that any server had acknowledged before this call.
    pub async fn current(&self) -> Result<Arc<Snapshot>, Error> {
        if let Some(barrier) = &self.barrier {
            let (waiter, passed) = oneshot::channel();
            barrier.send(waiter).await.map_err(|_| Error::Abandoned)?;
            passed.await.unwrap_or(Err(Error::Abandoned))?;
        }
        let snapshot = self.snapshot();
        snapshot.head.halted.clone().map_or(Ok(snapshot), |reason| Err(Error::Halted(reason)))
    }

    /// Catches up with what other processes have committed, and returns the newest snapshot.
    pub async fn refresh(&self) -> Result<Arc<Snapshot>, Error> {
        self.queue.refresh().await.map(|()| self.snapshot())
    }

    pub async fn wait_until(&self, holds: impl Fn(&Model) -> bool) {
        _ = self.snapshots.clone().wait_for(|snapshot| holds(&snapshot.model)).await;
    }

    /// Resolves once the store has been reloaded more than `earlier` times.
    pub async fn reloaded(&self, earlier: u64) {
        _ = self.snapshots.clone().wait_for(|snapshot| snapshot.loads > earlier).await;
    }

    pub fn follow(&self) -> Follower {
        Follower::new(self.commits.subscribe(), self.snapshots.clone())
    }

    /// Runs `change` on a fork of the newest Model, and commits the fork unless it fails. If another
    /// server commits first, as it can on Galera, a clone of `change` runs on a newer Model, and only
    /// the last outcome counts.
    pub async fn write<T, E>(
        &self,
        origin: Option<Origin>,
        change: impl FnOnce(&mut Fork) -> Result<T, E> + Clone + Send + 'static,
    ) -> Result<Written<T, E>, Error>
    where
        T: Send + 'static,
        E: Send + 'static,
    {
        let decision = Arc::new(Mutex::new(None));
        let last_outcome = decision.clone();
        let change = move |fork: &mut Fork| {
            let Ok(mut last_outcome) = last_outcome.lock() else { return false };
            // An earlier outcome may hold a permit that this attempt needs.
            *last_outcome = None;
            last_outcome.insert(change.clone()(fork)).is_ok()
        };
        // A refusal waits for the commit too, because it may rest on an earlier write of its group.
        let receipt = self.queue.submit(Author::Client(origin), Box::new(change)).await?;
        let outcome = decision.lock().ok().and_then(|mut outcome| outcome.take());
        Ok(outcome.ok_or(Error::Abandoned)?.map(|value| (value, receipt)))
    }

    /// Commits what the worker of `epoch` saw in OVN. As in [`Self::write`], `change` may run again.
    pub async fn observe(
        &self,
        epoch: Epoch,
        change: impl FnOnce(&mut Fork) + Clone + Send + 'static,
    ) -> Result<(), Error> {
        let change = move |fork: &mut Fork| {
            change.clone()(fork);
            true
        };
        self.queue.submit(Author::Worker(epoch), Box::new(change)).await.map(drop)
    }
}
