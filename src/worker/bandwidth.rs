//! Keeps Placement in step with the bandwidth that each host declares.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, timeout_at};

use super::agents::agent_changed;
use super::{Context, Error};
use crate::kinds::agent::bandwidth::{self, Offers};
use crate::openstack::Placement;
use crate::telemetry::ErrorChain;

/// How soon a hypervisor is tried again that Placement has refused, or does not know yet.
const RETRY_INTERVAL: Duration = Duration::from_secs(10);
/// How often everything is compared again, as Nova deletes a hypervisor's providers with it.
const RESYNC_INTERVAL: Duration = Duration::from_secs(600);

pub async fn run(context: Arc<Context>) -> Result<Infallible, Error> {
    let Some(placement) = &context.config.placement else { return pending().await };
    let (placement, mut follower) = (Placement::new(placement)?, context.store.follow());
    let (mut reported, mut logged) = (Offers::new(), BTreeSet::new());
    let mut resync_due = Instant::now();
    loop {
        let (mut wanted, mut problems) =
            bandwidth::offers(&follower.current().model, &context.config);
        // A hypervisor that no host names any more has no devices.
        reported.keys().for_each(|name| _ = wanted.entry(name.clone()).or_default());
        if resync_due <= Instant::now() {
            (reported, resync_due) = (Offers::new(), Instant::now() + RESYNC_INTERVAL);
        }
        let mut next_pass = resync_due;
        for (name, devices) in wanted {
            if reported.get(&name) == Some(&devices) {
                continue;
            }
            let problem = match placement.report_bandwidth(&name, &devices).await {
                Ok(true) => {
                    reported.insert(name, devices);
                    continue;
                }
                Ok(false) => "Nova has not reported a hypervisor of that name".into(),
                Err(error) => ErrorChain(&error).to_string(),
            };
            problems.insert(format!("the bandwidth of {name:?} is not reported yet: {problem}"));
            next_pass = Instant::now() + RETRY_INTERVAL;
        }
        problems.difference(&logged).for_each(|problem| tracing::warn!("{problem}"));
        logged = problems;
        _ = timeout_at(next_pass, agent_changed(&mut follower)).await;
    }
}
