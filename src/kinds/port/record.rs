//! The stored record of a port, and its indexes.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::net::IpAddr;

use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};
use uuid::Uuid;

use super::VnicType;
use super::external_dns::PublishedName;
use super::{Attachment, Binding};
use crate::kinds::trunk::{Trunking, subports};
use crate::kinds::{
    FirewallGroup, FloatingIp, Network, QosPolicy, Router, SecurityGroup, Subnet, Trunk,
};
use crate::model::{
    Model, OnDelete, Pool, Record, Reference, Shown, Standard, indexes, is_default,
};
use crate::types::ip::{self, AddressOrPrefix, Family};
use crate::types::{Id, Mac, Scalar, Word};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Port {
    pub id: Id<Port>,
    pub standard: Standard,
    pub name: String,
    pub network_id: Id<Network>,
    pub mac: Mac,
    /// The addresses, in the order of [`FixedIp::sort`], so that clients which compare lists see no
    /// change.
    pub fixed_ips: Vec<FixedIp>,
    pub admin_state_up: bool,
    pub status: Status,
    pub device_id: String,
    pub device_owner: String,
    pub port_security_enabled: bool,
    pub dhcp_options: Vec<DhcpOption>,
    pub binding: Binding,
    /// The bindings on other hosts, which Nova creates for a migration.
    pub inactive_bindings: Vec<Binding>,
    pub security_groups: BTreeSet<Id<SecurityGroup>>,
    /// In oVirt, a group that the port is in whatever `security_groups` says.
    #[serde(default, skip_serializing_if = "is_default")]
    pub implied_group: Option<Id<SecurityGroup>>,
    pub address_pairs: BTreeSet<AddressPair>,
    pub dns_name: String,
    /// The port was created with an empty `fixed_ips`, on purpose.
    pub unaddressed: bool,
    #[serde(rename = "duty")]
    pub service_role: Option<ServiceRole>,
    /// The port was created on a routed network with no host, and gets its addresses when it is
    /// given a host.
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
    /// The port's name in Designate.
    #[serde(default, skip_serializing_if = "is_default")]
    pub published: Option<Box<PublishedName>>,
    /// A virtual function's link stays up while its card's link is down.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ignores_uplink_status: bool,
    /// Whether the guest may change its virtual function's MAC and modes. `None` if never said.
    #[serde(default, skip_serializing_if = "is_default")]
    pub trusted: Option<bool>,
    /// The port was created with the hardware offload type `switchdev`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_offloaded: bool,
    /// The firewall group that guards a router's interface.
    #[serde(default, skip_serializing_if = "is_default")]
    pub firewall_group: Option<Id<FirewallGroup>>,
    /// The host of the guest that now answers for a virtual port's address.
    #[serde(default, skip_serializing_if = "is_default")]
    pub virtual_host: Option<Box<str>>,
}

impl Record for Port {
    const NAME: &str = "port";
    const PLURAL: &str = "ports";

    fn label(&self) -> Cow<'_, str> {
        Cow::from(&self.name)
    }

    fn allocations(&self) -> Vec<(Pool, u128)> {
        let pool = |fixed: &FixedIp| match fixed.is_stray() {
            true => Network::stray_address_pool(self.network_id),
            false => Subnet::address_pool(fixed.subnet_id),
        };
        self.fixed_ips.iter().map(|fixed| (pool(fixed), ip::number(fixed.ip_address))).collect()
    }
}

