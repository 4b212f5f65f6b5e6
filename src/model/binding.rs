//! Where a port is meant to be, and where OVN says that it is.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::details::Details;
use crate::types::words;

/// The host that a port is meant for, and how it is to be plugged there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    pub host: String,
    pub vnic_type: VnicType,
    pub profile: Map<String, Value>,
    pub vif_type: VifType,
    pub vif_details: Details,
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

    /// The host that Nova is moving the port's server to.
    pub fn migrating_to(&self) -> Option<&str> {
        let host = self.profile.get("migrating_to")?.as_str()?;
        (self.is_bound() && !host.is_empty() && host != self.host).then_some(host)
    }

    /// Whether Nova makes the interface on a migration's target before the server moves.
    pub fn plugs_ahead(&self) -> bool {
        self.vif_details.get("ovs_create_tap") == Some(&Value::Bool(true))
    }
}

/// What OVN says of a port.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    /// Its switch port is `up` and `enabled`.
    pub up: bool,
    /// One chassis, or two during a migration.
    pub claims: Vec<Claim>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub host: String,
    /// The chassis has installed the port's flows.
    pub is_ready: bool,
}
