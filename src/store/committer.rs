//! The one task that changes the Model. It takes every waiting write, runs each on a fork of
//! its own, and pays for one flush. It publishes the new Model before it answers anyone.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{broadcast, mpsc, oneshot, watch};
use tokio::time::{Instant, sleep};
use uuid::Uuid;

use super::audit::{Audit, Origin};
use super::follower::Commit;
use super::line::Line;
use super::memos::Memos;
use super::records::{self, Records};
use super::transaction::{Logged, Mode, Transaction};
use super::{Epoch, Error, Head, Receipt, Snapshot, history, schema};
use crate::model::{Changes, Fork, Key, Model};
use crate::ovn::guard::Stamp;
use crate::telemetry::Trouble;
use crate::types::Time;

/// Clients' writes that may wait. One more is refused.
const QUEUE: usize = 1024;
const MAX_GROUP: usize = 256;
/// Once deciding a group has taken this long, the rest wait for the next: `head` is locked.
const MAX_DECIDING: Duration = Duration::from_millis(200);
/// How often an idle server looks for commits that it has not heard of.
const POLL: Duration = Duration::from_secs(1);
/// How long a store that was found damaged is taken to be so, unless its head changes.
const RECHECK_DAMAGE: Duration = Duration::from_secs(30);

type Done = oneshot::Sender<Result<Receipt, Error>>;
/// Says whether to keep the fork.
type Change = Box<dyn FnOnce(&mut Fork) -> bool + Send>;

pub enum Author {
    /// With no origin, it is a command of our own.
    Client(Option<Origin>),
    Worker(Epoch),
}

struct Job {
    /// With none, it only asks to catch up.
    write: Option<(Author, Change)>,
    done: Done,
}

impl Job {
    fn memo(&self) -> Option<Uuid> {
        if let Some((Author::Client(origin), _)) = &self.write {
            origin.as_ref()?.memo
        } else {
            None
        }
    }
}

/// The way to the committer. Our own few jobs must not starve behind clients' many.
#[derive(Clone)]
pub struct Queues {
    clients: mpsc::Sender<Job>,
    own: mpsc::Sender<Job>,
    snapshots: watch::Receiver<Arc<Snapshot>>,
}

impl Queues {
    pub async fn submit(&self, author: Author, change: Change) -> Result<Receipt, Error> {
        self.send(Some((author, change))).await
    }

    pub async fn refresh(&self) -> Result<(), Error> {
        self.send(None).await.map(drop)
    }

    /// How many of clients' writes are waiting.
    pub fn depth(&self) -> usize {
        QUEUE - self.clients.capacity()
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.snapshots.borrow().clone()
    }

    async fn send(&self, write: Option<(Author, Change)>) -> Result<Receipt, Error> {
        let (done, receipt) = oneshot::channel();
        match write {
            Some((Author::Client(_), _)) => {
                self.clients.try_send(Job { write, done }).map_err(|_| Error::Busy)?
            }
            _ => self.own.send(Job { write, done }).await.map_err(|_| Error::Abandoned)?,
        }
        receipt.await.unwrap_or(Err(Error::Abandoned))
    }
}

pub struct Committer {
    pub line: Line,
    pub publisher: watch::Sender<Arc<Snapshot>>,
    pub commits: broadcast::Sender<Commit>,
    /// Signals new events in the outbox.
    pub raised: watch::Sender<()>,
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
    waiting: Vec<(Done, Vec<Key>)>,
    audits: Vec<Audit>,
    memos: Memos,
}

impl Committer {
    /// `heard` gives the number of the last commit that any server has announced.
    pub fn start(self, heard: watch::Receiver<i64>) -> Queues {
        let ((clients, of_clients), (own, of_own)) =
            (mpsc::channel(QUEUE), mpsc::channel(MAX_GROUP));
        let snapshots = self.publisher.subscribe();
        tokio::spawn(self.run(of_own, of_clients, heard));
        Queues { clients, own, snapshots }
    }