indexes!(Port {
    BY_NAME: |port| [&port.name];
    BY_NETWORK: |port| [port.network_id]
        => refers_to(Reference::to::<Network>(OnDelete::Refuse));
    BY_SUBNET: |port| port.fixed_ips.iter().map(|fixed| fixed.subnet_id)
        => refers_to(Reference::to::<Subnet>(OnDelete::Refuse));
    BY_SECURITY_GROUP: |port| port.groups()
        => refers_to(Reference::to::<SecurityGroup>(OnDelete::Refuse));
    BY_QOS_POLICY: |port| port.qos_policy
        => refers_to(Reference::to::<QosPolicy>(OnDelete::Refuse));
    /// The router of an interface or a gateway port.
    BY_ROUTER: |port| port.router()
        => refers_to(
            Reference::to::<Router>(OnDelete::Refuse)
                .shown(Shown::IN_REPLY).shown(Shown::IN_ROWS)
        );
    BY_FIREWALL_GROUP: |port| port.firewall_group
        => refers_to(
            Reference::to::<FirewallGroup>(OnDelete::Refuse)
                .shown(Shown::IN_REPLY).shown(Shown::IN_ROWS)
        );
    /// The trunk of a subport.
    BY_TRUNK: |port| port.subport().map(|(trunk, _)| trunk)
        => refers_to(
            Reference::to::<Trunk>(OnDelete::Clear(subports::detach))
                .shown(Shown::IN_REPLY)
        );
    BY_DEVICE: |port| [&port.device_id];
    BY_HOST: |port| [&port.binding.host];
    BY_MAC: |port| [port.mac];
    BY_ADDRESS: |port| port.ips();
    /// Each single address among the port's allowed address pairs.
    BY_ADDRESS_PAIR: |port| port.address_pair_ips();
    /// Each subnet on which the port is a router's interface.
    BY_ROUTED_SUBNET: |port| port.fixed_ips.iter().filter(|_| port.is_interface())
        .map(|fixed| fixed.subnet_id);
    /// The network of a router's interface.
    BY_ROUTED_NETWORK: |port| port.is_interface().then_some(port.network_id);
    /// The network of an external port.
    BY_EXTERNAL_NETWORK: |port| port.is_external().then_some(port.network_id);
    /// True for a port whose rows name chassis that its binding does not.
    BY_DEPENDS_ON_CHASSIS: |port|
        (port.is_external() || port.binding.vnic_type == VnicType::RemoteManaged).then_some(true);
    /// The network of a gateway port, with each family of which the port has no address.
    BY_MISSING_FAMILY: |port| [Family::V4, Family::V6].into_iter()
        .filter(|_| matches!(port.service_role, Some(ServiceRole::Gateway(_))))
        .filter(|&family| port.ips().all(|address| Family::of(address) != family))
        .map(|family| with_family(port.network_id, family));
    /// The network of a metadata port.
    BY_METADATA_NETWORK: |port| (port.service_role == Some(ServiceRole::Metadata))
        .then_some(port.network_id);
    /// The network of a port that has DNS records.
    BY_DNS_NETWORK: |port| port.is_named().then_some(port.network_id);
    /// The network of a port that has DNS records, with the first label of the port's DNS name.
    BY_DNS_LABEL: |port| port.is_named().then(|| label(port.network_id, &port.dns_name));
});

/// An address that a port may send from, besides its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct AddressPair {
    pub ip_address: AddressOrPrefix,
    pub mac_address: Mac,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FixedIp {
    pub ip_address: IpAddr,
    pub subnet_id: Id<Subnet>,
}

impl FixedIp {
    /// The `subnet_id` of an address whose subnet has been deleted, which can happen in oVirt.
    pub const NO_SUBNET: Id<Subnet> = Id::new(Uuid::nil());

    /// Sorts addresses as Neutron does: IPv4 first, and within a family by their text. The order
    /// matters, because DHCP offers the first address.
    pub fn sort(all: &mut [Self]) {
        all.sort_by_cached_key(Self::sort_key);
    }

    /// Adds the address to a list that is in the order of [`Self::sort`].
    pub fn insert_into(self, all: &mut Vec<Self>) {
        let key = self.sort_key();
        all.insert(all.partition_point(|it| it.sort_key() <= key), self);
    }

    fn sort_key(&self) -> (bool, String) {
        (self.ip_address.is_ipv6(), self.ip_address.to_string())
    }

    /// Whether the address is stray: it belongs to no subnet.
    pub fn is_stray(self) -> bool {
        self.subnet_id == Self::NO_SUBNET
    }
}

impl AddressPair {
    /// The pairs that let a port send from any IP address.
    pub fn any_address(mac_address: Mac) -> [Self; 2] {
        [Family::V4, Family::V6].map(|family| Self {
            ip_address: AddressOrPrefix::Prefix(family.default_route()),
            mac_address,
        })
    }
}

