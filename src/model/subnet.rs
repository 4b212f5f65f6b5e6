use std::net::IpAddr;

use ipnet::IpNet;
use serde::{Deserialize, Serialize};

use super::{Facet, Indexed, Network, Segment, Standard, is_default};
use crate::types::ip::{Family, Range};
use crate::types::{Id, Mac, Scalar, words};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Subnet {
    pub id: Id<Subnet>,
    pub standard: Standard,
    pub name: String,
    pub network_id: Id<Network>,
    pub cidr: IpNet,
    pub gateway_ip: Option<IpAddr>,
    /// Sorted and disjoint.
    pub allocation_pools: Vec<Range>,
    pub enable_dhcp: bool,
    pub dns_nameservers: Vec<IpAddr>,
    pub host_routes: Vec<Route>,
    pub ipv6_address_mode: Option<Ipv6Mode>,
    pub ipv6_ra_mode: Option<Ipv6Mode>,
    pub pool: Option<Id<SubnetPool>>,
    /// Set on a routed network: its addresses work on this segment alone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub segment: Option<Id<Segment>>,
    /// The owners of the ports that it gives addresses to. None means any.
    #[serde(default, skip_serializing_if = "is_default")]
    pub service_types: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub dns_publish_fixed_ip: bool,
}

/// Prefixes from which subnets are cut, so that none overlap.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SubnetPool {
    pub id: Id<SubnetPool>,
    pub standard: Standard,
    pub name: String,
    /// Sorted and merged, and of `family`.
    pub prefixes: Vec<IpNet>,
    pub family: Family,
    pub min_prefixlen: u8,
    pub default_prefixlen: u8,
    pub max_prefixlen: u8,
    /// How much one project may take: IPv4 addresses, or /64s.
    pub default_quota: Option<u32>,
    pub is_default: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub scope: Option<Id<AddressScope>>,
}

/// Pools whose prefixes do not overlap.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AddressScope {
    pub id: Id<AddressScope>,
    pub standard: Standard,
    pub name: String,
    pub family: Family,
}

words! {
    pub enum Ipv6Mode {
        Stateful = "dhcpv6-stateful",
        Stateless = "dhcpv6-stateless",
        Slaac = "slaac",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Route {
    pub destination: IpNet,
    pub nexthop: IpAddr,
}

impl Subnet {
    pub fn family(&self) -> Family {
        Family::of(self.cidr.addr())
    }

    /// Whether guests make their own addresses here, from their MACs.
    pub fn is_automatic(&self) -> bool {
        let mode = self.ipv6_address_mode.or(self.ipv6_ra_mode);
        matches!(mode, Some(Ipv6Mode::Stateless | Ipv6Mode::Slaac))
    }

    pub fn automatic_address(&self, mac: Mac) -> Option<IpAddr> {
        match self.cidr {
            IpNet::V6(prefix) if self.is_automatic() => Some(mac.eui64(prefix.network()).into()),
            _ => None,
        }
    }
}

impl Indexed for Subnet {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        let mut facets =
            vec![(Facet::Name, (&self.name).into()), (Facet::Network, self.network_id.into())];
        facets.extend(self.pool.map(|pool| (Facet::SubnetPool, pool.into())));
        facets.extend(self.segment.map(|segment| (Facet::Segment, segment.into())));
        facets
    }
}

impl Indexed for SubnetPool {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        vec![(Facet::Name, (&self.name).into()), (Facet::AddressScope, self.scope.into())]
    }
}

impl Indexed for AddressScope {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        vec![(Facet::Name, (&self.name).into())]
    }
}
