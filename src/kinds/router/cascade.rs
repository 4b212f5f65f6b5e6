//! What `?cascade=true` does to routers. The caller must be allowed each step.

use super::{Router, check, gateway};
use crate::kinds::{FloatingIp, Network, Port, floating_ip};
use crate::model::{Fork, Model};
use crate::rest::{Call, Result};
use crate::types::Id;

/// Prepares a router for deletion. Its floating IPs are disassociated, and stay with their
/// projects.
pub fn clear(router: &Router, fork: &mut Fork, call: &Call) -> Result<()> {
    let before = Model::clone(fork);
    for floating in before.with(FloatingIp::BY_ROUTER, router.id) {
        floating_ip::disassociate(floating, fork, call)?;
    }
    let interfaces = before.router_ports(router.id).filter(|port| port.is_interface());
    remove_interfaces(router, interfaces, fork, call)
}

/// Detaches a router from a network, and removes the routes whose next hops were on that network.
pub fn detach_from_network(
    id: Id<Router>,
    network: Id<Network>,
    fork: &mut Fork,
    call: &Call,
) -> Result<()> {
    let before = Model::clone(fork);
    let Some(mut router) = before.get(id).cloned() else { return Ok(()) };
    let interfaces = before.router_ports(id).filter(|port| port.is_interface());
    remove_interfaces(&router, interfaces.filter(|port| port.network_id == network), fork, call)?;
    let (lost, gateways): (Vec<_>, Vec<_>) =
        before.gateway_ports(&router).into_iter().partition(|port| port.network_id == network);
    if !lost.is_empty() {
        call.view(fork).authorize_dependent("update_router", &router)?;
        call.view(fork).authorize_dependent("update_router:external_gateway_info", &router)?;
    }
    gateway::set_ports(&mut router, gateways.iter().map(|port| port.id).collect(), fork, call)?;
    let subnets = Vec::from_iter(fork.router_ports(id).flat_map(|port| fork.addresses_of(port)));
    let route_count = router.routes.len();
    router.routes.retain(|route| subnets.iter().any(|(_, it)| it.cidr.contains(&route.nexthop)));
    if router.routes.len() < route_count {
        call.view(fork).authorize_dependent("remove_extraroutes", &router)?;
    }
    fork.put(router);
    fork.touch(id);
    let left = before.router_ports(id).filter(|port| port.network_id == network);
    check(fork, id, &Vec::from_iter(left.flat_map(|port| port.fixed_ips.clone())))
}

fn remove_interfaces<'a>(
    router: &Router,
    interfaces: impl Iterator<Item = &'a Port>,
    fork: &mut Fork,
    call: &Call,
) -> Result<()> {
    for port in interfaces {
        call.view(fork).authorize_dependent("remove_router_interface", router)?;
        fork.delete(port.id);
    }
    Ok(())
}