/// An extra DHCP option, as the user wrote it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DhcpOption {
    pub opt_name: String,
    pub opt_value: String,
    pub ip_version: Family,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumString, IntoStaticStr, VariantNames, SerializeDisplay, DeserializeFromStr)]
#[strum(serialize_all = "UPPERCASE")]
pub enum Status {
    #[default]
    Down,
    Active,
    Error,
    #[strum(serialize = "N/A")]
    NotApplicable,
}

impl Word for Status {}

/// How near to the port's device, in NUMA terms, Nova must place a server.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumString, IntoStaticStr, VariantNames, SerializeDisplay, DeserializeFromStr)]
#[strum(serialize_all = "snake_case")]
pub enum NumaPolicy {
    #[default]
    Required,
    Preferred,
    Legacy,
    Socket,
}

impl Word for NumaPolicy {}

/// What a port does for the network itself. A request can set `device_owner`, but not this role.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ServiceRole {
    Interface(Id<Router>),
    Gateway(Id<Router>),
    /// The port only holds a floating IP's address, and has no row in OVN.
    Floating(Id<FloatingIp>),
    Metadata,
}

/// This prefix and a network's id form the `device_id` of the network's metadata port, and the name
/// of the network's namespace on a host.
pub const METADATA_PREFIX: &str = "ovnmeta-";

impl Port {
    /// Whether the port is part of the network itself, such as a router's port, and not a guest's.
    pub fn is_infrastructure(&self) -> bool {
        self.device_owner.starts_with("network:")
    }

    /// Whether DHCP and QoS apply to the port. They skip the networking service's own devices.
    pub fn is_guest(&self) -> bool {
        !self.is_infrastructure() && !self.device_owner.starts_with("neutron:")
    }

    /// Whether the port is the source of the health checks of Octavia's OVN provider, which every
    /// host sends for its own guests.
    pub fn is_health_monitor(&self) -> bool {
        self.device_owner == "ovn-lb-hm:distributed" && self.device_id.starts_with("ovn-lb-hm")
    }

    /// Whether OVN checks the port's addresses and applies its security groups.
    pub fn is_filtered(&self) -> bool {
        self.port_security_enabled && !self.is_infrastructure()
    }

    /// Whether the port leads to a hardware VTEP. A VTEP carries the traffic of any number of
    /// machines, whose addresses no rule knows.
    pub fn is_vtep(&self) -> bool {
        let attachment = self.binding.attachment();
        self.subport().is_none() && matches!(attachment, Ok(Some(Attachment::Vtep { .. })))
    }

    /// Whether the port's frames reach OVN only through a physical network, as those of a bare-metal
    /// node do, and those of a virtual function that is not offloaded to Open vSwitch.
    pub fn is_external(&self) -> bool {
        use VnicType::{Baremetal, Direct, DirectPhysical, Macvtap};
        matches!(self.binding.vnic_type, Baremetal | Direct | DirectPhysical | Macvtap)
            && !self.binding.is_switchdev()
            && self.service_role.is_none()
    }

