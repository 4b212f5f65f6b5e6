//! What `?cascade=true` does before it deletes a network. The caller must be allowed each step.

use std::collections::BTreeSet;

use crate::model::{Facet, Fork, Model, Network, Port};
use crate::policy::Action;
use crate::resources::common::{Call, Resource, Result};
use crate::resources::{floating_ip, port, router, trunk};

pub fn clear(network: &Network, fork: &mut Fork, call: &Call) -> Result<()> {
    let before = Model::clone(fork);
    for floating in before.floatingips.with(Facet::Network, network.id) {
        floating_ip::free(floating, fork, call)?;
    }
    for id in before.ports_of(network.id).filter(|port| port.duty.is_none()).map(|port| port.id) {
        trunk::release(id, fork, call)?;
        let Some(port) = fork.get(id).filter(|it| !port::goes_with_network(it)).cloned() else {
            continue;
        };
        call.view(fork).authorize_dependent(Action::Delete, &port)?;
        port.delete(fork, call)?;
    }
    let routers = BTreeSet::from_iter(before.ports_of(network.id).filter_map(Port::router));
    routers.into_iter().try_for_each(|id| router::cascade::leave(id, network.id, fork, call))
}
