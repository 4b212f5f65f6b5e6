//! Which agents carry what. A router's are its gateway chassis, which an operator may arrange.
//! A network has no DHCP agents: OVN answers DHCP on every host.

use serde_json::{Value, json};

use super::Agent;
use crate::kinds::router::schedule;
use crate::kinds::{Network, Router};
use crate::model::Fork;
use crate::policy::{Action, Ownership, Policy, policy};
use crate::rest::{
    Call, Error, Input, Member, Method, Operation, Presenter, Reply, Resource, Result, Shape, View,
    governed_by, reply,
};

const POLICY: &Policy = &policy! {
    "agent_schedule": read [ADMIN] create [ADMIN] update [ADMIN] delete [ADMIN];
};
const PRIORITY: &str = "ha_chassis_priority";

type Ranks = Vec<(String, u16)>;

fn priority() -> Member {
    Member::optional(PRIORITY, Shape::INTEGER.or_null())
        .doc("From 1 to 32767. The live chassis with the highest carries the traffic.")
}

fn addition() -> Shape {
    Shape::OpenRecord(vec![Member::required("router_id", Shape::LooseId), priority()])
}

fn change() -> Shape {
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
        Operation::read("/routers/{id}/l3-agents", "List a router's gateway chassis", carriers)
            .gives(200, list::<Agent>()),
        Operation::read(routers, "List the routers that a chassis carries", carried)
            .gives(200, list::<Router>()),
        Operation::write(Method::Post, routers, "Have a chassis carry a router", add)
            .takes(addition())
            .gives(201, None),
        Operation::write(Method::Put, router, "Set a chassis' priority for a router", update)
            .takes(change())
            .gives(200, None),
        Operation::write(Method::Delete, router, "Take a router from a chassis", remove),
        Operation::read("/networks/{id}/dhcp-agents", "List no agents", dhcp_agents)
            .gives(200, list::<Agent>()),
        Operation::read(networks, "List no networks", dhcp_networks).gives(200, list::<Network>()),
        Operation::write(Method::Post, networks, "Always refused", add_network).takes(network()),
        Operation::write(
            Method::Delete,
            &format!("{networks}/{{network}}"),
            "Always refused",
            remove_network,
        ),
    ];
    governed_by(POLICY, operations)
}

/// The agent that the path names, if the caller may do this.
fn agent(view: View<'_>, action: Action) -> Result<&Agent> {
    view.require(action, POLICY, Ownership::default())?;
    view.find(view.call.parameter(0))
}

fn l3_agent(view: View<'_>, action: Action) -> Result<&Agent> {
    agent(view, action).map_err(|error| if error.status == 404 { invalid(view) } else { error })
}

fn invalid(view: View<'_>) -> Error {
    let message = format!("Agent {} is no gateway chassis for that.", view.call.parameter(0));
    Error::typed_not_found("InvalidL3Agent", message)
}

fn ranks(router: &Router) -> Ranks {
    router.gateway.iter().flat_map(|it| it.ranks()).map(|(name, at)| (name.into(), at)).collect()
}

fn carriers(view: View<'_>) -> Result<Reply> {
    view.require(Action::Read, POLICY, Ownership::default())?;
    let describe = |(name, priority): (String, u16)| {
        let shown = Presenter::whole(view).bare(view.find::<Agent>(&name).ok()?);
        let mut shown: Value = serde_json::from_slice(&shown).ok()?;
        shown[PRIORITY] = priority.into();
        Some(shown)
    };
    let ranks = ranks(view.target(Action::Read)?);
    reply(json!({"agents": Vec::from_iter(ranks.into_iter().filter_map(describe))}))
}

fn carried(view: View<'_>) -> Result<Reply> {
    let name = &l3_agent(view, Action::Read)?.state.name;
    let routers = Vec::from_iter(view.model.with(Router::BY_CHASSIS, name));
    Ok(Presenter::whole(view).many("routers", &routers))
}

