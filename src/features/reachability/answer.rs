//! Turns a packet's walk into the API's answer, without revealing anything of other projects.
//!
//! Between two of the caller's ports the answer is exact, as their own traffic would show it, and
//! whatever the caller may not see on the way is one `hidden` hop. Any other walk is cut at the
//! first hop that the caller may not see. So the answer is the same whoever has the address, and
//! whatever their security groups allow.

use std::net::IpAddr;

use serde_json::{Value, json};

use super::ENVELOPE;
use super::advice::called;
use super::question::{Question, can_inspect};
use super::walk::{End, Hop, Obstacle, Outcome, Place, Reason, Walk};
use crate::features::changes;
use crate::kinds::security_group_rule::Direction;
use crate::kinds::{Agent, Network, Port, Router};
use crate::rest::{Member, Reply, Result, Shape, View, reply};
use crate::types::Word;

const HIDDEN: &str = "hidden";

pub fn shape() -> Shape {
    let sentence = |name, doc| Member::required(name, Shape::Text { max: 1024 }).doc(doc);
    let place = || {
        [
            Member::required("type", Shape::TEXT)
                .doc("Such as `port`; `hidden` for another project's, and `outside` for an outside address."),
            Member::required("id", Shape::TEXT.or_null()),
            Member::required("name", Shape::TEXT.or_null()),
        ]
    };
    let hop = place().into_iter().chain([sentence("note", "What it does with the packet.")]);
    let obstacle = place().into_iter().chain([
        Member::required("reason", Shape::Choice(Reason::WORDS)),
        Member::required("direction", Shape::Choice(&["request", "reply"])),
        sentence("message", "What is wrong."),
        sentence("remedy", "What would open the way."),
    ]);
    let members = vec![
        Member::required("reachable", Shape::Bool)
            .doc("The first packet arrives, and its reply comes back."),
        Member::required("conclusive", Shape::Bool).doc(
            "False if the way is partly outside the cloud or the caller's sight, or leads through a guest.",
        ),
        Member::required("pending", Shape::Bool)
            .doc("Changes are held up on their way to the hosts, so packets may fare otherwise for now."),
        Member::required("source_ip", Shape::Ip),
        Member::required("destination_ip", Shape::Ip),
        Member::required("path", Shape::Record(hop.collect()).list()).doc("Of the first packet."),
        Member::required("blocked_by", Shape::Record(obstacle.collect()).or_null()),
    ];
    Shape::Record(members).named("Reachability")
}

pub fn to(question: &Question<'_>, view: View<'_>) -> Result<Reply> {
    let mut walk = Walk::new(view, question.packet);
    let outcome = match question.source {
        Some(source) => walk.send(source),
        None => walk.send_from_outside(question.destination),
    };
    let (is_conclusive, obstacle) = match redact(question, &mut walk, outcome) {
        Ok(end) => {
            let outcome = match question.source {
                Some(source) => send_reply(source, &walk, &end),
                None => send_reply_outside(&walk, &end),
            };
            let is_inside = question.source.is_some() && !matches!(end, End::Outside);
            (is_inside, outcome.err().map(|it| (it, "reply")))
        }
        Err(obstacle) => (true, Some((obstacle, "request"))),
    };
    let is_unknown = obstacle.as_ref().is_some_and(|(it, _)| it.reason == Reason::Unknown);
    let mut path = Vec::from_iter(walk.hops.iter().map(|hop| show_hop(hop, view)));
    path.dedup();
    reply(json!({ENVELOPE: {
        "reachable": obstacle.is_none(),
        "conclusive": if obstacle.is_some() { !is_unknown } else { is_conclusive },
        "pending": view.call.is_ovn_behind,
        "source_ip": question.packet.source.ip(),
        "destination_ip": question.packet.destination.ip(),
        "path": path,
        "blocked_by": obstacle.map(|(obstacle, direction)| show_obstacle(&obstacle, direction, view)),
    }}))
}

