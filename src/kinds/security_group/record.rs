//! The stored record of a security group, and its indexes.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::model::{Model, Record, Standard, indexes};
use crate::types::Id;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SecurityGroup {
    pub id: Id<SecurityGroup>,
    pub standard: Standard,
    pub name: String,
    pub stateful: bool,
    /// Whether the project's ports get this group when they name no group.
    pub is_default: bool,
}

impl Record for SecurityGroup {
    const NAME: &str = "security_group";
    const PLURAL: &str = "security_groups";

    fn label(&self) -> Cow<'_, str> {
        Cow::from(&self.name)
    }
}

indexes!(SecurityGroup {
    BY_NAME: |group| [&group.name];
    /// The project whose default group this is.
    BY_DEFAULT_OF_PROJECT: |group| group.is_default.then_some(&group.standard.project);
});

impl Model {
    pub fn default_group(&self, project: &str) -> Option<Id<SecurityGroup>> {
        self.with(SecurityGroup::BY_DEFAULT_OF_PROJECT, project).next().map(|group| group.id)
    }
}
