//! Follows the Southbound database's chassis. Every server publishes its own view of which are
//! alive. The lock holder also keeps the agent table, and removes deleted agents from OVN.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::retry::Retry;
use super::{Context, Error, until};
use crate::model::{Agent, Fork, Hosts, Kind, Model};
use crate::ovn::southbound::{self, Liveness};
use crate::ovsdb::{Bookmark, Cluster, Replica, Session};
use crate::resources::agent;
use crate::store::{Epoch, Follower};
use crate::types::Time;

/// A survey looks at every agent, however few have answered. So the answers are gathered for this
/// long for each agent, and heartbeats take the same share of a core in a cloud of any size.
const REST_PER_AGENT: Duration = Duration::from_micros(200);
const LONGEST_REST: Duration = Duration::from_secs(2);

/// The agents as they were last stored, which stands in until OVN can be asked.
pub fn stored(model: &Model) -> Hosts {
    model.agents.iter().filter(|agent| !agent.evicted).map(|agent| agent.seen.clone()).collect()
}

pub async fn run(context: Arc<Context>, southbound: Cluster) {
    let (mut retry, mut replica, bookmark) =
        (Retry::new("follow agents"), Replica::default(), Bookmark::default());
    loop {
        let Err(error) = follow(&context, &southbound, &mut replica, &bookmark, &mut retry).await;
        // The last view stands: not seeing a host is no reason to think it dead.
        context.hosts.send_modify(|_| {});
        retry.failed(error).await;
    }
}

async fn follow(
    context: &Context,
    southbound: &Cluster,
    replica: &mut Replica,
    bookmark: &Bookmark,
    retry: &mut Retry,
) -> Result<Infallible, Error> {
    let mut session = southbound.connect().await?;
    if !session.monitor(southbound::watches(), bookmark).await? {
        *replica = Replica::default();
    }
    let known = context.hosts.borrow().clone();
    let mut liveness = Liveness::new(context.config.agent_down_time, &known, Instant::now());
    let mut follower = context.store.follow();
    let mut epochs = context.epoch.subscribe();
    loop {
        replica.extend(session.take_updates());
        let hosts = Arc::new(liveness.survey(replica, Instant::now(), Time::now()));
        context.hosts.send_replace(hosts.clone());
        let epoch = *epochs.borrow_and_update();
        if let Some(epoch) = epoch {
            record_news(context, epoch, &hosts).await?;
            if evict(context, epoch, &mut session, replica, &hosts).await? {
                continue;
            }
        }
        retry.succeeded();
        session.gather(LONGEST_REST.min(REST_PER_AGENT * hosts.len() as u32)).await?;
        tokio::select! {
            changed = session.changed() => changed?,
            _ = epochs.changed() => {}
            () = agent_changed(&mut follower) => {}
            () = until(liveness.deadline) => {}
        }
    }
}

async fn record_news(context: &Context, epoch: Epoch, hosts: &Hosts) -> Result<(), Error> {
    let news = agent::news(&context.store.snapshot().model, hosts);
    if news.is_empty() {
        return Ok(());
    }
    for seen in &news {
        let state = if seen.pulse.alive { "alive" } else { "dead" };
        tracing::info!(
            id = seen.name,
            host = seen.chassis.hostname,
            "{} is {state}",
            seen.agent_type.word()
        );
    }
    let config = context.config.clone();
    let record = move |fork: &mut Fork| agent::record(fork, &config, news);
    Ok(context.store.observe(epoch, record).await?)
}

/// Finishes the deletion of one agent, and says whether there was one.
async fn evict(
    context: &Context,
    epoch: Epoch,
    session: &mut Session,
    replica: &Replica,
    hosts: &Hosts,
) -> Result<bool, Error> {
    let snapshot = context.store.snapshot();
    let Some(&Agent { id, ref seen, .. }) =
        snapshot.model.agents.iter().find(|agent| agent.evicted)
    else {
        return Ok(false);
    };
    session.transact(&southbound::evict(seen, hosts, replica)).await??;
    context.store.observe(epoch, move |fork| fork.remove(id)).await?;
    Ok(true)
}

async fn agent_changed(follower: &mut Follower) {
    while !follower
        .take()
        .is_some_and(|advance| advance.keys.iter().any(|key| key.kind == Kind::Agent))
    {
        follower.changed().await;
    }
}
