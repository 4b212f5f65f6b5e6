//! The destinations that take one event in each request: Designate and Ironic.

use std::time::Duration;

use super::Sender;
use crate::model::{Destination, Event};
use crate::openstack::{Designate, Error, Ironic};
use crate::store::QueuedEvent;

impl Sender for Designate {
    const DESTINATION: Destination = Destination::Designate;
    const JOB: &str = "publish names in Designate";
    const KEYS: &str = "addresses";
    const BATCH: usize = 50;
    // A round is one batch, because a crash repeats a whole round. Repeating an add and its later
    // removal would bring a stale record back for a moment.
    const ROUND: usize = 50;
    const PAUSE: Option<Duration> = None;

    type Error = Error;

    async fn send(&self, events: &[QueuedEvent], answered: &mut Vec<i64>) -> Result<(), Error> {
        for QueuedEvent { position, event } in events {
            let Event::Designate(change) = event else { continue };
            let (name, address) = (change.fqdn(), change.address);
            let verb = if change.is_removal { "withdrawn from" } else { "published in" };
            match self.apply(change).await {
                Ok(()) => tracing::info!(name, %address, "a name is {verb} Designate"),
                Err(Error::Declined(reason)) => {
                    tracing::warn!(name, %address, "a name is not fully {verb} Designate: {reason}");
                }
                Err(error) => return Err(error),
            }
            answered.push(*position);
        }
        Ok(())
    }

    fn may_concern_one_key(error: &Error) -> bool {
        error.may_concern_one_resource()
    }
}

impl Sender for Ironic {
    const DESTINATION: Destination = Destination::Ironic;
    const JOB: &str = "notify Ironic";
    const KEYS: &str = "ports";
    const BATCH: usize = 50;
    const ROUND: usize = 200;
    const PAUSE: Option<Duration> = None;

    type Error = Error;

    async fn send(&self, events: &[QueuedEvent], answered: &mut Vec<i64>) -> Result<(), Error> {
        for QueuedEvent { position, event } in events {
            let Event::Ironic(event) = event else { continue };
            match Ironic::send(self, event).await {
                Ok(()) => tracing::info!(port = %event.port, "told Ironic of {}", event.name),
                Err(refusal @ Error::Refused(..)) => {
                    tracing::warn!("dropped {} for port {}: {refusal}", event.name, event.port);
                }
                Err(error) => return Err(error),
            }
            answered.push(*position);
        }
        Ok(())
    }

    fn may_concern_one_key(error: &Error) -> bool {
        error.may_concern_one_resource()
    }
}