fn add(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let view = call.view(fork);
    let name = l3_agent(view, Action::Create)?.state.name.clone();
    let input = Input::read(&addition(), None, &call.body)?;
    let router: &Router = view.find(&input.get::<String>("router_id")?.unwrap_or_default())?;
    let mut ranks = ranks(router);
    if router.chassis().contains(&name) {
        let message = format!("Router {} is already on agent {name}.", router.id);
        return Err(Error::conflict("RouterHostedByL3Agent", message));
    }
    let is_fit = schedule::candidates(fork, &call.config, router).iter().any(|it| it.name == name);
    if router.gateway.is_none() || !is_fit {
        return Err(invalid(view));
    }
    let priority = match read_priority(&input, &ranks)? {
        Some(priority) => priority,
        // It joins as the last standby, and the others make room for it if they must.
        None if ranks.last().is_some_and(|(_, lowest)| *lowest == 1) => {
            ranks.iter_mut().rev().zip(2..).for_each(|((_, own), raised)| *own = raised);
            1
        }
        None => ranks.last().map_or(1, |(_, lowest)| lowest - 1),
    };
    ranks.push((name, priority));
    arrange(router.clone(), ranks, fork);
    reply(())
}

fn update(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let (router, mut ranks, place) = carried_router(call.view(fork), Action::Update)?;
    if let Some(priority) = read_priority(&Input::read(&change(), None, &call.body)?, &ranks)? {
        ranks[place].1 = priority;
        arrange(router, ranks, fork);
    }
    reply(())
}

fn remove(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let (router, mut ranks, place) = carried_router(call.view(fork), Action::Delete)?;
    ranks.remove(place);
    arrange(router, ranks, fork);
    Ok(Reply::new())
}

/// The router that the path names, its ranks, and the agent's place among them.
fn carried_router(view: View<'_>, action: Action) -> Result<(Router, Ranks, usize)> {
    let (name, id) = (&l3_agent(view, action)?.state.name, view.call.parameter(1));
    let router = view.find::<Router>(id).ok();
    let found = router.and_then(|it| Some((it, it.chassis().iter().position(|own| own == name)?)));
    let message = || format!("Router {id} is not on agent {name}.");
    let (router, place) =
        found.ok_or_else(|| Error::conflict("RouterNotHostedByL3Agent", message()))?;
    Ok((router.clone(), ranks(router), place))
}

fn read_priority(input: &Input, ranks: &Ranks) -> Result<Option<u16>> {
    match input.given::<i64>(PRIORITY)? {
        None => Ok(None),
        Some(given) if ranks.iter().any(|(_, taken)| i64::from(*taken) == given) => {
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

fn arrange(mut router: Router, mut ranks: Ranks, fork: &mut Fork) {
    ranks.sort_by_key(|(_, priority)| std::cmp::Reverse(*priority));
    if let Some(gateway) = &mut router.gateway {
        (gateway.chassis, gateway.priorities) = ranks.into_iter().unzip();
    }
    fork.put(router);
}

fn dhcp_agents(view: View<'_>) -> Result<Reply> {
    view.require(Action::Read, POLICY, Ownership::default())?;
    reply(json!({"agents": []}))
}

fn dhcp_networks(view: View<'_>) -> Result<Reply> {
    agent(view, Action::Read).and_then(|_| reply(json!({"networks": []})))
}

fn add_network(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let name = &agent(call.view(fork), Action::Create)?.state.name;
    let id = Input::read(&network(), None, &call.body)?.get::<String>("network_id")?;
    call.view(fork).find::<Network>(&id.unwrap_or_default())?;
    Err(Error::typed_not_found(
        "InvalidDHCPAgent",
        format!("Agent {name} is no DHCP agent: OVN needs none."),
    ))
}

fn remove_network(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let name = &agent(call.view(fork), Action::Delete)?.state.name;
    Err(Error::conflict("NetworkNotHostedByDhcpAgent", format!("Agent {name} has no networks.")))
}
