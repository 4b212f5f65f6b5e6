//! Limits password guessing. Failures count against one user at one address, so an attacker cannot
//! lock anybody out from another address.

use std::net::IpAddr;
use std::time::Duration;

use quick_cache::sync::Cache;
use tokio::sync::Semaphore;
use tokio::time::Instant;

const MAX_FAILURES: u32 = 10;
/// Failed logins are forgotten this long after the last failure.
const LOCKOUT: Duration = Duration::from_secs(60);
const MAX_REMEMBERED: usize = 20_000;
/// How many logins may be queued. Passwords are checked one at a time, and this many checks take a
/// few seconds.
const MAX_WAITING: usize = 128;

/// What failures are counted by: a digest of the user's name, and the client's address.
type AttemptKey = ([u8; 32], Option<IpAddr>);

pub struct LoginLimiter {
    failures: Cache<AttemptKey, (u32, Instant)>,
    waiting: Semaphore,
    checking: Semaphore,
}

pub enum LoginRejection {
    /// The user has failed too often from this address, and is locked out for this much longer.
    LockedOut(Duration),
    /// Too many logins are already queued.
    Busy,
}

impl Default for LoginLimiter {
    fn default() -> Self {
        let (waiting, checking) = (Semaphore::new(MAX_WAITING), Semaphore::new(1));
        Self { failures: Cache::new(MAX_REMEMBERED), waiting, checking }
    }
}

impl LoginLimiter {
    /// Runs `check`, which says whether the password is right, unless the user is locked out at
    /// this address.
    pub async fn attempt(
        &self,
        user: &str,
        client: Option<IpAddr>,
        check: impl Future<Output = bool>,
    ) -> Result<bool, LoginRejection> {
        let key = (openssl::sha::sha256(user.as_bytes()), client);
        self.failures_of(&key)?;
        let _queued = self.waiting.try_acquire().map_err(|_| LoginRejection::Busy)?;
        let _checking = self.checking.acquire().await;
        let failures = self.failures_of(&key)?;
        let is_right = check.await;
        match is_right {
            true => drop(self.failures.remove(&key)),
            false => self.failures.insert(key, (failures + 1, Instant::now())),
        }
        Ok(is_right)
    }

    fn failures_of(&self, key: &AttemptKey) -> Result<u32, LoginRejection> {
        match self.failures.get(key).filter(|(_, last)| last.elapsed() < LOCKOUT) {
            Some((MAX_FAILURES.., last)) => {
                Err(LoginRejection::LockedOut(LOCKOUT.saturating_sub(last.elapsed())))
            }
            known => Ok(known.map_or(0, |(count, _)| count)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn repeated_failures_lock_out_one_user_at_one_address_for_a_while() {
        let (logins, [here, there]) =
            (LoginLimiter::default(), [1, 2].map(|n| Some([192, 0, 2, n].into())));
        let attempt = async |user, client, is_right| {
            logins.attempt(user, client, async move { is_right }).await.ok()
        };
        for _ in 0..MAX_FAILURES {
            assert_eq!(attempt("ann", here, false).await, Some(false));
        }
        assert_eq!(attempt("ann", here, true).await, None);
        assert_eq!(attempt("ann", there, true).await, Some(true));
        assert_eq!(attempt("bob", here, true).await, Some(true));
        tokio::time::advance(LOCKOUT).await;
        assert_eq!(attempt("ann", here, true).await, Some(true));
    }
}
