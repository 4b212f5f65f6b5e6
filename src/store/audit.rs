//! The log's line for each write: who changed what. The committer writes it, so it is there even
//! if the client has hung up.

use itertools::Itertools;
use uuid::Uuid;

use crate::model::{Key, Model};
use crate::types::RequestId;

/// More would make a line longer than journald keeps whole.
const KEYS_PER_LINE: usize = 500;

/// The request behind a write.
pub struct Origin {
    pub request: RequestId,
    pub user: String,
    pub project: String,
    /// Its method and path.
    pub call: String,
    /// The names of the attributes that it gives. Their values stay out of the log.
    pub attributes: String,
    /// Names the memo of its idempotency key, if it has one.
    pub memo: Option<Uuid>,
}

pub(super) struct Audit {
    pub origin: Origin,
    changes: Vec<(&'static str, Key)>,
}

impl Audit {
    pub fn new(origin: Origin, keys: &[Key], before: &Model, after: &Model) -> Self {
        let change = |&key: &Key| match (before.standard(key), after.standard(key)) {
            (None, None) => None,
            (None, Some(_)) => Some(("created", key)),
            (Some(_), Some(_)) => Some(("updated", key)),
            (Some(_), None) => Some(("deleted", key)),
        };
        Self { origin, changes: keys.iter().filter_map(change).sorted().collect() }
    }

    pub fn log_doubt(&self) {
        let Origin { request, user, project, call, .. } = &self.origin;
        tracing::warn!(id = %request, user, project, call, "may or may not have been committed");
    }

    pub fn log(&self, commit: i64) {
        let Origin { request, user, project, call, attributes, .. } = &self.origin;
        let attributes = Some(attributes).filter(|names| !names.is_empty());
        for line in self.changes.chunks(KEYS_PER_LINE) {
            let mut clauses = line.chunk_by(|a, b| a.0 == b.0).map(|alike| {
                format!("{} {}", alike[0].0, alike.iter().map(|(_, key)| key).format(" "))
            });
            let what = clauses.join(", ");
            tracing::info!(id = %request, user, project, call, attributes, commit, "{what}");
        }
    }
}
