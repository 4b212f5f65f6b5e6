//! Creates a store's tables, or migrates them to this version's format.
//!
//! A migration is one transaction, so a crash leaves the older format whole. Of several servers that
//! start together, one migrates and the others find the work done.

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use uuid::Uuid;

use super::backend::{Backend, Connection, RECORDS_TABLE, REPLIES_TABLE, Session};
use super::transaction::Transaction;
use super::{Error, FORMAT, LOCKING_TIMEOUT, SLOW_DISK_TIMEOUT};
use crate::model::Kind;
use crate::types::Secret;

/// A transaction in which the store's format can be changed.
struct Migration {
    session: Session,
    /// Whether the store has an older format. If so, every server is locked out.
    is_outdated: bool,
}

/// Creates or upgrades the store.
pub async fn prepare(backend: &Arc<dyn Backend>) -> Result<(), Error> {
    backend.create()?;
    let prepare = async {
        let Migration { mut session, is_outdated } = Migration::begin(backend).await?;
        if is_outdated {
            // A migration drops the old tables, and with them the evidence of any damage.
            let mut transaction = Transaction::resume(session).await?;
            transaction.verify_records().await?;
            session = transaction.session;
        }
        migrate(&mut session).await?;
        session.commit().await?;
        session.close().await;
        Ok(())
    };
    prepare.await.map_err(|error: Error| error.while_opening(backend.name()))
}

/// Starts a transaction in which the store has this version's format and is empty, but for `head`.
/// Rolling it back leaves the store as it was, whatever its format.
pub async fn begin_replacing(
    backend: &Arc<dyn Backend>,
    is_damaged: bool,
) -> Result<Transaction, Error> {
    backend.create()?;
    let begin = async {
        let Migration { mut session, is_outdated } = Migration::begin(backend).await?;
        if is_outdated {
            // The old records will be discarded, and a migration might fail to read them.
            let tables = document_tables(&mut session).await?;
            session.clear_damaged(&tables).await?;
        }
        migrate(&mut session).await?;
        session.set_timeout(SLOW_DISK_TIMEOUT);
        Transaction::resume(session).await
    };
    let mut transaction = begin.await.map_err(|error| error.while_opening(backend.name()))?;
    let session = &mut transaction.session;
    let tables = document_tables(session).await?;
    match is_damaged {
        true => session.clear_damaged(&tables).await?,
        false => session.clear(&tables).await?,
    }
    Ok(transaction)
}

/// Runs the migrations that the store lacks, and gives a new store an id and a token key.
pub async fn migrate(session: &mut Session) -> Result<(), Error> {
    session.migrate(FORMAT).await?;
    session.create_head(Uuid::new_v4(), Secret::generate().expose()).await
}

/// Fails if a format is newer than this version of nucleon.
pub fn check_format(format: i64) -> Result<(), Error> {
    if format > FORMAT { Err(Error::Newer(format)) } else { Ok(()) }
}

/// Lists the tables that hold records or idempotent replies, in order, for a store of any format.
pub async fn document_tables(session: &mut Session) -> Result<Vec<&'static str>, Error> {
    let present = session.tables().await?;
    // Before format 3, each kind had a table that was named by its plural.
    let candidates = Kind::all().map(|kind| kind.plural());
    let candidates = candidates.chain([RECORDS_TABLE, REPLIES_TABLE]);
    Ok(candidates.filter(|name| present.iter().any(|table| table == name)).sorted().collect())
}

impl Migration {
    async fn begin(backend: &Arc<dyn Backend>) -> Result<Self, Error> {
        let mut session = Connection::new(backend, LOCKING_TIMEOUT).session().await?;
        // Migrating a large store takes long, and so does waiting for another server to do it.
        session.set_timeout(Duration::MAX);
        // This first look leaves a database that is refused exactly as it was.
        is_outdated(&mut session).await?;
        session.begin_migration().await?;
        let is_outdated = is_outdated(&mut session).await?;
        if is_outdated {
            session.lock_out_servers().await?;
        }
        Ok(Self { session, is_outdated })
    }
}

/// Whether the database holds a store of an older format. Foreign tables and newer formats are errors.
async fn is_outdated(session: &mut Session) -> Result<bool, Error> {
    if !session.holds_store().await? {
        return Ok(false);
    }
    let format = session.read_format().await?;
    check_format(format).map(|()| format < FORMAT)
}
