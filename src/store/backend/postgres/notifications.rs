//! Receives what other servers announce with NOTIFY. A payload is `commit N`, `applied JSON` or
//! `idle`.

use std::time::Duration;

use sqlx::postgres::{PgListener, PgPoolOptions};
use tokio::time::{Instant, sleep, timeout_at};

use super::Postgres;
use crate::store::Applied;
use crate::store::backend::Notifications;

pub const CHANNEL: &str = "nucleon";
/// The worker announces something every second. After this long it counts as silent.
const SILENCE_LIMIT: Duration = Duration::from_secs(3);
const RECONNECT_DELAY: Duration = Duration::from_millis(100);

/// Listens, and reconnects when necessary, until the store is dropped.
pub async fn listen(backend: &Postgres, channels: Notifications) {
    while !channels.applied.is_closed() {
        _ = listen_until_silence(backend, &channels).await;
        channels.applied.send_replace(None);
        sleep(RECONNECT_DELAY).await;
    }
}

/// Returns when the worker falls silent. A connection that has died looks the same.
async fn listen_until_silence(
    backend: &Postgres,
    Notifications { committed, applied }: &Notifications,
) -> Option<()> {
    let pool = PgPoolOptions::new()
        .max_connections(1)
        .acquire_timeout(SILENCE_LIMIT)
        .max_lifetime(None)
        .idle_timeout(None);
    let mut listener =
        PgListener::connect_with(&pool.connect_lazy_with(backend.primary_options().ok()?))
            .await
            .ok()?;
    let mut deadline = Instant::now() + SILENCE_LIMIT;
    timeout_at(deadline, listener.listen(CHANNEL)).await.ok()?.ok()?;
    while !applied.is_closed() {
        let notification = timeout_at(deadline, listener.recv()).await.ok()?.ok()?;
        match notification.payload().split_once(' ').unwrap_or_default() {
            ("commit", sequence) => _ = committed.send_replace(sequence.parse().ok()?),
            (_, json) => {
                applied.send_replace(Applied::from_json(json));
                deadline = Instant::now() + SILENCE_LIMIT;
            }
        }
    }
    None
}
