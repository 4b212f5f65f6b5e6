//! The one task that changes the Model. The committer takes the waiting writes, runs each on a
//! fork of its own, and commits the group with one flush. It publishes the new Model before it
//! answers any writer. If another server has committed meanwhile, as it can on Galera, the committer
//! catches up and decides the group again.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{broadcast, mpsc, watch};
use tokio::time::{Instant, sleep};
use uuid::Uuid;

use super::audit::{Audit, Origin};
use super::backend::{Connection, Mode};
use super::documents::Documents;
use super::follower::Commit;
use super::health::WriteFault;
use super::idempotency::IdempotentReplies;
use super::queue::{self, Author, Job, Queue};
use super::records::{self, Records};
use super::transaction::{ChangeSummary, Transaction};
use super::{Error, Head, Receipt, Snapshot, schema};
use crate::model::{Changes, Fork, Key, Model};
use crate::ovn::guard::Stamp;
use crate::telemetry::ErrorLog;
use crate::types::Time;

const MAX_GROUP_SIZE: usize = 256;
/// Once deciding a group has taken this long, the remaining writes wait for the next group, which
/// the writes that have arrived meanwhile can then join.
const MAX_DECIDING_TIME: Duration = Duration::from_millis(10);
/// How often a write is decided again before it is refused, if its commit keeps meeting conflicts.
const MAX_RETRIES: u32 = 20;
/// The interval at which an idle server looks for commits whose announcement it has missed.
const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// How long a store that was found damaged is taken to be so, unless its head changes.
const RECHECK_DAMAGE: Duration = Duration::from_secs(30);

pub struct Committer {
    pub connection: Connection,
    pub publisher: watch::Sender<Arc<Snapshot>>,
    pub commits: broadcast::Sender<Commit>,
    /// This channel signals that the outbox may have new events.
    pub outbox_signal: watch::Sender<()>,
    pub write_fault: WriteFault,
}

/// The last load that failed on a damaged store. It spares each later request a load of its own.
struct Damage {
    head: Head,
    found_at: Instant,
    error: Error,
}

/// The writes that share one transaction.
#[derive(Default)]
struct Group {
    model: Model,
    changes: Changes,
    waiting: Vec<(Job, Vec<Key>)>,
    audits: Vec<Audit>,
    replies: IdempotentReplies,
    /// The documents of a write that is alone in the group, if they were made ahead.
    documents: Option<Arc<Documents>>,
}

impl Committer {
    /// Starts the task. `announced` gives the last commit that any server has announced.
    pub fn start(self, announced: watch::Receiver<i64>) -> Queue {
        let (queue, arrivals) = Queue::new(self.publisher.subscribe());
        tokio::spawn(self.run(arrivals, announced));
        queue
    }

    async fn run(
        self,
        mut arrivals: mpsc::UnboundedReceiver<Job>,
        mut announced: watch::Receiver<i64>,
    ) {
        let (mut jobs, mut error_log, mut damage) = (VecDeque::new(), ErrorLog::default(), None);
        let mut was_alone = false;
        while !arrivals.is_closed() {
            if jobs.is_empty() {
                tokio::select! {
                    job = arrivals.recv() => jobs.extend(job),
                    Ok(()) = announced.changed() => if *announced.borrow() <= self.latest().head.stamp.sequence { continue },
                    () = sleep(POLL_INTERVAL) => {}
                }
            }
            jobs.extend(std::iter::from_fn(|| arrivals.try_recv().ok()));
            // Large writes and groups of small ones alternate, so that neither kind starves.
            queue::order(&mut jobs, !was_alone);
            was_alone = jobs.front().is_some_and(|job| job.is_alone);
            let has_writes = jobs.iter().any(|job| job.write.is_some());
            let ids = jobs.iter().take(MAX_GROUP_SIZE).filter_map(Job::reply_id);
            let ids = ids.map(|id| id.to_string()).collect();
            let begin = async {
                let mode = if has_writes { Mode::Write } else { Mode::Read };
                let mut transaction = self.begin(mode, &mut damage).await?;
                let replies = IdempotentReplies::read(&mut transaction.session, ids).await?;
                Ok::<_, Error>((transaction, replies))
            };
            match begin.await {
                Ok((transaction, replies)) => {
                    match self.serve(transaction, replies, &mut jobs).await {
                        Ok(()) if has_writes => error_log.recovered("the store works again"),
                        Ok(()) => {}
                        Err(error) => error_log.report("cannot commit", &error),
                    }
                }
                Err(error) => {
                    error_log.report("cannot use the store", &error);
                    if has_writes {
                        self.write_fault.note(&error);
                    }
                    // The writes that queued meanwhile would each wait as long, only to fail alike.
                    let queued = std::iter::from_fn(|| arrivals.try_recv().ok());
                    jobs.extend(queued);
                    jobs.drain(..).for_each(|job| job.answer(Err(error.clone())));
                }
            }
        }
    }

