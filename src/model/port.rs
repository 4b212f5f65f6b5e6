use std::collections::BTreeSet;
use std::net::IpAddr;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{
    Attachment, Binding, Facet, FloatingIp, Indexed, Model, Network, Pool, QosPolicy, Router,
    SecurityGroup, Standard, Subnet, Trunk, Trunking, is_default,
};
use crate::types::ip::{self, Family, Span};
use crate::types::{Id, Mac, Scalar, words};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Port {
    pub id: Id<Port>,
    pub standard: Standard,
    pub name: String,
    pub network_id: Id<Network>,
    pub mac: Mac,
    /// In the order of [`FixedIp::sort`], so that clients which compare lists see no change.
    pub fixed_ips: Vec<FixedIp>,
    pub admin_state_up: bool,
    pub status: Status,
    pub device_id: String,
    pub device_owner: String,
    pub port_security_enabled: bool,
    pub dhcp_options: Vec<DhcpOption>,
    pub binding: Binding,
    /// Those on other hosts, which Nova makes for a migration.
    pub inactive_bindings: Vec<Binding>,
    pub security_groups: BTreeSet<Id<SecurityGroup>>,
    /// In oVirt, a group that it is in whatever `security_groups` says.
    #[serde(default, skip_serializing_if = "is_default")]
    pub implied_group: Option<Id<SecurityGroup>>,
    pub address_pairs: BTreeSet<AddressPair>,
    pub dns_name: String,
    /// It was made with an empty `fixed_ips`, on purpose.
    pub unaddressed: bool,
    pub duty: Option<Duty>,
    /// It was made on a routed network with no host, and gets its addresses with one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deferred: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub trunking: Option<Trunking>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub qos_policy: Option<Id<QosPolicy>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub dns_domain: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub numa_policy: Option<NumaPolicy>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub device_profile: Option<String>,
}

/// An address that a port may send from, besides its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct AddressPair {
    pub ip_address: Span,
    pub mac_address: Mac,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FixedIp {
    pub ip_address: IpAddr,
    pub subnet_id: Id<Subnet>,
}

impl FixedIp {
    /// The subnet of an address that has outlived its own, as one may in oVirt.
    pub const NO_SUBNET: Id<Subnet> = Id::new(Uuid::nil());

    /// IPv4 first, and within a family by the text of the address, as Neutron has them. The order
    /// matters, as DHCP offers the first.
    pub fn sort(all: &mut [Self]) {
        all.sort_by_cached_key(|it| (it.ip_address.is_ipv6(), it.ip_address.to_string()));
    }

    pub fn is_stray(self) -> bool {
        self.subnet_id == Self::NO_SUBNET
    }
}

impl AddressPair {
    /// The pairs that let a port send from any IP address.
    pub fn any_address(mac_address: Mac) -> [Self; 2] {
        [Family::V4, Family::V6]
            .map(|family| Self { ip_address: Span::Prefix(family.everywhere()), mac_address })
    }
}

/// An extra DHCP option, as the user wrote it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DhcpOption {
    pub opt_name: String,
    pub opt_value: String,
    pub ip_version: Family,
}

words! {
    pub enum Status {
        Down = "DOWN",
        Active = "ACTIVE",
        Error = "ERROR",
        NotApplicable = "N/A",
    }
}

words! {
    /// How near its device Nova must place a server.
    pub enum NumaPolicy {
        Required = "required",
        Preferred = "preferred",
        Legacy = "legacy",
        Socket = "socket",
    }
}

/// What a port does for the network itself. Unlike `device_owner`, no request can set it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Duty {
    Interface(Id<Router>),
    Gateway(Id<Router>),
    /// It only holds the address, and has no row in OVN.
    Floating(Id<FloatingIp>),
    Metadata,
}

/// With a network's id, this is the device of its metadata port, and its namespace on a host.
pub const METADATA_PREFIX: &str = "ovnmeta-";

impl Port {
    /// Whether it is part of the network itself, such as a router's port, and not a guest's.
    pub fn is_infrastructure(&self) -> bool {
        self.device_owner.starts_with("network:")
    }

    /// Whether DHCP and QoS are for it. They are not for the devices of the networking service.
    pub fn is_guest(&self) -> bool {
        !self.is_infrastructure() && !self.device_owner.starts_with("neutron:")
    }

    /// Whether OVN checks its addresses and applies its security groups.
    pub fn is_filtered(&self) -> bool {
        self.port_security_enabled && !self.is_infrastructure()
    }

    /// A VTEP speaks for any number of machines, whose addresses no rule knows.
    pub fn is_vtep(&self) -> bool {
        let attachment = self.binding.attachment();
        self.subport().is_none() && matches!(attachment, Ok(Some(Attachment::Vtep { .. })))
    }

    pub fn groups(&self) -> impl Iterator<Item = Id<SecurityGroup>> {
        let implied = self.implied_group.filter(|group| !self.security_groups.contains(group));
        self.security_groups.iter().copied().chain(implied)
    }

