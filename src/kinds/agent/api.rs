//! The API of agents. The worker creates and updates agents as OVN reports them. The API shows
//! agents, stores their descriptions and deletes them.

use std::sync::LazyLock;

use serde_json::json;

use super::{Agent, schedules};
use crate::config::Config;
use crate::kinds::Router;
use crate::kinds::router::schedule;
use crate::model::{AgentState, AgentType, Fork, Hosts, Key, Liveness, Model};
use crate::policy::{DefaultRule, Policy, rules};
use crate::rest::{
    Call, Cell, Collection, Error, Field, Fields, Input, Neighbours, Operation, Owner, Presenter,
    Reply, Resource, Result, Shape, Verb, View, standard,
};
use crate::types::{Id, Word};

type F = Field<Agent>;

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<Agent>> = LazyLock::new(|| Fields::new([
    F::new("id", Shape::TEXT, "A controller's is the name of its chassis.",
        |agent, _| (&agent.state.name).into()),
    F::new("agent_type", Shape::Choice(AgentType::WORDS), "What it does.",
        |agent, _| agent.state.agent_type.into()),
    F::new("binary", Shape::TEXT, "The program's name under Neutron.",
        |agent, _| binary(agent.state.agent_type).into()),
    F::new("host", Shape::TEXT, "The host name of its chassis.",
        |agent, _| (&agent.state.chassis.hostname).into())
        .indexed(Agent::BY_HOST),
    F::new("alive", Shape::Bool, "Whether it has answered within `agent_down_time`.",
        |agent, view| liveness(agent, view).alive.into()),
    F::new("heartbeat_timestamp", Shape::TEXT, "When it last answered: `YYYY-MM-DD HH:MM:SS`, in UTC.",
        |agent, view| liveness(agent, view).heard_at.without_zone().into()),
    F::new("availability_zone", Shape::TEXT, "The zones in its chassis' `ovn-cms-options`.",
        |agent, _| agent.state.chassis.zones.join(", ").into()),
    F::new("configurations", Shape::Object, "Its chassis' name and bridge mappings.",
        |agent, _| Cell::nested(json!({
            "chassis_name": agent.state.chassis.name,
            "bridge-mappings": agent.state.chassis.bridge_mappings,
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

const POLICY: &Policy = &Policy::new("agent", RULES);

const RULES: &[DefaultRule] = rules! {
    "get_agent" | "update_agent" | "delete_agent": [ADMIN];
};

impl Resource for Agent {
    const POLICY: &Policy = POLICY;
    const OWNER: Owner = Owner::Cloud;
    const NEIGHBOURS: Option<Neighbours<Self>> = Some(neighbours);

    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn parse_id(text: &str) -> Option<Id<Self>> {
        Some(Self::id_of(text))
    }

    fn public_id(&self) -> String {
        self.state.name.clone()
    }

    fn show_as_stored(&self, View { model, call }: View<'_>) -> Reply {
        let call = Call { hosts: Hosts::from_iter([self.state.clone()]).into(), ..call.clone() };
        Presenter::whole(call.view(model)).bare(self)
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
        if self.state.agent_type == AgentType::Gateway {
            schedule::reschedule_all(fork, &call.config);
        }
        Ok(())
    }
}

/// Makes a deleted agent visible again, after its rows could not be removed from OVN.
pub fn reinstate(fork: &mut Fork, config: &Config, id: Id<Agent>) {
    fork.edit(id, |agent| agent.evicted = false);
    schedule::reschedule_all(fork, config);
}

fn binary(agent_type: AgentType) -> &'static str {
    match agent_type {
        AgentType::Controller | AgentType::Gateway => "ovn-controller",
        AgentType::Metadata => "neutron-ovn-metadata-agent",
        AgentType::Host => "neutron-ovn-agent",
    }
}

fn liveness(agent: &Agent, view: View<'_>) -> Liveness {
    let gone = Liveness { alive: false, ..agent.state.liveness };
    view.call.hosts.get(&agent.state.name).map_or(gone, |state| state.liveness)
}

/// The agent states that differ from the stored ones. A heartbeat alone does not count as a change.
pub fn changed_states(model: &Model, hosts: &Hosts) -> Vec<AgentState> {
    let is_changed = |state: &&AgentState| {
        model.get(Agent::id_of(&state.name)).is_none_or(
            |Agent { state: known, evicted, .. }| {
                let is_same = known.agent_type == state.agent_type
                    && known.chassis == state.chassis
                    && (known.liveness.alive, known.departed)
                        == (state.liveness.alive, state.departed);
                !is_same && !evicted
            },
        )
    };
    let present = hosts.iter().filter(is_changed).cloned();
    let gone = model.all::<Agent>().filter(|agent| hosts.get(&agent.state.name).is_none());
    let died = gone
        .filter(|agent| !agent.state.departed)
        .map(|agent| agent.state.clone().after_departure());
    present.chain(died).collect()
}

/// Stores changed agent states, and in the same commit reschedules the routers that they affect.
pub fn store_states(fork: &mut Fork, config: &Config, changed: Vec<AgentState>) {
    let mut affects_routers = false;
    for state in changed {
        let id = Agent::id_of(&state.name);
        let known = fork.get(id).cloned().unwrap_or_else(|| Agent { id, ..fork.draft("") });
        affects_routers |= [known.state.agent_type, state.agent_type].contains(&AgentType::Gateway);
        fork.put(Agent { state, ..known });
    }
    if affects_routers {
        schedule::reschedule_all(fork, config);
    }
}

/// The routers whose API form depends on an agent: a router shows the availability zones of its
/// gateway chassis.
fn neighbours(agent: &Agent, _: Option<&Agent>, model: &Model) -> Vec<Key> {
    model.with(Router::BY_CHASSIS, &agent.state.name).map(|router| Key::of(router.id)).collect()
}
