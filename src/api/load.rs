//! Limits on the memory, cores and slots that requests may hold at once. A request that would pass
//! a limit gets a quick 503, so overload costs neither memory nor the worker's time.

use std::collections::HashMap;
use std::num::NonZero;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use bytes::Bytes;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use super::error::ApiError;
use crate::policy::Caller;

const MAX_REQUESTS: usize = 2048;
/// The memory that all request bodies together may take, as they arrive and once they are parsed.
const MAX_BODY_BYTES: usize = 128 << 20;
/// A request body or a reply of up to this size is never refused for lack of memory. The number of
/// requests already bounds such bodies, and large bodies must not make them fail.
const SMALL_BODY_BYTES: usize = 16 << 10;
/// The memory that all replies together may take until their clients have read them.
const MAX_REPLY_BYTES: usize = 256 << 20;
/// How many writes may be waiting for hosts to apply them.
const MAX_WAITS: usize = 512;
const MAX_WATCHES: usize = 1024;
/// How many watches one project may have open. Administrators and services may open more.
const MAX_WATCHES_OF_PROJECT: usize = 64;
/// How long CPU-heavy work, such as a search, may wait for a free core.
const CORE_TIMEOUT: Duration = Duration::from_secs(5);

/// One semaphore for each limit. A permit of `bodies` or `replies` stands for one byte.
pub struct LoadLimiter {
    requests: Arc<Semaphore>,
    bodies: Arc<Semaphore>,
    replies: Arc<Semaphore>,
    waits: Arc<Semaphore>,
    watches: Arc<Semaphore>,
    /// Each semaphore has [`MAX_WATCHES`] permits, as a project's limit depends on the caller.
    watches_by_project: Mutex<HashMap<String, Arc<Semaphore>>>,
    cores: Arc<Semaphore>,
}

/// The bytes of a reply, and the permit that accounts for them.
struct Reply {
    bytes: Vec<u8>,
    _permit: OwnedSemaphorePermit,
}

impl LoadLimiter {
    pub fn new() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self {
            requests: Semaphore::new(MAX_REQUESTS).into(),
            bodies: Semaphore::new(MAX_BODY_BYTES).into(),
            replies: Semaphore::new(MAX_REPLY_BYTES).into(),
            waits: Semaphore::new(MAX_WAITS).into(),
            watches: Semaphore::new(MAX_WATCHES).into(),
            watches_by_project: Mutex::default(),
            cores: Semaphore::new(cores).into(),
        }
    }

    pub fn admit_request(&self) -> Result<OwnedSemaphorePermit, ApiError> {
        acquire(&self.requests, 1)
    }

    pub fn requests_in_flight(&self) -> usize {
        MAX_REQUESTS - self.requests.available_permits()
    }

    /// Admits a write that will wait for hosts to apply it.
    pub fn admit_wait(&self) -> Result<OwnedSemaphorePermit, ApiError> {
        acquire(&self.waits, 1)
    }

    /// Admits a watch under the server's limit (503 if not) and its project's limit (429 if not).
    pub fn admit_watch(&self, caller: &Caller) -> Result<[OwnedSemaphorePermit; 2], ApiError> {
        let server_permit = acquire(&self.watches, 1)?;
        let mut projects = self.watches_by_project.lock().unwrap_or_else(PoisonError::into_inner);
        projects.retain(|_, watches| watches.available_permits() < MAX_WATCHES);
        let watches = projects
            .entry(caller.project.clone())
            .or_insert_with(|| Semaphore::new(MAX_WATCHES).into());
        let limit = if caller.acts_for_others() { MAX_WATCHES } else { MAX_WATCHES_OF_PROJECT };
        if MAX_WATCHES - watches.available_permits() >= limit {
            let message = format!("A project can have {limit} watches on a server.");
            return Err(ApiError::new(429, "TooManyWatches", message));
        }
        Ok([server_permit, acquire(watches, 1)?])
    }

    pub fn open_watches(&self) -> usize {
        MAX_WATCHES - self.watches.available_permits()
    }

    /// Returns a permit for no bytes, which [`Self::grow_body`] enlarges.
    pub fn empty_body(&self) -> Result<OwnedSemaphorePermit, ApiError> {
        acquire(&self.bodies, 0)
    }

    /// Enlarges a request body's permit to `bytes`. A body counts by what has arrived, so that a
    /// client cannot reserve memory merely by announcing a length.
    pub fn grow_body(
        &self,
        permit: &mut OwnedSemaphorePermit,
        bytes: usize,
    ) -> Result<(), ApiError> {
        match acquire(&self.bodies, bytes - permit.num_permits()) {
            Ok(more) => permit.merge(more),
            Err(_) if bytes <= SMALL_BODY_BYTES => {}
            Err(overloaded) => return Err(overloaded),
        }
        Ok(())
    }

    /// Runs CPU-heavy work on a blocking thread, where it holds up no other task. At most one such
    /// job runs for each core.
    pub async fn run_blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, ApiError> {
        let core = timeout(CORE_TIMEOUT, self.cores.clone().acquire_owned())
            .await
            .map_err(|_| overloaded())?;
        let (output, _core) =
            spawn_blocking(move || (work(), core)).await.map_err(|_| ApiError::internal())?;
        Ok(output)
    }

    /// Reserves the memory that a reply holds until its client has read it.
    pub fn reserve_reply(&self, bytes: usize) -> Result<OwnedSemaphorePermit, ApiError> {
        match acquire(&self.replies, bytes) {
            Err(_) if bytes <= SMALL_BODY_BYTES => acquire(&self.replies, 0),
            outcome => outcome,
        }
    }

    /// Reserves memory for a reply, and returns a body that frees the reservation once sent.
    pub fn reply_body(&self, bytes: Vec<u8>) -> Result<Bytes, ApiError> {
        Ok(body_with_permit(self.reserve_reply(bytes.len())?, bytes))
    }
}

/// Returns a response body that keeps `permit` until the body has been sent.
pub fn body_with_permit(permit: OwnedSemaphorePermit, bytes: Vec<u8>) -> Bytes {
    Bytes::from_owner(Reply { bytes, _permit: permit })
}

impl AsRef<[u8]> for Reply {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

/// Takes permits without waiting for any.
fn acquire(semaphore: &Arc<Semaphore>, permits: usize) -> Result<OwnedSemaphorePermit, ApiError> {
    let permits = u32::try_from(permits).map_err(|_| overloaded())?;
    semaphore.clone().try_acquire_many_owned(permits).map_err(|_| overloaded())
}

fn overloaded() -> ApiError {
    ApiError::unavailable("Try again later: the server has too much under way.")
}

#[test]
fn small_bodies_pass_when_large_ones_have_taken_all_the_memory() {
    let load = LoadLimiter::new();
    let [mut large, mut small] = [(); 2].map(|()| load.empty_body().ok().unwrap());
    assert!(load.grow_body(&mut large, MAX_BODY_BYTES).is_ok());
    assert!(load.grow_body(&mut small, SMALL_BODY_BYTES).is_ok());
    assert!(load.grow_body(&mut small, SMALL_BODY_BYTES + 1).is_err());
    drop(large);
    assert!(load.grow_body(&mut small, MAX_BODY_BYTES).is_ok());

    let _large = load.reserve_reply(MAX_REPLY_BYTES).ok().unwrap();
    assert!(load.reserve_reply(SMALL_BODY_BYTES).is_ok());
    assert!(load.reserve_reply(SMALL_BODY_BYTES + 1).is_err());
}
