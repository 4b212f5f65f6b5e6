//! Works out which hosts must apply a change: the hosts with an affected guest or gateway.

use std::collections::BTreeSet;

use uuid::Uuid;

use super::{Dirty, Unit, dependents, render, rendering};
use crate::config::Config;
use crate::model::{Index, Key, Kind, Model, Record};
use crate::types::Id;

/// The names of the hosts that are affected when `keys` change between two Models.
pub fn affected_hosts(keys: &[Key], models: [&Model; 2], config: &Config) -> BTreeSet<String> {
    let [before, after] = models;
    let mut dirty = Dirty::default();
    dependents(keys.iter().copied(), models, config, &mut dirty);
    dirty.units.append(&mut dirty.deferrable);
    dirty.units.retain(|&unit| render(unit, before, config) != render(unit, after, config));
    let mut names = BTreeSet::new();
    for (model, other) in [(before, after), (after, before)] {
        let mut hosts = AffectedHosts { model, other, names: &mut names, visited: BTreeSet::new() };
        for &unit in &dirty.units {
            match unit {
                Unit::Record(key) => rendering::of(key.kind).add_affected_hosts(&mut hosts, key),
                Unit::Site(kind) => {
                    let add = rendering::of(kind).site_rows().and_then(|it| it.affected_hosts);
                    add.into_iter().for_each(|add| add(&mut hosts));
                }
                Unit::Dns(_) => {}
            }
        }
    }
    names
}

/// Collects host names from one side of a change.
pub struct AffectedHosts<'a> {
    pub model: &'a Model,
    /// The Model on the other side of the change.
    pub other: &'a Model,
    names: &'a mut BTreeSet<String>,
    /// The look-ups that [`Self::visit`] has made.
    visited: BTreeSet<((Kind, u8), Uuid)>,
}

impl<'a> AffectedHosts<'a> {
    pub fn add(&mut self, host: &str) {
        self.names.extend((!host.is_empty()).then(|| host.into()));
    }

    /// Calls `add` for each record that refers to `target` in `index`. A repeat of the same look-up
    /// does nothing.
    pub fn visit<R: Record, T>(&mut self, index: Index<R>, target: Id<T>, add: fn(&mut Self, &R)) {
        if self.visited.insert((index.identity(), target.uuid())) {
            self.model.with(index, target).for_each(|record| add(self, record));
        }
    }
}
