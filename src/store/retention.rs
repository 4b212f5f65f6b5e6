//! Keeps the change log and the idempotent replies within their bounds.

use super::{Error, Store};
use crate::types::Time;

/// The number of latest commits that the log keeps whole. A process that is further behind reloads.
const LOG_LENGTH: i64 = 10_000;
/// The most that the log keeps of the records that those latest commits replaced.
const LOG_BYTES: i64 = 64 << 20;
/// While no worker can write to OVN, the log also keeps the ids of this many of its oldest commits.
/// The commit of OVN's stamp is among them, and the restore guard will ask for it.
const GUARDED_IDS: i64 = 100_000;

impl Store {
    /// Deletes all but the latest commits. Only a worker that has passed the restore guard may call
    /// this, because the guard accepts any commit that is older than the whole log.
    pub async fn trim_log(&self) -> Result<(), Error> {
        self.maintenance.session().await?.delete_commits_except(LOG_LENGTH, 0).await
    }

    /// Deletes what no reader and no restore guard will need. Any server may call this at any time.
    pub async fn prune(&self) -> Result<(), Error> {
        // Each step takes its own session, so that commits on the same connection can run between.
        let session = || self.maintenance.session();
        session().await?.delete_commits_except(LOG_LENGTH, GUARDED_IDS).await?;
        session().await?.delete_expired_replies(Time::now().seconds()).await?;
        session().await?.reduce_commits_to_ids(LOG_LENGTH).await?;
        session().await?.limit_replaced_records(LOG_BYTES).await
    }
}
