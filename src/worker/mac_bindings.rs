//! Deletes the MAC bindings that the writer's changes have made stale. Routers then ask again.
//!
//! What is pending outlasts an outage of the Southbound database, but not a crash. A binding that
//! is missed ages out.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;

use super::retry::Retry;
use super::{Context, Error};
use crate::ovn::mac_bindings::{StaleBindings, TABLE};
use crate::ovsdb::{Cluster, Condition, LastTransactionId, Operation, TransactionError};
use crate::telemetry::ErrorLog;

/// Until the hosts have the change, a router can learn the old MAC again. So each binding is
/// deleted at once, and a second time after this long. The pause also gathers a burst of changes.
const SECOND_TIME: Duration = Duration::from_secs(1);

pub async fn run(context: Arc<Context>, southbound: Cluster) {
    let (mut retry, mut pending) =
        (Retry::new("delete stale MAC bindings"), context.stale_mac_bindings.subscribe());
    let (mut deleted_once, mut refusals) = (StaleBindings::default(), ErrorLog::default());
    loop {
        if deleted_once.is_empty() {
            _ = pending.wait_for(|stale| !stale.is_empty()).await;
        }
        let new = context.stale_mac_bindings.send_replace(StaleBindings::default());
        deleted_once.extend(&new);
        let outcome = loop {
            match delete(&southbound, &deleted_once).await {
                Ok(outcome) => break outcome,
                Err(error) => retry.failed(error).await,
            }
        };
        retry.succeeded();
        // A refusal by role would be repeated for ever. The second time may reach another server.
        if let Err(refusal) = outcome {
            refusals.report("stale MAC bindings are left to age out", &refusal);
        }
        deleted_once = new;
        sleep(SECOND_TIME).await;
    }
}

async fn delete(
    southbound: &Cluster,
    stale: &StaleBindings,
) -> Result<Result<(), TransactionError>, Error> {
    let mut session = southbound.connect().await?;
    session.monitor(stale.monitor_requests(), &LastTransactionId::default()).await?;
    let delete = |uuid| Operation::Delete { table: TABLE, r#where: vec![Condition::row(uuid)] };
    let operations = Vec::from_iter(session.take_updates().iter().map(|row| delete(row.uuid)));
    if operations.is_empty() { Ok(Ok(())) } else { Ok(session.transact(&operations).await?) }
}
