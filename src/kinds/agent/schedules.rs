//! The agent scheduler API. A router's L3 agents are its gateway chassis, which an operator may
//! choose and order. A network has no DHCP agents: OVN answers DHCP on every host.

use serde_json::{Value, json};

use super::Agent;
use crate::kinds::router::schedule;
use crate::kinds::{Network, Router};
use crate::model::Fork;
use crate::policy::{Action, DefaultRule, OfProject, Policy, rules};
use crate::rest::{
    Call, Error, Input, Member, Method, Operation, Presenter, Reply, Resource, Result, Shape, View,
    governed_by, reply,
};

const POLICY: &Policy = &Policy::new("agent_schedule", RULES);

const RULES: &[DefaultRule] = rules! {
    "get_l3-agents" | "get_l3-routers" | "create_l3-router" | "update_l3-router"
    | "delete_l3-router" | "get_dhcp-agents" | "get_dhcp-networks" | "create_dhcp-network"
    | "delete_dhcp-network":
        [ADMIN];
};
const PRIORITY: &str = "ha_chassis_priority";

/// The name and priority of each of a router's gateway chassis, highest priority first.
type ChassisPriorities = Vec<(String, u16)>;

fn priority() -> Member {
    Member::optional(PRIORITY, Shape::INTEGER.or_null())
        .doc("From 1 to 32767. The live chassis with the highest carries the traffic.")
}

fn add_request() -> Shape {
    Shape::OpenRecord(vec![Member::required("router_id", Shape::LooseId), priority()])
}

fn update_request() -> Shape {
    Shape::OpenRecord(vec![priority()])
}

fn network() -> Shape {
    Shape::LooseId.under("network_id")
}

pub fn operations() -> Vec<Operation> {
    fn list<R: Resource>() -> Shape {
        R::fields().shape(Action::Read).list().under(R::KIND.plural())
    }
    let (routers, router) = ("/agents/{agent}/l3-routers", "/agents/{agent}/l3-routers/{router}");
    let networks = "/agents/{agent}/dhcp-networks";
    let operations = vec![
        Operation::read("/routers/{id}/l3-agents", "List a router's gateway chassis", l3_agents)
            .judged_by("get_l3-agents")
            .gives(200, list::<Agent>()),
        Operation::read(routers, "List the routers that a chassis carries", l3_routers)
            .judged_by("get_l3-routers")
            .gives(200, list::<Router>()),
        Operation::write(Method::Post, routers, "Have a chassis carry a router", add)
            .judged_by("create_l3-router")
            .takes(add_request())
            .gives(201, None),
        Operation::write(Method::Put, router, "Set a chassis' priority for a router", update)
            .judged_by("update_l3-router")
            .takes(update_request())
            .gives(200, None),
        Operation::write(Method::Delete, router, "Take a router from a chassis", remove)
            .judged_by("delete_l3-router"),
        Operation::read("/networks/{id}/dhcp-agents", "List no agents", dhcp_agents)
            .judged_by("get_dhcp-agents")
            .gives(200, list::<Agent>()),
        Operation::read(networks, "List no networks", dhcp_networks)
            .judged_by("get_dhcp-networks")
            .gives(200, list::<Network>()),
        Operation::write(Method::Post, networks, "Always refused", add_network)
            .judged_by("create_dhcp-network")
            .takes(network()),
        Operation::write(
            Method::Delete,
            &format!("{networks}/{{network}}"),
            "Always refused",
            remove_network,
        )
        .judged_by("delete_dhcp-network"),
    ];
    governed_by(POLICY, operations)
}

/// The agent that the path names, if the caller passes `rule`.
fn agent<'a>(view: View<'a>, rule: &str) -> Result<&'a Agent> {
    view.require(rule, &OfProject::NONE)?;
    view.find(view.call.parameter(0))
}

fn l3_agent<'a>(view: View<'a>, rule: &str) -> Result<&'a Agent> {
    agent(view, rule).map_err(|error| if error.status == 404 { invalid(view) } else { error })
}

fn invalid(view: View<'_>) -> Error {
    let message = format!("Agent {} is no gateway chassis for that.", view.call.parameter(0));
    Error::typed_not_found("InvalidL3Agent", message)
}

fn chassis_priorities(router: &Router) -> ChassisPriorities {
    router
        .gateway
        .iter()
        .flat_map(|it| it.chassis_priorities())
        .map(|(name, at)| (name.into(), at))
        .collect()
}

fn l3_agents(view: View<'_>) -> Result<Reply> {
    view.require("get_l3-agents", &OfProject::NONE)?;
    let router: &Router = view.find(view.call.parameter(0))?;
    let active = router.active_chassis(&view.call.hosts);
    let describe = |(name, priority): (String, u16)| {
        let shown = Presenter::whole(view).bare(view.find::<Agent>(&name).ok()?);
        let mut shown: Value = serde_json::from_slice(&shown).ok()?;
        shown[PRIORITY] = priority.into();
        shown["ha_state"] = if active == Some(&name) { "active" } else { "standby" }.into();
        Some(shown)
    };
    let agents = chassis_priorities(router).into_iter().filter_map(describe);
    reply(json!({"agents": Vec::from_iter(agents)}))
}

