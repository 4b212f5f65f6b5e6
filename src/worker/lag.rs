//! Measures how long the oldest commit that is not in OVN has waited.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::time::sleep;

use super::Context;

const POLL_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Default)]
pub struct Lag {
    /// The last commit that is known to be in OVN.
    pub applied: i64,
    /// A commit that is not yet in OVN, and when this loop first saw it.
    pub awaited: Option<(i64, Instant)>,
}

pub async fn run(context: Arc<Context>) {
    loop {
        let newest = context.store.snapshot().head.stamp.sequence;
        let applied = context.progress.borrow().applied_through().filter(|&sequence| sequence >= 0);
        context.lag.send_modify(|lag| {
            // A restore may lower the sequence numbers.
            lag.applied = applied.unwrap_or(lag.applied).min(newest);
            lag.awaited.take_if(|&mut (awaited, _)| awaited.min(newest) <= lag.applied);
            if lag.applied < newest {
                lag.awaited.get_or_insert((newest, Instant::now()));
            }
        });
        sleep(POLL_INTERVAL).await;
    }
}
