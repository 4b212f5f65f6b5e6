use serde::{Deserialize, Serialize};

use super::{Facet, Indexed, Model, Port, Standard};
use crate::types::{Id, Scalar};

/// Lets one interface carry other ports' traffic, each under a VLAN tag. Its subports are the
/// ports whose [`Trunking`] names it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trunk {
    pub id: Id<Trunk>,
    pub standard: Standard,
    pub name: String,
    /// Whether its subports can be changed.
    pub admin_state_up: bool,
    pub parent: Id<Port>,
    /// Its parent has been unbound, and has not come up since.
    pub is_down: bool,
}

/// A port's part in a trunk.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trunking {
    Parent(Id<Trunk>),
    Subport { trunk: Id<Trunk>, vlan: u16 },
}

impl Model {
    /// Each subport, and its tag.
    pub fn subports(&self, trunk: Id<Trunk>) -> impl Iterator<Item = (&Port, u16)> {
        self.ports.with(Facet::Trunk, trunk).filter_map(|port| Some((port, port.subport()?.1)))
    }
}

impl Indexed for Trunk {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        vec![(Facet::Name, (&self.name).into()), (Facet::Port, self.parent.into())]
    }
}
