//! Writes documents and events, in statements that fit the server's `max_allowed_packet`.

use async_trait::async_trait;
use sqlx::query::Query;
use sqlx::{AssertSqlSafe, query};

use super::dialect::TABLE_PREFIX;
use super::driver::MysqlDriver;
use super::operations::ROWS_PER_PRUNE;
use crate::store::Error;
use crate::store::backend::driver::{Argument, Driver};
use crate::store::backend::operations::{Documents, Outbox, RECORDS_TABLE, Row};

const MAX_ROWS_PER_INSERT: usize = 512;
/// What a packet holds for each value besides the value itself: its type and its length.
const BYTES_PER_VALUE: usize = 12;
const REPLACE: &str =
    "ON DUPLICATE KEY UPDATE project = VALUES(project), document = VALUES(document)";

#[async_trait]
impl Documents for MysqlDriver {
    async fn put_rows(&mut self, table: &'static str, rows: &[Row]) -> Result<(), Error> {
        let columns = ["kind", "id", "project", "document"];
        let columns = if table == RECORDS_TABLE { &columns[..] } else { &columns[1..] };
        let values = rows.iter().flat_map(|Row { kind, id, project, document }| {
            kind.iter().chain([id, project, document]).map(String::as_str)
        });
        self.insert(table, columns, &Vec::from_iter(values), REPLACE).await
    }

    async fn write_records(
        &mut self,
        kind: &str,
        rows: Vec<Row>,
        removed_ids: Vec<String>,
    ) -> Result<(), Error> {
        for ids in removed_ids.chunks(MAX_ROWS_PER_INSERT) {
            let sql = "DELETE FROM records WHERE kind = $1 AND id IN ($2)";
            self.execute(sql, &[kind.into(), Argument::Texts(ids)]).await?;
        }
        self.put_rows(RECORDS_TABLE, &rows).await
    }

    /// The ids are read first, so that the delete locks no gap in which a commit would add a reply.
    async fn delete_expired_replies(&mut self, now: i64) -> Result<(), Error> {
        loop {
            let sql = "SELECT id FROM memos WHERE expires <= $1 LIMIT $2";
            let rows = self.fetch(sql, &[now.into(), ROWS_PER_PRUNE.into()]).await?;
            let ids = rows.iter().map(|row| row.text(0)).collect::<Result<Vec<_>, _>>()?;
            let sql = "DELETE FROM memos WHERE id IN ($1) AND expires <= $2";
            if ids.is_empty() || self.execute(sql, &[Argument::Texts(&ids), now.into()]).await? == 0
            {
                return Ok(());
            }
        }
    }
}

#[async_trait]
impl Outbox for MysqlDriver {
    /// Positions rise from commit to commit on Galera too: a commit succeeds only on a node that has
    /// applied every earlier commit, and applying a row raises the node's counter past it.
    async fn append_events(&mut self, events: &[String]) -> Result<(), Error> {
        let events = Vec::from_iter(events.iter().map(String::as_str));
        self.insert("outbox", &["event"], &events, "").await
    }
}

impl MysqlDriver {
    /// Inserts rows, whose `values` follow one another. Each statement has a power of two of rows,
    /// because each length has to be prepared separately.
    async fn insert(
        &mut self,
        table: &str,
        columns: &[&str],
        mut values: &[&str],
        ending: &str,
    ) -> Result<(), Error> {
        let row = format!("({})", vec!["?"; columns.len()].join(", "));
        while !values.is_empty() {
            let (mut bytes, limit) = (0, self.settings.max_statement_bytes());
            let fits = |row: &&[&str]| {
                bytes += row.iter().map(|value| value.len() + BYTES_PER_VALUE).sum::<usize>();
                bytes <= limit
            };
            let fitting = values.chunks(columns.len()).take(MAX_ROWS_PER_INSERT).take_while(fits);
            let exponent = fitting.count().checked_ilog2();
            let count = 1 << exponent.ok_or(Error::TooLarge("max_allowed_packet"))?;
            let sql = format!(
                "INSERT INTO {TABLE_PREFIX}{table} ({}) VALUES {} {ending}",
                columns.join(", "),
                vec![row.as_str(); count].join(", ")
            );
            let bound;
            (bound, values) = values.split_at(count * columns.len());
            self.run(bound.iter().copied().fold(query(AssertSqlSafe(sql)), Query::bind)).await?;
        }
        Ok(())
    }
}