    async fn run(
        self,
        mut own: mpsc::Receiver<Job>,
        mut clients: mpsc::Receiver<Job>,
        mut heard: watch::Receiver<i64>,
    ) {
        let (mut jobs, mut trouble, mut damage) = (VecDeque::new(), Trouble::default(), None);
        while !own.is_closed() {
            if jobs.is_empty() {
                tokio::select! {
                    job = own.recv() => jobs.extend(job),
                    job = clients.recv() => jobs.extend(job),
                    Ok(()) = heard.changed() => if *heard.borrow() <= self.known().head.stamp.sequence { continue },
                    () = sleep(POLL) => {}
                }
            }
            std::iter::from_fn(|| own.try_recv().ok()).for_each(|job| jobs.push_front(job));
            let room = MAX_GROUP.saturating_sub(jobs.len());
            jobs.extend(std::iter::from_fn(|| clients.try_recv().ok()).take(room));
            let writes = jobs.iter().any(|job| job.write.is_some());
            let ids = jobs.iter().filter_map(Job::memo).map(|id| id.to_string()).collect();
            let begin = async {
                let mode = if writes { Mode::Write } else { Mode::Read };
                let mut transaction = self.begin(mode, &mut damage).await?;
                Memos::read(&mut transaction, ids).await.map(|memos| (transaction, memos))
            };
            match begin.await {
                Ok((transaction, memos)) => match self.serve(transaction, memos, &mut jobs).await {
                    Ok(()) if writes => trouble.over("the store works again"),
                    Ok(()) => {}
                    Err(error) => trouble.report("cannot commit", &error),
                },
                Err(error) => {
                    trouble.report("cannot use the store", &error);
                    // Those that queued meanwhile would each wait as long to fail alike.
                    let queued = std::iter::from_fn(|| clients.try_recv().ok()).take(QUEUE);
                    jobs.drain(..)
                        .chain(queued)
                        .for_each(|job| drop(job.done.send(Err(error.clone()))));
                }
            }
        }
    }

    fn known(&self) -> Arc<Snapshot> {
        self.publisher.borrow().clone()
    }

    /// Starts a transaction, and catches up with what other processes have committed.
    async fn begin(&self, mode: Mode, damage: &mut Option<Damage>) -> Result<Transaction, Error> {
        let begin = async {
            loop {
                let mut transaction = Transaction::begin(&self.line, mode).await?;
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
                // A load takes long, and must not keep `head` from the other servers.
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
            if let Error::Newer(_) | Error::Damaged(_) = error {
                let known = self.known();
                let head = Head { halted: Some(error.to_string()), ..known.head.clone() };
                self.publish(known.records(), head, known.loads, Logged::default());
            }
        })
    }

    /// Follows the change log to the transaction's head, and says whether the log leads there.
    async fn catch_up(&self, transaction: &mut Transaction) -> Result<bool, Error> {
        let (head, known) = (transaction.head.clone(), self.known());
        if head == known.head {
            return Ok(true);
        }
        // Reading a newer format could drop fields that we do not know, and so could writing.
        schema::check_format(head.format)?;
        let changed = match head.stamp == known.head.stamp {
            true => Some(Logged::default()),
            false => transaction.changed_since(known.head.stamp).await?,
        };
        let (Some(logged), mut records) = (changed, known.records()) else { return Ok(false) };
        match transaction.read_changed(&logged.keys, &mut records).await {
            // Only the log may be at fault, which a whole load will tell.
            Err(Error::Damaged(_)) => return Ok(false),
            outcome => outcome?,
        }
        self.publish(records, head, known.loads, logged);
        self.raised.send_replace(());
        Ok(true)
    }

    async fn reload(&self) -> Result<(), Error> {
        let ((head, records), known) = (records::load(&self.line).await?, self.known());
        let keys = known.model.differing_keys(&records.model);
        self.publish(records, head, known.loads + 1, Logged { keys, ..Logged::default() });
        self.raised.send_replace(());
        Ok(())
    }

    async fn serve(
        &self,
        transaction: Transaction,
        memos: Memos,
        jobs: &mut VecDeque<Job>,
    ) -> Result<(), Error> {
        let (base, start) = (self.known(), Instant::now());
        let mut group = Group { model: base.model.clone(), memos, ..Group::default() };
        while let Some(job) = jobs.pop_front_if(|_| start.elapsed() < MAX_DECIDING) {
            group.add(job, &base.head);
        }
        let requests = group.audits.iter().map(|audit| audit.origin.request).collect();
        let logged = Logged { keys: std::mem::take(&mut group.changes.keys), requests, bytes: 0 };
        let deciding = transaction.began.elapsed();
        let outcome = self.commit(transaction, &mut group, logged).await;
        let outcome = outcome.map_err(|error| error.after_deciding(deciding));
        match outcome {
            Ok(sequence) => group.audits.iter().for_each(|audit| audit.log(sequence)),
            Err(Error::Unknown) => group.audits.iter().for_each(Audit::log_doubt),
            Err(_) => {}
        }
        for (done, keys) in group.waiting {
            _ = done.send(outcome.clone().map(|sequence| Receipt { sequence, keys }));
        }
        outcome.map(drop)
    }

