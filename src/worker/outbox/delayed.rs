//! The servers whose events Nova has failed to take, and when to try each again.
//!
//! A request for several servers does not tell which of them Nova fails on. So each failure halves
//! the number of servers in the next request, until a culprit is alone and waits longer each time.
//! Each success doubles the number, so the backlog of an outage still goes in large requests.
//!
//! The events themselves stay in the outbox. Only their positions are kept here.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use itertools::Itertools;
use uuid::Uuid;

use super::BATCH;
use crate::store::QueuedEvent;

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

pub struct Delayed {
    servers: HashMap<Uuid, Server>,
    /// Each server, in the order in which they are due.
    queue: BTreeSet<(Instant, Uuid)>,
    /// The most servers that the next request may be for.
    width: usize,
}

struct Server {
    /// The positions of its events in the outbox.
    positions: BTreeSet<i64>,
    due: Instant,
    /// How long it will wait if it next fails alone.
    pause: Duration,
}

impl Default for Delayed {
    fn default() -> Self {
        Self { servers: HashMap::new(), queue: BTreeSet::new(), width: BATCH }
    }
}

impl Delayed {
    /// Delays events, and with them all later events of their servers.
    pub fn add(&mut self, events: &[QueuedEvent], now: Instant) {
        for QueuedEvent { position, event } in events {
            let server = self.servers.entry(event.server).or_insert_with(|| {
                self.queue.insert((now, event.server));
                Server { positions: BTreeSet::new(), due: now, pause: FIRST_PAUSE }
            });
            server.positions.insert(*position);
        }
    }

    /// Puts an event behind its server's delayed ones, and says whether there are any.
    pub fn add_if_delayed(&mut self, queued: &QueuedEvent) -> bool {
        let server = self.servers.get_mut(&queued.event.server);
        server.map(|server| server.positions.insert(queued.position)).is_some()
    }

    /// The positions of the events to send now: the oldest of each server whose turn it is.
    pub fn due(&self, now: Instant, most: usize) -> Vec<i64> {
        let due = self.queue.iter().take_while(|(due, _)| *due <= now).take(self.width);
        due.flat_map(|(_, id)| &self.servers[id].positions).take(most).copied().collect()
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.queue.first().map(|(due, _)| *due)
    }

    /// Forgets events that Nova has answered. A server with none left is delayed no more.
    pub fn remove(&mut self, answered: &[QueuedEvent]) {
        for QueuedEvent { position, event } in answered {
            let Some(server) = self.servers.get_mut(&event.server) else { continue };
            server.positions.remove(position);
            if server.positions.is_empty() {
                self.queue.remove(&(server.due, event.server));
                self.servers.remove(&event.server);
            }
        }
    }

    /// Notes that a request has succeeded.
    pub fn widen(&mut self) {
        self.width = BATCH.min(self.width * 2);
    }

    /// Notes that a request has failed, perhaps because of one of these events' servers.
    pub fn blame(&mut self, failed: &[QueuedEvent], now: Instant) {
        let suspects = Vec::from_iter(failed.iter().map(|queued| queued.event.server).unique());
        self.width = suspects.len().div_ceil(2).max(1);
        for &id in &suspects {
            let Some(server) = self.servers.get_mut(&id) else { continue };
            self.queue.remove(&(server.due, id));
            server.due = now;
            if suspects.len() == 1 {
                server.due += server.pause;
                server.pause = LONGEST_PAUSE.min(server.pause * 2);
            }
            self.queue.insert((server.due, id));
        }
    }
}
