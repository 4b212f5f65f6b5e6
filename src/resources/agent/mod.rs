//! Agents. The worker makes and changes them as OVN reports them; the API shows them, keeps
//! their descriptions and deletes them.

mod schedules;

use std::sync::LazyLock;

use serde_json::json;

use super::common::{
    Call, Cell, Collection, Error, Field, Fields, Input, Operation, Resource, Result, Shape, Verb,
    View, standard,
};
use super::router::schedule;
use crate::config::Config;
use crate::model::{Agent, AgentType, Facet, Fork, Hosts, Model, Pulse, Sighting};
use crate::types::Id;

type F = Field<Agent>;

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<Agent>> = LazyLock::new(|| Fields::new([
    F::new("id", Shape::TEXT, "A controller's is the name of its chassis.",
        |agent, _| (&agent.seen.name).into()),
    F::new("agent_type", Shape::Choice(AgentType::WORDS), "What it does.",
        |agent, _| agent.seen.agent_type.into()),
    F::new("binary", Shape::TEXT, "The program's name under Neutron.",
        |agent, _| binary(agent.seen.agent_type).into()),
    F::new("host", Shape::TEXT, "The host name of its chassis.",
        |agent, _| (&agent.seen.chassis.hostname).into())
        .indexed(Facet::Host),
    F::new("alive", Shape::Bool, "Whether it has answered within `agent_down_time`.",
        |agent, view| pulse(agent, view).alive.into()),
    F::new("heartbeat_timestamp", Shape::TEXT, "When it last answered: `YYYY-MM-DD HH:MM:SS`, in UTC.",
        |agent, view| pulse(agent, view).heard_at.without_zone().into()),
    F::new("availability_zone", Shape::TEXT, "The zones in its chassis' `ovn-cms-options`.",
        |agent, _| agent.seen.chassis.zones.join(", ").into()),
    F::new("configurations", Shape::Object, "Its chassis' name and bridge mappings.",
        |agent, _| Cell::nested(json!({
            "chassis_name": agent.seen.chassis.name,
            "bridge-mappings": agent.seen.chassis.bridge_mappings,
        }))),
    F::new("admin_state_up", Shape::Bool, "Always true: OVN cannot disable an agent.",
        |_, _| true.into())
        .writable(),
    F::new("topic", Shape::TEXT, "Always `n/a`.",
        |_, _| "n/a".into()),
    F::new("start_flag", Shape::Bool, "Always true.",
        |_, _| true.into()),
    standard::description(Shape::TEXT.or_null()),
]));

pub fn operations() -> Vec<Operation> {
    let mut operations = Collection::<Agent>::whole().without(&[Verb::Create]).operations();
    operations.extend(schedules::operations());
    operations
}

impl Resource for Agent {
    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn parse_id(text: &str) -> Option<Id<Self>> {
        Some(Self::id_of(text))
    }

    fn public_id(&self) -> String {
        self.seen.name.clone()
    }

    fn is_hidden(&self) -> bool {
        self.evicted
    }

    fn update(self, _: &Self, fork: &mut Fork, _: &Call, input: &Input) -> Result<()> {
        if input.get("admin_state_up")? == Some(false) {
            return Err(Error::bad_request("agent", "OVN agents cannot be disabled"));
        }
        fork.put(self);
        Ok(())
    }

    fn delete(&self, fork: &mut Fork, call: &Call) -> Result<()> {
        fork.edit(self.id, |agent| agent.evicted = true);
        if self.seen.agent_type == AgentType::Gateway {
            schedule::revise_all(fork, &call.config);
        }
        Ok(())
    }
}

/// Lists a deleted agent again, whose rows could not be taken out of OVN.
pub fn reinstate(fork: &mut Fork, config: &Config, id: Id<Agent>) {
    fork.edit(id, |agent| agent.evicted = false);
    schedule::revise_all(fork, config);
}

fn binary(agent_type: AgentType) -> &'static str {
    match agent_type {
        AgentType::Controller | AgentType::Gateway => "ovn-controller",
        AgentType::Metadata => "neutron-ovn-metadata-agent",
        AgentType::Host => "neutron-ovn-agent",
    }
}

fn pulse(agent: &Agent, view: View<'_>) -> Pulse {
    let gone = Pulse { alive: false, ..agent.seen.pulse };
    view.call.hosts.get(agent.id).map_or(gone, |seen| seen.pulse)
}

/// What the table does not say yet. A heartbeat alone is no news.
pub fn news(model: &Model, hosts: &Hosts) -> Vec<Sighting> {
    let is_news = |id, seen: &Sighting| {
        model.get::<Agent>(id).is_none_or(|Agent { seen: known, evicted, .. }| {
            let is_same = known.agent_type == seen.agent_type
                && known.chassis == seen.chassis
                && (known.pulse.alive, known.departed) == (seen.pulse.alive, seen.departed);
            !is_same && !evicted
        })
    };
    let present =
        hosts.iter().filter(|(id, seen)| is_news(*id, seen)).map(|(_, seen)| seen.clone());
    let gone = model.agents.iter().filter(|agent| hosts.get(agent.id).is_none());
    let died =
        gone.filter(|agent| !agent.seen.departed).map(|agent| agent.seen.clone().after_departure());
    present.chain(died).collect()
}

/// Stores the news, and in the same commit moves the routers that it concerns.
pub fn record(fork: &mut Fork, config: &Config, news: Vec<Sighting>) {
    let mut concerns_routers = false;
    for seen in news {
        let id = Agent::id_of(&seen.name);
        let known = fork.get(id).cloned().unwrap_or_else(|| Agent { id, ..fork.draft("") });
        concerns_routers |= [known.seen.agent_type, seen.agent_type].contains(&AgentType::Gateway);
        fork.put(Agent { seen, ..known });
    }
    if concerns_routers {
        schedule::revise_all(fork, config);
    }
}
