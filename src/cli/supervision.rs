//! What systemd is told. Without it, these do nothing.

use std::time::Duration;

use sd_notify::{NotifyState, notify, watchdog_enabled};
use tokio::task::JoinSet;
use tokio::time::interval;

/// Says that the service is ready, and keeps its watchdog quiet until `stop` resolves.
pub async fn until(stop: impl Future<Output = ()>) {
    _ = notify(false, &[NotifyState::Ready]);
    // As a task, it needs one of the threads that serve requests. It asks nothing of the store or
    // of OVN, whose outages no restart of ours would mend.
    let mut watchdog = JoinSet::new();
    watchdog.spawn(beat());
    stop.await;
    _ = notify(false, &[NotifyState::Stopping]);
}

async fn beat() {
    let mut microseconds = 0;
    if !watchdog_enabled(false, &mut microseconds) || microseconds < 4 {
        return;
    }
    let mut beats = interval(Duration::from_micros(microseconds / 4));
    loop {
        beats.tick().await;
        _ = notify(false, &[NotifyState::Watchdog]);
    }
}
