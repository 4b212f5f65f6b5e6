//! Every query. Table names come from [`Kind`]; all else is a bound parameter.

use std::collections::BTreeSet;
use std::fmt::Display;

use sqlx::{AssertSqlSafe, Sqlite, SqlitePool};
use uuid::Uuid;

use super::{Epoch, Error, FORMAT, Head, Snapshot};
use crate::model::{Changes, Event, Key, Kind, Model};
use crate::ovn::guard::Stamp;

/// Rows read at once while loading, which bounds the memory that a start takes.
const PAGE: u32 = 2000;

#[derive(Clone)]
pub struct Sql(pub(super) SqlitePool);

/// A transaction that holds the lock on `head`. Dropping it rolls back.
pub struct Transaction(sqlx::Transaction<'static, Sqlite>);

impl Sql {
    pub async fn begin(&self) -> Result<Transaction, Error> {
        Ok(Transaction(self.0.begin_with("BEGIN IMMEDIATE").await?))
    }

    pub async fn raise_epoch(&self) -> Result<Epoch, Error> {
        let mut transaction = self.begin().await?.0;
        let query = sqlx::query_scalar("UPDATE head SET epoch = epoch + 1 RETURNING epoch");
        let epoch = query.fetch_one(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(Epoch(epoch))
    }

    pub async fn halt(&self, reason: Option<&str>) -> Result<(), Error> {
        let query = sqlx::query("UPDATE head SET halted = $1 WHERE halted IS DISTINCT FROM $1");
        query.bind(reason).execute(&self.0).await?;
        Ok(())
    }

    pub async fn commit_at(&self, sequence: i64) -> Result<Option<Uuid>, Error> {
        let query = sqlx::query_scalar("SELECT commit_id FROM changes WHERE sequence = $1");
        let id: Option<String> = query.bind(sequence).fetch_optional(&self.0).await?;
        id.map(|id| id.parse().map_err(damaged("change log"))).transpose()
    }

    pub async fn trim_log(&self, through: i64) -> Result<(), Error> {
        sqlx::query("DELETE FROM changes WHERE sequence <= $1")
            .bind(through)
            .execute(&self.0)
            .await?;
        Ok(())
    }

    pub async fn outbox(&self, most: u32) -> Result<Vec<(i64, Event)>, Error> {
        let query = sqlx::query_as("SELECT position, event FROM outbox ORDER BY position LIMIT $1");
        let rows: Vec<(i64, String)> = query.bind(most).fetch_all(&self.0).await?;
        let parse = |(position, event): (i64, String)| {
            Ok((position, serde_json::from_str(&event).map_err(damaged("outbox"))?))
        };
        rows.into_iter().map(parse).collect()
    }

    pub async fn clear_outbox(&self, epoch: Epoch, through: i64) -> Result<(), Error> {
        let query = "DELETE FROM outbox WHERE position <= $1 AND (SELECT epoch FROM head) = $2";
        let done = sqlx::query(query).bind(through).bind(epoch.0).execute(&self.0).await?;
        if done.rows_affected() == 0 { Err(Error::Deposed) } else { Ok(()) }
    }
}

impl Transaction {
    pub async fn head(&mut self) -> Result<Head, Error> {
        type Row = (String, i64, i64, String, i64, String, Option<String>);
        let query = "SELECT store, format, sequence, commit_id, epoch, token_key, halted FROM head";
        let (store, format, sequence, commit, epoch, token_key, halted): Row =
            sqlx::query_as(query).fetch_one(&mut *self.0).await?;
        let uuid = |text: String| text.parse().map_err(damaged("head"));
        let stamp = Stamp { store: uuid(store)?, sequence, commit: uuid(commit)? };
        Ok(Head { stamp, token_key: token_key.into(), halted, format, epoch: Epoch(epoch) })
    }

    pub async fn load(&mut self) -> Result<Snapshot, Error> {
        let (head, mut model) = (self.head().await?, Model::default());
        if head.format > FORMAT {
            return Err(Error::Newer(head.format));
        }
        for &kind in Kind::ALL {
            self.load_kind(kind, &mut model).await?;
        }
        Ok(Snapshot { model, head, serial: 0 })
    }

    async fn load_kind(&mut self, kind: Kind, model: &mut Model) -> Result<(), Error> {
        let table = kind.plural();
        let mut last = String::new();
        loop {
            let query =
                format!("SELECT id, document FROM {table} WHERE id > $1 ORDER BY id LIMIT {PAGE}");
            let rows: Vec<(String, String)> =
                sqlx::query_as(AssertSqlSafe(query)).bind(&last).fetch_all(&mut *self.0).await?;
            if rows.is_empty() {
                return Ok(());
            }
            for (id, document) in rows {
                let key = Key { kind, uuid: id.parse().map_err(damaged(table))? };
                model.restore(key, Some(&document)).map_err(damaged(key))?;
                last = id;
            }
        }
    }

    /// What the commits after `stamp` changed, or `None` if the log does not hold that commit.
    pub async fn changed_since(&mut self, stamp: Stamp) -> Result<Option<BTreeSet<Key>>, Error> {
        let query = "SELECT commit_id, keys FROM changes WHERE sequence >= $1 ORDER BY sequence";
        let rows: Vec<(String, String)> =
            sqlx::query_as(query).bind(stamp.sequence).fetch_all(&mut *self.0).await?;
        Ok(match rows.split_first() {
            Some(((commit, _), later)) if *commit == stamp.commit.to_string() => later
                .iter()
                .flat_map(|(_, keys)| keys.split_whitespace())
                .map(|key| key.parse().ok())
                .collect(),
            _ => None,
        })
    }

    /// Reads one record into `model`.
    pub async fn fetch(&mut self, key: Key, model: &mut Model) -> Result<(), Error> {
        let query = format!("SELECT document FROM {} WHERE id = $1", key.kind.plural());
        let query = sqlx::query_scalar(AssertSqlSafe(query)).bind(key.uuid.to_string());
        let document: Option<String> = query.fetch_optional(&mut *self.0).await?;
        model.restore(key, document.as_deref()).map_err(damaged(key))
    }

    /// Writes what changed as the commit `stamp`. None of it counts until [`Self::commit`].
    pub async fn write(
        &mut self,
        model: &Model,
        changes: &Changes,
        stamp: Stamp,
    ) -> Result<(), Error> {
        for &key in &changes.keys {
            self.write_record(key, model).await?;
        }
        for event in &changes.events {
            let event = serde_json::to_string(event).map_err(damaged("outbox"))?;
            sqlx::query("INSERT INTO outbox (event) VALUES ($1)")
                .bind(event)
                .execute(&mut *self.0)
                .await?;
        }
        let keys: Vec<String> = changes.keys.iter().map(Key::to_string).collect();
        sqlx::query("INSERT INTO changes VALUES ($1, $2, $3); UPDATE head SET sequence = $1, commit_id = $2")
            .bind(stamp.sequence)
            .bind(stamp.commit.to_string())
            .bind(keys.join(" "))
            .execute(&mut *self.0)
            .await?;
        Ok(())
    }

    async fn write_record(&mut self, key: Key, model: &Model) -> Result<(), Error> {
        let (table, id) = (key.kind.plural(), key.uuid.to_string());
        let query = match model.document(key).map_err(damaged(key))? {
            Some((project, document)) => {
                let upsert = format!(
                    "INSERT INTO {table} VALUES ($1, $2, $3) \
                     ON CONFLICT (id) DO UPDATE SET project = $2, document = $3"
                );
                sqlx::query(AssertSqlSafe(upsert)).bind(id).bind(project).bind(document)
            }
            None => {
                sqlx::query(AssertSqlSafe(format!("DELETE FROM {table} WHERE id = $1"))).bind(id)
            }
        };
        query.execute(&mut *self.0).await?;
        Ok(())
    }

    pub async fn commit(self) -> Result<(), Error> {
        Ok(self.0.commit().await?)
    }
}

fn damaged<E: Display>(what: impl Display) -> impl FnOnce(E) -> Error {
    move |cause| Error::Damaged(what.to_string(), cause.to_string())
}
