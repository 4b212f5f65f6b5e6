//! Transactions, and the one row of `head` that every commit locks and advances.

use async_trait::async_trait;
use uuid::Uuid;

use crate::ovn::guard::Stamp;
use crate::store::backend::driver::{Argument, Columns, Driver};
use crate::store::digest::Digest;
use crate::store::{Epoch, Error, Head};

/// The columns that [`parse_head`] reads. A store of any format has them.
pub const HEAD_COLUMNS: &str = "store, format, sequence, commit_id, epoch, token_key, halted";

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// The transaction sees one commit throughout, and blocks no writer.
    Read,
    /// The transaction holds the lock on `head`. Where a lock cannot keep every other writer away,
    /// the transaction may instead fail with [`Error::Conflict`].
    Write,
}

/// What a commit adds to the change log and leaves in `head`.
pub struct NewCommit {
    pub stamp: Stamp,
    /// The keys of the changed records, with spaces between them.
    pub keys: String,
    /// The ids of the requests that the commit served, with spaces between them.
    pub requests: String,
    /// The changed records as they were before the commit, if they are known.
    pub earlier: Option<String>,
    /// The digest of all records after the commit.
    pub digest: Digest,
}

#[async_trait]
pub trait Transactions: Driver {
    /// Starts a transaction and reads `head`, in one round trip.
    async fn begin(&mut self, mode: Mode) -> Result<Head, Error>;

    /// Appends a commit to the change log, advances `head` to it, wakes the other servers, and
    /// commits the transaction.
    async fn append_commit(&mut self, commit: &NewCommit) -> Result<(), Error>;

    /// Locks and reads `head` in a transaction that is already open.
    async fn lock_head(&mut self) -> Result<Head, Error>;

    /// Commits a transaction that has changed no record.
    async fn commit(&mut self) -> Result<(), Error> {
        self.execute("COMMIT", &[]).await?;
        self.state().in_transaction = false;
        Ok(())
    }

    /// Returns once every commit that was under way has taken effect, or never will.
    async fn settle_commits(&mut self) -> Result<(), Error> {
        self.begin(Mode::Write).await?;
        self.commit().await
    }

    /// Exempts the open transaction from the limit on idling.
    async fn allow_idling(&mut self) -> Result<(), Error> {
        Ok(())
    }

    /// Whether the database is a read-only copy that may be behind its primary.
    async fn is_standby(&mut self) -> Result<bool, Error> {
        Ok(false)
    }

    /// Reads `head` without locking it.
    async fn read_head(&mut self) -> Result<Head, Error> {
        parse_head(self.fetch_one(&format!("SELECT {HEAD_COLUMNS} FROM head"), &[]).await?)
    }

    /// Reads the digest in `head`. There is none between a migration and the first load.
    async fn read_digest(&mut self) -> Result<Option<Digest>, Error> {
        let row = self.fetch_one("SELECT records, digest FROM head", &[]).await?;
        let both = row.optional_integer(0)?.zip(row.optional_integer(1)?);
        Ok(both.map(|(records, sum)| Digest { records, sum }))
    }

    /// Puts a digest in `head`, if `head` has none and is still at `commit`.
    async fn set_missing_digest(&mut self, digest: Digest, commit: Uuid) -> Result<(), Error> {
        let sql =
            "UPDATE head SET records = $1, digest = $2 WHERE digest IS NULL AND commit_id = $3";
        let arguments = [digest.records.into(), digest.sum.into(), commit.into()];
        self.execute(sql, &arguments).await.map(drop)
    }

    /// Gives `head` the identity of a restored store, ends the worker's epoch and lifts any halt.
    async fn reset_head(&mut self, store: Uuid, token_key: &str) -> Result<(), Error> {
        let sql = "UPDATE head SET store = $1, token_key = $2, epoch = epoch + 1, halted = NULL";
        self.execute(sql, &[store.into(), token_key.into()]).await.map(drop)
    }
}

impl NewCommit {
    /// The values of the commit's row in `changes`, in the order of the columns.
    pub(in crate::store::backend) fn log_row(&self) -> [Argument<'_>; 5] {
        [
            self.stamp.sequence.into(),
            self.stamp.commit.into(),
            self.keys.as_str().into(),
            self.requests.as_str().into(),
            self.earlier.as_deref().into(),
        ]
    }
}

pub fn parse_head(row: Columns) -> Result<Head, Error> {
    let (store, commit) = (row.uuid(0, "head")?, row.uuid(3, "head")?);
    Ok(Head {
        stamp: Stamp { store, sequence: row.integer(2)?, commit },
        format: row.integer(1)?,
        epoch: Epoch(row.integer(4)?),
        token_key: row.text(5)?.into(),
        halted: row.optional_text(6)?,
    })
}
