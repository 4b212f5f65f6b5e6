use std::collections::BTreeSet;
use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use super::{Facet, Indexed, Pool, QosPolicy, Router, Standard, is_default};
use crate::types::{Id, Scalar, ip};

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

impl Indexed for Network {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        let mut facets = vec![(Facet::Name, (&self.name).into())];
        facets.extend(self.qos_policy.map(|policy| (Facet::QosPolicy, policy.into())));
        facets.extend(self.is_default.then_some((Facet::Default, Scalar::Null)));
        facets.extend(
            self.automatic_router.map(|_| (Facet::Automatic, (&self.standard.project).into())),
        );
        facets
    }

    fn claims(&self) -> Vec<(Pool, u128)> {
        let claim = |&address| (Pool::Strays(self.id), ip::number(address));
        self.foreign_addresses.iter().map(claim).collect()
    }
}
