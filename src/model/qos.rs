use serde::{Deserialize, Serialize};

use super::{Facet, Indexed, Model, Network, Standard};
use crate::types::{Id, Scalar, words};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct QosPolicy {
    pub id: Id<QosPolicy>,
    pub standard: Standard,
    pub name: String,
    /// Its project's new networks get it.
    pub is_default: bool,
}

/// A policy has at most one of each type and direction.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct QosRule {
    pub id: Id<QosRule>,
    pub standard: Standard,
    pub policy: Id<QosPolicy>,
    pub rule_type: QosRuleType,
    pub direction: QosDirection,
    /// Thousands of bits or of packets a second, or else the DSCP mark.
    pub value: u32,
    /// For a limit: thousands of bits or of packets.
    pub burst: u32,
}

words! {
    pub enum QosRuleType {
        BandwidthLimit = "bandwidth_limit",
        DscpMarking = "dscp_marking",
        MinimumBandwidth = "minimum_bandwidth",
        MinimumPacketRate = "minimum_packet_rate",
        PacketRateLimit = "packet_rate_limit",
    }
}

words! {
    /// As a guest sees it.
    pub enum QosDirection {
        Egress = "egress",
        Ingress = "ingress",
        Any = "any",
    }
}

impl QosRuleType {
    pub const ALL: [Self; 5] = [
        Self::BandwidthLimit,
        Self::DscpMarking,
        Self::MinimumBandwidth,
        Self::MinimumPacketRate,
        Self::PacketRateLimit,
    ];

    /// OVN cannot count packets.
    pub fn is_supported(self) -> bool {
        !matches!(self, Self::MinimumPacketRate | Self::PacketRateLimit)
    }
}

impl Model {
    pub fn qos_rules_of(&self, policy: Id<QosPolicy>) -> impl Iterator<Item = &QosRule> {
        self.qos_rules.with(Facet::QosPolicy, policy)
    }

    /// The policy of something on a network: its own, or else the network's.
    pub fn effective_policy(
        &self,
        own: Option<Id<QosPolicy>>,
        network: Id<Network>,
    ) -> Option<Id<QosPolicy>> {
        own.or_else(|| self.get(network)?.qos_policy)
    }
}

impl Indexed for QosPolicy {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        let default = self.is_default.then(|| (Facet::Default, (&self.standard.project).into()));
        default.into_iter().chain([(Facet::Name, (&self.name).into())]).collect()
    }
}

impl Indexed for QosRule {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        vec![(Facet::QosPolicy, self.policy.into())]
    }
}
