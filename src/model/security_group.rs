use std::hash::{DefaultHasher, Hash, Hasher};
use std::str::FromStr;

use ipnet::IpNet;
use serde::{Deserialize, Serialize};

use super::{AddressGroup, Facet, Indexed, Model, Standard, is_default};
use crate::types::ip::Family;
use crate::types::{Id, Scalar, words};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SecurityGroup {
    pub id: Id<SecurityGroup>,
    pub standard: Standard,
    pub name: String,
    pub stateful: bool,
    /// Its project's ports get it when they name no group.
    pub is_default: bool,
}

/// Traffic that the ports of a group may send or receive. What no rule allows is dropped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SecurityGroupRule {
    pub id: Id<SecurityGroupRule>,
    pub standard: Standard,
    pub group: Id<SecurityGroup>,
    #[serde(flatten)]
    pub traffic: Traffic,
}

/// A rule that new groups start with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DefaultSecurityGroupRule {
    pub id: Id<DefaultSecurityGroupRule>,
    pub standard: Standard,
    #[serde(flatten)]
    pub traffic: Traffic,
    /// The remote group is the new group itself.
    pub names_parent: bool,
    pub for_default_groups: bool,
    pub for_other_groups: bool,
}

/// Whether a project's new groups are stateful. With no project, it speaks for all the others.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SecurityGroupDefaultStatefulness {
    pub id: Id<SecurityGroupDefaultStatefulness>,
    pub standard: Standard,
    pub stateful: bool,
}

/// It has at most one of the three remotes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Traffic {
    pub direction: Direction,
    pub ethertype: Ethertype,
    pub protocol: Option<Protocol>,
    /// For ICMP, the type.
    pub port_min: Option<u16>,
    /// For ICMP, the code.
    pub port_max: Option<u16>,
    /// As it was given, with any host bits.
    pub remote_prefix: Option<IpNet>,
    pub remote_group: Option<Id<SecurityGroup>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub remote_addresses: Option<Id<AddressGroup>>,
}

words! {
    pub enum Direction {
        Ingress = "ingress",
        Egress = "egress",
    }
}

words! {
    pub enum Ethertype {
        Ipv4 = "IPv4",
        Ipv6 = "IPv6",
    }
}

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

    /// What OVN calls it, if OVN can match its ports.
    pub fn transport(self) -> Option<&'static str> {
        match self.number {
            6 => Some("tcp"),
            17 => Some("udp"),
            132 => Some("sctp"),
            _ => None,
        }
    }

    /// IPv6's ICMP, by name if this has one.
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

impl Indexed for SecurityGroup {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        let default = self.is_default.then(|| (Facet::Default, (&self.standard.project).into()));
        default.into_iter().chain([(Facet::Name, (&self.name).into())]).collect()
    }
}

impl Traffic {
    /// The same for all that allow the same: `tcp` is `6`, and `0.0.0.0/0` is no prefix at all.
    pub fn essence(&self) -> Self {
        let remote_prefix = self.remote_prefix.filter(|prefix| prefix.prefix_len() > 0);
        let protocol = self.protocol.map(|protocol| Protocol { name: None, ..protocol });
        Self { protocol, remote_prefix, ..*self }
    }

    fn facets(&self) -> impl Iterator<Item = (Facet, Scalar<'_>)> {
        let group = self.remote_group.map(|group| (Facet::RemoteGroup, group.into()));
        group.into_iter().chain(self.remote_addresses.map(|id| (Facet::AddressGroup, id.into())))
    }
}

impl SecurityGroupRule {
    /// A rule of its group that allows the same, found at one cost however large the group is.
    pub fn twin<'a>(&self, model: &'a Model) -> Option<&'a Self> {
        let mut alike = model.security_group_rules.with(Facet::Traffic, self.fingerprint());
        alike.find(|it| it.group == self.group && it.traffic.essence() == self.traffic.essence())
    }

    fn fingerprint(&self) -> i64 {
        let mut hasher = DefaultHasher::new();
        (self.group, self.traffic.essence()).hash(&mut hasher);
        hasher.finish().cast_signed()
    }
}

impl Indexed for SecurityGroupRule {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        let own = [(Facet::Group, self.group.into()), (Facet::Traffic, self.fingerprint().into())];
        self.traffic.facets().chain(own).collect()
    }
}

impl Indexed for DefaultSecurityGroupRule {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        self.traffic.facets().collect()
    }
}

impl Indexed for SecurityGroupDefaultStatefulness {}