/// Reduces a walk's outcome to what the caller may know, and cuts the hops to match.
fn redact<'a>(
    question: &Question<'_>,
    walk: &mut Walk<'a>,
    outcome: Outcome<End<'a>>,
) -> Outcome<End<'a>> {
    let (view, to, wanted) = (walk.view, question.packet.destination.ip(), question.destination);
    let has_arrived = match (wanted, walk.arrival, &outcome) {
        (Some(wanted), _, Ok(End::Router(router, _))) => wanted.router() == Some(router.id),
        (Some(wanted), ..) => walk.has_reached(wanted),
        (None, Some(port), _) => can_inspect(view, port),
        _ => false,
    };
    if has_arrived {
        return outcome;
    }
    if let Some((router, hops)) = wanted.and_then(|port| router_missing_route(walk, port, to)) {
        walk.hops.truncate(hops);
        walk.hops[hops - 1].note = "would send it out by its gateway".into();
        return walk.no_route(router, to);
    }
    let hidden = walk.hops.iter().position(|hop| !is_visible(&hop.place, view));
    walk.hops.truncate(hidden.unwrap_or(usize::MAX).max(1));
    let last = walk.hops[walk.hops.len() - 1].place.clone();
    let network = last.id::<Network>().and_then(|id| view.model.get(id));
    let leads_outside =
        !walk.is_from_outside && network.is_some_and(|it| view.model.is_physical(it.id));
    let caller = &view.call.caller;
    // On another project's network, the caller may not even learn that an address is unused.
    let is_foreign = network
        .is_some_and(|it| it.standard.project != caller.project && !caller.sees_all_projects());
    match (outcome, wanted) {
        (_, None) if (hidden.is_some() || is_foreign) && leads_outside => Ok(End::Outside),
        _ if hidden.is_some() || is_foreign => last.blocks(
            Reason::Unknown,
            format!("Nothing of this project's blocks it, and the rest of the way to {to} is not this project's to see."),
            "Ask the owner of that address or network, or an administrator.",
        ),
        (Ok(End::Outside), Some(_)) => last.blocks(
            Reason::Unknown,
            "It leaves the cloud on this network, and whether physical routers bring it back is not known.",
            "Join the two subnets with a router.",
        ),
        (_, Some(wanted)) if walk.arrival.is_some() => last.blocks(
            Reason::NoRoute,
            format!("From here {to} leads to another port than {}, as their subnets overlap.", called(wanted, view)),
            "Give the destination a floating IP, and ask about that.",
        ),
        (outcome, _) => outcome,
    }
}

/// Finds a router that sent the packet out by its gateway for lack of a better route, when nothing
/// outside could lead back to `port` at the address `to`. Returns the router and the number of hops
/// that led to it.
fn router_missing_route<'a>(
    walk: &Walk<'a>,
    port: &Port,
    to: IpAddr,
) -> Option<(&'a Router, usize)> {
    let (model, (router, hops)) = (walk.model(), walk.exit?);
    let subnet = port.fixed_ips.iter().find(|it| it.ip_address == to)?.subnet_id;
    let routers =
        model.with(Port::BY_ROUTED_SUBNET, subnet).filter_map(|it| model.get(it.router()?));
    let mut gateways =
        routers.filter(|it| walk.view.can_see(*it)).filter_map(|it| it.gateway.as_ref());
    let is_known_outside =
        model.is_physical(port.network_id) || gateways.any(|it| to.is_ipv6() || !it.enable_snat);
    let is_seen = |hop: &Hop| is_visible(&hop.place, walk.view);
    let mut further = walk.hops[hops..].iter().take_while(|hop| is_seen(hop));
    let goes_on = further.any(|hop| hop.place.id::<Router>().is_some());
    (!is_known_outside && !goes_on && walk.hops[..hops].iter().all(is_seen))
        .then_some((router, hops))
}

