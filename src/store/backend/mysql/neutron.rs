//! Neutron's own database, which an import reads and an export writes. Names of tables and columns
//! come from the server's catalog, and are quoted. Values are always bound.

use std::collections::BTreeSet;
use std::time::Duration;

use futures_util::TryStreamExt;
use itertools::Itertools;
use sqlx::mysql::MySqlRow;
use sqlx::{
    AssertSqlSafe, Connection, Executor, MySql, MySqlConnection, QueryBuilder, Row, raw_sql,
};
use tokio::time::timeout;

use super::dialect::TABLE_PREFIX;
use crate::config::Database;
use crate::store::Error;
use crate::store::neutron_tables::{Cell, Column, TableChanges, Tables};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// How many rows one statement writes. The widest of Neutron's rows make that 2 MiB.
const ROWS_PER_STATEMENT: usize = 250;
/// Neutron's own limit, after which it takes an API worker for dead.
const HASH_RING_TIMEOUT_SECONDS: u32 = 60;

pub struct NeutronDatabase(MySqlConnection);

/// A foreign key of one column.
struct ForeignKey {
    table: String,
    column: String,
    target: String,
    target_column: String,
    on_delete: String,
}

impl NeutronDatabase {
    /// Whether a database is of the family that Neutron runs on.
    pub fn can_be(database: &Database) -> bool {
        matches!(database, Database::Mysql(_))
    }

    pub async fn connect(database: &Database) -> Result<Self, Error> {
        let Database::Mysql(server) = database else { return Err(Error::NotMysql) };
        let connect = async {
            let options = super::options(server)?;
            let connection =
                timeout(CONNECT_TIMEOUT, MySqlConnection::connect_with(&options)).await;
            let mut this = Self(connection.map_err(|_| Error::Timeout)??);
            this.run(
                "SET SESSION sql_mode = 'STRICT_ALL_TABLES', sql_safe_updates = 0; \
                 SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ",
            )
            .await?;
            // A Galera node must first apply what Neutron last wrote through another node.
            if !this.texts("SHOW SESSION VARIABLES LIKE 'wsrep_sync_wait'").await?.is_empty() {
                this.run("SET SESSION wsrep_sync_wait = 1").await?;
            }
            Ok(this)
        };
        connect.await.map_err(|error: Error| {
            error.while_opening(format!("Neutron's database {}", server.database))
        })
    }

    pub async fn close(self) {
        _ = self.0.close().await;
    }

    /// The hosts on which an API worker has lately renewed its place in Neutron's hash ring.
    pub async fn api_hosts(&mut self) -> Result<Vec<String>, Error> {
        if self.texts("SHOW TABLES LIKE 'ovn_hash_ring'").await?.is_empty() {
            return Ok(Vec::new());
        }
        let sql = format!(
            "SELECT DISTINCT hostname FROM ovn_hash_ring \
             WHERE updated_at > UTC_TIMESTAMP() - INTERVAL {HASH_RING_TIMEOUT_SECONDS} SECOND"
        );
        Ok(self.texts(&sql).await?.into_iter().flatten().collect())
    }

    /// Reads every table but the store's own, as of one moment. `filter` may name a boolean column
    /// of a table, and only the rows in which that column is true are read.
    pub async fn read(
        &mut self,
        filter: fn(&str) -> Option<&'static str>,
    ) -> Result<Tables, Error> {
        self.run("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY").await?;
        let mut tables = self.layouts().await?;
        for (name, table) in &mut tables {
            let columns = table.columns.iter().map(|column| quote(&column.name)).join(", ");
            let condition = filter(name).map_or("TRUE".into(), quote);
            let sql = format!("SELECT {columns} FROM {} WHERE {condition}", quote(name));
            let rows = self.0.fetch(raw_sql(AssertSqlSafe(sql)));
            table.rows = rows.and_then(async |row| cells(&row)).try_collect().await?;
        }
        self.run("COMMIT").await.map(|_| tables)
    }

