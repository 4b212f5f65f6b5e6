//! The file format of a backup: lines of JSON, which are the same for every database.
//!
//! A header comes first. Then come the records and idempotent replies, the events of the outbox and
//! the commits of the change log, and last the SHA-256 of all those lines. Documents are kept as
//! the store had them, so the store's migrations also upgrade an old backup.

use std::io::{BufRead, Read, Write};

use openssl::sha::Sha256;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use uuid::Uuid;

use super::Error;
use crate::types::{Secret, Time};

/// The limit on the length of a line is far above the size of the largest record.
const MAX_LINE_BYTES: u64 = 256 << 20;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    NucleonBackup(Header),
    Record(Document),
    Event(Box<RawValue>),
    /// The sequence number and id of each commit in the log. The restore guard needs them.
    Commits(Vec<(i64, Uuid)>),
    Sha256(String),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Header {
    pub format: i64,
    pub taken_at: Time,
    pub records: u64,
    pub store: Uuid,
    pub sequence: i64,
    pub commit: Uuid,
    pub token_key: Secret,
}

/// One row of a table of documents.
#[derive(Serialize, Deserialize)]
pub struct Document {
    pub table: String,
    /// The name of the record's kind. Only the table `records` has that column.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    pub id: Uuid,
    pub project: String,
    pub document: Box<RawValue>,
}

pub struct Writer<W> {
    out: W,
    digest: Sha256,
}

impl<W: Write> Writer<W> {
    pub fn new(out: W) -> Self {
        Self { out, digest: Sha256::new() }
    }

    pub fn write(&mut self, entry: &Entry) -> Result<(), Error> {
        // JSON can have a line break only between its tokens, where a space means the same.
        let line = serde_json::to_string(entry).map_err(unusable)?.replace(['\r', '\n'], " ");
        self.digest.update(line.as_bytes());
        Ok(writeln!(self.out, "{line}")?)
    }

    pub fn finish(mut self) -> Result<(), Error> {
        self.write(&Entry::Sha256(hex(&self.digest)))?;
        Ok(self.out.flush()?)
    }
}

pub struct Reader<R> {
    input: R,
    digest: Sha256,
    lines: usize,
}

impl<R: BufRead> Reader<R> {
    pub fn open(input: R) -> Result<(Self, Header), Error> {
        let mut reader = Self { input, digest: Sha256::new(), lines: 0 };
        let is_gzip = reader.input.fill_buf()?.starts_with(&[0x1f, 0x8b]);
        match reader.read() {
            Ok(Some(Entry::NucleonBackup(header))) => Ok((reader, header)),
            Err(error @ Error::Io(_)) => Err(error),
            _ if is_gzip => Err(unusable("it is compressed; try `zcat FILE | nucleon restore -`")),
            _ => Err(unusable("`nucleon backup` did not write it")),
        }
    }

    /// Reads the next entry. Returns `None` only at the end of a backup whose checksum is right.
    pub fn read(&mut self) -> Result<Option<Entry>, Error> {
        let line = self.line()?.ok_or_else(|| unusable("its end is missing"))?;
        let entry = serde_json::from_slice(&line)
            .map_err(|_| unusable(format_args!("line {} is damaged", self.lines)))?;
        match entry {
            Entry::Sha256(sum) if sum != hex(&self.digest) => {
                Err(unusable("its checksum is wrong"))
            }
            Entry::Sha256(_) if self.line()?.is_some() => Err(unusable("it goes on past its end")),
            Entry::Sha256(_) => Ok(None),
            entry => {
                self.digest.update(&line);
                Ok(Some(entry))
            }
        }
    }

    /// Reads the next line that is not blank. A byte order mark and surrounding white space, which
    /// an editor or a transfer may have added, are left out.
    fn line(&mut self) -> Result<Option<Vec<u8>>, Error> {
        loop {
            let mut line = Vec::new();
            if self.input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? == 0 {
                return Ok(None);
            }
            self.lines += 1;
            match line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii() {
                [] => {}
                text => return Ok(Some(text.into())),
            }
        }
    }
}

pub fn unusable(reason: impl ToString) -> Error {
    Error::Backup(reason.to_string())
}

fn hex(digest: &Sha256) -> String {
    digest.clone().finish().map(|byte| format!("{byte:02x}")).concat()
}
