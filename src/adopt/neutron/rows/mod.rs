//! Neutron's rows in OVN. An import keeps each row that stands for one which nucleon renders, with
//! its UUID, because a new switch or router would move tunnel keys and drop packets. Nothing here
//! does I/O.

mod changes;
mod identity;
mod leftovers;
mod release;

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use uuid::Uuid;

use super::{Claim, Report, units};
use crate::config::Config;
use crate::kinds::router::schedule;
use crate::kinds::{Network, NeutronCloud, Router};
use crate::model::{AdoptedRow, Adoption, AgentType, Key, Model};
use crate::ovn::{Northbound, Table, Unit, render};
use crate::ovsdb::{Condition, Datum, Operation};
use identity::Candidates;
pub use release::release;

/// What an import must do in OVN besides writing each unit's rows.
pub struct Takeover {
    pub claims: Vec<Claim>,
    /// The router ports of each unit that have Gateway_Chassis rows, which its HA chassis group
    /// replaces.
    scheduled_ports: BTreeMap<Unit, Vec<Uuid>>,
}

impl Takeover {
    pub fn extra_operations(&self, unit: Unit) -> Vec<Operation> {
        let clear = |&uuid| Operation::Update {
            table: Table::RouterPort.name(),
            r#where: vec![Condition::row(uuid)],
            row: [("gateway_chassis", Datum::NONE)].into(),
        };
        self.scheduled_ports.get(&unit).into_iter().flatten().map(clear).collect()
    }
}

/// Finds Neutron's row for each row that `model` renders, and notes its UUID in the Model. Reports
/// each change that writing the Model to OVN would then make.
pub fn adopt(
    model: &mut Model,
    northbound: &mut Northbound,
    config: &Config,
    report: &mut Report,
) -> Takeover {
    let (claims, adopted) = match_rows(model, northbound, config, report);
    if model.total(Network::KIND) > 0 && claims.iter().all(|(table, ..)| *table != Table::Switch) {
        report.stop("OVN has none of this cloud's networks. Check [ovn] ovn_nb_connection.");
    }
    for (key, rows) in adopted {
        model.set_adoption(key, Adoption { name: None, rows });
    }
    claims.iter().for_each(|&(table, uuid, unit)| northbound.claim(table, uuid, unit));
    let leftovers = leftovers::sort_out(model, northbound, report);
    leftovers.iter().for_each(|&(table, uuid, unit)| northbound.claim(table, uuid, unit));

    let mut scheduled_ports = BTreeMap::<_, Vec<_>>::new();
    for &(table, uuid, unit) in claims.iter().filter(|(table, ..)| *table == Table::RouterPort) {
        if northbound.references((table, uuid), "gateway_chassis").next().is_some() {
            scheduled_ports.entry(unit).or_default().push(uuid);
        }
    }
    changes::report(units(model, northbound), model, northbound, config, report);
    check_gateways(model, config, report);
    Takeover { claims: [claims, leftovers].concat(), scheduled_ports }
}

/// Returns a claim on each row that was found, duplicates too, and the UUIDs that each record must
/// remember.
fn match_rows(
    model: &Model,
    northbound: &Northbound,
    config: &Config,
    report: &mut Report,
) -> (Vec<Claim>, BTreeMap<Key, Vec<AdoptedRow>>) {
    let mut candidates = Candidates::new(northbound);
    let (mut claims, mut adopted) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    let mut found_parents = HashMap::new();
    for unit in Unit::all(model) {
        let owner = match unit {
            Unit::Site(_) => Key::of(NeutronCloud::ID),
            Unit::Record(key) | Unit::Dns(key) => key,
        };
        for row in render(unit, model, config).into_vec() {
            let (table, ours) = (row.id.table, row.id.uuid);
            let Some(found) = candidates.take(&row, unit, &found_parents) else { continue };
            claims.push((table, found, unit));
            if table.link_columns().next().is_some() {
                found_parents.insert(ours, found);
            }
            if found != ours {
                adopted.entry(owner).or_default().push(AdoptedRow {
                    ours,
                    found: Some(found),
                    kept: Vec::new(),
                });
            }
        }
    }
    for (table, uuid, unit) in candidates.duplicates() {
        // Deleting a second switch or router would delete the ports on it.
        let has_ports = table.column("ports").is_some()
            && table != Table::PortGroup
            && northbound.references((table, uuid), "ports").next().is_some();
        let fate = if has_ports { "has ports, and stays" } else { "is removed" };
        report.note(format!(
            "{unit}: OVN has a second {} row for it, {uuid}, which {fate}",
            table.name()
        ));
        claims.extend((!has_ports).then_some((table, uuid, unit)));
    }
    (claims, adopted)
}

/// Reports each gateway whose active chassis nucleon would not have chosen, and so will replace.
fn check_gateways(model: &Model, config: &Config, report: &mut Report) {
    for router in model.all::<Router>() {
        if let Some(active) = router.chassis().first()
            && schedule::candidates(model, config, router).iter().all(|it| it.name != *active)
        {
            report.note(format!(
                "{}: its gateway is on the chassis {active:?}, which is not a gateway for its network and zone. \
                 It moves when a gateway chassis next changes",
                Key::of(router.id)
            ));
        }
    }
}

/// How many switch ports use each DHCP row.
pub fn dhcp_row_uses(northbound: &Northbound) -> HashMap<Uuid, usize> {
    let ports = northbound.rows(Table::SwitchPort);
    ports
        .flat_map(|(_, row)| {
            row.get("dhcpv4_options").uuids().chain(row.get("dhcpv6_options").uuids())
        })
        .counts()
}

/// The key in Chassis_Private under which Neutron keeps an agent's description.
pub fn description_key(agent_type: AgentType) -> &'static str {
    match agent_type {
        AgentType::Controller | AgentType::Gateway => "neutron:description",
        AgentType::Metadata => "neutron:description-metadata",
        AgentType::Host => "neutron:description-neutron-agent",
    }
}
