//! The tables of JSON documents: `records`, which holds every kind, and `memos`, which holds the
//! idempotent replies. Before format 3, each kind had a table of its own.

use std::collections::BTreeMap;

use async_trait::async_trait;

use crate::store::Error;
use crate::store::backend::driver::{Argument, Columns, Driver};
use crate::store::digest::{Digest, checksum};

/// A set of documents whose ids are unique: one kind in `records`, or the whole of another table.
#[derive(Clone, PartialEq)]
pub struct Collection {
    /// The table's name is put into SQL as it is, so it can only be one of nucleon's own.
    pub table: &'static str,
    /// The kind's name, if the table is `records`.
    pub kind: Option<String>,
}

/// One stored document.
pub struct Row {
    pub id: String,
    pub project: String,
    pub document: String,
}

impl Collection {
    pub const RECORDS_TABLE: &str = "records";
    pub const REPLIES_TABLE: &str = "memos";

    pub fn of_kind(name: &str) -> Self {
        Self { table: Self::RECORDS_TABLE, kind: Some(name.into()) }
    }

    pub fn whole_table(table: &'static str) -> Self {
        Self { table, kind: None }
    }

    pub fn replies() -> Self {
        Self::whole_table(Self::REPLIES_TABLE)
    }

    /// The name that the checksums of the collection's documents include.
    pub fn name(&self) -> &str {
        self.kind.as_deref().unwrap_or(self.table)
    }
}

#[async_trait]
pub trait Documents: Driver {
    /// Adds rows to a collection, replacing those that have the same ids.
    async fn put_rows(&mut self, collection: &Collection, rows: &[Row]) -> Result<(), Error>;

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

    /// Lists the names of the kinds that have records, in order.
    async fn stored_kinds(&mut self) -> Result<Vec<String>, Error> {
        self.fetch_texts("SELECT DISTINCT kind FROM records ORDER BY kind").await
    }

    async fn count_rows(&mut self, table: &'static str) -> Result<u64, Error> {
        let row = self.fetch_one(&format!("SELECT count(*) FROM {table}"), &[]).await?;
        Ok(row.integer(0)?.unsigned_abs())
    }

    /// Reads up to `limit` rows whose ids follow `after`, in order, by way of the table's index.
    async fn read_page(
        &mut self,
        Collection { table, kind }: &Collection,
        after: &str,
        limit: usize,
    ) -> Result<Vec<Row>, Error> {
        let of_kind = if kind.is_some() { "AND kind = $2" } else { "" };
        let sql = format!(
            "SELECT id, project, document FROM {table} WHERE id > $1 {of_kind} \
             ORDER BY id LIMIT {limit}"
        );
        let arguments = Vec::from_iter([after].into_iter().chain(kind.as_deref()).map(Into::into));
        let parse = |row: Columns| {
            Ok(Row { id: row.text(0)?, project: row.text(1)?, document: row.text(2)? })
        };
        self.fetch(&sql, &arguments).await?.into_iter().map(parse).collect()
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
            Collection::RECORDS_TABLE => "kind".into(),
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