    /// Makes the changes in one transaction, and then does what each foreign key asks for the rows
    /// that have gone. The keys are off meanwhile, because Neutron's tables refer to each other in
    /// circles.
    pub async fn write(mut self, changes: &[TableChanges<'_>]) -> Result<(), Error> {
        self.run("SET SESSION foreign_key_checks = 0; START TRANSACTION").await?;
        for TableChanges { name, table, deletes, inserts } in changes {
            let names = Vec::from_iter(table.columns.iter().map(|column| quote(&column.name)));
            for keys in deletes.chunks(ROWS_PER_STATEMENT) {
                let (name, columns) = (quote(name), table.key(&names).join(", "));
                let mut sql =
                    QueryBuilder::<MySql>::new(format!("DELETE FROM {name} WHERE ({columns}) IN"));
                sql.push_tuples(keys, |mut tuple, key| {
                    key.iter().for_each(|cell| _ = tuple.push_bind(cell.as_deref()))
                });
                sql.build().persistent(false).execute(&mut self.0).await?;
            }
            for rows in inserts.chunks(ROWS_PER_STATEMENT) {
                let mut sql = QueryBuilder::<MySql>::new(format!(
                    "INSERT INTO {} ({}) ",
                    quote(name),
                    names.join(", ")
                ));
                sql.push_values(rows, |mut values, row| {
                    for cell in row {
                        match cell {
                            Some(cell) => values.push_bind(cell.as_deref()),
                            None => values.push("DEFAULT"),
                        };
                    }
                });
                sql.build().persistent(false).execute(&mut self.0).await?;
            }
        }
        let shrunk =
            changes.iter().filter(|it| !it.deletes.is_empty()).map(|it| it.name.to_owned());
        self.follow_deletes(shrunk.collect()).await?;
        self.run("COMMIT").await?;
        self.close().await;
        Ok(())
    }

    /// Deletes or clears the rows that refer to rows which are gone from `tables`, and so on.
    async fn follow_deletes(&mut self, mut tables: BTreeSet<String>) -> Result<(), Error> {
        let keys = self.foreign_keys().await?;
        let mut refusing = Vec::new();
        while let Some(shrunk) = tables.pop_first() {
            for key in keys.iter().filter(|key| key.target == shrunk) {
                let (table, column, is_dangling) =
                    (quote(&key.table), quote(&key.column), key.is_dangling());
                match key.on_delete.as_str() {
                    "CASCADE" => {
                        if self.run(&format!("DELETE FROM {table} WHERE {is_dangling}")).await? > 0
                        {
                            tables.insert(key.table.clone());
                        }
                    }
                    "SET NULL" => {
                        _ = self
                            .run(&format!("UPDATE {table} SET {column} = NULL WHERE {is_dangling}"))
                            .await?
                    }
                    _ => refusing.push(key),
                }
            }
        }
        for key in refusing {
            let sql =
                format!("SELECT 1 FROM {} WHERE {} LIMIT 1", quote(&key.table), key.is_dangling());
            if !self.texts(&sql).await?.is_empty() {
                return Err(Error::StillReferenced(key.table.clone(), key.target.clone()));
            }
        }
        Ok(())
    }

    /// Lists the tables with their columns, and no rows.
    async fn layouts(&mut self) -> Result<Tables, Error> {
        let sql = "SELECT table_name, column_name, column_key, character_maximum_length, character_set_name \
            FROM information_schema.columns WHERE table_schema = DATABASE() ORDER BY ordinal_position";
        let mut tables = Tables::new();
        for [table, name, key, length, characters] in
            self.texts(sql).await?.into_iter().flat_map(<[String; 5]>::try_from)
        {
            let column = Column {
                name,
                is_key: key == "PRI",
                max_characters: length.parse().ok(),
                is_three_byte: ["utf8", "utf8mb3"].contains(&characters.as_str()),
            };
            if !table.starts_with(TABLE_PREFIX) {
                tables.entry(table).or_default().columns.push(column);
            }
        }
        Ok(tables)
    }

    async fn foreign_keys(&mut self) -> Result<Vec<ForeignKey>, Error> {
        let sql = "SELECT k.table_name, MIN(column_name), k.referenced_table_name, MIN(referenced_column_name), delete_rule \
            FROM information_schema.key_column_usage k JOIN information_schema.referential_constraints r \
            ON (r.constraint_schema, r.table_name, r.constraint_name) = (k.constraint_schema, k.table_name, k.constraint_name) \
            WHERE k.table_schema = DATABASE() AND r.constraint_schema = DATABASE() AND k.referenced_table_name IS NOT NULL \
            GROUP BY k.table_name, k.constraint_name, k.referenced_table_name, delete_rule HAVING COUNT(*) = 1";
        let rows = self.texts(sql).await?.into_iter().flat_map(<[String; 5]>::try_from);
        let key = |[table, column, target, target_column, on_delete]: [String; 5]| ForeignKey {
            table,
            column,
            target,
            target_column,
            on_delete,
        };
        Ok(rows.map(key).collect())
    }

    /// Runs statements, and returns the number of rows that they changed.
    async fn run(&mut self, sql: &str) -> Result<u64, Error> {
        Ok(self.0.execute(raw_sql(AssertSqlSafe(sql))).await?.rows_affected())
    }

    /// Runs a query, and returns its rows with null as empty text.
    async fn texts(&mut self, sql: &str) -> Result<Vec<Vec<String>>, Error> {
        let rows = self.0.fetch_all(raw_sql(AssertSqlSafe(sql))).await?;
        let texts =
            |row| Ok(cells(row)?.into_iter().map(|cell| cell.unwrap_or_default().into()).collect());
        rows.iter().map(texts).collect()
    }
}

impl ForeignKey {
    /// The condition that a row refers to a row that does not exist.
    fn is_dangling(&self) -> String {
        let [table, column, target, key] =
            [&self.table, &self.column, &self.target, &self.target_column].map(|name| quote(name));
        format!(
            "{column} IS NOT NULL AND NOT EXISTS (SELECT 1 FROM {target} t WHERE t.{key} = {table}.{column})"
        )
    }
}

/// A row of a query with no parameters, whose values the server sends as text.
fn cells(row: &MySqlRow) -> Result<Vec<Cell>, sqlx::Error> {
    let cell = |position| {
        let bytes: Option<&[u8]> = row.try_get_unchecked(position)?;
        Ok(bytes.map(|bytes| String::from_utf8_lossy(bytes).into()))
    };
    (0..row.len()).map(cell).collect()
}

fn quote(name: &str) -> String {
    format!("`{}`", name.replace('`', "``"))
}
