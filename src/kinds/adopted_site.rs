//! The record that tracks the adoption of an oVirt site's existing OVN rows.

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

/// The state of an oVirt site's adoption. A site has one such record, whose OVN rows are those of
/// the drop group.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AdoptedSite {
    pub id: Id<AdoptedSite>,
    pub standard: Standard,
    /// Whether the site's rows in OVN carry nucleon's mark. Nothing is served until they do.
    pub is_adopted: bool,
    /// The port group that the site had for dropping what no rule allows.
    pub drop_group: Option<Uuid>,
    /// The report of what the import found.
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
