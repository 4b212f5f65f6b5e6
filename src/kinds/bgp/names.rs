//! The names and MAC addresses of the rows for BGP. They are Neutron's, so that either server works
//! with either host agent.

use std::collections::BTreeSet;

use uuid::{Uuid, uuid};

use crate::types::Mac;

pub const MAIN_ROUTER: &str = "bgp-lr-main";
/// The key in Chassis_Private under which a host lists the bridges that lead to its peers.
pub const BRIDGES_KEY: &str = "neutron-bgp-bridges";

/// Reads a list of bridges, with commas between.
pub fn bridges(list: &str) -> BTreeSet<String> {
    list.split(',').map(str::trim).filter(|name| !name.is_empty()).map(Into::into).collect()
}

pub fn chassis_router(chassis: &str) -> String {
    format!("bgp-lr-{chassis}")
}

pub fn peer_switch(chassis: &str, bridge: &str) -> String {
    format!("bgp-ls-{chassis}-{bridge}")
}

pub fn interconnect_switch(provider_switch: &str) -> String {
    format!("bgp-ls-interconnect-{provider_switch}")
}

/// The port of `router` that leads to another router or to a switch.
pub fn router_port(router: &str, other: &str) -> String {
    format!("bgp-lrp-{router}-to-{other}")
}

pub fn localnet_port(switch: &str) -> String {
    format!("bgp-lsp-{switch}-localnet")
}

/// The inverse of [`localnet_port`].
pub fn switch_of_localnet_port(port: &str) -> Option<&str> {
    port.strip_prefix("bgp-lsp-")?.strip_suffix("-localnet")
}

/// A UUID that depends only on a row's name.
pub(super) fn uuid_of(name: &str) -> Uuid {
    Uuid::new_v5(&uuid!("9eaaac59-33fc-4f45-a450-8c220d46ad95"), name.as_bytes())
}

/// A router port's MAC address, which is locally administered.
pub fn mac_of(router_port: &str) -> Mac {
    let [.., a, b, c, d, e, f] = uuid_of(router_port).into_bytes();
    Mac([a & !1 | 2, b, c, d, e, f])
}
