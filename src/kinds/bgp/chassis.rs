//! Each host's own router, which lies between the main router and the host's peers.

use super::names::{self, MAIN_ROUTER, router_port, uuid_of};
use super::provider;
use super::rows::BgpRows;
use crate::config::Config;
use crate::kinds::Agent;
use crate::model::Model;
use crate::ovn::{Rows, Table};

const CHASSIS_PRIORITY: i64 = 10;

pub fn render(rows: &mut Rows, agent: &Agent, model: &Model, config: &Config) {
    let chassis = &agent.state.chassis;
    let is_host = agent.is_present() && agent.state.agent_type.is_controller();
    let Some(bgp) = config.plugins.bgp.filter(|_| is_host) else { return };
    let (mut rows, router) = (BgpRows(rows), names::chassis_router(&chassis.name));
    rows.router(&router, bgp.chassis_vrf, config).key("options", "chassis", chassis.name.as_str());
    join_main_router(&mut rows, &router, &chassis.name, model);
    for bridge in &chassis.bgp_bridges {
        let switch = names::peer_switch(&chassis.name, bridge);
        let (uuid, port) = (rows.bridged_switch(&switch, bridge), router_port(&router, &switch));
        rows.switch_port((&switch, uuid), &router);
        rows.router_port(&router, &port)
            .key("options", "dynamic-routing-port-name", bridge.as_str())
            .id("neutron-bgp-network-name", bridge.as_str());
        rows.reroute(&router, &format!("inport=={}", quoted(&port)), MAIN_ROUTER);
    }
}

/// Links a host's router to the main router, by a port that is only on that host. What leaves the
/// provider network on that host takes this link.
fn join_main_router(rows: &mut BgpRows<'_>, router: &str, chassis: &str, model: &Model) {
    let group = format!("bgp-hcg-{chassis}");
    rows.named(Table::ChassisGroup, &group);
    rows.add(Table::Chassis, &format!("{group} member"))
        .under(Table::ChassisGroup, uuid_of(&group), "ha_chassis")
        .set("chassis_name", chassis)
        .set("priority", CHASSIS_PRIORITY);
    let (to_main, from_main) = (router_port(router, MAIN_ROUTER), router_port(MAIN_ROUTER, router));
    rows.router_port(router, &to_main)
        .set("peer", from_main.as_str())
        .key("options", "dynamic-routing-maintain-vrf", "true")
        .key("options", "dynamic-routing-no-learning", "true");
    rows.router_port(MAIN_ROUTER, &from_main)
        .set("peer", to_main)
        .set("ha_chassis_group", uuid_of(&group))
        .key("options", "dynamic-routing-maintain-vrf", "true")
        .id("neutron-bgp-lrp-to-chassis-router", router);
    if let Some(network) = provider::network(model) {
        let (inport, resident) = (provider::interconnect_port(network), format!("cr-{from_main}"));
        let condition =
            format!("inport=={} && is_chassis_resident({})", quoted(&inport), quoted(&resident));
        rows.reroute(MAIN_ROUTER, &condition, router);
    }
}

/// A string in OVN's matches, which are written as JSON's are. Hosts choose these names.
fn quoted(name: &str) -> String {
    serde_json::Value::from(name).to_string()
}
