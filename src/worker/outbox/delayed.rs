//! The ordering keys whose events a destination has failed to accept, and when to retry each key.
//!
//! A failed request for several keys may not tell which key caused the failure. So each failure
//! halves the number of keys in the next request, until a failing key is alone and waits longer
//! each time. Each success doubles the number, so the backlog of an outage still goes in large
//! requests.
//!
//! The events themselves stay in the outbox. Only their positions are kept here.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use itertools::Itertools;

use crate::store::QueuedEvent;

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

pub struct Delayed {
    keys: HashMap<String, DelayedKey>,
    /// The delayed keys, in the order in which they are due.
    queue: BTreeSet<(Instant, String)>,
    /// The most keys that the next request may be for.
    max_keys: usize,
    /// The most events in any request.
    batch: usize,
}

struct DelayedKey {
    /// The outbox positions of the key's events.
    positions: BTreeSet<i64>,
    due: Instant,
    /// How long the key will wait after the next failed request that is for it alone.
    pause: Duration,
}

impl Delayed {
    pub fn new(batch: usize) -> Self {
        Self { keys: HashMap::new(), queue: BTreeSet::new(), max_keys: batch, batch }
    }

    /// Delays events, and with them all later events of their keys.
    pub fn add(&mut self, events: &[QueuedEvent], now: Instant) {
        for QueuedEvent { position, event } in events {
            let delayed = self.keys.entry(event.ordering_key()).or_insert_with_key(|key| {
                self.queue.insert((now, key.clone()));
                DelayedKey { positions: BTreeSet::new(), due: now, pause: FIRST_PAUSE }
            });
            delayed.positions.insert(*position);
        }
    }

    /// Queues an event if its key is already delayed, and returns whether the key is.
    pub fn add_if_delayed(&mut self, queued: &QueuedEvent) -> bool {
        let delayed = self.keys.get_mut(&queued.event.ordering_key());
        delayed.map(|delayed| delayed.positions.insert(queued.position)).is_some()
    }

    /// The positions of the events to send now: the oldest of each key whose turn it is.
    pub fn due(&self, now: Instant) -> Vec<i64> {
        let due = self.queue.iter().take_while(|(due, _)| *due <= now).take(self.max_keys);
        due.flat_map(|(_, key)| &self.keys[key].positions).take(self.batch).copied().collect()
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.queue.first().map(|(due, _)| *due)
    }

    /// Forgets events that have been answered. A key with none left is delayed no more.
    pub fn remove(&mut self, answered: &[QueuedEvent]) {
        for QueuedEvent { position, event } in answered {
            self.remove_position(event.ordering_key(), *position);
        }
    }

    /// Like [`Self::remove`], for events that are no longer in the outbox.
    pub fn forget(&mut self, positions: impl Iterator<Item = i64>) {
        for position in positions {
            let holder = self.keys.iter().find(|(_, it)| it.positions.contains(&position));
            if let Some((key, _)) = holder {
                self.remove_position(key.clone(), position);
            }
        }
    }

    fn remove_position(&mut self, key: String, position: i64) {
        let Some(delayed) = self.keys.get_mut(&key) else { return };
        delayed.positions.remove(&position);
        if delayed.positions.is_empty() {
            let due = delayed.due;
            self.keys.remove(&key);
            self.queue.remove(&(due, key));
        }
    }

    /// Doubles the number of keys per request, after a request has succeeded.
    pub fn record_success(&mut self) {
        self.max_keys = self.batch.min(self.max_keys * 2);
    }

    /// Halves the number of keys per request, after a failure that one of these events' keys may
    /// have caused. A key that failed alone backs off.
    pub fn record_failure(&mut self, failed: &[QueuedEvent], now: Instant) {
        let failed_keys = Vec::from_iter(failed.iter().map(|it| it.event.ordering_key()).unique());
        self.max_keys = failed_keys.len().div_ceil(2).max(1);
        for key in &failed_keys {
            let Some(delayed) = self.keys.get_mut(key) else { continue };
            self.queue.remove(&(delayed.due, key.clone()));
            delayed.due = now;
            if failed_keys.len() == 1 {
                delayed.due += delayed.pause;
                delayed.pause = LONGEST_PAUSE.min(delayed.pause * 2);
            }
            self.queue.insert((delayed.due, key.clone()));
        }
    }
}
