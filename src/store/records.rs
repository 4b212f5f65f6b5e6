//! Reads records into memory: all of them, or those that other processes have changed. Either way
//! the result is checked against the digest in `head`.

use std::collections::BTreeSet;

use tokio::task::spawn_blocking;

use super::backend::{Connection, Mode, PageKey, RECORDS_TABLE, REPLIES_TABLE, Row};
use super::digest::{Checksums, Digest, checksum};
use super::transaction::{PAGE_SIZE, Transaction, pages, parse_kind};
use super::{Error, Head, damaged, schema};
use crate::model::{Key, Loading, Model};

/// The number of idempotent replies that one statement reads. A reply may have megabytes.
const REPLY_PAGE_SIZE: usize = 50;

/// Every record, as of one commit.
#[derive(Clone)]
pub struct Records {
    pub model: Model,
    pub checksums: Checksums,
}

/// Every record, before the Model's indexes are built.
#[derive(Default)]
pub struct Unindexed {
    model: Loading,
    checksums: Checksums,
}

/// Reads the whole store. The indexes are built after the transaction, because for a large cloud
/// that takes longer than a shared database lets a transaction idle.
pub async fn load(connection: &Connection) -> Result<(Head, Records), Error> {
    let mut transaction = Transaction::begin(connection, Mode::Read).await?;
    let (head, records) = (transaction.head.clone(), transaction.read_all().await?);
    transaction.commit().await?;
    Ok((head, records.index().await?))
}

impl Unindexed {
    fn with(mut self, page: Vec<Row>) -> Result<Self, Error> {
        for row in page {
            let key = key_of(&row)?;
            self.model.add(key.kind, &row.document).map_err(damaged(key))?;
            self.checksums.set(key, Some(checksum(key.kind.name(), &row.id, &row.document)));
        }
        Ok(self)
    }

    pub async fn index(self) -> Result<Records, Error> {
        let index = move || Records { model: self.model.finish(), checksums: self.checksums };
        spawn_blocking(index).await.map_err(|_| Error::Abandoned)
    }
}

impl Transaction {
    /// Reads every record of a store that has this version's format.
    pub async fn read_all(&mut self) -> Result<Unindexed, Error> {
        schema::check_format(self.head.format)?;
        let outcome = self.read_and_parse().await;
        if let Err(Error::UnknownKind(_)) = outcome {
            // Damage can garble a kind's name too, and only the digest tells the two cases apart.
            self.verify_records().await?;
        }
        let records = outcome?;
        records.checksums.digest().verify(self.written_digest().await?)?;
        Ok(records)
    }

    /// Reads each page of records while another thread parses the page before it.
    async fn read_and_parse(&mut self) -> Result<Unindexed, Error> {
        let (mut records, mut next) = (Unindexed::default(), Some(PageKey::default()));
        let mut page = self.next_page(RECORDS_TABLE, &mut next).await?;
        while !page.is_empty() {
            let parsing = spawn_blocking(move || records.with(page));
            page = self.next_page(RECORDS_TABLE, &mut next).await?;
            records = parsing.await.map_err(|_| Error::Abandoned)??;
        }
        Ok(records)
    }

    /// Checks that every record can be loaded, without keeping any. Returns their number.
    pub async fn parse_all(&mut self) -> Result<usize, Error> {
        let mut count = 0;
        let parse = |row: Row| {
            let key = key_of(&row)?;
            count += 1;
            key.kind.check_document(&row.document).map_err(damaged(key))
        };
        self.read_table(RECORDS_TABLE, parse).await.map(|()| count)
    }

    /// Brings `records` up to date. `keys` must name every record that has changed.
    pub async fn read_changed(
        &mut self,
        keys: &BTreeSet<Key>,
        records: &mut Records,
    ) -> Result<(), Error> {
        let keys = Vec::from_iter(keys.iter().copied());
        for page in pages(&keys) {
            let ids = Vec::from_iter(page.iter().map(|key| key.uuid.to_string()));
            let documents = self.session.read_records(page[0].kind.name(), &ids).await?;
            for (&key, id) in page.iter().zip(&ids) {
                let document = documents.get(id).map(String::as_str);
                records.model.restore(key, document).map_err(damaged(key))?;
                records.checksums.set(key, document.map(|it| checksum(key.kind.name(), id, it)));
            }
        }
        records.checksums.digest().verify(self.written_digest().await?)
    }

    /// Fails unless every record can be read as it was written.
    pub async fn verify_records(&mut self) -> Result<(), Error> {
        self.read_documents(|_, _| Ok(())).await
    }

    /// Hands every record and idempotent reply to `visit`, and fails unless the records are as they
    /// were written. No document is parsed, so the store may have an older format or unknown kinds.
    pub async fn read_documents(
        &mut self,
        mut visit: impl FnMut(&'static str, Row) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut digest = Digest::default();
        for table in schema::document_tables(&mut self.session).await? {
            let add = |row: Row| {
                if table != REPLIES_TABLE {
                    let kind = row.kind.as_deref().unwrap_or(table);
                    digest = digest.plus(checksum(kind, &row.id, &row.document));
                }
                visit(table, row)
            };
            self.read_table(table, add).await?;
        }
        digest.verify(self.written_digest().await?)
    }

    /// Hands each row of a table of documents to `visit`, in the order of their ids.
    pub async fn read_table(
        &mut self,
        table: &'static str,
        mut visit: impl FnMut(Row) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut next = Some(PageKey::default());
        while next.is_some() {
            self.next_page(table, &mut next).await?.into_iter().try_for_each(&mut visit)?;
        }
        Ok(())
    }

    /// Reads the rows that follow `next`, and advances `next`. It is `None` after the last page.
    async fn next_page(
        &mut self,
        table: &'static str,
        next: &mut Option<PageKey>,
    ) -> Result<Vec<Row>, Error> {
        let Some(after) = next.take() else { return Ok(Vec::new()) };
        let size = if table == REPLIES_TABLE { REPLY_PAGE_SIZE } else { PAGE_SIZE };
        let page = self.session.read_page(table, &after, size).await?;
        // A damaged index could lead back to an earlier key, and so loop for ever.
        *next = page.get(size - 1).map(Row::page_key).filter(|key| *key > after);
        Ok(page)
    }
}

fn key_of(row: &Row) -> Result<Key, Error> {
    let kind = parse_kind(row.kind.as_deref().unwrap_or_default())?;
    Ok(Key { kind, uuid: row.id.parse().map_err(damaged(kind.name()))? })
}