    /// The port's `ip_allocation`: when it gets its addresses.
    pub fn ip_allocation(&self) -> &'static str {
        match () {
            () if self.unaddressed || self.service_role == Some(ServiceRole::Metadata) => "none",
            () if self.deferred => "deferred",
            () => "immediate",
        }
    }

    pub fn groups(&self) -> impl Iterator<Item = Id<SecurityGroup>> {
        let implied = self.implied_group.filter(|group| !self.security_groups.contains(group));
        self.security_groups.iter().copied().chain(implied)
    }

    /// Whether guests can look the port up by its DNS name.
    pub fn is_named(&self) -> bool {
        !self.dns_name.is_empty() && !self.device_id.is_empty()
    }

    pub fn router(&self) -> Option<Id<Router>> {
        match self.service_role? {
            ServiceRole::Interface(router) | ServiceRole::Gateway(router) => Some(router),
            ServiceRole::Floating(_) | ServiceRole::Metadata => None,
        }
    }

    pub fn is_interface(&self) -> bool {
        matches!(self.service_role, Some(ServiceRole::Interface(_)))
    }

    /// The port's trunk and VLAN tag, if the port is a subport.
    pub fn subport(&self) -> Option<(Id<Trunk>, u16)> {
        match self.trunking? {
            Trunking::Subport { trunk, vlan } => Some((trunk, vlan)),
            Trunking::Parent(_) => None,
        }
    }

    /// The trunk whose parent is this port.
    pub fn trunk(&self) -> Option<Id<Trunk>> {
        if let Trunking::Parent(trunk) = self.trunking? { Some(trunk) } else { None }
    }

    pub fn ips(&self) -> impl Iterator<Item = IpAddr> {
        self.fixed_ips.iter().map(|fixed| fixed.ip_address)
    }

    pub fn ip_on(&self, subnet: Id<Subnet>) -> Option<IpAddr> {
        self.fixed_ips.iter().find(|fixed| fixed.subnet_id == subnet).map(|fixed| fixed.ip_address)
    }

    /// The single addresses among the port's allowed address pairs, such as a virtual IP that VRRP
    /// moves between guests.
    pub fn address_pair_ips(&self) -> impl Iterator<Item = IpAddr> {
        self.address_pairs.iter().filter_map(|pair| pair.ip_address.single())
    }

    /// The Nova server that the port belongs to.
    pub fn server(&self) -> Option<Uuid> {
        self.device_id.parse().ok().filter(|_| self.device_owner.starts_with("compute:"))
    }
}

impl Model {
    /// The virtual IP and the parent ports of a virtual port.
    ///
    /// An unbound port is virtual if other ports, its parents, have its address among their allowed
    /// address pairs. OVN sends the address's traffic to the parent that last announced it.
    pub fn virtual_parents(&self, port: &Port) -> Option<(IpAddr, Vec<Id<Port>>)> {
        port.ips().filter(|_| port.binding.host.is_empty()).find_map(|address| {
            let with_pair = self.with(Port::BY_ADDRESS_PAIR, address);
            // A service port, such as a router's, cannot announce a virtual IP.
            let parents = with_pair.filter(|other| {
                other.network_id == port.network_id
                    && other.id != port.id
                    && other.service_role.is_none()
            });
            let parents = Vec::from_iter(parents.map(|parent| parent.id));
            (!parents.is_empty()).then_some((address, parents))
        })
    }

    /// The ports of a network whose DNS names have the same first label as `name`.
    pub fn ports_by_dns_label(
        &self,
        network: Id<Network>,
        name: &str,
    ) -> impl Iterator<Item = &Port> {
        self.with(Port::BY_DNS_LABEL, label(network, name))
    }

    /// The gateway ports on a network that have no address of a family.
    pub fn gateways_without(
        &self,
        network: Id<Network>,
        family: Family,
    ) -> impl Iterator<Item = &Port> {
        self.with(Port::BY_MISSING_FAMILY, with_family(network, family))
    }
}

fn with_family(network: Id<Network>, family: Family) -> Scalar<'static> {
    format!("{network} {family}").into()
}

fn label(network: Id<Network>, name: &str) -> Scalar<'static> {
    format!("{network} {}", name.split('.').next().unwrap_or(name)).into()
}

impl Model {
    pub fn ports_of(&self, network: Id<Network>) -> impl Iterator<Item = &Port> {
        self.with(Port::BY_NETWORK, network)
    }

    /// Each of a port's addresses, with its subnet.
    pub fn addresses_of<'a>(
        &'a self,
        port: &'a Port,
    ) -> impl Iterator<Item = (IpAddr, &'a Subnet)> {
        port.fixed_ips
            .iter()
            .filter_map(|fixed| Some((fixed.ip_address, self.get(fixed.subnet_id)?)))
    }

    /// A network's metadata ports: one for each of its switches.
    pub fn metadata_ports(&self, network: Id<Network>) -> impl Iterator<Item = &Port> {
        self.with(Port::BY_METADATA_NETWORK, network)
    }
}
