//! The proof that the records which were read are all that were written.
//!
//! A damaged index can hide rows from a query that reports no error, and the worker would then
//! delete those resources from OVN. So each commit leaves a [`Digest`] of every record in `head`,
//! and whoever reads the records must arrive at the same one.

use futures_util::TryStreamExt;
use openssl::sha::Sha256;
use rpds::HashTrieMapSync;
use sqlx::{AssertSqlSafe, query, query_as};

use super::line::{Connection, Line, run};
use super::transaction::Transaction;
use super::{Error, Head, reading};
use crate::model::{Key, Kind};

/// The first format whose `head` has a digest.
const FIRST_FORMAT: i64 = 3;

/// A summary of some records, whatever the order in which they were added.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Digest {
    pub records: i64,
    /// The wrapping sum of the records' checksums.
    pub sum: i64,
}

/// The checksum of each record as it is stored, so that a commit can take the old one out of the
/// digest. It cannot be derived from the Model: a migration may have written other JSON than we would.
#[derive(Clone, Default)]
pub struct Checksums {
    of_records: HashTrieMapSync<Key, i64>,
    digest: Digest,
}

pub fn checksum(table: &str, id: &str, document: &str) -> i64 {
    let mut hash = Sha256::new();
    [table, " ", id, " ", document].iter().for_each(|part| hash.update(part.as_bytes()));
    let bytes = hash.finish();
    i64::from_be_bytes(std::array::from_fn(|at| bytes[at]))
}

impl Digest {
    pub fn plus(self, checksum: i64) -> Self {
        Self { records: self.records + 1, sum: self.sum.wrapping_add(checksum) }
    }

    fn minus(self, checksum: i64) -> Self {
        Self { records: self.records - 1, sum: self.sum.wrapping_sub(checksum) }
    }

    /// Fails unless the records that were read, of which this is the digest, are those `written`.
    pub fn verify(self, written: Self) -> Result<(), Error> {
        let problem = match (self.records, written.records) {
            _ if self == written => return Ok(()),
            (read, written) if read == written => "a record is not as it was written".into(),
            (read, written) => format!("{read} records can be read, and {written} were written"),
        };
        Err(Error::Damaged(problem))
    }
}

impl Checksums {
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// Notes the row that a record now has. With no document, the record is gone.
    pub fn set(&mut self, key: Key, id: &str, document: Option<&str>) {
        if let Some(&old) = self.of_records.get(&key) {
            self.digest = self.digest.minus(old);
        }
        match document.map(|document| checksum(key.kind.plural(), id, document)) {
            Some(new) => {
                self.digest = self.digest.plus(new);
                self.of_records.insert_mut(key, new);
            }
            None => _ = self.of_records.remove_mut(&key),
        }
    }
}

impl Transaction {
    /// The digest that the last commit left. If no commit has left one, it is taken from the tables
    /// without the help of their indexes, which still tells whether an index hides a row.
    pub async fn written_digest(&mut self) -> Result<Digest, Error> {
        if self.head.format >= FIRST_FORMAT {
            let sql = "SELECT records, digest FROM head";
            if let (Some(records), Some(sum)) =
                run!(self.lease, |c| query_as(sql).fetch_one(c).await)?
            {
                return Ok(Digest { records, sum });
            }
        }
        let (tables, mut digest) = (reading::tables(&mut self.lease).await?, Digest::default());
        let names = Kind::ALL.iter().map(|kind| kind.plural());
        for table in names.filter(|name| tables.iter().any(|table| table == name)) {
            let sql = AssertSqlSafe(format!("SELECT id, document FROM {table}"));
            let add = move |digest: Digest, (id, document): (String, String)| {
                std::future::ready(Ok(digest.plus(checksum(table, &id, &document))))
            };
            digest = run!(self.lease, |c| query_as(sql).fetch(c).try_fold(digest, add).await)?;
        }
        Ok(digest)
    }
}

/// Gives `head` the digest of a load as of that head, unless it has one.
pub async fn seal(line: &Line, head: &Head, digest: Digest) -> Result<(), Error> {
    let sql = "UPDATE head SET records = $1, digest = $2 WHERE digest IS NULL AND commit_id = $3";
    let commit = &head.stamp.commit.to_string();
    line.retried(async |mut lease| {
        run!(lease, |c| {
            query(sql).bind(digest.records).bind(digest.sum).bind(commit).execute(c).await.map(drop)
        })
    })
    .await
}
