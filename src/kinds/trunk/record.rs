//! The stored record of a trunk, and its indexes.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::kinds::Port;
use crate::model::{Fork, Model, OnDelete, Record, Reference, Standard, indexes};
use crate::types::Id;

/// A trunk lets one interface carry other ports' traffic, each under a VLAN tag. Its subports are
/// the ports whose [`Trunking`] names the trunk.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trunk {
    pub id: Id<Trunk>,
    pub standard: Standard,
    pub name: String,
    /// Whether the trunk's subports can be changed.
    pub admin_state_up: bool,
    pub parent: Id<Port>,
    /// The parent port has been unbound, and has not come up since.
    pub is_down: bool,
}

impl Record for Trunk {
    const NAME: &str = "trunk";
    const PLURAL: &str = "trunks";

    fn label(&self) -> Cow<'_, str> {
        Cow::from(&self.name)
    }

    fn after_delete(&self, fork: &mut Fork) {
        fork.edit(self.parent, |parent| parent.trunking = None);
    }
}

indexes!(Trunk {
    BY_NAME: |trunk| [&trunk.name];
    BY_PARENT: |trunk| [trunk.parent]
        => refers_to(Reference::to::<Port>(OnDelete::Refuse));
});

/// A port's role in a trunk.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trunking {
    Parent(Id<Trunk>),
    Subport { trunk: Id<Trunk>, vlan: u16 },
}

impl Model {
    /// Each subport of a trunk, with its VLAN tag.
    pub fn subports(&self, trunk: Id<Trunk>) -> impl Iterator<Item = (&Port, u16)> {
        self.with(Port::BY_TRUNK, trunk).filter_map(|port| Some((port, port.subport()?.1)))
    }
}
