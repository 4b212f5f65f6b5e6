//! A segment has no rows of its own: its network renders its localnet port.

use super::Segment;
use crate::kinds::network;
use crate::ovn::Change;
use crate::types::Id;

/// Whether a network is physical decides how routers and QoS queues work on it.
pub fn dependents(change: &mut Change<'_>, id: Id<Segment>) {
    for network in change.versions(id).map(|segment| segment.network_id) {
        if change.before.is_physical(network) != change.after.is_physical(network) {
            network::ovn::add_users(change, network);
        }
    }
}
