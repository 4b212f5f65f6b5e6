//! Where guests and routers send a packet next, and how routers translate its addresses.

use std::net::{IpAddr, SocketAddr};

use ipnet::IpNet;

use super::advice::{argument, for_administrators, remedy};
use super::packet::Packet;
use super::walk::{Outcome, Place, Reason, Walk};
use crate::kinds::port::ovn::dhcp_option;
use crate::kinds::security_group_rule::Direction;
use crate::kinds::{FloatingIp, Network, Port, Router, Subnet};
use crate::model::Model;
use crate::types::ip::Family;
use crate::types::{Id, Word};

/// Where a route comes from. Among routes to one prefix, the greatest origin wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Gateway,
    Static,
    Connected,
}

/// One entry of a router's routing table.
struct RouteEntry<'a> {
    to: IpNet,
    origin: Origin,
    exit: &'a Port,
    via: IpAddr,
}

impl<'a> Walk<'a> {
    /// The next hop of a guest's packet, assuming that the guest has the routes that DHCP gave it.
    pub fn first_hop(&self, port: &Port) -> Outcome<IpAddr> {
        let (from, to) = (self.packet.source.ip(), self.packet.destination.ip());
        let mut subnets = Vec::from_iter(self.model().addresses_of(port));
        subnets.retain(|(_, subnet)| subnet.family() == Family::of(to));
        // The last of equally specific routes wins, so the source address's subnet goes last.
        subnets.sort_by_key(|(own, _)| *own == from);
        let routes = subnets.iter().flat_map(|(_, subnet)| {
            let default = subnet.gateway_ip.map(|via| (subnet.family().default_route(), via));
            // A next hop of zero says that the prefix is on the link.
            let served = subnet.host_routes.iter().filter(|_| to.is_ipv4() && subnet.enable_dhcp);
            let hosts = served.map(|it| {
                (it.destination, if it.nexthop.is_unspecified() { to } else { it.nexthop })
            });
            default.into_iter().chain(hosts).chain([(subnet.cidr, to)])
        });
        let best = routes
            .filter(|(prefix, _)| prefix.contains(&to))
            .max_by_key(|(prefix, _)| prefix.prefix_len());
        let mut options = port.dhcp_options.iter().filter(|it| it.ip_version == Family::of(to));
        let has_own_routes = options.any(dhcp_option::changes_routes);
        match (best, subnets.last()) {
            _ if has_own_routes && subnets.iter().all(|(_, it)| !it.cidr.contains(&to)) => {
                Place::of(port).blocks(
                    Reason::Unknown,
                    "The port's own DHCP options give its routes, and those are not followed.",
                    "Ask about the address of its next hop.",
                )
            }
            (Some((_, via)), _) => Ok(via),
            (None, None) => Ok(to),
            (None, Some((_, subnet))) => Place::of(*subnet).blocks(
                Reason::NoGateway,
                format!("Subnet {} has no gateway, and no host route to {to}.", subnet.cidr),
                remedy(
                    self.view,
                    (*subnet, &["update_subnet"]),
                    "give it a gateway",
                    &format!(
                        "openstack subnet set --gateway ADDRESS {}",
                        argument(*subnet, Subnet::BY_NAME, self.view)
                    ),
                ),
            ),
        }
    }

