//! A project's networks, routers, ports and floating IPs, with the places at which to draw them.

mod contents;
mod drawing;
mod layout;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::kinds::{Agent, FloatingIp, Port, Router};
use crate::model::Key;
use crate::policy::{DefaultRule, OfProject, Policy, rules};
use crate::rest::{Member, Operation, Reply, Result, Shape, View, reply};
use crate::types::Word;
use contents::{Contents, Members, name};
use drawing::{Drawing, Frame};
use layout::{Group, Size};

const ENVELOPE: &str = "topology";

const POLICY: &Policy = &Policy::new("topology", RULES);

/// Whoever passes this rule is still shown only what the other rules would let them list.
const RULES: &[DefaultRule] = rules! {
    "get_topology": ["rule:get_router", "rule:owner and rule:get_network"];
};

const WIDTH: Shape = Shape::Int { min: 240, max: 100_000 };
const DEFAULT_WIDTH: u32 = 1100;
/// The part of the width that is left for the lines which pass rows of boxes.
const MARGIN: u32 = 24;
const ROUTER: Size = (200, 56);
/// The height of the heading above a network's ports.
const HEADING: u32 = 52;
/// The margin around a network's ports.
const PADDING: u32 = 10;
/// A network with more ports and floating IPs than this shows them as dots.
const MAX_LABELLED: usize = 24;
const LABEL: Size = (140, 30);
const DOT: Size = (18, 18);

pub fn operations() -> Vec<Operation> {
    let query = vec![
        Member::optional("project_id", Shape::TEXT).doc("By default, the caller's."),
        Member::optional("width", WIDTH).doc("The pixels that a row may take, by default 1100."),
    ];
    let show =
        Operation::read("/topology", "Lay out a project's networks, routers and ports", show);
    vec![show.query(query).gives(200, shape().under(ENVELOPE)).governed_by(POLICY)]
}

fn shape() -> Shape {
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
    let port = named(vec![
        field("status", Shape::TEXT),
        field("addresses", Shape::Ip.list()),
        field("mac_address", Shape::Mac.or_null()),
    ]);
    let floating_ip = Shape::Record(vec![
        field("id", Shape::Id),
        field("address", Shape::Ip),
        field("port_ids", Shape::Id.list())
            .doc("The port that it leads to, or those that it forwards to."),
    ]);
    let network = named(vec![
        frame(),
        field("external", Shape::Bool),
        field("prefixes", Shape::Prefix.list()),
        field("ports", port.list()).doc("Those of guests."),
        field("floating_ips", floating_ip.list()),
        field("labelled", Shape::Bool).doc("Its frame has room for their names."),
    ]);
    let router = named(vec![
        frame(),
        field("admin_state_up", Shape::Bool),
        field("gateway_addresses", Shape::Ip.list()),
        field("gateway_host", Shape::TEXT.or_null())
            .doc("Where its gateway is active, for an administrator."),
    ]);
    let link = Shape::Record(vec![
        field("router_id", Shape::Id),
        field("network_id", Shape::Id),
        field("gateway", Shape::Bool),
        field("points", Shape::COUNT.list().list()).doc("The `[x, y]` of each corner of its line."),
    ]);
    let mut members = numbers(&["width", "height"]);
    members.extend([
        field("project_id", Shape::TEXT),
        field("networks", network.list()),
        field("routers", router.list()),
        field("links", link.list()),
    ]);
    Shape::Record(members)
}

fn show(view: View<'_>) -> Result<Reply> {
    let project = view.call.values("project_id").pop().unwrap_or(&view.call.caller.project);
    Shape::TEXT.check(&project.into()).map_err(|mismatch| mismatch.of("project_id"))?;
    let width = view.call.values("width").pop().map(|text| WIDTH.check(&text.into()));
    let width = width.transpose().map_err(|mismatch| mismatch.of("width"))?;
    let width = width.and_then(|width| width.as_u64()).map_or(DEFAULT_WIDTH, |width| width as u32);
    view.require("get_topology", &OfProject(project))?;

    let contents = Contents::of(project, view);
    let Drawing { size: (width, height), frames, lines } = draw(&contents, width - MARGIN);
    let networks = contents
        .networks
        .iter()
        .map(|it| describe_network(it, frames[&Key::of(it.network.id)], view));
    let routers =
        contents.routers.iter().map(|it| describe_router(it, frames[&Key::of(it.id)], view));
    let links = contents.links.iter().zip(lines).map(|((router, port), points)| {
        json!({"router_id": router, "network_id": port.network_id, "gateway": !port.is_interface(), "points": points})
    });
    reply(json!({ENVELOPE: {
        "project_id": project, "width": width, "height": height,
        "networks": Vec::from_iter(networks), "routers": Vec::from_iter(routers),
        "links": Vec::from_iter(links),
    }}))
}

