//! Sends the outbox. An event leaves the outbox only after its destination has answered, so a crash
//! can repeat an event but cannot lose it.
//!
//! Each destination has loops of its own, and the events that share an ordering key go in order.
//! When a request fails, its keys are [`Delayed`]: a separate loop retries their events while the
//! events of other keys go on.
//!
//! A new destination needs a variant of [`Destination`] and of [`Event`](crate::model::Event), a
//! [`Sender`], and a line in [`spawn`].

pub mod bound;
mod delayed;
mod merging;
mod notifications;
mod nova;
mod single;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::sleep;

use super::retry::Retry;
use super::{Context, Error, until};
use crate::model::Destination;
use crate::store::{self, Epoch, QueuedEvent, Store};
use crate::telemetry::ErrorLog;
use delayed::Delayed;

/// The pause after a failed request for delayed keys, so that a failing service is not flooded.
const FAILURE_PAUSE: Duration = Duration::from_millis(100);

/// How events reach one destination.
trait Sender: Send + Sync + 'static {
    const DESTINATION: Destination;
    /// What the sender does, to complete the log line "cannot …".
    const JOB: &str;
    /// What the ordering keys are, for the log, such as "servers".
    const KEYS: &str;
    /// The most events in one call of [`Self::send`].
    const BATCH: usize;
    /// The most events sent between two removals from the outbox, which bounds what a crash
    /// repeats. A removal is a write, and queues behind the writes that fill the outbox, so
    /// removals must be too rare to slow the sending.
    const ROUND: usize;
    /// How long new events gather after a round that has emptied the outbox.
    const PAUSE: Option<Duration>;

    type Error: std::error::Error + Send + Sync;

    /// Sends events, and adds to `answered` the position of each that needs no further attempt.
    /// Of the events that share a key, none may be answered before an earlier one.
    fn send(
        &self,
        events: &[QueuedEvent],
        answered: &mut Vec<i64>,
    ) -> impl Future<Output = Result<(), Self::Error>> + Send;

    /// Whether a single key could be the cause of an error, while the destination as a whole works.
    fn may_concern_one_key(error: &Self::Error) -> bool;
}

/// Starts sending to each configured destination.
pub fn spawn(loops: &mut JoinSet<Result<Infallible, Error>>, context: &Context, epoch: Epoch) {
    let log = context.config.notifications.is_logged.then(|| Arc::new(notifications::Log));
    Outbox::spawn(loops, context, epoch, &context.nova);
    Outbox::spawn(loops, context, epoch, &context.designate);
    Outbox::spawn(loops, context, epoch, &context.ironic);
    Outbox::spawn(loops, context, epoch, &context.rabbitmq);
    Outbox::spawn(loops, context, epoch, &log);
}

/// The part of the outbox that is for one destination.
struct Outbox<S> {
    store: Store,
    epoch: Epoch,
    sender: Arc<S>,
    delayed: watch::Sender<Delayed>,
}

impl<S: Sender> Outbox<S> {
    fn spawn(
        loops: &mut JoinSet<Result<Infallible, Error>>,
        context: &Context,
        epoch: Epoch,
        sender: &Option<Arc<S>>,
    ) {
        let Some(sender) = sender.clone() else { return };
        let delayed = watch::Sender::new(Delayed::new(S::BATCH));
        let outbox = Self { store: context.store.clone(), epoch, sender, delayed };
        loops.spawn(async move {
            tokio::select! {
                ended = outbox.send_new() => ended,
                never = outbox.send_delayed() => Ok(never),
                never = outbox.keep_merged() => Ok(never),
            }
        });
    }

    async fn send_new(&self) -> Result<Infallible, Error> {
        let (mut retry, mut raised) = (Retry::new("read the outbox"), self.store.watch_outbox());
        let mut handled = 0;
        loop {
            raised.mark_unchanged();
            let count = match self.send_round(&mut handled).await {
                Ok(count) => count,
                Err(error) => {
                    retry.failed(error).await;
                    continue;
                }
            };
            retry.succeeded();
            if let Some(pause) = S::PAUSE.filter(|_| count < S::ROUND) {
                sleep(pause).await;
            }
            if count == 0 {
                raised.changed().await.map_err(|_| store::Error::Abandoned)?;
            }
        }
    }

    /// Sends or delays up to [`Sender::ROUND`] events past the position `handled`, and advances
    /// `handled`. Returns the number of those events.
    async fn send_round(&self, handled: &mut i64) -> Result<usize, store::Error> {
        let (mut answered, mut failed) = (Vec::new(), Vec::new());
        let count = self.send_past(handled, &mut answered, &mut failed).await;
        // Remove these before sending later events: a crash must not repeat an event without its
        // successors.
        self.remove(&answered).await;
        if !failed.is_empty() {
            self.delayed.send_modify(|delayed| delayed.add(&failed, Instant::now()));
        }
        count
    }

