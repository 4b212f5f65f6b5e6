//! The stored record of a subnet pool, and its indexes.

use std::borrow::Cow;

use ipnet::IpNet;
use serde::{Deserialize, Serialize};

use crate::kinds::AddressScope;
use crate::model::{OnDelete, Record, Reference, Standard, indexes, is_default};
use crate::types::Id;
use crate::types::ip::Family;

/// A set of prefixes from which subnets are allocated, so that no two subnets overlap.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SubnetPool {
    pub id: Id<SubnetPool>,
    pub standard: Standard,
    pub name: String,
    /// The pool's prefixes: sorted, merged, and all of `family`.
    pub prefixes: Vec<IpNet>,
    pub family: Family,
    pub min_prefixlen: u8,
    pub default_prefixlen: u8,
    pub max_prefixlen: u8,
    /// How much one project may take: IPv4 addresses, or /64s.
    pub default_quota: Option<u32>,
    pub is_default: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub scope: Option<Id<AddressScope>>,
}

impl Record for SubnetPool {
    const NAME: &str = "subnetpool";
    const PLURAL: &str = "subnetpools";

    fn label(&self) -> Cow<'_, str> {
        Cow::from(&self.name)
    }
}

indexes!(SubnetPool {
    BY_NAME: |pool| [&pool.name];
    BY_ADDRESS_SCOPE: |pool| [pool.scope]
        => refers_to(Reference::to::<AddressScope>(OnDelete::Refuse));
});
