//! The stored record of a QoS rule, and its indexes.

use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use crate::kinds::{Network, QosPolicy};
use crate::model::{Model, OnDelete, Record, Reference, Shown, Standard, indexes};
use crate::types::{Id, Word};

/// A rule of a QoS policy. A policy has at most one rule of each type and direction.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct QosRule {
    pub id: Id<QosRule>,
    pub standard: Standard,
    pub policy: Id<QosPolicy>,
    pub rule_type: QosRuleType,
    pub direction: QosDirection,
    /// The rate in thousands of bits or packets a second, or the DSCP mark.
    pub value: u32,
    /// The burst size of a limit, in thousands of bits or packets.
    pub burst: u32,
}

impl Record for QosRule {
    const NAME: &str = "qos_rule";
    const PLURAL: &str = "qos_rules";
}

indexes!(QosRule {
    BY_POLICY: |rule| [rule.policy]
        => refers_to(Reference::to::<QosPolicy>(OnDelete::Cascade).shown(Shown::AS_PART));
});

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumString, IntoStaticStr, VariantNames, SerializeDisplay, DeserializeFromStr)]
#[strum(serialize_all = "snake_case")]
pub enum QosRuleType {
    #[default]
    BandwidthLimit,
    DscpMarking,
    MinimumBandwidth,
    MinimumPacketRate,
    PacketRateLimit,
}

impl Word for QosRuleType {}

/// The direction of traffic, as the guest sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumString, IntoStaticStr, VariantNames, SerializeDisplay, DeserializeFromStr)]
#[strum(serialize_all = "snake_case")]
pub enum QosDirection {
    #[default]
    Egress,
    Ingress,
    Any,
}

impl Word for QosDirection {}

impl QosRuleType {
    pub const ALL: [Self; 5] = [
        Self::BandwidthLimit,
        Self::DscpMarking,
        Self::MinimumBandwidth,
        Self::MinimumPacketRate,
        Self::PacketRateLimit,
    ];

    /// Whether OVN can enforce this type of rule. OVN cannot count packets.
    pub fn is_supported(self) -> bool {
        !matches!(self, Self::MinimumPacketRate | Self::PacketRateLimit)
    }
}

impl Model {
    pub fn qos_rules_of(&self, policy: Id<QosPolicy>) -> impl Iterator<Item = &QosRule> {
        self.with(QosRule::BY_POLICY, policy)
    }

    /// The policy that applies to a resource on a network: the resource's own, or else the
    /// network's.
    pub fn effective_policy(
        &self,
        own: Option<Id<QosPolicy>>,
        network: Id<Network>,
    ) -> Option<Id<QosPolicy>> {
        own.or_else(|| self.get(network)?.qos_policy)
    }
}
