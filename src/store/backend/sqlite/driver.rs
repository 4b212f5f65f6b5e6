//! An open connection to an SQLite file. Each call on it is a round trip to a thread of sqlx's.

use std::path::Path;
use std::time::Duration;

use async_trait::async_trait;
use serde_json::json;
use sqlx::query::Query;
use sqlx::sqlite::{SqliteArguments, SqliteConnectOptions, SqliteSynchronous};
use sqlx::{AssertSqlSafe, Connection, Sqlite, SqliteConnection};

use crate::store::Error;
use crate::store::backend::driver::{Argument, Driver, State, Visitor, visit_rows};
use crate::store::transaction::PAGE_SIZE;

/// The time to wait while another process, such as `nucleon user`, is writing.
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);
/// SQLite's notation for 12 MB of pages, which hold the largest commit until it is written whole.
const CACHE_SIZE: &str = "-12000";

pub struct SqliteDriver {
    pub connection: SqliteConnection,
    pub state: State,
    pub deferred: Deferred,
}

/// Short statements that are sent together with the commit, which saves each a round trip.
#[derive(Default)]
pub struct Deferred {
    pub sql: String,
    /// The values of the statements' `?` placeholders, in order.
    pub values: Vec<String>,
}

impl SqliteDriver {
    pub async fn connect(path: &Path, timeout: Duration) -> Result<Self, Error> {
        let options = SqliteConnectOptions::new()
            .filename(path)
            .synchronous(SqliteSynchronous::Full)
            .pragma("cache_size", CACHE_SIZE)
            .row_buffer_size(PAGE_SIZE)
            .busy_timeout(BUSY_TIMEOUT);
        let connection = SqliteConnection::connect_with(&options).await?;
        Ok(Self { connection, state: State::new(timeout), deferred: Deferred::default() })
    }
}

#[async_trait]
impl Driver for SqliteDriver {
    fn state(&mut self) -> &mut State {
        &mut self.state
    }

    fn is_in_list(&self, placeholder: &str) -> String {
        format!("IN (SELECT value FROM json_each({placeholder}))")
    }

    async fn execute(&mut self, sql: &str, arguments: &[Argument<'_>]) -> Result<u64, Error> {
        let statement = bind(sql, arguments).execute(&mut self.connection);
        Ok(self.state.run(statement).await?.rows_affected())
    }

    async fn for_each(
        &mut self,
        sql: &str,
        arguments: &[Argument<'_>],
        visit: Visitor<'_>,
    ) -> Result<(), Error> {
        self.state.run(visit_rows(bind(sql, arguments).fetch(&mut self.connection), visit)).await
    }

    /// SQLite moves its write-ahead log into the file as the last connection closes. A connection
    /// that is only dropped closes on its own thread, which the end of the process would cut short.
    async fn close(self: Box<Self>) {
        // Whatever stays in the write-ahead log is safe, and the next start finds it.
        _ = self.connection.close().await;
    }
}

/// SQLite has no arrays, so a list is bound as JSON.
fn bind(sql: &str, arguments: &[Argument<'_>]) -> Query<'static, Sqlite, SqliteArguments> {
    arguments.iter().fold(sqlx::query(AssertSqlSafe(sql)), |query, argument| match argument {
        Argument::Text(text) => query.bind(text.as_deref()),
        Argument::Integer(number) => query.bind(number),
        Argument::Boolean(flag) => query.bind(flag),
        Argument::Texts(list) => query.bind(json!(list).to_string()),
        Argument::Integers(list) => query.bind(json!(list).to_string()),
    })
}
