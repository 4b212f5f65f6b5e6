//! The stored record of a user, and its indexes.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::kinds::Project;
use crate::model::{Record, Standard, indexes, is_default};
use crate::policy::Role;
use crate::types::{Id, Secret, Time};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct User {
    pub id: Id<User>,
    pub standard: Standard,
    pub name: String,
    pub password_hash: Secret,
    /// The number of password changes. A token is valid only for the number at which it was issued.
    pub generation: u32,
    /// The id and the expiry of each token that was revoked before its time.
    #[serde(default, skip_serializing_if = "is_default")]
    pub revoked_tokens: BTreeMap<Uuid, Time>,
    pub roles: BTreeMap<Id<Project>, BTreeSet<Role>>,
}

impl Record for User {
    const NAME: &str = "user";
    const PLURAL: &str = "users";

    fn label(&self) -> Cow<'_, str> {
        Cow::from(&self.name)
    }
}

indexes!(User {
    BY_NAME: |user| [&user.name];
});

impl User {
    pub fn public_id(&self) -> String {
        self.id.uuid().simple().to_string()
    }
}
