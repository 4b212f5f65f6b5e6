//! The worker: the loops that keep OVN, the Model and the outside services in step.
//!
//! Every server reads agents from OVN. The server that holds the lock also writes to OVN, mirrors
//! port status, drains the outbox and reports to Placement. No loop keeps state that matters:
//! each starts by comparing everything, so recovery from a crash or a lost connection needs no
//! special code.

mod adoption;
mod agents;
mod backlog;
mod bandwidth;
mod confirmation;
mod election;
pub mod inspection;
mod lag;
mod leader;
mod mac_bindings;
pub mod neutron;
mod northd;
mod outbox;
mod refusals;
mod restore_guard;
mod retry;
mod scheduling;
mod status;
#[cfg(test)]
mod tests;
mod writer;

use std::future::pending;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use tokio::sync::{Notify, watch};
use tokio::task::JoinSet;
use tokio::time::{sleep, sleep_until, timeout};

use crate::config::Config;
use crate::kinds::{Agent, Port, agent};
use crate::model::Hosts;
use crate::net;
use crate::openstack::{self, Designate, Ironic, Nova, RabbitMq, Scheduler};
use crate::ovn::mac_bindings::StaleBindings;
use crate::ovn::{NORTHBOUND, Northbound, SOUTHBOUND};
use crate::ovsdb::{self, Cluster, LastTransactionId, Session};
use crate::store::{self, Applied, Epoch, Extent, Receipt, Snapshot, Store};
use crate::types::OvnFeature;
pub use adoption::dry_run as dry_run_adoption;
pub use retry::Retry;

