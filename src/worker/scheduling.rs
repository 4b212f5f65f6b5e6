//! Keeps Nova's aggregates and Placement's inventories in step with the routed networks.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep, timeout_at};
use uuid::Uuid;

use super::retry::Retry;
use super::{Context, Error};
use crate::kinds::Segment;
use crate::kinds::segment::inventory::{self, Inventories};
use crate::openstack::{self, Scheduler};
use crate::types::Id;

/// Changes are gathered for this long, so a burst of ports costs one count and one report.
const PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// How often everything is compared again, as Nova may since have learnt of a host that it refused.
const RESYNC_INTERVAL: Duration = Duration::from_secs(300);

pub async fn run(context: Arc<Context>) -> Result<Infallible, Error> {
    let Some(scheduler) = &context.scheduler else { return pending().await };
    let (mut retry, mut follower) = (Retry::new("report routed networks"), context.store.follow());
    let (mut reported, mut resync_due, mut logged_foreign) =
        (None, Instant::now(), BTreeSet::new());
    let store = follower.current().head.stamp.store;
    loop {
        if resync_due <= Instant::now() {
            (reported, resync_due) = (None, Instant::now() + RESYNC_INTERVAL);
        }
        follower.take();
        let wanted = inventory::all(&follower.current().model);
        if reported.as_ref() != Some(&wanted) {
            let known = reported.take().unwrap_or_default();
            if let Err(error) = report(scheduler, store, &wanted, known, &mut logged_foreign).await
            {
                retry.failed(error).await;
                // Each attempt may cost Keystone a login.
                sleep((retry.failing_for() / 4).clamp(PAUSE, LONGEST_PAUSE)).await;
                continue;
            }
            retry.succeeded();
            reported = Some(wanted);
        }
        _ = timeout_at(resync_due, follower.changed()).await;
        sleep(PAUSE).await;
    }
}

/// Publishes the changed segments and withdraws the deleted ones. A refused segment does not hold
/// up the others. `logged_foreign` holds the segments whose aggregates this store did not make, and
/// that the log has already named.
async fn report(
    scheduler: &Scheduler,
    store: Uuid,
    wanted: &Inventories,
    reported: Inventories,
    logged_foreign: &mut BTreeSet<Id<Segment>>,
) -> Result<(), openstack::Error> {
    let (mut aggregates, mut outcome) = (scheduler.aggregates().await?, Ok(()));
    for (&segment, inventory) in wanted {
        let aggregate = aggregates.remove(&segment);
        if aggregate.is_none() || reported.get(&segment) != Some(inventory) {
            outcome = outcome.and(scheduler.publish(store, segment, inventory, aggregate).await);
        }
    }
    for (segment, aggregate) in aggregates {
        if aggregate.belongs_to(store) {
            outcome = outcome.and(scheduler.withdraw(segment, &aggregate).await);
        } else if logged_foreign.insert(segment) {
            tracing::warn!(
                "Nova has an aggregate for segment {segment} that this store did not make: leaving it"
            );
        }
    }
    outcome
}
