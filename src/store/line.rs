//! A connection to the database that is opened on demand, and dropped at the first doubt.
//!
//! Whatever goes wrong (an error, a deadline, a caller that gives up halfway), the connection
//! is closed and the database rolls back. So no code has to wonder what state one is in, and a
//! database that comes back needs no help.

use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use sqlx::{Connection as _, PgConnection, SqliteConnection};
use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio::time::timeout;

use super::{Error, postgres, sqlite};
use crate::types::Secret;

#[derive(Clone)]
pub enum Target {
    Sqlite(PathBuf),
    Postgres(Secret),
}

pub enum Connection {
    Sqlite(SqliteConnection),
    Postgres(PgConnection),
}

#[derive(Clone)]
pub struct Line {
    target: Target,
    /// For connecting, and for each statement.
    deadline: Duration,
    /// Whether a PostgreSQL standby, which may be behind its primary, will do.
    accepts_standby: bool,
    slot: Arc<Mutex<Option<Connection>>>,
}

/// The sole use of a line, for a while.
pub struct Lease {
    slot: OwnedMutexGuard<Option<Connection>>,
    pub deadline: Duration,
    pub in_transaction: bool,
    /// The connection was idle before this lease, so the server may have closed it meanwhile.
    pub is_reused: bool,
    pub is_postgres: bool,
}

/// Runs one statement on a [`Lease`]. The first form suits both databases.
macro_rules! run {
    ($lease:expr, |$connection:ident| $both:expr) => {
        run!($lease, |$connection| $both, |$connection| $both)
    };
    ($lease:expr, |$sqlite:ident| $on_sqlite:expr, |$postgres:ident| $on_postgres:expr) => {{
        let mut connection = $lease.take()?;
        let statement = async {
            match &mut connection {
                Connection::Sqlite($sqlite) => $on_sqlite,
                Connection::Postgres($postgres) => $on_postgres,
            }
        };
        let outcome: Result<_, sqlx::Error> =
            tokio::time::timeout($lease.deadline, statement).await.map_err(|_| Error::Silent)?;
        outcome.map_err(Error::from).inspect(|_| $lease.put_back(connection))
    }};
}

pub(super) use run;

impl Line {
    pub fn new(target: &Target, deadline: Duration) -> Self {
        Self { target: target.clone(), deadline, accepts_standby: false, slot: Arc::default() }
    }

    /// For a reader that needs one whole state of the store, and not the latest.
    pub fn accepting_standby(self) -> Self {
        Self { accepts_standby: true, ..self }
    }

    pub async fn lease(&self) -> Result<Lease, Error> {
        let mut slot = self.slot.clone().lock_owned().await;
        let is_reused = slot.is_some();
        if !is_reused {
            *slot = Some(timeout(self.deadline, self.connect()).await.map_err(|_| Error::Silent)??);
        }
        let is_postgres = matches!(self.target, Target::Postgres(_));
        Ok(Lease { slot, deadline: self.deadline, in_transaction: false, is_reused, is_postgres })
    }

    /// Does something that is harmless to repeat. If an idle connection turns out to be dead, as
    /// after a restart of the database, it tries once more on a new one.
    pub async fn retried<T, F>(&self, work: impl Fn(Lease) -> F) -> Result<T, Error>
    where
        F: Future<Output = Result<T, Error>>,
    {
        let lease = self.lease().await?;
        let is_doubtful = lease.is_reused && lease.is_postgres;
        match work(lease).await {
            Err(Error::Sql(_)) if is_doubtful => work(self.lease().await?).await,
            outcome => outcome,
        }
    }

    /// For a process that is about to end: whoever wants an SQLite line after this waits for ever.
    ///
    /// SQLite moves its log into the file as the last connection closes. One that is only dropped
    /// closes on a thread of its own, which the end of the process would cut short.
    pub async fn close(&self) {
        if let Target::Sqlite(_) = self.target {
            let mut slot = ManuallyDrop::new(self.slot.clone().lock_owned().await);
            if let Some(Connection::Sqlite(connection)) = slot.take() {
                // What stays in the log is safe there, and the next start finds it.
                _ = connection.close().await;
            }
        }
    }

    async fn connect(&self) -> Result<Connection, Error> {
        Ok(match &self.target {
            Target::Sqlite(path) => Connection::Sqlite(sqlite::connect(path).await?),
            Target::Postgres(url) => {
                let mut connection = postgres::connect(url).await?;
                if !self.accepts_standby {
                    postgres::require_primary(&mut connection).await?;
                }
                Connection::Postgres(connection)
            }
        })
    }
}

impl Lease {
    pub fn take(&mut self) -> Result<Connection, Error> {
        self.slot.take().ok_or(Error::Abandoned)
    }

    pub fn put_back(&mut self, connection: Connection) {
        *self.slot = Some(connection);
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if self.in_transaction {
            *self.slot = None;
        }
    }
}
