//! The text that a commit stores for its records. Writing it out takes much of a large commit's
//! time, so a large write has it made before its turn.

use std::collections::BTreeSet;

use super::backend::Row;
use super::digest::checksum;
use super::{Error, damaged, history};
use crate::model::{Key, Model};

/// A changed record's row and checksum. A deleted record has neither.
pub type Document = (Key, Option<(Row, i64)>);

pub struct Documents {
    /// The changed records, in the order of their keys.
    pub changed: Vec<Document>,
    /// The records as they were, for the change log.
    pub replaced: String,
}

impl Documents {
    pub fn new(keys: &BTreeSet<Key>, [before, after]: [&Model; 2]) -> Result<Self, Error> {
        let changed = keys.iter().map(|&key| document(key, after)).collect::<Result<_, _>>()?;
        Ok(Self { changed, replaced: history::replaced_records(keys, before)? })
    }
}

pub fn document(key: Key, model: &Model) -> Result<Document, Error> {
    let stored = model.document(key).map_err(damaged(key))?.map(|(project, document)| {
        let (kind, id) = (key.kind.name(), key.uuid.to_string());
        let checksum = checksum(kind, &id, &document);
        (Row { kind: Some(kind.into()), id, project: project.into(), document }, checksum)
    });
    Ok((key, stored))
}
