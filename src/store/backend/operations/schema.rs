//! The tables as a whole: listing, migrating, checking and emptying them.

use async_trait::async_trait;
use uuid::Uuid;

use crate::store::backend::driver::Driver;
use crate::store::backend::{Risk, migrations};
use crate::store::{Error, FORMAT};

#[async_trait]
pub trait Schema: Driver {
    /// Lists the database's tables, including those that are not nucleon's.
    async fn tables(&mut self) -> Result<Vec<String>, Error>;

    /// Checks and sets what nucleon needs of the database, and starts a transaction during which no
    /// other process can migrate the store.
    async fn begin_migration(&mut self) -> Result<(), Error>;

    /// Keeps every server from writing until the migration's transaction ends.
    async fn lock_out_servers(&mut self) -> Result<(), Error>;

    /// Runs the migrations that the store lacks, up to `format`.
    async fn migrate(&mut self, format: i64) -> Result<(), Error>;

    /// Whether the database holds a store. A database that has only other tables is an error.
    async fn holds_store(&mut self) -> Result<bool, Error> {
        let tables = self.tables().await?;
        let has = |name| tables.iter().any(|table| table == name);
        match () {
            () if tables.is_empty() => Ok(false),
            () if has("alembic_version") => Err(Error::Foreign("Neutron's tables")),
            () if has("head") && has(migrations::TABLE) => Ok(true),
            () => Err(Error::Foreign("another program's tables")),
        }
    }

    /// Reads the store's format. Every format, however new, keeps it in the same column.
    async fn read_format(&mut self) -> Result<i64, Error> {
        self.fetch_one("SELECT format FROM head", &[]).await?.integer(0)
    }

    /// Gives the store its row in `head`, unless it has one.
    async fn create_head(&mut self, store: Uuid, token_key: &str) -> Result<(), Error> {
        let sql = "INSERT INTO head (only_row, store, format, sequence, commit_id, epoch, token_key) \
                   VALUES (1, $1, $2, 0, $3, 0, $4) ON CONFLICT DO NOTHING";
        let arguments = [store.into(), FORMAT.into(), Uuid::nil().into(), token_key.into()];
        self.execute(sql, &arguments).await.map(drop)
    }

    /// Lists the ids of the main resources in Neutron's tables, unless the store has adopted them.
    /// Only in the MySQL family can a store stand beside those tables.
    async fn unadopted_neutron_ids(&mut self) -> Result<Vec<String>, Error> {
        Ok(Vec::new())
    }

    /// Notes that the store has taken over the cloud in Neutron's tables.
    async fn mark_neutron_adopted(&mut self) -> Result<(), Error> {
        Ok(())
    }

    /// Lists the database server's settings with which an acknowledged write can be lost.
    async fn risks(&mut self) -> Result<Vec<Risk>, Error> {
        Ok(Vec::new())
    }

    /// Has the database look for damage that no load would meet, such as in the change log.
    async fn check_integrity(&mut self) -> Result<(), Error> {
        Ok(())
    }

    /// Empties the change log, the outbox and the given tables of documents.
    async fn clear(&mut self, document_tables: &[&'static str]) -> Result<(), Error> {
        for table in with_log_and_outbox(document_tables) {
            self.execute(&format!("DELETE FROM {table}"), &[]).await?;
        }
        Ok(())
    }

    /// Does what [`Self::clear`] does, for tables whose rows or indexes may be unreadable.
    async fn clear_damaged(&mut self, document_tables: &[&'static str]) -> Result<(), Error> {
        self.clear(document_tables).await
    }
}

pub fn with_log_and_outbox(document_tables: &[&'static str]) -> Vec<&'static str> {
    [document_tables, &["changes", "outbox"]].concat()
}
