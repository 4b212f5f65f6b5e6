//! Finds the records to render again when a port changes, and the hosts that must apply the change.

use super::external;
use crate::kinds::port::{Port, ServiceRole};
use crate::kinds::{
    FloatingIp, LogResource, SecurityGroupRule, bgp, network, security_group, security_group_rule,
};
use crate::model::{Index, Key};
use crate::ovn::{AffectedHosts, Change};
use crate::types::Id;

pub fn dependents(change: &mut Change<'_>, id: Id<Port>) {
    // Ports change by the thousand, so each is looked up only once.
    let versions = [change.before, change.after].map(|model| model.get(id));
    match versions {
        // Only a floating IP's rows show a port's status.
        [Some(old), Some(new)]
            if old.status != new.status && change.alters_only(id, |port| &mut port.status) =>
        {
            change.add_with(FloatingIp::BY_PORT, id);
            return change.skip_own_rows();
        }
        // A new network's metadata port has no address yet. Adding it costs northd as much as giving
        // it one, so it waits for the subnet that usually follows.
        [None, Some(new)]
            if new.service_role == Some(ServiceRole::Metadata) && new.fixed_ips.is_empty() =>
        {
            return change.defer_own_rows(id);
        }
        _ => {}
    }
    if versions.iter().flatten().any(|port| port.is_named())
        && differ(versions, |port| (port.is_named(), &port.dns_name, &port.fixed_ips))
    {
        add_dns_names(change, id);
    }
    let alters_pairs = differ(versions, |port| (&port.address_pairs, port.service_role.is_some()));
    let alters_logs = change.after.with(LogResource::BY_PORT, id).next().is_some()
        && differ(versions, |port| Vec::from_iter(port.groups()));
    let alters_routing = differ(versions, |port| (port.service_role, &port.fixed_ips));
    for port in versions.into_iter().flatten() {
        if alters_logs {
            port.groups().for_each(|group| security_group::ovn::add_with_rules(change, group));
        }
        match port.service_role.filter(|_| alters_routing) {
            Some(ServiceRole::Gateway(router)) => change.add_with(FloatingIp::BY_ROUTER, router),
            // Port forwardings are attached to the switches of their router.
            Some(ServiceRole::Interface(router)) => {
                change.add_with(FloatingIp::BY_FORWARDER, router);
                external::add_on(change, port.network_id);
            }
            _ => {}
        }
        if alters_routing && port.router().is_some() {
            bgp::add_dependents(change);
        }
        if alters_pairs {
            add_virtual_ports(change, port);
        }
        match port.service_role {
            // DHCP gives guests a route through the metadata port.
            Some(ServiceRole::Metadata) => {
                for subnet in port.fixed_ips.iter().map(|fixed| fixed.subnet_id) {
                    if differ(versions, |port| port.ip_on(subnet)) {
                        change.add(subnet);
                        change.add_with(Port::BY_SUBNET, subnet);
                    }
                }
            }
            Some(ServiceRole::Floating(floating)) => change.add(floating),
            _ => change.add_with(FloatingIp::BY_PORT, id),
        }
    }
}

fn differ<'a, T: PartialEq>(
    [old, new]: [Option<&'a Port>; 2],
    part: impl Fn(&'a Port) -> T,
) -> bool {
    old.map(&part) != new.map(&part)
}

/// Adds the DNS names that a port had, and those that it has.
fn add_dns_names(change: &mut Change<'_>, id: Id<Port>) {
    for model in [change.before, change.after] {
        let Some(port) = model.get(id).filter(|port| port.is_named()) else { continue };
        let records =
            network::dns::records(port.network_id, [port].into_iter(), model, change.config);
        change.dirty.add_names(Key::of(port.network_id), records.into_iter().map(|(name, _)| name));
    }
}

/// Adds the ports whose addresses are among `parent`'s address pairs. Those ports are virtual, and
/// their floating IPs' rows show that too, so the floating IPs are added as well.
fn add_virtual_ports(change: &mut Change<'_>, parent: &Port) {
    for address in parent.address_pair_ips() {
        let holders = change.after.with(Port::BY_ADDRESS, address);
        for holder in holders.filter(|other| other.network_id == parent.network_id) {
            change.add(holder.id);
            change.add_with(FloatingIp::BY_PORT, holder.id);
        }
    }
}

/// Adds the ports that refer to `target`, and the routers that any of them belong to.
pub fn add_with_routers<T>(change: &mut Change<'_>, index: Index<Port>, target: Id<T>) {
    for port in change.after.with(index, target) {
        change.add(port.id);
        port.router().into_iter().for_each(|router| change.add(router));
    }
}

pub fn affected_hosts(hosts: &mut AffectedHosts<'_>, port: &Port) {
    add_hosts(hosts, port);
    let unchanged = hosts.other.get(port.id).filter(|other| {
        (&other.fixed_ips, other.is_filtered()) == (&port.fixed_ips, port.is_filtered())
    });
    // Rules that name one of the port's groups let its addresses in or out on other hosts.
    for group in port.groups() {
        if unchanged.is_none_or(|unchanged| unchanged.groups().all(|it| it != group)) {
            let index = SecurityGroupRule::BY_REMOTE_GROUP;
            hosts.visit(index, group, security_group_rule::ovn::affected_hosts);
        }
    }
}

/// Adds the host that a port is bound to, and the one that it is migrating to.
pub fn add_hosts(hosts: &mut AffectedHosts<'_>, Port { binding, .. }: &Port) {
    let bound_to = binding.is_bound().then_some(binding.host.as_str());
    bound_to.into_iter().chain(binding.migrating_to()).for_each(|host| hosts.add(host));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;
    use crate::kinds::port::Status;
    use crate::model::{Fork, Model};
    use crate::ovn::{self, Dirty};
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
            ovn::dependents(changes.keys, [&before, &after], &config, &mut dirty);
            !dirty.is_empty()
        };
        let active = Port { status: Status::Active, ..port };
        assert!(!is_rendered(active.clone()));
        assert!(is_rendered(Port { name: "renamed".into(), ..active }));
    }
}
