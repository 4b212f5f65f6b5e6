//! Hands OVN's rows back to Neutron, which can edit nearly all of them as they are.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use uuid::Uuid;

use crate::adopt::neutron::Report;
use crate::adopt::neutron::report::{Effect, RowChange};
use crate::kinds::neutron_cloud::RELEASE_29;
use crate::kinds::{FloatingIp, NeutronCloud, Router};
use crate::model::Model;
use crate::ovn::{Northbound, OWNER, Table, Unit, guard};
use crate::ovsdb::{Condition, Datum, Mutation, Operation, Row};
use crate::types::{Id, Word};

struct Release<'a> {
    northbound: &'a Northbound,
    operations: Vec<Operation>,
    report: &'a mut Report,
}

/// The transaction that removes nucleon's marks and stamp, and rewrites the rows that the cloud's
/// release of Neutron would not understand. No packet notices it.
pub fn release(
    model: &Model,
    cloud: &NeutronCloud,
    northbound: &Northbound,
    report: &mut Report,
) -> Vec<Operation> {
    (report.marked_rows, report.changes) = Default::default();
    let mut release = Release { northbound, operations: Vec::new(), report };
    for &table in Table::ALL {
        for (uuid, row) in northbound.rows(table) {
            let Some(unit) = northbound.owner(uuid) else { continue };
            release.report.marked_rows += 1;
            release.operations.push(Operation::mutate(
                table.name(),
                uuid,
                vec![Mutation("external_ids", "delete", OWNER.into())],
            ));
            match table {
                Table::LoadBalancer => release.split_ranges(unit, (uuid, row), model),
                Table::SwitchPort if cloud.release < RELEASE_29 => {
                    release.fix_tag(unit, (uuid, row))
                }
                Table::RouterPort if cloud.release < RELEASE_29 => {
                    release.use_gateway_chassis(unit, (uuid, row))
                }
                _ => {}
            }
        }
    }
    if cloud.release < RELEASE_29 {
        let owner = |uuid| Some(northbound.owner(uuid)?.key()?.kind);
        let groups = northbound
            .rows(Table::ChassisGroup)
            .filter(|(uuid, _)| owner(*uuid) == Some(Router::KIND));
        release.operations.extend(groups.map(|(uuid, _)| delete(Table::ChassisGroup, uuid)));
    }
    release.operations.into_iter().chain(guard::release(northbound)).collect()
}

impl Release<'_> {
    /// Gives each port of a forwarded range a balancer of its own. Neutron would not find the port in
    /// the floating IP's one balancer, and so could never stop forwarding it.
    fn split_ranges(&mut self, unit: Unit, (uuid, row): (Uuid, &Row), model: &Model) {
        let Some(floating) = unit.key().map(|key| key.id::<FloatingIp>()) else { return };
        let forwardings = model
            .forwardings_of(floating)
            .filter(|it| it.protocol.word() == row.get("protocol").text());
        let ranges = Vec::from_iter(
            forwardings.map(|it| it.external).filter(|range| range.single().is_none()),
        );
        let (vips, mut moved) = (self.northbound.map(uuid, "vips"), Vec::new());
        for (vip, backend) in vips {
            let port = vip.parse().ok().map(|socket: SocketAddr| socket.port());
            let Some(port) =
                port.filter(|port| ranges.iter().any(|range| range.ports().contains(port)))
            else {
                continue;
            };
            let (mut keys, new) =
                (row.get("external_ids").clone(), floating.derive(&format!("{uuid} {port}")));
            keys.remove(OWNER);
            let columns = [
                ("name", format!("{}-{port}", row.get("name").text()).into()),
                ("protocol", row.get("protocol").clone()),
                ("vips", Datum::map([(&**vip, &**backend)])),
                ("external_ids", keys),
            ];
            self.operations.push(Operation::Insert {
                table: Table::LoadBalancer.name(),
                uuid: new,
                row: columns.into(),
            });
            moved.push((&**vip, new));
        }
        if moved.is_empty() {
            return;
        }
        for table in [Table::Router, Table::Switch] {
            let attach = |parent| {
                Operation::mutate(
                    table.name(),
                    parent,
                    vec![Mutation(
                        "load_balancer",
                        "insert",
                        Datum::set(moved.iter().map(|it| it.1)),
                    )],
                )
            };
            self.operations.extend(self.northbound.parents(uuid, table).map(attach));
        }
        self.operations.push(match moved.len() == vips.len() {
            true => delete(Table::LoadBalancer, uuid),
            false => Operation::mutate(
                Table::LoadBalancer.name(),
                uuid,
                vec![Mutation("vips", "delete", Datum::set(moved.iter().map(|it| it.0)))],
            ),
        });
        self.note(
            unit,
            Table::LoadBalancer,
            format!("{} ports of ranges get a row each", moved.len()),
        );
    }

    /// Moves a port's VLAN to `tag`. Before release 29 Neutron writes that column, which northd would
    /// overwrite from `tag_request`.
    fn fix_tag(&mut self, unit: Unit, (uuid, row): (Uuid, &Row)) {
        if row.get("tag_request").int() > 0 {
            self.update(
                Table::SwitchPort,
                uuid,
                [("tag", row.get("tag_request").clone()), ("tag_request", Datum::NONE)],
            );
            self.note(unit, Table::SwitchPort, "tag_request becomes tag".into());
        }
    }

    /// Places a gateway port with Gateway_Chassis rows, on the chassis of its HA chassis group.
    fn use_gateway_chassis(&mut self, unit: Unit, (uuid, row): (Uuid, &Row)) {
        let Some(group) =
            row.get("ha_chassis_group").uuids().find(|it| self.northbound.owner(*it).is_some())
        else {
            return;
        };
        let mut rows = Vec::new();
        for (_, member) in
            self.northbound.children((Table::ChassisGroup, group), "ha_chassis", Table::Chassis)
        {
            let name = format!("{}_{}", row.get("name").text(), member.get("chassis_name").text());
            let uuid = *rows.push_mut(Id::<()>::new(uuid).derive(&name));
            let copied =
                ["chassis_name", "priority"].map(|column| (column, member.get(column).clone()));
            let row = copied.into_iter().chain([("name", name.into())]).collect();
            self.operations.push(Operation::Insert {
                table: Table::GatewayChassis.name(),
                uuid,
                row,
            });
        }
        self.update(
            Table::RouterPort,
            uuid,
            [("gateway_chassis", Datum::set(rows)), ("ha_chassis_group", Datum::NONE)],
        );
        self.note(
            unit,
            Table::RouterPort,
            "its HA chassis group becomes Gateway_Chassis rows".into(),
        );
    }

    fn update(&mut self, table: Table, uuid: Uuid, row: impl Into<BTreeMap<&'static str, Datum>>) {
        self.operations.push(Operation::Update {
            table: table.name(),
            r#where: vec![Condition::row(uuid)],
            row: row.into(),
        });
    }

    fn note(&mut self, unit: Unit, table: Table, change: String) {
        self.report.changes.insert(RowChange {
            effect: Effect::None,
            owner: unit.to_string(),
            table: table.name(),
            change,
        });
    }
}

fn delete(table: Table, uuid: Uuid) -> Operation {
    Operation::Delete { table: table.name(), r#where: vec![Condition::row(uuid)] }
}
