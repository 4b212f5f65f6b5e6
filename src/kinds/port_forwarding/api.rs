//! The access policy and the rules for creating, updating and deleting a port forwarding.

use std::sync::LazyLock;

use serde_json::json;

use super::{PortForwarding, Transport};
use crate::kinds::floating_ip;
use crate::kinds::{FloatingIp, Port};
use crate::model::{Fork, Model};
use crate::policy::{DefaultRule, Policy, rules};
use crate::rest::standard::{self, StandardFields};
use crate::rest::{
    Call, Cell, Collection, Error, Field, Fields, Input, Location, Neighbours, Operation, Owner,
    Resource, Result, Shape, View, under_own_parents,
};
use crate::types::{Id, PortRange, Word};

/// The most ports that one floating IP can forward. OVN has no port ranges, so each port costs
/// flows on every host of the router.
const MAX_PORTS: usize = 16_384;

/// The most forwardings of one floating IP, and the most to one port. Each new forwarding is
/// compared with the others.
const MAX_FORWARDINGS: usize = 1000;

const PORT: Shape = Shape::Int { min: 1, max: 65_535 };

type F = Field<PortForwarding>;

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<PortForwarding>> = LazyLock::new(|| standard::with(StandardFields::DESCRIPTION, [
    F::new("protocol", Shape::Keyword, "`tcp`, `udp` or `sctp`.",
        |forwarding, _| forwarding.protocol.into())
        .required().writable(),
    F::new("external_port", PORT.or_null(), "The floating IP's port. Null if it has a range.",
        |forwarding, _| forwarding.external.single().into())
        .writable(),
    F::new("external_port_range", Shape::Keyword.or_null(), "Its ports, as `FIRST:LAST`.",
        |forwarding, _| forwarding.external.to_string().into())
        .writable(),
    F::new("internal_port_id", Shape::Id, "The port that it leads to.",
        |forwarding, _| forwarding.port.into())
        .required().writable().refers_to::<Port>().indexed(PortForwarding::BY_PORT)
        .store(|forwarding, port| forwarding.port = port),
    F::new("internal_ip_address", Shape::Ip, "Which of that port's IPv4 addresses.",
        |forwarding, _| forwarding.address.into())
        .required().writable()
        .store(|forwarding, address| forwarding.address = address),
    F::new("internal_port", PORT.or_null(), "The guest's port. Null if it has a range.",
        |forwarding, _| forwarding.internal.single().into())
        .writable(),
    F::new("internal_port_range", Shape::Keyword.or_null(), "The guest's ports: one, or as many as outside.",
        |forwarding, _| forwarding.internal.to_string().into())
        .writable(),
]));

pub fn operations() -> Vec<Operation> {
    Collection::<PortForwarding>::whole()
        .at("/floatingips/{parent}/port_forwardings")
        .within::<FloatingIp>(PortForwarding::BY_FLOATING_IP, |forwarding, id| {
            forwarding.floating_ip = id
        })
        .operations()
}

const POLICY: &Policy =
    &Policy::new("port_forwarding", RULES).known_as("floatingip_port_forwarding");

const RULES: &[DefaultRule] = rules! {
    "get_floatingip_port_forwarding": [ADMIN, PARENT_READER] was ["rule:admin_or_ext_parent_owner"];
    "create_floatingip_port_forwarding" | "update_floatingip_port_forwarding"
    | "delete_floatingip_port_forwarding":
        [ADMIN, PARENT_MEMBER] was ["rule:admin_or_ext_parent_owner"];
};

impl Resource for PortForwarding {
    const POLICY: &Policy = POLICY;
    const OWNER: Owner = Owner::Parent;
    const PARENT: Option<&str> = Some("ext_parent");
    const NEIGHBOURS: Option<Neighbours<Self>> = None;
    const NEEDS_PROJECT: bool = false;

    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn parent_project<'a>(&'a self, model: &'a Model) -> Option<&'a str> {
        Some(&model.get(self.floating_ip)?.standard.project)
    }

    fn visible_in_other_projects(view: View<'_>) -> Vec<Location<Self>> {
        under_own_parents::<FloatingIp, _>(PortForwarding::BY_FLOATING_IP, view)
    }

