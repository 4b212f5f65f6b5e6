//! Which logical switch carries each part of a network.
//!
//! A network is normally one switch, on which a host can connect only one localnet port. With
//! `logical_switch_per_vlan_segment`, an internal network whose segments are all VLANs is a switch
//! for each segment instead, so that one host can have guests on several.

use uuid::Uuid;

use super::Network;
use crate::config::Config;
use crate::kinds::port::{METADATA_PREFIX, ServiceRole};
use crate::kinds::{Port, Segment, Subnet};
use crate::model::Model;
use crate::types::{Id, NetworkType};

#[derive(Clone, Copy, PartialEq)]
pub enum Switch {
    Network(Id<Network>),
    Segment(Id<Segment>),
}

impl Switch {
    /// A network's switches, of which there is at least one.
    pub fn all(network: Id<Network>, model: &Model, config: &Config) -> Vec<Self> {
        if config.ovn.has_segment_switches && model.get(network).is_some_and(|it| !it.external) {
            let segments = model.segments_of(network);
            if !segments.is_empty()
                && segments.iter().all(|it| it.network_type == NetworkType::Vlan)
            {
                return segments.iter().map(|segment| Self::Segment(segment.id)).collect();
            }
        }
        vec![Self::Network(network)]
    }

    /// The switch of a port: that of the segment which its addresses, or else its host, tie it to.
    pub fn of_port(port: &Port, model: &Model, config: &Config) -> Self {
        let segment = || match port.service_role {
            Some(ServiceRole::Metadata) => {
                port.device_id.strip_prefix(METADATA_PREFIX)?.parse().ok()
            }
            _ => model.addresses_of(port).find_map(|(_, it)| it.segment).or(port.binding.segment),
        };
        Self::of_segment(port.network_id, segment, model, config)
    }

    pub fn of_subnet(subnet: &Subnet, model: &Model, config: &Config) -> Self {
        Self::of_segment(subnet.network_id, || subnet.segment, model, config)
    }

    /// The switch of a segment. What is on no particular segment is on the network's first switch.
    fn of_segment(
        network: Id<Network>,
        segment: impl FnOnce() -> Option<Id<Segment>>,
        model: &Model,
        config: &Config,
    ) -> Self {
        match &Self::all(network, model, config)[..] {
            [only] => *only,
            all => segment().map(Self::Segment).filter(|it| all.contains(it)).unwrap_or(all[0]),
        }
    }

    /// The id of the network or segment, after which the switch and its metadata port are named.
    pub fn owner(self) -> Uuid {
        match self {
            Self::Network(id) => id.uuid(),
            Self::Segment(id) => id.uuid(),
        }
    }

    /// The UUID of the switch's row. A segment's own id is the UUID of its localnet port.
    pub fn row(self) -> Uuid {
        match self {
            Self::Network(id) => id.uuid(),
            Self::Segment(id) => id.derive("switch"),
        }
    }
}
