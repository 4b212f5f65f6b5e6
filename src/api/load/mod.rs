//! Limits on the memory, cores and slots that requests may hold at once, and each project's share of
//! them. A request that would pass a limit is refused at once, so overload costs neither memory nor
//! the worker's time, and a project that overloads the server is the only one to notice.

mod limit;
mod share;

use std::collections::HashMap;
use std::net::IpAddr;
use std::num::NonZero;
use std::sync::{Arc, Mutex, PoisonError};

use governor::Quota;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::error::ApiError;
use crate::config::RateLimit;
use crate::policy::Caller;
use limit::Counters;
pub use limit::{Limit, Permit};
pub use share::Share;
use share::Usage;

/// How many requests may be under way, counting those whose callers are not yet known. It lies far
/// above [`Limit::Requests`], so known callers always leave room for others to be identified.
const MAX_UNDER_WAY: usize = 4096;
/// The number of holders that are remembered before the idle ones are first forgotten.
const FIRST_SWEEP: usize = 1024;

/// Whose share a request counts against.
#[derive(PartialEq, Eq, Hash)]
enum Holder {
    Project(String),
    /// The administrators and services of a project.
    Operators(String),
    /// The clients at an address that are logging in.
    Address(Option<IpAddr>),
}

pub struct LoadLimiter {
    under_way: Arc<Semaphore>,
    totals: Arc<Counters>,
    cores: Arc<Semaphore>,
    rate: Option<Quota>,
    holders: Mutex<Holders>,
}

#[derive(Default)]
struct Holders {
    usage: HashMap<Holder, Arc<Usage>>,
    /// The number of holders that remained after the idle ones were last forgotten.
    after_sweep: usize,
}

impl LoadLimiter {
    pub fn new(rate: Option<RateLimit>) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self {
            under_way: Semaphore::new(MAX_UNDER_WAY).into(),
            totals: Arc::default(),
            cores: Semaphore::new(cores).into(),
            rate: rate.map(|rate| Quota::per_second(rate.per_second).allow_burst(rate.burst)),
            holders: Mutex::default(),
        }
    }

    /// Admits a request whose caller is not yet known.
    pub fn admit_request(&self) -> Result<OwnedSemaphorePermit, ApiError> {
        self.under_way.clone().try_acquire_owned().map_err(|_| overloaded())
    }

    pub fn requests_in_flight(&self) -> usize {
        MAX_UNDER_WAY - self.under_way.available_permits()
    }

    pub fn open_watches(&self) -> usize {
        self.totals.get(Limit::Watches)
    }

    pub fn share_of(&self, caller: &Caller) -> Share {
        let project = caller.project.clone();
        self.share(match caller.acts_for_others() {
            true => Holder::Operators(project),
            false => Holder::Project(project),
        })
    }

    /// The share of the clients at an address that have no token yet.
    pub fn share_of_address(&self, address: Option<IpAddr>) -> Share {
        self.share(Holder::Address(address))
    }

    fn share(&self, holder: Holder) -> Share {
        let mut holders = self.holders.lock().unwrap_or_else(PoisonError::into_inner);
        if holders.usage.len() > FIRST_SWEEP.max(2 * holders.after_sweep) {
            holders.usage.retain(|_, usage| Arc::strong_count(usage) > 1 || usage.is_recent());
            holders.after_sweep = holders.usage.len();
        }
        let usage = holders.usage.entry(holder).or_insert_with_key(|holder| {
            let rate = self.rate.filter(|_| matches!(holder, Holder::Project(_)));
            let is_operator = matches!(holder, Holder::Operators(_));
            Usage::new(self.totals.clone(), self.cores.clone(), is_operator, rate).into()
        });
        Share::new(usage.clone())
    }
}

fn overloaded() -> ApiError {
    ApiError::unavailable("Try again later: the server has too much under way.")
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use axum::response::IntoResponse;
    use strum::VariantArray;
    use tokio::time::timeout;

    use super::*;

    fn project(load: &LoadLimiter, name: usize) -> Share {
        load.share(Holder::Project(name.to_string()))
    }

    fn status<T>(outcome: Result<T, ApiError>) -> u16 {
        outcome.err().map_or(200, |error| error.into_response().status().as_u16())
    }

    #[test]
    fn a_project_gets_its_share_of_each_limit_and_operators_keep_room_of_their_own() {
        for &limit in Limit::VARIANTS {
            let (load, (total, share)) = (LoadLimiter::new(None), limit.sizes());
            let take = |name| project(&load, name).take(limit, share);
            let mut held = vec![take(0).ok().unwrap()];
            assert_eq!(status(take(0)), 429);
            held.extend((1..total / share).map(|name| take(name).ok().unwrap()));
            assert_eq!(status(take(total)), 503);
            let operators = load.share(Holder::Operators("0".into()));
            assert_eq!(status(operators.take(limit, total / 4)), 200);
            assert_eq!(status(operators.take(limit, total / 4 + 1)), 503);
            drop(held);
            assert_eq!((status(take(0)), load.totals.get(limit)), (200, 0));
        }
    }

    #[test]
    fn a_small_body_always_passes_and_one_large_body_may_exceed_a_share() {
        let (load, (total, _)) = (LoadLimiter::new(None), Limit::BodyBytes.sizes());
        let mut large = project(&load, 0).take(Limit::BodyBytes, 1).ok().unwrap();
        assert_eq!(status(large.grow_to(total)), 200);
        for (name, refusal) in [(0, 429), (1, 503)] {
            let take = |bytes| status(project(&load, name).take(Limit::BodyBytes, bytes));
            assert_eq!([take(limit::SMALL_BYTES), take(limit::SMALL_BYTES + 1)], [200, refusal]);
        }
    }

    #[tokio::test(start_paused = true)]
    async fn a_projects_large_writes_reach_the_committer_one_at_a_time() {
        let load = LoadLimiter::new(None);
        let (busy, quiet, limit) = (project(&load, 0), project(&load, 1), Duration::from_secs(1));
        let large = busy.turn_to_write_alone().await;
        assert!(timeout(limit, busy.turn_to_write_alone()).await.is_err());
        assert!(timeout(limit, busy.turn_to_write()).await.is_err());
        let small = [quiet.turn_to_write().await, quiet.turn_to_write().await];
        assert!(small.iter().all(Result::is_ok));
        drop(large);
        assert!(timeout(limit, busy.turn_to_write_alone()).await.is_ok());
    }

    #[tokio::test(start_paused = true)]
    async fn a_projects_keyed_replies_are_bounded_for_each_day() {
        let load = LoadLimiter::new(None);
        let store = |name| status(project(&load, name).add_keyed_reply(16 << 20));
        assert_eq!([0, 0, 0, 0, 0, 1].map(store), [200, 200, 200, 200, 429, 200]);
        tokio::time::advance(share::REMEMBERED).await;
        (1..=FIRST_SWEEP + 1).for_each(|name| drop(project(&load, name)));
        assert_eq!(store(0), 429);
        tokio::time::advance(Duration::from_secs(86_400)).await;
        assert_eq!(store(0), 200);
    }

    #[tokio::test(start_paused = true)]
    async fn only_idle_projects_are_forgotten() {
        let load = LoadLimiter::new(None);
        let _held = project(&load, 0).take(Limit::Waits, Limit::Waits.sizes().1);
        (1..=FIRST_SWEEP).for_each(|name| drop(project(&load, name)));
        tokio::time::advance(share::REMEMBERED).await;
        assert_eq!(status(project(&load, 0).take(Limit::Waits, 1)), 429);
        assert_eq!(load.holders.lock().unwrap().usage.len(), 1);
    }
}
