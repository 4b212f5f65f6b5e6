use serde::{Deserialize, Serialize};

use super::{Facet, Indexed, Model, Network, Pool, Port, Standard};
use crate::types::{Id, Scalar, words};

/// What carries a network's frames between hosts. A routed network has one for each rack or
/// site, each with subnets of its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Segment {
    pub id: Id<Segment>,
    pub standard: Standard,
    #[serde(default)]
    pub name: Option<String>,
    pub network_id: Id<Network>,
    /// Orders a network's segments by age.
    #[serde(default)]
    pub position: u32,
    pub network_type: NetworkType,
    /// Set for flat and VLAN segments.
    pub physical_network: Option<String>,
    /// Set for geneve and VLAN segments.
    pub segmentation_id: Option<u32>,
}

words! {
    pub enum NetworkType {
        Geneve = "geneve",
        Flat = "flat",
        Vlan = "vlan",
        /// It has no id and no physical network. OVN tunnels it between hosts all the same.
        Local = "local",
    }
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

impl Model {
    /// Oldest first.
    pub fn segments_of(&self, network: Id<Network>) -> Vec<&Segment> {
        let mut segments = Vec::from_iter(self.segments.with(Facet::Network, network));
        segments.sort_by_key(|segment| segment.position);
        segments
    }

    /// The segments on which a port's addresses work: that of its subnets, or else any.
    pub fn segments_for(&self, port: &Port) -> Vec<&Segment> {
        match self.addresses_of(port).find_map(|(_, subnet)| self.get(subnet.segment?)) {
            Some(segment) => vec![segment],
            None => self.segments_of(port.network_id),
        }
    }

    /// Whether a network's frames travel on a physical network, and not in tunnels.
    pub fn is_physical(&self, network: Id<Network>) -> bool {
        let mut segments = self.segments.with(Facet::Network, network);
        segments.any(|segment| segment.physical_network.is_some())
    }
}

impl Indexed for Segment {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        vec![(Facet::Network, self.network_id.into())]
    }

    fn claims(&self) -> Vec<(Pool, u128)> {
        Vec::from_iter(
            (self.network_type != NetworkType::Local).then(|| (self.pool(), self.number())),
        )
    }
}
