//! The stored record of a subnet, and its indexes.

use std::borrow::Cow;
use std::net::IpAddr;

use ipnet::IpNet;
use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use crate::kinds::{Network, Segment, SubnetPool};
use crate::model::{
    Model, OnDelete, Pool, Record, Reference, Shown, Standard, indexes, is_default,
};
use crate::types::ip::{Family, Range};
use crate::types::{Id, Mac, Word};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Subnet {
    pub id: Id<Subnet>,
    pub standard: Standard,
    pub name: String,
    pub network_id: Id<Network>,
    pub cidr: IpNet,
    pub gateway_ip: Option<IpAddr>,
    /// The ranges from which addresses are allocated, sorted and disjoint.
    pub allocation_pools: Vec<Range>,
    pub enable_dhcp: bool,
    pub dns_nameservers: Vec<IpAddr>,
    pub host_routes: Vec<Route>,
    pub ipv6_address_mode: Option<Ipv6Mode>,
    pub ipv6_ra_mode: Option<Ipv6Mode>,
    pub pool: Option<Id<SubnetPool>>,
    /// On a routed network, the only segment on which the subnet's addresses work.
    #[serde(default, skip_serializing_if = "is_default")]
    pub segment: Option<Id<Segment>>,
    /// The device owners whose ports may get addresses from the subnet. An empty list means any.
    #[serde(default, skip_serializing_if = "is_default")]
    pub service_types: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub dns_publish_fixed_ip: bool,
    /// The MAC address that the subnet's DHCP server had before it was adopted. Guests' leases name
    /// the server by it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dhcp_server_mac: Option<Mac>,
    /// Whether BGP announces the subnet's addresses.
    #[serde(default, skip_serializing_if = "is_default")]
    pub leaks_routes: bool,
}

impl Record for Subnet {
    const NAME: &str = "subnet";
    const PLURAL: &str = "subnets";

    fn label(&self) -> Cow<'_, str> {
        Cow::from(&self.name)
    }
}

indexes!(Subnet {
    BY_NAME: |subnet| [&subnet.name];
    BY_NETWORK: |subnet| [subnet.network_id]
        => refers_to(Reference::to::<Network>(OnDelete::Cascade).shown(Shown::AS_PART));
    BY_LEAKS_ROUTES: |subnet| subnet.leaks_routes.then_some(true);
    BY_POOL: |subnet| subnet.pool
        => refers_to(Reference::to::<SubnetPool>(OnDelete::Refuse));
    BY_SEGMENT: |subnet| subnet.segment
        => refers_to(Reference::to::<Segment>(OnDelete::Refuse));
});

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumString, IntoStaticStr, VariantNames, SerializeDisplay, DeserializeFromStr)]
#[strum(serialize_all = "snake_case")]
pub enum Ipv6Mode {
    #[default]
    #[strum(serialize = "dhcpv6-stateful")]
    Stateful,
    #[strum(serialize = "dhcpv6-stateless")]
    Stateless,
    Slaac,
}

impl Word for Ipv6Mode {}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Route {
    pub destination: IpNet,
    pub nexthop: IpAddr,
}

impl Subnet {
    /// The addresses that the subnet has given to ports.
    pub fn address_pool(id: Id<Self>) -> Pool {
        Pool::new(Self::KIND, id)
    }

    pub fn family(&self) -> Family {
        Family::of(self.cidr.addr())
    }

    /// Whether guests derive their addresses on this subnet from their MACs, as they do with SLAAC
    /// and stateless DHCPv6.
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

impl Model {
    pub fn subnets_of(&self, network: Id<Network>) -> impl Iterator<Item = &Subnet> {
        self.with(Subnet::BY_NETWORK, network)
    }
}
