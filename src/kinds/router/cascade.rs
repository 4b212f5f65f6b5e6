//! What `?cascade=true` does to routers. The caller must be allowed each step.

use super::{Router, check, gateway};
use crate::kinds::{FloatingIp, Network, floating_ip};
use crate::model::{Fork, Model};
use crate::policy::Action;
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
    interfaces.for_each(|port| fork.delete(port.id));
    Ok(())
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
    call.view(fork).authorize_dependent(Action::Update, &router)?;
    let interfaces = before.router_ports(id).filter(|port| port.is_interface());
    interfaces.filter(|port| port.network_id == network).for_each(|port| fork.delete(port.id));
    let gateways =
        before.gateway_ports(&router).into_iter().filter(|port| port.network_id != network);
    gateway::set_ports(&mut router, gateways.map(|port| port.id).collect(), fork, call)?;
    let subnets = Vec::from_iter(fork.router_ports(id).flat_map(|port| fork.addresses_of(port)));
    router.routes.retain(|route| subnets.iter().any(|(_, it)| it.cidr.contains(&route.nexthop)));
    fork.put(router);
    fork.touch(id);
    check(fork, id)
}
