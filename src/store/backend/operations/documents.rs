//! The tables of JSON documents: `records`, which holds every kind, and `memos`, which holds the
//! idempotent replies. Before format 3, each kind had a table of its own.

use std::collections::BTreeMap;

use async_trait::async_trait;

use crate::store::Error;
use crate::store::backend::driver::{Argument, Columns, Driver};
use crate::store::digest::{Digest, checksum};

pub const RECORDS_TABLE: &str = "records";
pub const REPLIES_TABLE: &str = "memos";

/// One stored document.
#[derive(Clone)]
pub struct Row {
    /// The name of the record's kind. Only the table `records` has that column.
    pub kind: Option<String>,
    pub id: String,
    pub project: String,
    pub document: String,
}

/// A row's primary key, which is its id and its kind. The default comes before every row.
#[derive(Default, PartialEq, PartialOrd)]
pub struct PageKey(String, String);

impl Row {
    pub fn page_key(&self) -> PageKey {
        PageKey(self.id.clone(), self.kind.clone().unwrap_or_default())
    }
}

/// A table's name is put into SQL as it is, so it must be one of nucleon's own constants.
#[async_trait]
pub trait Documents: Driver {
    /// Adds rows to a table, replacing those that have the same keys.
    async fn put_rows(&mut self, table: &'static str, rows: &[Row]) -> Result<(), Error>;

    /// Adds, replaces and removes records of one kind. A backend may hold the change back until
    /// [`append_commit`](super::Transactions::append_commit), which must follow.
    async fn write_records(
        &mut self,
        kind: &str,
        rows: Vec<Row>,
        removed_ids: Vec<String>,
    ) -> Result<(), Error>;

    /// Deletes the idempotent replies that expire by `now`, in seconds since 1970.
    async fn delete_expired_replies(&mut self, now: i64) -> Result<(), Error>;

    async fn count_rows(&mut self, table: &'static str) -> Result<u64, Error> {
        let row = self.fetch_one(&format!("SELECT count(*) FROM {table}"), &[]).await?;
        Ok(row.integer(0)?.unsigned_abs())
    }

    /// Reads up to `limit` rows whose keys follow `after`, in order, by way of the table's index.
    async fn read_page(
        &mut self,
        table: &'static str,
        PageKey(id, kind): &PageKey,
        limit: usize,
    ) -> Result<Vec<Row>, Error> {
        let rows = if table == RECORDS_TABLE {
            // MariaDB uses no index for a comparison of pairs, so the first condition gives it one.
            let sql = format!(
                "SELECT kind, id, project, document FROM records \
                 WHERE id >= $1 AND (id, kind) > ($1, $2) ORDER BY id, kind LIMIT {limit}"
            );
            self.fetch(&sql, &[id.as_str().into(), kind.as_str().into()]).await?
        } else {
            let sql = format!(
                "SELECT NULL, id, project, document FROM {table} WHERE id > $1 \
                 ORDER BY id LIMIT {limit}"
            );
            self.fetch(&sql, &[id.as_str().into()]).await?
        };
        let parse = |row: Columns| {
            let (kind, id) = (row.optional_text(0)?, row.text(1)?);
            Ok(Row { kind, id, project: row.text(2)?, document: row.text(3)? })
        };
        rows.into_iter().map(parse).collect()
    }

    /// Reads the documents of those records of a kind that have one of `ids`, by id.
    async fn read_records(
        &mut self,
        kind: &str,
        ids: &[String],
    ) -> Result<BTreeMap<String, String>, Error> {
        let is_wanted = self.is_in_list("$2");
        let sql = format!("SELECT id, document FROM records WHERE kind = $1 AND id {is_wanted}");
        let rows = self.fetch(&sql, &[kind.into(), Argument::Texts(ids)]).await?;
        rows.into_iter().map(|row| Ok((row.text(0)?, row.text(1)?))).collect()
    }

    /// Adds the records of a table to `digest`. The table is read without the help of its index.
    async fn scan_into_digest(
        &mut self,
        table: &'static str,
        digest: &mut Digest,
    ) -> Result<(), Error> {
        let name = match table {
            RECORDS_TABLE => "kind".into(),
            _ => format!("'{table}'"),
        };
        let mut add = |row: Columns| {
            *digest = digest.plus(checksum(&row.text(0)?, &row.text(1)?, &row.text(2)?));
            Ok(())
        };
        self.for_each(&format!("SELECT {name}, id, document FROM {table}"), &[], &mut add).await
    }

    /// Reads the idempotent replies that have one of `ids`, smallest first. Once `max_bytes` have
    /// been read, the remaining ids come without their documents.
    async fn read_replies(
        &mut self,
        ids: &[String],
        max_bytes: usize,
    ) -> Result<Vec<(String, Option<String>)>, Error> {
        let sql = format!(
            "SELECT id, CASE WHEN sum(octet_length(document)) OVER \
             (ORDER BY octet_length(document), id) - octet_length(document) < {max_bytes} \
             THEN document END FROM memos WHERE id {}",
            self.is_in_list("$1")
        );
        let rows = self.fetch(&sql, &[Argument::Texts(ids)]).await?;
        rows.into_iter().map(|row| Ok((row.text(0)?, row.optional_text(1)?))).collect()
    }
}