    /// Returns the sequence number of the commit that holds the group's writes.
    async fn commit(
        &self,
        mut transaction: Transaction,
        Group { model, changes: Changes { events, .. }, memos, .. }: &mut Group,
        mut logged: Logged,
    ) -> Result<i64, Error> {
        let head = transaction.head.clone();
        if logged.keys.is_empty() && events.is_empty() && !memos.has_fresh() {
            // Nothing rests on this commit, so its failure spoils no answer.
            _ = transaction.commit().await;
            return Ok(head.stamp.sequence);
        }
        let stamp =
            Stamp { sequence: head.stamp.sequence + 1, commit: Uuid::new_v4(), ..head.stamp };
        let known = self.known();
        let earlier = history::earlier(&logged.keys, &known.model)?;
        logged.bytes = earlier.len() as i64;
        let mut checksums = known.checksums.clone();
        transaction.write(model, &logged.keys, events, &mut checksums).await?;
        memos.write(&mut transaction.lease).await?;
        let commit = transaction.commit_as(stamp, &logged, Some(earlier), checksums.digest());
        if let Err(error) = commit.await
            && !self.has_committed(stamp).await.map_err(|_| Error::Unknown)?
        {
            return Err(error);
        }
        let records = Records { model: std::mem::take(model), checksums };
        self.publish(records, Head { stamp, ..head }, known.loads, logged);
        self.raised.send_if_modified(|()| !events.is_empty());
        Ok(stamp.sequence)
    }

    /// An error may come after its commit took. With `head` locked that commit has ended one
    /// way or the other, and its random id tells which.
    async fn has_committed(&self, stamp: Stamp) -> Result<bool, Error> {
        let mut transaction = Transaction::begin(&self.line, Mode::Write).await?;
        Ok(transaction.commit_at(stamp.sequence).await? == Some(stamp.commit))
    }

    fn publish(&self, records: Records, head: Head, loads: u64, logged: Logged) {
        let Records { model, checksums } = records;
        let (serial, turnover) = (self.known().serial + 1, self.known().turnover + logged.bytes);
        let snapshot = Arc::new(Snapshot { model, head, checksums, serial, loads, turnover });
        self.publisher.send_replace(snapshot.clone());
        _ = self.commits.send(Commit { snapshot, logged: logged.into(), steps: Arc::default() });
    }
}

impl Group {
    fn add(&mut self, Job { write, done }: Job, head: &Head) {
        let (origin, change) = match (write, &head.halted) {
            (None, _) => return self.waiting.push((done, Vec::new())),
            (Some((Author::Worker(epoch), _)), _) if epoch != head.epoch => {
                return drop(done.send(Err(Error::Deposed)));
            }
            (Some((Author::Client(_), _)), Some(reason)) => {
                return drop(done.send(Err(Error::Halted(reason.clone()))));
            }
            // Its client has given up, and may already have tried elsewhere.
            (Some(_), _) if done.is_closed() => return,
            (Some((Author::Client(origin), change)), _) => (origin, change),
            (Some((Author::Worker(_), change)), _) => (None, change),
        };
        let mut fork = Fork::new(&self.model, Time::now(), rand::random());
        fork.request = origin.as_ref().map(|origin| origin.request);
        match origin
            .as_ref()
            .and_then(|origin| origin.memo)
            .map_or(Ok(None), |id| self.memos.get(id))
        {
            Ok(memo) => fork.memo = memo,
            Err(error) => return drop(done.send(Err(error))),
        }
        // After a panic the fork is dropped, so nothing half-done is ever seen.
        match catch_unwind(AssertUnwindSafe(|| change(&mut fork))) {
            Err(_) => drop(done.send(Err(Error::Abandoned))),
            Ok(false) => self.waiting.push((done, Vec::new())),
            Ok(true) => {
                if let Some((Origin { memo: Some(id), project, .. }, memo)) =
                    origin.as_ref().zip(fork.memo.take())
                {
                    self.memos.keep(*id, project, memo);
                }
                let (model, Changes { keys, events }) = fork.finish();
                let keys = Vec::from_iter(keys);
                let origin = origin.filter(|_| !keys.is_empty());
                self.audits.extend(origin.map(|it| Audit::new(it, &keys, &self.model, &model)));
                self.model = model;
                self.changes.keys.extend(&keys);
                self.changes.events.extend(events);
                self.waiting.push((done, keys));
            }
        }
    }
}
