//! The stored record of a network, and its indexes.

use std::borrow::Cow;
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
    /// Addresses that other systems' rows in OVN use on this network. They are never allocated.
    #[serde(default, skip_serializing_if = "is_default")]
    pub foreign_addresses: BTreeSet<IpAddr>,
    /// This is the default external network, which every auto-allocated topology uses.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_default: bool,
    /// The router of the project's auto-allocated topology, if this is that topology's network.
    #[serde(default, skip_serializing_if = "is_default")]
    pub automatic_router: Option<Id<Router>>,
    /// Guests' own VLAN tags pass through the network.
    #[serde(default, skip_serializing_if = "is_default")]
    pub vlan_transparent: bool,
    /// QinQ: guests' VLAN tags pass through, inside the network's own 802.1ad tag.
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

    fn label(&self) -> Cow<'_, str> {
        Cow::from(&self.name)
    }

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
    /// The project of a network that belongs to an auto-allocated topology.
    BY_AUTOMATIC_PROJECT: |network| network.automatic_router.map(|_| &network.standard.project);
});

impl Network {
    /// The addresses in use on the network that none of its subnets allocated: foreign addresses,
    /// and ports' addresses that belong to no subnet.
    pub fn stray_address_pool(id: Id<Self>) -> Pool {
        Pool::new(Self::KIND, id)
    }
}
