//! Tells Designate what each write has changed about published names.
//!
//! A port or a floating IP can lose its name or an address through many calls, such as the deletion
//! of a subnet or of a router. So this looks at what a write has changed, whatever the write was.

use std::sync::Arc;

use crate::kinds::port::external_dns::{self, PublishedName};
use crate::kinds::{FloatingIp, Port};
use crate::model::{DnsChange, Event, Fork, Key, Model};
use crate::rest::{Call, Handler, Operation};
use crate::types::Id;

/// Makes each write raise the events for Designate.
pub fn add_to(mut operations: Vec<Operation>) -> Vec<Operation> {
    for operation in &mut operations {
        let Handler::Write(write) = &mut operation.handler else { continue };
        let plain = write.clone();
        *write = Arc::new(move |fork, call| {
            let before = call.config.designate.as_ref().map(|_| Model::clone(fork));
            let reply = plain(fork, call)?;
            before.iter().for_each(|before| follow(before, fork, call));
            Ok(reply)
        });
    }
    operations
}

fn follow(before: &Model, fork: &mut Fork, call: &Call) {
    for key in fork.changed().clone() {
        match key.kind {
            Port::KIND => follow_addresses(key.id(), before, fork),
            FloatingIp::KIND => follow_association(key.id(), before, fork, call),
            _ => continue,
        }
        let [old, new] = [before, fork].map(|model| records(key, model));
        let is_in = |all: &[DnsChange], it: &DnsChange| {
            all.iter().any(|other| (other.address, other.fqdn()) == (it.address, it.fqdn()))
        };
        let removed = old.iter().filter(|it| !is_in(&new, it)).map(|it| (it, true));
        let added = new.iter().filter(|it| !is_in(&old, it)).map(|it| (it, false));
        for (record, is_removal) in removed.chain(added) {
            let raised_at = fork.now();
            fork.raise(Event::Designate(DnsChange { is_removal, raised_at, ..record.clone() }));
        }
    }
}

fn follow_addresses(id: Id<Port>, before: &Model, fork: &mut Fork) {
    if let (Some(old), Some(new)) = (before.get(id), fork.get(id))
        && new.published.is_some()
        && old.fixed_ips != new.fixed_ips
    {
        let addresses = external_dns::addresses(new, fork);
        fork.edit(id, |port| {
            port.published.iter_mut().for_each(|it| it.addresses.clone_from(&addresses))
        });
    }
}

/// Publishes a floating IP under its own name, or else under the name of the port that it leads to.
fn follow_association(id: Id<FloatingIp>, before: &Model, fork: &mut Fork, call: &Call) {
    let Some(floating) = fork.get(id) else { return };
    let port_of = |floating: &FloatingIp| floating.association.map(|to| to.port);
    let has_own_name = !floating.dns_name.is_empty();
    if before.get(id).is_some_and(|old| has_own_name || port_of(old) == port_of(floating)) {
        return;
    }
    let port = port_of(floating).and_then(|port| fork.get(port));
    let name = match has_own_name {
        true => Some((&floating.dns_name, &floating.dns_domain)),
        false => port.and_then(|it| Some((&it.dns_name, &fork.get(it.network_id)?.dns_domain))),
    };
    let (addresses, project) = (Vec::from_iter(floating.address), &floating.standard.project);
    let published =
        name.and_then(|(host, domain)| PublishedName::new(host, domain, addresses, project, call));
    fork.edit(id, |floating| floating.published = published);
}

/// The changes that would add each published address of a port or a floating IP.
fn records(key: Key, model: &Model) -> Vec<DnsChange> {
    let published = match key.kind {
        Port::KIND => model.get::<Port>(key.id()).and_then(|it| it.published.as_deref()),
        _ => model.get::<FloatingIp>(key.id()).and_then(|it| it.published.as_deref()),
    };
    let Some(PublishedName { host, domain, addresses, projects }) = published else {
        return Vec::new();
    };
    let add = |&address| DnsChange {
        host: host.clone(),
        domain: domain.clone(),
        address,
        projects: projects.clone(),
        is_removal: false,
        raised_at: Default::default(),
    };
    addresses.iter().map(add).collect()
}
