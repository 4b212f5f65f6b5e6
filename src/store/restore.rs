//! Reads a backup, and puts it in a database.
//!
//! It is first made into a store in memory, at its own format, which is then migrated and loaded
//! as a server would. So the database is touched only once the backup is known to be whole, and
//! then in one transaction.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use sqlx::{AssertSqlSafe, query, raw_sql};
use uuid::Uuid;

use super::archive::{Entry, Header, Reader, Row, unusable};
use super::batch::Batch;
use super::digest::Checksums;
use super::line::{Connection, Lease, Line, Target, run};
use super::reading::tables;
use super::transaction::{Logged, Mode, PAGE, Transaction};
use super::{
    Error, FORMAT, Head, LOCAL, Reading, damaged, memos, migrations, prepare, schema, sqlite,
};
use crate::config::Database;
use crate::model::{Event, Kind, Model};
use crate::ovn::guard::Stamp;
use crate::types::Time;

/// One that has been verified.
pub struct Backup {
    header: Header,
    pub model: Model,
    events: Vec<Event>,
    memos: Vec<Row>,
    commits: Vec<(i64, Uuid)>,
}

impl Backup {
    /// `progress` hears how many records are read, and of how many.
    pub async fn read(input: impl BufRead, progress: impl Fn(u64, u64)) -> Result<Self, Error> {
        let (reader, header) = Reader::open(input)?;
        if !(1..=FORMAT).contains(&header.format) {
            let format = header.format;
            return Err(unusable(format!("it has format {format}, which a later nucleon wrote")));
        }
        let line = Line::new(&Target::Sqlite(":memory:".into()), LOCAL);
        let commits = stage(&mut line.lease().await?, reader, &header, progress).await?;
        let mut staged = Reading::on(&line).await?.ok_or(Error::Abandoned)?;
        let model = match staged.snapshot().await {
            Err(Error::Damaged(problem)) => return Err(unusable(problem)),
            outcome => outcome?.model,
        };
        let mut memos = Vec::<Row>::new();
        loop {
            let after = memos.last().map(|row| row.id.to_string()).unwrap_or_default();
            match staged.page(memos::TABLE, after).await? {
                page if page.is_empty() => break,
                page => memos.extend(page),
            }
        }
        let events = staged.events().await?;
        let events =
            events.iter().map(|event| serde_json::from_str(event).map_err(damaged("outbox")));
        Ok(Self { header, model, memos, commits, events: events.collect::<Result<_, _>>()? })
    }

    /// Whether a file begins as one does.
    pub fn is_in(file: &Path) -> bool {
        File::open(file).is_ok_and(|file| Reader::open(BufReader::new(file)).is_ok())
    }

    pub fn taken_at(&self) -> Time {
        self.header.taken_at
    }

    pub fn stamp(&self) -> Stamp {
        let Header { store, sequence, commit, .. } = self.header;
        Stamp { store, sequence, commit }
    }

    /// A server that is using the database loads it anew, and its worker's term ends.
    ///
    /// SQLite cannot be trusted to write into a damaged file, so such a file is renamed first.
    /// Returns its new name.
    pub async fn restore(
        &self,
        database: &Database,
        may_replace: bool,
    ) -> Result<Option<PathBuf>, Error> {
        // First without migrating the store, which would stop the servers of an older version.
        let is_damaged = match examine(database, may_replace).await {
            Err(Error::Damaged(_)) if may_replace => true,
            outcome => outcome.map(|()| false)?,
        };
        let renamed = match database {
            Database::Sqlite(path) if is_damaged => Some(sqlite::rename_damaged(path)?),
            _ => None,
        };
        let line = Line::new(&prepare(database).await?, LOCAL);
        let mut transaction = Transaction::begin(&line, Mode::Write).await?;
        check_vacant(&transaction.head, may_replace)?;
        let tables =
            Kind::ALL.iter().map(|kind| kind.plural()).chain(["changes", "outbox", memos::TABLE]);
        if is_damaged && transaction.lease.is_postgres {
            // Unlike DELETE, this gives each table and index a new file.
            let sql = AssertSqlSafe(format!("TRUNCATE {}", tables.format(", ")));
            run!(transaction.lease, |c| raw_sql(sql).execute(c).await.map(drop))?;
        } else {
            empty(&mut transaction.lease, tables).await?;
        }
        self.write(transaction).await?;
        line.close().await;
        Ok(renamed)
    }

