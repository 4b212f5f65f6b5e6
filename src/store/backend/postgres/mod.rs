//! PostgreSQL: a store that several API servers share.

mod driver;
mod notifications;
mod operations;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use async_trait::async_trait;
use itertools::Itertools;
use sqlx::error::DatabaseError;
use sqlx::postgres::PgConnectOptions;

use super::operations::Transactions;
use super::{Backend, Error, IDLE_LIMIT, Notifications, Operations};
use crate::config::PostgresqlServers;
use crate::types::Secret;
use driver::PostgresDriver;

pub const CONNECTION_ADVICE: &str = "See that PostgreSQL runs, and that [database] connection has \
    its host, database, user and password.";
/// The code of the error with which PostgreSQL ends a session that has idled in a transaction.
const IDLE_TIMEOUT_CODE: &str = "25P03";
/// The codes `data_corrupted` and `index_corrupted`.
const CORRUPTION_CODES: [&str; 2] = ["XX001", "XX002"];

pub struct Postgres {
    /// One URL for each host.
    urls: Vec<Secret>,
    /// The index of the host that was last found to be the primary.
    primary: AtomicUsize,
    name: String,
}

impl Postgres {
    pub fn new(PostgresqlServers { urls, .. }: &PostgresqlServers) -> Result<Self, Error> {
        let all: Vec<_> = urls.iter().map(options).try_collect()?;
        let host = |options: &PgConnectOptions| match options.get_socket() {
            Some(socket) => socket.display().to_string(),
            None => options.get_host().into(),
        };
        let database = all[0].get_database().unwrap_or(all[0].get_username());
        let name = format!("the database {database} on {}", all.iter().map(host).join(" or "));
        Ok(Self { urls: urls.clone(), primary: AtomicUsize::new(0), name })
    }

    /// Returns the options of the host that was last found to be the primary.
    fn primary_options(&self) -> Result<PgConnectOptions, Error> {
        options(&self.urls[self.primary.load(Ordering::Relaxed)])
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

    /// Tries each host, starting at the last primary, and prefers the primary to a standby. The
    /// hosts share the time, so that a silent one does not keep the others from being tried.
    async fn connect(&self, timeout: Duration) -> Result<Box<dyn Operations>, Error> {
        let (count, first) = (self.urls.len(), self.primary.load(Ordering::Relaxed));
        let mut best: Result<Box<dyn Operations>, _> = Err(Error::Timeout);
        for index in (first..count).chain(0..first) {
            let attempt = async {
                let options = options(&self.urls[index])?;
                let mut driver = PostgresDriver::connect(&options, timeout).await?;
                Ok((driver.is_standby().await?, driver))
            };
            let outcome = tokio::time::timeout(timeout / count as u32, attempt).await;
            match outcome.unwrap_or(Err(Error::Timeout)) {
                Ok((false, primary)) => {
                    self.primary.store(index, Ordering::Relaxed);
                    return Ok(Box::new(primary));
                }
                Ok((true, standby)) => best = Ok(Box::new(standby)),
                Err(error) => best = best.or(Err(error)),
            }
        }
        best
    }

    async fn listen(&self, channels: Notifications) {
        notifications::listen(self, channels).await;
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
    // nucleon stores no floating-point number, and PgBouncer refuses this parameter.
    Ok(options.extra_float_digits(None))
}
