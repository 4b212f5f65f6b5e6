//! Where a packet from outside enters the cloud.
//!
//! The physical routers are taken to deliver a packet to the physical network that has its
//! destination, and to know the subnets behind a gateway that does not translate them.

use std::net::IpAddr;

use super::advice::{argument, ask_owner, called, is_plain, remedy};
use super::question::can_inspect;
use super::walk::{End, Outcome, Place, Reason, Walk};
use crate::kinds::{FloatingIp, Network, Port, Router, Subnet};
use crate::types::Id;

/// The physical network on which a packet arrives, and the address that it is handed to there.
type Entry = (Id<Network>, IpAddr);

impl<'a> Walk<'a> {
    pub fn send_from_outside(&mut self, destination: Option<&'a Port>) -> Outcome<End<'a>> {
        let (from, to) = (self.packet.source.ip(), self.packet.destination.ip());
        self.is_from_outside = true;
        self.pass(Place::outside(from), format!("sends {} to {to}", self.packet));
        let (network, via) = self.entry(destination)?;
        self.forward(network, via)
    }

    fn entry(&mut self, destination: Option<&'a Port>) -> Outcome<Entry> {
        let (model, to) = (self.model(), self.packet.destination.ip());
        let subnet =
            |port: &Port| model.subnets_of(port.network_id).find(|it| it.cidr.contains(&to));
        if let Some((port, subnet)) = destination.and_then(|port| Some((port, subnet(port)?))) {
            return self.entry_for_fixed_ip(port, subnet);
        }
        let mut floating =
            model.with(FloatingIp::BY_ADDRESS, to).filter(|it| self.view.can_see(*it));
        if let Some(floating) = floating.next() {
            return self.enter_on(floating.network_id, to);
        }
        let subnets = model.all::<Subnet>().filter(|it| it.cidr.contains(&to));
        let mut networks = subnets.map(|subnet| subnet.network_id);
        match networks.find(|&id| model.is_physical(id) && self.view.get_visible(id).is_ok()) {
            Some(network) => Ok((network, to)),
            None => Place::outside(self.packet.source.ip()).blocks(
                Reason::Unknown,
                format!(
                    "No floating IP, port or physical network in this project's sight has {to}."
                ),
                "Check the address.",
            ),
        }
    }

    fn entry_for_fixed_ip(&mut self, port: &'a Port, subnet: &'a Subnet) -> Outcome<Entry> {
        let (model, view) = (self.model(), self.view);
        let (from, to) = (self.packet.source.ip(), self.packet.destination.ip());
        let interfaces = Vec::from_iter(model.with(Port::BY_ROUTED_SUBNET, subnet.id));
        let is_gateway = |it: &&Port| it.ip_on(subnet.id) == subnet.gateway_ip;
        let own_gateway = interfaces.iter().copied().find(is_gateway);
        if model.is_physical(port.network_id)
            && (own_gateway.is_none() || subnet.cidr.contains(&from))
        {
            return Ok((port.network_id, to));
        }
        // An obstacle that is found from here on is on the way to this port.
        self.arrival = Some(port);
        let router =
            own_gateway.or(interfaces.first().copied()).and_then(|it| model.get(it.router()?));
        let Some(router) = router else { return self.no_router(subnet) };
        let gateway = model.gateway_ports(router).into_iter().find_map(|it| {
            Some((it.network_id, it.ips().find(|own| own.is_ipv4() == to.is_ipv4())?))
        });
        let Some((network, via)) = gateway else {
            let name = argument(router, Router::BY_NAME, view);
            let command = format!("openstack router set --external-gateway NETWORK {name}");
            let rules: &[_] = &["update_router", "update_router:external_gateway_info"];
            return Place::of(router).blocks(
                Reason::NoGateway,
                format!("The router has no external gateway for IPv{}.", self.packet.family()),
                remedy(view, (router, rules), "give it one", &command),
            );
        };
        let floating = model.with(FloatingIp::BY_PORT, port.id);
        let mut floating = floating.filter(|it| it.association.is_some_and(|it| it.address == to));
        if let Some(floating) = floating.next().filter(|it| view.can_see(*it)) {
            let address = called(floating, view);
            return Place::of(port).blocks(
                Reason::NoRoute,
                format!("Outside, the address {to} is known only as the floating IP {address}."),
                format!("Connect to {address}."),
            );
        }
        if to.is_ipv4() && router.gateway.as_ref().is_some_and(|it| it.enable_snat) {
            return self.no_floating_ip(port, network);
        }
        self.arrival = None;
        self.enter_on(network, via)
    }

    fn no_floating_ip(&self, port: &Port, external: Id<Network>) -> Outcome<Entry> {
        let view = self.view;
        let standard = port.standard.clone();
        let draft = FloatingIp { standard, network_id: external, ..FloatingIp::default() };
        let action = "give it a floating IP";
        let advice = match view.get_visible(external) {
            Ok(network) if can_inspect(view, port) => {
                // A floating IP belongs to its caller's project, unless the command names another.
                let project =
                    Some(&port.standard.project).filter(|it| **it != view.call.caller.project);
                let command = format!(
                    "openstack floating ip create{} --port {} {}",
                    project
                        .map(|id| format!(
                            " --project {}",
                            if is_plain(id) { id } else { "PROJECT" }
                        ))
                        .unwrap_or_default(),
                    argument(port, Port::BY_NAME, view),
                    argument(network, Network::BY_NAME, view)
                );
                remedy(view, (&draft, &["create_floatingip"]), action, &command)
            }
            _ => ask_owner(port, action, view),
        };
        let message = format!(
            "The port has no floating IP, and its router hides {} from the outside with SNAT.",
            self.packet.destination.ip()
        );
        Place::of(port).blocks(Reason::NoRoute, message, advice)
    }

    fn enter_on(&self, id: Id<Network>, via: IpAddr) -> Outcome<Entry> {
        match self.model().get(id) {
            Some(network) if !self.model().is_physical(id) => Place::of(network).blocks(
                Reason::Unknown,
                "This external network is on no physical network, so how a packet from outside gets onto it is not known.",
                "Ask from a port of that network.",
            ),
            _ => Ok((id, via)),
        }
    }
}
