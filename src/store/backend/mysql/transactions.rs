//! Keeps commits in one order, on one database server and across the nodes of a Galera cluster.
//!
//! A writer reads `head`, decides, and advances `head` by compare-and-set. That alone makes commits
//! safe: of two writers that read the same `head`, one finds it changed, or fails Galera's
//! certification. That writer gets [`Error::Conflict`], and decides again. Two things make conflicts
//! rare. Writers on one node take turns by a row lock, and once there has been a conflict between
//! nodes, writers take turns by the [write queue](super::write_queue).

use async_trait::async_trait;

use super::driver::MysqlDriver;
use super::write_queue::FIRST_IN_QUEUE;
use crate::store::backend::IDLE_LIMIT;
use crate::store::backend::driver::{Driver, ReadColumn};
use crate::store::backend::operations::{HEAD_COLUMNS, Mode, NewCommit, Transactions, parse_head};
use crate::store::{Error, Head};

/// This lock only orders the writers of one node, because Galera does not replicate locks.
const TAKE_WRITE_LOCK: &str = "SELECT only_row FROM nucleon_write_lock FOR UPDATE";
/// Without a binary log, InnoDB shows a commit to other connections before the commit is on disk.
/// A server that acted on such a commit could put in OVN what a crash then takes from the store. So
/// each commit holds this named lock until it is flushed, and each transaction waits for the lock
/// once it has read `head`. Galera has no named locks, and its commits are on every node by the time
/// that they show.
const TAKE_FLUSH_LOCK: &str = "DO get_lock(left(concat('nucleon.', database()), 64), 3600)";
const FREE_FLUSH_LOCK: &str = "DO release_lock(left(concat('nucleon.', database()), 64))";
/// A test for a replica. The variable is a number in some versions, and a word in others.
const IS_READ_ONLY: &str = "CAST(@@read_only AS CHAR) NOT IN ('0', 'OFF')";
/// The position of the first column that follows [`HEAD_COLUMNS`].
const AFTER_HEAD: usize = 7;
/// Galera replicates a restore in pieces of at most this size, and still commits it as a whole.
const MAX_FRAGMENT_BYTES: usize = 64 << 20;

#[async_trait]
impl Transactions for MysqlDriver {
    async fn begin(&mut self, mode: Mode) -> Result<Head, Error> {
        if mode == Mode::Read {
            return Ok(self.start(mode).await?.0);
        }
        if !(self.has_met_conflict && self.settings.is_galera()) {
            match self.start(mode).await? {
                (head, None) => return Ok(head),
                (_, Some(_first_in_queue)) => self.roll_back().await?,
            }
        }
        self.wait_in_queue().await?;
        self.has_met_conflict = false;
        let (head, _) = self.start(mode).await?;
        self.leave_queue().await.map(|()| head)
    }

    async fn append_commit(&mut self, commit: &NewCommit) -> Result<(), Error> {
        let NewCommit { stamp, digest, .. } = *commit;
        let sql = "UPDATE head SET sequence = $1, commit_id = $2, records = $3, digest = $4, \
                   revision = revision + 1 WHERE revision = $5";
        let arguments = [
            stamp.sequence.into(),
            stamp.commit.into(),
            digest.records.into(),
            digest.sum.into(),
            self.revision.into(),
        ];
        if self.execute(sql, &arguments).await? == 0 {
            return self.recover_from_conflict(Err(Error::Conflict)).await;
        }
        let bytes = commit.keys.len() + commit.requests.len();
        let bytes = bytes + commit.earlier.as_ref().map_or(0, String::len);
        let mut row = commit.log_row();
        if bytes > self.settings.max_statement_bytes() {
            // The log keeps only this commit's id, as it does for an old commit. The other servers
            // then load the store again, and watchers list again.
            [row[2], row[3], row[4]] = ["".into(), "".into(), None.into()];
        }
        self.execute("INSERT INTO changes VALUES ($1, $2, $3, $4, $5)", &row).await?;
        self.commit().await
    }

    async fn lock_head(&mut self) -> Result<Head, Error> {
        if let Some(limit) = self.settings.max_write_set_bytes() {
            let bytes = MAX_FRAGMENT_BYTES.min(limit / 4);
            let sql = "SET SESSION wsrep_trx_fragment_unit = 'bytes', wsrep_trx_fragment_size";
            self.run_script(&[&format!("{sql} = {bytes}")]).await?;
        }
        self.run_script(&[TAKE_WRITE_LOCK]).await?;
        let sql = format!("SELECT {HEAD_COLUMNS}, revision FROM head FOR UPDATE");
        let row = self.fetch_one(&sql, &[]).await?;
        self.revision = row.integer(AFTER_HEAD)?;
        parse_head(row)
    }

    async fn commit(&mut self) -> Result<(), Error> {
        let lift_limit = self.idle_limit_sql(None);
        match self.settings.is_galera() {
            true => self.run_script(&["COMMIT", &lift_limit]).await?,
            false => {
                self.run_script(&[TAKE_FLUSH_LOCK, "COMMIT", FREE_FLUSH_LOCK, &lift_limit]).await?
            }
        };
        self.state.in_transaction = false;
        Ok(())
    }

    /// A commit may be on its way to another node, where no lock of ours can wait for it. So this
    /// changes `head`, after which that commit has either taken effect or can only conflict.
    async fn settle_commits(&mut self) -> Result<(), Error> {
        self.execute("UPDATE head SET revision = revision + 1", &[]).await.map(drop)
    }

    async fn allow_idling(&mut self) -> Result<(), Error> {
        self.run_script(&[&self.idle_limit_sql(None)]).await.map(drop)
    }

    async fn is_standby(&mut self) -> Result<bool, Error> {
        self.fetch_one(&format!("SELECT {IS_READ_ONLY}"), &[]).await?.boolean(0)
    }

    /// A primary can become a replica while its connections stay open, so each read checks.
    async fn read_head(&mut self) -> Result<Head, Error> {
        let sql = format!("SELECT {HEAD_COLUMNS}, {IS_READ_ONLY} FROM head");
        let row = self.fetch_one(&sql, &[]).await?;
        if row.boolean(AFTER_HEAD)? {
            // The next session then connects anew, and a proxy may lead it to the new primary.
            return self.state.run(async { Err(Error::Standby) }).await;
        }
        parse_head(row)
    }
}

impl MysqlDriver {
    /// Starts a transaction, and reads `head` and the name of the first writer in the queue. The
    /// transaction's snapshot dates from that read, and so from after it has taken the write lock.
    async fn start(&mut self, mode: Mode) -> Result<(Head, Option<String>), Error> {
        let read = format!("SELECT {HEAD_COLUMNS}, revision, ({FIRST_IN_QUEUE}) FROM nucleon_head");
        let limit = self.idle_limit_sql(Some(IDLE_LIMIT));
        let mut script = vec!["START TRANSACTION", &limit];
        script.extend((mode == Mode::Write).then_some(TAKE_WRITE_LOCK));
        script.push(&read);
        if !self.settings.is_galera() {
            script.extend([TAKE_FLUSH_LOCK, FREE_FLUSH_LOCK]);
        }
        self.state.in_transaction = true;
        let row = self.run_script(&script).await?.pop().ok_or(sqlx::Error::RowNotFound)?;
        self.revision = row.integer(AFTER_HEAD)?;
        let first_in_queue = row.optional_text(AFTER_HEAD + 1)?;
        Ok((parse_head(Box::new(row))?, first_in_queue))
    }
}
