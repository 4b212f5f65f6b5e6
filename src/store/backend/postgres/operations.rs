//! The operations that need PostgreSQL's own SQL.

use async_trait::async_trait;
use sqlx::{AssertSqlSafe, Executor, query, raw_sql};

use super::driver::{PostgresDriver, bind};
use super::notifications::CHANNEL;
use crate::store::backend::IDLE_LIMIT;
use crate::store::backend::driver::{Argument, Driver};
use crate::store::backend::migrations::{self, Scripts};
use crate::store::backend::operations::{
    ChangeLog, Documents, HEAD_COLUMNS, Leadership, Mode, NewCommit, Outbox, RECORDS_TABLE, Row,
    Schema, Transactions, parse_head, with_log_and_outbox,
};
use crate::store::{Error, Head};

const MIGRATIONS: Scripts = [
    include_str!("../../../../migrations/postgresql/0001_store.sql"),
    include_str!("../../../../migrations/postgresql/0002_more_kinds.sql"),
    include_str!("../../../../migrations/postgresql/0003_records.sql"),
];
/// What migrations run in place of `gen_random_uuid()`, which PostgreSQL 12 lacks.
const RANDOM_UUID: &str = "overlay(overlay(left(encode(sha256((random()::text || \
    clock_timestamp()::text)::bytea), 'hex'), 32) PLACING '4' FROM 13) PLACING '8' FROM 17)::uuid";
const SET_IDLE_LIMIT: &str = "SET LOCAL idle_in_transaction_session_timeout";
/// The rows that [`PostgresDriver::execute_with_rows`] binds, as a table.
const GIVEN_ROWS: &str = "unnest($1::text[], $2::text[], $3::text[], $4::text[]) \
    AS given (kind, id, project, document)";
const REPLACE: &str = "DO UPDATE SET project = excluded.project, document = excluded.document";

#[async_trait]
impl Transactions for PostgresDriver {
    async fn begin(&mut self, mode: Mode) -> Result<Head, Error> {
        let (isolation, lock) = match mode {
            Mode::Read => ("REPEATABLE READ READ ONLY", ""),
            Mode::Write => ("READ COMMITTED", " FOR UPDATE"),
        };
        let sql = format!(
            "BEGIN ISOLATION LEVEL {isolation}; {SET_IDLE_LIMIT} = '{}s'; \
             SELECT {HEAD_COLUMNS} FROM head{lock}",
            IDLE_LIMIT.as_secs()
        );
        self.state.in_transaction = true;
        // PostgreSQL cannot prepare several statements as one, so these go as plain text.
        let rows = self.connection.fetch_all(raw_sql(AssertSqlSafe(sql)));
        let row = self.state.run(rows).await?.pop().ok_or(sqlx::Error::RowNotFound)?;
        parse_head(Box::new(row))
    }

    async fn append_commit(&mut self, commit: &NewCommit) -> Result<(), Error> {
        let sql = format!(
            "WITH log AS (INSERT INTO changes VALUES ($1, $2, $3, $4, $5)), \
             advance AS (UPDATE head SET sequence = $1, commit_id = $2, records = $6, digest = $7) \
             SELECT pg_notify('{CHANNEL}', 'commit ' || $1)"
        );
        let mut arguments = Vec::from(commit.log_row());
        arguments.extend([commit.digest.records, commit.digest.sum].map(Argument::from));
        self.execute(&sql, &arguments).await?;
        self.commit().await
    }

    async fn lock_head(&mut self) -> Result<Head, Error> {
        parse_head(
            self.fetch_one(&format!("SELECT {HEAD_COLUMNS} FROM head FOR UPDATE"), &[]).await?,
        )
    }

    async fn allow_idling(&mut self) -> Result<(), Error> {
        self.execute(&format!("{SET_IDLE_LIMIT} = 0"), &[]).await.map(drop)
    }

    async fn is_standby(&mut self) -> Result<bool, Error> {
        self.fetch_one("SELECT pg_is_in_recovery()", &[]).await?.boolean(0)
    }
}

#[async_trait]
impl Documents for PostgresDriver {
    async fn put_rows(&mut self, table: &'static str, rows: &[Row]) -> Result<(), Error> {
        let (columns, key) = match table {
            RECORDS_TABLE => ("kind, id", "id, kind"),
            _ => ("id", "id"),
        };
        let sql = format!(
            "INSERT INTO {table} SELECT {columns}, project, document FROM {GIVEN_ROWS} \
             ON CONFLICT ({key}) {REPLACE}"
        );
        self.execute_with_rows(&sql, rows, &[]).await
    }