/// A network that is on several routers is drawn under the first.
fn draw(Contents { networks, routers, links }: &Contents<'_>, width: u32) -> Drawing {
    let (mut external, mut unrouted, mut routed) =
        (Vec::new(), Vec::new(), BTreeMap::<_, Vec<_>>::new());
    let interfaces = links.iter().rev().filter(|(_, port)| port.is_interface());
    let first_routers =
        BTreeMap::from_iter(interfaces.map(|(router, port)| (port.network_id, router)));
    for Members { network, ports, floating_ips } in networks {
        let place = match first_routers.get(&network.id) {
            _ if network.external => &mut external,
            Some(&router) => routed.entry(router).or_default(),
            None => &mut unrouted,
        };
        place.push((Key::of(network.id), network_size(ports.len() + floating_ips.len(), width)));
    }
    let groups = Vec::from_iter(routers.iter().map(|router| Group {
        router: (Key::of(router.id), ROUTER),
        networks: routed.remove(&router.id).unwrap_or_default(),
    }));
    let links = Vec::from_iter(links.iter().map(|&(router, port)| match port.is_interface() {
        true => (Key::of(router), Key::of(port.network_id)),
        false => (Key::of(port.network_id), Key::of(router)),
    }));
    drawing::draw(&layout::arrange(&external, &groups, &unrouted, width), &links)
}

/// The size of a network's box, with its ports and floating IPs in rows.
fn network_size(members: usize, max_width: u32) -> Size {
    let ((width, height), columns) = match members {
        0..=3 => (LABEL, 1),
        4..=MAX_LABELLED => (LABEL, 2),
        _ => (DOT, (2 * members).isqrt().clamp(13, 60)),
    };
    let columns = columns.min(((max_width - 2 * PADDING) / width) as usize);
    (
        (columns as u32 * width).max(180) + 2 * PADDING,
        HEADING + members.div_ceil(columns) as u32 * height + PADDING,
    )
}

fn describe_network(
    Members { network, ports, floating_ips }: &Members<'_>,
    frame: Frame,
    view: View<'_>,
) -> Value {
    let port = |&port: &&Port| {
        let addresses = port.ips().filter(|_| view.can_read(port, "fixed_ips"));
        let status = if view.can_read(port, "status") { port.status.word() } else { "" };
        json!({
            "id": port.id, "name": name(port, view), "status": status,
            "addresses": Vec::from_iter(addresses),
            "mac_address": view.can_read(port, "mac_address").then_some(port.mac),
        })
    };
    let floating = |floating: &&FloatingIp| {
        let forwardings = view.model.forwardings_of(floating.id).filter(|it| view.can_see(*it));
        let ports =
            floating.association.map(|to| to.port).into_iter().chain(forwardings.map(|it| it.port));
        json!({"id": floating.id, "address": floating.address, "port_ids": BTreeSet::from_iter(ports)})
    };
    let subnets = view
        .model
        .subnets_of(network.id)
        .filter(|subnet| view.can_see(*subnet) && view.can_read(*subnet, "cidr"));
    json!({
        "id": network.id, "name": name(*network, view), "frame": frame,
        "external": network.external && view.can_read(*network, "router:external"),
        "prefixes": BTreeSet::from_iter(subnets.map(|subnet| subnet.cidr)),
        "ports": Vec::from_iter(ports.iter().map(port)),
        "floating_ips": Vec::from_iter(floating_ips.iter().map(floating)),
        "labelled": ports.len() + floating_ips.len() <= MAX_LABELLED,
    })
}

fn describe_router(router: &Router, frame: Frame, view: View<'_>) -> Value {
    let gateways = view.model.gateway_ports(router).into_iter();
    let gateways = gateways.filter(|_| view.can_read(router, "external_gateway_info"));
    let chassis = router.active_chassis(&view.call.hosts);
    let agent = chassis.filter(|_| view.call.caller.allows("get_l3-agents", &OfProject::NONE));
    let agent = agent.and_then(|name| view.model.get(Agent::id_of(name)));
    json!({
        "id": router.id, "name": name(router, view), "frame": frame,
        "admin_state_up": router.admin_state_up || !view.can_read(router, "admin_state_up"),
        "gateway_addresses": Vec::from_iter(gateways.flat_map(Port::ips)),
        "gateway_host": agent.map(|agent| &agent.state.chassis.hostname),
    })
}
