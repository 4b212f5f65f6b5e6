//! Follows a packet from a guest, across networks and routers, to wherever it ends.

use std::net::IpAddr;

use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use super::packet::Packet;
use super::question::can_inspect;
use crate::kinds::port::{ServiceRole, Status, VifType};
use crate::kinds::security_group_rule::Direction;
use crate::kinds::{Agent, Network, Port, Router};
use crate::model::{Index, Key, Model, Record};
use crate::rest::View;
use crate::types::{Id, Word};

/// A path through more routers than this is taken to be a loop.
const MAX_ROUTERS: usize = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumString, IntoStaticStr, VariantNames, SerializeDisplay, DeserializeFromStr)]
#[strum(serialize_all = "snake_case")]
pub enum Reason {
    #[default]
    SecurityGroup,
    PortSecurity,
    NoRoute,
    NoGateway,
    NoSuchAddress,
    Disabled,
    Unbound,
    DeadHost,
    Refused,
    /// The path leads through something whose behaviour is not known.
    Unknown,
}

impl Word for Reason {}

/// A resource, as an answer names it.
#[derive(Clone)]
pub struct Place {
    pub key: Key,
    pub name: String,
}

pub struct Hop {
    pub place: Place,
    /// What the resource does with the packet.
    pub note: String,
}

/// What blocks the packet, and how to fix that.
pub struct Obstacle {
    pub place: Place,
    pub reason: Reason,
    pub message: String,
    pub remedy: String,
}

/// Where the packet ends up if nothing blocks it.
pub enum End<'a> {
    Port(&'a Port),
    /// A router answers the packet, which entered by this port.
    Router(&'a Router, &'a Port),
    /// The packet leaves the cloud on a physical network.
    Outside,
}

pub type Outcome<T = ()> = Result<T, Box<Obstacle>>;

/// One packet's progress through the Model.
pub struct Walk<'a> {
    pub view: View<'a>,
    pub packet: Packet,
    pub hops: Vec<Hop>,
    /// Each translating router, with the request before and after NAT, to undo on the reply.
    pub translations: Vec<(Id<Router>, Packet, Packet)>,
    /// The first router to use its default route, and the number of hops that led to that router.
    pub exit: Option<(&'a Router, usize)>,
    /// The port that has the destination address, if the packet got that far.
    pub arrival: Option<&'a Port>,
}

impl Place {
    pub fn of<R: Record>(record: &R, name: &str) -> Self {
        Self { key: Key::of(record.id()), name: name.into() }
    }

    pub fn blocks<T>(
        self,
        reason: Reason,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Outcome<T> {
        Err(Obstacle { place: self, reason, message: message.into(), remedy: remedy.into() }.into())
    }
}

impl<'a> Walk<'a> {
    pub fn new(view: View<'a>, packet: Packet) -> Self {
        Self { view, packet, hops: Vec::new(), translations: Vec::new(), exit: None, arrival: None }
    }

    /// Starts the walk of the reply to this walk's packet.
    pub fn back(&self) -> Self {
        Self {
            translations: self.translations.clone(),
            ..Self::new(self.view, self.packet.reply())
        }
    }

    pub fn model(&self) -> &'a Model {
        self.view.model
    }

    pub fn pass(&mut self, place: Place, note: impl Into<String>) {
        self.hops.push(Hop { place, note: note.into() });
    }

    pub fn send(&mut self, source: &'a Port) -> Outcome<End<'a>> {
        let Packet { source: from, destination: to, .. } = self.packet;
        self.pass(
            Place::of(source, &source.name),
            format!("sends {} from {} to {}", self.packet, from.ip(), to.ip()),
        );
        self.check_guest(source)?;
        let via = self.first_hop(source)?;
        self.filter(source, Direction::Egress)?;
        self.forward(source.network_id, via)
    }

    /// Sends a router's own packet.
    pub fn answer(&mut self, router: &'a Router, port: &'a Port) -> Outcome<End<'a>> {
        let next = self.route(router, port)?;
        next.map_or(Ok(End::Router(router, port)), |(network, via)| self.forward(network, via))
    }

