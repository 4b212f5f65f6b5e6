//! A property test of `?wait`: whenever a request changes a row that affects a guest or a gateway,
//! the host of that guest or gateway is waited for.
//!
//! The test works out which rows affect which host from the rendered rows alone, as OVN would.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use uuid::Uuid;

use super::script::OPTIONS;
use crate::config::Config;
use crate::kinds::Port;
use crate::kinds::port::VifType;
use crate::model::{Fork, Model};
use crate::ovn::{Rendered, Table, Unit, affected_hosts, render};
use crate::types::Time;

/// Every row that one Model renders.
struct Rows(BTreeMap<Uuid, Rendered>);

impl Rows {
    fn of(model: &Model, config: &Config) -> Self {
        let all = Unit::all(model).flat_map(|unit| render(unit, model, config).into_vec());
        Self(all.map(|row| (row.id.uuid, row)).collect())
    }

    fn parents<'a>(&'a self, row: &'a Rendered) -> impl Iterator<Item = &'a Rendered> {
        row.links.iter().filter_map(|link| self.0.get(&link.parent.uuid))
    }

    fn children<'a>(&'a self, parent: &'a Rendered) -> impl Iterator<Item = &'a Rendered> {
        self.0.values().filter(|row| row.links.iter().any(|link| link.parent == parent.id))
    }

    /// The rows from which the flows of a guest's switch port are made.
    fn of_guest<'a>(&'a self, port: &'a Rendered) -> Vec<&'a Rendered> {
        let mut rows = Vec::from_iter(self.parents(port).chain([port]));
        let dhcp = ["dhcpv4_options", "dhcpv6_options"].map(|column| &port.columns[column]);
        rows.extend(dhcp.iter().flat_map(|it| it.uuids()).filter_map(|uuid| self.0.get(&uuid)));
        let name = text(port, "name");
        let names_it = |row: &&Rendered| {
            text(row, "logical_port") == name || text(row, "match").contains(name)
        };
        rows.extend(self.0.values().filter(names_it));
        for row in self.parents(port).flat_map(|parent| self.children(parent)) {
            match (row.id.table, text(row, "type")) {
                (Table::Acl | Table::LoadBalancer, _) | (_, "localnet") => rows.push(row),
                (_, "router") => rows.extend(self.routing(row)),
                _ => {}
            }
        }
        rows
    }

    /// The router behind a switch port, with its ports and routes, unless that port is a gateway.
    fn routing(&self, peer: &Rendered) -> Vec<&Rendered> {
        let name = peer.columns["options"].get("router-port");
        let interfaces = self.0.values().filter(|row| {
            Some(text(row, "name")) == name
                && row.columns["external_ids"].get("neutron:is_ext_gw") == Some("False")
        });
        let routers = interfaces.flat_map(|interface| self.parents(interface));
        let rows = routers.flat_map(|router| self.children(router).chain([router]));
        rows.filter(|row| row.id.table != Table::Nat).collect()
    }

    /// The addresses in each set that an ACL among `rows` names.
    fn remote_addresses(&self, rows: &[&Rendered]) -> BTreeSet<String> {
        let is_named = |set: &&Rendered| {
            let name = format!("${}", text(set, "name"));
            matches!(set.id.table, Table::AddressSet | Table::PortGroup)
                && rows.iter().any(|acl| text(acl, "match").contains(&name))
        };
        let mut all = BTreeSet::new();
        for set in self.0.values().filter(is_named) {
            let entries =
                self.children(set).chain([set]).filter_map(|it| it.columns.get("addresses"));
            let words = entries.flat_map(|it| it.texts()).flat_map(str::split_whitespace);
            let addresses = words.filter(|word| crate::types::ip::parse_prefix(word).is_some());
            all.extend(addresses.map(|address| format!("{} {address}", text(set, "name"))));
        }
        all
    }

    /// The rows and remote addresses from which each host's flows are made.
    fn by_host(&self) -> BTreeMap<&str, (Vec<&Rendered>, BTreeSet<String>)> {
        let mut hosts = BTreeMap::<_, (Vec<_>, BTreeSet<_>)>::new();
        for row in self.0.values() {
            let option = |key| row.columns.get("options").and_then(|options| options.get(key));
            let (names, rows) = match (row.id.table, option("requested-chassis"), option("chassis"))
            {
                (Table::SwitchPort, Some(names), _) => (names, self.of_guest(row)),
                (Table::Router, _, Some(name)) => (name, self.children(row).chain([row]).collect()),
                (Table::Chassis, ..) => (text(row, "chassis_name"), self.of_gateway(row)),
                _ => continue,
            };
            for name in names.split(',') {
                let (all, addresses) = hosts.entry(name).or_default();
                addresses.extend(self.remote_addresses(&rows));
                all.extend(&rows);
            }
        }
        hosts
    }

    /// All the rows of the router whose gateway is carried by this member of a chassis group.
    fn of_gateway<'a>(&'a self, member: &'a Rendered) -> Vec<&'a Rendered> {
        let groups = Vec::from_iter(self.parents(member).map(|group| group.id.uuid));
        let ports = self.0.values().filter(|row| {
            row.columns
                .get("ha_chassis_group")
                .is_some_and(|it| it.uuids().eq(groups.iter().copied()))
        });
        let routers = ports.flat_map(|port| self.parents(port));
        routers.flat_map(|router| self.children(router).chain([router])).collect()
    }
}

fn text<'a>(row: &'a Rendered, column: &str) -> &'a str {
    row.columns.get(column).map_or("", |datum| datum.text())
}

/// Puts each guest on a host of its own, so that no host is waited for by chance.
fn spread_guests(fork: &mut Fork) {
    for port in Model::clone(fork).all::<Port>().filter(|port| port.service_role.is_none()) {
        fork.edit(port.id, |Port { id, binding, .. }| {
            (binding.host, binding.vif_type) = (id.to_string(), VifType::Ovs);
        });
    }
}

#[test]
fn no_host_whose_flows_change_is_left_out() {
    let config = Arc::new(Config::from_text(format!("[ovn]\n{OPTIONS}")).unwrap());
    let mut unaffected_hosts = 0;
    for script in super::scripts(2) {
        let (mut before, mut old_rows) = (Model::default(), Rows(BTreeMap::new()));
        for step in script {
            let mut fork = Fork::new(&before, Time::default(), [0; 32]);
            let request = step.run(&mut fork, &config);
            spread_guests(&mut fork);
            let (after, changes) = fork.finish();
            if changes.keys.is_empty() {
                continue;
            }
            let new_rows = Rows::of(&after, &config);
            let waited_for =
                affected_hosts(&Vec::from_iter(changes.keys), [&before, &after], &config);
            let [old, new] = [&old_rows, &new_rows].map(Rows::by_host);
            for host in old.keys().chain(new.keys()).filter(|host| !waited_for.contains(**host)) {
                assert!(old.get(host) == new.get(host), "{request} changes the flows of {host}");
                unaffected_hosts += 1;
            }
            (before, old_rows) = (after, new_rows);
        }
    }
    assert!(unaffected_hosts > 1000, "nearly every host is waited for, whatever changes");
}
