//! What a change to a segment affects in OVN. A segment has no rows of its own: its network renders
//! the segment's localnet port.

use super::Segment;
use crate::kinds::{bgp, network, port};
use crate::ovn::Change;
use crate::types::Id;

/// Adds everything on a network that has become physical or ceased to be, because routers and QoS
/// queues work differently on a physical network.
pub fn dependents(change: &mut Change<'_>, id: Id<Segment>) {
    bgp::add_dependents(change);
    for network in change.versions(id).map(|segment| segment.network_id) {
        if change.before.is_physical(network) != change.after.is_physical(network) {
            network::ovn::add_everything_on(change, network);
        }
        port::ovn::external::add_on(change, network);
        network::ovn::add_if_switches_change(change, network);
    }
}
