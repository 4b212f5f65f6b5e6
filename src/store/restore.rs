//! Reads a backup, and puts it in a database.
//!
//! The backup is first staged as a temporary store, in the backup's own format. That store is
//! migrated and loaded as a server would do it. So the database is touched only once the backup is
//! known to be whole, and then in one transaction.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use uuid::Uuid;

use super::archive::{Document, Entry, Header, Reader, unusable};
use super::backend::{self, Connection, RECORDS_TABLE, REPLIES_TABLE, Row, Session};
use super::digest::Checksums;
use super::documents::document;
use super::outbox::parse_event;
use super::transaction::{ChangeSummary, PAGE_SIZE, Transaction};
use super::{Error, FORMAT, Head, ReadOnlyStore, SLOW_DISK_TIMEOUT, neutron, schema};
use crate::config::Database;
use crate::model::{Event, Model};
use crate::ovn::guard::Stamp;
use crate::types::Time;

/// A backup that has been read and verified. Its records stay in the temporary store, so verifying a
/// backup takes little memory.
pub struct Backup {
    header: Header,
    staged: ReadOnlyStore,
    records: usize,
    events: Vec<Event>,
    commits: Vec<(i64, Uuid)>,
}

impl Backup {
    /// Reads a backup. `progress` receives the number of records read, and the total.
    pub async fn read(input: impl BufRead, progress: impl Fn(u64, u64)) -> Result<Self, Error> {
        let (reader, header) = Reader::open(input)?;
        if !(1..=FORMAT).contains(&header.format) {
            let format = header.format;
            return Err(unusable(format!("it has format {format}, which a later nucleon wrote")));
        }
        let connection = Connection::new(&backend::temporary(), SLOW_DISK_TIMEOUT);
        let commits = stage(&mut connection.session().await?, reader, &header, progress).await?;
        let mut staged = ReadOnlyStore::on(&connection).await?.ok_or(Error::Abandoned)?;
        let records = match staged.transaction.parse_all().await {
            Err(Error::Damaged(problem)) => return Err(unusable(problem)),
            Err(Error::UnknownKind(kind)) => {
                return Err(unusable(format!(
                    "it has the kind {kind}, which a later nucleon wrote"
                )));
            }
            outcome => outcome?,
        };
        let events = staged.transaction.session.all_events().await?;
        let events = events.iter().map(|event| parse_event(event)).collect::<Result<_, _>>()?;
        Ok(Self { header, staged, records, events, commits })
    }

    pub fn records(&self) -> usize {
        self.records
    }

    /// When the backup in a file was taken. Returns `None` if the file does not begin as a backup does.
    pub fn time_of(file: &Path) -> Option<Time> {
        let (_, header) = Reader::open(BufReader::new(File::open(file).ok()?)).ok()?;
        Some(header.taken_at)
    }

    pub fn taken_at(&self) -> Time {
        self.header.taken_at
    }

    pub fn stamp(&self) -> Stamp {
        let Header { store, sequence, commit, .. } = self.header;
        Stamp { store, sequence, commit }
    }

    /// Puts the backup in a database. A server that is using the database reloads it, and the
    /// worker's epoch ends. Returns the new path of a damaged database that had to be moved aside.
    pub async fn restore(
        &mut self,
        database: &Database,
        may_replace: bool,
    ) -> Result<Option<PathBuf>, Error> {
        let model = self.staged.snapshot().await?.model;
        let mut replies = Vec::new();
        let keep = |row| {
            replies.push(row);
            Ok(())
        };
        self.staged.transaction.read_table(REPLIES_TABLE, keep).await?;
        let adopts_neutron = neutron::check_same_cloud(database, &model).await?;
        let is_damaged = match examine(database, may_replace).await {
            Err(Error::Damaged(_)) if may_replace => true,
            outcome => outcome.map(|()| false)?,
        };
        let backend = backend::of(database)?;
        let moved = if is_damaged { backend.move_damaged_aside()? } else { None };
        let mut transaction = schema::begin_replacing(&backend, is_damaged).await?;
        check_vacant(&transaction.head, may_replace)?;
        if adopts_neutron {
            transaction.session.mark_neutron_adopted().await?;
        }
        self.write(transaction, &model, &replies).await?;
        Ok(moved)
    }

