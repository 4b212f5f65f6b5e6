//! The operations on the change log and on the worker's leadership that need MySQL's own SQL.

use async_trait::async_trait;

use super::driver::MysqlDriver;
use crate::store::backend::driver::{Argument, Driver};
use crate::store::backend::operations::{ChangeLog, Leadership};
use crate::store::{Epoch, Error};

/// The number of rows that one statement prunes. It keeps each within Galera's limit on a write set.
pub const ROWS_PER_PRUNE: i64 = 500;

/// MySQL lets no statement select from the table that it changes, and a subquery on `head` would
/// lock that row. So each of these operations first reads the range of commits that it is to change.
#[async_trait]
impl ChangeLog for MysqlDriver {
    async fn delete_commits_except(&mut self, newest: i64, oldest: i64) -> Result<(), Error> {
        let range = "SELECT min(sequence) + $1, (SELECT sequence FROM head) - $2 FROM changes";
        self.prune_log("DELETE FROM changes", range, &[oldest.into(), newest.into()]).await
    }

    async fn reduce_commits_to_ids(&mut self, newest: i64) -> Result<(), Error> {
        let range = "SELECT min(sequence), max(sequence) FROM changes \
                     WHERE sequence <= (SELECT sequence FROM head) - $1 AND keys <> ''";
        let change = "UPDATE changes SET keys = '', requests = '', earlier = NULL";
        self.prune_log(change, range, &[newest.into()]).await
    }

    async fn limit_replaced_records(&mut self, max_bytes: i64) -> Result<(), Error> {
        let range = "SELECT min(sequence), max(sequence) FROM \
            (SELECT sequence, sum(size) OVER (ORDER BY sequence DESC) AS bytes FROM \
            (SELECT sequence, octet_length(earlier) AS size FROM changes) AS sizes WHERE size > 0) \
            AS totals WHERE bytes > $1";
        self.prune_log("UPDATE changes SET earlier = NULL", range, &[max_bytes.into()]).await
    }
}

impl MysqlDriver {
    /// Applies `change` to the commits whose first and last sequence numbers the query `range` gives.
    async fn prune_log(
        &mut self,
        change: &str,
        range: &str,
        arguments: &[Argument<'_>],
    ) -> Result<(), Error> {
        let row = self.fetch_one(range, arguments).await?;
        let Some((first, last)) = row.optional_integer(0)?.zip(row.optional_integer(1)?) else {
            return Ok(());
        };
        let change = format!("{change} WHERE sequence BETWEEN $1 AND $2");
        // The log can have long gaps, so each step starts at a commit that exists.
        let find_next = "SELECT min(sequence) FROM changes WHERE sequence BETWEEN $1 AND $2";
        let mut from = first;
        while let Some(start) =
            self.fetch_one(find_next, &[from.into(), last.into()]).await?.optional_integer(0)?
        {
            from = start + ROWS_PER_PRUNE;
            self.execute(&change, &[start.into(), last.min(from - 1).into()]).await?;
        }
        Ok(())
    }
}

#[async_trait]
impl Leadership for MysqlDriver {
    /// MySQL has no RETURNING, so the epoch is read first, and then compared and set.
    async fn raise_epoch(&mut self) -> Result<Epoch, Error> {
        let last = self.fetch_one("SELECT epoch FROM head", &[]).await?.integer(0)?;
        let sql = "UPDATE head SET epoch = epoch + 1, revision = revision + 1 WHERE epoch = $1";
        match self.execute(sql, &[last.into()]).await? {
            0 => Err(Error::Conflict),
            _ => Ok(Epoch(last + 1)),
        }
    }

    async fn set_halted(&mut self, reason: Option<&str>) -> Result<(), Error> {
        let sql = "UPDATE head SET halted = $1, revision = revision + 1 WHERE NOT (halted <=> $1)";
        self.execute(sql, &[reason.into()]).await.map(drop)
    }

    async fn announce_applied(&mut self, applied: Option<&str>) -> Result<(), Error> {
        self.execute("UPDATE worker SET applied = $1", &[applied.into()]).await.map(drop)
    }
}
