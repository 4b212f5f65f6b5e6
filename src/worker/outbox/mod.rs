//! Sends the outbox to Nova. An event leaves the outbox only after Nova has answered, so a crash
//! can repeat an event but cannot lose it.
//!
//! Each server's events go in order. When a request fails, its servers are [`Delayed`]: a separate
//! loop retries their events while other servers' events go on.

mod delayed;

use std::convert::Infallible;
use std::future::pending;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::watch;
use tokio::time::sleep;

use super::retry::Retry;
use super::{Context, Error, until};
use crate::model::Event;
use crate::openstack::{self, Nova};
use crate::store::{self, Epoch, QueuedEvent, Store};
use crate::telemetry::ErrorLog;
use crate::types::Word;
use delayed::Delayed;

/// The most events in one request to Nova.
const BATCH: usize = 200;
/// The most events sent between two removals from the outbox, which bounds what a crash repeats. A
/// removal is a write, and queues behind the status changes that fill the outbox, so removals must
/// be too rare to slow the sending.
const ROUND: usize = 2000;
/// The pause after a failed request for delayed servers, so that a failing Nova is not flooded.
const FAILURE_PAUSE: Duration = Duration::from_millis(100);

struct Outbox<'a> {
    store: &'a Store,
    epoch: Epoch,
    nova: &'a Nova,
    delayed: watch::Sender<Delayed>,
}

pub async fn run(context: Arc<Context>, epoch: Epoch) -> Result<Infallible, Error> {
    let Some(nova) = &context.nova else { return pending().await };
    let outbox = Outbox { store: &context.store, epoch, nova, delayed: watch::Sender::default() };
    tokio::select! {
        ended = outbox.send_new() => ended,
        ended = outbox.send_delayed() => ended,
    }
}

impl Outbox<'_> {
    async fn send_new(&self) -> Result<Infallible, Error> {
        let (mut retry, mut raised) = (Retry::new("read the outbox"), self.store.watch_outbox());
        let mut handled = 0;
        loop {
            raised.mark_unchanged();
            let before = handled;
            if let Err(error) = self.send_round(&mut handled).await {
                retry.failed(error).await;
                continue;
            }
            retry.succeeded();
            if handled == before {
                raised.changed().await.map_err(|_| store::Error::Abandoned)?;
            }
        }
    }

    /// Sends or delays up to [`ROUND`] events past the position `handled`, and advances `handled`.
    async fn send_round(&self, handled: &mut i64) -> Result<(), Error> {
        let mut answered = Vec::new();
        let outcome = self.send_past(handled, &mut answered).await;
        // Remove these before sending later events: a crash must not repeat an event without its
        // successors.
        self.remove(&answered).await;
        let failed = outcome?;
        if !failed.is_empty() {
            self.delayed.send_modify(|delayed| delayed.add(&failed, Instant::now()));
        }
        Ok(())
    }

    /// Sends the events past `handled` until a request fails. Returns the events that were read but
    /// not sent.
    async fn send_past(
        &self,
        handled: &mut i64,
        answered: &mut Vec<i64>,
    ) -> Result<Vec<QueuedEvent>, Error> {
        // Reading the outbox before each request stops a worker that has been replaced. With SQLite
        // there is no other worker, and reads also queue behind writes.
        let limit = if self.store.is_shared() { BATCH } else { ROUND };
        for _ in 0..ROUND / limit {
            let mut events = self.store.events_after(self.epoch, *handled, limit).await?;
            let Some(last) = events.last() else { break };
            *handled = last.position;
            self.delayed.send_modify(|delayed| events.retain(|it| !delayed.add_if_delayed(it)));
            // A failure is logged if the next attempt fails too.
            let (count, outcome) = self.send(&events).await;
            answered.extend(events.drain(..count).map(|event| event.position));
            if outcome.is_err() {
                return Ok(events);
            }
        }
        Ok(Vec::new())
    }

    async fn send_delayed(&self) -> Result<Infallible, Error> {
        let (mut retry, mut error_log) = (Retry::new("notify Nova"), ErrorLog::default());
        let mut changes = self.delayed.subscribe();
        loop {
            let (positions, next_due) = {
                let delayed = changes.borrow_and_update();
                (delayed.due(Instant::now(), BATCH), delayed.next_due())
            };
            if positions.is_empty() {
                if next_due.is_none() {
                    error_log.recovered("Nova has accepted every delayed event");
                }
                tokio::select! {
                    _ = changes.changed() => {}
                    () = until(next_due) => {}
                }
                continue;
            }
            match self.send_again(&positions).await {
                Ok(()) => retry.succeeded(),
                Err(Error::Nova(error)) if error.may_concern_one_server() => {
                    error_log.report("cannot notify Nova of some servers", &error);
                    sleep(FAILURE_PAUSE).await;
                }
                Err(Error::Deposed) => return Err(Error::Deposed),
                Err(error) => retry.failed(error).await,
            }
        }
    }

    async fn send_again(&self, positions: &[i64]) -> Result<(), Error> {
        let events = self.store.events_at(self.epoch, positions).await?;
        if events.len() < positions.len() {
            return Err(Error::Deposed);
        }
        let (count, outcome) = self.send(&events).await;
        let (answered, failed) = events.split_at(count);
        self.remove(&Vec::from_iter(answered.iter().map(|event| event.position))).await;
        self.delayed.send_modify(|delayed| {
            delayed.remove(answered);
            match &outcome {
                Ok(()) => delayed.record_success(),
                Err(error) if error.may_concern_one_server() => {
                    delayed.record_failure(failed, Instant::now())
                }
                Err(_) => {}
            }
        });
        Ok(outcome?)
    }

    /// Sends events in order until a request fails. Returns how many Nova has answered.
    async fn send(&self, events: &[QueuedEvent]) -> (usize, Result<(), openstack::Error>) {
        let (mut parts, mut answered) = (Vec::from_iter(events.chunks(BATCH).rev()), 0);
        while let Some(part) = parts.pop() {
            let events = Vec::from_iter(part.iter().map(|queued| &queued.event));
            match (self.nova.send(&events).await, &events[..]) {
                (Ok(()), _) => events.into_iter().for_each(log),
                (Err(refusal @ openstack::Error::Refused(_)), [Event { name, port, .. }]) => {
                    tracing::warn!("dropped {} for port {port}: {refusal}", name.word());
                }
                // One bad event fails its whole batch, and must not take the others with it.
                (Err(openstack::Error::Refused(_)), _) => {
                    let (first, second) = part.split_at(part.len() / 2);
                    parts.extend([second, first]);
                    continue;
                }
                (Err(error), _) => return (answered, Err(error)),
            }
            answered += part.len();
        }
        (answered, Ok(()))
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

fn log(Event { name, server, port, request, .. }: &Event) {
    let id = request.map(tracing::field::display);
    tracing::info!(id, %port, %server, "told Nova of {}", name.word());
}
