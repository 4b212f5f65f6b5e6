//! Sorts a commit's changes by the projects that could see them. That is done once for each commit,
//! so a watch costs next to nothing while other projects write.

use std::collections::{BTreeSet, HashMap};

use itertools::{Either, Itertools};

use super::with_neighbours;
use crate::kinds;
use crate::model::{Key, Model};
use crate::policy::Caller;
use crate::rest::Scope;

/// The records that a commit may have changed for some caller. Each list is in order.
#[derive(Default)]
pub struct ByProject {
    all: Vec<Key>,
    /// The records that any project may be able to see.
    public: Vec<Key>,
    private: HashMap<String, Vec<Key>>,
}

impl ByProject {
    pub fn new(keys: &BTreeSet<Key>, models: [&Model; 2]) -> Self {
        let mut sorted = Self::default();
        for key in with_neighbours(keys, models) {
            let Some(watchable) = kinds::watchable(key.kind) else { continue };
            sorted.all.push(key);
            for scope in models.into_iter().filter_map(|model| (watchable.scope)(model, key)) {
                match scope {
                    Scope::Anyone => sorted.public.push(key),
                    Scope::Projects(projects) => {
                        for project in projects.into_iter().flatten() {
                            sorted.private.entry(project.into()).or_default().push(key);
                        }
                    }
                }
            }
        }
        sorted
    }

    /// The records that could be in a caller's scope, before the commit or after it, in order.
    pub fn in_scope_of(&self, caller: &Caller) -> impl Iterator<Item = Key> + use<'_> {
        if caller.sees_all_projects() {
            return Either::Left(self.all.iter().copied());
        }
        let own = self.private.get(&caller.project).into_iter().flatten();
        Either::Right(own.merge(&self.public).copied().dedup())
    }
}
