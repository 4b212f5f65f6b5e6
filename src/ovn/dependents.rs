//! Whose rows a change can alter. An omission here would leave OVN stale until the next full
//! pass, so a property test checks this file against `render`.

use std::collections::BTreeSet;

use super::Unit;
use crate::model::{
    Duty, Facet, FloatingIp, Key, Kind, Model, Network, Port, Record, SecurityGroup, Subnet,
};
use crate::types::Id;

/// The units to render again after `keys` changed between two Models.
pub fn dependents(
    keys: impl IntoIterator<Item = Key>,
    before: &Model,
    after: &Model,
) -> BTreeSet<Unit> {
    let mut change = Change { before, after, units: BTreeSet::new() };
    for key in keys {
        match key.kind {
            Kind::Network => change.network(key.id()),
            Kind::Subnet => change.subnet(key.id()),
            Kind::SecurityGroup => change.security_group(key.id()),
            Kind::Port => change.port(key.id()),
            Kind::FloatingIp => change.floating_ip(key.id()),
            Kind::SecurityGroupRule | Kind::Router => {}
            Kind::SubnetPool
            | Kind::Quota
            | Kind::Agent
            | Kind::Project
            | Kind::User
            | Kind::Estate => continue,
        }
        change.units.insert(Unit::Record(key));
    }
    change.units
}

struct Change<'a> {
    before: &'a Model,
    after: &'a Model,
    units: BTreeSet<Unit>,
}

impl<'a> Change<'a> {
    fn alters<R: Record, T: PartialEq>(&self, id: Id<R>, part: impl Fn(&'a R) -> T) -> bool {
        self.before.get(id).map(&part) != self.after.get(id).map(&part)
    }

    /// The record as it was, and as it is.
    fn versions<R: Record>(&self, id: Id<R>) -> impl Iterator<Item = &'a R> + use<'a, R> {
        self.before.get(id).into_iter().chain(self.after.get(id))
    }

    fn add<'r, R: Record>(&mut self, records: impl IntoIterator<Item = &'r R>) {
        self.units.extend(records.into_iter().map(|record| Unit::of(record.id())));
    }

    fn add_ports(&mut self, ports: impl Iterator<Item = &'a Port>) {
        for port in ports {
            self.units.insert(Unit::of(port.id));
            self.units.extend(port.router().map(Unit::of));
        }
    }

    /// The MTU is in DHCP options, on routers' ports and on the metadata port.
    fn network(&mut self, id: Id<Network>) {
        if self.alters(id, |network| network.mtu) {
            self.add(self.after.subnets_of(id));
            self.add_ports(self.after.ports_of(id));
        }
        if self.alters(id, |network| &network.dns_domain) {
            self.units.insert(Unit::names(id));
        }
    }

    /// Its ports refer to its DHCP row, or hold a copy. Routers advertise it and route by it.
    fn subnet(&mut self, id: Id<Subnet>) {
        self.units.insert(Unit::of(id));
        self.add_ports(self.after.ports.with(Facet::Subnet, id));
    }

    fn security_group(&mut self, id: Id<SecurityGroup>) {
        if self.alters(id, |group| group.stateful) {
            self.add(self.after.rules_of(id));
        }
    }

    fn port(&mut self, id: Id<Port>) {
        let after = self.after;
        let is_renamed = self.alters(id, |port| (port.is_named(), &port.dns_name, &port.fixed_ips));
        let borrows_anew = self.alters(id, |port| &port.address_pairs);
        for port in self.versions(id) {
            self.units.extend(port.router().map(Unit::of));
            self.units
                .extend((is_renamed && port.is_named()).then(|| Unit::names(port.network_id)));
            // The ports whose addresses it borrows name it as a parent.
            for address in port.borrowed_ips().filter(|_| borrows_anew) {
                self.add(
                    after
                        .ports
                        .with(Facet::Address, address)
                        .filter(|other| other.network_id == port.network_id),
                );
            }
            match port.duty {
                // DHCP gives guests a route through it.
                Some(Duty::Metadata) => {
                    port.fixed_ips.iter().for_each(|fixed| self.subnet(fixed.subnet_id))
                }
                Some(Duty::Floating(floating)) => _ = self.units.insert(Unit::of(floating)),
                _ => self.add(after.floatingips.with(Facet::Port, id)),
            }
        }
    }

    /// The port that it leads to shows its address. A plain gateway gets chassis for its sake.
    fn floating_ip(&mut self, id: Id<FloatingIp>) {
        let associations = self.versions(id).filter_map(|floating| floating.association);
        self.units.extend(associations.flat_map(|to| [Unit::of(to.port), Unit::of(to.router)]));
    }
}