    /// Fills the empty tables, and commits.
    async fn write(&self, mut transaction: Transaction) -> Result<(), Error> {
        let (keys, mut checksums) = (self.model.keys().collect(), Checksums::default());
        transaction.write(&self.model, &keys, &self.events, &mut checksums).await?;
        for page in self.memos.chunks(PAGE) {
            insert(&mut transaction.lease, page).await?;
        }
        for (number, id) in self.commits.iter().filter(|(number, _)| *number < self.header.sequence)
        {
            let sql = "INSERT INTO changes VALUES ($1, $2, '', '', NULL)";
            run!(transaction.lease, |c| query(sql)
                .bind(number)
                .bind(id.to_string())
                .execute(c)
                .await
                .map(drop))?;
        }
        let sql = "UPDATE head SET store = $1, token_key = $2, epoch = epoch + 1, halted = NULL";
        let (store, key) = (self.header.store.to_string(), self.header.token_key.expose());
        run!(transaction.lease, |c| query(sql).bind(store).bind(key).execute(c).await.map(drop))?;
        transaction.commit_as(self.stamp(), &Logged::default(), None, checksums.digest()).await
    }
}

/// Fails if the database holds a store that may not be replaced, or a damaged one.
async fn examine(database: &Database, may_replace: bool) -> Result<(), Error> {
    let Some(mut store) = Reading::open(database).await? else { return Ok(()) };
    let examine = async {
        check_vacant(store.head(), may_replace)?;
        store.check_file().await?;
        store.read_whole(|_| Ok(())).await
    };
    let outcome = examine.await;
    store.close().await;
    outcome
}

fn check_vacant(head: &Head, may_replace: bool) -> Result<(), Error> {
    if may_replace || head.stamp.sequence == 0 { Ok(()) } else { Err(Error::Occupied) }
}

/// Returns the commits. Migration N makes format N.
async fn stage(
    lease: &mut Lease,
    mut reader: Reader<impl BufRead>,
    header: &Header,
    progress: impl Fn(u64, u64),
) -> Result<Vec<(i64, Uuid)>, Error> {
    migrate(lease, header.format).await?;
    let tables = tables(lease).await?;
    empty(lease, schema::of_records(&tables).map(String::as_str)).await?;
    let (mut rows, mut commits, mut read) = (Vec::<Row>::new(), Vec::new(), 0);
    loop {
        let entry = reader.read()?;
        let continues = matches!((&entry, rows.first()), (Some(Entry::Record(row)), Some(first))
            if row.table == first.table && rows.len() < PAGE);
        if !continues {
            read += rows.len() as u64;
            insert(lease, &std::mem::take(&mut rows)).await?;
            progress(read, header.records);
        }
        match entry {
            Some(Entry::Record(row)) if schema::of_records(&tables).any(|it| *it == row.table) => {
                rows.push(row);
            }
            Some(Entry::Event(event)) => {
                let sql = "INSERT INTO outbox (event) VALUES ($1)";
                run!(lease, |c| query(sql).bind(event.get()).execute(c).await.map(drop))?;
            }
            Some(Entry::Commits(all)) => commits = all,
            Some(_) => return Err(unusable("it holds something that its format does not have")),
            None => break,
        }
    }
    // A backup of format 2 could be taken from a store whose index hid some records.
    if read < header.records {
        return Err(unusable(format!("it has {read} of its store's {} records", header.records)));
    }
    run!(lease, |c| schema::first_head().execute(c).await.map(drop))?;
    migrate(lease, FORMAT).await.map(|()| commits)
}

async fn migrate(lease: &mut Lease, format: i64) -> Result<(), Error> {
    run!(lease, |c| Ok(migrations::sqlite().run_to(format, c).await?), |_never| Ok(()))
}

async fn empty(lease: &mut Lease, tables: impl Iterator<Item = &str>) -> Result<(), Error> {
    let sql = AssertSqlSafe(String::from_iter(tables.map(|table| format!("DELETE FROM {table};"))));
    run!(lease, |c| raw_sql(sql).execute(c).await.map(drop))
}

/// They are all of one table.
async fn insert(lease: &mut Lease, rows: &[Row]) -> Result<(), Error> {
    let Some(Row { table, .. }) = rows.first() else { return Ok(()) };
    let mut batch = Batch::default();
    rows.iter()
        .for_each(|row| batch.put(row.id.to_string(), &row.project, row.document.get().into()));
    batch.write(table, lease).await
}
