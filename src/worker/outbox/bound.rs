//! Keeps the notifications in the outbox within `max_backlog`, and warns long before they reach it.
//! Every server runs this loop, because notifications also gather while no server is the worker.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use tokio::time::sleep;

use crate::model::Destination;
use crate::store;
use crate::worker::{Context, Retry};

const CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// The shortest time between two log lines about dropped notifications.
const LOG_INTERVAL: Duration = Duration::from_secs(60);

/// What the log has been told about one destination's backlog.
struct Alarm {
    destination: Destination,
    is_raised: bool,
    drops_logged_at: Option<Instant>,
}

pub async fn run(context: Arc<Context>) {
    let mut alarms = Destination::OF_NOTIFICATIONS.map(|destination| Alarm {
        destination,
        is_raised: false,
        drops_logged_at: None,
    });
    let (mut retry, mut raised) = (Retry::new("bound the outbox"), context.store.watch_outbox());
    loop {
        raised.mark_unchanged();
        for alarm in &mut alarms {
            while let Err(error) = alarm.check(&context).await {
                retry.failed(error).await;
            }
        }
        retry.succeeded();
        // With no driver, the outbox gains no notifications, and one check is enough.
        if !context.config.notifications.is_on() {
            return;
        }
        sleep(CHECK_INTERVAL).await;
        if alarms.iter().all(|alarm| !alarm.is_raised) && raised.changed().await.is_err() {
            return;
        }
    }
}

impl Alarm {
    async fn check(&mut self, context: &Context) -> Result<(), store::Error> {
        let (config, name) = (&context.config.notifications, self.destination.name());
        let (bound, waiting) = (config.max_backlog, context.store.waiting(self.destination).await?);
        if !self.is_raised && waiting.events > config.alarming_backlog() {
            self.is_raised = true;
            tracing::warn!(
                "{} notifications wait for {name}; past {bound}, the oldest are dropped",
                waiting.events
            );
        } else if self.is_raised && waiting.events <= config.alarming_backlog() / 2 {
            self.is_raised = false;
            tracing::info!("the backlog of notifications for {name} has cleared");
        }
        if waiting.events <= bound {
            return Ok(());
        }
        let dropped = context.store.drop_oldest_events(self.destination, bound).await?;
        let total = context.dropped_notifications.fetch_add(dropped, Relaxed) + dropped;
        if dropped > 0 && self.drops_logged_at.is_none_or(|at| at.elapsed() > LOG_INTERVAL) {
            self.drops_logged_at = Some(Instant::now());
            tracing::error!(
                "dropping the oldest notifications for {name}, {total} so far; \
                 see [oslo_messaging_notifications] max_backlog"
            );
        }
        Ok(())
    }
}
