//! A project's networks, routers and ports, with the places at which to draw them.

mod layout;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::kinds::{Network, Port, Router};
use crate::model::Key;
use crate::policy::{DefaultRule, OfProject, Policy, rules};
use crate::rest::{Member, Operation, Reply, Resource, Result, Shape, View, reply};
use crate::types::Word;
use layout::{Frame, Size};

const ENVELOPE: &str = "topology";

const POLICY: &Policy = &Policy::new("topology", RULES);

/// Whoever passes this rule is still shown only what the other rules would let them list.
const RULES: &[DefaultRule] = rules! {
    "get_topology": ["rule:get_router", "rule:owner and rule:get_network"];
};

const ROUTER: Size = (180, 56);
/// The height of the heading above a network's ports.
const HEADING: u32 = 52;
/// The margin around a network's ports.
const PADDING: u32 = 10;
/// A network with more ports than this shows them as dots.
const MAX_LABELLED: usize = 24;
const LABEL: Size = (140, 30);
const DOT: Size = (18, 18);

pub fn operations() -> Vec<Operation> {
    let field = Member::required;
    let numbers = |names: &[&'static str]| {
        Vec::from_iter(names.iter().map(|&name| field(name, Shape::COUNT)))
    };
    let named = |more: Vec<Member>| {
        Shape::Record(
            [field("id", Shape::Id), field("name", Shape::TEXT)].into_iter().chain(more).collect(),
        )
    };
    let frame =
        || field("frame", Shape::Record(numbers(&["x", "y", "width", "height"]))).doc("In pixels.");
    let port = named(vec![field("status", Shape::TEXT), field("addresses", Shape::Ip.list())]);
    let network = named(vec![
        frame(),
        field("external", Shape::Bool),
        field("prefixes", Shape::Prefix.list()),
        field("ports", port.list()).doc("Those of guests."),
        field("labelled", Shape::Bool).doc("Its frame has room for their names."),
    ]);
    let link = vec![
        field("router_id", Shape::Id),
        field("network_id", Shape::Id),
        field("gateway", Shape::Bool),
    ];
    let mut members = numbers(&["width", "height"]);
    members.extend([
        field("project_id", Shape::TEXT),
        field("networks", network.list()),
        field("routers", named(vec![frame(), field("admin_state_up", Shape::Bool)]).list()),
        field("links", Shape::Record(link).list()),
    ]);
    let project = Member::optional("project_id", Shape::TEXT).doc("By default, the caller's.");
    let show =
        Operation::read("/topology", "Lay out a project's networks, routers and ports", show);
    vec![
        show.query(vec![project])
            .gives(200, Shape::Record(members).under(ENVELOPE))
            .governed_by(POLICY),
    ]
}

