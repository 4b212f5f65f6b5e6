//! Compares OVN with the store from outside, as the worker would, and writes to neither.

use std::collections::BTreeSet;

use super::Error;
use super::restore_guard::{self, GuardFailure};
use crate::config::Config;
use crate::ovn::drift::{self, Drift};
use crate::ovn::{NORTHBOUND, Northbound, Unit, guard, render};
use crate::ovsdb::Cluster;
use crate::store::{ReadOnlyStore, Snapshot};

/// The rows of OVN and a snapshot of the store, read for comparison.
pub struct Inspection {
    pub northbound: Northbound,
    pub snapshot: Snapshot,
    /// Why the restore guard forbids this store to write to OVN, if it does.
    pub guard_failure: Option<GuardFailure>,
}

impl Inspection {
    /// Reads OVN and then the store. In that order, OVN cannot hold a commit that is newer than the
    /// store's snapshot.
    pub async fn take(config: &Config) -> Result<Self, Error> {
        let mut session =
            Cluster::new(&config.ovn.northbound, NORTHBOUND)?.of_any_size().connect().await?;
        let northbound = super::read_northbound(&mut session).await?;
        drop(session);

        let mut store = ReadOnlyStore::open(&config.database).await?.ok_or(Error::NoStore)?;
        let snapshot = store.snapshot().await?;
        let is_stamp_in_history = match restore_guard::stamp(&northbound) {
            Some(stamp) => store.has_in_history(stamp).await?,
            None => false,
        };
        let guard_failure =
            restore_guard::evaluate(config, &snapshot, &northbound, is_stamp_in_history);
        Ok(Self { northbound, snapshot, guard_failure })
    }

    /// The differences between OVN and the store. Removals sort first.
    pub fn differences(&self, config: &Config) -> BTreeSet<Drift> {
        let (model, northbound) = (&self.snapshot.model, &self.northbound);
        let units = BTreeSet::from_iter(northbound.units().chain(Unit::all(model)));
        let of = |unit| drift::of(unit, render(unit, model, config), northbound);
        units.into_iter().flat_map(of).chain(drift::of_global_options(northbound, config)).collect()
    }

    /// The differences that a second inspection also finds, which leaves out writes in flight.
    pub async fn persistent_drift(&self, config: &Config) -> Result<BTreeSet<Drift>, Error> {
        let mut differences = self.differences(config);
        if !differences.is_empty() && self.guard_failure.is_none() {
            tokio::time::sleep(super::APPLY_TIMEOUT).await;
            let again = Self::take(config).await?.differences(config);
            differences.retain(|difference| again.contains(difference));
        }
        Ok(differences)
    }

    /// Stamps OVN as this store's, unless OVN has been written since the inspection.
    pub async fn force(&self, config: &Config) -> Result<(), Error> {
        let operations = guard::restamp(&self.northbound, self.snapshot.head.stamp);
        let mut session = Cluster::new(&config.ovn.northbound, NORTHBOUND)?.connect().await?;
        match session.transact(&operations.ok_or(Error::Overtaken)?).await? {
            Err(refusal) if refusal.is_stale() => Err(Error::Overtaken),
            outcome => Ok(outcome?),
        }
    }
}