    /// Fills the empty tables, commits, and closes the connection.
    async fn write(
        &self,
        mut transaction: Transaction,
        model: &Model,
        replies: &[Row],
    ) -> Result<(), Error> {
        let (keys, mut checksums) = (Vec::from_iter(model.keys()), Checksums::default());
        for page in keys.chunks(PAGE_SIZE) {
            let documents: Vec<_> = page.iter().map(|&key| document(key, model)).try_collect()?;
            transaction.write_records(&documents, &mut checksums).await?;
        }
        transaction.write_events(&self.events).await?;
        let session = &mut transaction.session;
        for page in replies.chunks(PAGE_SIZE) {
            session.put_rows(REPLIES_TABLE, page).await?;
        }
        for &(sequence, commit) in &self.commits {
            if sequence < self.header.sequence {
                session.insert_commit_id(sequence, commit).await?;
            }
        }
        session.reset_head(self.header.store, self.header.token_key.expose()).await?;
        let (summary, digest) = (ChangeSummary::default(), checksums.digest());
        transaction.commit_as(self.stamp(), &summary, None, digest).await?.close().await;
        Ok(())
    }
}

/// Fails if the database holds a store that may not be replaced, or a damaged store.
async fn examine(database: &Database, may_replace: bool) -> Result<(), Error> {
    let Some(mut store) = ReadOnlyStore::open_for_adoption(database).await? else { return Ok(()) };
    let examine = async {
        check_vacant(store.head(), may_replace)?;
        store.check_integrity().await?;
        store.transaction.verify_records().await
    };
    let outcome = examine.await;
    store.transaction.session.close().await;
    outcome
}

fn check_vacant(head: &Head, may_replace: bool) -> Result<(), Error> {
    if may_replace || head.stamp.sequence == 0 { Ok(()) } else { Err(Error::Occupied) }
}

/// Fills an empty database from a backup, and migrates it. Returns the backup's commits.
async fn stage(
    session: &mut Session,
    mut reader: Reader<impl BufRead>,
    header: &Header,
    progress: impl Fn(u64, u64),
) -> Result<Vec<(i64, Uuid)>, Error> {
    session.migrate(header.format).await?;
    let tables = schema::document_tables(session).await?;
    // Migrations add some records of their own, and the backup already has those that remain.
    session.clear(&tables).await?;
    let (mut commits, mut staged) = (Vec::new(), 0);
    let mut entry = reader.read()?;
    while let Some(current) = entry {
        entry = reader.read()?;
        match current {
            Entry::Record(first) => {
                let table = tables.iter().copied().find(|table| belongs_in(&first, table));
                let table = table.ok_or_else(foreign_entry)?;
                let mut page = vec![Row::from(first)];
                let is_alike =
                    |entry: &mut Entry| matches!(entry, Entry::Record(it) if belongs_in(it, table));
                while page.len() < PAGE_SIZE
                    && let Some(Entry::Record(next)) = entry.take_if(is_alike)
                {
                    page.push(next.into());
                    entry = reader.read()?;
                }
                session.put_rows(table, &page).await?;
                staged += page.len() as u64;
                progress(staged, header.records);
            }
            Entry::Event(event) => session.append_events(&[event.get().into()]).await?,
            Entry::Commits(all) => commits = all,
            Entry::NucleonBackup(_) | Entry::Sha256(_) => return Err(foreign_entry()),
        }
    }
    // A backup of format 2 could be taken from a store whose index hid some records.
    if staged < header.records {
        return Err(unusable(format!("it has {staged} of its store's {} records", header.records)));
    }
    schema::migrate(session).await.map(|()| commits)
}

/// Whether a document is from `table`, and has that table's columns.
fn belongs_in(document: &Document, table: &str) -> bool {
    document.table == table && document.kind.is_some() == (table == RECORDS_TABLE)
}

fn foreign_entry() -> Error {
    unusable("it holds something that its format does not have")
}

impl From<Document> for Row {
    fn from(Document { kind, id, project, document, .. }: Document) -> Self {
        Self { kind, id: id.to_string(), project, document: Box::<str>::from(document).into() }
    }
}