    /// Whether guests can look it up by name.
    pub fn is_named(&self) -> bool {
        !self.dns_name.is_empty() && !self.device_id.is_empty()
    }

    pub fn router(&self) -> Option<Id<Router>> {
        match self.duty? {
            Duty::Interface(router) | Duty::Gateway(router) => Some(router),
            Duty::Floating(_) | Duty::Metadata => None,
        }
    }

    pub fn is_interface(&self) -> bool {
        matches!(self.duty, Some(Duty::Interface(_)))
    }

    /// Its trunk and its tag there, if it is a subport.
    pub fn subport(&self) -> Option<(Id<Trunk>, u16)> {
        match self.trunking? {
            Trunking::Subport { trunk, vlan } => Some((trunk, vlan)),
            Trunking::Parent(_) => None,
        }
    }

    /// The trunk whose parent it is.
    pub fn trunk(&self) -> Option<Id<Trunk>> {
        if let Trunking::Parent(trunk) = self.trunking? { Some(trunk) } else { None }
    }

    pub fn ips(&self) -> impl Iterator<Item = IpAddr> {
        self.fixed_ips.iter().map(|fixed| fixed.ip_address)
    }

    pub fn ip_on(&self, subnet: Id<Subnet>) -> Option<IpAddr> {
        self.fixed_ips.iter().find(|fixed| fixed.subnet_id == subnet).map(|fixed| fixed.ip_address)
    }

    /// The single addresses among its pairs, such as one that VRRP moves between guests.
    pub fn borrowed_ips(&self) -> impl Iterator<Item = IpAddr> {
        self.address_pairs.iter().filter_map(|pair| pair.ip_address.single())
    }

    /// The Nova server that it belongs to.
    pub fn server(&self) -> Option<Uuid> {
        self.device_id.parse().ok().filter(|_| self.device_owner.starts_with("compute:"))
    }
}

impl Model {
    /// An unbound port is virtual if other ports borrow its address. OVN then sends that address's
    /// traffic to whichever of them last announced it. Gives the address, and those ports.
    pub fn virtual_parents(&self, port: &Port) -> Option<(IpAddr, Vec<Id<Port>>)> {
        port.ips().filter(|_| port.binding.host.is_empty()).find_map(|address| {
            let borrowers = self.ports.with(Facet::Pair, address);
            // A port that we run, such as a router's, cannot claim an address.
            let parents = borrowers.filter(|other| {
                other.network_id == port.network_id && other.id != port.id && other.duty.is_none()
            });
            let parents = Vec::from_iter(parents.map(|parent| parent.id));
            (!parents.is_empty()).then_some((address, parents))
        })
    }

    /// A network's named ports whose names have the first label of `name`.
    pub fn ports_called(&self, network: Id<Network>, name: &str) -> impl Iterator<Item = &Port> {
        self.ports.with(Facet::Label, label(network, name))
    }
}

fn label(network: Id<Network>, name: &str) -> Scalar<'static> {
    format!("{network} {}", name.split('.').next().unwrap_or(name)).into()
}

impl Indexed for Port {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        let mut facets = vec![
            (Facet::Name, (&self.name).into()),
            (Facet::Network, self.network_id.into()),
            (Facet::Device, (&self.device_id).into()),
            (Facet::Host, (&self.binding.host).into()),
            (Facet::Mac, self.mac.into()),
        ];
        for ip in &self.fixed_ips {
            facets.push((Facet::Subnet, ip.subnet_id.into()));
            facets.push((Facet::Address, ip.ip_address.into()));
        }
        facets.extend(self.groups().map(|group| (Facet::Group, group.into())));
        facets.extend(self.borrowed_ips().map(|address| (Facet::Pair, address.into())));
        facets.extend(self.router().map(|router| (Facet::Router, router.into())));
        if self.is_named() {
            facets.push((Facet::Named, self.network_id.into()));
            facets.push((Facet::Label, label(self.network_id, &self.dns_name)));
        }
        facets.extend(self.subport().map(|(trunk, _)| (Facet::Trunk, trunk.into())));
        facets.extend(self.qos_policy.map(|policy| (Facet::QosPolicy, policy.into())));
        match self.duty {
            Some(Duty::Metadata) => facets.push((Facet::Metadata, self.network_id.into())),
            Some(Duty::Interface(_)) => {
                facets.extend(self.fixed_ips.iter().map(|ip| (Facet::Routed, ip.subnet_id.into())));
            }
            _ => {}
        }
        facets
    }

    fn claims(&self) -> Vec<(Pool, u128)> {
        let claim = |fixed: &FixedIp| match fixed.is_stray() {
            true => (Pool::Strays(self.network_id), ip::number(fixed.ip_address)),
            false => (Pool::Addresses(fixed.subnet_id), ip::number(fixed.ip_address)),
        };
        self.fixed_ips.iter().map(claim).collect()
    }
}