/// How long a write waits to be in OVN before it is answered anyway.
const APPLY_TIMEOUT: Duration = Duration::from_secs(2);
/// The longest that a change takes to pass the writer or northd while all is well.
const USUAL_LAG: Duration = Duration::from_secs(5);
/// How long a request waits for the restore guard to check the store before it is refused.
const GUARD_TIMEOUT: Duration = Duration::from_secs(2);
/// How long start-up waits for the worker to begin, and for the first survey of the hosts.
const START_TIMEOUT: Duration = Duration::from_secs(5);
/// A number of ports, and the shorter start-up wait of a cloud that has more. OVN cannot send the
/// rows of such a cloud within [`START_TIMEOUT`] anyway.
const LARGE_CLOUD: (usize, Duration) = (50_000, Duration::from_secs(1));

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Ovsdb(#[from] ovsdb::Error),
    #[error("OVN refused a transaction")]
    Refused(#[from] ovsdb::TransactionError),
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error(transparent)]
    Nova(#[from] openstack::Error),
    #[error(transparent)]
    Tls(#[from] net::Error),
    #[error("the Northbound database cannot be saved as {}; see [DEFAULT] state_path", .0.display())]
    Copy(PathBuf, #[source] io::Error),
    #[error("another worker has taken the lock")]
    Deposed,
    #[error("the store has been loaded anew, and must be checked against OVN")]
    Reloaded,
    #[error("{0}")]
    Halted(String),
    #[error("the database holds no store; see [database] connection")]
    NoStore,
    #[error("OVN has been written meanwhile: stop the servers of the other store first")]
    Overtaken,
    #[error("a task failed")]
    Task(#[from] tokio::task::JoinError),
}

/// How far OVN has caught up with the store.
#[derive(Clone, PartialEq)]
enum Progress {
    Starting,
    /// OVN is unreachable, or no server is writing to it.
    Idle,
    /// Some other program has the lock.
    Blocked,
    /// Some server is writing to OVN.
    Applied(Applied),
}

impl Progress {
    fn applied(&self) -> Option<&Applied> {
        if let Self::Applied(applied) = self { Some(applied) } else { None }
    }

    /// The last commit that is in OVN along with all earlier ones, or -1 if none is known to be.
    fn applied_through(&self) -> Option<i64> {
        Some(self.applied()?.first_missing() - 1)
    }
}

/// The state that the worker's loops share.
struct Context {
    store: Store,
    config: Arc<Config>,
    northbound: Cluster,
    southbound: Option<Cluster>,
    nova: Option<Arc<Nova>>,
    designate: Option<Arc<Designate>>,
    ironic: Option<Arc<Ironic>>,
    rabbitmq: Option<Arc<RabbitMq>>,
    scheduler: Option<Scheduler>,
    progress: watch::Sender<Progress>,
    /// The store's [`loads`](Snapshot::loads) count when the restore guard last checked the store.
    checked_loads: watch::Sender<Option<u64>>,
    /// This server's epoch, while it holds the lock.
    epoch: watch::Sender<Option<Epoch>>,
    hosts: watch::Sender<Arc<Hosts>>,
    lag: watch::Sender<lag::Lag>,
    /// The heartbeat that shows northd's lag, unless the Northbound database cannot be reached.
    northd: watch::Sender<Option<northd::Heartbeat>>,
    /// The features that OVN lacked when it was last reached.
    ovn_lacks: watch::Sender<Arc<[OvnFeature]>>,
    nb_cfg_requests: watch::Sender<confirmation::NbCfgRequests>,
    /// The MAC bindings that the writer has made stale, and that have yet to be deleted.
    stale_mac_bindings: watch::Sender<StaleBindings>,
    /// Asks the writer to raise `nb_cfg` now.
    heartbeat: Notify,
    /// Says that the writer has seen Neutron write to OVN.
    neutron_wrote: Notify,
    dropped_notifications: AtomicU64,
}

impl Context {
    /// Tells the clients of OVN how large the cloud is now.
    fn note_cloud_size(&self) {
        let ports = self.store.snapshot().model.total(Port::KIND);
        self.southbound.iter().chain([&self.northbound]).for_each(|it| it.expect_ports(ports));
    }

    /// Connects to the Northbound database, and notes which features its schema lacks.
    async fn connect_and_note_features(&self) -> Result<Session, ovsdb::Error> {
        let mut session = self.northbound.connect().await?;
        self.ovn_lacks.send_replace(OvnFeature::missing_from(&session.schema().await?).into());
        Ok(session)
    }

    /// Resolves once the restore guard has checked the store as this server has now loaded it.
    async fn checked(&self) {
        let loads = Some(self.store.snapshot().loads());
        _ = self.checked_loads.subscribe().wait_for(|checked| *checked >= loads).await;
    }
}

/// Whether OVN is being written to and how far it lags, as one server knows it.
pub struct WorkerStatus {
    /// Whether this server is the worker.
    pub holds_lock: bool,
    /// Whether any server is writing to OVN.
    pub is_writing: bool,
    pub commits_behind: i64,
    /// How long the oldest commit that is not in OVN has waited.
    pub lag: Duration,
    /// How long northd has left a heartbeat unanswered, unless that cannot be seen.
    pub northd_lag: Option<Duration>,
    /// How many notifications this server has dropped to keep the outbox within its bound.
    pub dropped_notifications: u64,
}

impl WorkerStatus {
    /// Whether changes are known to be held up on their way to the hosts.
    pub fn is_behind(&self) -> bool {
        !self.is_writing || self.lag.max(self.northd_lag.unwrap_or_default()) > USUAL_LAG
    }
}

/// The handle to the running loops. Dropping the handle stops them and releases the lock.
pub struct Worker {
    context: Arc<Context>,
    _loops: JoinSet<()>,
}

impl Worker {
    /// Starts the loops, and returns once they have first read OVN or have failed to.
    pub async fn start(store: Store, config: Arc<Config>) -> Result<Self, net::Error> {
        let northbound = Cluster::new(&config.ovn.northbound, NORTHBOUND)?;
        let southbound = config
            .ovn
            .southbound
            .as_ref()
            .map(|servers| Cluster::new(servers, SOUTHBOUND).map(Cluster::or_relay))
            .transpose()?;
        let nova = config.nova.as_ref().map(Nova::new).transpose()?.map(Arc::new);
        let designate = config.designate.as_ref().map(Designate::new).transpose()?.map(Arc::new);
        let ironic = config.ironic.as_ref().map(Ironic::new).transpose()?.map(Arc::new);
        let rabbitmq = config.notifications.rabbitmq.as_ref().map(RabbitMq::new);
        let rabbitmq = rabbitmq.transpose()?.map(Arc::new);
        let scheduler = config.nova.as_ref().zip(config.placement.as_ref());
        let scheduler =
            scheduler.map(|(nova, placement)| Scheduler::new(nova, placement)).transpose()?;
        let stored = southbound.as_ref().map(|_| agents::stored(&store.snapshot().model));
        let hosts = watch::Sender::new(Arc::new(stored.unwrap_or_default()));
        let (progress, epoch) = (watch::Sender::new(Progress::Starting), watch::Sender::new(None));
        let (mut first_survey, mut first_progress) = (hosts.subscribe(), progress.subscribe());
        let context = Arc::new(Context {
            store,
            config,
            northbound,
            southbound,
            nova,
            designate,
            ironic,
            rabbitmq,
            scheduler,
            progress,
            checked_loads: watch::Sender::new(None),
            epoch,
            hosts,
            lag: watch::Sender::default(),
            northd: watch::Sender::default(),
            ovn_lacks: watch::Sender::default(),
            nb_cfg_requests: watch::Sender::default(),
            stale_mac_bindings: watch::Sender::default(),
            heartbeat: Notify::new(),
            neutron_wrote: Notify::new(),
            dropped_notifications: AtomicU64::new(0),
        });
        context.note_cloud_size();
        let mut loops = JoinSet::new();
        loops.spawn(restore_guard::run(context.clone()));
        loops.spawn(leader::run(context.clone()));
        loops.spawn(lag::run(context.clone()));
        loops.spawn(northd::run(context.clone()));
        loops.spawn(prune_store(context.clone()));
        loops.spawn(outbox::bound::run(context.clone()));
        loops.spawn(confirmation::run(context.clone()));
        if let Some(southbound) = &context.southbound {
            loops.spawn(agents::run(context.clone(), southbound.clone()));
            loops.spawn(mac_bindings::run(context.clone(), southbound.clone()));
        }
        let ready = async {
            _ = first_progress.changed().await;
            if context.southbound.is_none() {
                return;
            }
            _ = first_survey.changed().await;
            if context.epoch.borrow().is_some() {
                context
                    .store
                    .wait_until(|model| {
                        agent::changed_states(model, &context.hosts.borrow()).is_empty()
                    })
                    .await;
            }
        };
        let is_large = context.store.snapshot().model.total(Port::KIND) > LARGE_CLOUD.0;
        _ = timeout(if is_large { LARGE_CLOUD.1 } else { START_TIMEOUT }, ready).await;
        Ok(Self { context, _loops: loops })
    }

    /// Whether the restore guard has checked the store that `snapshot` comes from. If the guard
    /// objects, the store's later snapshots are marked as halted.
    pub fn has_checked(&self, snapshot: &Snapshot) -> bool {
        *self.context.checked_loads.borrow() >= Some(snapshot.loads())
    }

    /// Waits briefly for the restore guard to check the store, and returns whether it has.
    pub async fn wait_for_restore_guard(&self) -> bool {
        timeout(GUARD_TIMEOUT, self.context.checked()).await.is_ok()
    }

    pub fn hosts(&self) -> Arc<Hosts> {
        self.context.hosts.borrow().clone()
    }

    pub fn ovn_lacks(&self) -> Arc<[OvnFeature]> {
        self.context.ovn_lacks.borrow().clone()
    }

    pub fn status(&self) -> WorkerStatus {
        let Context { store, progress, epoch, lag, .. } = &*self.context;
        let (lag, applied) = (*lag.borrow(), progress.borrow().applied_through());
        let through = applied.unwrap_or(0).max(lag.applied);
        let commits_behind = (store.snapshot().head.stamp.sequence - through).max(0);
        let awaited = lag.awaited.filter(|&(sequence, _)| sequence > through);
        WorkerStatus {
            holds_lock: epoch.borrow().is_some(),
            is_writing: applied.is_some(),
            commits_behind,
            lag: awaited.map_or(Duration::ZERO, |(_, since)| since.elapsed()),
            northd_lag: self.context.northd.borrow().map(northd::Heartbeat::lag),
            dropped_notifications: self.context.dropped_notifications.load(Ordering::Relaxed),
        }
    }

    /// Waits briefly for a write to be in OVN, and says whether it is.
    pub async fn applied(&self, receipt: &Receipt, extent: Extent) -> bool {
        let applied = async {
            let mut progress = self.context.progress.subscribe();
            let is_decided = |progress: &Progress| {
                progress.applied().is_none_or(|applied| applied.includes(receipt.sequence, extent))
            };
            if !progress
                .wait_for(is_decided)
                .await
                .is_ok_and(|progress| progress.applied().is_some())
            {
                return false;
            }
            for key in receipt.keys.iter().filter(|key| key.kind == Agent::KIND) {
                let store = &self.context.store;
                store
                    .wait_until(|model| {
                        !model.get(key.id()).is_some_and(|agent: &Agent| agent.evicted)
                    })
                    .await;
            }
            let snapshot = self.context.store.snapshot();
            receipt.keys.iter().all(|&key| snapshot.model.refusal(key).is_none())
        };
        receipt.keys.is_empty() || timeout(APPLY_TIMEOUT, applied).await.unwrap_or(false)
    }
}

/// Keeps the change log short, even while OVN is down. A failed pass is made up by the next.
async fn prune_store(context: Arc<Context>) {
    loop {
        sleep(context.config.agent_down_time.min(Duration::from_secs(30))).await;
        if context.epoch.borrow().is_some() {
            _ = context.store.trim_log().await;
        }
        _ = context.store.prune().await;
        context.note_cloud_size();
    }
}

/// Reads the current rows of the Northbound database.
pub async fn read_northbound(session: &mut Session) -> Result<Northbound, Error> {
    let mut northbound = Northbound::default();
    monitor_northbound(session, &mut northbound, &LastTransactionId::default()).await?;
    Ok(northbound)
}

/// Starts the session's monitor, and brings up to date a replica that stands at `last_transaction`.
async fn monitor_northbound(
    session: &mut Session,
    northbound: &mut Northbound,
    last_transaction: &LastTransactionId,
) -> Result<(), Error> {
    let schema = session.schema().await?;
    let first = session.request_monitor(Northbound::monitor_requests(), last_transaction).await?;
    if !first.resumes {
        *northbound = Northbound::default();
    }
    northbound.note_schema(&schema);
    Ok(session.read_first(first, |update| northbound.load([update]))?)
}

/// Sleeps until `deadline`, or for ever if there is no deadline.
pub async fn until(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => sleep_until(deadline.into()).await,
        None => pending().await,
    }
}
