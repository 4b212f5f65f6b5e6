//! Opens an SQLite file as a store, and leaves any other database as it found it.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use sqlx::sqlite::{SqliteConnectOptions, SqliteSynchronous};
use sqlx::{Connection, SqliteConnection, query, query_scalar};

use super::line::Target;
use super::{Error, migrations, schema};
use crate::config::Database;
use crate::types::Time;

pub const TABLES: &str = "SELECT name FROM sqlite_schema WHERE type = 'table'";
/// How long to wait while another process, such as `nucleon user`, is writing.
const PATIENCE: Duration = Duration::from_secs(5);

/// Proof that no other server uses this file. Each would serve reads that the other's writes
/// had made stale.
pub struct ServerLock {
    _file: File,
}

impl ServerLock {
    /// Other databases need none.
    pub fn acquire(database: &Database) -> Result<Option<Self>, Error> {
        let Database::Sqlite(path) = database else { return Ok(None) };
        // Not the database itself: closing a second descriptor would drop SQLite's own locks.
        let real_path = path.canonicalize().unwrap_or_else(|_| path.clone());
        let file = private_file(&real_path.with_added_extension("lock"))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { _file: file })),
            Err(TryLockError::WouldBlock) => Err(Error::InUse(path.clone())),
            Err(TryLockError::Error(error)) => Err(cannot_open(path)(error)),
        }
    }
}

pub async fn open(path: &Path) -> Result<Target, Error> {
    // It will hold password hashes and the key that signs tokens.
    private_file(path)?;
    prepare(path).await.map_err(|error| error.opening(path.display().to_string()))?;
    Ok(Target::Sqlite(path.into()))
}

pub async fn connect(path: &Path) -> sqlx::Result<SqliteConnection> {
    let options = SqliteConnectOptions::new()
        .filename(path)
        .synchronous(SqliteSynchronous::Full)
        .busy_timeout(PATIENCE);
    SqliteConnection::connect_with(&options).await
}

async fn prepare(path: &Path) -> Result<(), Error> {
    let mut connection = connect(path).await?;
    if schema::exists(&query_scalar(TABLES).fetch_all(&mut connection).await?)? {
        schema::check_format(
            query_scalar("SELECT format FROM head").fetch_one(&mut connection).await?,
        )?;
    }
    query("PRAGMA journal_mode = WAL").execute(&mut connection).await?;
    // One transaction, so that of two processes that start together only one migrates.
    let mut transaction = connection.begin_with("BEGIN IMMEDIATE").await?;
    migrations::sqlite().run(&mut *transaction).await.map_err(sqlx::Error::from)?;
    schema::first_head().execute(&mut *transaction).await?;
    transaction.commit().await?;
    Ok(connection.close().await?)
}

/// Moves a damaged store and its log out of the way, and returns the store's new name.
pub fn rename_damaged(path: &Path) -> Result<PathBuf, Error> {
    // A server would go on writing to the renamed file.
    let _lock = ServerLock::acquire(&Database::Sqlite(path.into()))?;
    let path = path.canonicalize().map_err(cannot_open(path))?;
    let renamed = path.with_added_extension(format!("damaged-{}", Time::now().seconds()));
    // The store goes last: a new one must never meet the old one's log.
    for suffix in ["-wal", "-shm", ""] {
        let [from, to] = [&path, &renamed].map(|file| {
            let mut name = file.clone();
            name.as_mut_os_string().push(suffix);
            name
        });
        match fs::rename(&from, to) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            outcome => outcome.map_err(cannot_open(&from))?,
        }
    }
    Ok(renamed)
}

fn private_file(path: &Path) -> Result<File, Error> {
    OpenOptions::new().append(true).create(true).mode(0o600).open(path).map_err(cannot_open(path))
}

pub fn cannot_open(path: &Path) -> impl FnOnce(io::Error) -> Error {
    |error| Error::Open(path.display().to_string(), Arc::new(error))
}
