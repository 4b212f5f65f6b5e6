//! Checks that the hosts answer, and that they have what the cloud's resources require.

use std::collections::BTreeSet;
use std::time::Instant;

use super::{Check, summarize};
use crate::config::Config;
use crate::kinds::agent::southbound::LivenessTracker;
use crate::kinds::port::VifType;
use crate::kinds::{Agent, Port, Router, Segment};
use crate::model::{AgentState, AgentType, Hosts, Model};
use crate::ovsdb::Replica;
use crate::types::Time;

pub fn examine(config: &Config, model: &Model, southbound: &Replica, mut check: Check<'_>) {
    let present = model.all::<Agent>().filter(|agent| agent.is_present());
    let known: Hosts = present.map(|agent| agent.state.clone()).collect();
    let now = Instant::now();
    let hosts = LivenessTracker::new(config.agent_down_time, &known, now).update(
        southbound,
        now,
        Time::now(),
    );
    let all = || hosts.iter();
    let controllers = || all().filter(|state| state.agent_type.is_controller());
    if hosts.is_empty() {
        let advice = "Start ovn-controller on each host, with external_ids:ovn-remote set.";
        return check.warn("no host has registered with OVN", advice);
    }
    let hosts_of = |matches: &dyn Fn(&&AgentState) -> bool| {
        BTreeSet::from_iter(all().filter(matches).map(|state| state.chassis.hostname.as_str()))
    };
    if let Some(dead) = summarize(hosts_of(&|state| !state.liveness.alive)) {
        let advice = "See that they run, or `openstack network agent delete` those that are gone.";
        check.warn(format!("agents do not answer on {dead}"), advice);
    }

    let names = hosts_of(&|state| state.agent_type.is_controller());
    let failed =
        model.all::<Port>().map(|port| &port.binding).filter(|it| it.vif_type == VifType::Failed);
    let unknown_hosts =
        failed.map(|binding| binding.host.as_str()).filter(|host| !names.contains(host));
    if let Some(unknown_hosts) = summarize(BTreeSet::from_iter(unknown_hosts)) {
        let advice = "Set external_ids:hostname in each host's Open vSwitch to Nova's name for it.";
        check.warn(
            format!("ports failed to bind, as no chassis has the host name {unknown_hosts}"),
            advice,
        );
    }
    let physical = model.all::<Segment>().filter_map(|segment| segment.physical_network.as_deref());
    let mut unmapped = BTreeSet::from_iter(physical);
    unmapped.retain(|name| !controllers().any(|state| state.chassis.reaches(name)));
    if let Some(unmapped) = summarize(unmapped) {
        let advice =
            "Add it to external_ids:ovn-bridge-mappings on the hosts that are wired to it.";
        check.warn(format!("no host has a bridge for the physical network {unmapped}"), advice);
    }
    let unscheduled =
        model.all::<Router>().filter(|it| it.gateway.is_some() && it.chassis().is_empty());
    // The plain gateways of an oVirt site need no chassis.
    if let Some(routers) = summarize(unscheduled.map(|it| it.id)).filter(|_| config.ovirt.is_none())
    {
        let advice = "Set external_ids:ovn-cms-options=enable-chassis-as-gw on a host that reaches its network.";
        check.warn(format!("no chassis carries the gateway of router {routers}"), advice);
    }
    let served = hosts_of(&|state| !state.agent_type.is_controller());
    let unserved = &hosts_of(&|state| state.agent_type == AgentType::Controller) - &served;
    if let Some(unserved) = summarize(unserved).filter(|_| config.metadata.is_some()) {
        check.warn(format!("guests get no metadata on {unserved}"), "Run `nucleon agent` there.");
    }
    check.pass(format!(
        "all are alive (agents: {}, hosts: {})",
        hosts.len(),
        controllers().count()
    ));
}
