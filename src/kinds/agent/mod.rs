//! Agents: each host's ovn-controller and metadata agent, as OVN reports them.

mod api;
pub mod bandwidth;
mod record;
mod schedules;
pub mod southbound;

use crate::kinds::port::ovn::external;
use crate::kinds::{Declaration, bgp};
use crate::ovn::{Change, OwnRows, Rendering};
use crate::rest::{Extension, Watchable};
use crate::types::Id;
pub use api::{changed_states, reinstate, store_states};
pub use record::Agent;

pub const DECLARATION: Declaration<Agent> = Declaration {
    operations: Some(api::operations),
    watch: Some(Watchable::of::<Agent>()),
    quotas: &[],
    extensions: EXTENSIONS,
    rendering: Rendering {
        own_rows: Some(OwnRows {
            render: bgp::chassis::render,
            is_parent: false,
            affected_hosts: |hosts, agent| hosts.add(&agent.state.chassis.hostname),
        }),
        dependents: Some(dependents),
        site_rows: None,
        dns_records: None,
    },
};

fn dependents(change: &mut Change<'_>, id: Id<Agent>) {
    external::add_for_agent(change, id);
    // An agent's only rows are those for BGP.
    if change.config.plugins.bgp.is_none() {
        change.skip_own_rows();
    }
}

#[rustfmt::skip]
const EXTENSIONS: &[Extension] = &[
    Extension::new("agent", "agent", "2013-02-03",
        "Lists the OVN agents on each host."),
    Extension::new("dhcp_agent_scheduler", "DHCP Agent Scheduler", "2013-02-07",
        "Shows that no network needs a DHCP agent."),
    Extension::new("l3-agent-scheduler-ha-chassis-priority", "L3 Agent Scheduler HA Chassis Priority", "2026-03-31",
        "Sets the order of a router's gateway chassis."),
    Extension::new("l3_agent_scheduler", "L3 Agent Scheduler", "2013-02-07",
        "Shows and changes which chassis carry a router's gateway."),
];
