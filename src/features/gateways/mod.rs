//! The gateway chassis as an operator manages them: what each carries, draining one, and spreading
//! the routers evenly again.

mod balance;

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::kinds::router::schedule;
use crate::kinds::{Agent, Router};
use crate::model::{AgentType, Fork};
use crate::policy::{DefaultRule, OfProject, Policy, rules};
use crate::rest::{
    Call, Error, Input, Member, Method, Operation, Reply, Result, Shape, View, governed_by, reply,
};

const ENVELOPE: &str = "gateway_chassis";
const REBALANCE: &str = "rebalance";

const POLICY: &Policy = &Policy::new(ENVELOPE, RULES);

const RULES: &[DefaultRule] = rules! {
    "get_gateway_chassis": ["rule:get_l3-routers"];
    "update_gateway_chassis" | "rebalance_gateways": ["rule:update_l3-router"];
};

fn drain_request() -> Shape {
    let doc = "It gets no more routers, and a rebalance takes away those that it has.";
    Shape::Record(vec![Member::required("drained", Shape::Bool).doc(doc)])
}

fn rebalance_request() -> Shape {
    let doc = "The most routers to move. By default, all that should move.";
    Shape::Record(vec![Member::optional("limit", Shape::COUNT).doc(doc)])
}

pub fn operations() -> Vec<Operation> {
    let field = Member::required;
    let chassis = Shape::Record(vec![
        field("id", Shape::TEXT).doc("The name of the chassis, which is its agent's id."),
        field("host", Shape::TEXT),
        field("alive", Shape::Bool),
        field("drained", Shape::Bool),
        field("active_routers", Shape::COUNT).doc("Those whose traffic it carries now."),
        field("routers", Shape::COUNT).doc("Those that it carries or stands by for."),
    ])
    .named("GatewayChassis");
    let moved = Shape::Record(vec![
        field("router_id", Shape::Id),
        field("router_name", Shape::TEXT),
        field("from", Shape::TEXT).doc("The id of a gateway chassis."),
        field("to", Shape::TEXT),
    ]);
    let outcome = Shape::Record(vec![
        field("moves", moved.list()),
        field("remaining", Shape::COUNT).doc("The moves that the limit has left for later."),
        field("stranded", Shape::Id.list())
            .doc("The routers that only a drained chassis can carry."),
    ]);
    let operations = vec![
        Operation::read("/gateway-chassis", "List the gateway chassis, with their load", list)
            .gives(200, chassis.clone().list().under(ENVELOPE)),
        Operation::write(
            Method::Put,
            "/gateway-chassis/{agent}",
            "Drain a gateway chassis, or stop draining it",
            update,
        )
        .takes(drain_request().under(ENVELOPE))
        .gives(200, chassis.under(ENVELOPE)),
        Operation::write(
            Method::Post,
            "/gateway-rebalance",
            "Move routers off drained and busy chassis",
            rebalance,
        )
        .judged_by("rebalance_gateways")
        .takes(rebalance_request().under(REBALANCE))
        .gives(200, outcome.under(REBALANCE)),
    ];
    governed_by(POLICY, operations)
}

fn list(view: View<'_>) -> Result<Reply> {
    view.require("get_gateway_chassis", &OfProject::NONE)?;
    let agents = view.model.with(Agent::BY_TYPE, AgentType::Gateway).filter(|it| !it.evicted);
    let mut agents = Vec::from_iter(agents);
    agents.sort_by_key(|agent| (&agent.state.chassis.hostname, &agent.state.name));
    let active = count_active(view);
    let chassis = agents.into_iter().map(|agent| describe(agent, &active, view));
    reply(json!({ENVELOPE: Vec::from_iter(chassis)}))
}

/// The number of routers for which each chassis is active, by the chassis' name.
fn count_active(View { model, call }: View<'_>) -> HashMap<&str, usize> {
    let active = model.all::<Router>().filter_map(|router| router.active_chassis(&call.hosts));
    active.counts()
}

fn describe(agent: &Agent, active: &HashMap<&str, usize>, view: View<'_>) -> Value {
    let name = agent.state.name.as_str();
    json!({
        "id": name, "host": agent.state.chassis.hostname,
        "alive": view.call.hosts.named(name).is_some(), "drained": agent.is_drained,
        "active_routers": active.get(name).unwrap_or(&0),
        "routers": view.model.with(Router::BY_CHASSIS, name).count(),
    })
}

fn update(fork: &mut Fork, call: &Call) -> Result<Reply> {
    call.view(fork).require("update_gateway_chassis", &OfProject::NONE)?;
    let agent: &Agent = call.view(fork).find(call.parameter(0))?;
    if agent.state.agent_type != AgentType::Gateway {
        let message = format!("Agent {} is no gateway chassis.", agent.state.name);
        return Err(Error::typed_not_found("InvalidL3Agent", message));
    }
    let input = Input::read(&drain_request(), Some(ENVELOPE), &call.body)?;
    let agent = Agent { is_drained: input.get("drained")? == Some(true), ..agent.clone() };
    fork.put(agent.clone());
    schedule::reschedule_all(fork, &call.config);
    let view = call.view(fork);
    reply(json!({ENVELOPE: describe(&agent, &count_active(view), view)}))
}

fn rebalance(fork: &mut Fork, call: &Call) -> Result<Reply> {
    call.view(fork).require("rebalance_gateways", &OfProject::NONE)?;
    let input = Input::read(&rebalance_request(), Some(REBALANCE), &call.body)?;
    let balance::Plan { mut moves, stranded } = balance::plan(fork, &call.config);
    let later = moves.split_off(input.given("limit")?.unwrap_or(usize::MAX).min(moves.len()));
    moves.iter().for_each(|it| it.apply(fork, &call.config));
    balance::release_drained_standbys(fork, &call.config);
    let describe = |it: &balance::Move| {
        let name = fork.get(it.router).map(|router| &router.name);
        json!({"router_id": it.router, "router_name": name, "from": it.from, "to": it.to})
    };
    let moves = Vec::from_iter(moves.iter().map(describe));
    reply(json!({REBALANCE: {"moves": moves, "remaining": later.len(), "stranded": stranded}}))
}
