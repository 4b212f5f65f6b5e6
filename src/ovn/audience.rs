//! Which hosts a change concerns: those with a guest or a gateway that it affects.

use std::collections::BTreeSet;

use super::{Dirty, Unit, dependents, render};
use crate::config::Config;
use crate::model::{Agent, Facet, FloatingIp, Key, Kind, Model, Port, Router, SecurityGroupRule};
use crate::types::Id;
use uuid::Uuid;

/// Their host names, after `keys` changed between two Models.
pub fn audience(keys: &[Key], models: [&Model; 2], config: &Config) -> BTreeSet<String> {
    let [before, after] = models;
    let mut dirty = Dirty::default();
    dependents(keys.iter().copied(), models, config, &mut dirty);
    dirty.units.retain(|&unit| render(unit, before, config) != render(unit, after, config));
    let mut hosts = BTreeSet::new();
    for (model, other) in [(before, after), (after, before)] {
        let mut audience = Audience { model, hosts: &mut hosts, crowds: BTreeSet::new() };
        for &unit in &dirty.units {
            match unit {
                Unit::Record(key) => _ = audience.add(key, other),
                Unit::DropGroup => model
                    .ports
                    .iter()
                    .filter(|it| it.is_filtered())
                    .for_each(|it| audience.add_port(it)),
                Unit::LogMeter | Unit::Names(_) => {}
            }
        }
    }
    hosts
}

struct Audience<'a> {
    model: &'a Model,
    hosts: &'a mut BTreeSet<String>,
    /// The sets of ports that have been added.
    crowds: BTreeSet<(Facet, Uuid)>,
}

impl Audience<'_> {
    fn add(&mut self, key: Key, other: &Model) -> Option<()> {
        let model = self.model;
        match key.kind {
            Kind::Network => self.add_ports(Facet::Network, key.uuid),
            Kind::Subnet => self.add_ports(Facet::Subnet, key.uuid),
            Kind::SecurityGroup => self.add_ports(Facet::Group, key.uuid),
            Kind::SecurityGroupRule => {
                self.add_ports(
                    Facet::Group,
                    model.get::<SecurityGroupRule>(key.id())?.group.uuid(),
                );
            }
            Kind::AddressGroup => self.add_rules(Facet::AddressGroup, key.uuid),
            Kind::Port => {
                let port: &Port = model.get(key.id())?;
                self.add_port(port);
                let same = other.get(port.id).filter(|same| {
                    (&same.fixed_ips, same.is_filtered()) == (&port.fixed_ips, port.is_filtered())
                });
                // Rules that name its group let its addresses in or out elsewhere.
                for group in port.groups() {
                    if same.is_none_or(|same| same.groups().all(|it| it != group)) {
                        self.add_rules(Facet::RemoteGroup, group.uuid());
                    }
                }
            }
            Kind::Router => self.add_router(key.id()),
            Kind::FloatingIp => {
                let floating: &FloatingIp = model.get(key.id())?;
                match floating.association {
                    Some(to) => {
                        self.add_gateway(to.router);
                        self.add_port(model.get(to.port)?);
                    }
                    None => self.add_router(floating.forwarder?),
                }
            }
            _ => {}
        }
        Some(())
    }

    fn add_port(&mut self, Port { binding, .. }: &Port) {
        let hosts = binding.is_bound().then_some(binding.host.as_str());
        let hosts = hosts.into_iter().chain(binding.migrating_to()).filter(|host| !host.is_empty());
        self.hosts.extend(hosts.map(Into::into));
    }

    fn add_ports(&mut self, facet: Facet, id: Uuid) {
        let model = self.model;
        if self.crowds.insert((facet, id)) {
            model.ports.with(facet, id).for_each(|port| self.add_port(port));
        }
    }

    fn add_rules(&mut self, facet: Facet, id: Uuid) {
        let rules = &self.model.security_group_rules;
        if self.crowds.insert((facet, id)) {
            rules.with(facet, id).for_each(|rule| self.add_ports(Facet::Group, rule.group.uuid()));
        }
    }

    fn add_gateway(&mut self, router: Id<Router>) {
        let chassis = self.model.get(router).into_iter().flat_map(Router::chassis);
        let agents = chassis.filter_map(|name| self.model.get(Agent::id_of(name)));
        self.hosts.extend(agents.map(|agent| agent.seen.chassis.hostname.clone()));
    }

    fn add_router(&mut self, router: Id<Router>) {
        self.add_gateway(router);
        let interfaces = self.model.router_ports(router).filter(|port| port.is_interface());
        interfaces.for_each(|port| self.add_ports(Facet::Network, port.network_id.uuid()));
    }
}
