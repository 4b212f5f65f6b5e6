//! Checks that BGP has a network to announce, and that each host has a way to its peers.

use super::{Check, summarize};
use crate::kinds::{Agent, bgp};
use crate::model::Model;

pub fn examine(model: &Model, mut check: Check<'_>) {
    if bgp::provider::network(model).is_none() {
        check.warn("nothing is announced", "The cloud needs exactly one flat network.");
    }
    let hosts =
        model.all::<Agent>().filter(|it| it.is_present() && it.state.agent_type.is_controller());
    let unlinked = hosts.map(|it| &it.state.chassis).filter(|it| it.bgp_bridges.is_empty());
    if let Some(names) = summarize(unlinked.map(|chassis| &chassis.hostname)) {
        check.warn(
            format!("these hosts have no bridge to a peer: {names}"),
            "Set external_ids:neutron-bgp-peer-bridges there, and run the agent with the extension ovn-bgp.",
        );
    }
    check.pass("there is a provider network, and every host has a bridge to a peer");
}
