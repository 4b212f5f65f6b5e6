//! The rows that stand for nothing that nucleon renders. One that Neutron made for a resource which
//! is carried becomes that resource's, and is removed with the resource's first write. Any other row
//! stays as it is.

use super::identity::parent_table;
use crate::adopt::neutron::{Claim, Report};
use crate::kinds::firewall_group::ovn as firewall;
use crate::kinds::{
    FirewallGroup, FloatingIp, LogResource, Network, Port, Router, SecurityGroupRule, Subnet,
};
use crate::model::{Key, Kind, Model};
use crate::ovn::{Northbound, ROW_PREFIX, Table, Unit};
use crate::ovsdb::Row;
use uuid::Uuid;

/// Neutron's meter for the logs of stateless groups. nucleon has one meter for all.
const STATELESS_METER: &str = "acl_log_meter_stateless";

/// Claims the rows that are to be removed, and reports the orphans among those that stay.
pub fn sort_out(model: &Model, northbound: &Northbound, report: &mut Report) -> Vec<Claim> {
    let mut claims = Vec::new();
    for &table in Table::ALL {
        for (uuid, row) in northbound.foreign(table) {
            let parent = parent_table(table).and_then(|it| northbound.parents(uuid, it).next());
            let parents_owner = parent.and_then(|parent| northbound.owner(parent));
            match owner(table, row, parents_owner, model, northbound) {
                Some(unit) => {
                    claims.push((table, uuid, unit));
                    claims.extend(parts(table, uuid, northbound).into_iter().map(|(table, uuid)| (table, uuid, unit)));
                }
                None if is_neutrons(row) => report.note(format!(
                    "{} {uuid} {:?}: Neutron made it for nothing that is carried. It stays, and can be removed by hand",
                    table.name(),
                    row.get("name").text()
                )),
                None => {
                    if let Some(unit) = parents_owner {
                        report.note(format!("{unit}: it has a {} row, {uuid}, that Neutron did not make. That row stays", table.name()));
                    }
                }
            }
        }
    }
    claims
}

/// The children that Neutron made as parts of a row.
fn parts(table: Table, uuid: Uuid, northbound: &Northbound) -> Vec<(Table, Uuid)> {
    let (column, of) = match table {
        Table::ChassisGroup => ("ha_chassis", Table::Chassis),
        Table::PortGroup => ("acls", Table::Acl),
        _ => return Vec::new(),
    };
    let is_part =
        |row: &Row| of != Table::Acl || row.get("external_ids").get(firewall::RULE_KEY).is_some();
    let children = northbound.children((table, uuid), column, of);
    children.filter(|(_, row)| is_part(row)).map(|(child, _)| (of, child)).collect()
}

/// Whether a row has a key by which Neutron names the row's resource. Octavia's balancers and
/// ovn-bgp-agent's rows do not.
fn is_neutrons(row: &Row) -> bool {
    let keys = [
        "neutron:revision_number",
        "neutron:security_group_rule_id",
        "neutron:fip_id",
        "neutron:port_id",
        "neutron:router_id",
        "subnet_id",
        "ls_name",
    ];
    keys.iter().any(|key| row.get("external_ids").get(key).is_some())
}

/// The unit for whose resource Neutron made a row.
fn owner(
    table: Table,
    row: &Row,
    parents_owner: Option<Unit>,
    model: &Model,
    northbound: &Northbound,
) -> Option<Unit> {
    let existing = |kind: Kind, id: Option<&str>| {
        let key = Key { kind, uuid: id?.trim_start_matches(ROW_PREFIX).parse().ok()? };
        model.standard(key).map(|_| key)
    };
    let (key, name) = (|name| row.get("external_ids").get(name), row.get("name").text());
    let named_by = |kind, name| existing(kind, key(name)).map(Unit::Record);
    match table {
        Table::DhcpOptions if key("port_id").is_some() => named_by(Port::KIND, "port_id"),
        Table::DhcpOptions => named_by(Subnet::KIND, "subnet_id"),
        Table::Dns => existing(Network::KIND, key("ls_name")).map(Unit::Dns),
        Table::Qos => named_by(FloatingIp::KIND, "neutron:fip_id")
            .or(named_by(Port::KIND, "neutron:port_id"))
            .or(named_by(Router::KIND, "neutron:router_id")),
        Table::Acl if key("neutron:security_group_rule_id").is_some() => {
            named_by(SecurityGroupRule::KIND, "neutron:security_group_rule_id")
        }
        // A default firewall group has rows only while it has ports.
        Table::PortGroup => named_by(FirewallGroup::KIND, "neutron:firewall_group_id"),
        Table::Acl if key(firewall::RULE_KEY).is_some() => parents_owner,
        // Neutron gives a group drop ACLs of its own in order to log them.
        Table::Acl => parents_owner.filter(|_| {
            row.get("action").text() == "drop" && row.get("name").text().starts_with(ROW_PREFIX)
        }),
        Table::Meter => (name == STATELESS_METER).then_some(Unit::Site(LogResource::KIND)),
        Table::Nat if key("neutron:fip_id").is_some() => {
            named_by(FloatingIp::KIND, "neutron:fip_id")
        }
        Table::Nat => parents_owner.filter(|unit| is_gateways_snat(row, *unit, model)),
        Table::Route => parents_owner
            .filter(|_| key("neutron:is_static_route").or(key("neutron:is_ext_gw")).is_some()),
        Table::LoadBalancer if key("neutron:device_owner") == Some("port_forwarding_plugin") => {
            named_by(FloatingIp::KIND, "neutron:fip_id")
        }
        Table::ChassisGroup => match existing(Network::KIND, Some(name)) {
            Some(network) => owner_of_networks_group(network, model, northbound),
            None => existing(Router::KIND, Some(name))
                .or(existing(Port::KIND, name.strip_prefix("neutron-extport-")))
                .map(Unit::Record),
        },
        _ => None,
    }
}

/// Whether a row translates to one of a router's own addresses. Neutron's SNAT rows have no keys.
fn is_gateways_snat(row: &Row, unit: Unit, model: &Model) -> bool {
    let router = unit.key().and_then(|key| model.get::<Router>(key.id()));
    let mut addresses =
        router.into_iter().flat_map(|router| model.gateway_ports(router)).flat_map(Port::ips);
    row.get("type").text() == "snat"
        && addresses.any(|it| row.get("external_ip").text().parse() == Ok(it))
}

/// The unit that removes the group which a network's external ports share under Neutron. Each port
/// gets a group of its own, so that is the port which is written last. The group stays if any of those
/// ports is left behind.
fn owner_of_networks_group(network: Key, model: &Model, northbound: &Northbound) -> Option<Unit> {
    let switch = (Table::Switch, model.row_uuid(network.uuid));
    let ports = northbound.children(switch, "ports", Table::SwitchPort);
    let external = ports.filter(|(_, port)| port.get("type").text() == "external");
    let owners: Vec<Unit> =
        external.map(|(uuid, _)| northbound.owner(uuid)).collect::<Option<_>>()?;
    Some(owners.into_iter().max().unwrap_or(Unit::Record(network)))
}
