//! The audit line that the server logs for each write: who changed what. The committer logs the
//! line, so it appears even if the client has hung up.

use itertools::Itertools;
use uuid::Uuid;

use crate::model::{Key, Model};
use crate::types::RequestId;

/// With more keys than this, a line would be longer than journald keeps whole.
const KEYS_PER_LINE: usize = 500;

/// The request behind a write.
#[derive(Clone)]
pub struct Origin {
    pub request: RequestId,
    pub user: String,
    pub project: String,
    /// The request's method and path.
    pub call: String,
    /// The names of the attributes in the request. Their values stay out of the log.
    pub attributes: String,
    /// The id under which the reply is stored, if the request has an idempotency key.
    pub reply_id: Option<Uuid>,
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

    pub fn log_in_doubt(&self) {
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
