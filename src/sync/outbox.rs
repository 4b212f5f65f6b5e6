//! Sends the outbox to Nova, in order. An event leaves it only after Nova has answered, so a
//! crash can repeat one and cannot lose one.

use std::convert::Infallible;
use std::future::pending;
use std::sync::Arc;

use super::retry::Retry;
use super::{Context, Error};
use crate::model::Event;
use crate::nova::{self, Nova};
use crate::store::{self, Epoch, Store};

/// Events in one request.
const BATCH: usize = 200;
/// Events between two clearings of the outbox, which bounds what a crash repeats. A clearing is a
/// write, and queues behind the status changes that fill the outbox: it must not pace the sending.
const ROUND: usize = 2000;

pub async fn run(context: Arc<Context>, epoch: Epoch) -> Result<Infallible, Error> {
    let Some(nova) = &context.nova else { return pending().await };
    let mut retry = Retry::new("notify Nova");
    let mut raised = context.store.watch_outbox();
    loop {
        raised.mark_unchanged();
        match drain(&context.store, epoch, nova).await {
            Ok(()) => {
                retry.succeeded();
                raised.changed().await.map_err(|_| store::Error::Abandoned)?;
            }
            Err(Error::Store(store::Error::Deposed)) => return Err(Error::Deposed),
            Err(error) => retry.failed(error).await,
        }
    }
}

async fn drain(store: &Store, epoch: Epoch, nova: &Nova) -> Result<(), Error> {
    loop {
        let mut answered = 0;
        let outcome = send_round(store, epoch, nova, &mut answered).await;
        if answered == 0 {
            return outcome;
        }
        store.clear_outbox(epoch, answered).await?;
        outcome?;
    }
}

/// Moves `answered` to the position of the last event that Nova has answered, even on failure.
async fn send_round(
    store: &Store,
    epoch: Epoch,
    nova: &Nova,
    answered: &mut i64,
) -> Result<(), Error> {
    // A read before each request stops a worker that another has replaced. SQLite has no other, and
    // there a read queues behind writes too.
    let most = if store.is_shared() { BATCH } else { ROUND };
    for _ in 0..ROUND / most {
        let read = store.outbox(epoch, *answered, most as i64).await?;
        if read.is_empty() {
            break;
        }
        let mut parts = Vec::from_iter(read.chunks(BATCH).rev());
        while let Some(part @ [.., (last, event)]) = parts.pop() {
            let events = Vec::from_iter(part.iter().map(|(_, event)| event));
            match nova.send(&events).await {
                // One bad event fails its whole batch, and must not take the others with it.
                Err(nova::Error::Refused(_)) if part.len() > 1 => {
                    let (first, second) = part.split_at(part.len() / 2);
                    parts.extend([second, first]);
                    continue;
                }
                Err(refusal @ nova::Error::Refused(_)) => {
                    tracing::warn!(
                        "dropped {} for port {}: {refusal}",
                        event.name.word(),
                        event.port
                    );
                }
                Err(error) => return Err(error.into()),
                Ok(()) => events.into_iter().for_each(log),
            }
            *answered = *last;
        }
    }
    Ok(())
}

fn log(Event { name, server, port, request, .. }: &Event) {
    let id = request.map(tracing::field::display);
    tracing::info!(id, %port, %server, "told Nova of {}", name.word());
}