    fn latest(&self) -> Arc<Snapshot> {
        self.publisher.borrow().clone()
    }

    /// Starts a transaction, and catches up with what other processes have committed.
    async fn begin(&self, mode: Mode, damage: &mut Option<Damage>) -> Result<Transaction, Error> {
        let begin = async {
            loop {
                let mut transaction = Transaction::begin(&self.connection, mode).await?;
                let head = transaction.head.clone();
                if let Some(damage) = damage
                    && damage.head == head
                    && damage.found_at.elapsed() < RECHECK_DAMAGE
                {
                    return Err(damage.error.clone());
                }
                if self.catch_up(&mut transaction).await? {
                    return Ok(transaction);
                }
                // A load takes long, and must not keep the lock on `head` from the other servers.
                drop(transaction);
                self.reload().await.inspect_err(|error| {
                    if let Error::Damaged(_) = error {
                        *damage =
                            Some(Damage { head, found_at: Instant::now(), error: error.clone() });
                    }
                })?;
            }
        };
        begin.await.inspect_err(|error| {
            // Neither reads nor OVN may be served from a Model that can no longer follow the store.
            if let Error::Newer(_) | Error::UnknownKind(_) | Error::Damaged(_) = error {
                let latest = self.latest();
                let head = Head { halted: Some(error.to_string()), ..latest.head.clone() };
                self.publish(latest.records(), head, latest.loads, ChangeSummary::default());
            }
        })
    }

    /// Follows the change log to the transaction's head, and says whether the log leads there.
    async fn catch_up(&self, transaction: &mut Transaction) -> Result<bool, Error> {
        let (head, latest) = (transaction.head.clone(), self.latest());
        if head == latest.head {
            return Ok(true);
        }
        // Reading or writing a newer format could drop fields that this version does not know.
        schema::check_format(head.format)?;
        let changed = match head.stamp == latest.head.stamp {
            true => Some(ChangeSummary::default()),
            false => transaction.changed_since(latest.head.stamp).await?,
        };
        let (Some(summary), mut records) = (changed, latest.records()) else { return Ok(false) };
        match transaction.read_changed(&summary.keys, &mut records).await {
            // The damage may be only in the log, which a full load will show.
            Err(Error::Damaged(_)) => return Ok(false),
            outcome => outcome?,
        }
        self.publish(records, head, latest.loads, summary);
        self.outbox_signal.send_replace(());
        Ok(true)
    }

    async fn reload(&self) -> Result<(), Error> {
        let ((head, records), latest) = (records::load(&self.connection).await?, self.latest());
        let keys = latest.model.differing_keys(&records.model);
        let summary = ChangeSummary { keys, ..ChangeSummary::default() };
        self.publish(records, head, latest.loads + 1, summary);
        self.outbox_signal.send_replace(());
        Ok(())
    }