    /// Routes the packet through a router, and returns the next network and next hop. Returns
    /// `None` if the router itself answers the packet.
    pub fn route(
        &mut self,
        router: &'a Router,
        entry: &'a Port,
    ) -> Outcome<Option<(Id<Network>, IpAddr)>> {
        let (model, place) = (self.model(), Place::of(router));
        let (incoming, hop) = (self.packet, self.hops.len());
        self.pass(place.clone(), "takes it");
        if !router.admin_state_up {
            let command = format!(
                "openstack router set --enable {}",
                argument(router, Router::BY_NAME, self.view)
            );
            let advice = remedy(self.view, (router, &["update_router"]), "enable it", &command);
            return place.blocks(Reason::Disabled, "The router is disabled.", advice);
        }
        self.check_router_port(router, entry)?;
        // A router that runs on one host translates at all its ports.
        let is_pinned = model.is_pinned(router) && !router.chassis().is_empty();
        self.translate_destination(router, is_pinned || !entry.is_interface())?;
        let to = self.packet.destination.ip();
        if model.router_ports(router.id).flat_map(Port::ips).any(|own| own == to) {
            self.hops[hop].note = format!("has {to}");
            return match self.packet.protocol.is_icmp() {
                true => Ok(None),
                false => place.blocks(
                    Reason::NoSuchAddress,
                    format!("{to} is a router's, and answers only pings."),
                    "Check the address.",
                ),
            };
        }
        let table =
            routing_table(model, router, to).into_iter().filter(|route| route.to.contains(&to));
        let Some(best) = table.rev().max_by_key(|route| (route.to.prefix_len(), route.origin))
        else {
            return self.no_route(router, to);
        };
        if best.origin == Origin::Gateway {
            self.exit.get_or_insert((router, hop + 1));
        }
        if !self.packet.is_reply {
            if is_pinned || !best.exit.is_interface() {
                self.translate_source(router, best.exit);
            }
            if self.packet != incoming {
                self.translations.push((router.id, incoming, self.packet));
            }
        }
        self.check_router_port(router, best.exit)?;
        let Packet { source, destination, .. } = self.packet;
        let changes = [
            (destination != incoming.destination)
                .then(|| format!(", to {}", self.endpoint(destination))),
            (source != incoming.source).then(|| format!(", from {}", source.ip())),
        ];
        self.hops[hop].note = format!(
            "sends it on by its route for {}{}",
            best.to,
            String::from_iter(changes.into_iter().flatten())
        );
        self.firewall(best.exit, Direction::Ingress)?;
        Ok(Some((best.exit.network_id, best.via)))
    }

    fn endpoint(&self, address: SocketAddr) -> String {
        self.packet
            .protocol
            .transport()
            .map_or_else(|| address.ip().to_string(), |_| address.to_string())
    }

    /// Checks that a router's port is enabled, and that a gateway has a live host.
    fn check_router_port(&self, router: &Router, port: &Port) -> Outcome {
        let (model, call) = (self.model(), self.view.call);
        self.check_enabled(port)?;
        let ends = [self.packet.source.ip(), self.packet.destination.ip()];
        let is_distributed = || {
            let floating = model.with(FloatingIp::BY_ROUTER, router.id);
            let mut direct = floating.filter(|it| it.association.is_some_and(|to| !to.is_indirect));
            call.config.routers.distributed_floating_ips
                && direct.any(|it| it.address.is_some_and(|it| ends.contains(&it)))
        };
        let needs_host = match model.is_pinned(router) {
            true => !router.chassis().is_empty(),
            false => !port.is_interface() && !is_distributed(),
        };
        if !needs_host
            || call.config.dialect.distributes_gateways
            || router.chassis().iter().any(|name| call.hosts.named(name).is_some())
        {
            return Ok(());
        }
        let advice =
            for_administrators(self.view, "`nucleon gateway list` shows the gateway chassis.");
        Place::of(router).blocks(
            Reason::DeadHost,
            "No live host carries the router's gateway.",
            advice,
        )
    }

