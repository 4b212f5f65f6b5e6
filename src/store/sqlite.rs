//! Opens an SQLite file as a store, and leaves any other database as it found it.

use std::fs::{File, OpenOptions, TryLockError};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use sqlx::SqlitePool;
use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous};
use uuid::Uuid;

use super::sql::Sql;
use super::{Error, FORMAT, cannot_open};
use crate::config::Database;
use crate::types::Secret;

/// How long to wait while another process, such as `nucleon user`, is writing.
const PATIENCE: Duration = Duration::from_secs(5);

/// Proof that no other server uses this file. Each would serve reads that the other's writes
/// had made stale.
pub struct ServerLock {
    _file: File,
}

impl ServerLock {
    pub fn acquire(database: &Database) -> Result<Self, Error> {
        let Database::Sqlite(path) = database;
        // Not the database itself: closing a second descriptor would drop SQLite's own locks.
        let real_path = path.canonicalize().unwrap_or_else(|_| path.clone());
        let file = private_file(&real_path.with_added_extension("lock"))?;
        match file.try_lock() {
            Ok(()) => Ok(Self { _file: file }),
            Err(TryLockError::WouldBlock) => Err(Error::InUse(path.clone())),
            Err(TryLockError::Error(error)) => Err(cannot_open(path)(error)),
        }
    }
}

pub async fn open(path: &Path) -> Result<Sql, Error> {
    // It will hold password hashes and the key that signs tokens.
    private_file(path)?;
    let options = SqliteConnectOptions::new()
        .filename(path)
        .synchronous(SqliteSynchronous::Full)
        .busy_timeout(PATIENCE);
    let pool = SqlitePoolOptions::new()
        .max_connections(1)
        .test_before_acquire(false)
        .idle_timeout(None)
        .max_lifetime(None)
        .connect_lazy_with(options);
    match prepare(&pool).await {
        Ok(()) => Ok(Sql(pool)),
        Err(Error::Sql(cause)) => Err(Error::Open(path.into(), cause)),
        Err(error) => Err(Error::Open(path.into(), Arc::new(error))),
    }
}

async fn prepare(pool: &SqlitePool) -> Result<(), Error> {
    check_ownership(pool).await?;
    sqlx::query("PRAGMA journal_mode = WAL").execute(pool).await?;
    // One transaction, so that of two processes that start together only one migrates.
    let mut transaction = pool.begin_with("BEGIN IMMEDIATE").await?;
    sqlx::migrate!("migrations/sqlite").run(&mut *transaction).await.map_err(sqlx::Error::from)?;
    sqlx::query("INSERT OR IGNORE INTO head VALUES (1, $1, $2, 0, $3, 0, $4, NULL)")
        .bind(Uuid::new_v4().to_string())
        .bind(FORMAT)
        .bind(Uuid::nil().to_string())
        .bind(Secret::generate().expose())
        .execute(&mut *transaction)
        .await?;
    Ok(transaction.commit().await?)
}

async fn check_ownership(pool: &SqlitePool) -> Result<(), Error> {
    let tables: Vec<String> =
        sqlx::query_scalar("SELECT name FROM sqlite_schema WHERE type = 'table'")
            .fetch_all(pool)
            .await?;
    let has = |name| tables.iter().any(|table| table == name);
    match () {
        () if tables.is_empty() => Ok(()),
        () if has("alembic_version") => Err(Error::Foreign("Neutron's tables")),
        () if !has("head") || !has("_sqlx_migrations") => {
            Err(Error::Foreign("another program's tables"))
        }
        () => match sqlx::query_scalar("SELECT format FROM head").fetch_one(pool).await? {
            ..=FORMAT => Ok(()),
            newer => Err(Error::Newer(newer)),
        },
    }
}

fn private_file(path: &Path) -> Result<File, Error> {
    OpenOptions::new().append(true).create(true).mode(0o600).open(path).map_err(cannot_open(path))
}
