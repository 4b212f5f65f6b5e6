//! What is stored of an address group, and how it is looked up.

use std::collections::BTreeSet;

use ipnet::IpNet;
use serde::{Deserialize, Serialize};

use crate::model::{Record, Standard, indexes};
use crate::types::Id;

/// Prefixes that a security group rule can name as one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AddressGroup {
    pub id: Id<AddressGroup>,
    pub standard: Standard,
    pub name: String,
    /// With no host bits.
    pub addresses: BTreeSet<IpNet>,
}

impl Record for AddressGroup {
    const NAME: &str = "address_group";
    const PLURAL: &str = "address_groups";
}

indexes!(AddressGroup {
    BY_NAME: |group| [&group.name];
});
