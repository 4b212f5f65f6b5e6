//! The stored record of a segment, and its indexes.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::kinds::{Network, Port};
use crate::model::{Chassis, Model, OnDelete, Pool, Record, Reference, Shown, Standard, indexes};
use crate::types::{Id, NetworkType};

/// What carries a network's frames between hosts. A routed network has a segment for each rack or
/// site, and each segment has subnets of its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Segment {
    pub id: Id<Segment>,
    pub standard: Standard,
    #[serde(default)]
    pub name: Option<String>,
    pub network_id: Id<Network>,
    /// The segment's place among its network's segments, oldest first.
    #[serde(default)]
    pub position: u32,
    pub network_type: NetworkType,
    /// The physical network of a flat or VLAN segment.
    pub physical_network: Option<String>,
    /// The tunnel id of a Geneve or VXLAN segment, or the VLAN id of a VLAN segment.
    pub segmentation_id: Option<u32>,
}

impl Record for Segment {
    const NAME: &str = "segment";
    const PLURAL: &str = "segments";

    fn label(&self) -> Cow<'_, str> {
        self.name.as_deref().unwrap_or_default().into()
    }

    fn allocations(&self) -> Vec<(Pool, u128)> {
        let has_id = self.network_type != NetworkType::Local;
        Vec::from_iter(has_id.then(|| (self.pool(), self.number())))
    }
}

indexes!(Segment {
    BY_NETWORK: |segment| [segment.network_id]
        => refers_to(
            Reference::to::<Network>(OnDelete::Cascade)
                .shown(Shown::AS_PART).shown(Shown::IN_ROWS)
        );
    BY_FLAT: |segment| (segment.network_type == NetworkType::Flat).then_some(true);
    BY_SEGMENTATION_ID: |segment| segment.segmentation_id;
});

impl Segment {
    pub fn pool(&self) -> Pool {
        Self::pool_of(self.network_type, self.physical_network.as_deref())
    }

    /// The pool of a physical network's VLAN ids, in which 0 stands for its one flat network. With
    /// no physical network, the pool of a tunnel type's ids.
    pub fn pool_of(network_type: NetworkType, physical_network: Option<&str>) -> Pool {
        match physical_network {
            Some(name) => Pool::new(Self::KIND, name),
            // A number names the pool, so that no physical network's name can collide with it.
            None => Pool::new(Self::KIND, network_type as u32),
        }
    }

    /// The segment's number in [`Self::pool`].
    pub fn number(&self) -> u128 {
        self.segmentation_id.unwrap_or(0).into()
    }
}

impl Model {
    /// A network's segments, oldest first.
    pub fn segments_of(&self, network: Id<Network>) -> Vec<&Segment> {
        let mut segments = Vec::from_iter(self.with(Segment::BY_NETWORK, network));
        segments.sort_by_key(|segment| segment.position);
        segments
    }

    /// The segments on which a port's addresses work: the segment of its subnets if they have one,
    /// or else all of its network's segments.
    pub fn segments_for(&self, port: &Port) -> Vec<&Segment> {
        match self.addresses_of(port).find_map(|(_, subnet)| self.get(subnet.segment?)) {
            Some(segment) => vec![segment],
            None => self.segments_of(port.network_id),
        }
    }

    /// Whether a network's frames travel on a physical network, and not in tunnels.
    pub fn is_physical(&self, network: Id<Network>) -> bool {
        let mut segments = self.with(Segment::BY_NETWORK, network);
        segments.any(|segment| segment.physical_network.is_some())
    }
}

impl Chassis {
    /// Whether the chassis can carry a segment. Tunnels reach every chassis.
    pub fn carries(&self, segment: &Segment) -> bool {
        segment.physical_network.as_ref().is_none_or(|name| self.reaches(name))
    }
}
