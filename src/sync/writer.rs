//! The one writer to the Northbound database.
//!
//! It keeps a set of resources that may be wrong in OVN. Commits add to it, and so does every
//! change that the monitor shows, whoever made it. Each round renders them and sends the
//! difference.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep_until};

use super::{Context, Error, Progress};
use crate::ovn::guard::Fence;
use crate::ovn::southbound::HEARTBEATS_PER_DOWN_TIME;
use crate::ovn::{Northbound, Plan, Unit, dependents, render};
use crate::ovsdb::{Operation, Refusal, Session};
use crate::store::{Advance, Follower};
use crate::telemetry::Trouble;

/// Resources in one transaction. More is no faster, and holds the server's one thread longer.
const BATCH: usize = 100;
const RETRY_REFUSED: Duration = Duration::from_secs(5);

pub struct Writer {
    context: Arc<Context>,
    session: Session,
    northbound: Northbound,
    fence: Fence,
    follower: Follower,
    dirty: BTreeSet<Unit>,
    /// Resources whose rows OVN refuses.
    set_aside: BTreeMap<Unit, Trouble>,
}

impl Writer {
    /// `dirty` names the owners of the rows that exist. Every record joins them.
    pub fn new(
        context: Arc<Context>,
        session: Session,
        northbound: Northbound,
        mut dirty: BTreeSet<Unit>,
        fence: Fence,
    ) -> Self {
        let follower = context.store.follow();
        dirty.extend(Unit::all(&follower.current().model));
        Self { context, session, northbound, fence, follower, dirty, set_aside: BTreeMap::new() }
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
                // A log that cannot be trimmed now will be next time.
                _ = self.context.store.trim_log().await;
            }
            if retry_due <= now {
                retry_due = now + RETRY_REFUSED;
                self.dirty.extend(self.set_aside.keys());
            }
            if self.dirty.is_empty() {
                tokio::select! {
                    biased;
                    () = self.context.heartbeat.notified() => heartbeat_due = now,
                    changed = self.session.changed() => changed?,
                    () = self.follower.changed() => {}
                    () = sleep_until(heartbeat_due.min(retry_due)) => {}
                }
            }
        }
    }

    /// Brings OVN to the newest Model.
    async fn round(&mut self) -> Result<(), Error> {
        self.absorb()?;
        let advance = self.follower.take();
        let snapshot = self.follower.current().clone();
        if let Some(reason) = &snapshot.head.halted {
            return Err(Error::Halted(reason.clone()));
        }
        if let Some(Advance { before, keys }) = advance {
            self.dirty.extend(dependents(keys, &before.model, &snapshot.model));
        }
        for batch in Vec::from_iter(std::mem::take(&mut self.dirty)).chunks(BATCH) {
            self.write(batch).await?;
        }
        let applied = Progress::Applied(snapshot.head.stamp.sequence);
        self.context
            .progress
            .send_if_modified(|progress| std::mem::replace(progress, applied) != applied);
        Ok(())
    }

    /// Writes a batch. If OVN refuses it, halves it until the resource to blame is alone.
    async fn write(&mut self, batch: &[Unit]) -> Result<(), Error> {
        let mut parts = vec![batch];
        while let Some(part) = parts.pop() {
            let mut outcome = self.attempt(part).await?;
            if outcome.as_ref().is_err_and(Refusal::is_stale) {
                outcome = self.attempt(part).await?;
            }
            match (outcome, part) {
                (Ok(()), _) => {
                    for (unit, mut trouble) in
                        part.iter().filter_map(|unit| self.set_aside.remove_entry(unit))
                    {
                        trouble.over(&format!("{unit} is in OVN again"));
                    }
                }
                (Err(refusal), [unit]) => {
                    let trouble = self.set_aside.entry(*unit).or_default();
                    trouble.report(&format!("OVN refuses {unit}, which is set aside"), &refusal);
                }
                (Err(_), _) => {
                    let (first, second) = part.split_at(part.len() / 2);
                    parts.extend([second, first]);
                }
            }
        }
        Ok(())
    }

    async fn attempt(&mut self, units: &[Unit]) -> Result<Result<(), Refusal>, Error> {
        let snapshot = self.follower.current();
        let mut plan = Plan::new(&self.northbound);
        units
            .iter()
            .for_each(|&unit| plan.add(unit, render(unit, &snapshot.model, &self.context.config)));
        let operations = plan.into_operations();
        if operations.is_empty() {
            return Ok(Ok(()));
        }
        self.transact(self.fence.write(operations, snapshot.head.stamp)).await
    }

    async fn transact(&mut self, operations: Vec<Operation>) -> Result<Result<(), Refusal>, Error> {
        let outcome = self.session.transact(&operations).await?;
        self.absorb()?;
        match outcome {
            Err(refusal) if refusal.index < Fence::LENGTH => Err(Error::Deposed),
            outcome => Ok(outcome),
        }
    }

    /// Takes in what the monitor has shown.
    fn absorb(&mut self) -> Result<(), Error> {
        for update in self.session.take_updates() {
            self.northbound.apply(update, &mut self.dirty);
        }
        let is_ours = self.session.has_lock() && self.fence.stands(&self.northbound);
        if is_ours { Ok(()) } else { Err(Error::Deposed) }
    }
}
