//! Rewrites nucleon's rows as ovirt-provider-ovn would have written them. Every row keeps its UUID,
//! and none changes in a way that a packet would notice.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use uuid::Uuid;

use crate::adopt::ovirt::groups::{DROP_GROUP, NAME as GROUP_NAME};
use crate::config::Config;
use crate::kinds::port::ServiceRole;
use crate::kinds::security_group::ovn as groups;
use crate::kinds::subnet::{Ipv6Mode, default_pools};
use crate::kinds::{Network, Port, Router, SecurityGroup, SecurityGroupRule, Subnet};
use crate::model::{Model, Record};
use crate::ovn::{Northbound, Table, guard, join};
use crate::ovsdb::{Condition, Datum, Mutation, Operation, Row};
use crate::types::ip::{Family, Range};
use crate::types::{Id, Time, Word};

/// The changes to one row.
struct Edit<'a> {
    row: &'a Row,
    columns: BTreeMap<&'static str, Datum>,
    mutations: Vec<Mutation>,
}

struct Release<'a> {
    model: &'a Model,
    northbound: &'a Northbound,
    config: &'a Config,
    /// The new name of each port group that gets one, by its present name.
    group_names: BTreeMap<&'a str, String>,
}

/// The transaction that hands every row back, and removes the stamp.
pub fn operations(model: &Model, northbound: &Northbound, config: &Config) -> Vec<Operation> {
    let release = Release { model, northbound, config, group_names: new_names(model, northbound) };
    let mut operations = Vec::new();
    for &table in Table::ALL {
        let owned = northbound.rows(table).filter(|(uuid, _)| northbound.owner(*uuid).is_some());
        for (uuid, row) in owned {
            let ours = Datum::set(table.own_keys("external_ids").iter().copied());
            let mutations = vec![Mutation("external_ids", "delete", ours)];
            let mut edit = Edit { row, columns: BTreeMap::new(), mutations };
            release.edit(&mut edit, table, uuid);
            operations.push(Operation::mutate(table.name(), uuid, edit.mutations));
            if !edit.columns.is_empty() {
                let (r#where, row) = (vec![Condition::row(uuid)], edit.columns);
                operations.push(Operation::Update { table: table.name(), r#where, row });
            }
        }
    }
    operations.into_iter().chain(guard::release(northbound)).collect()
}

/// Describes the hand-made rows that stand in the way of the port groups' new names.
pub fn clashes(model: &Model, northbound: &Northbound) -> Vec<String> {
    let names = new_names(model, northbound);
    let acls = northbound.foreign(Table::Acl).filter_map(|(uuid, acl)| {
        let old = names.keys().find(|old| acl.get("match").text().contains(**old))?;
        Some(format!("the hand-made ACL {uuid} names the port group {old}, which would be renamed"))
    });
    let groups = northbound.foreign(Table::PortGroup).filter_map(|(uuid, group)| {
        let new = names.values().find(|new| group.get("name").text() == *new)?;
        Some(format!(
            "the hand-made port group {uuid} has the name {new}, which the provider needs"
        ))
    });
    acls.chain(groups).collect()
}

/// The names that ovirt-provider-ovn would have given the port groups that nucleon has made. That
/// provider finds its default group and its drop group by name.
fn new_names<'a>(model: &Model, northbound: &'a Northbound) -> BTreeMap<&'a str, String> {
    let is_new = |(uuid, row): &(Uuid, &Row)| {
        northbound.owner(*uuid).is_some() && row.get("external_ids").get(GROUP_NAME).is_none()
    };
    let named = northbound.rows(Table::PortGroup).filter(is_new).map(|(uuid, row)| {
        let name = match model.get::<SecurityGroup>(Id::new(uuid)) {
            None => DROP_GROUP.into(),
            Some(group) if group.is_default => group.name.clone(),
            Some(group) => format!("ovirt_{}", group.id).replace('-', "_"),
        };
        (row.get("name").text(), name)
    });
    named.collect()
}

impl Release<'_> {
    fn edit(&self, edit: &mut Edit<'_>, table: Table, uuid: Uuid) -> Option<()> {
        let is_localnet = || edit.row.get("type").text() == "localnet";
        match table {
            Table::Switch => self.network(edit, self.owner(uuid)?),
            Table::SwitchPort if is_localnet() => localnet(edit),
            Table::SwitchPort => port(edit, self.owner(uuid)?),
            Table::DhcpOptions => self.subnet(edit, self.owner(uuid)?),
            Table::PortGroup => self.group(edit, self.owner(uuid)),
            Table::Acl => self.acl(edit, uuid),
            Table::Router => router(edit, self.owner(uuid)?),
            Table::RouterPort => {
                edit.set("name", router_port_name(edit.row.get("name").text()));
            }
            _ => {}
        }
        Some(())
    }

    fn owner<R: Record>(&self, row: Uuid) -> Option<&R> {
        self.model.get(self.northbound.owner(row)?.key().filter(|key| key.kind == R::KIND)?.id())
    }

    fn network(&self, edit: &mut Edit<'_>, network: &Network) {
        let is_secured = if network.port_security_enabled { "True" } else { "False" };
        edit.id("ovirt_network_name", &network.name).id("ovirt_port_security", is_secured);
        edit.id("mtu", network.mtu);
        // northd chooses the addresses of the provider's new ports by these keys.
        let Some(subnet) = self.model.subnets_of(network.id).next() else { return };
        let is_v4 = subnet.family() == Family::V4;
        let excluded = is_v4.then(|| self.excluded(subnet)).filter(|it| !it.is_empty());
        edit.key("other_config", "subnet", is_v4.then_some(subnet.cidr))
            .key("other_config", "ipv6_prefix", (!is_v4).then(|| subnet.cidr.addr()))
            .key("other_config", "exclude_ips", excluded.map(|it| join(it, " ")));
    }

    /// The addresses that northd must not give out: those outside the allocation pools, and those of
    /// routers' gateways.
    fn excluded(&self, subnet: &Subnet) -> BTreeSet<String> {
        let all = default_pools(subnet, self.config);
        let holes = subnet
            .allocation_pools
            .iter()
            .fold(all, |holes, pool| holes.iter().flat_map(|hole| hole.without(*pool)).collect());
        let ports = self.model.with(Port::BY_SUBNET, subnet.id);
        let gateways = ports.filter(|it| matches!(it.service_role, Some(ServiceRole::Gateway(_))));
        let ranges = holes.into_iter().chain(gateways.flat_map(Port::ips).map(Range::only));
        ranges.map(|range| [range.start, range.end].iter().dedup().join("..")).collect()
    }

    fn subnet(&self, edit: &mut Edit<'_>, subnet: &Subnet) {
        let mut interfaces = self.model.with(Port::BY_ROUTED_SUBNET, subnet.id);
        let holder = interfaces.find(|port| port.ip_on(subnet.id) == subnet.gateway_ip);
        let server = edit.row.get("options").get("dns_server");
        let only_server =
            server.filter(|it| !it.contains(',')).map(|it| it.trim_matches(['{', '}']));
        edit.id("ovirt_network_id", subnet.network_id)
            .id("ip_version", subnet.family())
            .optional_id("ovirt_name", unless_empty(&subnet.name))
            .optional_id("gateway_router", holder.and_then(Port::router))
            .key("options", "dns_server", only_server.or(server));
        if subnet.family() == Family::V6 {
            let is_stateless = subnet.ipv6_address_mode == Some(Ipv6Mode::Stateless);
            let mode = if is_stateless { "dhcpv6_stateless" } else { "dhcpv6_stateful" };
            edit.id("ovirt_ipv6_address_mode", mode)
                .optional_id("router", subnet.gateway_ip)
                .optional_id("mtu", self.model.get(subnet.network_id).map(|it| it.mtu));
        }
    }

    /// Edits the port group of a security group, or else the drop group.
    fn group(&self, edit: &mut Edit<'_>, group: Option<&SecurityGroup>) {
        let name = self.group_name(edit.row.get("name").text());
        edit.set("name", name);
        let Some(SecurityGroup { name, standard, .. }) = group else {
            edit.id(GROUP_NAME, DROP_GROUP).id("ovirt_revision_number", 1);
            return;
        };
        let time = |time: Time| time.to_string().trim_end_matches('Z').to_owned();
        edit.id(GROUP_NAME, name)
            .id("ovirt_revision_number", standard.revision)
            .id("ovirt_created_at", time(standard.created_at))
            .id("ovirt_updated_at", time(standard.updated_at))
            .optional_id("ovirt_description", unless_empty(&standard.description));
    }

    fn group_name<'a>(&'a self, present: &'a str) -> &'a str {
        self.group_names.get(present).map_or(present, String::as_str)
    }

    fn acl(&self, edit: &mut Edit<'_>, uuid: Uuid) {
        if edit.row.get("external_ids").get("ovirt_port_group_id").is_some() {
            return;
        }
        let rename = |text: String, (old, new): (&&str, &String)| text.replace(old, new);
        edit.set(
            "match",
            self.group_names.iter().fold(edit.row.get("match").text().into(), rename),
        );
        let group = self.northbound.parents(uuid, Table::PortGroup).next();
        let group = group.and_then(|group| self.northbound.find(Table::PortGroup, group));
        let name = group.map(|group| self.group_name(group.get("name").text()));
        edit.optional_id("ovirt_port_group_id", name);
        let Some(SecurityGroupRule { traffic, standard, .. }) = self.owner(uuid) else { return };
        let remote = traffic.remote_group.map(|id| groups::name(id, self.model.get(id)));
        edit.id("ovirt_ethertype", traffic.ethertype.word())
            .optional_id("ovirt_protocol", traffic.protocol.map(String::from))
            .optional_id("ovirt_min_port", traffic.port_min)
            .optional_id("ovirt_max_port", traffic.port_max)
            .optional_id("ovirt_ip_prefix", traffic.remote_prefix)
            .optional_id("ovirt_remote_group_id", remote.as_deref().map(|it| self.group_name(it)))
            .optional_id("description", unless_empty(&standard.description));
    }
}

