//! An open connection to PostgreSQL.

use std::time::Duration;

use async_trait::async_trait;
use sqlx::postgres::{PgArguments, PgConnectOptions};
use sqlx::query::Query;
use sqlx::{AssertSqlSafe, Connection, PgConnection, Postgres};

use crate::store::Error;
use crate::store::backend::driver::{Argument, Driver, State, Visitor, visit_rows};

/// PostgreSQL 12 is the first with generated columns, and the version that oVirt's engine has.
const OLDEST_VERSION: (u32, &str) = (120_000, "PostgreSQL 12");

type Statement = Query<'static, Postgres, PgArguments>;

pub struct PostgresDriver {
    pub connection: PgConnection,
    pub state: State,
}

impl PostgresDriver {
    /// A large commit's entry in the change log is compressed while `head` is locked, so the
    /// connection asks for lz4 where the server has it. The default, pglz, would be a third of
    /// PostgreSQL's work for that commit.
    pub async fn connect(options: &PgConnectOptions, timeout: Duration) -> Result<Self, Error> {
        let connection = PgConnection::connect_with(options).await?;
        let (least, oldest) = OLDEST_VERSION;
        if let Some(number) = connection.server_version_num().filter(|number| *number < least) {
            return Err(Error::OldServer { version: (number / 10_000).to_string(), oldest });
        }
        let mut driver = Self { connection, state: State::new(timeout) };
        let sql = "SELECT set_config(name, 'lz4', false) FROM pg_settings \
                   WHERE name = 'default_toast_compression' AND 'lz4' = ANY(enumvals)";
        driver.execute(sql, &[]).await?;
        Ok(driver)
    }
}

#[async_trait]
impl Driver for PostgresDriver {
    fn state(&mut self) -> &mut State {
        &mut self.state
    }

    fn is_in_list(&self, placeholder: &str) -> String {
        format!("= ANY({placeholder})")
    }

    async fn execute(&mut self, sql: &str, arguments: &[Argument<'_>]) -> Result<u64, Error> {
        let statement = prepare(sql, arguments).execute(&mut self.connection);
        Ok(self.state.run(statement).await?.rows_affected())
    }

    async fn for_each(
        &mut self,
        sql: &str,
        arguments: &[Argument<'_>],
        visit: Visitor<'_>,
    ) -> Result<(), Error> {
        self.state.run(visit_rows(prepare(sql, arguments).fetch(&mut self.connection), visit)).await
    }
}

fn prepare(sql: &str, arguments: &[Argument<'_>]) -> Statement {
    arguments.iter().fold(sqlx::query(AssertSqlSafe(sql)), bind)
}

pub fn bind(statement: Statement, argument: &Argument<'_>) -> Statement {
    match argument {
        Argument::Text(text) => statement.bind(text.as_deref()),
        Argument::Integer(number) => statement.bind(number),
        Argument::Boolean(flag) => statement.bind(flag),
        Argument::Texts(list) => statement.bind(list),
        Argument::Integers(list) => statement.bind(list),
    }
}
