//! Waits for the lock, takes over, and runs the holder's loops until it is lost.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::sync::Arc;

use tokio::task::JoinSet;
use uuid::Uuid;

use super::retry::Retry;
use super::writer::Writer;
use super::{Context, Error, Progress, outbox, restore_guard, status};
use crate::ovn::guard::{Fence, LOCK};
use crate::ovn::{NORTHBOUND, Northbound};
use crate::ovsdb::Session;
use crate::resources::network::metadata;

pub async fn run(context: Arc<Context>) {
    let mut retry = Retry::new("write to OVN");
    loop {
        let Err(error) = term(&context, &mut retry).await;
        context.progress.send_replace(Progress::Idle);
        context.epoch.send_replace(None);
        retry.failed(error).await;
    }
}

/// The order matters. Nothing is read before the lock is ours, nothing is written before the
/// guard has passed, and the old holder is fenced in SQL before it is in OVN.
async fn term(context: &Arc<Context>, retry: &mut Retry) -> Result<Infallible, Error> {
    let mut session = acquire_lock(context).await?;
    session.monitor(Northbound::watches()).await?;
    let (mut northbound, mut dirty) = (Northbound::default(), BTreeSet::new());
    session.take_updates().into_iter().for_each(|update| northbound.apply(update, &mut dirty));
    restore_guard::check(&context.store, &northbound).await?;
    let epoch = context.store.raise_epoch().await?;
    let (fence, operations) = Fence::raise(&northbound, Uuid::new_v4());
    session.transact(&operations).await??;
    let config = context.config.clone();
    context.store.observe(epoch, move |fork| metadata::provide_all(fork, &config)).await?;

    retry.succeeded();
    tracing::info!("holding {LOCK}: this server writes to OVN");
    context.epoch.send_replace(Some(epoch));
    context.progress.send_replace(Progress::Applied(-1));
    // The first to end takes the others with it, and the session takes the lock.
    let mut loops = JoinSet::new();
    loops.spawn(Writer::new(context.clone(), session, northbound, dirty, fence).run());
    loops.spawn(status::run(context.clone(), epoch));
    loops.spawn(outbox::run(context.clone(), epoch));
    loops.join_next().await.ok_or(Error::Deposed)??
}

async fn acquire_lock(context: &Context) -> Result<Session, Error> {
    let mut session = Session::connect(&context.config.ovn.northbound, NORTHBOUND).await?;
    session.request_lock(LOCK).await?;
    if !session.has_lock() {
        tracing::info!("another client holds {LOCK}: standing by");
        context.progress.send_replace(Progress::Idle);
    }
    while !session.has_lock() {
        session.changed().await?;
    }
    Ok(session)
}
