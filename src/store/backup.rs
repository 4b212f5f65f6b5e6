//! Writes a backup of the store as of one commit, while servers go on writing.

use std::io::Write;

use serde_json::value::RawValue;

use super::archive::{Document, Entry, Header, Writer};
use super::backend::Row;
use super::{Error, Head, ReadOnlyStore, damaged, schema};
use crate::ovn::guard::Stamp;
use crate::types::Time;

impl ReadOnlyStore {
    /// Writes a backup to `out`. `progress` receives the number of records written, and the total.
    pub async fn back_up(self, out: impl Write, progress: impl Fn(u64, u64)) -> Result<(), Error> {
        let mut transaction = self.transaction;
        let (mut records, mut written) = (0, 0);
        for table in schema::document_tables(&mut transaction.session).await? {
            records += transaction.session.count_rows(table).await?;
        }
        let Head { stamp: Stamp { store, sequence, commit }, token_key, format, .. } =
            transaction.head.clone();
        let header =
            Header { format, taken_at: Time::now(), records, store, sequence, commit, token_key };
        let mut writer = Writer::new(out);
        writer.write(&Entry::NucleonBackup(header))?;
        let write = |table, row| {
            written += 1;
            progress(written, records);
            writer.write(&Entry::Record(archived(table, row)?))
        };
        transaction.read_documents(write).await?;
        for event in transaction.session.all_events().await? {
            let event = RawValue::from_string(event).map_err(damaged("outbox"))?;
            writer.write(&Entry::Event(event))?;
        }
        writer.write(&Entry::Commits(transaction.session.commit_ids().await?))?;
        writer.finish()
    }
}

fn archived(table: &str, Row { kind, id, project, document }: Row) -> Result<Document, Error> {
    let name = kind.as_deref().unwrap_or(table);
    let document = RawValue::from_string(document).map_err(damaged(format_args!("{name} {id}")))?;
    let id = id.parse().map_err(damaged(name))?;
    Ok(Document { table: table.into(), kind, id, project, document })
}
