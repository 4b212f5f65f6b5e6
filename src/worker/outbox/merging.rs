//! Keeps a destination's backlog small while that destination is away. Of several events about the
//! same thing, only the last is needed.

use std::collections::{HashMap, HashSet};
use std::convert::Infallible;
use std::time::Duration;

use tokio::time::sleep;

use super::{Outbox, Sender, positions};
use crate::model::Destination;
use crate::store::{self, QueuedEvent};
use crate::worker::Retry;

const CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// A smaller backlog is left as it is.
const SMALL_BACKLOG: usize = 1000;
/// The most events that one project keeps after merging. Its older ones are dropped.
const MAX_PER_PROJECT: usize = 50_000;
const PAGE_SIZE: usize = 2000;

impl<S: Sender> Outbox<S> {
    /// Merges the backlog each time that it has doubled.
    pub(super) async fn keep_merged(&self) -> Infallible {
        if Destination::OF_NOTIFICATIONS.contains(&S::DESTINATION) {
            return std::future::pending().await;
        }
        let (mut retry, mut kept) = (Retry::new("merge the outbox's events"), 0);
        loop {
            sleep(CHECK_INTERVAL).await;
            if self.delayed.borrow().next_due().is_none() {
                kept = 0;
                continue;
            }
            match self.merge_if_over(SMALL_BACKLOG.max(2 * kept)).await {
                Ok(left) => {
                    kept = left.unwrap_or(kept);
                    retry.succeeded();
                }
                Err(error) => retry.failed(error).await,
            }
        }
    }

    /// Merges a backlog of more than `size` events, and returns how many are left.
    async fn merge_if_over(&self, size: usize) -> Result<Option<usize>, store::Error> {
        if self.store.waiting(S::DESTINATION).await?.events <= size as i64 {
            return Ok(None);
        }
        let mut events = Vec::<QueuedEvent>::new();
        loop {
            let last = events.last().map_or(0, |event| event.position);
            match self.store.events_after(self.epoch, S::DESTINATION, last, PAGE_SIZE).await? {
                page if page.is_empty() => break,
                page => events.extend(page),
            }
        }
        for page in take_unneeded(&mut events, MAX_PER_PROJECT).chunks(PAGE_SIZE) {
            self.store.remove_events(self.epoch, &positions(page)).await?;
            self.delayed.send_modify(|delayed| delayed.remove(page));
        }
        Ok(Some(events.len()))
    }
}

/// Takes out each event that a later one repeats, and all but the latest `limit` of each project.
fn take_unneeded(events: &mut Vec<QueuedEvent>, limit: usize) -> Vec<QueuedEvent> {
    let (mut seen, mut counts) = (HashSet::new(), HashMap::<String, usize>::new());
    let is_unneeded = |queued: &mut QueuedEvent| {
        let Some((subject, project)) = queued.event.subject() else { return false };
        !seen.insert(subject) || {
            let count = counts.entry(project.into()).or_default();
            *count += 1;
            *count > limit
        }
    };
    events.reverse();
    let unneeded = events.extract_if(.., is_unneeded).collect();
    events.reverse();
    for (project, count) in counts.into_iter().filter(|(_, count)| *count > limit) {
        tracing::error!(
            project,
            "dropping the project's oldest {} events from the outbox",
            count - limit
        );
    }
    unneeded
}

#[cfg(test)]
mod tests {
    use uuid::Uuid;

    use super::*;
    use crate::model::EventName::{Changed, Plugged, Unplugged};
    use crate::model::{Event, NovaEvent};

    #[test]
    fn the_last_of_each_kind_of_event_stays_and_a_project_keeps_its_latest() {
        let raised = [
            ("quiet", 1, Changed),
            ("busy", 2, Changed),
            ("busy", 3, Plugged),
            ("busy", 3, Unplugged),
            ("busy", 3, Plugged),
            ("busy", 4, Plugged),
        ];
        let queue = |((project, port, name), position): ((&str, _, _), _)| {
            let (server, port, project) = (Uuid::nil(), Uuid::from_u128(port), project.into());
            let event = NovaEvent { name, server, port, project, request: None, raised_at: None };
            QueuedEvent { position, event: Event::Nova(event) }
        };
        let mut events = Vec::from_iter(raised.into_iter().zip(1..).map(queue));
        assert_eq!(positions(&take_unneeded(&mut events, 3)), [3, 2]);
        assert_eq!(positions(&events), [1, 4, 5, 6]);
    }
}