    async fn write_records(
        &mut self,
        kind: &str,
        rows: Vec<Row>,
        removed_ids: Vec<String>,
    ) -> Result<(), Error> {
        let sql = format!(
            "WITH removed AS (DELETE FROM records WHERE kind = $5 AND id = ANY($6)) \
             INSERT INTO records SELECT * FROM {GIVEN_ROWS} ON CONFLICT (id, kind) {REPLACE}"
        );
        self.execute_with_rows(&sql, &rows, &[kind.into(), Argument::Texts(&removed_ids)]).await
    }

    async fn delete_expired_replies(&mut self, now: i64) -> Result<(), Error> {
        let sql = "DELETE FROM memos WHERE (document::json ->> 'expires')::bigint <= $1";
        self.execute(sql, &[now.into()]).await.map(drop)
    }
}

impl PostgresDriver {
    /// Runs a statement that reads `rows` from [`GIVEN_ROWS`]. Its `arguments` start at `$5`.
    async fn execute_with_rows(
        &mut self,
        sql: &str,
        rows: &[Row],
        arguments: &[Argument<'_>],
    ) -> Result<(), Error> {
        let column = |field: fn(&Row) -> &str| Vec::from_iter(rows.iter().map(field));
        let statement = query(AssertSqlSafe(sql))
            .bind(column(|row| row.kind.as_deref().unwrap_or_default()))
            .bind(column(|row| &row.id))
            .bind(column(|row| &row.project))
            .bind(column(|row| &row.document));
        let statement = arguments.iter().fold(statement, bind).execute(&mut self.connection);
        self.state.run(statement).await.map(drop)
    }
}

impl ChangeLog for PostgresDriver {}

#[async_trait]
impl Leadership for PostgresDriver {
    async fn announce_applied(&mut self, applied: Option<&str>) -> Result<(), Error> {
        let payload = applied.map_or("idle".into(), |json| format!("applied {json}"));
        let sql = format!("SELECT pg_notify('{CHANNEL}', $1)");
        self.execute(&sql, &[payload.as_str().into()]).await.map(drop)
    }
}

#[async_trait]
impl Outbox for PostgresDriver {
    async fn append_events(&mut self, events: &[String]) -> Result<(), Error> {
        let sql = "INSERT INTO outbox (event) \
                   SELECT event FROM unnest($1::text[]) WITH ORDINALITY AS given (event, n) ORDER BY n";
        self.execute(sql, &[Argument::Texts(events)]).await.map(drop)
    }
}

#[async_trait]
impl Schema for PostgresDriver {
    async fn tables(&mut self) -> Result<Vec<String>, Error> {
        let sql = "SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema()";
        self.fetch_texts(sql).await
    }

    async fn begin_migration(&mut self) -> Result<(), Error> {
        let encoding = self.fetch_one("SHOW server_encoding", &[]).await?.text(0)?;
        if !["UTF8", "SQL_ASCII"].contains(&encoding.as_str()) {
            return Err(Error::Encoding(encoding));
        }
        self.state.in_transaction = true;
        self.execute("BEGIN ISOLATION LEVEL READ COMMITTED", &[]).await?;
        self.execute(&format!("{SET_IDLE_LIMIT} = '10s'"), &[]).await?;
        self.execute("SELECT pg_advisory_xact_lock(hashtext('nucleon'))", &[]).await.map(drop)
    }

    /// Every transaction starts by reading `head`, so this also waits until no table is being read.
    async fn lock_out_servers(&mut self) -> Result<(), Error> {
        self.execute("LOCK TABLE head IN ACCESS EXCLUSIVE MODE", &[]).await.map(drop)
    }

    async fn migrate(&mut self, format: i64) -> Result<(), Error> {
        let adapt = |script: &str| script.replace("gen_random_uuid()", RANDOM_UUID);
        self.state.run(migrations::run(MIGRATIONS, adapt, format, &mut self.connection)).await
    }

    /// Unlike DELETE, TRUNCATE reads no row, and gives each table and index a new file.
    async fn clear_damaged(&mut self, document_tables: &[&'static str]) -> Result<(), Error> {
        let tables = with_log_and_outbox(document_tables).join(", ");
        self.execute(&format!("TRUNCATE {tables}"), &[]).await.map(drop)
    }
}
