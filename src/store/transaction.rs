//! The queries that read and write records. Table names come from [`Kind`]; all else is a bound
//! parameter.

use std::collections::BTreeSet;
use std::time::Instant;

use itertools::Itertools;
use sqlx::query::Query;
use sqlx::{AssertSqlSafe, query, query_as, raw_sql};

use super::batch::{Batch, Unsent};
use super::line::{Connection, Lease, Line, run};
use super::postgres::CHANNEL;
use super::{Epoch, Error, FORMAT, Head, IDLE_LIMIT, damaged};
use crate::model::{Event, Key, Kind, Loading, Model};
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

    pub async fn load(&mut self) -> Result<Model, Error> {
        if self.head.format > FORMAT {
            return Err(Error::Newer(self.head.format));
        }
        let mut model = Loading::default();
        for &kind in Kind::ALL {
            let sql = format!(
                "SELECT id, document FROM {} WHERE id > $1 ORDER BY id LIMIT {PAGE}",
                kind.plural()
            );
            let mut after = Some(String::new());
            while let Some(last) = after {
                let rows: Vec<(String, String)> =
                    run!(self.lease, |c| query_as(AssertSqlSafe(&*sql))
                        .bind(last)
                        .fetch_all(c)
                        .await)?;
                after = rows.last().filter(|_| rows.len() == PAGE).map(|(id, _)| id.clone());
                for (id, document) in rows {
                    model
                        .add(kind, &document)
                        .map_err(damaged(format_args!("{}/{id}", kind.name())))?;
                }
            }
        }
        Ok(model.finish())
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
        // Of a commit that came back with a restore, only the id is known.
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

    /// Brings these records of `model` up to date.
    pub async fn fetch(&mut self, keys: &BTreeSet<Key>, model: &mut Model) -> Result<(), Error> {
        let keys = Vec::from_iter(keys);
        for page in keys.chunk_by(|a, b| a.kind == b.kind).flat_map(|keys| keys.chunks(PAGE)) {
            let (kind, ids) =
                (page[0].kind, Vec::from_iter(page.iter().map(|key| key.uuid.to_string())));
            let rows = self.documents(kind.plural(), &ids).await?;
            let present: BTreeSet<&String> = rows.iter().map(|(id, _)| id).collect();
            for (&&key, _) in page.iter().zip(&ids).filter(|(_, id)| !present.contains(id)) {
                model.restore(key, None).map_err(damaged(key))?;
            }
            restore(model, kind, rows)?;
        }
        Ok(())
    }

    /// The id and the document of each of these that a table has.
    async fn documents(
        &mut self,
        table: &str,
        ids: &[String],
    ) -> Result<Vec<(String, String)>, Error> {
        let sql = |test| AssertSqlSafe(format!("SELECT id, document FROM {table} WHERE id {test}"));
        run!(
            self.lease,
            |c| query_as(sql("IN (SELECT value FROM json_each($1))"))
                .bind(serde_json::json!(ids).to_string())
                .fetch_all(c)
                .await,
            |c| query_as(sql("= ANY($1)")).bind(ids).fetch_all(c).await
        )
    }

    /// Writes these records as `model` has them, and adds to the outbox. [`Self::commit_as`] must follow.
    pub async fn write(
        &mut self,
        model: &Model,
        keys: &BTreeSet<Key>,
        events: &[Event],
    ) -> Result<(), Error> {
        let keys = Vec::from_iter(keys);
        for page in keys.chunk_by(|a, b| a.kind == b.kind).flat_map(|keys| keys.chunks(PAGE)) {
            let (mut batch, table) = (Batch::of(page, model)?, page[0].kind.plural());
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
                     UPDATE head SET sequence = ?, commit_id = ?; COMMIT"
                );
                let statement =
                    values.iter().fold(query(AssertSqlSafe(sql)), Query::bind).bind(number);
                entry
                    .into_iter()
                    .fold(statement, Query::bind)
                    .bind(number)
                    .bind(&commit)
                    .execute(c)
                    .await
                    .map(drop)
            },
            |c| {
                let sql = format!(
                    "WITH log AS (INSERT INTO changes VALUES ($1, $2, $3, $4, $5)), \
                     advance AS (UPDATE head SET sequence = $1, commit_id = $2) \
                     SELECT pg_notify('{CHANNEL}', 'commit ' || $1)"
                );
                entry
                    .into_iter()
                    .fold(query(AssertSqlSafe(sql)).bind(number), Query::bind)
                    .execute(c)
                    .await
                    .map(drop)
            }
        )?;
        self.lease.in_transaction = self.lease.is_postgres;
        if self.lease.in_transaction { self.commit().await } else { Ok(()) }
    }
}

fn restore(model: &mut Model, kind: Kind, rows: Vec<(String, String)>) -> Result<(), Error> {
    for (id, document) in rows {
        let key = Key { kind, uuid: id.parse().map_err(damaged(kind.plural()))? };
        model.restore(key, Some(&document)).map_err(damaged(key))?;
    }
    Ok(())
}
