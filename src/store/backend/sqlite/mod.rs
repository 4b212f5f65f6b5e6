//! SQLite: a store in one file, for a single API server.

mod driver;
mod operations;

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use async_trait::async_trait;
use sqlx::error::DatabaseError;
use sqlx::sqlite::SqliteError;

use super::{Backend, Error, Operations, ServerLock};
use crate::types::Time;
use driver::SqliteDriver;

pub const CONNECTION_ADVICE: &str =
    "See [database] connection. Its folder must exist, and this user must be able to write there.";
/// The codes `SQLITE_CORRUPT` and `SQLITE_NOTADB`.
const CORRUPTION_CODES: [u32; 2] = [11, 26];

pub struct Sqlite {
    path: PathBuf,
}

impl Sqlite {
    pub fn new(path: &Path) -> Self {
        Self { path: path.into() }
    }
}

#[async_trait]
impl Backend for Sqlite {
    fn name(&self) -> String {
        self.path.display().to_string()
    }

    fn is_shared(&self) -> bool {
        false
    }

    async fn connect(&self, timeout: Duration) -> Result<Box<dyn Operations>, Error> {
        Ok(Box::new(SqliteDriver::connect(&self.path, timeout).await?))
    }

    fn exists(&self) -> Result<bool, Error> {
        if fs::exists(&self.path).map_err(Error::cannot_open(&self.path))? {
            return Ok(true);
        }
        let absolute = std::path::absolute(&self.path)?;
        let folder = absolute.parent().unwrap_or(&absolute);
        let may_write = rustix::fs::access(folder, rustix::fs::Access::WRITE_OK);
        may_write.map(|()| false).map_err(Error::cannot_open(folder))
    }

    /// The file is private, because it will hold password hashes and the key that signs tokens.
    fn create(&self) -> Result<(), Error> {
        private_file(&self.path).map(drop)
    }

    fn free_bytes(&self) -> Option<u64> {
        let disk = rustix::fs::statvfs(&self.path).ok()?;
        // Some network file systems report no size at all.
        (disk.f_blocks > 0).then(|| disk.f_bavail.saturating_mul(disk.f_frsize))
    }

    /// The lock is on a separate file, because closing a second descriptor of the database would
    /// drop SQLite's own locks.
    fn lock_for_server(&self) -> Result<Option<ServerLock>, Error> {
        let real_path = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        let file = private_file(&real_path.with_added_extension("lock"))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(ServerLock { _file: file })),
            Err(TryLockError::WouldBlock) => Err(Error::InUse(self.path.clone())),
            Err(TryLockError::Error(error)) => Err(Error::cannot_open(&self.path)(error)),
        }
    }

    fn move_damaged_aside(&self) -> Result<Option<PathBuf>, Error> {
        // A running server would go on writing to the renamed file.
        let _lock = self.lock_for_server()?;
        let path = self.path.canonicalize().map_err(Error::cannot_open(&self.path))?;
        let renamed = path.with_added_extension(format!("damaged-{}", Time::now().seconds()));
        // The database moves last, so that a new one never meets the old write-ahead log.
        for suffix in ["-wal", "-shm", ""] {
            let [from, to] = [&path, &renamed].map(|file| {
                let mut name = file.clone();
                name.as_mut_os_string().push(suffix);
                name
            });
            match fs::rename(&from, to) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                outcome => outcome.map_err(Error::cannot_open(&from))?,
            }
        }
        Ok(Some(renamed))
    }
}

pub fn is_corruption(error: &dyn DatabaseError) -> bool {
    let code = error.try_downcast_ref::<SqliteError>().and_then(DatabaseError::code);
    // The low byte of an extended code is its primary code.
    code.and_then(|code| code.parse().ok())
        .is_some_and(|code: u32| CORRUPTION_CODES.contains(&(code & 0xff)))
}

fn private_file(path: &Path) -> Result<File, Error> {
    OpenOptions::new()
        .append(true)
        .create(true)
        .mode(0o600)
        .open(path)
        .map_err(Error::cannot_open(path))
}
