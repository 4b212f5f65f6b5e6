//! Learns of other servers' commits and of the worker's progress. The MySQL family has nothing like
//! NOTIFY, so each server polls. Reads stay exact regardless, because of the read barrier.

use std::time::Duration;

use tokio::time::{Instant, sleep, timeout};

use super::Mysql;
use crate::store::Applied;
use crate::store::backend::Notifications;
use crate::store::backend::driver::Driver;

/// The interval between polls while commits are being made.
const BUSY_INTERVAL: Duration = Duration::from_millis(5);
/// The interval between polls once there has been no commit for [`IDLE_AFTER`].
const IDLE_INTERVAL: Duration = Duration::from_millis(50);
const IDLE_AFTER: Duration = Duration::from_secs(1);
/// The worker sends a heartbeat every second. After this long it counts as silent.
const SILENCE_LIMIT: Duration = Duration::from_secs(3);
const RECONNECT_DELAY: Duration = Duration::from_millis(100);

/// Polls, and reconnects when necessary, until the store is dropped.
pub async fn poll(backend: &Mysql, channels: Notifications) {
    while !channels.applied.is_closed() {
        _ = poll_until_failure(backend, &channels).await;
        channels.applied.send_replace(None);
        sleep(RECONNECT_DELAY).await;
    }
}

async fn poll_until_failure(
    backend: &Mysql,
    Notifications { committed, applied }: &Notifications,
) -> Option<()> {
    let mut driver = timeout(SILENCE_LIMIT, backend.driver(SILENCE_LIMIT)).await.ok()?.ok()?;
    let (mut last_report, mut heard_at, mut busy_at) = (None, Instant::now(), Instant::now());
    while !applied.is_closed() {
        let sql = "SELECT sequence, beats, CAST(applied AS CHAR) FROM nucleon_head, nucleon_worker";
        let row = driver.fetch_one(sql, &[]).await.ok()?;
        let sequence = row.integer(0).ok()?;
        if committed.send_if_modified(|last| std::mem::replace(last, sequence) != sequence) {
            busy_at = Instant::now();
        }
        // Only a report that changes is known to come from a live worker.
        let report = (row.integer(1).ok()?, row.optional_text(2).ok()?);
        let is_news = last_report.replace(report.clone()).is_some_and(|last| last != report);
        if is_news || heard_at.elapsed() >= SILENCE_LIMIT {
            applied
                .send_replace(report.1.filter(|_| is_news).and_then(|it| Applied::from_json(&it)));
            heard_at = Instant::now();
        }
        sleep(if busy_at.elapsed() < IDLE_AFTER { BUSY_INTERVAL } else { IDLE_INTERVAL }).await;
    }
    None
}