    fn forward(&mut self, mut network: Id<Network>, mut via: IpAddr) -> Outcome<End<'a>> {
        let mut passed = Vec::new();
        loop {
            let Some(port) = self.cross(network, via)? else { return Ok(End::Outside) };
            let Some(router) = port.router().and_then(|id| self.model().get(id)) else {
                return self.receive(port, via).map(|()| End::Port(port));
            };
            let (visit, to) = ((port.id, self.packet), self.packet.destination.ip());
            if passed.contains(&visit) || passed.len() == MAX_ROUTERS {
                let (place, message) = (
                    Place::of(router, &router.name),
                    format!("The routes to {to} lead in a circle."),
                );
                self.pass(place.clone(), "takes it again");
                return place.blocks(
                    Reason::NoRoute,
                    message,
                    "Correct this router's route, or the next one's.",
                );
            }
            passed.push(visit);
            let Some(next) = self.route(router, port)? else {
                return Ok(End::Router(router, port));
            };
            (network, via) = next;
        }
    }

    /// Whether the packet has arrived at `wanted`, or at a port that borrows `wanted`'s address.
    pub fn has_reached(&self, wanted: &Port) -> bool {
        let borrows =
            |port: &Port| port.address_pair_ips().any(|it| it == self.packet.destination.ip());
        self.arrival.is_some_and(|port| {
            port.id == wanted.id
                || port.network_id == wanted.network_id
                    && borrows(port)
                    && can_inspect(self.view, port)
        })
    }

    /// Carries the packet across a network to the port that has the address `via`. Returns `None`
    /// if the packet is left to the physical network.
    fn cross(&mut self, id: Id<Network>, via: IpAddr) -> Outcome<Option<&'a Port>> {
        let model = self.model();
        let Some(network) = model.get(id) else { return Ok(None) };
        let place = Place::of(network, &network.name);
        self.pass(place.clone(), format!("carries it to {via}"));
        // The physical routers of a routed network join its segments.
        let is_routed =
            || model.subnets_of(id).any(|it| it.segment.is_some() && it.gateway_ip == Some(via));
        let far =
            || port_with_address(model, id, self.packet.destination.ip()).filter(|_| is_routed());
        match port_with_address(model, id, via).or_else(far) {
            Some(&Port { service_role: Some(ServiceRole::Floating(floating)), .. }) => {
                let Some(floating) = model.get(floating) else { return Ok(None) };
                let place = Place::of(floating, &via.to_string());
                self.pass(place.clone(), "takes it");
                match floating.router().and_then(|router| model.gateway_on(router, id)) {
                    Some(port) => Ok(Some(port)),
                    None => place.blocks(
                        Reason::NoRoute,
                        format!("The floating IP {via} leads nowhere."),
                        "Associate it with a port.",
                    ),
                }
            }
            Some(port) => Ok(Some(port)),
            None if model.is_physical(id) => Ok(None),
            None => match model.subnets_of(id).find(|subnet| subnet.gateway_ip == Some(via)) {
                Some(subnet) => Place::of(subnet, &subnet.name).blocks(
                    Reason::NoGateway,
                    format!("No router has {via}, the gateway of subnet {}.", subnet.cidr),
                    format!(
                        "Put a router there: `openstack router add subnet ROUTER {}`.",
                        subnet.id
                    ),
                ),
                None => place.blocks(
                    Reason::NoSuchAddress,
                    format!("No port of the network has {via}."),
                    "Check the address, or the route that names it.",
                ),
            },
        }
    }

    fn receive(&mut self, port: &'a Port, via: IpAddr) -> Outcome {
        let (place, to) = (Place::of(port, &port.name), self.packet.destination.ip());
        let is_for_it = via == to || port.ips().any(|own| own == to);
        self.arrival = Some(port).filter(|_| is_for_it);
        let filtered = self.check_guest(port).and_then(|()| self.filter(port, Direction::Ingress));
        let note = if filtered.is_ok() {
            format!("receives it from {}", self.packet.source.ip())
        } else {
            format!("has {via}")
        };
        self.pass(place.clone(), note);
        filtered?;
        if is_for_it {
            return Ok(());
        }
        let message =
            format!("The way to {to} leads through a guest, and what that does is not known.");
        place.blocks(Reason::Unknown, message, "Ask again from that guest's port on the far side.")
    }

    pub fn check_enabled(&self, port: &Port) -> Outcome {
        let place = Place::of(port, &port.name);
        if self.model().refusal(Key::of(port.id)).is_some() {
            return place.blocks(
                Reason::Refused,
                "OVN has refused the port.",
                "An administrator can see why with `nucleon sync check`.",
            );
        }
        if !port.admin_state_up {
            return place.blocks(
                Reason::Disabled,
                "The port is disabled.",
                format!("Enable it: `openstack port set --enable {}`.", port.id),
            );
        }
        Ok(())
    }

    /// Checks that a guest's port is enabled, and up on a live host.
    fn check_guest(&self, port: &Port) -> Outcome {
        self.check_enabled(port)?;
        let (place, call) = (Place::of(port, &port.name), self.view.call);
        let host = &port.binding.host;
        let mut agents = self
            .model()
            .with(Agent::BY_HOST, host)
            .filter(|it| it.state.agent_type.is_controller());
        let dead: Option<&Agent> =
            agents.next().filter(|_| call.hosts.chassis_of_host(host).is_none());
        match (dead, port.binding.vif_type) {
            _ if port.service_role.is_some() => Ok(()),
            (Some(agent), _)
                if self.view.can_see(agent) && self.view.can_read(port, "binding:host_id") =>
            {
                Place::of(agent, host).blocks(
                    Reason::DeadHost,
                    format!("The host of port {} does not answer.", port.id),
                    "Start its ovn-controller, or move the server to another host.",
                )
            }
            (Some(_), _) => place.blocks(
                Reason::DeadHost,
                "The port's host does not answer.",
                "Ask an administrator, or have the server moved.",
            ),
            _ if port.status == Status::Active => Ok(()),
            (_, VifType::Unbound) => place.blocks(
                Reason::Unbound,
                "The port is not bound to any host.",
                "Attach it to a server.",
            ),
            (_, VifType::Failed) => place.blocks(
                Reason::Unbound,
                "The port could not be bound to its host.",
                "An administrator can see why with `nucleon doctor`.",
            ),
            _ => place.blocks(
                Reason::Unbound,
                "The port is not plugged in on its host.",
                "Start its server.",
            ),
        }
    }
}

/// The port that answers for an address on a network. An unbound port only reserves its address for
/// the ports that borrow it as an allowed address pair.
fn port_with_address(model: &Model, network: Id<Network>, address: IpAddr) -> Option<&Port> {
    let with = |index: Index<Port>| {
        model.with(index, address).filter(move |port| port.network_id == network)
    };
    let owner = with(Port::BY_ADDRESS).next();
    let is_in_use = |port: &&Port| port.service_role.is_some() || !port.binding.host.is_empty();
    owner
        .filter(is_in_use)
        .or_else(|| with(Port::BY_ADDRESS_PAIR).min_by_key(|it| it.status != Status::Active))
        .or(owner)
}
