//! Whether the database takes writes. One whose disk is full, or that has been made read-only, still
//! answers every read.

use tokio::sync::watch;

use super::backend::{self, Connection, Mode, REPLIES_TABLE, Row};
use super::transaction::Transaction;
use super::{Error, LOCKING_TIMEOUT, ReadOnlyStore, Store};
use crate::config::Database;
use crate::types::Secret;

/// With less free space than this, a database file may be unable to take an ordinary write.
const MIN_FREE_BYTES: u64 = 1 << 20;
/// The number of random strings in a trial row, which is then too large for the gaps in a table.
const TRIAL_ROW_PARTS: usize = 1000;

/// The error with which the database failed the last write, until it takes a write again.
#[derive(Clone, Default)]
pub(super) struct WriteFault(watch::Sender<Option<Error>>);

impl WriteFault {
    /// Notes the error of a write, if the database is at fault and not that one write.
    pub fn note(&self, error: &Error) {
        if let Error::Database(_) | Error::Timeout | Error::CommitInDoubt = error {
            self.0.send_replace(Some(error.clone()));
        }
    }

    pub fn clear(&self) {
        self.0.send_replace(None);
    }

    pub fn get(&self) -> Option<Error> {
        self.0.borrow().clone()
    }
}

impl Store {
    /// Fails if the database cannot be expected to take a write now. If the last write failed, this
    /// tries another, which changes no record.
    pub async fn check_writable(&self) -> Result<(), Error> {
        check_space(self.maintenance.backend())?;
        if self.write_fault.get().is_some() {
            _ = self.write(None, |_| Ok::<_, ()>(())).await?;
        }
        Ok(())
    }
}

impl ReadOnlyStore {
    /// Fails if the database cannot take a write. A database server is asked for one, which is rolled
    /// back.
    pub async fn check_writable(database: &Database) -> Result<(), Error> {
        let backend = backend::of(database)?;
        if !backend.is_shared() {
            return check_space(&*backend);
        }
        let parts = (0..TRIAL_ROW_PARTS).map(|_| Secret::generate());
        let row = Row {
            kind: None,
            id: uuid::Uuid::new_v4().to_string(),
            project: String::new(),
            document: serde_json::json!({"trial": Vec::from_iter(parts)}).to_string(),
        };
        let connection = Connection::new(&backend, LOCKING_TIMEOUT);
        let mut transaction = Transaction::begin(&connection, Mode::Write).await?;
        let outcome = transaction.session.put_rows(REPLIES_TABLE, &[row]).await;
        transaction.session.close().await;
        outcome
    }
}

pub(super) fn check_space(backend: &dyn backend::Backend) -> Result<(), Error> {
    match backend.free_bytes() {
        Some(..MIN_FREE_BYTES) => Err(Error::DiskFull),
        _ => Ok(()),
    }
}
