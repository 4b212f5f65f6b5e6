//! How far OVN has caught up with the store, as the worker announces it to every server.

use serde::{Deserialize, Serialize};

/// The commits that are in OVN. A small commit does not wait for an earlier large one, so they need
/// not be consecutive. The default says that none is known to be there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Applied {
    /// The sequence number after the last commit that the writer has seen.
    pub next: i64,
    /// The first and last number of each run of earlier commits that are still being written.
    pub unfinished: Vec<(i64, i64)>,
    /// The first commit that has rows which were put off, because no packet waits for them.
    pub first_deferred: Option<i64>,
}

/// What a write's reply waits for.
#[derive(Clone, Copy)]
pub enum Extent {
    /// The rows of the write's own commit, except deferred ones.
    OwnCommit,
    /// The same for every earlier commit too.
    EarlierCommits,
    /// Every row of all those commits.
    DeferredRows,
}

impl Applied {
    pub fn includes(&self, sequence: i64, extent: Extent) -> bool {
        let is_unfinished = |&(first, last): &(i64, i64)| (first..=last).contains(&sequence);
        match extent {
            Extent::OwnCommit => sequence < self.next && !self.unfinished.iter().any(is_unfinished),
            Extent::EarlierCommits => sequence < self.first_missing(),
            Extent::DeferredRows => {
                sequence < self.first_missing().min(self.first_deferred.unwrap_or(i64::MAX))
            }
        }
    }

    /// The first commit that is not in OVN, leaving aside deferred rows.
    pub fn first_missing(&self) -> i64 {
        self.unfinished.iter().map(|&(first, _)| first).fold(self.next, i64::min)
    }

    pub(super) fn to_json(&self) -> String {
        serde_json::json!(self).to_string()
    }

    pub(super) fn from_json(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok()
    }
}
