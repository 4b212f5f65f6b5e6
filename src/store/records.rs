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
    pub async fn index(self) -> Result<Records, Error> {
        let index = move || Records { model: self.model.finish(), checksums: self.checksums };
        spawn_blocking(index).await.map_err(|_| Error::Abandoned)
    }
}

impl Transaction {
    /// Reads every record of a store that has this version's format.
    pub async fn read_all(&mut self) -> Result<Unindexed, Error> {
        schema::check_format(self.head.format)?;
        let (mut model, mut checksums) = (Loading::default(), Checksums::default());
        let add = |Row { kind, id, document, .. }| {
            let kind = parse_kind(&kind.unwrap_or_default())?;
            let key = Key { kind, uuid: id.parse().map_err(damaged(kind.name()))? };
            model.add(kind, &document).map_err(damaged(key))?;
            checksums.set(key, &id, Some(&document));
            Ok(())
        };
        let outcome = self.read_table(RECORDS_TABLE, add).await;
        if let Err(Error::UnknownKind(_)) = outcome {
            // Damage can garble a kind's name too, and only the digest tells the two cases apart.
            self.verify_records().await?;
        }
        outcome?;
        checksums.digest().verify(self.written_digest().await?)?;
        Ok(Unindexed { model, checksums })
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
                records.checksums.set(key, id, document);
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
        let size = if table == REPLIES_TABLE { REPLY_PAGE_SIZE } else { PAGE_SIZE };
        let mut next = Some(PageKey::default());
        while let Some(after) = next {
            let page = self.session.read_page(table, &after, size).await?;
            // A damaged index could lead back to an earlier key, and so loop for ever.
            next = page.get(size - 1).map(Row::page_key).filter(|key| *key > after);
            page.into_iter().try_for_each(&mut visit)?;
        }
        Ok(())
    }
}
