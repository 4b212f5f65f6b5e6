//! The table `changes`, which has a row for each recent commit.

use async_trait::async_trait;
use uuid::Uuid;

use crate::store::Error;
use crate::store::backend::driver::{Columns, Driver};

/// The name of the table in messages.
const NAME: &str = "change log";

/// A commit, as a server that is catching up needs it.
pub struct LogSummary {
    /// The commit's id, as text.
    pub commit: String,
    pub keys: String,
    pub requests: String,
    /// The size of the records that the commit replaced. It is `None` once those are pruned.
    pub earlier_bytes: Option<i64>,
}

/// A commit, as a watch that is replaying the past needs it.
pub struct LogEntry {
    pub sequence: i64,
    pub commit: Uuid,
    pub keys: String,
    /// The records as they were before the commit. It is `None` once they are pruned.
    pub earlier: Option<String>,
}

#[async_trait]
pub trait ChangeLog: Driver {
    /// Reads the commits from `first` to the newest, in order.
    async fn read_log_since(&mut self, first: i64) -> Result<Vec<LogSummary>, Error> {
        let sql = "SELECT commit_id, keys, requests, CAST(octet_length(earlier) AS BIGINT) \
                   FROM changes WHERE sequence >= $1 ORDER BY sequence";
        let parse = |row: Columns| {
            Ok(LogSummary {
                commit: row.text(0)?,
                keys: row.text(1)?,
                requests: row.text(2)?,
                earlier_bytes: row.optional_integer(3)?,
            })
        };
        self.fetch(sql, &[first.into()]).await?.into_iter().map(parse).collect()
    }

    /// Reads the commits from `first` to `last`, both included, in order.
    async fn read_log_range(&mut self, first: i64, last: i64) -> Result<Vec<LogEntry>, Error> {
        let sql = "SELECT sequence, commit_id, keys, earlier FROM changes \
                   WHERE sequence BETWEEN $1 AND $2 ORDER BY sequence";
        let parse = |row: Columns| {
            Ok(LogEntry {
                sequence: row.integer(0)?,
                commit: row.uuid(1, NAME)?,
                keys: row.text(2)?,
                earlier: row.optional_text(3)?,
            })
        };
        self.fetch(sql, &[first.into(), last.into()]).await?.into_iter().map(parse).collect()
    }

    /// Returns the number of bytes that [`Self::read_log_range`] would read.
    async fn log_range_bytes(&mut self, first: i64, last: i64) -> Result<i64, Error> {
        let sql = "SELECT CAST(coalesce(sum(octet_length(keys) + octet_length(earlier)), 0) \
                   AS BIGINT) FROM changes WHERE sequence BETWEEN $1 AND $2";
        self.fetch_one(sql, &[first.into(), last.into()]).await?.integer(0)
    }

    /// Returns the id of a commit, if the commit is still in the log.
    async fn commit_id(&mut self, sequence: i64) -> Result<Option<Uuid>, Error> {
        let sql = "SELECT commit_id FROM changes WHERE sequence = $1";
        self.fetch(sql, &[sequence.into()]).await?.pop().map(|row| row.uuid(0, NAME)).transpose()
    }

    /// Lists the sequence number and id of every commit in the log, in order.
    async fn commit_ids(&mut self) -> Result<Vec<(i64, Uuid)>, Error> {
        let sql = "SELECT sequence, commit_id FROM changes ORDER BY sequence";
        let rows = self.fetch(sql, &[]).await?;
        rows.into_iter().map(|row| Ok((row.integer(0)?, row.uuid(1, NAME)?))).collect()
    }

    async fn oldest_sequence(&mut self) -> Result<Option<i64>, Error> {
        self.fetch_one("SELECT min(sequence) FROM changes", &[]).await?.optional_integer(0)
    }

    /// Adds a commit of which only the id is known, as it is after a restore.
    async fn insert_commit_id(&mut self, sequence: i64, commit: Uuid) -> Result<(), Error> {
        let sql = "INSERT INTO changes VALUES ($1, $2, '', '', NULL)";
        self.execute(sql, &[sequence.into(), commit.into()]).await.map(drop)
    }

    /// Deletes every commit but the `newest` latest ones and the `oldest` earliest ones.
    async fn delete_commits_except(&mut self, newest: i64, oldest: i64) -> Result<(), Error> {
        let sql = "DELETE FROM changes WHERE sequence <= (SELECT sequence FROM head) - $1 \
                   AND sequence >= (SELECT min(sequence) FROM changes) + $2";
        self.execute(sql, &[newest.into(), oldest.into()]).await.map(drop)
    }

    /// Reduces every commit but the `newest` latest ones to its id.
    async fn reduce_commits_to_ids(&mut self, newest: i64) -> Result<(), Error> {
        let sql = "UPDATE changes SET keys = '', requests = '', earlier = NULL \
                   WHERE sequence <= (SELECT sequence FROM head) - $1 AND octet_length(keys) > 0";
        self.execute(sql, &[newest.into()]).await.map(drop)
    }

    /// Forgets the replaced records of the oldest commits, until the rest fit in `max_bytes`.
    async fn limit_replaced_records(&mut self, max_bytes: i64) -> Result<(), Error> {
        let sql = "UPDATE changes SET earlier = NULL WHERE sequence IN (SELECT sequence FROM \
            (SELECT sequence, sum(octet_length(earlier)) OVER (ORDER BY sequence DESC) AS bytes \
            FROM changes WHERE octet_length(earlier) > 0) AS sizes WHERE bytes > $1)";
        self.execute(sql, &[max_bytes.into()]).await.map(drop)
    }
}
