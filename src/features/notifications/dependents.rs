//! The notifications for what one call does to other resources than its own. They are those of the
//! plain calls that a client would otherwise have made, in an order in which it could make them.

use serde_json::{Value, json};

use super::{Notification, parse};
use crate::kinds::{FloatingIp, Port, PortForwarding, Router, Trunk, port};
use crate::model::{Fork, Model, Record};
use crate::rest::{Call, Presenter, Resource, View};

/// What a cascade, or the delete of an auto-allocated topology, did before its own delete.
pub fn of_delete(before: &Model, fork: &Fork, call: &Call) -> Vec<Notification> {
    let admin = call.elevated(Vec::new(), Value::Null);
    let (earlier, now) = (admin.view(before), call.view(fork));
    let mut all = Vec::new();
    all.extend(deleted::<PortForwarding>(before, fork).flat_map(|it| delete(earlier, it)));
    for (old, new) in kept::<FloatingIp>(before, fork) {
        if old.association.is_some() && new.association.is_none() {
            all.extend(update(now, new, &["port_id"]));
        }
    }
    all.extend(deleted::<FloatingIp>(before, fork).flat_map(|it| delete(earlier, it)));
    all.extend(deleted::<Trunk>(before, fork).flat_map(|it| delete(earlier, it)));
    for (old, new) in kept::<Router>(before, fork) {
        let gateways =
            |router: &Router| Vec::from_iter(router.gateway.iter().flat_map(|it| it.ports()));
        let changes = [
            (old.routes != new.routes).then_some("routes"),
            (gateways(old) != gateways(new)).then_some("external_gateway_info"),
        ];
        let fields = Vec::from_iter(changes.into_iter().flatten());
        if !fields.is_empty() {
            all.extend(update(now, new, &fields));
        }
    }
    for port in deleted::<Port>(before, fork) {
        if port.is_interface() {
            all.push(interface("delete", port));
        } else if port.service_role.is_none() && !port::is_deleted_with_network(port) {
            all.extend(delete(earlier, port));
        }
    }
    all
}

/// The notification of each router interface that a write has made.
pub fn new_interfaces(before: &Model, fork: &Fork) -> Vec<Notification> {
    let made =
        versions::<Port>(before, fork).filter_map(|(old, new)| new.filter(|_| old.is_none()));
    made.filter(|port| port.is_interface()).map(|port| interface("create", port)).collect()
}

/// Each changed record of one kind, as it was and as it is.
fn versions<'a, R: Record>(
    before: &'a Model,
    fork: &'a Fork,
) -> impl Iterator<Item = (Option<&'a R>, Option<&'a R>)> {
    let keys = fork.changed().iter().filter(|key| key.kind == R::KIND);
    keys.map(|key| (before.get(key.id()), fork.get(key.id())))
}

fn deleted<'a, R: Record>(before: &'a Model, fork: &'a Fork) -> impl Iterator<Item = &'a R> {
    versions(before, fork).filter_map(|(old, new)| old.filter(|_| new.is_none()))
}

fn kept<'a, R: Record>(before: &'a Model, fork: &'a Fork) -> impl Iterator<Item = (&'a R, &'a R)> {
    versions(before, fork).filter_map(|(old, new)| old.zip(new))
}

fn show<R: Resource>(view: View<'_>, resource: &R) -> Value {
    parse(&Presenter::whole(view).bare(resource))
}

fn delete<R: Resource>(view: View<'_>, resource: &R) -> [Notification; 2] {
    Notification::of_delete(R::KIND.name(), &resource.public_id(), show(view, resource))
}

/// The notifications of an update that sets `fields` to the values that the resource now has.
fn update<R: Resource>(view: View<'_>, resource: &R, fields: &[&str]) -> [Notification; 2] {
    let (name, shown) = (R::KIND.name(), show(view, resource));
    let body = Value::from_iter(fields.iter().map(|&field| (field, shown[field].clone())));
    Notification::of_update(name, &resource.public_id(), json!({name: body}), json!({name: shown}))
}

fn interface(action: &str, port: &Port) -> Notification {
    let subnets = Vec::from_iter(port.fixed_ips.iter().map(|fixed| fixed.subnet_id));
    let interface = json!({
        "id": port.router(), "port_id": port.id, "network_id": port.network_id,
        "subnet_id": subnets.first(), "subnet_ids": subnets, "project_id": port.standard.project,
    });
    Notification::of_interface(action, interface)
}
