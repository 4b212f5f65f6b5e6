//! What is stored of a network, and how it is looked up.

use std::collections::BTreeSet;
use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use crate::kinds::{QosPolicy, Router};
use crate::model::{OnDelete, Pool, Record, Reference, Standard, indexes, is_default};
use crate::types::{Id, ip};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Network {
    pub id: Id<Network>,
    pub standard: Standard,
    pub name: String,
    pub admin_state_up: bool,
    pub external: bool,
    pub port_security_enabled: bool,
    pub mtu: u32,
    pub dns_domain: String,
    /// Those that other systems' rows use there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub foreign_addresses: BTreeSet<IpAddr>,
    /// It is the way out of each automatic topology.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_default: bool,
    /// Set if it is its project's automatic topology, which has this router.
    #[serde(default, skip_serializing_if = "is_default")]
    pub automatic_router: Option<Id<Router>>,
    /// Guests' own VLAN tags pass through it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub vlan_transparent: bool,
    /// They do, and its own tag is an 802.1ad one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub qinq: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub zone_hints: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub qos_policy: Option<Id<QosPolicy>>,
}

impl Record for Network {
    const NAME: &str = "network";
    const PLURAL: &str = "networks";

    fn allocations(&self) -> Vec<(Pool, u128)> {
        let pool = Self::stray_address_pool(self.id);
        self.foreign_addresses.iter().map(|&address| (pool.clone(), ip::number(address))).collect()
    }
}

indexes!(Network {
    BY_NAME: |network| [&network.name];
    BY_QOS_POLICY: |network| network.qos_policy
        => refers_to(Reference::to::<QosPolicy>(OnDelete::Refuse));
    /// True for the default external network.
    BY_IS_DEFAULT: |network| network.is_default.then_some(true);
    /// The project whose automatic topology the network is.
    BY_AUTOMATIC_PROJECT: |network| network.automatic_router.map(|_| &network.standard.project);
});

impl Network {
    /// The addresses in use on the network that none of its subnets gave out.
    pub fn stray_address_pool(id: Id<Self>) -> Pool {
        Pool::new(Self::KIND, id)
    }
}
