//! A look at a store as of one commit, for the operator's commands. It creates nothing, migrates
//! nothing, and holds up no server.

use std::fs;
use std::time::Duration;

use sqlx::{Connection as _, query, query_as, query_scalar};

use super::line::{Connection, Lease, Line, Target, run};
use super::transaction::{Mode, Transaction};
use super::{Error, FORMAT, Head, LOCAL, PATIENT, Snapshot, damaged, postgres, schema, sqlite};
use crate::config::Database;
use crate::model::Event;
use crate::ovn::guard::Stamp;
use crate::types::Time;

pub struct Reading {
    pub(super) transaction: Transaction,
    pub(super) tables: Vec<String>,
}

/// The events that Nova has yet to accept.
#[derive(Clone, Copy, Default)]
pub struct Backlog {
    pub events: i64,
    /// How long the first has waited.
    pub age: Duration,
}

impl Reading {
    /// `None` if the database is there for us, and has no store yet.
    pub async fn open(database: &Database) -> Result<Option<Self>, Error> {
        let (target, name) = match database {
            Database::Sqlite(path) if !fs::exists(path).map_err(sqlite::cannot_open(path))? => {
                let absolute = std::path::absolute(path)?;
                let folder = absolute.parent().unwrap_or(&absolute);
                let may_write = rustix::fs::access(folder, rustix::fs::Access::WRITE_OK);
                return may_write.map(|()| None).map_err(|e| sqlite::cannot_open(folder)(e.into()));
            }
            Database::Sqlite(path) => (Target::Sqlite(path.clone()), path.display().to_string()),
            Database::Postgresql(url) => {
                (Target::Postgres(url.clone()), postgres::describe(&postgres::options(url)?))
            }
        };
        // SQLite checks its whole file in one statement.
        let deadline = if let Target::Sqlite(_) = target { LOCAL } else { PATIENT };
        let line = Line::new(&target, deadline).accepting_standby();
        Self::on(&line).await.map_err(|error| error.opening(name))
    }

    pub(super) async fn on(line: &Line) -> Result<Option<Self>, Error> {
        if !schema::exists(&tables(&mut line.lease().await?).await?)? {
            return Ok(None);
        }
        let mut transaction = Transaction::begin(line, Mode::Read).await?;
        schema::check_format(transaction.head.format)?;
        if transaction.lease.is_postgres {
            // It holds no lock, and whoever takes a backup may read slowly.
            let sql = "SET LOCAL idle_in_transaction_session_timeout = 0";
            run!(transaction.lease, |c| query(sql).execute(c).await.map(drop))?;
        }
        Ok(Some(Self { tables: tables(&mut transaction.lease).await?, transaction }))
    }

    /// Returns once SQLite has let go of its files.
    pub(super) async fn close(mut self) {
        if let Ok(Connection::Sqlite(connection)) = self.transaction.lease.take() {
            _ = connection.close().await;
        }
    }

    pub fn head(&self) -> &Head {
        &self.transaction.head
    }

    pub async fn snapshot(&mut self) -> Result<Snapshot, Error> {
        let head = self.head().clone();
        if head.format < FORMAT {
            return Err(Error::Older(head.format));
        }
        Ok(Snapshot::loaded(head, self.transaction.read_all().await?.index().await?))
    }

    /// Has SQLite look for damage that no load would meet, such as in the change log.
    pub async fn check_file(&mut self) -> Result<(), Error> {
        let sql = "PRAGMA integrity_check(1)";
        let verdict: String = run!(
            self.transaction.lease,
            |c| query_scalar(sql).fetch_one(c).await,
            |_postgres| Ok("ok".into())
        )?;
        if verdict == "ok" { Ok(()) } else { Err(Error::Damaged(verdict.replace('\n', " "))) }
    }

    /// Whether OVN can have been written from this store's past, if it has this stamp.
    pub async fn has_made(&mut self, stamp: Stamp) -> Result<bool, Error> {
        self.transaction.has_made(stamp).await
    }

    pub async fn backlog(&mut self) -> Result<Backlog, Error> {
        Backlog::read(&mut self.transaction.lease).await
    }

    pub(super) async fn events(&mut self) -> Result<Vec<String>, Error> {
        let sql = "SELECT event FROM outbox ORDER BY position";
        run!(self.transaction.lease, |c| query_scalar(sql).fetch_all(c).await)
    }
}

pub(super) async fn tables(lease: &mut Lease) -> Result<Vec<String>, Error> {
    run!(lease, |c| query_scalar(sqlite::TABLES).fetch_all(c).await, |c| {
        query_scalar(postgres::TABLES).fetch_all(c).await
    })
}

impl Backlog {
    pub(super) async fn read(lease: &mut Lease) -> Result<Self, Error> {
        let sql =
            "SELECT count(*), (SELECT event FROM outbox ORDER BY position LIMIT 1) FROM outbox";
        let (events, first): (i64, Option<String>) =
            run!(lease, |c| query_as(sql).fetch_one(c).await)?;
        let first = first.as_deref().map(serde_json::from_str::<Event>).transpose();
        let raised_at = first.map_err(damaged("outbox"))?.and_then(|event| event.raised_at);
        let seconds = raised_at.map_or(0, |then| Time::now().seconds() - then.seconds());
        Ok(Self { events, age: Duration::from_secs(seconds.try_into().unwrap_or(0)) })
    }
}