fn send_reply<'a>(source: &Port, walk: &Walk<'a>, end: &End<'a>) -> Outcome {
    let mut back = walk.back();
    let (outcome, place) = match *end {
        End::Port(port) => (back.send(port), Place::of(port)),
        End::Router(router, port) => (back.answer(router, port), Place::of(router)),
        End::Outside => {
            // The reply cannot be followed outside the cloud, but must pass the source's filters.
            back.packet = walk.translations.first().map_or(walk.packet, |first| first.1).reply();
            for &(interface, direction) in &walk.firewalled {
                let is_ingress = direction == Direction::Egress;
                back.firewall(
                    interface,
                    if is_ingress { Direction::Ingress } else { Direction::Egress },
                )?;
            }
            return back.filter(source, Direction::Ingress);
        }
    };
    let to = walk.packet.source.ip();
    match (back.arrival, outcome, router_missing_route(&back, source, to)) {
        (_, outcome, _) if back.has_reached(source) => outcome.map(drop),
        (.., Some((router, _))) => walk.no_route(router, to),
        (None, Err(obstacle), _) => Err(obstacle),
        (arrival, ..) => {
            let reason = if arrival.is_some() { Reason::NoRoute } else { Reason::Unknown };
            place.blocks(
                reason,
                format!("What it sends to {to} goes elsewhere."),
                "Give it a route back.",
            )
        }
    }
}

/// Follows the reply to a packet from outside, until it is on a physical network.
fn send_reply_outside<'a>(walk: &Walk<'a>, end: &End<'a>) -> Outcome {
    let mut back = walk.back();
    let (outcome, place) = match *end {
        End::Port(port) => (back.send(port), Place::of(port)),
        End::Router(router, port) => (back.answer(router, port), Place::of(router)),
        End::Outside => return Ok(()),
    };
    let asked = walk.translations.first().map_or(walk.packet, |first| first.1);
    let to = asked.source.ip();
    let (message, remedy) = match outcome {
        Ok(End::Outside) if back.packet == asked.reply() => return Ok(()),
        Ok(End::Outside) => (
            format!(
                "What it sends to {to} leaves by another router, and keeps the address {}.",
                back.packet.source.ip()
            ),
            "Give it a route back through the router of its floating IP.",
        ),
        Err(obstacle) if back.arrival.is_none() && obstacle.reason != Reason::NoSuchAddress => {
            return Err(obstacle);
        }
        _ => (
            format!(
                "What it sends to {to} stays inside the cloud, where a subnet has that address."
            ),
            "Use a subnet that does not overlap the client's, or ask from the port that has the address.",
        ),
    };
    place.blocks(Reason::NoRoute, message, remedy)
}

fn is_visible(place: &Place, view: View<'_>) -> bool {
    let Some(key) = place.key else { return true };
    match key.kind {
        Port::KIND => view.model.get::<Port>(key.id()).is_some_and(|port| can_inspect(view, port)),
        _ => changes::can_see(view, key),
    }
}

fn show_place(place: &Place, view: View<'_>) -> Option<Value> {
    let Some(key) = place.key else {
        return Some(json!({"type": "outside", "id": null, "name": place.name}));
    };
    let agent = place.id::<Agent>().and_then(|id| view.model.get(id));
    let id = agent.map_or_else(|| key.uuid.to_string(), |agent| agent.state.name.clone());
    let name = changes::can_read(view, key, "name").then_some(&place.name);
    is_visible(place, view).then(|| json!({"type": key.kind.name(), "id": id, "name": name}))
}

fn show_hop(hop: &Hop, view: View<'_>) -> Value {
    let hidden = || json!({"type": HIDDEN, "id": null, "name": null, "note": "is not this project's to see"});
    show_place(&hop.place, view).map_or_else(hidden, |mut shown| {
        shown["note"] = hop.note.as_str().into();
        shown
    })
}

fn show_obstacle(obstacle: &Obstacle, direction: &str, view: View<'_>) -> Value {
    let Some(mut shown) = show_place(&obstacle.place, view) else {
        return json!({
            "type": HIDDEN, "id": null, "name": null, "reason": Reason::Unknown, "direction": direction,
            "message": "Something of another project's stops it.", "remedy": "Ask an administrator.",
        });
    };
    let preface =
        if direction == "reply" { "The request arrives, and its reply does not. " } else { "" };
    shown["reason"] = json!(obstacle.reason);
    shown["direction"] = direction.into();
    shown["message"] = format!("{preface}{}", obstacle.message).into();
    shown["remedy"] = obstacle.remedy.as_str().into();
    shown
}
