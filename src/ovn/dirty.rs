//! The set of things to compare with OVN again.

use std::collections::{BTreeMap, BTreeSet};

use super::Unit;
use super::mac_bindings::StaleBindings;
use crate::model::Key;

pub type Names = BTreeSet<String>;

/// The units, DNS records and MAC bindings that may be out of date in OVN.
#[derive(Default)]
pub struct Dirty {
    pub units: BTreeSet<Unit>,
    /// The units in which nothing has changed that a packet waits for.
    pub deferrable: BTreeSet<Unit>,
    /// Single DNS records, by network. A network's DNS row is too large to render whole for the
    /// sake of one port.
    pub names: BTreeMap<Key, Names>,
    /// The MAC bindings that routers may have learnt for addresses that have since moved.
    pub mac_bindings: StaleBindings,
    /// Whether a key that only Neutron writes has been written.
    pub has_neutron_written: bool,
}

impl Dirty {
    /// Whether nothing in the Northbound database needs checking.
    pub fn is_empty(&self) -> bool {
        self.units.is_empty() && self.deferrable.is_empty() && self.names.is_empty()
    }

    /// Takes out all that no packet waits for, which includes every DNS record. The units that it
    /// returns are ordinary ones.
    pub fn take_deferrable(&mut self) -> Self {
        let mut units = std::mem::take(&mut self.deferrable);
        units.extend(self.units.extract_if(.., |unit| matches!(unit, Unit::Dns(_))));
        Self { units, names: std::mem::take(&mut self.names), ..Self::default() }
    }

    /// Adds the units and DNS records of `other`.
    pub fn append(&mut self, other: Self) {
        self.units.extend(other.units);
        self.deferrable.extend(other.deferrable);
        other.names.into_iter().for_each(|(owner, names)| self.add_names(owner, names.into_iter()));
    }

    pub fn add_names(&mut self, owner: Key, names: impl Iterator<Item = String>) {
        for name in names {
            self.names.entry(owner).or_default().insert(name);
        }
    }
}
