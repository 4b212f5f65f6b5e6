//! Follows a packet across networks and routers, to wherever it ends.

use std::net::IpAddr;

use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use super::advice::{argument, remedy};
use super::guest::load_balancer;
use super::packet::Packet;
use super::question::can_inspect;
use crate::kinds::port::{ServiceRole, Status};
use crate::kinds::security_group_rule::Direction;
use crate::kinds::{Network, Port, Router, Subnet};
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
    Firewall,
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

/// A resource or an outside address, as an answer names it.
#[derive(Clone)]
pub struct Place {
    /// `None` for an address outside the cloud.
    pub key: Option<Key>,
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
    /// Whether the connection's first packet comes from outside the cloud.
    pub is_from_outside: bool,
    /// Whether the packet is a tracked reply that has yet to leave its sender's network.
    pub is_tracked_reply: bool,
    /// Each router's port whose firewall the packet has come to, with the direction.
    pub firewalled: Vec<(&'a Port, Direction)>,
}

impl Place {
    pub fn of<R: Record>(record: &R) -> Self {
        Self { key: Some(Key::of(record.id())), name: record.label().into() }
    }

    pub fn outside(address: IpAddr) -> Self {
        Self { key: None, name: address.to_string() }
    }

    /// The resource's id, if it is an `R`.
    pub fn id<R: Record>(&self) -> Option<Id<R>> {
        self.key.filter(|key| key.kind == R::KIND).map(Key::id)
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
        Self {
            view,
            packet,
            hops: Vec::new(),
            translations: Vec::new(),
            exit: None,
            arrival: None,
            is_from_outside: false,
            is_tracked_reply: false,
            firewalled: Vec::new(),
        }
    }

    /// Starts the walk of the reply to this walk's packet.
    pub fn back(&self) -> Self {
        Self {
            translations: self.translations.clone(),
            is_from_outside: self.is_from_outside,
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
            Place::of(source),
            format!("sends {} from {} to {}", self.packet, from.ip(), to.ip()),
        );
        self.check_guest(source)?;
        let via = self.first_hop(source)?;
        self.filter(source, Direction::Egress)?;
        self.is_tracked_reply = self.is_tracked(source);
        self.forward(source.network_id, via)
    }

    /// Sends a router's own packet.
    pub fn answer(&mut self, router: &'a Router, port: &'a Port) -> Outcome<End<'a>> {
        let next = self.route(router, port)?;
        next.map_or(Ok(End::Router(router, port)), |(network, via)| self.forward(network, via))
    }

    pub fn forward(&mut self, mut network: Id<Network>, mut via: IpAddr) -> Outcome<End<'a>> {
        let mut passed = Vec::new();
        loop {
            let Some(port) = self.cross(network, via)? else { return Ok(End::Outside) };
            let Some(router) = port.router().and_then(|id| self.model().get(id)) else {
                return self.receive(port, via).map(|()| End::Port(port));
            };
            let (visit, to) = ((port.id, self.packet), self.packet.destination.ip());
            if passed.contains(&visit) || passed.len() == MAX_ROUTERS {
                let (place, message) =
                    (Place::of(router), format!("The routes to {to} lead in a circle."));
                let name = argument(router, Router::BY_NAME, self.view);
                let command = format!(
                    "openstack router remove route --route destination=PREFIX,gateway=ADDRESS {name}"
                );
                self.pass(place.clone(), "takes it again");
                return place.blocks(
                    Reason::NoRoute,
                    message,
                    remedy(self.view, (router, &["update_router"]), "correct its routes", &command),
                );
            }
            passed.push(visit);
            self.firewall(port, Direction::Egress)?;
            self.is_tracked_reply = false;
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
        let place = Place::of(network);
        self.pass(place.clone(), format!("carries it to {via}"));
        if self.is_from_outside
            && self.packet.is_reply
            && via == self.packet.destination.ip()
            && model.is_physical(id)
        {
            return Ok(None);
        }
        // The physical routers of a routed network join its segments.
        let is_routed =
            || model.subnets_of(id).any(|it| it.segment.is_some() && it.gateway_ip == Some(via));
        let far =
            || self.port_with_address(id, self.packet.destination.ip()).filter(|_| is_routed());
        match self.port_with_address(id, via).or_else(far) {
            Some(&Port { service_role: Some(ServiceRole::Floating(floating)), .. }) => {
                let Some(floating) = model.get(floating) else { return Ok(None) };
                let place = Place::of(floating);
                self.pass(place.clone(), "takes it");
                match floating.router().and_then(|router| model.gateway_on(router, id)) {
                    Some(port) => Ok(Some(port)),
                    None => {
                        let command = format!("openstack floating ip set --port PORT {via}");
                        let rule = (floating, &["update_floatingip"][..]);
                        place.blocks(
                            Reason::NoRoute,
                            format!("The floating IP {via} leads nowhere."),
                            remedy(self.view, rule, "associate it with a port", &command),
                        )
                    }
                }
            }
            Some(port) => Ok(Some(port)),
            None if model.is_physical(id) && (self.packet.is_reply || !self.is_from_outside) => {
                Ok(None)
            }
            None => match model.subnets_of(id).find(|subnet| subnet.gateway_ip == Some(via)) {
                Some(subnet) if !model.is_physical(id) => self.no_router(subnet),
                _ => place.blocks(
                    Reason::NoSuchAddress,
                    format!("No port of the network has {via}."),
                    "Check the address, or the route that names it.",
                ),
            },
        }
    }

    fn receive(&mut self, port: &'a Port, via: IpAddr) -> Outcome {
        let (place, to) = (Place::of(port), self.packet.destination.ip());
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

    /// The obstacle of a subnet whose gateway address no router has.
    pub fn no_router<T>(&self, subnet: &Subnet) -> Outcome<T> {
        let (view, action) = (self.view, "put a router there");
        let command = format!(
            "openstack router add subnet ROUTER {}",
            argument(subnet, Subnet::BY_NAME, view)
        );
        Place::of(subnet).blocks(
            Reason::NoGateway,
            format!("No router is the gateway of {}.", subnet.cidr),
            remedy(view, (subnet, &["update_subnet"]), action, &command),
        )
    }

    /// The port that answers for an address on a network. An unbound port only reserves its address
    /// for the ports that borrow it as an allowed address pair.
    fn port_with_address(&self, network: Id<Network>, address: IpAddr) -> Option<&'a Port> {
        let with = |index: Index<Port>| {
            self.model().with(index, address).filter(move |port| port.network_id == network)
        };
        let owner = with(Port::BY_ADDRESS).next();
        let is_in_use = |port: &&Port| port.service_role.is_some() || !port.binding.host.is_empty();
        // The ports that borrow a load balancer's address are Octavia's, which its users cannot see.
        let is_balancer = owner.and_then(load_balancer).is_some();
        let borrowers =
            with(Port::BY_ADDRESS_PAIR).filter(|it| !is_balancer || can_inspect(self.view, it));
        owner.filter(is_in_use).or(borrowers.min_by_key(|it| it.status != Status::Active)).or(owner)
    }
}
