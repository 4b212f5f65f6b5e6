//! Where a port is meant to be, and where OVN says that it is.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use super::vif_details::VifDetails;
use crate::kinds::port::Port;
use crate::types::{Id, Word};

/// The host that a port is meant for, and how it is to be plugged there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    pub host: String,
    pub vnic_type: VnicType,
    pub profile: Map<String, Value>,
    pub vif_type: VifType,
    pub vif_details: VifDetails,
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
}

impl Word for VifType {}

/// A way into OVN other than an interface of the port's own, which `binding:profile` can ask for.
#[derive(Debug, PartialEq)]
pub enum Attachment<'a> {
    /// Its frames come through another port with this VLAN tag, as a container's do in a VM.
    /// With the tag 0, OVN chooses one.
    Child { parent: Id<Port>, tag: u16 },
    /// It leads to a logical switch of a hardware VTEP.
    Vtep { physical_switch: &'a str, logical_switch: &'a str },
}

impl Binding {
    /// The attachment that the profile asks for, or what is wrong with its keys for one.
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
pub struct Observation {
    /// Its switch port is `up` and `enabled`.
    pub up: bool,
    /// One chassis, or two during a migration.
    pub claims: Vec<ChassisClaim>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ChassisClaim {
    pub host: String,
    /// The chassis has installed the port's flows.
    pub is_ready: bool,
}
