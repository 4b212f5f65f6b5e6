//! Bounds on what requests may hold at once. Past any of them the answer is a quick 503, so
//! overload costs neither memory nor the worker's time.

use std::collections::HashMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use bytes::Bytes;
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use super::Failure;
use crate::policy::Caller;

const MAX_REQUESTS: usize = 2048;
/// Of memory, for the bodies that are held as they arrive and once they are parsed.
const MAX_BODY_BYTES: usize = 128 << 20;
const SMALL_BODY_BYTES: usize = 16 << 10;
/// Of long replies that their clients have yet to read.
const MAX_REPLY_BYTES: usize = 256 << 20;
/// Writes that are waiting for hosts.
const MAX_WAITS: usize = 512;
const MAX_WATCHES: usize = 1024;
/// Administrators and services may have more.
const MAX_WATCHES_OF_PROJECT: usize = 64;
/// How long a search may wait for a core.
const CORE_PATIENCE: Duration = Duration::from_secs(5);

pub struct Load {
    requests: Gauge,
    bodies: Gauge,
    replies: Gauge,
    waits: Gauge,
    watches: Gauge,
    watches_by_project: Mutex<HashMap<String, Gauge>>,
    cores: Arc<Semaphore>,
}

#[derive(Default)]
struct Gauge(Arc<AtomicUsize>);

/// Part of a gauge's level, until it is dropped.
pub struct Share(Arc<AtomicUsize>, usize);

struct Reply {
    bytes: Vec<u8>,
    _share: Share,
}

impl Load {
    pub fn new() -> Self {
        let cores =
            Semaphore::new(std::thread::available_parallelism().map_or(1, NonZero::get)).into();
        Self {
            requests: Gauge::default(),
            bodies: Gauge::default(),
            replies: Gauge::default(),
            waits: Gauge::default(),
            watches: Gauge::default(),
            watches_by_project: Mutex::default(),
            cores,
        }
    }

    pub fn admit(&self) -> Result<Share, Failure> {
        self.requests.add_within(1, MAX_REQUESTS)
    }

    pub fn requests(&self) -> usize {
        self.requests.level()
    }

    pub fn wait(&self) -> Result<Share, Failure> {
        self.waits.add_within(1, MAX_WAITS)
    }

    pub fn watch(&self, caller: &Caller) -> Result<[Share; 2], Failure> {
        let mut projects = self.watches_by_project.lock().unwrap_or_else(PoisonError::into_inner);
        projects.retain(|_, gauge| gauge.level() > 0);
        let limit = if caller.acts_for_others() { MAX_WATCHES } else { MAX_WATCHES_OF_PROJECT };
        let own = projects.entry(caller.project.clone()).or_default().add_within(1, limit);
        let too_many = |_| {
            Failure::new(
                429,
                "TooManyWatches",
                format!("A project can have {limit} watches on a server."),
            )
        };
        Ok([self.watches.add_within(1, MAX_WATCHES)?, own.map_err(too_many)?])
    }

    pub fn watches(&self) -> usize {
        self.watches.level()
    }

    pub fn no_body(&self) -> Share {
        self.bodies.add(0).0
    }

    /// Counts a body by what has arrived, so that a client cannot take room by promising one.
    pub fn grow_body(&self, share: &mut Share, bytes: usize) -> Result<(), Failure> {
        // Small ones are bounded by their number, and must not fail for the large ones' sake.
        let limit = if bytes <= SMALL_BODY_BYTES { usize::MAX } else { MAX_BODY_BYTES };
        share.1 += std::mem::take(&mut self.bodies.add_within(bytes - share.1, limit)?.1);
        Ok(())
    }

    /// Does long work on a thread of its own, as it would hold up every other task.
    pub async fn aside<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Failure> {
        let core = timeout(CORE_PATIENCE, self.cores.clone().acquire_owned())
            .await
            .map_err(|_| overloaded())?;
        let (made, _core) =
            spawn_blocking(move || (work(), core)).await.map_err(|_| Failure::internal())?;
        Ok(made)
    }

    /// Counts what a reply holds until its client has read it.
    pub fn reply(&self, bytes: usize) -> Result<Share, Failure> {
        let limit = if bytes <= SMALL_BODY_BYTES { usize::MAX } else { MAX_REPLY_BYTES };
        self.replies.add_within(bytes, limit)
    }

    pub fn hold(&self, bytes: Vec<u8>) -> Result<Bytes, Failure> {
        Ok(self.reply(bytes.len())?.with(bytes))
    }
}

impl Gauge {
    fn level(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }

    /// The share, and the new level.
    fn add(&self, amount: usize) -> (Share, usize) {
        (Share(self.0.clone(), amount), self.0.fetch_add(amount, Ordering::Relaxed) + amount)
    }

    fn add_within(&self, amount: usize, limit: usize) -> Result<Share, Failure> {
        let (share, level) = self.add(amount);
        if level <= limit { Ok(share) } else { Err(overloaded()) }
    }
}

impl Share {
    /// A reply that keeps this share until it has been sent.
    pub fn with(self, bytes: Vec<u8>) -> Bytes {
        Bytes::from_owner(Reply { _share: self, bytes })
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.0.fetch_sub(self.1, Ordering::Relaxed);
    }
}

impl AsRef<[u8]> for Reply {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

fn overloaded() -> Failure {
    Failure::unavailable("Try again later: the server has too much under way.")
}
