//! Creates the tables, and looks at those of Neutron's that stand beside them.
//!
//! The MySQL family commits each change to a table's definition at once, so sqlx's migrations, which
//! rely on one transaction, are of no use. Tables are created only if they are missing, and they
//! become a store in the one transaction that adds their first rows.

use std::time::Duration;

use async_trait::async_trait;
use uuid::Uuid;

use super::dialect::TABLE_PREFIX;
use super::driver::MysqlDriver;
use crate::store::backend::Risk;
use crate::store::backend::driver::{Driver, ReadColumn};
use crate::store::backend::operations::Schema;
use crate::store::{Error, FORMAT};

const TABLES: &str = include_str!("../../../../migrations/mysql/0003_tables.sql");
const FIRST_ROWS: &str = include_str!("../../../../migrations/mysql/0003_first_rows.sql");
const _: () = assert!(FORMAT == 3, "a new format needs a migration for the MySQL family");

/// The time for which the transaction of a restore may idle.
const RESTORE_IDLE_LIMIT: Duration = Duration::from_secs(10);
/// A Neutron that has been used has a row in one of these tables. A new one has none.
const NEUTRON_TABLES: [&str; 7] = [
    "networks",
    "routers",
    "securitygroups",
    "subnetpools",
    "address_scopes",
    "address_groups",
    "qos_policies",
];

#[async_trait]
impl Schema for MysqlDriver {
    /// Lists only nucleon's tables, without their prefix.
    async fn tables(&mut self) -> Result<Vec<String>, Error> {
        let all = self.all_tables().await?;
        Ok(all.iter().filter_map(|name| name.strip_prefix(TABLE_PREFIX)).map(Into::into).collect())
    }

    /// [`Self::create_head`] starts the transaction, once the tables exist.
    async fn begin_migration(&mut self) -> Result<(), Error> {
        Ok(())
    }

    /// No store in the MySQL family has an older format, so there is never a migration to protect.
    async fn lock_out_servers(&mut self) -> Result<(), Error> {
        Ok(())
    }

    async fn migrate(&mut self, _format: i64) -> Result<(), Error> {
        match self.holds_store().await? {
            true => self.remove_expired_places().await,
            false => self.run_file(TABLES).await,
        }
    }

    /// Other programs' tables are no obstacle, because nucleon's have a prefix.
    async fn holds_store(&mut self) -> Result<bool, Error> {
        let has_head = self.tables().await?.iter().any(|table| table == "head");
        Ok(has_head && !self.fetch("SELECT only_row FROM head", &[]).await?.is_empty())
    }

    async fn create_head(&mut self, store: Uuid, token_key: &str) -> Result<(), Error> {
        let is_new = !self.holds_store().await?;
        self.state.in_transaction = true;
        self.run_script(&["START TRANSACTION", &self.idle_limit_sql(Some(RESTORE_IDLE_LIMIT))])
            .await?;
        // Of several servers that start together, only one adds this row.
        let sql = "INSERT IGNORE INTO head (only_row, store, format, sequence, commit_id, epoch, \
                   token_key) VALUES (1, $1, $2, 0, $3, 0, $4)";
        let arguments = [store.into(), FORMAT.into(), Uuid::nil().into(), token_key.into()];
        if is_new && self.execute(sql, &arguments).await? > 0 {
            self.run_file(FIRST_ROWS).await?;
        }
        Ok(())
    }

    async fn unadopted_neutron_ids(&mut self) -> Result<Vec<String>, Error> {
        let sql = "SELECT has_adopted_neutron FROM head";
        if self.holds_store().await? && self.fetch_one(sql, &[]).await?.boolean(0)? {
            return Ok(Vec::new());
        }
        let (present, mut ids) = (self.all_tables().await?, Vec::new());
        for table in NEUTRON_TABLES.iter().filter(|table| present.iter().any(|it| it == *table)) {
            let sql = format!("SELECT CAST(id AS CHAR) FROM {table}");
            ids.extend(self.fetch_texts(&sql).await?);
        }
        Ok(ids)
    }

    async fn mark_neutron_adopted(&mut self) -> Result<(), Error> {
        self.execute("UPDATE head SET has_adopted_neutron = TRUE", &[]).await.map(drop)
    }

    async fn risks(&mut self) -> Result<Vec<Risk>, Error> {
        Ok(self.settings.risks())
    }
}

impl MysqlDriver {
    async fn run_file(&mut self, text: &str) -> Result<(), Error> {
        self.run_script(&Vec::from_iter(text.split_terminator(";\n"))).await.map(drop)
    }

    async fn all_tables(&mut self) -> Result<Vec<String>, Error> {
        let sql = "SELECT CAST(table_name AS CHAR) FROM information_schema.tables \
                   WHERE table_schema = database()";
        self.run_script(&[sql]).await?.iter().map(|row| row.text(0)).collect()
    }
}
