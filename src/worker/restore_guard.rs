//! Keeps an empty, old or foreign store from wiping a live network, and from being served.
//!
//! The worker judges the store before it writes to OVN. But the lock may be long in coming, or be
//! another program's, so each server also judges the store before it answers from it.

use std::sync::Arc;

use super::retry::Retry;
use super::{Context, Error, adoption};
use crate::config::Config;
use crate::kinds::Network;
use crate::ovn::Northbound;
use crate::ovn::guard::{self, Author, Stamp};
use crate::ovsdb::{self, LastTransactionId, Replica, Session};
use crate::store::Snapshot;

/// Why a store may not write to OVN.
pub struct Objection {
    pub reason: String,
    /// The rows are nucleon's, so an operator may give them to this store.
    pub can_be_overruled: bool,
}

/// Judges the store at the start, and again whenever it is loaded anew, as after a restore.
pub async fn run(context: Arc<Context>) {
    let mut retry = Retry::new("compare the store with OVN");
    loop {
        let loads = context.store.snapshot().loads();
        let release_requests = || context.judged_loads.send_replace(Some(loads));
        let outcome = match context.northbound.connect().await {
            Ok(session) => judge(&context, session).await,
            Err(error) => {
                // The API works through an outage of OVN, and the store is judged when OVN returns.
                release_requests();
                Err(error.into())
            }
        };
        match outcome {
            // An OVN whose schema is too old is never written to, and the worker reports it.
            Ok(()) | Err(Error::Ovsdb(ovsdb::Error::Missing(_))) => {
                retry.succeeded();
                release_requests();
                context.store.reloaded(loads).await;
            }
            Err(error) => retry.failed(error).await,
        }
    }
}

/// Halts the service if the guard objects. It never lifts a halt: that is for the worker.
async fn judge(context: &Context, mut session: Session) -> Result<(), Error> {
    // A large cloud's rows take seconds to read, and the stamp alone settles the usual case.
    // But a trial that created nothing also leaves a stamp, beside rows that are another program's.
    let snapshot = context.store.snapshot();
    if snapshot.model.all::<Network>().next().is_some()
        && let Some(stamp) = read_stamp(&mut session).await?
        && stamp.store == snapshot.head.stamp.store
        && context.store.has_in_history(stamp).await?
    {
        return Ok(());
    }
    drop(session);
    let northbound = super::read_northbound(&mut context.northbound.connect().await?).await?;
    if let (_, Some(objection)) = examine(context, &northbound).await? {
        context.store.halt(Some(&objection.reason)).await?;
    }
    Ok(())
}

async fn read_stamp(session: &mut Session) -> Result<Option<Stamp>, Error> {
    session.monitor(guard::monitor_requests(), &LastTransactionId::default()).await?;
    let mut global = Replica::default();
    global.extend(session.take_updates());
    Ok(guard::stamp_in(&global))
}

/// For the worker. Passes, with the snapshot that it judged, if what is in OVN came from this
/// store's past. Otherwise it halts the service.
pub async fn check(context: &Context, northbound: &Northbound) -> Result<Arc<Snapshot>, Error> {
    let (snapshot, objection) = examine(context, northbound).await?;
    let reason = objection.map(|objection| objection.reason);
    context.store.halt(reason.as_deref()).await?;
    reason.map_or(Ok(snapshot), |reason| Err(Error::Halted(reason)))
}

/// OVN has been read first, so it cannot hold a commit that the store had yet to make.
async fn examine(
    Context { store, config, .. }: &Context,
    northbound: &Northbound,
) -> Result<(Arc<Snapshot>, Option<Objection>), Error> {
    let snapshot = store.refresh().await?;
    let is_from_our_past = match stamp(northbound) {
        Some(stamp) => store.has_in_history(stamp).await?,
        None => false,
    };
    let objection = objection(config, &snapshot, northbound, is_from_our_past);
    Ok((snapshot, objection))
}

pub fn stamp(northbound: &Northbound) -> Option<Stamp> {
    if let Author::Nucleon(stamp) = guard::author(northbound) { Some(stamp) } else { None }
}

/// `is_from_our_past` says whether the store has made the commit of the [`stamp`].
pub fn objection(
    config: &Config,
    snapshot: &Snapshot,
    northbound: &Northbound,
    is_from_our_past: bool,
) -> Option<Objection> {
    let ours = snapshot.head.stamp;
    let firm = |reason: &str| Some(Objection { reason: reason.into(), can_be_overruled: false });
    let mismatch = |source: &str| Objection {
        reason: format!(
            "OVN was written from {source}; check [database] connection, or to make OVN follow \
             this store and lose the difference, run `nucleon sync force`"
        ),
        can_be_overruled: true,
    };
    match guard::author(northbound) {
        _ if adoption::due(config, &snapshot.model, northbound).is_some() => None,
        // The engine would take an empty list at its word, and remove every network.
        Author::Nobody | Author::Nucleon(_) if config.ovirt.is_some() && ours.sequence == 0 => {
            firm("OVN was written from another store, and this one is empty; restore that store")
        }
        Author::Nobody => None,
        Author::Ovirt if config.ovirt.is_some() => firm(
            "OVN holds rows that ovirt-provider-ovn wrote, and only a new store can adopt them",
        ),
        Author::Ovirt => firm("OVN holds rows that ovirt-provider-ovn wrote; --ovirt adopts them"),
        Author::Other(name) => firm(&format!("OVN holds rows that {name} wrote")),
        Author::Nucleon(stamp) if stamp.store != ours.store => Some(mismatch("another store")),
        Author::Nucleon(_) if is_from_our_past => None,
        Author::Nucleon(_) => Some(mismatch("a later state of this store")),
    }
}
