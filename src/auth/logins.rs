//! Limits the guessing of passwords. Failures count against a user at one address, so a stranger
//! cannot lock anybody out from elsewhere.

use std::net::IpAddr;
use std::time::Duration;

use quick_cache::sync::Cache;
use tokio::sync::Semaphore;
use tokio::time::Instant;

const MAX_FAILURES: u32 = 10;
/// Failures are forgotten this long after the last.
const MEMORY: Duration = Duration::from_secs(60);
const MAX_REMEMBERED: usize = 20_000;
/// Checks take turns, and this many take a few seconds.
const MAX_WAITING: usize = 128;

/// A digest of the user's name, and where the attempt came from.
type Guesser = ([u8; 32], Option<IpAddr>);

pub struct Logins {
    failures: Cache<Guesser, (u32, Instant)>,
    waiting: Semaphore,
    turn: Semaphore,
}

pub enum Refusal {
    /// For so much longer.
    Barred(Duration),
    Busy,
}

impl Default for Logins {
    fn default() -> Self {
        let (waiting, turn) = (Semaphore::new(MAX_WAITING), Semaphore::new(1));
        Self { failures: Cache::new(MAX_REMEMBERED), waiting, turn }
    }
}

impl Logins {
    /// Runs `check`, which says whether the password is right, unless it has been wrong too often.
    pub async fn attempt(
        &self,
        user: &str,
        client: Option<IpAddr>,
        check: impl Future<Output = bool>,
    ) -> Result<bool, Refusal> {
        let guesser = (openssl::sha::sha256(user.as_bytes()), client);
        self.failures_of(&guesser)?;
        let _place = self.waiting.try_acquire().map_err(|_| Refusal::Busy)?;
        let _turn = self.turn.acquire().await;
        let failures = self.failures_of(&guesser)?;
        let is_right = check.await;
        match is_right {
            true => drop(self.failures.remove(&guesser)),
            false => self.failures.insert(guesser, (failures + 1, Instant::now())),
        }
        Ok(is_right)
    }

    fn failures_of(&self, guesser: &Guesser) -> Result<u32, Refusal> {
        match self.failures.get(guesser).filter(|(_, last)| last.elapsed() < MEMORY) {
            Some((MAX_FAILURES.., last)) => {
                Err(Refusal::Barred(MEMORY.saturating_sub(last.elapsed())))
            }
            known => Ok(known.map_or(0, |(count, _)| count)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_guesser_is_barred_for_a_while_and_nobody_else() {
        let (logins, [here, there]) =
            (Logins::default(), [1, 2].map(|n| Some([192, 0, 2, n].into())));
        let attempt = async |user, client, is_right| {
            logins.attempt(user, client, async move { is_right }).await.ok()
        };
        for _ in 0..MAX_FAILURES {
            assert_eq!(attempt("ann", here, false).await, Some(false));
        }
        assert_eq!(attempt("ann", here, true).await, None);
        assert_eq!(attempt("ann", there, true).await, Some(true));
        assert_eq!(attempt("bob", here, true).await, Some(true));
        tokio::time::advance(MEMORY).await;
        assert_eq!(attempt("ann", here, true).await, Some(true));
    }
}
