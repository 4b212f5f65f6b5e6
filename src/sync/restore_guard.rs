//! Keeps an empty, old or foreign store from wiping a live network.

use std::sync::Arc;

use super::{Context, Error, adoption};
use crate::ovn::Northbound;
use crate::ovn::guard::{self, Author, STAMP};
use crate::store::Snapshot;

/// Passes, with the snapshot that it judged, if what is in OVN came from this store's past.
/// Otherwise it halts the service.
pub async fn check(
    Context { store, config, .. }: &Context,
    northbound: &Northbound,
) -> Result<Arc<Snapshot>, Error> {
    let snapshot = store.refresh().await?;
    let ours = snapshot.head.stamp;
    let reason = match guard::author(northbound) {
        _ if adoption::due(config, &snapshot.model, northbound).is_some() => None,
        // The engine would take an empty list at its word, and remove every network.
        Author::Nobody | Author::Nucleon(_) if config.ovirt.is_some() && ours.sequence == 0 => {
            Some(
                "OVN was written from another store, and this one is empty; restore that store"
                    .into(),
            )
        }
        Author::Nobody => None,
        Author::Ovirt if config.ovirt.is_some() => Some(
            "OVN holds rows that ovirt-provider-ovn wrote, and only a new store can adopt them"
                .into(),
        ),
        Author::Ovirt => {
            Some("OVN holds rows that ovirt-provider-ovn wrote; --ovirt adopts them".into())
        }
        Author::Other(name) => Some(format!("OVN holds rows that {name} wrote")),
        Author::Nucleon(stamp) if stamp.store != ours.store => Some(mismatch("another store")),
        // Only a worker that has passed here trims the log, so a commit that is too old for
        // it was ours.
        Author::Nucleon(stamp) => {
            let logged = store.commit_at(stamp.sequence).await?;
            let is_unknown =
                stamp.sequence > ours.sequence || logged.is_some_and(|id| id != stamp.commit);
            is_unknown.then(|| mismatch("a later state of this store"))
        }
    };
    store.halt(reason.as_deref()).await?;
    reason.map_or(Ok(snapshot), |reason| Err(Error::Halted(reason)))
}

fn mismatch(source: &str) -> String {
    format!(
        "OVN was written from {source}; check [database] connection, or to make OVN follow this \
         store and lose the difference, run: ovn-nbctl remove NB_Global . external_ids '\"{STAMP}\"'"
    )
}
