//! Whose rows a change can alter. An omission here would leave OVN stale until the next full
//! pass, so a property test checks this file against `render`.

use std::collections::BTreeSet;

use super::render::dns;
use super::{Dirty, Unit};
use crate::config::Config;
use crate::model::{
    Duty, Facet, FloatingIp, Key, Kind, LogResource, Model, Network, Port, PortForwarding, QosRule,
    Record, Router, SecurityGroup, Segment, Standard, Subnet,
};
use crate::types::Id;

/// Adds what must be rendered again after `keys` changed between two Models.
pub fn dependents(
    keys: impl IntoIterator<Item = Key>,
    [before, after]: [&Model; 2],
    config: &Config,
    dirty: &mut Dirty,
) {
    let mut change = Change { before, after, config, dirty, logged: BTreeSet::new() };
    for key in keys {
        match key.kind {
            Kind::Network => change.network(key.id()),
            Kind::Subnet => change.subnet(key.id()),
            Kind::SecurityGroup => change.security_group(key.id()),
            // Ports come up by the thousand, and only a floating IP shows it.
            Kind::Port if change.is_only_status(key.id()) => {
                change.add(after.floatingips.with(Facet::Port, key.id::<Port>()));
                continue;
            }
            Kind::Port => change.port(key.id()),
            Kind::FloatingIp => change.floating_ip(key.id()),
            Kind::Router => change.router(key.id()),
            Kind::Segment => change.segment(key.id()),
            Kind::QosRule => change.qos_rule(key.id()),
            Kind::PortForwarding => change.port_forwarding(key.id()),
            Kind::LogResource => change.log(key.id()),
            _ => {}
        }
        change.dirty.units.extend(key.kind.has_rows().then_some(Unit::Record(key)));
    }
    std::mem::take(&mut change.logged).into_iter().for_each(|group| change.add_group(group));
}

