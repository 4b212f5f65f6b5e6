//! Keeps an empty, old or foreign store from wiping a live network, and from being served.
//!
//! The worker checks the store before writing to OVN. But the lock may take long to get, or be held
//! by another program, so each server also checks the store before answering requests from it.

use std::sync::Arc;

use super::retry::Retry;
use super::{Context, Error, adoption};
use crate::config::Config;
use crate::kinds::{Network, NeutronCloud};
use crate::ovn::guard::{self, Author, Stamp};
use crate::ovn::{Northbound, Table};
use crate::ovsdb::{self, LastTransactionId, Replica, Session};
use crate::store::Snapshot;
use crate::types::OvnFeature;

/// Why a store may not write to OVN.
pub struct GuardFailure {
    pub reason: String,
    /// Whether an operator may give OVN's rows to this store, which needs them to be nucleon's.
    pub can_be_forced: bool,
}

/// Checks the store at start-up, and again whenever the store is reloaded, as after a restore.
pub async fn run(context: Arc<Context>) {
    let mut retry = Retry::new("compare the store with OVN");
    loop {
        let loads = context.store.snapshot().loads();
        let release_requests = || context.checked_loads.send_replace(Some(loads));
        let outcome = match context.connect_and_note_features().await {
            Ok(session) => halt_on_failure(&context, session).await,
            Err(error) => {
                // The API works while OVN is down, and the store is checked when OVN returns.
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

/// Halts the service if the store fails the check. Only the worker lifts a halt, in [`check`].
async fn halt_on_failure(context: &Context, mut session: Session) -> Result<(), Error> {
    // A large cloud's rows take seconds to read, and the stamp alone settles the usual case.
    // But a trial that created nothing also leaves a stamp, beside rows that are another program's.
    let snapshot = context.store.snapshot();
    if snapshot.model.all::<Network>().next().is_some()
        && snapshot.model.neutron_cloud().and_then(NeutronCloud::why_not_served).is_none()
        && let Some(stamp) = read_stamp(&mut session).await?
        && stamp.store == snapshot.head.stamp.store
        && context.store.has_in_history(stamp).await?
    {
        return Ok(());
    }
    drop(session);
    let northbound = super::read_northbound(&mut context.northbound.connect().await?).await?;
    if let (_, Some(failure)) = examine(context, &northbound).await? {
        context.store.halt(Some(&failure.reason)).await?;
    }
    Ok(())
}

async fn read_stamp(session: &mut Session) -> Result<Option<Stamp>, Error> {
    session.monitor(guard::monitor_requests(), &LastTransactionId::default()).await?;
    let mut global = Replica::default();
    global.extend(session.take_updates());
    Ok(guard::stamp_in(&global))
}

/// The worker's check. Returns the checked snapshot if OVN's rows came from this store's history,
/// and otherwise halts the service.
pub async fn check(context: &Context, northbound: &Northbound) -> Result<Arc<Snapshot>, Error> {
    let (snapshot, failure) = examine(context, northbound).await?;
    let reason = failure.map(|failure| failure.reason);
    context.store.halt(reason.as_deref()).await?;
    reason.map_or(Ok(snapshot), |reason| Err(Error::Halted(reason)))
}

/// Checks a fresh snapshot of the store. `northbound` was read earlier, so it cannot hold a commit
/// that is newer than the snapshot.
async fn examine(
    Context { store, config, .. }: &Context,
    northbound: &Northbound,
) -> Result<(Arc<Snapshot>, Option<GuardFailure>), Error> {
    let snapshot = store.refresh().await?;
    let is_stamp_in_history = match stamp(northbound) {
        Some(stamp) => store.has_in_history(stamp).await?,
        None => false,
    };
    let failure = evaluate(config, &snapshot, northbound, is_stamp_in_history);
    Ok((snapshot, failure))
}

pub fn stamp(northbound: &Northbound) -> Option<Stamp> {
    if let Author::Nucleon(stamp) = guard::author(northbound) { Some(stamp) } else { None }
}

/// Decides whether the store may write to OVN, and returns the reason if not. `is_stamp_in_history`
/// says whether the store has made the commit that OVN's [`stamp`] names.
pub fn evaluate(
    config: &Config,
    snapshot: &Snapshot,
    northbound: &Northbound,
    is_stamp_in_history: bool,
) -> Option<GuardFailure> {
    let ours = snapshot.head.stamp;
    let unforceable =
        |reason: &str| Some(GuardFailure { reason: reason.into(), can_be_forced: false });
    let mismatch = |source: &str| GuardFailure {
        reason: format!(
            "OVN was written from {source}; check [database] connection, or to make OVN follow \
             this store and lose the difference, run `nucleon sync force`"
        ),
        can_be_forced: true,
    };
    if let Some(reason) = snapshot.model.neutron_cloud().and_then(NeutronCloud::why_not_served) {
        return unforceable(reason);
    }
    if !config.dialect.bindings_are_advisory && !northbound.has(OvnFeature::SeveralChassis) {
        return unforceable(&OvnFeature::SeveralChassis.shortfall());
    }
    // The oVirt engine would believe an empty list, and remove every network.
    if let Some(site) = adoption::due(config, &snapshot.model, northbound) {
        let is_empty = northbound.rows(Table::Switch).next().is_none();
        let copy = adoption::copy_of_another_store(site, ours.store).filter(|_| is_empty)?;
        return unforceable(&format!(
            "OVN and the store are both empty, but {} shows that another store served this site; \
             restore that store, or remove the file to begin anew",
            copy.display()
        ));
    }
    match guard::author(northbound) {
        Author::Nobody | Author::Nucleon(_) if config.ovirt.is_some() && ours.sequence == 0 => {
            unforceable(
                "OVN was written from another store, and this one is empty; restore that store",
            )
        }
        Author::Nobody => None,
        Author::Ovirt if config.ovirt.is_some() => unforceable(
            "OVN holds rows that ovirt-provider-ovn wrote, and only a new store can adopt them",
        ),
        Author::Ovirt => {
            unforceable("OVN holds rows that ovirt-provider-ovn wrote; --ovirt adopts them")
        }
        Author::Neutron => {
            unforceable("OVN holds rows that Neutron wrote; `nucleon import neutron` adopts them")
        }
        Author::Other(name) => unforceable(&format!("OVN holds rows that {name} wrote")),
        Author::Nucleon(stamp) if stamp.store != ours.store => Some(mismatch("another store")),
        Author::Nucleon(_) if is_stamp_in_history => None,
        Author::Nucleon(_) => Some(mismatch("a later state of this store")),
    }
}
