//! Whose rows a change can alter. An omission here would leave OVN stale until the next full
//! pass, so a property test checks this file against `render`.

use crate::model::{Facet, Key, Kind, Model, Network, Record, Subnet};
use crate::types::Id;

/// The resources to render again after `key` changed between two Models, itself included.
pub fn dependents(key: Key, before: &Model, after: &Model) -> Vec<Key> {
    let change = Change { before, after };
    let mut keys = vec![key];
    match key.kind {
        Kind::Network => keys.extend(of_network(key.id(), change)),
        Kind::Subnet => keys.extend(of_subnet(key.id(), after)),
        Kind::Port => {}
        Kind::Agent | Kind::Project | Kind::User => keys.clear(),
    }
    keys
}

#[derive(Clone, Copy)]
struct Change<'a> {
    before: &'a Model,
    after: &'a Model,
}

impl Change<'_> {
    fn alters<R: Record, T: PartialEq>(self, id: Id<R>, part: impl Fn(&R) -> T) -> bool {
        self.before.get(id).map(&part) != self.after.get(id).map(&part)
    }
}

/// The MTU is a DHCP option.
fn of_network(id: Id<Network>, change: Change<'_>) -> Vec<Key> {
    if !change.alters(id, |network| network.mtu) {
        return Vec::new();
    }
    let subnets = change.after.subnets_of(id);
    subnets
        .flat_map(|subnet| of_subnet(subnet.id, change.after).chain([Key::of(subnet.id)]))
        .collect()
}

/// Its ports refer to its DHCP row, or hold a copy.
fn of_subnet(id: Id<Subnet>, model: &Model) -> impl Iterator<Item = Key> {
    model.ports.with(Facet::Subnet, id).map(|port| Key::of(port.id))
}