fn show(view: View<'_>) -> Result<Reply> {
    let (model, call) = (view.model, view.call);
    let project = call.values("project_id").pop().unwrap_or(&call.caller.project);
    Shape::TEXT.check(&project.into()).map_err(|mismatch| mismatch.of("project_id"))?;
    view.require("get_topology", &OfProject(project))?;
    let mut routers =
        Vec::from_iter(model.of_project::<Router>(project).filter(|it| view.can_see(*it)));
    routers.sort_by_key(|&router| name(router, &router.name, view));
    let links = routers.iter().flat_map(|router| {
        model
            .router_ports(router.id)
            .filter(move |port| shows_link(router, port, view))
            .map(|port| (router.id, port))
    });
    let mut links =
        Vec::from_iter(links.filter(|(_, port)| view.get_visible(port.network_id).is_ok()));
    links.sort_by_key(|(router, port)| (*router, port.network_id));
    links.dedup_by_key(|(router, port)| (*router, port.network_id));

    let mut guests = BTreeMap::<_, Vec<&Port>>::new();
    let own = model.of_project::<Network>(project).map(|network| network.id);
    guests.extend(
        own.chain(links.iter().map(|(_, port)| port.network_id)).map(|id| (id, Vec::new())),
    );
    let ports = model.of_project::<Port>(project).filter(|port| port.service_role.is_none());
    for port in ports.filter(|port| view.can_see(*port)) {
        guests.entry(port.network_id).or_default().push(port);
    }
    let mut networks = Vec::from_iter(
        guests.into_iter().filter_map(|(id, ports)| Some((view.get_visible(id).ok()?, ports))),
    );
    networks.sort_by_key(|&(network, _)| (!network.external, name(network, &network.name, view)));

    let sizes =
        networks.iter().map(|(network, ports)| (Key::of(network.id), network_size(ports.len())));
    let sizes =
        Vec::from_iter(sizes.chain(routers.iter().map(|router| (Key::of(router.id), ROUTER))));
    // External networks are drawn above their routers, and other networks below.
    let edges =
        BTreeSet::from_iter(links.iter().map(|&(router, port)| match port.is_interface() {
            true => (Key::of(router), Key::of(port.network_id)),
            false => (Key::of(port.network_id), Key::of(router)),
        }));
    let (frames, (width, height)) = layout::arrange(&sizes, &edges);
    let link = |(router, port): &(_, &Port)| json!({"router_id": router, "network_id": port.network_id, "gateway": !port.is_interface()});
    let router = |router: &Router| {
        json!({
            "id": router.id, "name": name(router, &router.name, view),
            "admin_state_up": router.admin_state_up || !view.can_read(router, "admin_state_up"),
            "frame": frames[&Key::of(router.id)],
        })
    };
    let networks =
        networks.into_iter().map(|(it, ports)| describe(it, ports, frames[&Key::of(it.id)], view));
    reply(json!({ENVELOPE: {
        "project_id": project, "width": width, "height": height,
        "networks": Vec::from_iter(networks),
        "routers": Vec::from_iter(routers.into_iter().map(router)),
        "links": Vec::from_iter(links.iter().map(link)),
    }}))
}

/// A gateway's port belongs to no project, so its link is shown to whoever may read the router's
/// gateway.
fn shows_link(router: &Router, port: &Port, view: View<'_>) -> bool {
    match port.is_interface() {
        true => view.allows("get_port", port) || !view.is_in_scope(port),
        false => view.can_read(router, "external_gateway_info"),
    }
}

/// A resource's name, or an empty name if the rules hide it.
fn name<'a>(resource: &impl Resource, name: &'a str, view: View<'_>) -> &'a str {
    if view.can_read(resource, "name") { name } else { "" }
}

/// The size of a network's box, with its ports in rows.
fn network_size(ports: usize) -> Size {
    let ((width, height), columns) = match ports {
        0..=3 => (LABEL, 1),
        4..=MAX_LABELLED => (LABEL, 2),
        _ => (DOT, (2 * ports).isqrt().clamp(16, 60)),
    };
    (
        (columns as u32 * width).max(160) + 2 * PADDING,
        HEADING + ports.div_ceil(columns) as u32 * height + PADDING,
    )
}

fn describe(network: &Network, mut ports: Vec<&Port>, frame: Frame, view: View<'_>) -> Value {
    ports.sort_by_key(|port| port.ips().next());
    let port = |&port: &&Port| {
        let addresses = port.ips().filter(|_| view.can_read(port, "fixed_ips"));
        let status = if view.can_read(port, "status") { port.status.word() } else { "" };
        json!({
            "id": port.id, "name": name(port, &port.name, view), "status": status,
            "addresses": Vec::from_iter(addresses),
        })
    };
    let subnets = view
        .model
        .subnets_of(network.id)
        .filter(|subnet| view.can_see(*subnet) && view.can_read(*subnet, "cidr"));
    json!({
        "id": network.id, "name": name(network, &network.name, view), "frame": frame,
        "external": network.external && view.can_read(network, "router:external"),
        "prefixes": BTreeSet::from_iter(subnets.map(|subnet| subnet.cidr)),
        "ports": Vec::from_iter(ports.iter().map(port)), "labelled": ports.len() <= MAX_LABELLED,
    })
}
