use std::collections::{BTreeMap, BTreeSet};

use super::Unit;
use super::mac_bindings::StaleBindings;
use crate::model::Key;

pub type Names = BTreeSet<String>;

/// What may be wrong in OVN.
#[derive(Default)]
pub struct Dirty {
    pub units: BTreeSet<Unit>,
    /// Single DNS records. A network's row is too large to render whole for the sake of one port.
    pub names: BTreeMap<Key, Names>,
    /// What routers may have learnt of addresses that have since moved.
    pub mac_bindings: StaleBindings,
}

impl Dirty {
    /// Whether the Northbound database needs no look.
    pub fn is_empty(&self) -> bool {
        self.units.is_empty() && self.names.is_empty()
    }

    pub fn add_names(&mut self, owner: Key, names: impl Iterator<Item = String>) {
        for name in names {
            self.names.entry(owner).or_default().insert(name);
        }
    }
}
