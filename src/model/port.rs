use std::net::IpAddr;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use uuid::Uuid;

use super::{Facet, Indexed, Network, Pool, Standard, Subnet};
use crate::types::ip::{self, Family};
use crate::types::{Id, Mac, Scalar, words};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Port {
    pub id: Id<Port>,
    pub standard: Standard,
    pub name: String,
    pub network_id: Id<Network>,
    pub mac: Mac,
    /// Sorted by address, so that clients which compare lists see no change.
    pub fixed_ips: Vec<FixedIp>,
    pub admin_state_up: bool,
    pub status: Status,
    pub device_id: String,
    pub device_owner: String,
    pub port_security_enabled: bool,
    pub dhcp_options: Vec<DhcpOption>,
    pub binding: Binding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FixedIp {
    pub ip_address: IpAddr,
    pub subnet_id: Id<Subnet>,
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
    }
}

/// What OVN says of a port.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    /// Its switch port is `up` and `enabled`.
    pub up: bool,
    /// The host name of the chassis that has claimed it and installed its flows.
    pub host: Option<String>,
}

/// The host that a port is meant for, and how it is to be plugged there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    pub host: String,
    pub vnic_type: VnicType,
    pub profile: Map<String, Value>,
    pub vif_type: VifType,
    pub vif_details: Map<String, Value>,
}

words! {
    pub enum VnicType {
        Normal = "normal",
        Direct = "direct",
        DirectPhysical = "direct-physical",
        Macvtap = "macvtap",
        Baremetal = "baremetal",
        VirtioForwarder = "virtio-forwarder",
        SmartNic = "smart-nic",
        Vdpa = "vdpa",
        RemoteManaged = "remote-managed",
        AcceleratorDirect = "accelerator-direct",
        AcceleratorDirectPhysical = "accelerator-direct-physical",
    }
}

words! {
    pub enum VifType {
        Unbound = "unbound",
        Failed = "binding_failed",
        Ovs = "ovs",
        VhostUser = "vhostuser",
        Agilio = "agilio_ovs",
    }
}

impl Binding {
    pub fn is_bound(&self) -> bool {
        !matches!(self.vif_type, VifType::Unbound | VifType::Failed)
    }
}

impl Port {
    /// Whether it is part of the network itself, such as a router's port, and not a guest's.
    pub fn is_infrastructure(&self) -> bool {
        self.device_owner.starts_with("network:")
    }

    /// The Nova server that it belongs to.
    pub fn server(&self) -> Option<Uuid> {
        self.device_id.parse().ok().filter(|_| self.device_owner.starts_with("compute:"))
    }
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
        facets
    }

    fn claims(&self) -> Vec<(Pool, u128)> {
        let claim =
            |fixed: &FixedIp| (Pool::Addresses(fixed.subnet_id), ip::number(fixed.ip_address));
        self.fixed_ips.iter().map(claim).collect()
    }
}
