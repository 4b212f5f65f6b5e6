//! Mirrors what OVN says of each port into its status.
//!
//! This loop has its own connections to OVN's two databases, so a long write to OVN delays no boot.
//! While either connection is down, no status changes. When both are back, every port is checked.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::retry::Retry;
use super::{Context, Error, until};
use crate::config::Config;
use crate::kinds::Port;
use crate::kinds::port::ovn::state::{self, PortStates};
use crate::kinds::port::{Observation, status};
use crate::model::Model;
use crate::ovsdb::{LastTransactionId, Session};
use crate::store::{self, Epoch};
use crate::types::Id;

/// The most ports in one commit, so that a host's worth of changes does not hold up the API.
const BATCH: usize = 1000;
const RESIGN_AFTER: Duration = Duration::from_secs(10);
/// How long a migrating port must stay unclaimed before it turns DOWN. When the source host
/// releases the port it can wipe the target's claim, which the target then makes again.
const HANDOVER_GRACE: Duration = Duration::from_secs(2);

/// The state that outlasts a connection, so that the next connection can resume.
#[derive(Default)]
struct ResumeState {
    states: PortStates,
    /// The last transaction seen in the Northbound database, and in the Southbound database.
    last_transactions: [LastTransactionId; 2],
}

pub async fn run(context: Arc<Context>, epoch: Epoch) -> Result<Infallible, Error> {
    let (mut retry, mut resume) = (Retry::new("follow port status"), ResumeState::default());
    loop {
        match mirror(&context, epoch, &mut resume, &mut retry).await {
            Err(Error::Store(store::Error::Deposed)) => return Err(Error::Deposed),
            // Resign, because another server may be able to reach what this server cannot.
            Err(error) if context.store.is_shared() && retry.failing_for() >= RESIGN_AFTER => {
                return Err(error);
            }
            Err(error) => retry.failed(error).await,
        }
    }
}

async fn mirror(
    context: &Context,
    epoch: Epoch,
    resume: &mut ResumeState,
    retry: &mut Retry,
) -> Result<Infallible, Error> {
    let ResumeState { states, last_transactions } = resume;
    // An oVirt port's status rests on the Northbound database alone.
    let cluster =
        context.southbound.as_ref().filter(|_| !context.config.dialect.bindings_are_advisory);
    let southbound = async {
        let Some(cluster) = cluster else { return Ok(None) };
        cluster.connect().await.map(Some)
    };
    let (mut northbound, mut southbound) =
        tokio::try_join!(context.northbound.connect(), southbound)?;
    if !northbound.monitor(state::northbound_requests(), &last_transactions[0]).await? {
        states.forget_northbound();
    }
    if let Some(southbound) = &mut southbound
        && !southbound.monitor(state::southbound_requests(), &last_transactions[1]).await?
    {
        states.forget_southbound();
    }
    let mut follower = context.store.follow();
    let mut dirty: BTreeSet<_> =
        follower.current().model.all::<Port>().map(|port| port.id).collect();
    let mut deadlines = BTreeMap::new();
    loop {
        let updates = northbound
            .take_updates()
            .into_iter()
            .chain(southbound.iter_mut().flat_map(Session::take_updates));
        if states.apply_updates(updates, &mut dirty) {
            context.heartbeat.notify_one();
        }
        let changed = follower.take().into_iter().flat_map(|advance| advance.keys);
        dirty.extend(changed.filter(|key| key.kind == Port::KIND).map(|key| key.id()));

        dirty.extend(deadlines.keys());
        let model = &follower.current().model;
        let mut wrong =
            with_wrong_status(std::mem::take(&mut dirty), states, model, &context.config);
        deadlines = defer_handovers(&mut wrong, &deadlines, model);
        for batch in wrong.chunks(BATCH).map(<[_]>::to_vec) {
            let config = context.config.clone();
            let observe = move |fork: &mut _| {
                batch
                    .iter()
                    .for_each(|(id, observation)| status::observe(fork, &config, *id, observation));
            };
            context.store.observe(epoch, observe).await?;
        }
        retry.succeeded();
        tokio::select! {
            changed = northbound.changed() => changed?,
            Some(changed) = async { Some(southbound.as_mut()?.changed().await) } => changed?,
            () = follower.changed() => {}
            () = until(deadlines.values().min().copied()) => {}
        }
    }
}

/// The ports among `ports` whose stored status or virtual host differs from what OVN shows.
fn with_wrong_status(
    ports: BTreeSet<Id<Port>>,
    states: &PortStates,
    model: &Model,
    config: &Config,
) -> Vec<(Id<Port>, Observation)> {
    let ports = ports.into_iter().filter_map(|id| Some((model.get(id)?, states.observation(id))));
    let wrong = ports.filter(|(port, observation)| {
        status::from_observation(port, observation, config) != port.status
            || status::virtual_host(port, observation, model) != port.virtual_host.as_deref()
    });
    wrong.map(|(port, observation)| (port.id, observation)).collect()
}

/// When each port's [`HANDOVER_GRACE`] ends.
type GraceDeadlines = BTreeMap<Id<Port>, Instant>;

/// Removes from `wrong` the ports that are within their grace period, and returns their deadlines.
fn defer_handovers(
    wrong: &mut Vec<(Id<Port>, Observation)>,
    running: &GraceDeadlines,
    model: &Model,
) -> GraceDeadlines {
    let (now, mut deadlines) = (Instant::now(), GraceDeadlines::new());
    wrong.retain(|&(id, _)| {
        let end = running.get(&id).copied().unwrap_or(now + HANDOVER_GRACE);
        let is_deferred = now < end && model.get(id).is_some_and(status::is_live_migrating);
        deadlines.extend(is_deferred.then_some((id, end)));
        !is_deferred
    });
    deadlines
}
