//! An open connection to MariaDB or MySQL.

use std::time::Duration;

use async_trait::async_trait;
use sqlx::mysql::{MySqlConnectOptions, MySqlRow};
use sqlx::{AssertSqlSafe, Connection, Executor, MySqlConnection, raw_sql};
use uuid::Uuid;

use super::dialect::{Statement, prepare};
use super::settings::{READ_SETTINGS, Settings};
use crate::store::Error;
use crate::store::backend::driver::{Argument, Driver, ReadColumn, State, Visitor, visit_rows};

const SET_ISOLATION: &str = "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ";
/// How often a statement outside any transaction is tried, if it keeps meeting conflicts.
const MAX_ATTEMPTS: usize = 10;

pub struct MysqlDriver {
    connection: MySqlConnection,
    pub state: State,
    pub settings: Settings,
    /// The name of this process in the write queue.
    pub writer: Uuid,
    /// The revision of `head` that the open transaction has read.
    pub revision: i64,
    /// Whether a transaction has met a conflict since this connection last had its turn to write.
    pub has_met_conflict: bool,
}

impl MysqlDriver {
    pub async fn connect(
        options: &MySqlConnectOptions,
        writer: Uuid,
        timeout: Duration,
    ) -> Result<Self, Error> {
        let mut driver = Self {
            connection: MySqlConnection::connect_with(options).await?,
            state: State::new(timeout),
            settings: Settings::default(),
            writer,
            revision: 0,
            has_met_conflict: false,
        };
        for row in driver.run_script(&[READ_SETTINGS]).await? {
            driver.settings.0.insert(row.text(0)?, row.optional_text(1)?.unwrap_or_default());
        }
        driver.settings.check_version()?;
        driver.run_script(&[&driver.settings.session_sql(), SET_ISOLATION]).await?;
        Ok(driver)
    }

    /// Runs statements as they are written, and returns the rows of them all. They take one round
    /// trip, except on Galera. There, MariaDB can report success for a statement whose transaction a
    /// conflict has rolled back, even for a `COMMIT`, if the same message has a further statement.
    pub async fn run_script(&mut self, statements: &[&str]) -> Result<Vec<MySqlRow>, Error> {
        let per_message = if self.settings.is_galera() { 1 } else { usize::MAX };
        let mut rows = Vec::new();
        for message in statements.chunks(per_message) {
            let sql = raw_sql(AssertSqlSafe(message.join(";\n")));
            let outcome = self.state.run(self.connection.fetch_all(sql)).await;
            rows.extend(self.recover_from_conflict(outcome).await?);
        }
        Ok(rows)
    }

    /// Runs a prepared statement, and returns the number of rows that it matched.
    pub async fn run(&mut self, statement: Statement) -> Result<u64, Error> {
        let outcome = self.state.run(statement.execute(&mut self.connection)).await;
        Ok(self.recover_from_conflict(outcome).await?.rows_affected())
    }

    /// Returns the SQL that has the server end a transaction once it has idled for `limit`. `None`
    /// lifts the limit.
    pub fn idle_limit_sql(&self, limit: Option<Duration>) -> String {
        let value = limit.map_or("DEFAULT".into(), |limit| limit.as_secs().to_string());
        format!("SET SESSION {} = {value}", self.settings.idle_timeout_variable())
    }

    pub async fn roll_back(&mut self) -> Result<(), Error> {
        for sql in ["ROLLBACK".into(), self.idle_limit_sql(None)] {
            self.state.run(self.connection.execute(raw_sql(AssertSqlSafe(sql)))).await?;
        }
        self.state.in_transaction = false;
        Ok(())
    }

    /// Conflicts are routine on Galera, so unlike other errors they leave the connection usable.
    pub async fn recover_from_conflict<T>(
        &mut self,
        outcome: Result<T, Error>,
    ) -> Result<T, Error> {
        if let Err(Error::Conflict) = outcome {
            self.has_met_conflict |= self.state.in_transaction;
            self.state.clear_failure();
            self.roll_back().await?;
        }
        outcome
    }
}

#[async_trait]
impl Driver for MysqlDriver {
    fn state(&mut self) -> &mut State {
        &mut self.state
    }

    fn is_in_list(&self, placeholder: &str) -> String {
        format!("IN ({placeholder})")
    }

    /// Outside a transaction, a statement that meets a conflict is repeated.
    async fn execute(&mut self, sql: &str, arguments: &[Argument<'_>]) -> Result<u64, Error> {
        for _ in 0..if self.state.in_transaction { 1 } else { MAX_ATTEMPTS } {
            match self.run(prepare(sql, arguments)).await {
                Err(Error::Conflict) => {}
                outcome => return outcome,
            }
        }
        Err(Error::Conflict)
    }

    async fn for_each(
        &mut self,
        sql: &str,
        arguments: &[Argument<'_>],
        visit: Visitor<'_>,
    ) -> Result<(), Error> {
        let rows = prepare(sql, arguments).fetch(&mut self.connection);
        let outcome = self.state.run(visit_rows(rows, visit)).await;
        self.recover_from_conflict(outcome).await
    }

    /// The server counts and logs each connection that ends without a goodbye.
    async fn close(mut self: Box<Self>) {
        _ = self.state.run(self.connection.close()).await;
    }
}
