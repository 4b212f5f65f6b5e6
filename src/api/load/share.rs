//! What one project may take of the server. Beyond the fixed [`Limit`]s, a project waits in lines of
//! its own for the cores and for the committer, so its requests never stand ahead of all others'.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bytes::Bytes;
use governor::{DefaultDirectRateLimiter, Quota};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::spawn_blocking;
use tokio::time::{Instant, timeout};

use super::limit::{Counters, Limit, Permit};
use super::overloaded;
use crate::api::error::ApiError;

/// How long CPU-heavy work, such as a search, may wait for a free core.
const CORE_TIMEOUT: Duration = Duration::from_secs(5);
/// A read that takes longer holds up the other requests of its thread noticeably.
const SLOW_READ: Duration = Duration::from_millis(5);
/// For this long after a slow read, a project's reads run on blocking threads.
const AFTER_SLOW_READ: Duration = Duration::from_secs(1);
/// How long an idle project is remembered, so that its rate is too.
pub(super) const REMEMBERED: Duration = Duration::from_secs(60);
/// The bytes of replies that a project's idempotency keys may store within a day, which is how long
/// each is kept.
const KEYED_BYTES_PER_DAY: usize = 64 << 20;
const DAY: Duration = Duration::from_secs(86_400);
/// The places in the line of administrators and services, whose small writes come by the hundred.
const PLACES_OF_OPERATORS: usize = 256;

/// A project's turn to write, which lasts until it is dropped.
type Turn = (Permit, OwnedSemaphorePermit);

/// What one project holds now.
pub(super) struct Usage {
    pub held: Counters,
    /// What all projects hold.
    pub totals: Arc<Counters>,
    pub is_operator: bool,
    cores: Arc<Semaphore>,
    /// A project uses one core at a time.
    own_core: Arc<Semaphore>,
    write_places: Arc<Semaphore>,
    rate: Option<DefaultDirectRateLimiter>,
    times: Mutex<Times>,
}

struct Times {
    last_request: Instant,
    last_slow_read: Option<Instant>,
    /// The end of the day that began with a keyed reply, and the bytes of that day's keyed replies.
    keyed_replies: Option<(Instant, usize)>,
}

impl Usage {
    pub fn new(
        totals: Arc<Counters>,
        cores: Arc<Semaphore>,
        is_operator: bool,
        rate: Option<Quota>,
    ) -> Self {
        Self {
            held: Counters::default(),
            totals,
            is_operator,
            cores,
            own_core: Semaphore::new(if is_operator { Semaphore::MAX_PERMITS } else { 1 }).into(),
            write_places: Semaphore::new(write_places(is_operator)).into(),
            rate: rate.map(DefaultDirectRateLimiter::direct),
            times: Mutex::new(Times {
                last_request: Instant::now(),
                last_slow_read: None,
                keyed_replies: None,
            }),
        }
    }

    /// Whether a limit still depends on what the project has done.
    pub fn is_recent(&self) -> bool {
        let times = self.times();
        times.last_request.elapsed() < REMEMBERED
            || times.keyed_replies.is_some_and(|(end, _)| Instant::now() < end)
    }

    fn times(&self) -> MutexGuard<'_, Times> {
        self.times.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn write_places(is_operator: bool) -> usize {
    if is_operator { PLACES_OF_OPERATORS } else { Limit::Writes.sizes().1 }
}

/// A request's handle to its project's share of the server.
#[derive(Clone)]
pub struct Share(Arc<Usage>);

impl Share {
    pub(super) fn new(usage: Arc<Usage>) -> Self {
        Self(usage)
    }

    /// Admits a request under the project's rate and its number of requests.
    pub fn admit(&self) -> Result<Permit, ApiError> {
        self.0.times().last_request = Instant::now();
        if self.0.rate.as_ref().is_some_and(|rate| rate.check().is_err()) {
            let message = "The project has sent more requests than this cloud's rate limit allows.";
            return Err(ApiError::new(429, "TooManyRequests", message));
        }
        self.take(Limit::Requests, 1)
    }

    /// Takes a part of a limit. The error is a 429 if the project has used up its share, and a 503
    /// if the server has no room.
    pub fn take(&self, limit: Limit, amount: usize) -> Result<Permit, ApiError> {
        let mut permit = Permit::empty(self.0.clone(), limit);
        permit.grow_to(amount).map(|()| permit)
    }

    /// Reserves memory for a reply, and returns a body that frees the reservation once sent.
    pub fn reply_body(&self, bytes: Vec<u8>) -> Result<Bytes, ApiError> {
        Ok(self.take(Limit::ReplyBytes, bytes.len())?.into_body(bytes))
    }

    /// Counts a reply that is to be stored under an idempotency key. The reply that passes the day's
    /// limit is the last that is accepted.
    pub fn add_keyed_reply(&self, bytes: usize) -> Result<(), ApiError> {
        let (mut times, now) = (self.0.times(), Instant::now());
        times.keyed_replies.take_if(|(end, _)| *end <= now);
        let (_, stored) = times.keyed_replies.get_or_insert((now + DAY, 0));
        if *stored >= KEYED_BYTES_PER_DAY && !self.0.is_operator {
            let message = format!(
                "A project's idempotency keys can keep {} MiB of replies a day. Send the request \
                 without a key, or try again later.",
                KEYED_BYTES_PER_DAY >> 20
            );
            return Err(ApiError::new(429, "TooManyRequests", message));
        }
        *stored += bytes;
        Ok(())
    }

    /// Waits until the project may give the committer one more write. Many writes may be there
    /// together, and so share a commit.
    pub async fn turn_to_write(&self) -> Result<Turn, ApiError> {
        self.take_places(1).await
    }

    /// Waits until none of the project's other writes is under way, and keeps them waiting.
    pub async fn turn_to_write_alone(&self) -> Result<Turn, ApiError> {
        self.take_places(write_places(self.0.is_operator)).await
    }

    async fn take_places(&self, places: usize) -> Result<Turn, ApiError> {
        let places = self.0.write_places.clone().acquire_many_owned(places as u32).await;
        Ok((self.take(Limit::Writes, 1)?, places.map_err(|_| overloaded())?))
    }

    /// Runs work that is usually brief. That is done on this thread, unless the project's work has
    /// lately been slow.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, ApiError> {
        let usage = self.0.clone();
        let was_slow =
            usage.times().last_slow_read.is_some_and(|at| at.elapsed() < AFTER_SLOW_READ);
        let timed = move || {
            let (start, output) = (Instant::now(), work());
            if start.elapsed() > SLOW_READ && !usage.is_operator {
                usage.times().last_slow_read = Some(Instant::now());
            }
            output
        };
        if was_slow { self.run_blocking(timed).await } else { Ok(timed()) }
    }

    /// Runs CPU-heavy work on a blocking thread, where it holds up no other task. At most one such
    /// job runs for each core.
    pub async fn run_blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, ApiError> {
        let acquire = async {
            let own = self.0.own_core.clone().acquire_owned().await;
            (own, self.0.cores.clone().acquire_owned().await)
        };
        let permits = timeout(CORE_TIMEOUT, acquire).await.map_err(|_| overloaded())?;
        let job = spawn_blocking(move || (work(), permits));
        job.await.map(|(output, _permits)| output).map_err(|_| ApiError::internal())
    }
}
