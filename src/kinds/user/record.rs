//! The stored record of a user, and its indexes.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::kinds::Project;
use crate::model::{Record, Standard, indexes};
use crate::policy::Role;
use crate::types::{Id, Secret};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct User {
    pub id: Id<User>,
    pub standard: Standard,
    pub name: String,
    pub password_hash: Secret,
    /// The number of password changes. A token is valid only for the number at which it was issued.
    pub generation: u32,
    pub roles: BTreeMap<Id<Project>, BTreeSet<Role>>,
}

impl Record for User {
    const NAME: &str = "user";
    const PLURAL: &str = "users";
}

indexes!(User {
    BY_NAME: |user| [&user.name];
});

impl User {
    pub fn public_id(&self) -> String {
        self.id.uuid().simple().to_string()
    }
}
