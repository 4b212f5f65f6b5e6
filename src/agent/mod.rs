//! The host agent, and what its extensions are written against.
//!
//! An extension implements [`Extension`]. An agent with extensions of its own is a program whose
//! `main` is `Agent::new().with::<Mine>().main()`; `examples/smtp_guard.rs` is one.

mod api;
mod bridge;
mod extension;
mod heartbeat;
mod host;
mod link;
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
pub use extension::{Error, Extension, Result};
pub use host::Port;
use link::Link;
pub use need::{Database, Event, Local, Need, Row};
use supervisor::Shared;
use view::View;

/// The extensions that `[agent] extensions` can choose from.
pub struct Agent {
    entries: Vec<Entry>,
}

struct Entry {
    name: &'static str,
    needs: fn() -> Vec<Need>,
    supervise: fn(&Arc<Shared>),
}

impl Agent {
    /// An agent that has `metadata` and `metering`.
    pub fn new() -> Self {
        Self { entries: Vec::new() }.with::<metadata::Metadata>().with::<metering::Metering>()
    }

    /// Adds an extension, in the place of any other of its name.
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

    /// Runs until it is dropped. It undoes nothing as it ends, so a restart disturbs no guest.
    pub(crate) async fn run(mut self, config: config::agent::Agent) -> Result {
        config.unknown.log();
        self.entries.retain(|entry| config.extensions.contains_key(entry.name));
        let needs = Vec::from_iter(
            host::needs()
                .into_iter()
                .chain(heartbeat::needs())
                .chain(self.entries.iter().flat_map(|entry| (entry.needs)())),
        );
        let (view, locals) =
            (watch::Sender::new(Arc::<View>::default()), watch::Sender::new(Arc::default()));
        let ((report, mut reports), (writes, requests)) = (mpsc::channel(1), mpsc::channel(1));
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
                    Link {
                        database,
                        cluster,
                        needs,
                        locals: locals.subscribe(),
                        report: report.clone(),
                        requests,
                    }
                    .run(),
                );
            }
        }
        let shared =
            Arc::new(Shared { config, view: view.subscribe(), writes, flows: Default::default() });
        let (mut lock, nameless) = (None, Once::new());
        loop {
            let report = tokio::select! {
                Some(report) = reports.recv() => report,
                Some(Err(panic)) = tasks.join_next() => return Err(panic.into()),
            };
            let next = Arc::new(view.borrow().with(report));
            if next.locals.chassis.is_empty() {
                nameless.call_once(|| {
                    tracing::warn!("waiting for Open vSwitch to have external_ids:system-id")
                });
            }
            if lock.is_none() && !next.locals.chassis.is_empty() {
                lock = Some(claim_host(&shared.config, &next.locals.chassis)?);
                tracing::info!(
                    "the agent of chassis {} runs {:?}",
                    next.locals.chassis,
                    self.names()
                );
                self.entries.iter().try_for_each(|entry| {
                    supervisor::spawn(entry.name, entry.supervise, &shared)
                })?;
                tasks.spawn(bridge::sweep_retired(shared.clone(), next.host.bridges.clone()));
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

/// Two agents on one host would take each other's flows for stale ones.
fn claim_host(config: &config::agent::Agent, chassis: &str) -> Result<File> {
    let path = config.state_path.join(format!("agent-{}.lock", chassis.replace('/', "_")));
    // The folder may be the server's, whose user must not choose what root opens.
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
