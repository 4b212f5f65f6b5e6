//! The one writer to the Northbound database.
//!
//! The writer keeps a set of dirty units, whose rows may be wrong in OVN. Commits add to the set,
//! and so does every change that the monitor shows, whoever made it. Each round renders the dirty
//! units and sends OVN the difference. What would hold up other writes waits in the [`Backlog`].

use std::convert::Infallible;
use std::time::Duration;

use itertools::Itertools;
use tokio::task::yield_now;
use tokio::time::{Instant, sleep_until};

use super::backlog::{BATCH, Backlog};
use super::refusals::{NextStep, Refusals};
use super::{Context, Error, Progress};
use crate::kinds::Subnet;
use crate::kinds::agent::southbound::HEARTBEATS_PER_DOWN_TIME;
use crate::kinds::network::foreign;
use crate::model::Model;
use crate::ovn::guard::Fence;
use crate::ovn::{Dirty, Northbound, Plan, Rows, Unit, dependents, dns_row, render, render_names};
use crate::ovsdb::{Operation, Session, TransactionError};
use crate::store::{self, Delta, Epoch, Follower, Snapshot};
use crate::types::RequestId;

/// The most request ids that one transaction's comment names.
const NAMED_REQUESTS: usize = 512;
const RETRY_REFUSED: Duration = Duration::from_secs(5);

pub struct Writer<'a> {
    context: &'a Context,
    session: Session,
    northbound: &'a mut Northbound,
    fence: Fence,
    epoch: Epoch,
    follower: Follower,
    dirty: Dirty,
    backlog: Backlog,
    /// The requests that this round serves.
    requests: Vec<RequestId>,
    refusals: Refusals,
    /// Whether the addresses of other tools' ports may differ from what the Model has recorded.
    foreign_addresses_dirty: bool,
}

impl<'a> Writer<'a> {
    /// Creates a writer with every unit dirty. `checked` is the snapshot that passed the restore
    /// guard.
    pub fn new(
        context: &'a Context,
        session: Session,
        northbound: &'a mut Northbound,
        fence: Fence,
        epoch: Epoch,
        checked: &Snapshot,
    ) -> Result<Self, Error> {
        let follower = context.store.follow();
        if !follower.current().descends_from(checked) {
            return Err(Error::Reloaded);
        }
        let units = northbound.units().chain(Unit::all(&follower.current().model)).collect();
        let (mut dirty, mut backlog) = (Dirty { units, ..Dirty::default() }, Backlog::default());
        backlog.take_if_large(&mut dirty, (0, follower.current().head.stamp.sequence));
        let refusals = Refusals::new(context.store.clone(), epoch);
        Ok(Self {
            context,
            session,
            northbound,
            fence,
            follower,
            dirty,
            backlog,
            requests: Vec::new(),
            refusals,
            epoch,
            foreign_addresses_dirty: true,
        })
    }

    pub async fn run(mut self) -> Result<Infallible, Error> {
        let period = self.context.config.agent_down_time / HEARTBEATS_PER_DOWN_TIME;
        let (mut heartbeat_due, mut retry_due) = (Instant::now(), Instant::now());
        loop {
            self.round().await?;
            let now = Instant::now();
            if heartbeat_due <= now {
                heartbeat_due = now + period;
                self.transact(self.fence.heartbeat()).await??;
            }
            if retry_due <= now {
                retry_due = now + RETRY_REFUSED;
                self.dirty.units.extend(self.refusals.units());
            }
            let next_due = self.backlog.deferred_due().unwrap_or(retry_due).min(retry_due);
            tokio::select! {
                biased;
                () = self.context.heartbeat.notified() => heartbeat_due = now,
                () = async {}, if !self.dirty.is_empty() || self.backlog.has_batches() => {}
                changed = self.session.changed() => changed?,
                () = self.follower.changed() => {}
                () = sleep_until(heartbeat_due.min(next_due)) => {}
            }
        }
    }

