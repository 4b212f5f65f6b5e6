//! Keeps an empty, old or foreign store from wiping a live network.

use std::sync::Arc;

use uuid::Uuid;

use super::{Context, Error, adoption};
use crate::config::Config;
use crate::ovn::Northbound;
use crate::ovn::guard::{self, Author, Stamp};
use crate::store::Snapshot;

/// Why a store may not write to OVN.
pub struct Objection {
    pub reason: String,
    /// The rows are nucleon's, so an operator may give them to this store.
    pub can_be_overruled: bool,
}

/// Passes, with the snapshot that it judged, if what is in OVN came from this store's past.
/// Otherwise it halts the service.
pub async fn check(
    Context { store, config, .. }: &Context,
    northbound: &Northbound,
) -> Result<Arc<Snapshot>, Error> {
    let snapshot = store.refresh().await?;
    let logged = match stamp(northbound) {
        Some(stamp) => store.commit_at(stamp.sequence).await?,
        None => None,
    };
    let reason = objection(config, &snapshot, northbound, logged).map(|it| it.reason);
    store.halt(reason.as_deref()).await?;
    reason.map_or(Ok(snapshot), |reason| Err(Error::Halted(reason)))
}

pub fn stamp(northbound: &Northbound) -> Option<Stamp> {
    if let Author::Nucleon(stamp) = guard::author(northbound) { Some(stamp) } else { None }
}

/// `logged` is the id that the store's log has for the commit of the [`stamp`].
pub fn objection(
    config: &Config,
    snapshot: &Snapshot,
    northbound: &Northbound,
    logged: Option<Uuid>,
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
        // Only a worker that has passed here trims the log, so a commit that is too old for
        // it was ours.
        Author::Nucleon(stamp) => {
            let is_unknown =
                stamp.sequence > ours.sequence || logged.is_some_and(|id| id != stamp.commit);
            is_unknown.then(|| mismatch("a later state of this store"))
        }
    }
}
