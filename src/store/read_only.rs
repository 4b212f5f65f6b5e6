//! A view of a store as of one commit, for the operator's commands. Opening it creates nothing,
//! migrates nothing, and blocks no server.

use super::backend::{self, Connection, Mode};
use super::health::check_space;
use super::transaction::Transaction;
use super::{
    Backlog, Error, FORMAT, Head, LOCKING_TIMEOUT, Risk, SLOW_DISK_TIMEOUT, Snapshot, neutron,
    schema,
};
use crate::config::Database;
use crate::ovn::guard::Stamp;

pub struct ReadOnlyStore {
    pub(super) transaction: Transaction,
}

impl ReadOnlyStore {
    /// Returns `None` if nucleon could use the database, but the database holds no store yet.
    pub async fn open(database: &Database) -> Result<Option<Self>, Error> {
        neutron::refuse_unadopted(database).await?;
        Self::open_for_adoption(database).await
    }

    /// Opens the store whether or not a Neutron cloud stands beside it.
    pub async fn open_for_adoption(database: &Database) -> Result<Option<Self>, Error> {
        let backend = backend::of(database)?;
        if !backend.exists()? {
            return Ok(None);
        }
        // A store on a local disk has its whole file checked in one statement.
        let timeout = if backend.is_shared() { LOCKING_TIMEOUT } else { SLOW_DISK_TIMEOUT };
        let connection = Connection::new(&backend, timeout).accepting_standby();
        // SQLite needs room even to read, and calls the lack of it an I/O error.
        Self::on(&connection).await.map_err(|error| match (error, check_space(&*backend)) {
            (Error::Database(_), Err(error)) | (error, _) => error.while_opening(backend.name()),
        })
    }

    /// Lists the database server's settings with which an acknowledged write can be lost. The
    /// database need not hold a store yet.
    pub async fn risks(database: &Database) -> Result<Vec<Risk>, Error> {
        let backend = backend::of(database)?;
        if !backend.is_shared() {
            return Ok(Vec::new());
        }
        Connection::new(&backend, LOCKING_TIMEOUT)
            .accepting_standby()
            .session()
            .await?
            .risks()
            .await
    }

    pub(super) async fn on(connection: &Connection) -> Result<Option<Self>, Error> {
        if !connection.session().await?.holds_store().await? {
            return Ok(None);
        }
        let mut transaction = Transaction::begin(connection, Mode::Read).await?;
        schema::check_format(transaction.head.format)?;
        // The transaction blocks no writer, and whoever receives a backup may read it slowly.
        transaction.session.allow_idling().await?;
        Ok(Some(Self { transaction }))
    }

    pub fn head(&self) -> &Head {
        &self.transaction.head
    }

    /// Loads every record.
    pub async fn snapshot(&mut self) -> Result<Snapshot, Error> {
        let head = self.head().clone();
        if head.format < FORMAT {
            return Err(Error::Older(head.format));
        }
        Ok(Snapshot::first(head, self.transaction.read_all().await?.index().await?))
    }

    /// Has the database look for damage that no load would meet, such as in the change log.
    pub async fn check_integrity(&mut self) -> Result<(), Error> {
        self.transaction.session.check_integrity().await
    }

    /// Whether the commit that `stamp` names can be one of this store's.
    pub async fn has_in_history(&mut self, stamp: Stamp) -> Result<bool, Error> {
        self.transaction.has_in_history(stamp).await
    }

    pub async fn backlog(&mut self) -> Result<Backlog, Error> {
        Backlog::read(&mut self.transaction.session).await
    }
}
