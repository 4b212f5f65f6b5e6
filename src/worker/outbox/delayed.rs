//! The Nova servers whose events Nova has failed to accept, and when to retry each server.
//!
//! A failed request for several servers does not tell which server caused the failure. So each
//! failure halves the number of servers in the next request, until a failing server is alone and
//! waits longer each time. Each success doubles the number, so the backlog of an outage still goes
//! in large requests.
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
    /// The delayed servers, in the order in which they are due.
    queue: BTreeSet<(Instant, Uuid)>,
    /// The most servers that the next request may be for.
    max_servers: usize,
}

struct Server {
    /// The outbox positions of the server's events.
    positions: BTreeSet<i64>,
    due: Instant,
    /// How long the server will wait after the next failed request that is for it alone.
    pause: Duration,
}

impl Default for Delayed {
    fn default() -> Self {
        Self { servers: HashMap::new(), queue: BTreeSet::new(), max_servers: BATCH }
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

    /// Queues an event if its server is already delayed, and returns whether the server is.
    pub fn add_if_delayed(&mut self, queued: &QueuedEvent) -> bool {
        let server = self.servers.get_mut(&queued.event.server);
        server.map(|server| server.positions.insert(queued.position)).is_some()
    }

    /// The positions of the events to send now: the oldest of each server whose turn it is.
    pub fn due(&self, now: Instant, limit: usize) -> Vec<i64> {
        let due = self.queue.iter().take_while(|(due, _)| *due <= now).take(self.max_servers);
        due.flat_map(|(_, id)| &self.servers[id].positions).take(limit).copied().collect()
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

    /// Doubles the number of servers per request, after a request has succeeded.
    pub fn record_success(&mut self) {
        self.max_servers = BATCH.min(self.max_servers * 2);
    }

    /// Halves the number of servers per request, after a failure that one of these events' servers
    /// may have caused. A server that failed alone backs off.
    pub fn record_failure(&mut self, failed: &[QueuedEvent], now: Instant) {
        let failed_servers =
            Vec::from_iter(failed.iter().map(|queued| queued.event.server).unique());
        self.max_servers = failed_servers.len().div_ceil(2).max(1);
        for &id in &failed_servers {
            let Some(server) = self.servers.get_mut(&id) else { continue };
            self.queue.remove(&(server.due, id));
            server.due = now;
            if failed_servers.len() == 1 {
                server.due += server.pause;
                server.pause = LONGEST_PAUSE.min(server.pause * 2);
            }
            self.queue.insert((server.due, id));
        }
    }
}
