//! The one task that changes the Model. It takes every waiting write, runs each on a fork of
//! its own, and pays for one `fsync`. It publishes the new Model before it answers anyone.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{broadcast, mpsc, oneshot, watch};
use tokio::time::timeout;
use uuid::Uuid;

use super::follower::Commit;
use super::sql::{Sql, Transaction};
use super::{Epoch, Error, FORMAT, Head, Receipt, Snapshot};
use crate::model::{Changes, Fork, Key, Model};
use crate::ovn::guard::Stamp;
use crate::telemetry::Trouble;
use crate::types::Time;

const MAX_GROUP: usize = 256;
/// How often an idle server looks for other processes' commits.
const POLL: Duration = Duration::from_secs(1);

type Done = oneshot::Sender<Result<Receipt, Error>>;

pub struct Job {
    /// Set for the worker's writes.
    pub epoch: Option<Epoch>,
    /// Says whether to keep the fork.
    pub change: Box<dyn FnOnce(&mut Fork) -> bool + Send>,
    pub done: Done,
}

pub struct Committer {
    pub sql: Sql,
    pub publisher: watch::Sender<Arc<Snapshot>>,
    pub commits: broadcast::Sender<Commit>,
    /// Signals new events in the outbox.
    pub raised: watch::Sender<()>,
}

/// The writes that share one transaction.
struct Group {
    model: Model,
    changes: Changes,
    waiting: Vec<(Done, Vec<Key>)>,
}

impl Committer {
    pub async fn run(self, mut queue: mpsc::Receiver<Job>) {
        let mut trouble = Trouble::default();
        loop {
            let mut jobs = Vec::new();
            if timeout(POLL, queue.recv_many(&mut jobs, MAX_GROUP)).await == Ok(0) {
                return;
            }
            match self.serve(jobs).await {
                Ok(()) => trouble.over("the store works again"),
                Err(error) => trouble.report("cannot commit", &error),
            }
        }
    }

    async fn serve(&self, jobs: Vec<Job>) -> Result<(), Error> {
        let (transaction, base) = match self.begin().await {
            Ok(begun) => begun,
            Err(error) => {
                jobs.into_iter().for_each(|job| drop(job.done.send(Err(error.clone()))));
                return Err(error);
            }
        };
        let mut group =
            Group { model: base.model.clone(), changes: Changes::default(), waiting: Vec::new() };
        jobs.into_iter().for_each(|job| group.add(job, base.head.epoch));
        let outcome = self.commit(transaction, &base.head, group.model, group.changes).await;
        for (done, keys) in group.waiting {
            _ = done.send(outcome.clone().map(|sequence| Receipt { sequence, keys }));
        }
        outcome.map(drop)
    }

    /// Locks `head`, and catches up with what other processes have committed.
    async fn begin(&self) -> Result<(Transaction, Arc<Snapshot>), Error> {
        let mut transaction = self.sql.begin().await?;
        let head = transaction.head().await?;
        let known = self.publisher.borrow().clone();
        if head == known.head {
            return Ok((transaction, known));
        }
        let mut model = known.model.clone();
        if head.format > FORMAT {
            // Reading on could drop fields that we do not know, and so could writing.
            let error = Error::Newer(head.format);
            let head = Head { halted: Some(error.to_string()), ..known.head.clone() };
            self.publish(model, head, BTreeSet::new());
            return Err(error);
        }
        let changed = match head.stamp == known.head.stamp {
            true => Some(BTreeSet::new()),
            false => transaction.changed_since(known.head.stamp).await?,
        };
        let keys = if let Some(keys) = changed {
            for &key in &keys {
                transaction.fetch(key, &mut model).await?;
            }
            keys
        } else {
            model = transaction.load().await?.model;
            known.model.keys().chain(model.keys()).collect()
        };
        self.raised.send_replace(());
        Ok((transaction, self.publish(model, head, keys)))
    }

    /// Returns the sequence number of the commit that holds `model`.
    async fn commit(
        &self,
        mut transaction: Transaction,
        head: &Head,
        model: Model,
        changes: Changes,
    ) -> Result<i64, Error> {
        if changes.is_empty() {
            return Ok(head.stamp.sequence);
        }
        let stamp =
            Stamp { sequence: head.stamp.sequence + 1, commit: Uuid::new_v4(), ..head.stamp };
        transaction.write(&model, &changes, stamp).await?;
        if let Err(error) = transaction.commit().await {
            // The error may have come after the commit took. Its random id tells.
            if self.sql.commit_at(stamp.sequence).await? != Some(stamp.commit) {
                return Err(error);
            }
        }
        self.publish(model, Head { stamp, ..head.clone() }, changes.keys);
        self.raised.send_if_modified(|()| !changes.events.is_empty());
        Ok(stamp.sequence)
    }

    fn publish(&self, model: Model, head: Head, keys: BTreeSet<Key>) -> Arc<Snapshot> {
        let serial = self.publisher.borrow().serial + 1;
        let snapshot = Arc::new(Snapshot { model, head, serial });
        self.publisher.send_replace(snapshot.clone());
        _ = self
            .commits
            .send(Commit { snapshot: snapshot.clone(), keys: keys.into_iter().collect() });
        snapshot
    }
}

impl Group {
    fn add(&mut self, job: Job, epoch: Epoch) {
        if job.epoch.is_some_and(|own| own != epoch) {
            return drop(job.done.send(Err(Error::Deposed)));
        }
        let mut fork = Fork::new(&self.model, Time::now(), rand::random());
        // After a panic the fork is dropped, so nothing half-done is ever seen.
        match catch_unwind(AssertUnwindSafe(|| (job.change)(&mut fork))) {
            Err(_) => drop(job.done.send(Err(Error::Abandoned))),
            Ok(false) => self.waiting.push((job.done, Vec::new())),
            Ok(true) => {
                let (model, Changes { keys, events }) = fork.finish();
                self.model = model;
                self.changes.keys.extend(&keys);
                self.changes.events.extend(events);
                self.waiting.push((job.done, keys.into_iter().collect()));
            }
        }
    }
}
