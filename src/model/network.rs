use std::collections::BTreeSet;
use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use super::{Facet, Indexed, Pool, Standard};
use crate::types::{Id, Scalar, ip, words};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Network {
    pub id: Id<Network>,
    pub standard: Standard,
    pub name: String,
    pub admin_state_up: bool,
    pub shared: bool,
    pub external: bool,
    pub port_security_enabled: bool,
    pub mtu: u32,
    pub dns_domain: String,
    pub segment: Segment,
    /// Those that other systems' rows use there.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub foreign_addresses: BTreeSet<IpAddr>,
}

words! {
    pub enum NetworkType {
        Geneve = "geneve",
        Flat = "flat",
        Vlan = "vlan",
    }
}

/// What carries a network's frames between hosts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Segment {
    pub id: Id<Segment>,
    pub network_type: NetworkType,
    /// Set for flat and VLAN segments.
    pub physical_network: Option<String>,
    /// Set for geneve and VLAN segments.
    pub segmentation_id: Option<u32>,
}

impl Segment {
    pub fn pool(&self) -> Pool {
        self.physical_network.as_deref().map_or(Pool::Tunnels, |name| Pool::Vlans(name.into()))
    }

    /// Its number in [`Self::pool`].
    pub fn number(&self) -> u128 {
        self.segmentation_id.unwrap_or(0).into()
    }
}

impl Indexed for Network {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        vec![(Facet::Name, (&self.name).into())]
    }

    fn claims(&self) -> Vec<(Pool, u128)> {
        let foreign = self
            .foreign_addresses
            .iter()
            .map(|&address| (Pool::Strays(self.id), ip::number(address)));
        foreign.chain([(self.segment.pool(), self.segment.number())]).collect()
    }
}