struct Change<'a> {
    before: &'a Model,
    after: &'a Model,
    config: &'a Config,
    dirty: &'a mut Dirty,
    /// The groups of the logs that changed. Many logs may share one.
    logged: BTreeSet<Id<SecurityGroup>>,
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
        self.dirty.units.extend(records.into_iter().map(|record| Unit::of(record.id())));
    }

    fn add_ports(&mut self, ports: impl Iterator<Item = &'a Port>) {
        for port in ports {
            self.dirty.units.insert(Unit::of(port.id));
            self.dirty.units.extend(port.router().map(Unit::of));
        }
    }

    /// Everything on a network: its ports, their routers, and those routers' floating IPs.
    fn add_users(&mut self, network: Id<Network>) {
        self.add_ports(self.after.ports_of(network));
        for router in self.after.ports_of(network).filter_map(Port::router) {
            self.add(self.after.floatingips.with(Facet::Router, router));
        }
    }

    fn add_group(&mut self, id: Id<SecurityGroup>) {
        self.dirty.units.insert(Unit::of(id));
        self.add(self.after.rules_of(id));
    }

    /// Whether a network is physical decides how routers and queues work on it.
    fn segment(&mut self, id: Id<Segment>) {
        for network in self.versions(id).map(|segment| segment.network_id) {
            self.dirty.units.insert(Unit::of(network));
            if self.before.is_physical(network) != self.after.is_physical(network) {
                self.add_users(network);
            }
        }
    }

    fn qos_rule(&mut self, id: Id<QosRule>) {
        let after = self.after;
        for policy in BTreeSet::from_iter(self.versions(id).map(|rule| rule.policy)) {
            self.add(after.ports.with(Facet::QosPolicy, policy));
            self.add(after.routers.with(Facet::QosPolicy, policy));
            self.add(after.floatingips.with(Facet::QosPolicy, policy));
            after.networks.with(Facet::QosPolicy, policy).for_each(|it| self.add_users(it.id));
        }
    }

    fn port_forwarding(&mut self, id: Id<PortForwarding>) {
        self.dirty
            .units
            .extend(self.versions(id).map(|forwarding| Unit::of(forwarding.floating_ip)));
    }

    fn log(&mut self, id: Id<LogResource>) {
        self.dirty.units.extend([Unit::DropGroup, Unit::LogMeter]);
        for model in [self.before, self.after] {
            let Some(log) = model.get(id) else { continue };
            self.logged.extend(model.groups_logged_by(log).iter().map(|group| group.id));
        }
    }

    /// Its floating IPs name its gateway ports.
    fn router(&mut self, id: Id<Router>) {
        if self.alters(id, |router| router.gateway.as_ref().map(|it| (it.port, &it.further_ports)))
        {
            self.add(self.after.floatingips.with(Facet::Router, id));
        }
    }

    /// The MTU is in DHCP options, on routers' ports and on the metadata port.
    fn network(&mut self, id: Id<Network>) {
        if self.alters(id, |network| network.mtu) {
            self.add(self.after.subnets_of(id));
            self.add_ports(self.after.ports_of(id));
        }
        if self.alters(id, |network| network.qos_policy) {
            self.add_users(id);
        }
        if self.alters(id, |network| &network.dns_domain) {
            self.dirty.units.insert(Unit::names(id));
        }
    }

    /// Its ports refer to its DHCP row, or hold a copy. Routers advertise it and route by it.
    fn subnet(&mut self, id: Id<Subnet>) {
        self.dirty.units.insert(Unit::of(id));
        self.add_ports(self.after.ports.with(Facet::Subnet, id));
        // Port forwardings hang from the switches on which their router is the gateway.
        if self.alters(id, |subnet| subnet.gateway_ip) {
            for router in self.after.ports.with(Facet::Routed, id).filter_map(Port::router) {
                self.add(self.after.floatingips.with(Facet::Router, router));
            }
        }
    }

    fn security_group(&mut self, id: Id<SecurityGroup>) {
        if self.alters(id, |group| group.stateful) {
            self.add(self.after.rules_of(id));
        }
    }

    /// The names that a port had, and those that it has.
    fn names(&mut self, id: Id<Port>) {
        for model in [self.before, self.after] {
            let Some(port) = model.get(id).filter(|port| port.is_named()) else { continue };
            let records = dns::records(port.network_id, [port].into_iter(), model, self.config);
            self.dirty.add_names(port.network_id, records.into_iter().map(|(name, _)| name));
        }
    }

    fn is_only_status(&self, id: Id<Port>) -> bool {
        let (Some(old), Some(new)) = (self.before.get(id), self.after.get(id)) else {
            return false;
        };
        old.status != new.status && {
            let Standard { revision, updated_at, .. } = new.standard;
            let standard = Standard { revision, updated_at, ..old.standard.clone() };
            *new == Port { status: new.status, standard, ..old.clone() }
        }
    }

    fn port(&mut self, id: Id<Port>) {
        let after = self.after;
        if self.alters(id, |port| (port.is_named(), &port.dns_name, &port.fixed_ips)) {
            self.names(id);
        }
        let borrows_anew = self.alters(id, |port| (&port.address_pairs, port.duty.is_some()));
        let is_logged_anew = after.logs.with(Facet::Port, id).next().is_some()
            && self.alters(id, |port| Vec::from_iter(port.groups()));
        let routes_anew = self.alters(id, |port| (port.duty, &port.fixed_ips));
        for port in self.versions(id) {
            port.groups().filter(|_| is_logged_anew).for_each(|group| self.add_group(group));
            // Port forwardings hang from the switches of their router.
            if let Some(router) = port.router().filter(|_| routes_anew) {
                self.add(after.floatingips.with(Facet::Router, router));
            }
            self.dirty.units.extend(port.router().map(Unit::of));
            // The ports whose addresses it borrows are virtual, which their floating IPs show too.
            for address in port.borrowed_ips().filter(|_| borrows_anew) {
                let holders = after.ports.with(Facet::Address, address);
                for lender in holders.filter(|other| other.network_id == port.network_id) {
                    self.add([lender]);
                    self.add(after.floatingips.with(Facet::Port, lender.id));
                }
            }
            match port.duty {
                // DHCP gives guests a route through it.
                Some(Duty::Metadata) => {
                    port.fixed_ips.iter().for_each(|fixed| self.subnet(fixed.subnet_id))
                }
                Some(Duty::Floating(floating)) => _ = self.dirty.units.insert(Unit::of(floating)),
                _ => self.add(after.floatingips.with(Facet::Port, id)),
            }
        }
    }

    /// The port that it leads to shows its address. A plain gateway gets chassis for its sake.
    fn floating_ip(&mut self, id: Id<FloatingIp>) {
        for floating in self.versions(id) {
            self.dirty.units.extend(floating.association.map(|to| Unit::of(to.port)));
            self.dirty.units.extend(floating.router().map(Unit::of));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Fork, Status};
    use crate::types::Time;

    #[test]
    fn a_port_is_not_rendered_again_for_its_status_alone() {
        let config = Config::from_text("").unwrap();
        let mut fork = Fork::new(&Model::default(), Time::now(), [1; 32]);
        let port = Port { status: Status::Down, ..fork.draft("project") };
        fork.put(port.clone());
        let (before, _) = fork.finish();
        let is_rendered = |port: Port| {
            let (mut fork, mut dirty) =
                (Fork::new(&before, Time::now(), [2; 32]), Dirty::default());
            fork.put(port);
            let (after, changes) = fork.finish();
            dependents(changes.keys, [&before, &after], &config, &mut dirty);
            !dirty.is_empty()
        };
        let active = Port { status: Status::Active, ..port };
        assert!(!is_rendered(active.clone()));
        assert!(is_rendered(Port { name: "renamed".into(), ..active }));
    }
}
