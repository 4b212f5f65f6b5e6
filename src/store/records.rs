//! Reads the records into memory: all of them, or those that other processes have changed. Either
//! way they are checked against the digest in `head`.

use std::collections::{BTreeMap, BTreeSet};

use sqlx::{AssertSqlSafe, query_as};
use tokio::task::spawn_blocking;

use super::digest::Checksums;
use super::line::{Connection, Line, run};
use super::transaction::{Mode, PAGE, Transaction};
use super::{Error, Head, damaged, schema};
use crate::model::{Key, Kind, Loading, Model};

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

/// Reads the whole store. The indexes are built after the transaction: for a large cloud that takes
/// longer than PostgreSQL lets a transaction idle.
pub async fn load(line: &Line) -> Result<(Head, Records), Error> {
    let mut transaction = Transaction::begin(line, Mode::Read).await?;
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
    pub async fn read_all(&mut self) -> Result<Unindexed, Error> {
        schema::check_format(self.head.format)?;
        let (mut model, mut checksums) = (Loading::default(), Checksums::default());
        for &kind in Kind::ALL {
            let table = kind.plural();
            let sql =
                format!("SELECT id, document FROM {table} WHERE id > $1 ORDER BY id LIMIT {PAGE}");
            let mut after = Some(String::new());
            while let Some(last) = after.take() {
                let rows: Vec<(String, String)> = run!(self.lease, |c| {
                    query_as(AssertSqlSafe(&*sql)).bind(&last).fetch_all(c).await
                })?;
                // A damaged index could lead back, and round for ever.
                let next = rows.get(PAGE - 1).map(|(id, _)| id).filter(|id| **id > last);
                after = next.cloned();
                for (id, document) in rows {
                    let key = Key { kind, uuid: id.parse().map_err(damaged(table))? };
                    model.add(kind, &document).map_err(damaged(key))?;
                    checksums.set(key, &id, Some(&document));
                }
            }
        }
        checksums.digest().verify(self.written_digest().await?)?;
        Ok(Unindexed { model, checksums })
    }

    /// Brings `records` up to date, where `keys` are all that have changed.
    pub async fn read_changed(
        &mut self,
        keys: &BTreeSet<Key>,
        records: &mut Records,
    ) -> Result<(), Error> {
        let keys = Vec::from_iter(keys);
        for page in keys.chunk_by(|a, b| a.kind == b.kind).flat_map(|keys| keys.chunks(PAGE)) {
            let ids = Vec::from_iter(page.iter().map(|key| key.uuid.to_string()));
            let documents = self.documents(page[0].kind.plural(), &ids).await?;
            for (&&key, id) in page.iter().zip(&ids) {
                let document = documents.get(id).map(String::as_str);
                records.model.restore(key, document).map_err(damaged(key))?;
                records.checksums.set(key, id, document);
            }
        }
        records.checksums.digest().verify(self.written_digest().await?)
    }

    /// The document of each of these ids that a table has.
    async fn documents(
        &mut self,
        table: &str,
        ids: &[String],
    ) -> Result<BTreeMap<String, String>, Error> {
        let sql = |test| AssertSqlSafe(format!("SELECT id, document FROM {table} WHERE id {test}"));
        let rows: Vec<(String, String)> = run!(
            self.lease,
            |c| query_as(sql("IN (SELECT value FROM json_each($1))"))
                .bind(serde_json::json!(ids).to_string())
                .fetch_all(c)
                .await,
            |c| query_as(sql("= ANY($1)")).bind(ids).fetch_all(c).await
        )?;
        Ok(rows.into_iter().collect())
    }
}
