//! Sends notifications to RabbitMQ, where the ordering key is the topic, and to the log.

use std::convert::Infallible;
use std::time::Duration;

use futures_util::future::join_all;
use itertools::Itertools;

use super::{Sender, positions};
use crate::model::{Destination, Event, Publication};
use crate::openstack::RabbitMq;
use crate::openstack::rabbitmq::Error;
use crate::store::QueuedEvent;
use crate::telemetry::ErrorChain;

/// A notification of a bulk create can take megabytes, so fewer are held at once than of Nova's
/// events.
const BATCH: usize = 100;
const ROUND: usize = 500;
/// Without a pause, each write of a busy client would wait behind the removal of the last write's
/// notifications.
const PAUSE: Duration = Duration::from_millis(100);

impl Sender for RabbitMq {
    const DESTINATION: Destination = Destination::RabbitMq;
    const JOB: &str = "publish notifications";
    const KEYS: &str = "topics";
    const BATCH: usize = BATCH;
    const ROUND: usize = ROUND;
    const PAUSE: Option<Duration> = Some(PAUSE);

    type Error = Error;

    async fn send(&self, events: &[QueuedEvent], answered: &mut Vec<i64>) -> Result<(), Error> {
        let by_topic = events.iter().filter_map(|queued| match &queued.event {
            Event::RabbitMq(it) => Some((it.routing_key.as_str(), (queued.position, it))),
            _ => None,
        });
        let by_topic = Vec::from_iter(by_topic.into_group_map());
        let send = async |index: usize| {
            let (key, queued) = &by_topic[index];
            let messages = Vec::from_iter(queued.iter().map(|(_, message)| *message));
            publish(self, key, &messages).await
        };
        let outcomes = join_all((0..by_topic.len()).map(send)).await;
        for ((_, queued), (count, _)) in by_topic.iter().zip(&outcomes) {
            answered.extend(queued[..*count].iter().map(|(position, _)| position));
        }
        outcomes.into_iter().try_for_each(|(_, outcome)| outcome)
    }

    fn may_concern_one_key(error: &Error) -> bool {
        !matches!(error, Error::Connect(..))
    }
}

/// Publishes one topic's messages, and returns how many of the first need no further attempt.
async fn publish(
    rabbitmq: &RabbitMq,
    key: &str,
    messages: &[&Publication],
) -> (usize, Result<(), Error>) {
    let (mut answered, mut at_once) = (0, messages.len());
    while answered < messages.len() {
        let part = &messages[answered..messages.len().min(answered + at_once)];
        let (confirmed, outcome) = rabbitmq.publish(key, part).await;
        answered += confirmed;
        match outcome {
            Ok(()) => {}
            // The broker does not say which message is too large, so each is now sent alone.
            Err(error) if error.is_too_large() && at_once > 1 => at_once = 1,
            Err(error) if error.is_too_large() => {
                tracing::warn!("dropped a notification: {}", ErrorChain(&error));
                answered += 1;
            }
            Err(error) => return (answered, Err(error)),
        }
    }
    (answered, Ok(()))
}

/// The driver `log`.
pub struct Log;

impl Sender for Log {
    const DESTINATION: Destination = Destination::Log;
    const JOB: &str = "log notifications";
    const KEYS: &str = "topics";
    const BATCH: usize = BATCH;
    const ROUND: usize = ROUND;
    const PAUSE: Option<Duration> = Some(PAUSE);

    type Error = Infallible;

    async fn send(
        &self,
        events: &[QueuedEvent],
        answered: &mut Vec<i64>,
    ) -> Result<(), Infallible> {
        for queued in events {
            if let Event::Log { message, .. } = &queued.event {
                tracing::info!("notification: {message}");
            }
        }
        answered.extend(positions(events));
        Ok(())
    }

    fn may_concern_one_key(error: &Infallible) -> bool {
        match *error {}
    }
}
