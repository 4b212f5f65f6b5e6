//! The commits of the past, one at a time.
//!
//! The log keeps each record as it was before each commit. So any server can go back from its own
//! Model to a position, and come forward again through the very states that the others had.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use itertools::Itertools;
use sqlx::{query_as, query_scalar};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::spawn_blocking;

use super::line::{Connection, Line, run};
use super::transaction::{Mode, Transaction};
use super::{Error, Snapshot, damaged};
use crate::model::{Key, Kind, Model};
use crate::ovn::guard::Stamp;

/// The most of the log that is read for one reader. One that is further behind must list again.
pub const MAX_BYTES: i64 = 32 << 20;
/// For all readers together. Small replays are bounded by the number of readers, and not counted.
pub const ALL_BYTES: usize = 128 << 20;
const SMALL_BYTES: i64 = 128 << 10;

/// How far someone has read: `SEQUENCE.COMMIT`, and within that commit `.KIND.ID`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    sequence: i64,
    /// The start of its id, which tells it from another store's, or from one that a restore undid.
    commit: u32,
    /// The last record that was read, unless the whole commit was.
    within: Option<Key>,
}

/// One commit.
#[derive(Clone)]
pub struct Step {
    pub position: Position,
    pub keys: BTreeSet<Key>,
    pub before: Model,
    pub after: Model,
}

/// What a commit made of a record.
enum Outcome {
    /// A later commit found it so. `None` is gone.
    Was(Option<String>),
    /// It has not changed since.
    Stands,
}

pub struct Replay {
    model: Model,
    newest: Model,
    /// The next is the last.
    commits: Vec<(Position, Vec<(Key, Outcome)>)>,
    _room: Option<OwnedSemaphorePermit>,
}

type Entry = (i64, String, String, Option<String>);

impl Position {
    pub fn of(stamp: Stamp) -> Self {
        Self { sequence: stamp.sequence, commit: stamp.commit.as_fields().0, within: None }
    }

    /// Within this commit, just past one record.
    pub fn at(self, key: Key) -> Self {
        Self { within: Some(key), ..self }
    }

    /// Whether a reader here has yet to see a record of the commit at `step`.
    pub fn precedes(self, step: Self, key: Key) -> bool {
        self.sequence < step.sequence || self.within.is_some_and(|last| last < key)
    }

    fn of_entry((sequence, commit, ..): &Entry) -> Result<Self, Error> {
        let commit = commit.parse().map_err(damaged("change log"))?;
        Ok(Self::of(Stamp { sequence: *sequence, commit, ..Stamp::default() }))
    }
}

/// What the log keeps of the records that a commit changes. Old password hashes are not kept.
pub fn earlier(keys: &BTreeSet<Key>, before: &Model) -> Result<String, Error> {
    let mut lines = String::new();
    for &key in keys.iter().filter(|key| key.kind != Kind::User) {
        if let Some((_, document)) = before.document(key).map_err(damaged(key))? {
            lines.extend([&key.to_string(), " ", &document, "\n"]);
        }
    }
    Ok(lines)
}

impl Replay {
    /// The commits from a position to a snapshot, or `None` if the log does not lead there.
    pub async fn read(
        line: &Line,
        from: Position,
        to: &Snapshot,
        room: Option<&Arc<Semaphore>>,
    ) -> Result<Option<Self>, Error> {
        let (newest, last) = (to.model.clone(), Position::of(to.head.stamp));
        if from == last {
            return Self::rewind(newest, &[], None).map(Some);
        }
        let first = from.sequence.saturating_add(from.within.is_none().into());
        let mut transaction = Transaction::begin(line, Mode::Read).await?;
        let start = transaction.commit_at(from.sequence).await?;
        let mut bytes = i64::MAX;
        if start.is_some_and(|commit| commit.as_fields().0 == from.commit) {
            let sql = "SELECT coalesce(sum(octet_length(keys) + octet_length(earlier)), 0) \
                       FROM changes WHERE sequence BETWEEN $1 AND $2";
            bytes = run!(transaction.lease, |c| query_scalar(sql)
                .bind(first)
                .bind(last.sequence)
                .fetch_one(c)
                .await)?;
        }
        if bytes > MAX_BYTES {
            return transaction.commit().await.map(|()| None);
        }
        let room = room.filter(|_| bytes > SMALL_BYTES).cloned();
        let room = room
            .map(|it| it.try_acquire_many_owned(bytes as u32))
            .transpose()
            .map_err(|_| Error::Crowded)?;
        let sql = "SELECT sequence, commit_id, keys, earlier FROM changes \
                   WHERE sequence BETWEEN $1 AND $2 ORDER BY sequence";
        let entries: Vec<Entry> = run!(transaction.lease, |c| query_as(sql)
            .bind(first)
            .bind(last.sequence)
            .fetch_all(c)
            .await)?;
        transaction.commit().await?;
        let end = entries.last().map(Position::of_entry).transpose()?;
        let is_whole = end == Some(last) && entries.len() as i64 == last.sequence - first + 1;
        if !is_whole || entries.iter().any(|entry| entry.3.is_none()) {
            return Ok(None);
        }
        let rewind = move || Self::rewind(newest, &entries, room).map(Some);
        spawn_blocking(rewind).await.map_err(|_| Error::Abandoned)?
    }

    fn rewind(
        newest: Model,
        entries: &[Entry],
        _room: Option<OwnedSemaphorePermit>,
    ) -> Result<Self, Error> {
        let (mut oldest, mut commits) = (HashMap::new(), Vec::new());
        for entry @ (_, _, keys, earlier) in entries.iter().rev() {
            let lines = earlier.iter().flat_map(|lines| lines.lines());
            let earlier = HashMap::<_, _>::from_iter(lines.filter_map(|line| line.split_once(' ')));
            let undo = |text: &str| {
                let key: Key = text.parse().map_err(|()| damaged("change log")(text))?;
                let later = oldest.insert(key, earlier.get(text).map(|it| it.to_string()));
                Ok::<_, Error>((key, later.map_or(Outcome::Stands, Outcome::Was)))
            };
            commits.push((
                Position::of_entry(entry)?,
                keys.split_whitespace().map(undo).try_collect()?,
            ));
        }
        let mut model = newest.clone();
        for (key, document) in oldest {
            model.restore(key, document.as_deref()).map_err(damaged(key))?;
        }
        Ok(Self { model, newest, commits, _room })
    }

    pub fn step(&mut self) -> Result<Option<Step>, Error> {
        let Some((position, outcomes)) = self.commits.pop() else { return Ok(None) };
        let (before, keys) = (self.model.clone(), outcomes.iter().map(|(key, _)| *key).collect());
        for (key, outcome) in outcomes {
            let document = match outcome {
                Outcome::Was(document) => document,
                Outcome::Stands => self.newest.document(key).map_err(damaged(key))?.map(|it| it.1),
            };
            self.model.restore(key, document.as_deref()).map_err(damaged(key))?;
        }
        Ok(Some(Step { position, keys, before, after: self.model.clone() }))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:08x}", self.sequence, self.commit)?;
        self.within.map_or(Ok(()), |key| write!(f, ".{}.{}", key.kind.name(), key.uuid))
    }
}

impl FromStr for Position {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let mut parts = text.splitn(3, '.');
        let (sequence, commit) = parts.next_tuple().ok_or(())?;
        Ok(Self {
            sequence: sequence.parse().map_err(drop)?,
            commit: u32::from_str_radix(commit, 16).map_err(drop)?,
            within: parts.next().map(|key| key.replace('.', "/").parse()).transpose()?,
        })
    }
}
