use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use sqlx::error::DatabaseError;
use sqlx::sqlite::SqliteError;

use super::{FORMAT, IDLE_LIMIT};

/// PostgreSQL's code for a session that it has ended for idling in a transaction.
const IDLED: &str = "25P03";
/// `data_corrupted` and `index_corrupted`.
const POSTGRESQL_CORRUPTION: [&str; 2] = ["XX001", "XX002"];
/// `SQLITE_CORRUPT` and `SQLITE_NOTADB`.
const SQLITE_CORRUPTION: [u32; 2] = [11, 26];

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot open {0}")]
    Open(String, #[source] Arc<dyn std::error::Error + Send + Sync>),
    #[error("[database] connection has a parameter that PostgreSQL's URLs do not")]
    Url,
    #[error("another nucleon is serving from {}", .0.display())]
    InUse(PathBuf),
    #[error("the database holds {0}; give nucleon one of its own in [database] connection")]
    Foreign(&'static str),
    #[error("its encoding is {0}, and nucleon needs UTF8")]
    Encoding(String),
    #[error("the store has format {0}, and this version of nucleon knows up to {FORMAT}")]
    Newer(i64),
    #[error("the store is damaged, and needs `nucleon restore --replace`: {0}")]
    Damaged(String),
    #[error("the PostgreSQL server is a standby; [database] connection must lead to the primary")]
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
    Sql(#[source] Arc<sqlx::Error>),
    #[error(
        "a commit took over {IDLE_LIMIT:?} to decide, so PostgreSQL ended it and nothing was \
         written; if yours is a large bulk, send smaller ones"
    )]
    Overdue,
    #[error("the database does not answer")]
    Silent,
    #[error("the database was lost during the commit, so the change may or may not have been made")]
    Unknown,
    #[error("the service is halted: {0}")]
    Halted(String),
    #[error("too many writes are waiting")]
    Busy,
    #[error("too many watches are catching up")]
    Crowded,
    #[error("another worker has taken over")]
    Deposed,
    #[error("the write was abandoned")]
    Abandoned,
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        match &error {
            sqlx::Error::Database(cause) if is_corruption(&**cause) => {
                Self::Damaged(cause.message().into())
            }
            // SQLite returns whatever a column holds, such as a blob or text that is not UTF-8.
            sqlx::Error::ColumnDecode { .. } => Self::Damaged(error.to_string()),
            _ => Self::Sql(error.into()),
        }
    }
}

fn is_corruption(error: &dyn DatabaseError) -> bool {
    let code = error.code().unwrap_or_default();
    match error.try_downcast_ref::<SqliteError>() {
        // The low byte of an extended code is its primary code.
        Some(_) => code.parse().is_ok_and(|code: u32| SQLITE_CORRUPTION.contains(&(code & 0xff))),
        None => POSTGRESQL_CORRUPTION.contains(&&*code),
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error.into())
    }
}

impl Error {
    pub(super) fn opening(self, what: String) -> Self {
        match self {
            Self::Sql(cause) => Self::Open(what, cause),
            Self::Damaged(problem) => Self::Damaged(format!("{what}: {problem}")),
            error => Self::Open(what, Arc::new(error)),
        }
    }

    /// The error of a transaction that was this long in deciding. PostgreSQL says why it hangs up,
    /// but the next statement may meet the closed socket before that is read.
    pub(super) fn after_deciding(self, time: Duration) -> Self {
        let Self::Sql(cause) = &self else { return self };
        let is_overdue = match &**cause {
            sqlx::Error::Database(error) => error.code().as_deref() == Some(IDLED),
            sqlx::Error::Io(_) => time >= IDLE_LIMIT,
            _ => false,
        };
        if is_overdue { Self::Overdue } else { self }
    }
}

pub fn damaged<E: Display>(what: impl Display) -> impl FnOnce(E) -> Error {
    move |cause| Error::Damaged(format!("{what} cannot be read: {cause}"))
}
