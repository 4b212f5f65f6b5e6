//! `nucleon export ovirt`: hands a site back to ovirt-provider-ovn.
//!
//! That provider keeps all of its data in OVN's rows, so the export is one transaction in OVN. The
//! store is only read.

mod obstacles;
mod release;

use super::report::subject;
use crate::config::Config;
use crate::ovn::NORTHBOUND;
use crate::ovn::guard::{self, LOCK};
use crate::ovsdb::{Cluster, Operation};
use crate::worker::Error;
use crate::worker::inspection::Inspection;

pub enum Outcome {
    /// This many rows were handed back, or would be.
    Released(usize),
    /// OVN carries no mark of nucleon's.
    AlreadyDone,
    /// Nothing has changed, for these reasons.
    Stopped(Vec<String>),
}

pub async fn export(config: &Config, is_dry_run: bool) -> Result<Outcome, Error> {
    let mut session = Cluster::new(&config.ovn.northbound, NORTHBOUND)?.connect().await?;
    if !is_dry_run {
        session.request_lock(LOCK).await?;
        if !session.holds(LOCK) {
            return Ok(Outcome::Stopped(vec![
                "A nucleon server is running. Stop it first.".into(),
            ]));
        }
    }
    let inspection = Inspection::take(config).await?;
    let (model, northbound) = (&inspection.snapshot.model, &inspection.northbound);
    if !guard::is_stamped(northbound) && !guard::is_in_use(northbound) {
        return Ok(Outcome::AlreadyDone);
    }
    if let Some(failure) = &inspection.guard_failure {
        return Err(Error::Halted(failure.reason.clone()));
    }
    let found = obstacles::find(model, northbound).into_iter();
    let mut reasons =
        Vec::from_iter(found.map(|(key, it)| format!("{} {it}", subject(key, model))));
    reasons.extend(release::clashes(model, northbound));
    if !inspection.persistent_drift(config).await?.is_empty() {
        reasons.push(
            "OVN lacks some of the store's changes. Run the server until `nucleon sync check` passes."
                .into(),
        );
    }
    if !reasons.is_empty() {
        return Ok(Outcome::Stopped(reasons));
    }
    if !is_dry_run {
        let mut operations = vec![Operation::Assert { lock: LOCK }];
        operations.extend(release::operations(model, northbound, config));
        session.transact(&operations).await??;
    }
    Ok(Outcome::Released(northbound.units().map(|unit| northbound.owned_by(unit).len()).sum()))
}
