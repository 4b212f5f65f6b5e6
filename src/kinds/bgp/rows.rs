//! The kinds of row that the routers for BGP are built from. Rows refer to each other by name.

use uuid::Uuid;

use super::names::{self, MAIN_ROUTER, mac_of, uuid_of};
use crate::config::Config;
use crate::ovn::{Rendered, Rows, Table};
use crate::types::OvnFeature;

const POLICY_PRIORITY: i64 = 10;
/// Operators may set these options by hand on projects' routers, so they are nucleon's only here.
const OPTIONS: &[&str] = &[
    "arp_proxy",
    "dynamic-routing",
    "dynamic-routing-maintain-vrf",
    "dynamic-routing-no-learning",
    "dynamic-routing-port-name",
    "dynamic-routing-redistribute",
    "dynamic-routing-redistribute-local-only",
    "dynamic-routing-vrf-id",
];

pub struct BgpRows<'a>(pub &'a mut Rows);

impl BgpRows<'_> {
    /// Adds a row whose UUID follows from `identity`.
    pub fn add(&mut self, table: Table, identity: &str) -> &mut Rendered {
        self.0
            .add(table, uuid_of(identity))
            .needing(OvnFeature::DynamicRouting)
            .owning_options(OPTIONS)
    }

    pub fn named(&mut self, table: Table, name: &str) -> &mut Rendered {
        self.add(table, name).set("name", name)
    }

    pub fn router(&mut self, name: &str, vrf: u32, config: &Config) -> &mut Rendered {
        self.named(Table::Router, name)
            .key("options", "dynamic-routing", "true")
            .key("options", "dynamic-routing-vrf-id", vrf.to_string())
            .key("options", "mac_binding_age_threshold", config.routers.mac_binding_age.to_string())
    }

    pub fn router_port(&mut self, router: &str, name: &str) -> &mut Rendered {
        self.named(Table::RouterPort, name)
            .under(Table::Router, uuid_of(router), "ports")
            .set("mac", mac_of(name).to_string())
    }

    /// Adds a switch that is bridged to a physical network.
    pub fn bridged_switch(&mut self, name: &str, physical_network: &str) -> Uuid {
        self.named(Table::Switch, name);
        self.named(Table::SwitchPort, &names::localnet_port(name))
            .under(Table::Switch, uuid_of(name), "ports")
            .set("type", "localnet")
            .set("addresses", "unknown")
            .key("options", "network_name", physical_network);
        uuid_of(name)
    }

    /// Adds the port by which a switch, given by its name and its UUID, leads to a router.
    pub fn switch_port(&mut self, (switch, uuid): (&str, Uuid), router: &str) -> &mut Rendered {
        self.named(Table::SwitchPort, &format!("bgp-lsp-{switch}-to-{router}"))
            .under(Table::Switch, uuid, "ports")
            .set("type", "router")
            .set("addresses", "router")
            .key("options", "router-port", names::router_port(router, switch))
    }

    /// Adds a route of the main router.
    pub fn route(&mut self, prefix: &str, next_hop: &str, port: &str) {
        self.add(Table::Route, &format!("route {prefix} {next_hop}"))
            .under(Table::Router, uuid_of(MAIN_ROUTER), "static_routes")
            .set("policy", "dst-ip")
            .set("ip_prefix", prefix)
            .set("nexthop", next_hop)
            .set("output_port", port);
    }

    /// Adds a policy by which `router` hands the packets that meet `condition` to `other`.
    pub fn reroute(&mut self, router: &str, condition: &str, other: &str) {
        let next_hop = mac_of(&names::router_port(other, router)).link_local();
        self.add(Table::Policy, condition)
            .under(Table::Router, uuid_of(router), "policies")
            .set("priority", POLICY_PRIORITY)
            .set("match", condition)
            .set("action", "reroute")
            .set("nexthops", next_hop.to_string())
            .set("output_port", uuid_of(&names::router_port(router, other)));
    }
}
