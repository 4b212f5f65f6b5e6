//! Runs one extension on a thread of its own, and restarts the extension whenever it fails.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{io, thread};

use tokio::sync::{Mutex, mpsc, watch};

use super::database_client::Request;
use super::view::View;
use super::{Api, Event, Extension, Result};
use crate::config;
use crate::telemetry::ErrorChain;

const MIN_BACKOFF: Duration = Duration::from_millis(100);
const MAX_BACKOFF: Duration = Duration::from_secs(10);

/// The agent's state that all extensions share.
pub(super) struct Shared {
    pub config: config::agent::Agent,
    pub view: watch::Receiver<Arc<View>>,
    /// The queue of transactions for Open vSwitch's database.
    pub writes: mpsc::Sender<Request>,
    /// This lock is held from the check of who owns a bridge's flows until the change that depends
    /// on that check.
    pub flows: Mutex<()>,
}

pub(super) fn spawn(
    name: &'static str,
    run: fn(&Arc<Shared>),
    shared: &Arc<Shared>,
) -> io::Result<()> {
    let shared = shared.clone();
    thread::Builder::new().name(name.into()).spawn(move || run(&shared)).map(drop)
}

/// Runs an extension, restarting it with backoff after each failure. Returns when the agent has
/// stopped.
pub(super) fn run<E: Extension>(shared: &Arc<Shared>) {
    let mut backoff = MIN_BACKOFF;
    loop {
        let started = Instant::now();
        let attempt = || {
            tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build()?
                .block_on(run_once::<E>(shared))
        };
        let Err(error) =
            catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|_| Err("it panicked".into()));
        if shared.view.has_changed().is_err() {
            return;
        }
        backoff = if started.elapsed() > MAX_BACKOFF {
            MIN_BACKOFF
        } else {
            MAX_BACKOFF.min(backoff * 2)
        };
        tracing::error!(
            "the extension {} has failed, and starts again in {backoff:?}: {}",
            E::NAME,
            ErrorChain(&*error)
        );
        thread::sleep(backoff);
    }
}

async fn run_once<E: Extension>(shared: &Arc<Shared>) -> Result<Infallible> {
    let (api, mut failures) = Api::new(E::NAME, E::needs(), shared.clone());
    tokio::select! {
        ended = drive::<E>(api, shared.view.clone()) => ended,
        Some(failure) = failures.recv() => Err(failure),
    }
}

async fn drive<E: Extension>(
    api: Api,
    mut views: watch::Receiver<Arc<View>>,
) -> Result<Infallible> {
    let (needs, mut extension) = (E::needs(), E::new(api.clone())?);
    extension.initialize().await?;
    views.wait_for(|view| view.satisfies(&needs)).await?;
    extension.start().await?;
    let (mut before, mut is_first) = (Arc::<View>::default(), true);
    loop {
        let view = views.borrow_and_update().clone();
        for (event, port) in changes(&before.ports, &view.ports) {
            match event {
                Event::Delete => extension.delete_port(port).await?,
                Event::Insert | Event::Update => extension.handle_port(port).await?,
            }
        }
        for need in needs.iter().filter(|need| !need.events.is_empty()) {
            let (old, new) = (before.rows(need), view.rows(need));
            for (event, row) in changes(&old, &new).filter(|(event, _)| need.events.contains(event))
            {
                extension.handle_row(event, row).await?;
            }
        }
        if std::mem::take(&mut is_first) {
            api.remove_stale_flows();
            tracing::info!("the extension {} has started", E::NAME);
        }
        before = view;
        views.changed().await?;
    }
}

/// Lists the differences between two maps as events. Deletions come first, as a new entry may have
/// taken over an address or a port number.
fn changes<'a, K: Ord, V: PartialEq>(
    old: &'a BTreeMap<K, V>,
    new: &'a BTreeMap<K, V>,
) -> impl Iterator<Item = (Event, &'a V)> {
    let gone = old
        .iter()
        .filter(|(key, _)| !new.contains_key(key))
        .map(|(_, value)| (Event::Delete, value));
    gone.chain(new.iter().filter_map(|(key, value)| match old.get(key) {
        None => Some((Event::Insert, value)),
        Some(known) => (known != value).then_some((Event::Update, value)),
    }))
}
