//! What `?cascade=true` does before it deletes a network. The caller must be allowed each step.

use std::collections::BTreeSet;

use super::Network;
use crate::kinds::{FloatingIp, Port, floating_ip, port, router, trunk};
use crate::model::{Fork, Model};
use crate::rest::{Call, Resource, Result};

pub fn clear(network: &Network, fork: &mut Fork, call: &Call) -> Result<()> {
    let before = Model::clone(fork);
    for floating in before.with(FloatingIp::BY_NETWORK, network.id) {
        floating_ip::disassociate(floating, fork, call)?;
    }
    for id in
        before.ports_of(network.id).filter(|port| port.service_role.is_none()).map(|port| port.id)
    {
        trunk::release(id, fork, call)?;
        let Some(port) = fork.get(id).filter(|it| !port::is_deleted_with_network(it)).cloned()
        else {
            continue;
        };
        call.view(fork).authorize_dependent("delete_port", &port)?;
        port.delete(fork, call)?;
    }
    let routers = BTreeSet::from_iter(before.ports_of(network.id).filter_map(Port::router));
    routers
        .into_iter()
        .try_for_each(|id| router::cascade::detach_from_network(id, network.id, fork, call))
}