    fn translate_destination(&mut self, router: &Router, is_from_outside: bool) -> Outcome {
        if self.packet.is_reply {
            for &(id, incoming, outgoing) in self.translations.iter().rev() {
                if id == router.id && outgoing.reply() == self.packet {
                    self.packet = incoming.reply();
                }
            }
            return Ok(());
        }
        let (model, Packet { destination: to, protocol, .. }) = (self.model(), self.packet);
        let mut own = model.with(FloatingIp::BY_ROUTER, router.id);
        let Some(floating) = own.find(|it| it.address == Some(to.ip())) else { return Ok(()) };
        let mut forwardings = model
            .forwardings_of(floating.id)
            .filter(|it| Some(it.protocol.word()) == protocol.transport());
        let forwarded = forwardings.find_map(|it| {
            let mut pairs = it.external.ports().zip(it.internal.ports().cycle());
            Some(SocketAddr::new(it.address?, pairs.find(|(outer, _)| *outer == to.port())?.1))
        });
        match (forwarded, floating.association) {
            (Some(guest), _) => self.packet.destination = guest,
            _ if !is_from_outside => {}
            (_, Some(guest)) => self.packet.destination.set_ip(guest.address),
            _ => {
                let message =
                    format!("The floating IP {} does not forward {}.", to.ip(), self.packet);
                let command = format!(
                    "openstack floating ip port forwarding create --protocol {} --external-protocol-port {} \
                     --port PORT --internal-ip-address ADDRESS --internal-protocol-port NUMBER {}",
                    protocol.transport().unwrap_or_default(),
                    to.port(),
                    to.ip()
                );
                let advice = match protocol.transport() {
                    Some(_) => remedy(
                        self.view,
                        (floating, &["update_floatingip"]),
                        "forward it",
                        &command,
                    ),
                    None => "Ask about a TCP or UDP port that it forwards.".into(),
                };
                return Place::of(floating).blocks(Reason::NoRoute, message, advice);
            }
        }
        Ok(())
    }

    fn translate_source(&mut self, router: &Router, exit: &Port) {
        let (model, from) = (self.model(), self.packet.source.ip());
        let mut floating = model.with(FloatingIp::BY_ROUTER, router.id).filter(|it| {
            it.association.is_some_and(|to| to.address == from)
                && (exit.is_interface() || it.network_id == exit.network_id)
        });
        let mut subnets = model
            .router_ports(router.id)
            .filter(|it| it.is_interface())
            .flat_map(|it| model.addresses_of(it));
        let uses_snat = router.gateway.as_ref().is_some_and(|gateway| gateway.enable_snat)
            && from.is_ipv4()
            && (self.view.model.has_indirect_snat(&self.view.call.config)
                || subnets.any(|(_, it)| it.cidr.contains(&from)));
        let gateway = if exit.is_interface() { model.gateway_port(router) } else { Some(exit) };
        let own = gateway.filter(|_| uses_snat).and_then(|port| port.ips().find(IpAddr::is_ipv4));
        self.packet
            .source
            .set_ip(floating.next().and_then(|it| it.address).or(own).unwrap_or(from));
    }

    pub fn no_route<T>(&self, router: &Router, to: IpAddr) -> Outcome<T> {
        let command = format!(
            "openstack router add subnet {} SUBNET",
            argument(router, Router::BY_NAME, self.view)
        );
        let join = remedy(
            self.view,
            (router, &["add_router_interface"]),
            "join it to that subnet",
            &command,
        );
        Place::of(router).blocks(
            Reason::NoRoute,
            format!("The router has no route to {to}."),
            format!(
                "{join} An address further away needs a route, and one outside an external gateway."
            ),
        )
    }
}

fn routing_table<'a>(model: &'a Model, router: &Router, to: IpAddr) -> Vec<RouteEntry<'a>> {
    let mut table = Vec::new();
    for exit in model.router_ports(router.id) {
        let subnets = || {
            model.addresses_of(exit).map(|(_, it)| it).filter(|it| it.family() == Family::of(to))
        };
        table.extend(subnets().map(|it| RouteEntry {
            to: it.cidr,
            origin: Origin::Connected,
            exit,
            via: to,
        }));
        let routes = router
            .routes
            .iter()
            .filter(|route| subnets().any(|it| it.cidr.contains(&route.nexthop)));
        table.extend(routes.map(|it| RouteEntry {
            to: it.destination,
            origin: Origin::Static,
            exit,
            via: it.nexthop,
        }));
        if router.gateway.as_ref().is_some_and(|gateway| gateway.port == exit.id) {
            let via = subnets().find_map(|subnet| subnet.gateway_ip);
            table.extend(via.map(|via| RouteEntry {
                to: Family::of(to).default_route(),
                origin: Origin::Gateway,
                exit,
                via,
            }));
        }
    }
    table
}
