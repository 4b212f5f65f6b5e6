//! Adopts a cloud from Neutron with ML2/OVN, and hands it back. `docs/switching.md` is the runbook.
//!
//! - [`tables`] turns Neutron's SQL tables into a Model, and a Model back into those tables.
//! - [`rows`] finds the row in OVN that stands for each row that nucleon renders, and says how the
//!   two differ.
//! - [`import`] and [`export`] do the I/O, in an order that lets either be interrupted and run again.
//!
//! A dry run is the same code up to the first write, and both end in a [`Report`].

mod export;
mod import;
mod report;
mod rows;
mod tables;

use std::collections::BTreeSet;

use uuid::Uuid;

use crate::config::{Config, Database};
use crate::kinds::NeutronCloud;
use crate::kinds::agent::southbound;
use crate::kinds::neutron_cloud::Phase;
use crate::model::{Fork, Model};
use crate::ovn::guard::{Fence, LOCK, Stamp};
use crate::ovn::{NORTHBOUND, Northbound, Plan, SOUTHBOUND, Table, Unit, render};
use crate::ovsdb::{
    self, Cluster, LastTransactionId, Operation, Replica, Session, TransactionError,
};
use crate::store::{self, NeutronDatabase, Store};
use crate::{net, worker};
pub use export::export;
pub use import::import;
pub use report::Report;

/// How many units one transaction writes to OVN.
const UNITS_PER_TRANSACTION: usize = 2000;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error(transparent)]
    Ovsdb(#[from] ovsdb::Error),
    #[error("OVN refused a transaction")]
    Refused(#[from] TransactionError),
    #[error(transparent)]
    Worker(#[from] worker::Error),
    #[error(transparent)]
    Tls(#[from] net::Error),
    #[error("{0}")]
    Unusable(String),
}

/// What an operator has asked of an import or an export.
pub struct Request<'a> {
    pub config: &'a Config,
    /// Neutron's database.
    pub neutron: &'a Database,
    pub is_dry_run: bool,
    /// Is told of each step as it begins.
    pub progress: &'a dyn Fn(&str),
}

/// A connection to the Northbound database, with a copy of its rows.
struct Ovn {
    session: Session,
    northbound: Northbound,
}

/// A row of Neutron's that is to become a unit's, though it does not carry the mark yet.
type Claim = (Table, Uuid, Unit);

impl Ovn {
    /// Reads the Northbound database. A real run first takes the writer's lock, and reports it if a
    /// server has that.
    async fn read(request: &Request<'_>, report: &mut Report) -> Result<Self, Error> {
        (request.progress)("Reading OVN");
        let mut session = Cluster::new(&request.config.ovn.northbound, NORTHBOUND)?
            .of_any_size()
            .connect()
            .await?;
        if !request.is_dry_run {
            session.request_lock(LOCK).await?;
            if !session.holds(LOCK) {
                report.stop("A nucleon server is running. Stop every one first.");
            }
        }
        let northbound = worker::read_northbound(&mut session).await?;
        Ok(Self { session, northbound })
    }

    /// Gives OVN the rows of `model`, and stamps it. Each unit is written whole or not at all.
    /// `extra` gives further operations that must go with a unit's. Returns the units that OVN has
    /// refused, which a server will try again and report.
    async fn write(
        &mut self,
        (model, stamp): (&Model, Stamp),
        claims: &[Claim],
        extra: impl Fn(Unit) -> Vec<Operation>,
        request: &Request<'_>,
    ) -> Result<Vec<(Unit, TransactionError)>, Error> {
        self.northbound.load(self.session.take_updates());
        let (fence, operations) = Fence::acquire(&self.northbound, Uuid::new_v4());
        self.session.transact(&operations).await??;
        let units = Vec::from_iter(units(model, &self.northbound));
        let mut batches = Vec::from_iter(units.chunks(UNITS_PER_TRANSACTION).rev());
        let (mut refused, mut done) = (Vec::new(), 0);
        while let Some(batch) = batches.pop() {
            (request.progress)(&format!("Writing to OVN: {done} of {} resources", units.len()));
            self.northbound.load(self.session.take_updates());
            let own = claims.iter().filter(|(.., unit)| batch.binary_search(unit).is_ok());
            own.for_each(|&(table, uuid, unit)| self.northbound.claim(table, uuid, unit));
            let mut plan = Plan::new(&self.northbound);
            batch.iter().for_each(|&unit| plan.add(unit, render(unit, model, request.config)));
            let extra = batch.iter().flat_map(|&unit| extra(unit));
            let operations = plan.into_operations().into_iter().chain(extra).collect();
            match (self.session.transact(&fence.write(operations, stamp)).await?, batch) {
                (Ok(()), _) => done += batch.len(),
                (Err(refusal), _) if !refusal.concerns_rows() || refusal.index < Fence::LENGTH => {
                    return Err(refusal.into());
                }
                (Err(refusal), &[unit]) => refused.push((unit, refusal)),
                (Err(_), _) => {
                    let (first, second) = batch.split_at(batch.len() / 2);
                    batches.extend([second, first]);
                }
            }
        }
        self.northbound.load(self.session.take_updates());
        Ok(refused)
    }
}

/// Every unit that has rows in OVN or should have, in the order in which they are written.
fn units(model: &Model, northbound: &Northbound) -> BTreeSet<Unit> {
    northbound.units().chain(Unit::all(model)).collect()
}

/// Reports a Neutron that is still running, since it would go on changing what is being moved. A
/// dry run is meant to be made while the cloud is served.
async fn check_neutron_is_stopped(
    request: &Request<'_>,
    database: &mut NeutronDatabase,
    report: &mut Report,
) -> Result<(), Error> {
    if !request.is_dry_run {
        let northbound = Cluster::new(&request.config.ovn.northbound, NORTHBOUND)?.of_any_size();
        for sign in worker::neutron::signs(&northbound, Some(database)).await? {
            report.stop(format!("Neutron is running: {sign}. Stop all of its processes. One that was killed counts as running for a minute."));
        }
    }
    Ok(())
}

/// Reads the chassis from the Southbound database, if one is configured.
async fn read_chassis(config: &Config) -> Result<Option<(Session, Replica)>, Error> {
    let Some(servers) = &config.ovn.southbound else { return Ok(None) };
    let mut session = Cluster::new(servers, SOUTHBOUND)?.or_relay().connect().await?;
    session.monitor(southbound::monitor_requests(), &LastTransactionId::default()).await?;
    let mut replica = Replica::default();
    replica.extend(session.take_updates());
    Ok(Some((session, replica)))
}

async fn commit(
    store: &Store,
    change: impl FnOnce(&mut Fork) + Clone + Send + 'static,
) -> Result<(), Error> {
    let outcome = store.write(None, move |fork| {
        change(fork);
        Ok::<_, Error>(())
    });
    outcome.await?.map(drop)
}

async fn set_phase(store: &Store, phase: Phase) -> Result<(), Error> {
    commit(store, move |fork| fork.edit(NeutronCloud::ID, |cloud| cloud.phase = phase)).await
}