    fn create(mut self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        if let Some(word) = input.get::<String>("protocol")? {
            self.protocol = protocol(&word)?;
        }
        self.external = ports(input, "external_port", self.external)?;
        self.internal = ports(input, "internal_port", self.internal)?;
        check_ports(&self, fork)?;

        let view = call.view(fork);
        let (floating, port) = (view.get(self.floating_ip)?, view.get(self.port)?);
        if let Some(other) = fork.with(FloatingIp::BY_PORT, port.id).next() {
            let message = format!("Port {} has the floating IP {}.", port.id, other.id);
            return Err(Error::conflict("PortHasBindingFloatingIP", message));
        }
        if let Some(to) = floating.association {
            let message = format!("Floating IP {} leads to port {}.", floating.id, to.port);
            return Err(Error::conflict("FloatingIPPortAlreadyAssociated", message));
        }
        floating_ip::check_port(floating, port, view)?;
        let router =
            floating_ip::choose_router(fork, floating, floating_ip::fixed_ip(port, self.address)?)
                .map_err(|error| bad(error.message.trim_end_matches('.')))?;
        let has_others = fork.forwardings_of(floating.id).any(|other| other.id != self.id);
        if has_others && floating.forwarder != Some(router) {
            return Err(bad("The floating IP's other forwardings go through another router"));
        }
        fork.touch(self.floating_ip);
        fork.edit(self.floating_ip, |floating| floating.forwarder = Some(router));
        fork.put(self);
        Ok(())
    }

    fn update(self, _: &Self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        self.create(fork, call, input)
    }
}

fn protocol(word: &str) -> Result<Transport> {
    let named = [("6", "tcp"), ("17", "udp"), ("132", "sctp")].into_iter().find(|it| it.0 == word);
    Transport::from_word(named.map_or(word, |(_, name)| name))
        .map_err(|why| Error::attribute("protocol", why))
}

/// Reads the external or the internal ports from a request, which gives one port or a range. For a
/// new forwarding, `current` is port 0.
fn ports(input: &Input, name: &str, current: PortRange) -> Result<PortRange> {
    let range_name = format!("{name}_range");
    let range = input.given::<String>(&range_name)?.map(|text| text.parse::<PortRange>());
    let range = range.transpose().map_err(|problem| Error::attribute(&range_name, problem))?;
    match (input.given::<u16>(name)?.map(PortRange::from), range) {
        (Some(port), Some(range)) if port != range => {
            Err(bad(&format!("{name} and {range_name} disagree")))
        }
        (Some(given), _) | (_, Some(given)) => Ok(given),
        _ if current == PortRange::default() => {
            Err(bad(&format!("{name} or {range_name} is required")))
        }
        _ => Ok(current),
    }
}

fn check_ports<'a>(new: &PortForwarding, model: &'a Model) -> Result<()> {
    let count = |range: PortRange| range.ports().len();
    if ![1, count(new.external)].contains(&count(new.internal)) {
        return Err(bad("There must be one internal port, or as many as external ones"));
    }
    let others = |all: &mut dyn Iterator<Item = &'a PortForwarding>| {
        Vec::from_iter(all.filter(|other| other.id != new.id))
    };
    let siblings = others(&mut model.forwardings_of(new.floating_ip));
    let neighbours = others(&mut model.with(PortForwarding::BY_PORT, new.port));
    if siblings.len().max(neighbours.len()) >= MAX_FORWARDINGS {
        return Err(bad(&format!(
            "A floating IP or a port can have {MAX_FORWARDINGS} forwardings at most"
        )));
    }
    if siblings.iter().chain([&new]).map(|it| count(it.external)).sum::<usize>() > MAX_PORTS {
        return Err(bad(&format!("A floating IP can forward {MAX_PORTS} ports at most")));
    }
    let outside = siblings.iter().filter(|other| other.external.overlaps(new.external));
    let inside = neighbours
        .iter()
        .filter(|other| other.address == new.address && other.internal.overlaps(new.internal));
    match outside.chain(inside).find(|other| other.protocol == new.protocol) {
        Some(other) => Err(bad(&format!("Its ports collide with those of {}", other.id))),
        None => Ok(()),
    }
}

/// Removes the forwardings to an address that a port has lost.
pub fn release(fork: &mut Fork, id: Id<Port>) {
    let model = Model::clone(fork);
    let is_lost = |forwarding: &&PortForwarding| {
        model.get(id).is_none_or(|port| port.ips().all(|own| Some(own) != forwarding.address))
    };
    model.with(PortForwarding::BY_PORT, id).filter(is_lost).for_each(|it| fork.delete(it.id));
}

pub fn check_no_forwardings(floating: &FloatingIp) -> Result<()> {
    let message = || format!("Floating IP {} has port forwardings.", floating.id);
    floating
        .forwarder
        .map_or(Ok(()), |_| Err(Error::conflict("FipInUseByPortForwarding", message())))
}

pub fn summaries<'a>(floating: &'a FloatingIp, view: View<'a>) -> Cell<'a> {
    let summary = |it: &PortForwarding| {
        let mut summary = json!({
            "id": it.id, "protocol": it.protocol,
            "internal_port_id": it.port, "internal_ip_address": it.address,
        });
        for (name, ports) in [("external_port", it.external), ("internal_port", it.internal)] {
            ports.single().into_iter().for_each(|port| summary[name] = port.into());
        }
        summary
    };
    Cell::nested(Vec::from_iter(view.model.forwardings_of(floating.id).map(summary)))
}

fn bad(reason: &str) -> Error {
    Error::bad_request("port_forwarding", reason)
}
