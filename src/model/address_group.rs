use std::collections::BTreeSet;

use ipnet::IpNet;
use serde::{Deserialize, Serialize};

use super::{Facet, Indexed, Standard};
use crate::types::{Id, Scalar};

/// Prefixes that a security group rule can name as one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AddressGroup {
    pub id: Id<AddressGroup>,
    pub standard: Standard,
    pub name: String,
    /// With no host bits.
    pub addresses: BTreeSet<IpNet>,
}

impl Indexed for AddressGroup {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        vec![(Facet::Name, (&self.name).into())]
    }
}