    /// Sends the events past `handled` until a request fails, and returns how many it has read. The
    /// events that were read but not answered go to `failed`.
    async fn send_past(
        &self,
        handled: &mut i64,
        answered: &mut Vec<i64>,
        failed: &mut Vec<QueuedEvent>,
    ) -> Result<usize, store::Error> {
        // Reading the outbox before each request stops a worker that has been replaced. With SQLite
        // there is no other worker, and reads also queue behind writes.
        let limit = if self.store.is_shared() { S::BATCH } else { S::ROUND };
        let mut count = 0;
        for _ in 0..S::ROUND / limit {
            let mut events =
                self.store.events_after(self.epoch, S::DESTINATION, *handled, limit).await?;
            let Some(last) = events.last() else { break };
            (*handled, count) = (last.position, count + events.len());
            self.delayed.send_modify(|delayed| events.retain(|it| !delayed.add_if_delayed(it)));
            // A failure is logged if the next attempt fails too.
            let Attempt { done, left, outcome } = self.send(events).await;
            answered.extend(positions(&done));
            if outcome.is_err() {
                *failed = left;
                break;
            }
        }
        Ok(count)
    }

    async fn send_delayed(&self) -> Infallible {
        let (mut retry, mut error_log) = (Retry::new(S::JOB), ErrorLog::default());
        let mut changes = self.delayed.subscribe();
        loop {
            let (due, next_due) = {
                let delayed = changes.borrow_and_update();
                (delayed.due(Instant::now()), delayed.next_due())
            };
            if due.is_empty() {
                if next_due.is_none() {
                    error_log.recovered(&format!("can {} for all {} again", S::JOB, S::KEYS));
                }
                tokio::select! {
                    _ = changes.changed() => {}
                    () = until(next_due) => {}
                }
                continue;
            }
            match self.send_again(&due).await {
                Ok(Ok(())) => retry.succeeded(),
                Ok(Err(error)) if S::may_concern_one_key(&error) => {
                    error_log.report(&format!("cannot {} for some {}", S::JOB, S::KEYS), &error);
                    sleep(FAILURE_PAUSE).await;
                }
                Ok(Err(error)) => retry.failed(error).await,
                Err(error) => retry.failed(error).await,
            }
        }
    }

    /// Sends the delayed events at the positions `due`. The inner error is the destination's.
    async fn send_again(&self, due: &[i64]) -> Result<Result<(), S::Error>, store::Error> {
        let events = self.store.events_at(self.epoch, due).await?;
        if events.len() < due.len() {
            // The bound has dropped the missing events, or this worker has been replaced.
            let found = positions(&events);
            let missing = due.iter().filter(|position| found.binary_search(position).is_err());
            self.delayed.send_modify(|delayed| delayed.forget(missing.copied()));
        }
        if events.is_empty() {
            return Ok(Ok(()));
        }
        let Attempt { done, left, outcome } = self.send(events).await;
        self.remove(&positions(&done)).await;
        self.delayed.send_modify(|delayed| {
            delayed.remove(&done);
            match &outcome {
                Ok(()) => delayed.record_success(),
                Err(error) if S::may_concern_one_key(error) => {
                    delayed.record_failure(&left, Instant::now())
                }
                Err(_) => {}
            }
        });
        Ok(outcome)
    }

    /// Sends events in batches, until a batch fails.
    async fn send(&self, events: Vec<QueuedEvent>) -> Attempt<S::Error> {
        let (mut answered, mut outcome) = (Vec::new(), Ok(()));
        for batch in events.chunks(S::BATCH) {
            outcome = self.sender.send(batch, &mut answered).await;
            if outcome.is_err() {
                break;
            }
        }
        answered.sort_unstable();
        let is_answered = |event: &QueuedEvent| answered.binary_search(&event.position).is_ok();
        let (done, left) = events.into_iter().partition(is_answered);
        Attempt { done, left, outcome }
    }

    /// Removes answered events from the outbox, retrying for as long as the store is unreachable.
    async fn remove(&self, positions: &[i64]) {
        let mut retry = Retry::new("remove events from the outbox");
        while let Err(error) = self.store.remove_events(self.epoch, positions).await {
            retry.failed(error).await;
        }
        retry.succeeded();
    }
}

/// What came of sending some events.
struct Attempt<E> {
    /// The events that the destination has answered.
    done: Vec<QueuedEvent>,
    /// The events that must be sent again.
    left: Vec<QueuedEvent>,
    outcome: Result<(), E>,
}

fn positions(events: &[QueuedEvent]) -> Vec<i64> {
    events.iter().map(|event| event.position).collect()
}