/// Edits a network's link to its physical network. The provider writes a VLAN to `tag`, which northd
/// would overwrite from `tag_request`.
fn localnet(edit: &mut Edit<'_>) {
    edit.id("ovirt_nic_name", "localnet_port");
    let tag = edit.row.get("tag_request").clone();
    if tag != Datum::NONE {
        edit.set("tag", tag).set("tag_request", Datum::NONE);
    }
}

fn port(edit: &mut Edit<'_>, port: &Port) {
    let groups = port.security_groups.iter().filter(|group| Some(**group) != port.implied_group);
    edit.id("ovirt_nic_name", &port.name)
        .optional_id("ovirt_device_id", unless_empty(&port.device_id))
        .optional_id("ovirt_device_owner", unless_empty(&port.device_owner))
        .id("ovirt_security_groups", join(groups, " "));
    if let Some(peer) = edit.row.get("options").get("router-port") {
        edit.key("options", "router-port", Some(router_port_name(peer)));
    }
}

fn router(edit: &mut Edit<'_>, router: &Router) {
    edit.set("name", router.name.as_str())
        .optional_id("ovirt_gateway_port", router.gateway.as_ref().map(|gateway| gateway.port));
}

/// The provider's name for a router port, from which it reads the id of the switch port.
fn router_port_name(present: &str) -> String {
    present.strip_prefix("lrp-").map_or_else(|| present.into(), |id| format!("lrp{id}"))
}

fn unless_empty(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.is_empty())
}

impl Edit<'_> {
    fn set(&mut self, column: &'static str, value: impl Into<Datum>) -> &mut Self {
        self.columns.insert(column, value.into());
        self
    }

    /// Sets one key of a map, or removes it.
    fn key(&mut self, column: &'static str, key: &str, value: Option<impl ToString>) -> &mut Self {
        self.mutations.extend(match value {
            Some(value) => Mutation::set_key(column, key, &value.to_string()),
            None => vec![Mutation(column, "delete", key.into())],
        });
        self
    }

    fn id(&mut self, key: &str, value: impl ToString) -> &mut Self {
        self.optional_id(key, Some(value))
    }

    fn optional_id(&mut self, key: &str, value: Option<impl ToString>) -> &mut Self {
        self.key("external_ids", key, value)
    }
}
