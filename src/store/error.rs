//! The ways in which the store can fail. Each message is written for an operator or a client.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::FORMAT;
use super::backend::IDLE_LIMIT;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot open {0}")]
    Open(String, #[source] Arc<dyn std::error::Error + Send + Sync>),
    #[error("[database] connection has a parameter whose value PostgreSQL does not take")]
    Url,
    #[error("another nucleon is serving from {}", .0.display())]
    InUse(PathBuf),
    #[error("the database holds {0}; give nucleon one of its own in [database] connection")]
    Foreign(&'static str),
    #[error(
        "it holds a Neutron cloud that nucleon has not adopted. Run `nucleon import neutron` to \
         adopt that cloud. To try nucleon on a database of its own instead, set [database] \
         connection = sqlite:////var/lib/nucleon/nucleon.db in a later --config-file"
    )]
    Unadopted,
    #[error("Neutron's database must be MariaDB or MySQL")]
    NotMysql,
    #[error("rows of Neutron's table {0} refer to rows of {1} that have been deleted since")]
    StillReferenced(String, String),
    #[error("the database server has version {version}, and nucleon needs {oldest} or later")]
    OldServer { version: String, oldest: &'static str },
    #[error("its encoding is {0}, and nucleon needs UTF8")]
    Encoding(String),
    #[error("the store has format {0}, and this version of nucleon knows up to {FORMAT}")]
    Newer(i64),
    #[error(
        "a later nucleon has stored records of the kind {0}, which this version does not know; \
         upgrade this server"
    )]
    UnknownKind(String),
    #[error("the store is damaged, and needs `nucleon restore --replace`: {0}")]
    Damaged(String),
    #[error(
        "the database server is a read-only standby; [database] connection must lead to the primary"
    )]
    Standby,
    #[error("the store has format {0}; `nucleon serve` brings it to {FORMAT} as it starts")]
    Older(i64),
    #[error("the backup cannot be used: {0}")]
    Backup(String),
    #[error("the database already holds a store; --replace discards it")]
    Occupied,
    #[error(transparent)]
    Io(Arc<std::io::Error>),
    #[error("the database failed")]
    Database(#[source] Arc<dyn std::error::Error + Send + Sync>),
    #[error(
        "a commit took over {IDLE_LIMIT:?} to decide, so the database ended it and nothing was \
         written; if yours is a large bulk, send smaller ones"
    )]
    IdleTimeout,
    #[error("another server wrote at the same time, so nothing was written")]
    Conflict,
    #[error(
        "the change is too large for the database's {0}, so nothing was written; make smaller \
         changes, or have that setting raised"
    )]
    TooLarge(&'static str),
    #[error("the disk that holds the database is full")]
    DiskFull,
    #[error("the database does not answer")]
    Timeout,
    #[error("the database was lost during the commit, so the change may or may not have been made")]
    CommitInDoubt,
    #[error("the service is halted: {0}")]
    Halted(String),
    #[error("too many writes are waiting")]
    Busy,
    #[error("another worker has taken over")]
    Deposed,
    #[error("the write was abandoned")]
    Abandoned,
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error.into())
    }
}

impl Error {
    /// Returns a function that reports why `file` cannot be used.
    pub(super) fn cannot_open<E>(file: &Path) -> impl FnOnce(E) -> Self
    where
        E: std::error::Error + Send + Sync + 'static,
    {
        |error| Self::Open(file.display().to_string(), Arc::new(error))
    }

    /// Adds the name of the database that was being opened.
    pub(super) fn while_opening(self, what: String) -> Self {
        match self {
            Self::Conflict => Self::Conflict,
            Self::Database(cause) => Self::Open(what, cause),
            Self::Damaged(problem) => Self::Damaged(format!("{what}: {problem}")),
            error => Self::Open(what, Arc::new(error)),
        }
    }
}

/// Returns a function that reports why `what` cannot be parsed, as damage to the store.
pub fn damaged<E: Display>(what: impl Display) -> impl FnOnce(E) -> Error {
    move |cause| Error::Damaged(format!("{what} cannot be read: {cause}"))
}
