//! The projects of the built-in identity service.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::kinds::Declaration;
use crate::model::{Record, Standard, indexes};
use crate::ovn::Rendering;
use crate::types::Id;

pub const DECLARATION: Declaration<Project> = Declaration {
    operations: None,
    watch: None,
    quotas: &[],
    extensions: &[],
    rendering: Rendering::NONE,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Project {
    pub id: Id<Project>,
    pub standard: Standard,
    pub name: String,
}

impl Record for Project {
    const NAME: &str = "project";
    const PLURAL: &str = "projects";

    fn label(&self) -> Cow<'_, str> {
        Cow::from(&self.name)
    }
}

indexes!(Project {
    BY_NAME: |project| [&project.name];
});

impl Project {
    /// The id as Keystone writes it, and as resources carry it: without dashes.
    pub fn public_id(&self) -> String {
        self.id.uuid().simple().to_string()
    }
}
