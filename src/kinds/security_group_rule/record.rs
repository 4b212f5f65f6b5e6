//! The stored record of a security group rule, and its indexes.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::str::FromStr;

use ipnet::IpNet;
use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use crate::kinds::{AddressGroup, SecurityGroup};
use crate::model::{Model, OnDelete, Record, Reference, Shown, Standard, indexes, is_default};
use crate::types::ip::Family;
use crate::types::{Id, Word};

/// A rule that lets the ports of a group send or receive some traffic. Traffic that no rule allows
/// is dropped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SecurityGroupRule {
    pub id: Id<SecurityGroupRule>,
    pub standard: Standard,
    pub group: Id<SecurityGroup>,
    #[serde(flatten)]
    pub traffic: Traffic,
}

impl Record for SecurityGroupRule {
    const NAME: &str = "security_group_rule";
    const PLURAL: &str = "security_group_rules";
}

indexes!(SecurityGroupRule {
    BY_GROUP: |rule| [rule.group]
        => refers_to(Reference::to::<SecurityGroup>(OnDelete::Cascade).shown(Shown::AS_PART));
    BY_REMOTE_GROUP: |rule| rule.traffic.remote_group
        => refers_to(Reference::to::<SecurityGroup>(OnDelete::Cascade));
    BY_ADDRESS_GROUP: |rule| rule.traffic.remote_addresses
        => refers_to(Reference::to::<AddressGroup>(OnDelete::Refuse));
    /// A hash of the rule's group and of the traffic that it allows, which finds duplicates.
    BY_TRAFFIC: |rule| [rule.fingerprint()];
});

/// The traffic that a rule allows. At most one of the three `remote_` fields is set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Traffic {
    pub direction: Direction,
    pub ethertype: Ethertype,
    pub protocol: Option<Protocol>,
    /// The first destination port, or the ICMP type.
    pub port_min: Option<u16>,
    /// The last destination port, or the ICMP code.
    pub port_max: Option<u16>,
    /// The remote prefix as the client gave it, with any host bits.
    pub remote_prefix: Option<IpNet>,
    pub remote_group: Option<Id<SecurityGroup>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub remote_addresses: Option<Id<AddressGroup>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumString, IntoStaticStr, VariantNames, SerializeDisplay, DeserializeFromStr)]
#[strum(serialize_all = "snake_case")]
pub enum Direction {
    #[default]
    Ingress,
    Egress,
}

impl Word for Direction {}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumString, IntoStaticStr, VariantNames, SerializeDisplay, DeserializeFromStr)]
pub enum Ethertype {
    #[default]
    #[strum(serialize = "IPv4")]
    Ipv4,
    #[strum(serialize = "IPv6")]
    Ipv6,
}

impl Word for Ethertype {}

impl Ethertype {
    pub fn family(self) -> Family {
        if self == Self::Ipv4 { Family::V4 } else { Family::V6 }
    }
}

/// An IP protocol. It prints as it was given: by name or by number.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Protocol {
    pub number: u8,
    #[serde(skip)]
    name: Option<&'static str>,
}

#[rustfmt::skip]
const PROTOCOLS: &[(&str, u8)] = &[
    ("hopopt", 0), ("ip", 0), ("icmp", 1), ("igmp", 2), ("ipip", 4), ("tcp", 6), ("egp", 8),
    ("udp", 17), ("dccp", 33), ("ipv6-encap", 41), ("ipv6-route", 43), ("ipv6-frag", 44),
    ("rsvp", 46), ("gre", 47), ("esp", 50), ("ah", 51), ("ipv6-icmp", 58), ("icmpv6", 58),
    ("ipv6-nonxt", 59), ("ipv6-opts", 60), ("ospf", 89), ("vrrp", 112), ("pgm", 113),
    ("sctp", 132), ("udplite", 136),
];

impl Protocol {
    pub fn is_icmp(self) -> bool {
        matches!(self.number, 1 | 58)
    }

    pub fn is_ipv6_only(self) -> bool {
        matches!(self.number, 41 | 43 | 44 | 58..=60)
    }

    /// OVN's name for the protocol, if OVN can match the protocol's ports.
    pub fn transport(self) -> Option<&'static str> {
        match self.number {
            6 => Some("tcp"),
            17 => Some("udp"),
            132 => Some("sctp"),
            _ => None,
        }
    }

    /// The ICMPv6 protocol, given by name if `self` was given by name.
    pub fn as_icmpv6(self) -> Self {
        Self { number: 58, name: self.name.and(Some("ipv6-icmp")) }
    }
}

impl FromStr for Protocol {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let named = PROTOCOLS.iter().find(|(name, _)| *name == text);
        let named = named.map(|&(name, number)| Self { number, name: Some(name) });
        let numbered = || text.parse().ok().map(|number| Self { number, name: None });
        named.or_else(numbered).ok_or("expected a name such as tcp, or a number up to 255")
    }
}

impl TryFrom<String> for Protocol {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Protocol> for String {
    fn from(protocol: Protocol) -> Self {
        protocol.name.map_or_else(|| protocol.number.to_string(), Into::into)
    }
}

impl Traffic {
    /// A canonical form for comparing rules: `tcp` equals `6`, and `0.0.0.0/0` equals no prefix.
    pub fn normalized(&self) -> Self {
        let remote_prefix = self.remote_prefix.filter(|prefix| prefix.prefix_len() > 0);
        let protocol = self.protocol.map(|protocol| Protocol { name: None, ..protocol });
        Self { protocol, remote_prefix, ..*self }
    }
}

impl SecurityGroupRule {
    /// A rule of the same group that allows the same traffic. The cost is the same however large
    /// the group is.
    pub fn duplicate<'a>(&self, model: &'a Model) -> Option<&'a Self> {
        let mut alike = model.with(SecurityGroupRule::BY_TRAFFIC, self.fingerprint());
        alike.find(|it| {
            it.group == self.group && it.traffic.normalized() == self.traffic.normalized()
        })
    }

    fn fingerprint(&self) -> i64 {
        let mut hasher = DefaultHasher::new();
        (self.group, self.traffic.normalized()).hash(&mut hasher);
        hasher.finish().cast_signed()
    }
}

impl Model {
    pub fn rules_of(&self, group: Id<SecurityGroup>) -> impl Iterator<Item = &SecurityGroupRule> {
        self.with(SecurityGroupRule::BY_GROUP, group)
    }
}
