//! Reads from the Southbound database which chassis is active for each gateway.

use crate::kinds::Router;
use crate::model::{GatewayClaims, Hosts};
use crate::ovsdb::{Condition, MonitorRequest, Replica, Row};

pub const BINDING: &str = "Port_Binding";

/// Asks for the ports by which a chassis takes a gateway, or the whole of a pinned router.
pub fn monitor_request() -> MonitorRequest {
    let of_type = |name: &str| Condition("type", "==", name.into());
    MonitorRequest::new(BINDING, ["logical_port", "chassis"])
        .only(of_type("chassisredirect"))
        .only(of_type("l3gateway"))
}

/// `southbound` must also have the names of the chassis.
pub fn read(southbound: &Replica) -> GatewayClaims {
    let claim = |(_, row): (_, &Row)| {
        let name = row.get("logical_port").text();
        let port = name.strip_prefix("cr-lrp-").unwrap_or(name).parse().ok()?;
        let chassis = southbound.row("Chassis", row.get("chassis").uuids().next()?)?;
        Some((port, chassis.get("name").text().into()))
    };
    GatewayClaims::new(southbound.rows(BINDING).filter_map(claim).collect())
}

impl Router {
    /// The name of the chassis that carries the router's gateway now. A chassis that has died keeps
    /// its claim until another takes over, and does not count.
    pub fn active_chassis<'a>(&self, hosts: &'a Hosts) -> Option<&'a str> {
        let name = hosts.gateway_claims.get(&self.gateway.as_ref()?.port.uuid())?;
        hosts.named(name).map(|_| name.as_str())
    }
}
