//! A transaction on the store, which reads the change log and writes commits.

use std::collections::BTreeSet;
use std::time::Instant;

use itertools::Itertools;
use uuid::Uuid;

use super::backend::{Connection, Mode, NewCommit, Session};
use super::digest::{Checksums, Digest};
use super::documents::Document;
use super::{Error, Head, damaged};
use crate::model::{Event, Key, Kind};
use crate::ovn::guard::Stamp;
use crate::types::RequestId;

/// The number of rows that one statement reads or writes. It bounds the memory that a load takes.
pub const PAGE_SIZE: usize = 2000;

/// An open transaction. Dropping it rolls back.
pub struct Transaction {
    pub session: Session,
    /// The row of `head`, as the transaction first read it.
    pub head: Head,
    pub began: Instant,
}

/// What one or more commits changed.
#[derive(Default)]
pub struct ChangeSummary {
    pub keys: BTreeSet<Key>,
    pub requests: Vec<RequestId>,
    /// The size of the records that the commits replaced.
    pub replaced_bytes: i64,
}

impl Transaction {
    pub async fn begin(connection: &Connection, mode: Mode) -> Result<Self, Error> {
        let begin = |mut session: Session| async move {
            let began = Instant::now();
            Ok(Self { head: session.begin(mode).await?, session, began })
        };
        connection.with_retry(begin).await
    }

    /// Takes over the transaction that a session has open, and locks `head` in it.
    pub async fn resume(mut session: Session) -> Result<Self, Error> {
        Ok(Self { head: session.lock_head().await?, session, began: Instant::now() })
    }

    /// Ends a transaction that has changed no record.
    pub async fn commit(mut self) -> Result<(), Error> {
        self.session.commit().await
    }

    /// Returns what the commits after `stamp` changed, or `None` if the change log cannot tell.
    pub async fn changed_since(&mut self, stamp: Stamp) -> Result<Option<ChangeSummary>, Error> {
        let commits = self.session.read_log_since(stamp.sequence).await?;
        let Some((first, later)) = commits.split_first() else { return Ok(None) };
        if first.commit != stamp.commit.to_string() || stamp.store != self.head.stamp.store {
            return Ok(None);
        }
        if later.len() as i64 != self.head.stamp.sequence - stamp.sequence {
            return Ok(None);
        }
        // The log has only the id of a commit that is old or that came back with a restore.
        let Some(replaced_bytes) = later.iter().map(|commit| commit.earlier_bytes).sum() else {
            return Ok(None);
        };
        let keys = later.iter().flat_map(|commit| commit.keys.split_whitespace());
        let keys = match keys.map(parse_key).try_collect() {
            // The damage may be only in the log, which a full load will show.
            Err(Error::Damaged(_)) => return Ok(None),
            outcome => outcome?,
        };
        let requests = later.iter().flat_map(|commit| commit.requests.split_whitespace());
        let requests = requests.filter_map(|request| request.parse().ok()).collect();
        Ok(Some(ChangeSummary { keys, requests, replaced_bytes }))
    }

    /// Whether the commit that `stamp` names can be one of this store's.
    pub async fn has_in_history(&mut self, stamp: Stamp) -> Result<bool, Error> {
        if let Some(commit) = self.session.commit_id(stamp.sequence).await? {
            return Ok(commit == stamp.commit);
        }
        // Only a worker that has passed the restore guard trims the oldest commits from the log.
        Ok(self.session.oldest_sequence().await?.is_some_and(|oldest| stamp.sequence < oldest))
    }

    /// Writes records, which must be in the order of their keys, and updates their `checksums`.
    /// [`Self::commit_as`] must follow.
    pub async fn write_records(
        &mut self,
        documents: &[Document],
        checksums: &mut Checksums,
    ) -> Result<(), Error> {
        let of_one_kind = Vec::from_iter(documents.chunk_by(|a, b| a.0.kind == b.0.kind));
        for documents in of_one_kind {
            for page in documents.chunks(PAGE_SIZE) {
                let (mut rows, mut removed_ids) = (Vec::new(), Vec::new());
                for (key, stored) in page {
                    checksums.set(*key, stored.as_ref().map(|(_, checksum)| *checksum));
                    match stored {
                        Some((row, _)) => rows.push(row.clone()),
                        None => removed_ids.push(key.uuid.to_string()),
                    }
                }
                self.session.write_records(page[0].0.kind.name(), rows, removed_ids).await?;
            }
        }
        Ok(())
    }

    /// Appends events to the outbox. [`Self::commit_as`] must follow.
    pub async fn write_events(&mut self, events: &[Event]) -> Result<(), Error> {
        if !events.is_empty() {
            let events = events.iter().map(|event| serde_json::json!(event).to_string());
            self.session.append_events(&Vec::from_iter(events)).await?;
        }
        Ok(())
    }

    /// Commits what has been written, under `stamp`. `earlier` has the records as they were.
    /// Returns the session, which then has no transaction.
    pub async fn commit_as(
        mut self,
        stamp: Stamp,
        summary: &ChangeSummary,
        earlier: Option<String>,
        digest: Digest,
    ) -> Result<Session, Error> {
        let (keys, requests) = (summary.keys.iter().join(" "), summary.requests.iter().join(" "));
        self.session.append_commit(&NewCommit { stamp, keys, requests, earlier, digest }).await?;
        Ok(self.session)
    }
}

/// Splits sorted keys into pages, each of a single kind.
pub fn pages(keys: &[Key]) -> Vec<&[Key]> {
    keys.chunk_by(|a, b| a.kind == b.kind).flat_map(|keys| keys.chunks(PAGE_SIZE)).collect()
}

/// Finds a kind by the name under which its records are stored.
pub fn parse_kind(name: &str) -> Result<Kind, Error> {
    Kind::named(name).ok_or_else(|| Error::UnknownKind(name.into()))
}

/// Parses a key in the change log, which has the form `KIND/ID`.
pub fn parse_key(text: &str) -> Result<Key, Error> {
    let parts = text.split_once('/').and_then(|(kind, id)| Some((kind, Uuid::try_parse(id).ok()?)));
    let (kind, uuid) = parts.ok_or_else(|| damaged("change log")(text))?;
    Ok(Key { kind: parse_kind(kind)?, uuid })
}
