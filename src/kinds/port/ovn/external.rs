//! External ports: bare-metal nodes and SR-IOV functions, whose frames reach OVN only through a
//! physical network. One chassis at a time answers their DHCP and metadata requests, and an HA
//! chassis group says which.

use itertools::Itertools;
use uuid::Uuid;

use crate::kinds::router::schedule::{self, MAX_CHASSIS};
use crate::kinds::{Agent, Network, Port, Router};
use crate::model::{AgentState, Model};
use crate::ovn::{Change, Rows, Table};
use crate::types::Id;

/// The priority of a group's first chassis, as Neutron gives it.
const HIGHEST_PRIORITY: u32 = 32_767;

/// Renders the port's HA chassis group, and returns the group's row.
pub fn render_group(rows: &mut Rows, port: &Port, model: &Model) -> Uuid {
    let group = port.id.derive("chassis");
    rows.add(Table::ChassisGroup, group).set("name", format!("neutron-extport-{}", port.id));
    for (name, place) in chassis(port, model).into_iter().zip(0..) {
        rows.add(Table::Chassis, port.id.derive(&format!("chassis {name}")))
            .under(Table::ChassisGroup, group, "ha_chassis")
            .set("chassis_name", name)
            .set("priority", HIGHEST_PRIORITY - place);
    }
    group
}

/// The chassis that serve an external port, in failover order.
pub fn chassis<'a>(port: &Port, model: &'a Model) -> Vec<&'a str> {
    // A router answers on a physical network only from its gateway's chassis, and OVN takes an
    // external port's packets only on the port's chassis. So the two must fail over together.
    let interfaces = model.with(Port::BY_ROUTED_NETWORK, port.network_id);
    let mut routers = interfaces.filter_map(|interface| model.get(interface.router()?));
    if let Some(router) = routers.find(|it| !it.chassis().is_empty() && !model.is_pinned(it)) {
        return router.chassis().iter().map(String::as_str).collect();
    }
    let dedicated = model.with(Agent::BY_HOSTS_EXTERNAL_PORTS, true).filter(|it| it.is_present());
    let mut candidates = Vec::from_iter(dedicated.map(|agent| &agent.state));
    if candidates.is_empty() {
        candidates.extend(schedule::gateways(model));
    } else {
        // Some network cards pass no frames between a virtual function and their own host.
        candidates.retain(|state| state.chassis.hostname != port.binding.host);
    }
    let segments = model.segments_for(port);
    let hints = model.get(port.network_id).map_or(&[][..], |network| &network.zone_hints);
    let is_eligible = |AgentState { chassis, .. }: &&AgentState| {
        segments.iter().any(|segment| chassis.carries(segment))
            && (hints.is_empty() || chassis.zones.iter().any(|zone| hints.contains(zone)))
    };
    // Each network ranks the chassis in its own way, which spreads the networks and stores nothing.
    let names = candidates.into_iter().filter(is_eligible).map(|state| state.name.as_str());
    let rank = |name: &&str| (schedule::is_drained(model, name), port.network_id.derive(name));
    names.sorted_by_cached_key(rank).take(MAX_CHASSIS).collect()
}

/// Adds the external ports of a network.
pub fn add_on(change: &mut Change<'_>, network: Id<Network>) {
    change.add_with(Port::BY_EXTERNAL_NETWORK, network);
}

/// Adds the external ports behind a router whose gateway has changed.
pub fn add_behind(change: &mut Change<'_>, router: Id<Router>) {
    for interface in change.after.router_ports(router).filter(|port| port.is_interface()) {
        add_on(change, interface.network_id);
    }
}

/// Adds every external port, if a chassis has come, gone or changed.
pub fn add_for_agent(change: &mut Change<'_>, id: Id<Agent>) {
    if change
        .alters(id, |it| (it.is_present(), it.is_drained, it.state.agent_type, &it.state.chassis))
    {
        change.add_with(Port::BY_DEPENDS_ON_CHASSIS, true);
    }
}
