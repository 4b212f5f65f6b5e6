//! Replays the commits of the past, one at a time.
//!
//! The change log keeps each record as it was before each commit. So any server can rewind its own
//! Model to a position, and step forward again through the very states that the other servers had.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use tokio::task::spawn_blocking;

use super::backend::{Connection, LogEntry, Mode};
use super::transaction::{Transaction, parse_key};
use super::{Error, Snapshot, damaged};
use crate::features::changes::ByProject;
use crate::kinds::User;
use crate::model::{Key, Model};
use crate::ovn::guard::Stamp;

/// The most that one replay reads of the log. A reader that is further behind must list again.
pub const MAX_REPLAY_BYTES: i64 = 32 << 20;

/// A place in the change log. Its text is `SEQUENCE.COMMIT`, followed by `.KIND.ID` for a place
/// within that commit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    sequence: i64,
    /// The start of the commit's id. It tells the commit from another store's, and from one that a
    /// restore undid.
    commit: u32,
    /// The last record that was read, unless the whole commit was.
    within: Option<Key>,
}

/// One commit, with the Model before and after it.
pub struct Step {
    pub position: Position,
    keys: BTreeSet<Key>,
    models: [Model; 2],
    by_project: OnceLock<ByProject>,
}

/// A record's state after a commit.
enum StateAfter {
    /// A later commit replaced this document. `None` means that the record did not exist.
    Replaced(Option<String>),
    /// The record has not changed since, so the newest Model has it.
    Current,
}

pub struct Replay {
    model: Model,
    newest: Model,
    /// The commits still to replay, newest first, so that `pop` gives the next one.
    commits: Vec<(Position, Vec<(Key, StateAfter)>)>,
    /// The reader's reservation of the memory that the replay takes.
    _reservation: Box<dyn Send + Sync>,
}

impl Step {
    pub(super) fn new(position: Position, keys: BTreeSet<Key>, models: [Model; 2]) -> Arc<Self> {
        Arc::new(Self { position, keys, models, by_project: OnceLock::new() })
    }

    pub fn models(&self) -> [&Model; 2] {
        self.models.each_ref()
    }

    /// The commit's changes. The first reader that asks sorts them for all.
    pub fn by_project(&self) -> &ByProject {
        self.by_project.get_or_init(|| ByProject::new(&self.keys, self.models()))
    }
}

impl Position {
    pub fn of(stamp: Stamp) -> Self {
        Self { sequence: stamp.sequence, commit: stamp.commit.as_fields().0, within: None }
    }

    /// Returns the position just past one record within this commit.
    pub fn at(self, key: Key) -> Self {
        Self { within: Some(key), ..self }
    }

    /// Whether a reader at this position has yet to see a record of the commit at `step`.
    pub fn precedes(self, step: Self, key: Key) -> bool {
        self.sequence < step.sequence || self.within.is_some_and(|last| last < key)
    }

    fn of_entry(&LogEntry { sequence, commit, .. }: &LogEntry) -> Self {
        Self::of(Stamp { sequence, commit, ..Stamp::default() })
    }
}

/// Returns the text in which the log keeps the records that a commit replaces. Users are left out,
/// so that no old password hash is kept.
pub fn replaced_records(keys: &BTreeSet<Key>, before: &Model) -> Result<String, Error> {
    let mut lines = String::new();
    for &key in keys.iter().filter(|key| key.kind != User::KIND) {
        if let Some((_, document)) = before.document(key).map_err(damaged(key))? {
            lines.extend([&key.to_string(), " ", &document, "\n"]);
        }
    }
    Ok(lines)
}

impl Replay {
    /// Reads the commits from a position to a snapshot. Returns `None` if the log cannot be followed
    /// that far. `reserve` is told the replay's size first, and the replay keeps what it returns.
    pub async fn read<R: Send + Sync + 'static, E: From<Error>>(
        connection: &Connection,
        from: Position,
        to: &Snapshot,
        reserve: impl FnOnce(usize) -> Result<R, E>,
    ) -> Result<Option<Self>, E> {
        let (newest, last) = (to.model.clone(), Position::of(to.head.stamp));
        if from == last {
            return Ok(Some(Self::rewind(newest, &[], Box::new(()))?));
        }
        let first = from.sequence.saturating_add(from.within.is_none().into());
        let mut transaction = Transaction::begin(connection, Mode::Read).await?;
        let start = transaction.session.commit_id(from.sequence).await?;
        let mut bytes = i64::MAX;
        if start.is_some_and(|commit| commit.as_fields().0 == from.commit) {
            bytes = transaction.session.log_range_bytes(first, last.sequence).await?;
        }
        if bytes > MAX_REPLAY_BYTES {
            transaction.commit().await?;
            return Ok(None);
        }
        let reservation = Box::new(reserve(bytes as usize)?);
        let entries = transaction.session.read_log_range(first, last.sequence).await?;
        transaction.commit().await?;
        let end = entries.last().map(Position::of_entry);
        let is_whole = end == Some(last) && entries.len() as i64 == last.sequence - first + 1;
        if !is_whole || entries.iter().any(|entry| entry.earlier.is_none()) {
            return Ok(None);
        }
        let rewind = move || match Self::rewind(newest, &entries, reservation) {
            // The records of an unknown kind are gone, or this server would have halted. The
            // reader loses nothing by listing again.
            Err(Error::UnknownKind(_)) => Ok(None),
            outcome => outcome.map(Some),
        };
        Ok(spawn_blocking(rewind).await.map_err(|_| Error::Abandoned)??)
    }

    fn rewind(
        newest: Model,
        entries: &[LogEntry],
        _reservation: Box<dyn Send + Sync>,
    ) -> Result<Self, Error> {
        let (mut oldest, mut commits) = (HashMap::new(), Vec::new());
        for entry @ LogEntry { keys, earlier, .. } in entries.iter().rev() {
            let lines = earlier.iter().flat_map(|lines| lines.lines());
            let earlier = HashMap::<_, _>::from_iter(lines.filter_map(|line| line.split_once(' ')));
            let undo = |text: &str| {
                let key = parse_key(text)?;
                let later = oldest.insert(key, earlier.get(text).map(|it| it.to_string()));
                Ok::<_, Error>((key, later.map_or(StateAfter::Current, StateAfter::Replaced)))
            };
            commits.push((
                Position::of_entry(entry),
                keys.split_whitespace().map(undo).try_collect()?,
            ));
        }
        let mut model = newest.clone();
        for (key, document) in oldest {
            model.restore(key, document.as_deref()).map_err(damaged(key))?;
        }
        Ok(Self { model, newest, commits, _reservation })
    }

    pub fn step(&mut self) -> Result<Option<Arc<Step>>, Error> {
        let Some((position, states)) = self.commits.pop() else { return Ok(None) };
        let (before, keys) = (self.model.clone(), states.iter().map(|(key, _)| *key).collect());
        for (key, state) in states {
            let document = match state {
                StateAfter::Replaced(document) => document,
                StateAfter::Current => {
                    self.newest.document(key).map_err(damaged(key))?.map(|it| it.1)
                }
            };
            self.model.restore(key, document.as_deref()).map_err(damaged(key))?;
        }
        Ok(Some(Step::new(position, keys, [before, self.model.clone()])))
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
