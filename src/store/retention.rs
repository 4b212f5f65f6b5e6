//! Keeps the change log, and the replies to requests with idempotency keys, within their bounds.

use sqlx::query;

use super::line::{Connection, run};
use super::{Error, Store, memos};

/// The latest commits, which the log keeps whole. A process that is further behind reloads.
const LOG_LENGTH: i64 = 10_000;
/// What is kept of the records as they were before those commits.
const LOG_BYTES: i64 = 64 << 20;
/// While no worker can write to OVN, the ids of this many of the oldest commits stay too. The
/// commit of OVN's stamp is among them, and the restore guard will ask for it.
const GUARDED_IDS: i64 = 100_000;

impl Store {
    /// Forgets all but the latest commits. Only a worker that has passed the restore guard may:
    /// the guard takes a commit that is older than the whole log for one of this store's.
    pub async fn trim_log(&self) -> Result<(), Error> {
        let sql = "DELETE FROM changes WHERE sequence <= (SELECT sequence FROM head) - $1";
        self.execute(sql, LOG_LENGTH).await
    }

    /// Forgets what no reader and no restore guard will need. Any server may, at any time.
    pub async fn tidy(&self) -> Result<(), Error> {
        let unguarded = "DELETE FROM changes WHERE sequence <= (SELECT sequence FROM head) - $1 \
            AND sequence >= (SELECT min(sequence) FROM changes) + $2";
        let mut lease = self.chores.lease().await?;
        run!(lease, |c| {
            query(unguarded).bind(LOG_LENGTH).bind(GUARDED_IDS).execute(c).await.map(drop)
        })?;
        memos::trim(&mut lease).await?;
        drop(lease);

        let all_but_ids = "UPDATE changes SET keys = '', requests = '', earlier = NULL \
            WHERE sequence <= (SELECT sequence FROM head) - $1 AND octet_length(keys) > 0";
        self.execute(all_but_ids, LOG_LENGTH).await?;
        let oldest_states = "UPDATE changes SET earlier = NULL WHERE sequence IN (SELECT sequence FROM \
            (SELECT sequence, sum(octet_length(earlier)) OVER (ORDER BY sequence DESC) AS bytes \
            FROM changes WHERE octet_length(earlier) > 0) AS sizes WHERE bytes > $1)";
        self.execute(oldest_states, LOG_BYTES).await
    }

    async fn execute(&self, sql: &'static str, limit: i64) -> Result<(), Error> {
        let mut lease = self.chores.lease().await?;
        run!(lease, |c| query(sql).bind(limit).execute(c).await.map(drop))
    }
}
