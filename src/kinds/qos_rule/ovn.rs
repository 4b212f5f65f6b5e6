//! QoS rules in OVN. A rule has no rows of its own: each resource that has its policy renders it.

use std::collections::BTreeSet;

use super::QosRule;
use crate::kinds::{FloatingIp, Network, Port, Router, network};
use crate::ovn::Change;
use crate::types::Id;

pub fn dependents(change: &mut Change<'_>, id: Id<QosRule>) {
    for policy in BTreeSet::from_iter(change.versions(id).map(|rule| rule.policy)) {
        change.add_with(Port::BY_QOS_POLICY, policy);
        change.add_with(Router::BY_QOS_POLICY, policy);
        change.add_with(FloatingIp::BY_QOS_POLICY, policy);
        for network in change.after.with(Network::BY_QOS_POLICY, policy) {
            network::ovn::add_everything_on(change, network.id);
        }
    }
}