    /// Writes what the newest commits have changed, and then one batch of the backlog.
    async fn round(&mut self) -> Result<(), Error> {
        self.apply_updates()?;
        while let Some(delta) = self.follower.take_next() {
            self.add_commit(delta)?;
        }
        let snapshot = self.follower.current().clone();
        if let Some(reason) = &snapshot.head.halted {
            return Err(Error::Halted(reason.clone()));
        }
        self.backlog.release_deferred(&mut self.dirty);
        self.write_global_options().await?;
        self.write_names(&snapshot.model).await?;
        for batch in Vec::from_iter(std::mem::take(&mut self.dirty.units)).chunks(BATCH) {
            self.write(batch).await?;
        }
        self.reserve_foreign_addresses().await?;
        self.report_progress().await?;
        if self.backlog.has_batches() {
            let batch = self.backlog.next_batch();
            self.write(&batch).await?;
            self.report_progress().await?;
        }
        self.requests.clear();
        Ok(())
    }

    /// Notes what the commit that the follower has just taken makes dirty.
    fn add_commit(&mut self, Delta { before, keys, requests }: Delta) -> Result<(), Error> {
        let (after, mut dirty) = (self.follower.current(), Dirty::default());
        if !after.descends_from(&before) {
            return Err(Error::Reloaded);
        }
        self.requests.extend(requests);
        self.foreign_addresses_dirty |= keys.iter().any(|key| key.kind == Subnet::KIND);
        dependents(keys, [&before.model, &after.model], &self.context.config, &mut dirty);
        let (first, last) = (before.head.stamp.sequence + 1, after.head.stamp.sequence);
        self.backlog.defer(&mut dirty, first, &after.model);
        self.backlog.take_if_large(&mut dirty, (first, last));
        self.dirty.append(dirty);
        Ok(())
    }

    /// Tells the waiting requests which commits are in OVN, and which records OVN has refused.
    async fn report_progress(&mut self) -> Result<(), Error> {
        self.refusals.record().await?;
        if !self.refusals.has_pending_retries() {
            let last = self.follower.current().head.stamp.sequence;
            let new = Progress::Applied(self.backlog.applied(last));
            self.context.progress.send_if_modified(|old| std::mem::replace(old, new) != *old);
        }
        Ok(())
    }

    /// Records the addresses of ports that were made by hand on an oVirt site's networks. If we
    /// allocated such an address, northd would renumber the hand-made port.
    async fn reserve_foreign_addresses(&mut self) -> Result<(), Error> {
        self.foreign_addresses_dirty |= self.northbound.take_foreign_change();
        if !self.context.config.dialect.reserves_foreign_addresses || !self.foreign_addresses_dirty
        {
            return Ok(());
        }
        let changes =
            foreign::changed_addresses(self.northbound, &self.follower.current().model, |_| false);
        if !changes.is_empty() {
            match self
                .context
                .store
                .observe(self.epoch, |fork| foreign::record(fork, changes))
                .await
            {
                Err(store::Error::Deposed) => return Err(Error::Deposed),
                // OVN's writes go on without the store, and a later round tries again.
                Err(_) => return Ok(()),
                Ok(()) => {}
            }
        }
        self.foreign_addresses_dirty = false;
        Ok(())
    }

    async fn write_global_options(&mut self) -> Result<(), Error> {
        let mut plan = Plan::new(self.northbound);
        plan.add_global_options(&self.context.config);
        match plan.into_operations() {
            operations if operations.is_empty() => Ok(()),
            operations => Ok(self.change(operations).await??),
        }
    }

    /// Corrects single DNS records. If that fails, the network's whole DNS row becomes dirty.
    async fn write_names(&mut self, model: &Model) -> Result<(), Error> {
        let (dirty, mut plan) = (std::mem::take(&mut self.dirty.names), Plan::new(self.northbound));
        for (&network, names) in &dirty {
            let wanted = render_names(network, names, model, &self.context.config);
            if !plan.add_names(model.row_uuid(dns_row(network)), names, &wanted) {
                self.dirty.units.insert(Unit::Dns(network));
            }
        }
        let operations = plan.into_operations();
        if !operations.is_empty() && self.change(operations).await?.is_err() {
            self.dirty.units.extend(dirty.into_keys().map(Unit::Dns));
        }
        Ok(())
    }

