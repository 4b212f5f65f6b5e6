//! The stored record of a port's binding, and what OVN reports of where the port is.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use super::vif_details::VifDetails;
use crate::kinds::{Port, Segment};
use crate::types::{Id, Word};

/// The capability of a network card that hands its virtual functions' traffic to Open vSwitch.
pub const SWITCHDEV: &str = "switchdev";

/// The host that a port is meant for, and how it is to be plugged there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    pub host: String,
    pub vnic_type: VnicType,
    pub profile: Map<String, Value>,
    pub vif_type: VifType,
    pub vif_details: VifDetails,
    /// The segment by which the host reaches the network. It is noted only in an adopted
    /// binding, and where segments have switches of their own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub segment: Option<Id<Segment>>,
    /// Why the `vif_type` is `binding_failed`. An adopted binding has no reason.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Box<str>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumString, IntoStaticStr, VariantNames, SerializeDisplay, DeserializeFromStr)]
#[strum(serialize_all = "kebab-case")]
pub enum VnicType {
    #[default]
    Normal,
    Direct,
    DirectPhysical,
    Macvtap,
    Baremetal,
    VirtioForwarder,
    SmartNic,
    Vdpa,
    RemoteManaged,
    AcceleratorDirect,
    AcceleratorDirectPhysical,
}

impl Word for VnicType {}

impl VnicType {
    /// The types for which OVN binds a port, or serves it as an external port.
    pub const OF_OVN: [Self; 8] = [
        Self::Normal,
        Self::Direct,
        Self::DirectPhysical,
        Self::Macvtap,
        Self::Baremetal,
        Self::VirtioForwarder,
        Self::Vdpa,
        Self::RemoteManaged,
    ];
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumString, IntoStaticStr, VariantNames, SerializeDisplay, DeserializeFromStr)]
#[strum(serialize_all = "snake_case")]
pub enum VifType {
    #[default]
    Unbound,
    #[strum(serialize = "binding_failed")]
    Failed,
    Ovs,
    #[strum(serialize = "vhostuser")]
    VhostUser,
    #[strum(serialize = "agilio_ovs")]
    Agilio,
    /// An SR-IOV virtual function that Neutron bound before the cloud was adopted.
    HwVeb,
    /// Likewise, a whole network card.
    HostdevPhysical,
    /// A bare-metal node's interface.
    Other,
}

impl Word for VifType {}

/// A way for a port to reach OVN without an interface of its own, requested in `binding:profile`.
#[derive(Debug, PartialEq)]
pub enum Attachment<'a> {
    /// The port's frames come through a parent port with this VLAN tag, as a container's do in a
    /// VM. If the tag is 0, OVN chooses a tag.
    Child { parent: Id<Port>, tag: u16 },
    /// The port leads to a logical switch of a hardware VTEP.
    Vtep { physical_switch: &'a str, logical_switch: &'a str },
}

impl Binding {
    /// The attachment that the profile asks for. The error says what is wrong with the keys.
    pub fn attachment(&self) -> Result<Option<Attachment<'_>>, &'static str> {
        let keys = |names: [&str; 2]| names.map(|name| self.profile.get(name));
        let (child, vtep) =
            (keys(["parent_name", "tag"]), keys(["vtep-physical-switch", "vtep-logical-switch"]));
        Ok(Some(match (child, vtep) {
            ([None, None], [None, None]) => return Ok(None),
            ([Some(parent), Some(tag)], _) => Attachment::Child {
                parent: Id::deserialize(parent).map_err(|_| "parent_name must be a port's id")?,
                tag: (u16::deserialize(tag).ok().filter(|tag| *tag <= 4095))
                    .ok_or("tag must be an integer between 0 and 4095")?,
            },
            ([None, None], [Some(Value::String(physical)), Some(Value::String(logical))]) => {
                Attachment::Vtep { physical_switch: physical, logical_switch: logical }
            }
            ([None, None], _) => {
                return Err(
                    "vtep-physical-switch and vtep-logical-switch are both required, as text",
                );
            }
            _ => return Err("parent_name and tag are both required"),
        }))
    }

    pub fn is_switchdev(&self) -> bool {
        let capabilities = self.profile.get("capabilities").and_then(Value::as_array);
        capabilities.is_some_and(|all| all.iter().any(|name| name == SWITCHDEV))
    }

    pub fn add_switchdev(&mut self) {
        if !self.is_switchdev() {
            match self.profile.get_mut("capabilities") {
                Some(Value::Array(capabilities)) => capabilities.push(SWITCHDEV.into()),
                _ => _ = self.profile.insert("capabilities".into(), vec![SWITCHDEV].into()),
            }
        }
    }

    /// Copies a port's `trusted` to the profile, where Nova reads it.
    pub fn note_trust(&mut self, trusted: Option<bool>) {
        self.profile.extend(trusted.map(|trusted| ("trusted".into(), trusted.into())));
    }

    pub fn is_bound(&self) -> bool {
        !matches!(self.vif_type, VifType::Unbound | VifType::Failed)
    }

    /// The host that Nova is moving the port's server to.
    pub fn migrating_to(&self) -> Option<&str> {
        let host = self.profile.get("migrating_to")?.as_str()?;
        (self.is_bound() && !host.is_empty() && host != self.host).then_some(host)
    }

    /// Whether Nova creates the interface on a migration's target host before the server moves.
    pub fn is_plugged_before_migration(&self) -> bool {
        self.vif_details.get("ovs_create_tap") == Some(&Value::Bool(true))
    }
}

/// What OVN reports of a port.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Observation {
    /// The port's logical switch port is `up` and `enabled`.
    pub up: bool,
    /// The chassis that have claimed the port: one, or two during a migration.
    pub claims: Vec<ChassisClaim>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ChassisClaim {
    pub host: String,
    /// The chassis has installed the port's flows.
    pub is_ready: bool,
}
