//! The one record by which an oVirt site remembers that its rows were adopted.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::kinds::Declaration;
use crate::model::{Model, Record, Standard, indexes};
use crate::ovn::Rendering;
use crate::types::Id;

pub const DECLARATION: Declaration<AdoptedSite> = Declaration {
    operations: None,
    watch: None,
    quotas: &[],
    extensions: &[],
    rendering: Rendering::NONE,
};

/// An oVirt site's one record of its adoption. Its own rows are those of the drop group.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AdoptedSite {
    pub id: Id<AdoptedSite>,
    pub standard: Standard,
    /// The rows in OVN carry our mark. Until then nothing is served.
    pub is_adopted: bool,
    /// The port group that the site had for dropping what no rule allows.
    pub drop_group: Option<Uuid>,
    /// What the import found.
    pub report: String,
}

impl Record for AdoptedSite {
    const NAME: &str = "estate";
    const PLURAL: &str = "estates";
}

indexes!(AdoptedSite {});

impl AdoptedSite {
    pub const ID: Id<Self> = Id::new(Uuid::nil());
}

impl Model {
    pub fn adopted_site(&self) -> Option<&AdoptedSite> {
        self.get(AdoptedSite::ID)
    }

    pub fn is_adopted(&self) -> bool {
        self.adopted_site().is_some_and(|adopted_site| adopted_site.is_adopted)
    }
}
