//! Sends Nova's events. The ordering key is the server that an event is about.

use std::time::Duration;

use super::{Sender, positions};
use crate::model::{Destination, Event, NovaEvent};
use crate::openstack::{Error, Nova};
use crate::store::QueuedEvent;
use crate::types::Word;

impl Sender for Nova {
    const DESTINATION: Destination = Destination::Nova;
    const JOB: &str = "notify Nova";
    const KEYS: &str = "servers";
    const BATCH: usize = 200;
    const ROUND: usize = 2000;
    /// A server's boot waits for its event.
    const PAUSE: Option<Duration> = None;

    type Error = Error;

    async fn send(&self, events: &[QueuedEvent], answered: &mut Vec<i64>) -> Result<(), Error> {
        let mut parts = vec![events];
        while let Some(part) = parts.pop() {
            let events = Vec::from_iter(part.iter().filter_map(nova_event));
            match (Nova::send(self, &events).await, &events[..]) {
                (Ok(()), _) => events.into_iter().for_each(log),
                (Err(refusal @ Error::Refused(..)), [NovaEvent { name, port, .. }]) => {
                    tracing::warn!("dropped {} for port {port}: {refusal}", name.word());
                }
                // One bad event fails its whole batch, and must not take the others with it.
                (Err(Error::Refused(..)), [_, _, ..]) => {
                    let (first, second) = part.split_at(part.len() / 2);
                    parts.extend([second, first]);
                    continue;
                }
                (Err(error), _) => return Err(error),
            }
            answered.extend(positions(part));
        }
        Ok(())
    }

    fn may_concern_one_key(error: &Error) -> bool {
        error.may_concern_one_resource()
    }
}

fn nova_event(queued: &QueuedEvent) -> Option<&NovaEvent> {
    if let Event::Nova(event) = &queued.event { Some(event) } else { None }
}

fn log(NovaEvent { name, server, port, request, .. }: &NovaEvent) {
    let id = request.map(tracing::field::display);
    tracing::info!(id, %port, %server, "told Nova of {}", name.word());
}
