use serde::{Deserialize, Serialize};

use super::{Facet, Indexed, Pool, Standard};
use crate::types::{Id, Scalar, words};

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
        vec![(self.segment.pool(), self.segment.number())]
    }
}
