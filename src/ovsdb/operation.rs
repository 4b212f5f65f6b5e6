//! The operations of a transaction (RFC 7047, section 5.2), and its outcome.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::Datum;

/// A clause of a `where`: a column, a comparison and a value.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Condition(pub &'static str, pub &'static str, pub Datum);

impl Condition {
    /// Matches a row by its UUID, which is the only look-up that the server answers without a scan.
    pub fn row(uuid: Uuid) -> Self {
        Self("_uuid", "==", uuid.into())
    }
}

/// A change within a column: the column, a mutator and a value.
#[derive(Clone, Debug, Serialize)]
pub struct Mutation(pub &'static str, pub &'static str, pub Datum);

impl Mutation {
    /// Sets one key of a map. `insert` alone would keep an old value.
    pub fn set_key(column: &'static str, key: &str, value: &str) -> Vec<Self> {
        vec![Self(column, "delete", key.into()), Self(column, "insert", Datum::map([(key, value)]))]
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "op", rename_all = "lowercase")]
pub enum Operation {
    /// Inserts a row. The client chooses the UUID, so a transaction that runs twice makes one row.
    Insert {
        table: &'static str,
        uuid: Uuid,
        row: BTreeMap<&'static str, Datum>,
    },
    Update {
        table: &'static str,
        r#where: Vec<Condition>,
        row: BTreeMap<&'static str, Datum>,
    },
    Mutate {
        table: &'static str,
        r#where: Vec<Condition>,
        mutations: Vec<Mutation>,
    },
    Delete {
        table: &'static str,
        r#where: Vec<Condition>,
    },
    /// A comment that the server keeps with the transaction, for `ovsdb-tool show-log`.
    Comment {
        comment: String,
    },
    Assert {
        lock: &'static str,
    },
    Wait {
        table: &'static str,
        r#where: Vec<Condition>,
        timeout: u8,
        columns: [(); 0],
        until: &'static str,
        rows: [(); 0],
    },
}

impl Operation {
    pub fn mutate(table: &'static str, uuid: Uuid, mutations: Vec<Mutation>) -> Self {
        Self::Mutate { table, r#where: vec![Condition::row(uuid)], mutations }
    }

    /// Fails the transaction at once, with `timed out`, unless a row meets every condition.
    pub fn require(table: &'static str, r#where: Vec<Condition>) -> Self {
        Self::Wait { table, r#where, timeout: 0, columns: [], until: "!=", rows: [] }
    }

    /// Fails the transaction at once, with `timed out`, if any row meets every condition.
    pub fn forbid(table: &'static str, r#where: Vec<Condition>) -> Self {
        Self::Wait { table, r#where, timeout: 0, columns: [], until: "==", rows: [] }
    }
}

/// Why a transaction did not commit.
#[derive(Debug, thiserror::Error)]
#[error("{error}: {details}")]
pub struct TransactionError {
    /// The index of the operation that failed. The index is past the last operation if the commit
    /// itself failed.
    pub index: usize,
    pub error: String,
    pub details: String,
}

/// One element of a transaction's result.
#[derive(Deserialize)]
pub(super) struct Outcome {
    error: Option<String>,
    #[serde(default)]
    details: String,
}

impl TransactionError {
    /// Finds the first error in a transaction's results. Errors arrive inside a successful reply,
    /// after results that look normal.
    pub(super) fn find(outcomes: Vec<Option<Outcome>>) -> Option<Self> {
        outcomes.into_iter().enumerate().find_map(|(index, outcome)| {
            let Outcome { error, details } = outcome?;
            Some(Self { index, error: error?, details })
        })
    }

    /// Whether the server takes no writes at all.
    pub fn is_read_only(&self) -> bool {
        self.error == "not allowed"
    }

    /// Whether the transaction failed only because the client's view of the database was out of
    /// date, so that a transaction planned afresh may succeed.
    pub fn is_stale(&self) -> bool {
        matches!(self.error.as_str(), "timed out" | "duplicate uuid")
    }

    /// Whether the transaction's rows caused the error, rather than a server that cannot write at
    /// all.
    pub fn concerns_rows(&self) -> bool {
        !matches!(
            self.error.as_str(),
            "cluster error" | "I/O error" | "not allowed" | "permission error" | "not owner"
        )
    }
}
