//! PostgreSQL: a store that several API servers share.

mod driver;
mod notifications;
mod operations;

use std::time::Duration;

use async_trait::async_trait;
use sqlx::error::DatabaseError;
use sqlx::postgres::PgConnectOptions;

use super::{Backend, Error, IDLE_LIMIT, Notifications, Operations};
use crate::types::Secret;
use driver::PostgresDriver;

pub const CONNECTION_ADVICE: &str = "See that PostgreSQL runs, and that [database] connection has \
    its host, database, user and password.";
/// The code of the error with which PostgreSQL ends a session that has idled in a transaction.
const IDLE_TIMEOUT_CODE: &str = "25P03";
/// The codes `data_corrupted` and `index_corrupted`.
const CORRUPTION_CODES: [&str; 2] = ["XX001", "XX002"];

pub struct Postgres {
    url: Secret,
    name: String,
}

impl Postgres {
    pub fn new(url: &Secret) -> Result<Self, Error> {
        let options = options(url)?;
        let socket = options.get_socket().map(|socket| socket.display().to_string());
        let database = options.get_database().unwrap_or(options.get_username());
        let host = socket.as_deref().unwrap_or(options.get_host());
        Ok(Self { url: url.clone(), name: format!("the database {database} on {host}") })
    }
}

#[async_trait]
impl Backend for Postgres {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn is_shared(&self) -> bool {
        true
    }

    async fn connect(&self, timeout: Duration) -> Result<Box<dyn Operations>, Error> {
        Ok(Box::new(PostgresDriver::connect(&options(&self.url)?, timeout).await?))
    }

    async fn listen(&self, channels: Notifications) {
        notifications::listen(&self.url, channels).await;
    }

    /// PostgreSQL says why it hangs up, but the next statement may meet the closed socket before
    /// that message is read.
    fn is_idle_timeout(&self, error: &Error, age: Duration) -> bool {
        let Error::Database(cause) = error else { return false };
        match cause.downcast_ref() {
            Some(sqlx::Error::Database(cause)) => {
                cause.code().as_deref() == Some(IDLE_TIMEOUT_CODE)
            }
            Some(sqlx::Error::Io(_)) => age >= IDLE_LIMIT,
            _ => false,
        }
    }
}

pub fn is_corruption(error: &dyn DatabaseError) -> bool {
    error.code().is_some_and(|code| CORRUPTION_CODES.contains(&&*code))
}

/// Each connection gets new options, because options cache the TLS files, which may be replaced.
fn options(url: &Secret) -> Result<PgConnectOptions, Error> {
    let options: PgConnectOptions = url.expose().parse().map_err(|_| Error::Url)?;
    Ok(options.application_name("nucleon"))
}
