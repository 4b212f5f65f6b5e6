//! The proof that the records which were read are all that were written.
//!
//! A damaged index can hide rows from a query that reports no error, and the worker would then
//! delete those resources from OVN. So each commit leaves a [`Digest`] of every record in `head`,
//! and whoever reads the records must arrive at the same digest.

use openssl::sha::Sha256;
use rpds::HashTrieMapSync;

use super::backend::{Connection, REPLIES_TABLE};
use super::transaction::Transaction;
use super::{Error, Head, schema};
use crate::model::Key;

/// The first format whose `head` has a digest.
const FIRST_FORMAT: i64 = 3;

/// A summary of some records, whatever the order in which they were added.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Digest {
    pub records: i64,
    /// The wrapping sum of the records' checksums.
    pub sum: i64,
}

/// The checksum of each record as it is stored, so that a commit can take an old checksum out of
/// the digest. Checksums cannot be derived from the Model, because a migration may have written
/// other JSON than this version would.
#[derive(Clone, Default)]
pub struct Checksums {
    of_records: HashTrieMapSync<Key, i64>,
    digest: Digest,
}

pub fn checksum(kind: &str, id: &str, document: &str) -> i64 {
    let mut hash = Sha256::new();
    [kind, " ", id, " ", document].iter().for_each(|part| hash.update(part.as_bytes()));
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

    /// Fails unless this digest, of the records that were read, equals the `written` one.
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

    /// Notes the checksum that a record now has. `None` means that the record is deleted.
    pub fn set(&mut self, key: Key, checksum: Option<i64>) {
        if let Some(&old) = self.of_records.get(&key) {
            self.digest = self.digest.minus(old);
        }
        match checksum {
            Some(new) => {
                self.digest = self.digest.plus(new);
                self.of_records.insert_mut(key, new);
            }
            None => _ = self.of_records.remove_mut(&key),
        }
    }
}

impl Transaction {
    /// Returns the digest that the last commit left. If no commit has left one, the tables are
    /// scanned without their indexes, which still shows whether an index hides a row.
    pub async fn written_digest(&mut self) -> Result<Digest, Error> {
        if self.head.format >= FIRST_FORMAT
            && let Some(digest) = self.session.read_digest().await?
        {
            return Ok(digest);
        }
        let mut digest = Digest::default();
        for table in schema::document_tables(&mut self.session).await? {
            if table != REPLIES_TABLE {
                self.session.scan_into_digest(table, &mut digest).await?;
            }
        }
        Ok(digest)
    }
}

/// Stores the digest of the records that were loaded as of `head`, unless the store has a digest.
pub async fn save_if_missing(
    connection: &Connection,
    head: &Head,
    digest: Digest,
) -> Result<(), Error> {
    let commit = head.stamp.commit;
    connection
        .with_retry(async |mut session| session.set_missing_digest(digest, commit).await)
        .await
}
