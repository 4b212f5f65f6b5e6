//! A transaction on the store: its `head`, the change log, and the writing of records. Table names
//! come from [`Kind`](crate::model::Kind); all else is a bound parameter.

use std::collections::BTreeSet;
use std::time::Instant;

use itertools::Itertools;
use sqlx::query::Query;
use sqlx::{AssertSqlSafe, query, query_as, query_scalar, raw_sql};

use super::batch::{Batch, Unsent};
use super::digest::{Checksums, Digest};
use super::line::{Connection, Lease, Line, run};
use super::postgres::CHANNEL;
use super::{Epoch, Error, Head, IDLE_LIMIT, damaged};
use crate::model::{Event, Key, Model};
use crate::ovn::guard::Stamp;
use crate::types::RequestId;

/// Rows read at once, which bounds the memory that a start takes.
pub const PAGE: usize = 2000;
const HEAD: &str = "SELECT store, format, sequence, commit_id, epoch, token_key, halted FROM head";

type HeadRow = (String, i64, i64, String, i64, String, Option<String>);

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// It sees one commit throughout, and holds up nobody.
    Read,
    /// It holds the lock on `head`.
    Write,
}

/// Dropping it rolls back.
pub struct Transaction {
    pub lease: Lease,
    pub head: Head,
    pub began: Instant,
    unsent: Unsent,
}

/// What the log says of some commits.
#[derive(Default)]
pub struct Logged {
    pub keys: BTreeSet<Key>,
    pub requests: Vec<RequestId>,
    /// The size of the records that they replaced.
    pub bytes: i64,
}

/// The last commit, outside any transaction.
pub async fn head(line: &Line) -> Result<Head, Error> {
    line.retried(async |mut lease| read_head(run!(lease, |c| query_as(HEAD).fetch_one(c).await)?))
        .await
}

fn read_head(
    (store, format, sequence, commit, epoch, token_key, halted): HeadRow,
) -> Result<Head, Error> {
    let uuid = |text: String| text.parse().map_err(damaged("head"));
    let stamp = Stamp { store: uuid(store)?, sequence, commit: uuid(commit)? };
    Ok(Head { stamp, token_key: token_key.into(), halted, format, epoch: Epoch(epoch) })
}

impl Transaction {
    pub async fn begin(line: &Line, mode: Mode) -> Result<Self, Error> {
        line.retried(|lease| Self::open(lease, mode)).await
    }

    async fn open(mut lease: Lease, mode: Mode) -> Result<Self, Error> {
        let (began, seconds) = (Instant::now(), IDLE_LIMIT.as_secs());
        let limit = format!("SET LOCAL idle_in_transaction_session_timeout = '{seconds}s'");
        // One text, so that it takes one round trip.
        let sql = match (lease.is_postgres, mode) {
            (false, Mode::Read) => format!("BEGIN; {HEAD}"),
            (false, Mode::Write) => format!("BEGIN IMMEDIATE; {HEAD}"),
            (true, Mode::Read) => {
                format!("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {limit}; {HEAD}")
            }
            (true, Mode::Write) => {
                format!("BEGIN ISOLATION LEVEL READ COMMITTED; {limit}; {HEAD} FOR UPDATE")
            }
        };
        lease.in_transaction = true;
        // SQLite can prepare several statements as one, and PostgreSQL cannot.
        let rows: Vec<HeadRow> =
            run!(lease, |c| query_as(AssertSqlSafe(sql)).fetch_all(c).await, |c| {
                let rows = raw_sql(AssertSqlSafe(sql)).fetch_all(c).await?;
                rows.iter().map(sqlx::FromRow::from_row).collect()
            })?;
        let row = rows.into_iter().next().ok_or(sqlx::Error::RowNotFound)?;
        Ok(Self { lease, head: read_head(row)?, began, unsent: Unsent::default() })
    }

    pub async fn commit(mut self) -> Result<(), Error> {
        run!(self.lease, |c| query("COMMIT").execute(c).await.map(drop))?;
        self.lease.in_transaction = false;
        Ok(())
    }

    /// What the commits after `stamp` changed, or `None` if the log does not hold that commit.
    pub async fn changed_since(&mut self, stamp: Stamp) -> Result<Option<Logged>, Error> {
        let sql = "SELECT commit_id, keys, requests, CAST(octet_length(earlier) AS BIGINT) \
                   FROM changes WHERE sequence >= $1 ORDER BY sequence";
        let rows: Vec<(String, String, String, Option<i64>)> =
            run!(self.lease, |c| query_as(sql).bind(stamp.sequence).fetch_all(c).await)?;
        let Some(((commit, ..), later)) = rows.split_first() else { return Ok(None) };
        if *commit != stamp.commit.to_string() || stamp.store != self.head.stamp.store {
            return Ok(None);
        }
        if later.len() as i64 != self.head.stamp.sequence - stamp.sequence {
            return Ok(None);
        }
        // Of a commit that came back with a restore, or that is old, only the id is known.
        let Some(bytes) = later.iter().map(|row| row.3).sum() else { return Ok(None) };
        let keys = later.iter().flat_map(|row| row.1.split_whitespace());
        let requests = later.iter().flat_map(|row| row.2.split_whitespace());
        let requests = requests.filter_map(|request| request.parse().ok()).collect();
        Ok(keys.map(str::parse).try_collect().ok().map(|keys| Logged { keys, requests, bytes }))
    }

