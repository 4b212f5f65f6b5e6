//! Finds what ovirt-provider-ovn could not serve. That provider would leave such rows in force, but
//! would neither show them nor keep them up to date.

use std::collections::BTreeSet;

use crate::kinds::port::{AddressPair, ServiceRole};
use crate::kinds::subnet::Ipv6Mode;
use crate::kinds::{
    AdoptedSite, Agent, DefaultSecurityGroupRule, Network, NetworkSegmentRange, Port, Project,
    Quota, RbacPolicy, Router, SecurityGroup, SecurityGroupDefaultStatefulness, SecurityGroupRule,
    Segment, Subnet, User,
};
use crate::model::{Key, Kind, Model, Record};
use crate::ovn::{Northbound, Table};

/// The kinds that ovirt-provider-ovn has.
const SERVED: &[Kind] = &[
    Network::KIND,
    Segment::KIND,
    Subnet::KIND,
    Port::KIND,
    Router::KIND,
    SecurityGroup::KIND,
    SecurityGroupRule::KIND,
];

/// The kinds that are only nucleon's own settings and notes, which no guest depends on.
const BOOKKEEPING: &[Kind] = &[
    AdoptedSite::KIND,
    Agent::KIND,
    DefaultSecurityGroupRule::KIND,
    NetworkSegmentRange::KIND,
    Project::KIND,
    Quota::KIND,
    RbacPolicy::KIND,
    SecurityGroupDefaultStatefulness::KIND,
    User::KIND,
];

/// The tables in which ovirt-provider-ovn has rows.
const TABLES: &[Table] = &[
    Table::Switch,
    Table::SwitchPort,
    Table::DhcpOptions,
    Table::PortGroup,
    Table::Acl,
    Table::Router,
    Table::RouterPort,
    Table::Route,
];

/// Each resource that is in the way, with the rest of a sentence about it.
pub fn find(model: &Model, northbound: &Northbound) -> BTreeSet<(Key, String)> {
    let is_known = |key: &Key| SERVED.contains(&key.kind) || BOOKKEEPING.contains(&key.kind);
    let unknown = model.keys().filter(|key| !is_known(key));
    let mut found = BTreeSet::from_iter(
        unknown.map(|key| (key, "is of a kind that ovirt-provider-ovn lacks".into())),
    );
    found.extend(of_each(model, network));
    found.extend(of_each(model, subnet));
    found.extend(of_each(model, port));
    found.extend(of_each(model, router));
    found.extend(of_each(model, |group: &SecurityGroup, _| [(!group.stateful, "is stateless")]));
    if found.is_empty() {
        // A site's options can give rise to rows too.
        for (key, unit) in northbound.units().filter_map(|unit| Some((unit.key()?, unit))) {
            let others =
                northbound.owned_by(unit).iter().filter(|row| !TABLES.contains(&row.table));
            found.extend(others.map(|row| (key, format!("has a row in {}", row.table.name()))));
        }
    }
    found
}

/// Whether something holds of a resource, and the words for it.
type Test = (bool, &'static str);

fn of_each<R: Record, const N: usize>(
    model: &Model,
    tests: fn(&R, &Model) -> [Test; N],
) -> impl Iterator<Item = (Key, String)> {
    model.all().flat_map(move |record: &R| {
        let held = tests(record, model).into_iter().filter(|(holds, _)| *holds);
        held.map(|(_, words)| (Key::of(record.id()), words.into()))
    })
}

fn network(network: &Network, model: &Model) -> [Test; 3] {
    [
        (model.subnets_of(network.id).count() > 1, "has several subnets"),
        (model.segments_of(network.id).len() > 1, "has several segments"),
        (network.vlan_transparent || network.qinq, "passes guests' VLAN tags"),
    ]
}

fn subnet(subnet: &Subnet, _: &Model) -> [Test; 4] {
    [
        (!subnet.enable_dhcp, "has DHCP off"),
        (subnet.ipv6_address_mode == Some(Ipv6Mode::Slaac), "uses SLAAC"),
        (subnet.dns_nameservers.len() > 1, "has several DNS servers"),
        (!subnet.host_routes.is_empty(), "has host routes"),
    ]
}

fn port(port: &Port, _: &Model) -> [Test; 5] {
    let checks_only_mac = port.address_pairs == AddressPair::any_address(port.mac).into();
    [
        (port.fixed_ips.len() > 1, "has several addresses"),
        (!port.dhcp_options.is_empty(), "has DHCP options of its own"),
        (!port.dns_name.is_empty(), "has a DNS name"),
        (port.is_filtered() && !checks_only_mac, "has port security that checks IP addresses"),
        (port.service_role == Some(ServiceRole::Metadata), "serves metadata"),
    ]
}

fn router(router: &Router, _: &Model) -> [Test; 3] {
    let gateway = router.gateway.as_ref();
    [
        (gateway.is_some_and(|it| it.enable_snat), "has SNAT"),
        (gateway.is_some_and(|it| !it.further_ports.is_empty()), "has several gateways"),
        (router.default_route_bfd, "checks its default route with BFD"),
    ]
}
