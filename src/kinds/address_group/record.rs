//! The stored record of an address group, and its indexes.

use std::borrow::Cow;
use std::collections::BTreeSet;

use ipnet::IpNet;
use serde::{Deserialize, Serialize};

use crate::model::{Record, Standard, indexes};
use crate::types::Id;

/// A named set of prefixes that a security group rule can refer to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AddressGroup {
    pub id: Id<AddressGroup>,
    pub standard: Standard,
    pub name: String,
    /// The group's prefixes, without host bits.
    pub addresses: BTreeSet<IpNet>,
}

impl Record for AddressGroup {
    const NAME: &str = "address_group";
    const PLURAL: &str = "address_groups";

    fn label(&self) -> Cow<'_, str> {
        Cow::from(&self.name)
    }
}

indexes!(AddressGroup {
    BY_NAME: |group| [&group.name];
});
