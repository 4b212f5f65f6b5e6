//! Elects the worker among the servers that share a store, and replaces a worker that has frozen.
//!
//! The servers queue for an election lock in OVSDB, named after their store, and only its holder
//! goes on to ask for OVN's write lock. So a holder of the election lock is one of our servers, and
//! may be stolen from. A holder of the write lock alone is another program, and is never stolen
//! from.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::retry::Retry;
use super::{Context, Error, Progress};
use crate::ovn::guard::LOCK;
use crate::ovsdb::Session;
use crate::store::{self, Applied, Heartbeat};

const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);
/// A worker that cannot send a heartbeat for this long resigns.
const RESIGN_AFTER: Duration = Duration::from_secs(3);
/// A worker that has neither sent a heartbeat nor resigned for this long is taken to be frozen.
const STEAL_AFTER: Duration = Duration::from_secs(10);
const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// Returns when this server is the worker, and says whether it has stolen OVN's lock as well.
pub async fn stand_by(
    context: &Context,
    session: &mut Session,
    retry: &mut Retry,
) -> Result<bool, Error> {
    // A server that cannot reach its store must not become a candidate.
    let (mut seen, mut since) = (context.store.last_heartbeat().await?, Instant::now());
    let lock = format!("nucleon_{}", context.store.snapshot().head.stamp.store.simple());
    session.request_lock(&lock).await?;
    if !session.holds(&lock) {
        retry.succeeded();
        tracing::info!("another server is the worker: standing by");
        context.progress.send_replace(Progress::Applied(Applied::default()));
    }
    let (mut announcements, mut next_poll) =
        (context.store.announcements(), Instant::now() + POLL_INTERVAL);
    announcements.mark_unchanged();
    while !session.holds(&lock) {
        tokio::select! {
            changed = session.changed() => changed?,
            Ok(()) = announcements.changed() => {
                context.progress.send_replace(announcements.borrow().clone().map_or(Progress::Idle, Progress::Applied));
            }
            () = sleep_until(next_poll) => {
                let beat = context.store.last_heartbeat().await?;
                if beat != seen {
                    (seen, since) = (beat, Instant::now());
                } else if since.elapsed() >= STEAL_AFTER && steal(context, session, &lock, beat).await? {
                    return Ok(!beat.blocked);
                }
                next_poll = Instant::now() + POLL_INTERVAL;
            }
        }
    }
    Ok(false)
}

/// Takes a silent worker's locks, and returns whether this server got them. Two servers would steal
/// from each other, so only the first to send a heartbeat in the worker's place goes ahead.
async fn steal(
    context: &Context,
    session: &mut Session,
    lock: &str,
    last: Heartbeat,
) -> Result<bool, Error> {
    if !context.store.send_heartbeat(&name(), last.blocked, Some(last)).await? {
        return Ok(false);
    }
    tracing::warn!("the worker has been silent for {STEAL_AFTER:?}: taking its place");
    if !last.blocked {
        session.steal_lock(LOCK).await?;
    }
    session.unlock(lock).await?;
    session.steal_lock(lock).await?;
    Ok(true)
}

/// Sends heartbeats, and tells the other servers how far OVN has caught up, until the store fails.
pub async fn send_heartbeats(context: Arc<Context>) -> Result<Infallible, Error> {
    let (mut progress, mut last_beat) = (context.progress.subscribe(), Instant::now());
    let mut due = last_beat;
    loop {
        let now = progress.borrow_and_update().clone();
        let report = async {
            if due <= Instant::now() {
                context.store.send_heartbeat(&name(), now == Progress::Blocked, None).await?;
                (last_beat, due) = (Instant::now(), Instant::now() + HEARTBEAT_INTERVAL);
            }
            context.store.announce(now.applied()).await
        };
        match timeout(RESIGN_AFTER, report).await.unwrap_or(Err(store::Error::Timeout)) {
            Ok(()) => _ = tokio::time::timeout_at(due, progress.changed()).await,
            Err(error) if last_beat.elapsed() >= RESIGN_AFTER => return Err(error.into()),
            Err(_) => sleep(POLL_INTERVAL).await,
        }
    }
}

/// The name that operators see for this server in the `worker` table.
fn name() -> String {
    format!("{} pid {}", rustix::system::uname().nodename().to_string_lossy(), std::process::id())
}
