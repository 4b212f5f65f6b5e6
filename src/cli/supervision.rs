//! Notifications to systemd. They do nothing when the process does not run under systemd.

use std::time::Duration;

use sd_notify::{NotifyState, notify, watchdog_enabled};
use tokio::task::JoinSet;
use tokio::time::interval;

/// Tells systemd that the service is ready, and pings systemd's watchdog until `stop` resolves.
pub async fn until(stop: impl Future<Output = ()>) {
    _ = notify(false, &[NotifyState::Ready]);
    // The ping runs as a task, so it proves that a thread which serves requests is free. It checks
    // neither the store nor OVN, whose outages a restart of this service would not fix.
    let mut watchdog = JoinSet::new();
    watchdog.spawn(ping_watchdog());
    stop.await;
    _ = notify(false, &[NotifyState::Stopping]);
}

async fn ping_watchdog() {
    let mut microseconds = 0;
    if !watchdog_enabled(false, &mut microseconds) || microseconds < 4 {
        return;
    }
    let mut pings = interval(Duration::from_micros(microseconds / 4));
    loop {
        pings.tick().await;
        _ = notify(false, &[NotifyState::Watchdog]);
    }
}
