//! Waits for the lock, takes over, and runs the lock holder's loops until the lock is lost.

use std::convert::Infallible;
use std::sync::Arc;

use tokio::task::JoinSet;
use uuid::Uuid;

use super::retry::Retry;
use super::writer::Writer;
use super::{
    Context, Error, Progress, adoption, bandwidth, election, neutron, outbox, restore_guard,
    scheduling, status,
};
use crate::kinds::network::metadata;
use crate::ovn::Northbound;
use crate::ovn::guard::{Fence, LOCK, store_lock};
use crate::ovsdb::{LastTransactionId, Session};
use crate::store::Applied;

/// The replica that one term as lock holder leaves to the next. After a Raft election, the next
/// term often starts moments later.
#[derive(Default)]
struct ResumeState {
    northbound: Northbound,
    last_transaction: LastTransactionId,
}

pub async fn run(context: Arc<Context>) {
    let (mut retry, mut resume) = (Retry::new("write to OVN"), ResumeState::default());
    loop {
        let Err(error) = term(&context, &mut resume, &mut retry).await;
        context.epoch.send_replace(None);
        context.progress.send_replace(Progress::Idle);
        retry.failed(error).await;
    }
}

/// Runs one term as lock holder, until any part of it fails. Dropping the session frees the locks.
async fn term(
    context: &Arc<Context>,
    resume: &mut ResumeState,
    retry: &mut Retry,
) -> Result<Infallible, Error> {
    // OVSDB has one thread, and sending us a large cloud would delay the restore guard's query.
    context.checked().await;
    let mut session = context.northbound.connect().await?;
    let mut heartbeats = JoinSet::new();
    let mut has_stolen = false;
    if context.store.is_shared() {
        has_stolen = election::stand_by(context, &mut session, retry).await?;
        heartbeats.spawn(election::send_heartbeats(context.clone()));
    }
    let hold = async {
        if !has_stolen {
            acquire_lock(context, &mut session).await?;
        }
        session.steal_lock(&store_lock(context.store.snapshot().head.stamp.store)).await?;
        hold(context, session, resume, retry).await
    };
    tokio::select! {
        ended = hold => ended,
        Some(ended) = heartbeats.join_next() => ended?,
    }
}

async fn acquire_lock(context: &Context, session: &mut Session) -> Result<(), Error> {
    session.request_lock(LOCK).await?;
    if !session.holds(LOCK) {
        tracing::info!("another client holds {LOCK}: standing by");
        context.progress.send_replace(Progress::Blocked);
        while !session.holds(LOCK) {
            session.changed().await?;
        }
        context.progress.send_replace(Progress::Idle);
    }
    Ok(())
}

/// Takes over OVN and runs the lock holder's loops. The order matters: nothing is read before the
/// lock is ours, nothing is written before the restore guard has passed, and the previous holder is
/// fenced in SQL before it is fenced in OVN.
async fn hold(
    context: &Arc<Context>,
    mut session: Session,
    resume: &mut ResumeState,
    retry: &mut Retry,
) -> Result<Infallible, Error> {
    let ResumeState { northbound, last_transaction } = resume;
    super::monitor_northbound(&mut session, northbound, last_transaction).await?;
    let checked = restore_guard::check(context, northbound).await?;
    let site = adoption::due(&context.config, &checked.model, northbound);
    if let Some(site) = site {
        adoption::save_copy(context, site, &mut session).await?;
    }
    let epoch = context.store.raise_epoch().await?;
    let (fence, operations) = Fence::acquire(northbound, Uuid::new_v4());
    session.transact(&operations).await??;
    if let Some(site) = site {
        adoption::adopt(context, site, &mut session, northbound, &fence, epoch).await?;
    }
    adoption::finish(context, epoch).await?;
    let config = context.config.clone();
    context.store.observe(epoch, move |fork| metadata::ensure_all_ports(fork, &config)).await?;

    retry.succeeded();
    tracing::info!("holding {LOCK}: this server writes to OVN");
    context.epoch.send_replace(Some(epoch));
    context.progress.send_replace(Progress::Applied(Applied::default()));
    let mut loops = JoinSet::new();
    loops.spawn(status::run(context.clone(), epoch));
    outbox::spawn(&mut loops, context, epoch);
    loops.spawn(scheduling::run(context.clone()));
    loops.spawn(bandwidth::run(context.clone()));
    loops.spawn(neutron::run(context.clone(), epoch));
    tokio::select! {
        ended = Writer::new(context, session, northbound, fence, epoch, &checked)?.run() => ended,
        Some(ended) = loops.join_next() => ended?,
        () = context.store.deposed(epoch) => Err(Error::Deposed),
    }
}