    async fn serve(
        &self,
        transaction: Transaction,
        replies: IdempotentReplies,
        jobs: &mut VecDeque<Job>,
    ) -> Result<(), Error> {
        let (base, start) = (self.latest(), Instant::now());
        let mut group = Group { model: base.model.clone(), replies, ..Group::default() };
        for _ in 0..MAX_GROUP_SIZE {
            let Some(job) = jobs.pop_front_if(|job| group.has_room_for(job)) else { break };
            group.add(job, &base.head);
            if start.elapsed() > MAX_DECIDING_TIME {
                break;
            }
        }
        let requests = group.audits.iter().map(|audit| audit.origin.request).collect();
        let keys = std::mem::take(&mut group.changes.keys);
        let summary = ChangeSummary { keys, requests, replaced_bytes: 0 };
        let age = transaction.began.elapsed();
        let outcome = self.commit(transaction, &mut group, summary).await;
        let backend = self.connection.backend();
        let outcome = outcome.map_err(|error| match backend.is_idle_timeout(&error, age) {
            true => Error::IdleTimeout,
            false => error,
        });
        match outcome {
            Ok(sequence) => group.audits.iter().for_each(|audit| audit.log(sequence)),
            Err(Error::CommitInDoubt) => group.audits.iter().for_each(Audit::log_in_doubt),
            Err(_) => {}
        }
        outcome.as_ref().err().inspect(|error| self.write_fault.note(error));
        group.answer(outcome, jobs)
    }

    /// Returns the sequence number of the commit that holds the group's writes.
    async fn commit(
        &self,
        mut transaction: Transaction,
        group: &mut Group,
        mut summary: ChangeSummary,
    ) -> Result<i64, Error> {
        // Only a commit can show that a fault is over, so then even an empty one is made.
        let is_trial = self.write_fault.get().is_some()
            && group.waiting.iter().any(|(job, _)| job.write.is_some());
        let Group { model, changes: Changes { events, .. }, replies, documents, .. } = group;
        let head = transaction.head.clone();
        if summary.keys.is_empty() && events.is_empty() && !replies.has_new() && !is_trial {
            // Nothing rests on this commit, so its failure spoils no answer.
            _ = transaction.commit().await;
            return Ok(head.stamp.sequence);
        }
        let stamp =
            Stamp { sequence: head.stamp.sequence + 1, commit: Uuid::new_v4(), ..head.stamp };
        let latest = self.latest();
        let documents = match documents.take() {
            Some(prepared) => prepared,
            None => Documents::new(&summary.keys, [&latest.model, model])?.into(),
        };
        let earlier = documents.replaced.clone();
        summary.replaced_bytes = earlier.len() as i64;
        let mut checksums = latest.checksums.clone();
        transaction.write_records(&documents.changed, &mut checksums).await?;
        transaction.write_events(events).await?;
        replies.write(&mut transaction.session).await?;
        let commit = transaction.commit_as(stamp, &summary, Some(earlier), checksums.digest());
        if let Err(error) = commit.await.map(drop)
            && !self.has_committed(stamp).await.map_err(|_| Error::CommitInDoubt)?
        {
            return Err(error);
        }
        self.write_fault.clear();
        let records = Records { model: std::mem::take(model), checksums };
        self.publish(records, Head { stamp, ..head }, latest.loads, summary);
        self.outbox_signal.send_if_modified(|()| !events.is_empty());
        Ok(stamp.sequence)
    }

    /// Finds out whether a commit that reported an error took effect anyway. Its random id in the
    /// log tells, once some commit has taken its place there or the commit is sure to have ended.
    async fn has_committed(&self, stamp: Stamp) -> Result<bool, Error> {
        let logged_commit = async || {
            let mut transaction = Transaction::begin(&self.connection, Mode::Read).await?;
            let commit = transaction.session.commit_id(stamp.sequence).await?;
            transaction.commit().await.map(|()| commit)
        };
        if let Some(commit) = logged_commit().await? {
            return Ok(commit == stamp.commit);
        }
        self.connection.session().await?.settle_commits().await?;
        Ok(logged_commit().await? == Some(stamp.commit))
    }

