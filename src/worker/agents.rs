//! Follows the Southbound database's chassis. Every server publishes its own view of which are
//! alive. The lock holder also keeps the agent table, and removes deleted agents from OVN.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::retry::Retry;
use super::{Context, Error, until};
use crate::kinds::Agent;
use crate::kinds::agent::southbound::{self, LivenessTracker};
use crate::kinds::agent::{self};
use crate::model::{Fork, Hosts, Model};
use crate::ovsdb::{Cluster, LastTransactionId, Replica, Session};
use crate::store::{Epoch, Follower};
use crate::telemetry::ErrorLog;
use crate::types::{Time, Word};

/// A survey looks at every agent, however few have answered. So the answers are gathered for this
/// long for each agent, and heartbeats take the same share of a core in a cloud of any size.
const REST_PER_AGENT: Duration = Duration::from_micros(200);
const LONGEST_REST: Duration = Duration::from_secs(2);
const RETRY_EVICTION: Duration = Duration::from_secs(30);

/// The agents as they were last stored, which stands in until OVN can be asked.
pub fn stored(model: &Model) -> Hosts {
    model.all::<Agent>().filter(|agent| !agent.evicted).map(|agent| agent.state.clone()).collect()
}

/// What outlasts a connection.
struct Memory {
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
    let mut memory = Memory {
        replica: Replica::default(),
        last_transaction: LastTransactionId::default(),
        liveness: fresh_liveness(),
        eviction_due: None,
        eviction_errors: ErrorLog::default(),
    };
    loop {
        let error = match southbound.connect().await {
            Ok(session) => {
                let Err(error) = follow(&context, session, &mut memory, &mut retry).await;
                error
            }
            // Hosts cannot answer while the database is away, so their time starts anew.
            Err(error) => {
                memory.liveness = fresh_liveness();
                error.into()
            }
        };
        // The last view stands: not seeing a host is no reason to think it dead.
        context.hosts.send_modify(|_| {});
        retry.failed(error).await;
    }
}

async fn follow(
    context: &Context,
    mut session: Session,
    memory: &mut Memory,
    retry: &mut Retry,
) -> Result<Infallible, Error> {
    if !session.monitor(southbound::monitor_requests(), &memory.last_transaction).await? {
        memory.replica = Replica::default();
    }
    let mut follower = context.store.follow();
    let mut epochs = context.epoch.subscribe();
    loop {
        memory.replica.extend(session.take_updates());
        let hosts = Arc::new(memory.liveness.survey(&memory.replica, Instant::now(), Time::now()));
        context.hosts.send_replace(hosts.clone());
        memory.eviction_due.take_if(|due| *due <= Instant::now());
        let epoch = *epochs.borrow_and_update();
        if let Some(epoch) = epoch {
            record_news(context, epoch, &hosts).await?;
            if evict(context, epoch, &mut session, memory, &hosts).await? {
                continue;
            }
        }
        retry.succeeded();
        session.receive_for(LONGEST_REST.min(REST_PER_AGENT * hosts.len() as u32)).await?;
        tokio::select! {
            changed = session.changed() => changed?,
            _ = epochs.changed() => {}
            () = agent_changed(&mut follower) => {}
            () = until(memory.liveness.deadline) => {}
            () = until(memory.eviction_due) => {}
        }
    }
}

async fn record_news(context: &Context, epoch: Epoch, hosts: &Hosts) -> Result<(), Error> {
    let news = agent::news(&context.store.snapshot().model, hosts);
    if news.is_empty() {
        return Ok(());
    }
    for state in &news {
        let condition = if state.liveness.alive { "alive" } else { "dead" };
        tracing::info!(
            id = state.name,
            host = state.chassis.hostname,
            "{} is {condition}",
            state.agent_type.word()
        );
    }
    let config = context.config.clone();
    let record = move |fork: &mut Fork| agent::record(fork, &config, news);
    Ok(context.store.observe(epoch, record).await?)
}

/// Finishes the deletion of each deleted agent, and says whether OVN has changed.
///
/// The database may refuse, as it does under RBAC. A live agent is then listed again, as it would
/// have registered anew anyway. A dead one stays hidden, and is tried again later.
async fn evict(
    context: &Context,
    epoch: Epoch,
    session: &mut Session,
    memory: &mut Memory,
    hosts: &Hosts,
) -> Result<bool, Error> {
    let (snapshot, is_resting) = (context.store.snapshot(), memory.eviction_due.is_some());
    for &Agent { id, ref state, .. } in snapshot.model.all::<Agent>().filter(|agent| agent.evicted)
    {
        let operations = southbound::evict(state, hosts, &memory.replica);
        let is_alive = hosts.get(&state.name).is_some_and(|state| state.liveness.alive);
        if is_resting && !is_alive && !operations.is_empty() {
            continue;
        }
        let Err(refusal) = session.transact(&operations).await? else {
            context.store.observe(epoch, move |fork| fork.delete(id)).await?;
            return Ok(true);
        };
        memory.eviction_due = Some(Instant::now() + RETRY_EVICTION);
        let what = "cannot remove a deleted agent's chassis; use `ovn-sbctl chassis-del`";
        memory.eviction_errors.report(what, &refusal);
        if refusal.is_read_only() && !is_resting {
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

async fn agent_changed(follower: &mut Follower) {
    while !follower
        .take()
        .is_some_and(|advance| advance.keys.iter().any(|key| key.kind == Agent::KIND))
    {
        follower.changed().await;
    }
}