    /// The id of a commit, while it is in the log.
    pub async fn commit_at(&mut self, sequence: i64) -> Result<Option<uuid::Uuid>, Error> {
        let sql = "SELECT commit_id FROM changes WHERE sequence = $1";
        let id: Option<(String,)> =
            run!(self.lease, |c| query_as(sql).bind(sequence).fetch_optional(c).await)?;
        id.map(|(id,)| id.parse().map_err(damaged("change log"))).transpose()
    }

    /// Whether OVN can have been written from this store's past, if it has this stamp.
    pub async fn has_made(&mut self, stamp: Stamp) -> Result<bool, Error> {
        if let Some(commit) = self.commit_at(stamp.sequence).await? {
            return Ok(commit == stamp.commit);
        }
        // Only a worker that has passed the restore guard trims the oldest commits from the log.
        let sql = "SELECT min(sequence) FROM changes";
        let oldest: Option<i64> = run!(self.lease, |c| query_scalar(sql).fetch_one(c).await)?;
        Ok(oldest.is_some_and(|oldest| stamp.sequence < oldest))
    }

    /// Writes these records as `model` has them, and adds to the outbox. [`Self::commit_as`] must follow.
    pub async fn write(
        &mut self,
        model: &Model,
        keys: &BTreeSet<Key>,
        events: &[Event],
        checksums: &mut Checksums,
    ) -> Result<(), Error> {
        let keys = Vec::from_iter(keys);
        for page in keys.chunk_by(|a, b| a.kind == b.kind).flat_map(|keys| keys.chunks(PAGE)) {
            let (mut batch, table) = (Batch::of(page, model, checksums)?, page[0].kind.plural());
            if self.lease.is_postgres || !batch.join(table, &mut self.unsent) {
                batch.write(table, &mut self.lease).await?;
            }
        }
        if !events.is_empty() {
            let events =
                Vec::from_iter(events.iter().map(|event| serde_json::json!(event).to_string()));
            run!(
                self.lease,
                |c| {
                    let sql =
                        "INSERT INTO outbox (event) SELECT value FROM json_each($1) ORDER BY key";
                    query(sql)
                        .bind(serde_json::json!(events).to_string())
                        .execute(c)
                        .await
                        .map(drop)
                },
                |c| {
                    let sql = "INSERT INTO outbox (event) SELECT event FROM unnest($1::text[]) WITH ORDINALITY AS given (event, n) ORDER BY n";
                    query(sql).bind(&events).execute(c).await.map(drop)
                }
            )?;
        }
        Ok(())
    }

    /// Commits what has been written as `stamp`. `earlier` has the records as they were.
    pub async fn commit_as(
        mut self,
        stamp: Stamp,
        logged: &Logged,
        earlier: Option<String>,
        digest: Digest,
    ) -> Result<(), Error> {
        let (number, commit) = (stamp.sequence, stamp.commit.to_string());
        let (keys, requests) = (logged.keys.iter().join(" "), logged.requests.iter().join(" "));
        let entry = [Some(&commit), Some(&keys), Some(&requests), earlier.as_ref()];
        let Unsent { sql: first, values } = &self.unsent;
        run!(
            self.lease,
            |c| {
                let sql = format!(
                    "{first} INSERT INTO changes VALUES (?, ?, ?, ?, ?); \
                     UPDATE head SET sequence = ?, commit_id = ?, records = ?, digest = ?; COMMIT"
                );
                let statement =
                    values.iter().fold(query(AssertSqlSafe(sql)), Query::bind).bind(number);
                entry
                    .into_iter()
                    .fold(statement, Query::bind)
                    .bind(number)
                    .bind(&commit)
                    .bind(digest.records)
                    .bind(digest.sum)
                    .execute(c)
                    .await
                    .map(drop)
            },
            |c| {
                let sql = format!(
                    "WITH log AS (INSERT INTO changes VALUES ($1, $2, $3, $4, $5)), \
                     advance AS (UPDATE head \
                         SET sequence = $1, commit_id = $2, records = $6, digest = $7) \
                     SELECT pg_notify('{CHANNEL}', 'commit ' || $1)"
                );
                entry
                    .into_iter()
                    .fold(query(AssertSqlSafe(sql)).bind(number), Query::bind)
                    .bind(digest.records)
                    .bind(digest.sum)
                    .execute(c)
                    .await
                    .map(drop)
            }
        )?;
        self.lease.in_transaction = self.lease.is_postgres;
        if self.lease.in_transaction { self.commit().await } else { Ok(()) }
    }
}
