//! The operations that need SQLite's own SQL.

use async_trait::async_trait;

use super::driver::{Deferred, SqliteDriver};
use crate::store::backend::driver::{Argument, Driver};
use crate::store::backend::migrations::{self, Scripts};
use crate::store::backend::operations::{
    ChangeLog, Documents, HEAD_COLUMNS, Leadership, Mode, NewCommit, Outbox, RECORDS_TABLE, Row,
    Schema, Transactions, parse_head,
};
use crate::store::{Error, Head};

const MIGRATIONS: Scripts = [
    include_str!("../../../../migrations/sqlite/0001_store.sql"),
    include_str!("../../../../migrations/sqlite/0002_more_kinds.sql"),
    include_str!("../../../../migrations/sqlite/0003_records.sql"),
];
/// The numbers of rows that an insert may have. They are few, as each has to be prepared separately.
const ROWS_PER_INSERT: [usize; 3] = [250, 25, 1];

#[async_trait]
impl Transactions for SqliteDriver {
    async fn begin(&mut self, mode: Mode) -> Result<Head, Error> {
        let begin = match mode {
            Mode::Read => "BEGIN",
            Mode::Write => "BEGIN IMMEDIATE",
        };
        self.state.in_transaction = true;
        parse_head(self.fetch_one(&format!("{begin}; SELECT {HEAD_COLUMNS} FROM head"), &[]).await?)
    }

    async fn append_commit(&mut self, commit: &NewCommit) -> Result<(), Error> {
        let Deferred { sql, values } = std::mem::take(&mut self.deferred);
        let sql = sql
            + "INSERT INTO changes VALUES (?, ?, ?, ?, ?); \
               UPDATE head SET sequence = ?, commit_id = ?, records = ?, digest = ?; COMMIT";
        let NewCommit { stamp, digest, .. } = *commit;
        let mut arguments = Vec::from_iter(values.iter().map(|value| value.as_str().into()));
        arguments.extend(commit.log_row());
        arguments.extend([stamp.sequence.into(), stamp.commit.into()]);
        arguments.extend([digest.records, digest.sum].map(Argument::from));
        self.execute(&sql, &arguments).await?;
        self.state.in_transaction = false;
        Ok(())
    }

    /// A transaction that writes already has the whole file locked.
    async fn lock_head(&mut self) -> Result<Head, Error> {
        self.read_head().await
    }
}

#[async_trait]
impl Documents for SqliteDriver {
    async fn put_rows(&mut self, table: &'static str, rows: &[Row]) -> Result<(), Error> {
        let mut rest = rows;
        while let Some(rows) = ROWS_PER_INSERT.iter().find_map(|&count| rest.split_off(..count)) {
            let mut arguments = Vec::new();
            for Row { kind, id, project, document } in rows {
                let values = kind.iter().chain([id, project, document]);
                arguments.extend(values.map(|value| Argument::from(value.as_str())));
            }
            self.execute(&upsert(table, rows.len()), &arguments).await?;
        }
        Ok(())
    }

    /// Most commits change a single record of a kind, and that change is deferred to the commit.
    async fn write_records(
        &mut self,
        kind: &str,
        mut rows: Vec<Row>,
        removed_ids: Vec<String>,
    ) -> Result<(), Error> {
        if rows.len() + removed_ids.len() == 1 {
            let Deferred { sql, values } = &mut self.deferred;
            values.push(kind.into());
            if let Some(Row { id, project, document, .. }) = rows.pop() {
                *sql += &upsert(RECORDS_TABLE, 1);
                values.extend([id, project, document]);
            } else {
                *sql += "DELETE FROM records WHERE kind = ? AND id = ?;";
                values.extend(removed_ids);
            }
            return Ok(());
        }
        if !removed_ids.is_empty() {
            let is_removed = self.is_in_list("$2");
            let sql = format!("DELETE FROM records WHERE kind = $1 AND id {is_removed}");
            self.execute(&sql, &[kind.into(), Argument::Texts(&removed_ids)]).await?;
        }
        self.put_rows(RECORDS_TABLE, &rows).await
    }

    async fn delete_expired_replies(&mut self, now: i64) -> Result<(), Error> {
        let sql = "DELETE FROM memos WHERE document ->> 'expires' <= $1";
        self.execute(sql, &[now.into()]).await.map(drop)
    }
}

/// Returns the statement that adds or replaces `count` rows.
fn upsert(table: &str, count: usize) -> String {
    let row = if table == RECORDS_TABLE { "(?, ?, ?, ?)" } else { "(?, ?, ?)" };
    format!(
        "INSERT INTO {table} VALUES {} \
         ON CONFLICT DO UPDATE SET project = excluded.project, document = excluded.document;",
        vec![row; count].join(", ")
    )
}

impl ChangeLog for SqliteDriver {}

impl Leadership for SqliteDriver {}

#[async_trait]
impl Outbox for SqliteDriver {
    async fn append_events(&mut self, events: &[String]) -> Result<(), Error> {
        let sql = "INSERT INTO outbox (event) SELECT value FROM json_each($1) ORDER BY key";
        self.execute(sql, &[Argument::Texts(events)]).await.map(drop)
    }
}

#[async_trait]
impl Schema for SqliteDriver {
    async fn tables(&mut self) -> Result<Vec<String>, Error> {
        self.fetch_texts("SELECT name FROM sqlite_schema WHERE type = 'table'").await
    }

    async fn begin_migration(&mut self) -> Result<(), Error> {
        self.execute("PRAGMA journal_mode = WAL", &[]).await?;
        self.state.in_transaction = true;
        self.execute("BEGIN IMMEDIATE", &[]).await.map(drop)
    }

    /// The migration's transaction already has the whole file locked.
    async fn lock_out_servers(&mut self) -> Result<(), Error> {
        Ok(())
    }

    async fn migrate(&mut self, format: i64) -> Result<(), Error> {
        self.state
            .run(migrations::run(MIGRATIONS, str::to_owned, format, &mut self.connection))
            .await
    }

    async fn check_integrity(&mut self) -> Result<(), Error> {
        let verdict = self.fetch_one("PRAGMA integrity_check(1)", &[]).await?.text(0)?;
        if verdict == "ok" { Ok(()) } else { Err(Error::Damaged(verdict.replace('\n', " "))) }
    }
}
