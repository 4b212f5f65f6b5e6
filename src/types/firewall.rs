//! What a firewall rule says. A site's options describe the default rules in the same terms.

use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use super::ip::{AddressOrPrefix, Family};
use super::{PortRange, Word};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumString, IntoStaticStr, VariantNames, SerializeDisplay, DeserializeFromStr)]
#[strum(serialize_all = "snake_case")]
pub enum FirewallAction {
    Allow,
    #[default]
    Deny,
    /// Drops the packet, and tells its sender.
    Reject,
}

impl Word for FirewallAction {}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumString, IntoStaticStr, VariantNames, SerializeDisplay, DeserializeFromStr)]
#[strum(serialize_all = "kebab-case")]
pub enum FirewallProtocol {
    Dccp,
    /// Either name of ICMP stands for that of the rule's own family.
    Icmp,
    Ipv6Icmp,
    Sctp,
    #[default]
    Tcp,
    Udp,
}

impl Word for FirewallProtocol {}

impl FirewallProtocol {
    pub fn number(self, family: Family) -> u8 {
        match (self, family) {
            (Self::Icmp | Self::Ipv6Icmp, Family::V4) => 1,
            (Self::Icmp | Self::Ipv6Icmp, Family::V6) => 58,
            (Self::Tcp, _) => 6,
            (Self::Udp, _) => 17,
            (Self::Dccp, _) => 33,
            (Self::Sctp, _) => 132,
        }
    }

    /// Whether a rule may name ports of this protocol.
    pub fn takes_ports(self) -> bool {
        matches!(self, Self::Tcp | Self::Udp)
    }
}

/// The packets that a firewall rule applies to. A part that is `None` matches anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FirewallTraffic {
    pub family: Family,
    pub protocol: Option<FirewallProtocol>,
    pub source: Endpoint,
    pub destination: Endpoint,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Endpoint {
    pub addresses: Option<AddressOrPrefix>,
    pub ports: Option<PortRange>,
}

impl FirewallTraffic {
    pub fn has_ports(&self) -> bool {
        self.source.ports.or(self.destination.ports).is_some()
    }

    pub fn has_address_of_other_family(&self) -> bool {
        let mut addresses = self.source.addresses.iter().chain(&self.destination.addresses);
        addresses.any(|it| Family::of(it.prefix().addr()) != self.family)
    }
}
