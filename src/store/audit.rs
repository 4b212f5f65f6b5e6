//! The audit line that the server logs for each write: who changed what. The committer logs the
//! line, so it appears even if the client has hung up.

use std::fmt;

use itertools::Itertools;
use uuid::Uuid;

use crate::kinds::Port;
use crate::model::{Key, Model};
use crate::types::RequestId;

/// A line is ended at about this size, so that journald keeps it whole.
const BYTES_PER_LINE: usize = 24 << 10;
/// The most bytes that a change takes in a line, apart from its names.
const BYTES_PER_KEY: usize = 80;

/// The request behind a write.
#[derive(Clone)]
pub struct Origin {
    pub request: RequestId,
    pub user: String,
    pub user_name: Option<String>,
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
    changes: Vec<Change>,
    /// Each port that the write has failed to bind, with the reason.
    failed_bindings: Vec<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Change {
    verb: &'static str,
    key: Key,
    /// The resource's name, quoted, and its former name if that differs. Empty if it has neither.
    names: String,
}

impl Audit {
    pub fn new(origin: Origin, keys: &[Key], before: &Model, after: &Model) -> Self {
        let changes = keys.iter().filter_map(|&key| Change::of(key, before, after)).sorted();
        let ports = keys.iter().filter(|key| key.kind == Port::KIND);
        let failed_bindings = ports.filter_map(|key| {
            let port: &Port = after.get(key.id())?;
            let reason = port.binding.failure.as_ref()?;
            let is_new = before.get(port.id).is_none_or(|old| old.binding != port.binding);
            is_new.then(|| format!("{key} {:?}: {reason}", port.name))
        });
        Self { origin, changes: changes.collect(), failed_bindings: failed_bindings.collect() }
    }

    pub fn log_in_doubt(&self) {
        let Origin { request, user, user_name, project, call, .. } = &self.origin;
        tracing::warn!(id = %request, user, user_name, project, call, "may or may not have been committed");
    }

    pub fn log(&self, commit: i64) {
        let Origin { request, user, user_name, project, call, attributes, .. } = &self.origin;
        let attributes = Some(attributes).filter(|names| !names.is_empty());
        let mut bytes = 0;
        let lines = self.changes.iter().chunk_by(|change| {
            bytes += BYTES_PER_KEY + change.names.len();
            bytes / BYTES_PER_LINE
        });
        for (_, line) in &lines {
            let clauses = line.chunk_by(|change| change.verb);
            let clauses = clauses.into_iter();
            let what =
                clauses.map(|(verb, alike)| format!("{verb} {}", alike.format(" "))).join(", ");
            tracing::info!(id = %request, user, user_name, project, call, attributes, commit, "{what}");
        }
        for failure in &self.failed_bindings {
            tracing::warn!(id = %request, "cannot bind {failure}");
        }
    }
}

impl Change {
    fn of(key: Key, before: &Model, after: &Model) -> Option<Self> {
        let quoted =
            |name: &str| if name.is_empty() { String::new() } else { format!(" {name:?}") };
        let (verb, names) = match (before.label(key), after.label(key)) {
            (None, None) => return None,
            (None, Some(name)) => ("created", quoted(&name)),
            (Some(old), Some(new)) if old != new => ("updated", format!(" {new:?} (was {old:?})")),
            (Some(name), Some(_)) => ("updated", quoted(&name)),
            (Some(name), None) => ("deleted", quoted(&name)),
        };
        Some(Self { verb, key, names })
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.key, self.names)
    }
}
