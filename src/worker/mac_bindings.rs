//! Deletes the MAC bindings that the writer has made stale, so that routers resolve them again.
//!
//! Pending deletions outlast an outage of the Southbound database, but not a crash. A binding that
//! is missed ages out.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;

use super::retry::Retry;
use super::{Context, Error};
use crate::ovn::mac_bindings::{StaleBindings, TABLE};
use crate::ovsdb::{Cluster, Condition, LastTransactionId, Operation, TransactionError};
use crate::telemetry::ErrorLog;

/// The pause before each binding is deleted a second time: until the hosts have the change, a
/// router can learn the old MAC again. The pause also gathers a burst of changes.
const REPEAT_AFTER: Duration = Duration::from_secs(1);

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
        // Do not retry, as RBAC would refuse for ever. The second deletion may reach another
        // server.
        if let Err(refusal) = outcome {
            refusals.report("stale MAC bindings are left to age out", &refusal);
        }
        deleted_once = new;
        sleep(REPEAT_AFTER).await;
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
