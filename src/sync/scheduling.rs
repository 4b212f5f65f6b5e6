//! Keeps Nova's aggregates and Placement's inventories in step with the routed networks.

use std::convert::Infallible;
use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep, timeout_at};

use super::retry::Retry;
use super::{Context, Error};
use crate::nova::{self, Scheduler};
use crate::resources::segment::inventory::{self, Inventories};

/// Changes are gathered for this long, so a burst of ports costs one count and one report.
const PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// How often everything is compared anew: Nova may have come to know a host that it refused.
const REVIEW: Duration = Duration::from_secs(300);

pub async fn run(context: Arc<Context>) -> Result<Infallible, Error> {
    let Some(scheduler) = &context.scheduler else { return pending().await };
    let (mut retry, mut follower) = (Retry::new("report routed networks"), context.store.follow());
    let (mut reported, mut review_due) = (None, Instant::now());
    loop {
        if review_due <= Instant::now() {
            (reported, review_due) = (None, Instant::now() + REVIEW);
        }
        follower.take();
        let wanted = inventory::all(&follower.current().model);
        if reported.as_ref() != Some(&wanted) {
            if let Err(error) =
                report(scheduler, &wanted, reported.take().unwrap_or_default()).await
            {
                retry.failed(error).await;
                // Each attempt may cost Keystone a login.
                sleep((retry.failing_for() / 4).clamp(PAUSE, LONGEST_PAUSE)).await;
                continue;
            }
            retry.succeeded();
            reported = Some(wanted);
        }
        _ = timeout_at(review_due, follower.changed()).await;
        sleep(PAUSE).await;
    }
}

/// A segment that is refused does not hold up the others.
async fn report(
    scheduler: &Scheduler,
    wanted: &Inventories,
    reported: Inventories,
) -> Result<(), nova::Error> {
    let (mut aggregates, mut outcome) = (scheduler.aggregates().await?, Ok(()));
    for (&segment, inventory) in wanted {
        let aggregate = aggregates.remove(&segment);
        if aggregate.is_none() || reported.get(&segment) != Some(inventory) {
            outcome = outcome.and(scheduler.publish(segment, inventory, aggregate).await);
        }
    }
    for (segment, aggregate) in aggregates {
        outcome = outcome.and(scheduler.withdraw(segment, &aggregate).await);
    }
    outcome
}