    fn publish(&self, records: Records, head: Head, loads: u64, summary: ChangeSummary) {
        let Records { model, checksums } = records;
        let (serial, replaced_bytes) =
            (self.latest().serial + 1, self.latest().replaced_bytes + summary.replaced_bytes);
        let snapshot = Arc::new(Snapshot { model, head, checksums, serial, loads, replaced_bytes });
        self.publisher.send_replace(snapshot.clone());
        _ = self.commits.send(Commit { snapshot, summary: summary.into(), steps: Arc::default() });
    }
}

impl Group {
    /// Tells each job the outcome of the commit, or puts the job back in `queue` if deciding it again
    /// can help. Returns the error that any job was told of.
    fn answer(self, outcome: Result<i64, Error>, queue: &mut VecDeque<Job>) -> Result<(), Error> {
        let must_split = matches!(outcome, Err(Error::TooLarge(_))) && self.waiting.len() > 1;
        let has_conflict = matches!(outcome, Err(Error::Conflict));
        let (again, finished): (Vec<_>, Vec<_>) = self
            .waiting
            .into_iter()
            .partition(|(job, _)| must_split || has_conflict && job.retries < MAX_RETRIES);
        for (mut job, _) in again.into_iter().rev() {
            job.retries += 1;
            job.is_alone |= must_split;
            queue.push_front(job);
        }
        let told = if finished.is_empty() { Ok(()) } else { outcome.clone().map(drop) };
        for (job, keys) in finished {
            job.answer(outcome.clone().map(|sequence| Receipt { sequence, keys }));
        }
        told
    }

    fn has_room_for(&self, next: &Job) -> bool {
        self.waiting.first().is_none_or(|(first, _)| !first.is_alone && !next.is_alone)
    }

    fn add(&mut self, mut job: Job, head: &Head) {
        if job.is_abandoned() {
            return;
        }
        let (origin, change) = match (&mut job.write, &head.halted) {
            (None, _) => return self.waiting.push((job, Vec::new())),
            (Some((Author::Worker(epoch), _)), _) if *epoch != head.epoch => {
                return job.answer(Err(Error::Deposed));
            }
            (Some((Author::Client(_), _)), Some(reason)) => {
                return job.answer(Err(Error::Halted(reason.clone())));
            }
            (Some((Author::Client(origin), change)), _) => (origin.clone(), change),
            (Some((Author::Worker(_), change)), _) => (None, change),
        };
        let mut fork = Fork::new(&self.model, Time::now(), rand::random());
        fork.request = origin.as_ref().map(|origin| origin.request);
        let reply_id = origin.as_ref().and_then(|origin| origin.reply_id);
        match reply_id.map_or(Ok(None), |id| self.replies.get(id)) {
            Ok(reply) => fork.idempotent_reply = reply,
            Err(error) => return job.answer(Err(error)),
        }
        // After a panic the fork is dropped, so nothing half-done is ever seen.
        match catch_unwind(AssertUnwindSafe(|| change(&mut fork))) {
            Err(_) => job.answer(Err(Error::Abandoned)),
            Ok(false) => self.waiting.push((job, Vec::new())),
            Ok(true) => {
                if let Some((Origin { reply_id: Some(id), project, .. }, reply)) =
                    origin.as_ref().zip(fork.idempotent_reply.take())
                {
                    self.replies.insert(*id, project, reply);
                }
                let (model, Changes { keys, events }) = fork.finish();
                let keys = Vec::from_iter(keys);
                let origin = origin.filter(|_| !keys.is_empty());
                self.audits.extend(origin.map(|it| Audit::new(it, &keys, &self.model, &model)));
                self.model = model;
                self.documents = job.documents.clone().filter(|_| !keys.is_empty());
                self.changes.keys.extend(&keys);
                self.changes.events.extend(events);
                self.waiting.push((job, keys));
            }
        }
    }
}
