//! The databases that can hold a store. All of nucleon's SQL is in this module.
//!
//! The rest of the store opens a [`Connection`], takes a [`Session`] on it, and calls the named
//! [`Operations`]. To add a database, write a module that implements [`Backend`] for its address,
//! and [`Driver`](driver::Driver) and the operations for its connection. Then name it in [`of`].

mod connection;
mod driver;
mod migrations;
mod mysql;
mod operations;
mod postgres;
mod sqlite;

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use tokio::sync::watch;

use super::Error;
use crate::config::Database;
pub use connection::{Connection, Session};
pub use mysql::NeutronDatabase;
use operations::Operations;
pub use operations::{LogEntry, Mode, NewCommit, PageKey, RECORDS_TABLE, REPLIES_TABLE, Row};

/// The time for which a shared database lets a transaction idle. A frozen server must not keep the
/// lock on `head` from the other servers.
pub const IDLE_LIMIT: Duration = Duration::from_secs(4);

/// Returns the backend for `[database] connection`, without connecting to it.
pub fn of(database: &Database) -> Result<Arc<dyn Backend>, Error> {
    Ok(match database {
        Database::Sqlite(path) => Arc::new(sqlite::Sqlite::new(path)),
        Database::Postgresql(servers) => Arc::new(postgres::Postgres::new(servers)?),
        Database::Mysql(server) => Arc::new(mysql::Mysql::new(server)),
    })
}

/// Returns a backend whose store lasts only as long as one connection to it. Given no path, SQLite
/// keeps a few megabytes in memory, and the rest in a private file that it has already unlinked.
pub fn temporary() -> Arc<dyn Backend> {
    Arc::new(sqlite::Sqlite::new("".as_ref()))
}

/// Tells an operator what to check when the database cannot be opened.
pub fn connection_advice(database: &Database) -> &'static str {
    match database {
        Database::Sqlite(_) => sqlite::CONNECTION_ADVICE,
        Database::Postgresql(_) => postgres::CONNECTION_ADVICE,
        Database::Mysql(_) => mysql::CONNECTION_ADVICE,
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        match error.as_database_error() {
            Some(cause) if let Some(known) = mysql::classify(cause) => known,
            Some(cause) if sqlite::is_corruption(cause) || postgres::is_corruption(cause) => {
                Self::Damaged(cause.message().into())
            }
            // SQLite returns whatever a column holds, such as a blob or text that is not UTF-8.
            _ if matches!(error, sqlx::Error::ColumnDecode { .. }) => {
                Self::Damaged(error.to_string())
            }
            _ => Self::Database(Arc::new(error)),
        }
    }
}

/// One database, and what can be done with it outside a connection.
#[async_trait]
pub trait Backend: Send + Sync {
    /// The name of the database in messages. It includes no password.
    fn name(&self) -> String;

    /// Whether the database is a server, which several API servers can use at once.
    fn is_shared(&self) -> bool;

    /// Opens a connection on which each statement fails once it has taken `timeout`.
    async fn connect(&self, timeout: Duration) -> Result<Box<dyn Operations>, Error>;

    /// Returns false if the database does not exist yet and [`Self::create`] could make it.
    fn exists(&self) -> Result<bool, Error> {
        Ok(true)
    }

    /// Creates an empty database, if that is nucleon's job and not the operator's.
    fn create(&self) -> Result<(), Error> {
        Ok(())
    }

    /// The free space on the database's disk, if that disk is this machine's.
    fn free_bytes(&self) -> Option<u64> {
        None
    }

    /// Keeps other API servers away from a database that is not shared.
    fn lock_for_server(&self) -> Result<Option<ServerLock>, Error> {
        Ok(None)
    }

    /// Moves a damaged database aside, if it cannot be trusted with new writes. Returns its new path.
    fn move_damaged_aside(&self) -> Result<Option<PathBuf>, Error> {
        Ok(None)
    }

    /// Passes on what other servers announce, until the store is dropped. A lost announcement only
    /// makes a wait longer.
    async fn listen(&self, _notifications: Notifications) {}

    /// Whether `error` means that the database ended a transaction for exceeding [`IDLE_LIMIT`].
    /// The transaction had been open for `age` when it resumed.
    fn is_idle_timeout(&self, _error: &Error, _age: Duration) -> bool {
        false
    }
}

/// A setting of the database server with which an acknowledged write can be lost.
pub struct Risk {
    pub problem: String,
    pub advice: String,
}

/// The channels on which [`Backend::listen`] passes on announcements.
pub struct Notifications {
    /// The sequence number of the last commit that any server has announced.
    pub committed: watch::Sender<i64>,
    /// The commits that the worker has applied to OVN, or `None` while the worker is silent or cannot
    /// reach OVN.
    pub applied: watch::Sender<Option<super::Applied>>,
}

/// Proof that no other API server uses an unshared database. Each of two servers would answer reads
/// that the other's writes had made stale.
pub struct ServerLock {
    _file: File,
}

impl ServerLock {
    /// Returns `None` for a shared database, which needs no such lock.
    pub fn acquire(database: &Database) -> Result<Option<Self>, Error> {
        of(database)?.lock_for_server()
    }
}
