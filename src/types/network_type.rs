//! ML2's network types.

use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use super::Word;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumString, IntoStaticStr, VariantNames, SerializeDisplay, DeserializeFromStr)]
#[strum(serialize_all = "snake_case")]
pub enum NetworkType {
    #[default]
    Geneve,
    Flat,
    Vlan,
    /// As [`Self::Geneve`] with ids of its own. Each host chooses its encapsulation for itself.
    Vxlan,
    /// A segment with no id and no physical network. OVN tunnels it between hosts all the same.
    Local,
}

impl Word for NetworkType {}

impl NetworkType {
    /// Whether a segment of this type lies on a named physical network.
    pub fn is_physical(self) -> bool {
        matches!(self, Self::Flat | Self::Vlan)
    }
}