    /// Writes a batch of units. A refused batch is halved until the refused unit is alone.
    async fn write(&mut self, batch: &[Unit]) -> Result<(), Error> {
        let mut parts = vec![batch];
        while let Some(part) = parts.pop() {
            let mut outcome = self.attempt(part, |plan, unit, rows| plan.add(unit, rows)).await?;
            if outcome.as_ref().is_err_and(TransactionError::is_stale) {
                outcome = self.attempt(part, |plan, unit, rows| plan.add(unit, rows)).await?;
            }
            let model = &self.follower.current().model;
            match (outcome, part) {
                (Ok(()), _) => part.iter().for_each(|&unit| self.refusals.accepted(unit, model)),
                (Err(refusal), &[unit]) => match self.refusals.refused(unit, &refusal, model) {
                    NextStep::TryAgain => _ = self.dirty.units.insert(unit),
                    NextStep::SetAside => {
                        _ = self
                            .attempt(part, |plan, unit, rows| plan.fail_closed(unit, rows))
                            .await?
                    }
                },
                (Err(_), _) => {
                    let (first, second) = part.split_at(part.len() / 2);
                    parts.extend([second, first]);
                }
            }
        }
        Ok(())
    }

    async fn attempt(
        &mut self,
        units: &[Unit],
        add: fn(&mut Plan<'_>, Unit, Rows),
    ) -> Result<Result<(), TransactionError>, Error> {
        let snapshot = self.follower.current();
        let mut plan = Plan::new(self.northbound);
        units.iter().for_each(|&unit| {
            add(&mut plan, unit, render(unit, &snapshot.model, &self.context.config))
        });
        let operations = plan.into_operations();
        self.northbound.release_unpacked();
        if operations.is_empty() {
            // A full pass may find nothing to write for long, and other tasks need this thread.
            yield_now().await;
            return Ok(Ok(()));
        }
        self.change(operations).await
    }

    /// Sends a transaction that changes rows. Its comment names the requests that it serves.
    async fn change(
        &mut self,
        mut operations: Vec<Operation>,
    ) -> Result<Result<(), TransactionError>, Error> {
        let (stamp, count) = (self.follower.current().head.stamp, operations.len());
        let requests = self.requests.iter().take(NAMED_REQUESTS).join(" ");
        let comment = format!("nucleon commit {} {requests}", stamp.sequence);
        operations.push(Operation::Comment { comment });
        let outcome = self.transact(self.fence.write(operations, stamp)).await?;
        if outcome.is_ok() {
            let id = Some(requests).filter(|ids| !ids.is_empty());
            tracing::info!(
                id,
                commit = stamp.sequence,
                operations = count,
                "wrote a transaction to OVN"
            );
        }
        Ok(outcome)
    }

    async fn transact(
        &mut self,
        operations: Vec<Operation>,
    ) -> Result<Result<(), TransactionError>, Error> {
        let outcome = self.session.transact(&operations).await?;
        self.apply_updates()?;
        match outcome {
            Err(refusal) if !refusal.concerns_rows() => Err(refusal.into()),
            Err(refusal) if refusal.index < Fence::LENGTH => Err(Error::Deposed),
            outcome => Ok(outcome),
        }
    }

    /// Applies the monitor's updates to the replica, and fails if another worker has fenced us out.
    fn apply_updates(&mut self) -> Result<(), Error> {
        for update in self.session.take_updates() {
            self.northbound.apply(update, &mut self.dirty);
        }
        let stale = std::mem::take(&mut self.dirty.mac_bindings);
        if !stale.is_empty() && self.context.southbound.is_some() {
            self.context.stale_mac_bindings.send_modify(|pending| pending.extend(&stale));
        }
        if std::mem::take(&mut self.dirty.has_neutron_written) {
            self.context.neutron_wrote.notify_one();
        }
        if self.fence.is_held(self.northbound) { Ok(()) } else { Err(Error::Deposed) }
    }
}
