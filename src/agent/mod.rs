//! The host agent, and the API for writing its extensions.
//!
//! An extension implements [`Extension`]. An agent with extensions of its own is a program whose
//! `main` is `Agent::new().with::<Mine>().main()`. `examples/smtp_guard.rs` is such a program.

mod api;
mod bgp;
mod bridge;
mod database_client;
mod extension;
mod heartbeat;
mod host;
mod metadata;
mod metering;
mod need;
mod supervisor;
mod view;

use std::fs::{self, File};
use std::sync::{Arc, Once};

use rustix::fs::{Mode, OFlags};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;

use crate::config;
use crate::ovsdb::Cluster;
pub use api::Api;
pub use bridge::{Bridge, Counters, Flow};
use database_client::DatabaseClient;
pub use extension::{Error, Extension, Result};
pub use host::Port;
pub use need::{Database, Event, Local, Need, Row};
use supervisor::Shared;
use view::View;

/// The host agent, with the extensions that `[agent] extensions` can choose from.
pub struct Agent {
    entries: Vec<Entry>,
}

struct Entry {
    name: &'static str,
    needs: fn() -> Vec<Need>,
    supervise: fn(&Arc<Shared>),
}

impl Agent {
    /// Creates an agent with the built-in extensions, `metadata`, `metering` and `ovn-bgp`.
    pub fn new() -> Self {
        Self { entries: Vec::new() }
            .with::<metadata::Metadata>()
            .with::<metering::Metering>()
            .with::<bgp::Bgp>()
    }

    /// Adds an extension, replacing any extension that has the same name.
    #[must_use]
    pub fn with<E: Extension>(mut self) -> Self {
        self.entries.retain(|entry| entry.name != E::NAME);
        self.entries.push(Entry {
            name: E::NAME,
            needs: E::needs,
            supervise: supervisor::run::<E>,
        });
        self
    }

    pub(crate) fn names(&self) -> Vec<&'static str> {
        self.entries.iter().map(|entry| entry.name).collect()
    }

    /// Runs the agent until the future is dropped. The agent undoes nothing as it stops, so a
    /// restart disturbs no guest.
    pub(crate) async fn run(mut self, config: config::agent::Agent) -> Result {
        config.review.log();
        self.entries.retain(|entry| config.extensions.contains_key(entry.name));
        let needs = Vec::from_iter(
            host::needs()
                .into_iter()
                .chain(heartbeat::needs())
                .chain(self.entries.iter().flat_map(|entry| (entry.needs)())),
        );
        let (view, locals) =
            (watch::Sender::new(Arc::<View>::default()), watch::Sender::new(Arc::default()));
        let ((state_sender, mut states), (writes, requests)) = (mpsc::channel(1), mpsc::channel(1));
        let (mut tasks, mut requests) = (JoinSet::new(), Some(requests));
        for (database, servers) in [
            (Database::Switch, &config.switch),
            (Database::Southbound, &config.southbound),
            (Database::Northbound, &config.northbound),
        ] {
            let needs =
                Vec::from_iter(needs.iter().filter(|need| need.database == database).cloned());
            if !needs.is_empty() {
                let cluster = Cluster::new(servers, database.name())?.any_member();
                let requests = requests.take_if(|_| database == Database::Switch);
                tasks.spawn(
                    DatabaseClient {
                        database,
                        cluster,
                        needs,
                        locals: locals.subscribe(),
                        states: state_sender.clone(),
                        requests,
                    }
                    .run(),
                );
            }
        }
        let shared =
            Arc::new(Shared { config, view: view.subscribe(), writes, flows: Default::default() });
        let (mut lock, no_chassis_warning) = (None, Once::new());
        loop {
            let state = tokio::select! {
                Some(state) = states.recv() => state,
                Some(Err(panic)) = tasks.join_next() => return Err(panic.into()),
            };
            let next = Arc::new(view.borrow().with(state));
            if next.locals.chassis.is_empty() {
                no_chassis_warning.call_once(|| {
                    tracing::warn!("waiting for Open vSwitch to have external_ids:system-id")
                });
            }
            if lock.is_none() && !next.locals.chassis.is_empty() {
                lock = Some(lock_host(&shared.config, &next.locals.chassis)?);
                tracing::info!(
                    "the agent of chassis {} runs {:?}",
                    next.locals.chassis,
                    self.names()
                );
                self.entries.iter().try_for_each(|entry| {
                    supervisor::spawn(entry.name, entry.supervise, &shared)
                })?;
                tasks.spawn(bridge::remove_disabled_extensions_flows(
                    shared.clone(),
                    next.host.bridges.clone(),
                ));
            }
            locals
                .send_if_modified(|old| std::mem::replace(old, next.locals.clone()) != next.locals);
            view.send_replace(next);
        }
    }
}

impl Default for Agent {
    fn default() -> Self {
        Self::new()
    }
}

/// Takes the lock file that allows one agent for each host. Two agents on one host would remove
/// each other's flows as stale.
fn lock_host(config: &config::agent::Agent, chassis: &str) -> Result<File> {
    let path = config.state_path.join(format!("agent-{}.lock", chassis.replace('/', "_")));
    // The folder may belong to the server's user, who must not be able to choose which file root
    // opens.
    let flags =
        OFlags::RDONLY | OFlags::CREATE | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let open = |()| Ok(File::from(rustix::fs::open(&path, flags, Mode::RUSR | Mode::WUSR)?));
    let file = fs::create_dir_all(&config.state_path).and_then(open);
    let file = file.map_err(|error| {
        format!("cannot use {}: {error}; see [DEFAULT] state_path", path.display())
    })?;
    file.try_lock().map_err(|_| {
        format!("another agent is running on this host, and holds {}", path.display())
    })?;
    Ok(file)
}
