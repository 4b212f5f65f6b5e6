//! Writes a backup, while servers go on writing: it is the store as of one commit.

use std::io::Write;

use itertools::Itertools;
use serde_json::value::RawValue;
use sqlx::{AssertSqlSafe, query_as, query_scalar};

use super::archive::{Entry, Header, Row, Writer};
use super::digest::{Digest, checksum};
use super::line::{Connection, run};
use super::transaction::PAGE;
use super::{Error, Head, Reading, damaged, memos, schema};
use crate::ovn::guard::Stamp;
use crate::types::Time;

impl Reading {
    /// `progress` hears how many records are written, and of how many.
    pub async fn back_up(
        mut self,
        out: impl Write,
        progress: impl Fn(u64, u64),
    ) -> Result<(), Error> {
        let (mut records, mut written) = (0, 0);
        for table in schema::of_records(&self.tables) {
            let sql = AssertSqlSafe(format!("SELECT count(*) FROM {table}"));
            let count: i64 =
                run!(self.transaction.lease, |c| query_scalar(sql).fetch_one(c).await)?;
            records += count.unsigned_abs();
        }
        let Head { stamp: Stamp { store, sequence, commit }, token_key, format, .. } =
            self.head().clone();
        let header =
            Header { format, taken_at: Time::now(), records, store, sequence, commit, token_key };
        let mut writer = Writer::new(out);
        writer.write(&Entry::NucleonBackup(header))?;
        self.read_whole(|page| {
            written += page.len() as u64;
            page.into_iter().try_for_each(|row| writer.write(&Entry::Record(row)))?;
            progress(written, records);
            Ok(())
        })
        .await?;
        for event in self.events().await? {
            writer
                .write(&Entry::Event(RawValue::from_string(event).map_err(damaged("outbox"))?))?;
        }
        let sql = "SELECT sequence, commit_id FROM changes ORDER BY sequence";
        let commits: Vec<(i64, String)> =
            run!(self.transaction.lease, |c| query_as(sql).fetch_all(c).await)?;
        let commits = commits.into_iter().map(|(number, id)| id.parse().map(|id| (number, id)));
        writer.write(&Entry::Commits(
            commits.collect::<Result<_, _>>().map_err(damaged("change log"))?,
        ))?;
        writer.finish()
    }

    /// Gives `take` each page of each table of documents, and fails if the records were not all
    /// as they were written. It needs no Model, so it serves for a store of any format.
    pub(super) async fn read_whole(
        &mut self,
        mut take: impl FnMut(Vec<Row>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut digest = Digest::default();
        for table in schema::of_records(&self.tables).cloned().sorted() {
            let mut after = String::new();
            loop {
                let page = self.page(&table, after.clone()).await?;
                match page.last().map(|row| row.id.to_string()) {
                    Some(last) if last > after => after = last,
                    _ => break,
                }
                for Row { id, document, .. } in page.iter().filter(|_| table != memos::TABLE) {
                    digest = digest.plus(checksum(&table, &id.to_string(), document.get()));
                }
                take(page)?;
            }
        }
        digest.verify(self.transaction.written_digest().await?)
    }

    pub(super) async fn page(&mut self, table: &str, after: String) -> Result<Vec<Row>, Error> {
        // A memo may have megabytes.
        let size = if table == memos::TABLE { 50 } else { PAGE };
        let sql = AssertSqlSafe(format!(
            "SELECT id, project, document FROM {table} WHERE id > $1 ORDER BY id LIMIT {size}"
        ));
        let rows: Vec<(String, String, String)> =
            run!(self.transaction.lease, |c| query_as(sql).bind(after).fetch_all(c).await)?;
        let row = |(id, project, document): (String, _, _)| {
            let document =
                RawValue::from_string(document).map_err(damaged(format!("{table} {id}")))?;
            Ok(Row {
                table: table.into(),
                id: id.parse().map_err(damaged(table))?,
                project,
                document,
            })
        };
        rows.into_iter().map(row).collect()
    }
}