fn l3_routers(view: View<'_>) -> Result<Reply> {
    let name = &l3_agent(view, "get_l3-routers")?.state.name;
    let routers = Vec::from_iter(
        view.model.with(Router::BY_CHASSIS, name).filter(|it| view.is_in_scope(*it)),
    );
    Ok(Presenter::whole(view).many("routers", &routers))
}

fn add(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let view = call.view(fork);
    let name = l3_agent(view, "create_l3-router")?.state.name.clone();
    let input = Input::read(&add_request(), None, &call.body)?;
    let router: &Router = view.find(&input.get::<String>("router_id")?.unwrap_or_default())?;
    let mut priorities = chassis_priorities(router);
    if router.chassis().contains(&name) {
        let message = format!("Router {} is already on agent {name}.", router.id);
        return Err(Error::conflict("RouterHostedByL3Agent", message));
    }
    let is_candidate =
        schedule::candidates(fork, &call.config, router).iter().any(|it| it.name == name);
    if router.gateway.is_none() || !is_candidate {
        return Err(invalid(view));
    }
    let priority = match read_priority(&input, &priorities)? {
        Some(priority) => priority,
        // The new chassis becomes the last standby. The lowest priority is taken, so the other
        // chassis move up.
        None if priorities.last().is_some_and(|(_, lowest)| *lowest == 1) => {
            priorities.iter_mut().rev().zip(2..).for_each(|((_, own), raised)| *own = raised);
            1
        }
        None => priorities.last().map_or(1, |(_, lowest)| lowest - 1),
    };
    priorities.push((name, priority));
    save_priorities(router.clone(), priorities, fork);
    reply(())
}

fn update(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let (router, mut priorities, position) = hosted_router(call.view(fork), "update_l3-router")?;
    if let Some(priority) =
        read_priority(&Input::read(&update_request(), None, &call.body)?, &priorities)?
    {
        priorities[position].1 = priority;
        save_priorities(router, priorities, fork);
    }
    reply(())
}

fn remove(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let (router, mut priorities, position) = hosted_router(call.view(fork), "delete_l3-router")?;
    priorities.remove(position);
    save_priorities(router, priorities, fork);
    Ok(Reply::new())
}

/// The router that the path names, its chassis priorities, and the agent's position among them.
fn hosted_router(view: View<'_>, rule: &str) -> Result<(Router, ChassisPriorities, usize)> {
    let (name, id) = (&l3_agent(view, rule)?.state.name, view.call.parameter(1));
    let router = view.find::<Router>(id).ok();
    let found = router.and_then(|it| Some((it, it.chassis().iter().position(|own| own == name)?)));
    let message = || format!("Router {id} is not on agent {name}.");
    let (router, position) =
        found.ok_or_else(|| Error::conflict("RouterNotHostedByL3Agent", message()))?;
    Ok((router.clone(), chassis_priorities(router), position))
}

fn read_priority(input: &Input, priorities: &ChassisPriorities) -> Result<Option<u16>> {
    match input.given::<i64>(PRIORITY)? {
        None => Ok(None),
        Some(given) if priorities.iter().any(|(_, taken)| i64::from(*taken) == given) => {
            let message = format!("The priority {given} is already assigned.");
            Err(Error::conflict("HAChassisPriorityAlreadyAssigned", message))
        }
        Some(given @ 1..=32_767) => Ok(Some(given as u16)),
        Some(_) => Err(Error::typed_bad_request(
            "InvalidHAChassisPriority",
            "A priority is from 1 to 32767.",
        )),
    }
}

fn save_priorities(mut router: Router, mut priorities: ChassisPriorities, fork: &mut Fork) {
    priorities.sort_by_key(|(_, priority)| std::cmp::Reverse(*priority));
    if let Some(gateway) = &mut router.gateway {
        (gateway.chassis, gateway.priorities) = priorities.into_iter().unzip();
    }
    fork.put(router);
}

fn dhcp_agents(view: View<'_>) -> Result<Reply> {
    view.require("get_dhcp-agents", &OfProject::NONE)?;
    reply(json!({"agents": []}))
}

fn dhcp_networks(view: View<'_>) -> Result<Reply> {
    agent(view, "get_dhcp-networks").and_then(|_| reply(json!({"networks": []})))
}

fn add_network(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let name = &agent(call.view(fork), "create_dhcp-network")?.state.name;
    let id = Input::read(&network(), None, &call.body)?.get::<String>("network_id")?;
    call.view(fork).find::<Network>(&id.unwrap_or_default())?;
    Err(Error::typed_not_found(
        "InvalidDHCPAgent",
        format!("Agent {name} is no DHCP agent: OVN needs none."),
    ))
}

fn remove_network(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let name = &agent(call.view(fork), "delete_dhcp-network")?.state.name;
    Err(Error::conflict("NetworkNotHostedByDhcpAgent", format!("Agent {name} has no networks.")))
}
