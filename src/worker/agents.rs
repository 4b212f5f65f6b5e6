//! Follows the chassis in the Southbound database. Every server publishes its own view of which
//! chassis are alive, and which gateways they carry. The lock holder also updates the agent table, and removes deleted agents from
//! OVN.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::retry::Retry;
use super::{Context, Error, until};
use crate::kinds::Agent;
use crate::kinds::agent::southbound::{self, LivenessTracker};
use crate::kinds::agent::{self};
use crate::kinds::router::ovn::claims;
use crate::model::{Fork, Hosts, Model};
use crate::ovsdb::{Cluster, LastTransactionId, Replica, Session};
use crate::store::{Epoch, Follower};
use crate::telemetry::ErrorLog;
use crate::types::{Time, Word};

/// How long heartbeats are gathered before a survey, per agent. A survey looks at every agent,
/// however few have answered, so this keeps its share of a core the same in a cloud of any size.
const PAUSE_PER_AGENT: Duration = Duration::from_micros(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
const RETRY_EVICTION: Duration = Duration::from_secs(30);

/// The agents as they were last stored. This view is used until OVN can be read.
pub fn stored(model: &Model) -> Hosts {
    model.all::<Agent>().filter(|agent| !agent.evicted).map(|agent| agent.state.clone()).collect()
}

/// The state that outlasts a connection to the Southbound database.
struct ResumeState {
    replica: Replica,
    last_transaction: LastTransactionId,
    liveness: LivenessTracker,
    /// When to try again to remove deleted agents, if the Southbound database has refused to.
    eviction_due: Option<Instant>,
    eviction_errors: ErrorLog,
}

pub async fn run(context: Arc<Context>, southbound: Cluster) {
    let fresh_liveness = || {
        LivenessTracker::new(
            context.config.agent_down_time,
            &context.hosts.borrow(),
            Instant::now(),
        )
    };
    let mut retry = Retry::new("follow agents");
    let mut resume = ResumeState {
        replica: Replica::default(),
        last_transaction: LastTransactionId::default(),
        liveness: fresh_liveness(),
        eviction_due: None,
        eviction_errors: ErrorLog::default(),
    };
    loop {
        let error = match southbound.connect().await {
            Ok(session) => {
                let Err(error) = follow(&context, session, &mut resume, &mut retry).await;
                error
            }
            // Hosts cannot answer while the database is down, so their timeouts start again.
            Err(error) => {
                resume.liveness = fresh_liveness();
                error.into()
            }
        };
        // Keep the last view: not seeing a host is no reason to think it dead.
        context.hosts.send_modify(|_| {});
        retry.failed(error).await;
    }
}

async fn follow(
    context: &Context,
    mut session: Session,
    resume: &mut ResumeState,
    retry: &mut Retry,
) -> Result<Infallible, Error> {
    let mut requests = southbound::monitor_requests();
    requests.push(claims::monitor_request());
    if !session.monitor(requests, &resume.last_transaction).await? {
        resume.replica = Replica::default();
    }
    let mut follower = context.store.follow();
    let mut epochs = context.epoch.subscribe();
    let mut gateway_claims = None;
    loop {
        let updates = session.take_updates();
        gateway_claims.take_if(|_| updates.iter().any(|update| update.table == claims::BINDING));
        resume.replica.extend(updates);
        let mut hosts = resume.liveness.update(&resume.replica, Instant::now(), Time::now());
        hosts
            .gateway_claims
            .clone_from(gateway_claims.get_or_insert_with(|| claims::read(&resume.replica)));
        let hosts = Arc::new(hosts);
        context.hosts.send_replace(hosts.clone());
        resume.eviction_due.take_if(|due| *due <= Instant::now());
        let epoch = *epochs.borrow_and_update();
        if let Some(epoch) = epoch {
            record_changes(context, epoch, &hosts).await?;
            if evict(context, epoch, &mut session, resume, &hosts).await? {
                continue;
            }
        }
        retry.succeeded();
        session.receive_for(LONGEST_PAUSE.min(PAUSE_PER_AGENT * hosts.len() as u32)).await?;
        tokio::select! {
            changed = session.changed() => changed?,
            _ = epochs.changed() => {}
            () = agent_changed(&mut follower) => {}
            () = until(resume.liveness.deadline) => {}
            () = until(resume.eviction_due) => {}
        }
    }
}

async fn record_changes(context: &Context, epoch: Epoch, hosts: &Hosts) -> Result<(), Error> {
    let changes = agent::changed_states(&context.store.snapshot().model, hosts);
    if changes.is_empty() {
        return Ok(());
    }
    for state in &changes {
        let condition = if state.liveness.alive { "alive" } else { "dead" };
        tracing::info!(
            id = state.name,
            host = state.chassis.hostname,
            "{} is {condition}",
            state.agent_type.word()
        );
    }
    let config = context.config.clone();
    let record = move |fork: &mut Fork| agent::store_states(fork, &config, changes);
    Ok(context.store.observe(epoch, record).await?)
}

/// Finishes the deletion of each deleted agent, and says whether OVN has changed.
///
/// The database may refuse, as it does under RBAC. A live agent is then listed again, since it
/// would have registered again anyway. A dead agent stays hidden, and its removal is retried later.
async fn evict(
    context: &Context,
    epoch: Epoch,
    session: &mut Session,
    resume: &mut ResumeState,
    hosts: &Hosts,
) -> Result<bool, Error> {
    let (snapshot, is_backing_off) = (context.store.snapshot(), resume.eviction_due.is_some());
    for &Agent { id, ref state, .. } in snapshot.model.all::<Agent>().filter(|agent| agent.evicted)
    {
        let operations = southbound::evict(state, hosts, &resume.replica);
        let is_alive = hosts.get(&state.name).is_some_and(|state| state.liveness.alive);
        if is_backing_off && !is_alive && !operations.is_empty() {
            continue;
        }
        let Err(refusal) = session.transact(&operations).await? else {
            context.store.observe(epoch, move |fork| fork.delete(id)).await?;
            return Ok(true);
        };
        resume.eviction_due = Some(Instant::now() + RETRY_EVICTION);
        let what = "cannot remove a deleted agent's chassis; use `ovn-sbctl chassis-del`";
        resume.eviction_errors.report(what, &refusal);
        if refusal.is_read_only() && !is_backing_off {
            // The next connection prefers another server, which may be the active one of a pair.
            return Err(refusal.into());
        }
        if is_alive {
            let config = context.config.clone();
            context.store.observe(epoch, move |fork| agent::reinstate(fork, &config, id)).await?;
        }
    }
    Ok(false)
}

pub(super) async fn agent_changed(follower: &mut Follower) {
    while !follower
        .take()
        .is_some_and(|advance| advance.keys.iter().any(|key| key.kind == Agent::KIND))
    {
        follower.changed().await;
    }
}
