//! Parses a reachability request, and builds the packet that the request asks about.

use std::net::{IpAddr, SocketAddr};

use itertools::Itertools;

use super::ENVELOPE;
use super::packet::Packet;
use crate::kinds::security_group_rule::Protocol;
use crate::kinds::{FloatingIp, Port, PortForwarding};
use crate::rest::{Error, Input, Member, Result, Shape, View};
use crate::types::Word;
use crate::types::ip::Family;

pub struct Question<'a> {
    /// `None` for a packet from outside.
    pub source: Option<&'a Port>,
    pub destination: Option<&'a Port>,
    pub packet: Packet,
}

impl<'a> Question<'a> {
    pub fn shape() -> Shape {
        let optional = |name, shape: Shape, doc| Member::optional(name, shape.or_null()).doc(doc);
        let members = vec![
            optional("source_port_id", Shape::Id, "Left out for a packet from outside."),
            optional(
                "source_ip",
                Shape::Ip,
                "The outside address, or by default one of the source port's own.",
            ),
            optional("destination_port_id", Shape::Id, "This, or an address, or both."),
            optional(
                "destination_ip",
                Shape::Ip,
                "By default, one of the destination port's own. From outside, its floating IP.",
            ),
            optional("ip_version", Shape::IP_VERSION, "Where both ports have both, 4 by default."),
            optional(
                "protocol",
                Shape::Keyword,
                "As in a rule. `tcp` if there is a port, or else `icmp`.",
            ),
            optional("port", Shape::Int { min: 0, max: 65_535 }, "Of TCP, UDP or SCTP."),
        ];
        Shape::Record(members).named("ReachabilityQuestion")
    }

    pub fn read(view: View<'a>) -> Result<Self> {
        let input = Input::read(&Self::shape(), Some(ENVELOPE), &view.call.body)?;
        let port_in = |name| {
            input
                .given(name)?
                .map(|id| require_inspectable(view, view.get_visible(id)?))
                .transpose()
        };
        let (source, destination) = (port_in("source_port_id")?, port_in("destination_port_id")?);
        if let Some(source) = source {
            if source.service_role.is_some() {
                let id = source.id;
                return Err(bad_request(format!(
                    "port {id} is part of the network, and starts nothing"
                )));
            }
            if destination.is_some_and(|port| port.id == source.id) {
                return Err(bad_request("the source and the destination are one port".into()));
            }
        }
        let port = input.given::<u16>("port")?.filter(|&port| port > 0);
        let name = input
            .given("protocol")?
            .unwrap_or_else(|| String::from(if port.is_some() { "tcp" } else { "icmp" }));
        let protocol: Protocol = name.parse().map_err(|why| Error::attribute("protocol", why))?;
        if protocol.transport().is_some() && port.is_none() {
            return Err(bad_request(format!("protocol {name} needs a port")));
        }
        let service = protocol.transport().zip(port);
        let (from, to) = addresses(&input, source, destination, service, view)?;
        let destination = match (source, destination) {
            (None, None) => port_with_fixed_ip(to, view)?,
            _ => destination,
        };
        let packet = Packet {
            source: SocketAddr::new(from, Packet::EPHEMERAL_PORT),
            destination: SocketAddr::new(to, port.unwrap_or(0)),
            protocol,
            is_reply: false,
        };
        Ok(Self { source, destination, packet })
    }
}

/// Whether the caller may know how a port filters traffic. A network's owner sees the guests' ports
/// on that network, but not their security groups.
pub fn can_inspect(view: View<'_>, port: &Port) -> bool {
    let caller = &view.call.caller;
    view.can_see(port)
        && (caller.sees_all_projects() || port.standard.project == caller.project)
        && ["fixed_ips", "security_groups"].iter().all(|it| view.can_read(port, it))
}

fn require_inspectable<'a>(view: View<'_>, port: &'a Port) -> Result<&'a Port> {
    can_inspect(view, port).then_some(port).ok_or_else(|| Error::forbidden("get_reachability"))
}

/// Chooses the source and destination addresses. Of the pairs that fit the request, IPv4 is
/// preferred, then a pair on a common subnet, and then the first pair. `service` is the packet's
/// transport protocol and port, if it has them.
fn addresses(
    input: &Input,
    source: Option<&Port>,
    destination: Option<&Port>,
    service: Option<(&str, u16)>,
    view: View<'_>,
) -> Result<(IpAddr, IpAddr)> {
    let targets: Vec<IpAddr> = match (input.given::<IpAddr>("destination_ip")?, destination) {
        (Some(address), Some(port)) if !answers_at(port, address, view) => {
            return Err(bad_request(format!("{address} is not an address of port {}", port.id)));
        }
        (Some(address), _) => vec![require_remote(address)?],
        (None, Some(port)) if source.is_none() => {
            public_addresses(port, service, view).into_iter().chain(port.ips()).collect()
        }
        (None, Some(port)) => port.ips().collect(),
        (None, None) => {
            return Err(bad_request("give a destination_port_id or a destination_ip".into()));
        }
    };
    let origins = match (input.given("source_ip")?, source) {
        (Some(address), Some(_)) => vec![address],
        (Some(address), None) => vec![require_remote(address)?],
        (None, Some(port)) => port.ips().collect(),
        (None, None) => return Err(bad_request("give a source_port_id or a source_ip".into())),
    };
    let version: Option<Family> = input.given("ip_version")?;
    let fits = |&(from, to): &(IpAddr, IpAddr)| {
        Family::of(from) == Family::of(to) && version.is_none_or(|it| it == Family::of(to))
    };
    let is_near = |from, to| {
        source
            .iter()
            .flat_map(|port| view.model.addresses_of(port))
            .any(|(own, subnet)| own == from && subnet.cidr.contains(&to))
    };
    // A port may have hundreds of addresses, and a few of each family are enough to choose from.
    let few = |all: Vec<IpAddr>| {
        let (v4, v6): (Vec<_>, Vec<_>) = all.into_iter().partition(IpAddr::is_ipv4);
        Vec::from_iter([v4, v6].into_iter().flat_map(|family| family.into_iter().take(16)))
    };
    let pairs = itertools::iproduct!(few(origins), few(targets)).filter(fits);
    let best = pairs.min_by_key(|&(from, to)| (to.is_ipv6(), !is_near(from, to)));
    best.ok_or_else(|| {
        bad_request("the source and the destination have no addresses of one IP version".into())
    })
}

fn require_remote(address: IpAddr) -> Result<IpAddr> {
    match address.is_multicast() || address.is_unspecified() || address.is_loopback() {
        true => Err(bad_request(format!("{address} is not the address of another machine"))),
        false => Ok(address),
    }
}

/// The floating IPs that lead to a port, those that pass `service` first.
fn public_addresses(port: &Port, service: Option<(&str, u16)>, view: View<'_>) -> Vec<IpAddr> {
    let mut forwardings = Vec::from_iter(view.model.with(PortForwarding::BY_PORT, port.id));
    forwardings.sort_by_key(|it| {
        !service.is_some_and(|(name, number)| {
            it.protocol.word() == name && it.external.ports().any(|own| own == number)
        })
    });
    let forwarders = forwardings.into_iter().filter_map(|it| view.model.get(it.floating_ip));
    let floating = view.model.with(FloatingIp::BY_PORT, port.id).chain(forwarders);
    floating.filter(|it| view.can_see(*it)).filter_map(|it| it.address).collect()
}

/// The guest's port that has an address. From outside, nothing else says which network is meant.
fn port_with_fixed_ip(address: IpAddr, view: View<'_>) -> Result<Option<&Port>> {
    let ports = view.model.with(Port::BY_ADDRESS, address);
    let ports = ports.filter(|port| port.service_role.is_none() && can_inspect(view, port));
    ports.at_most_one().map_err(|_| {
        bad_request(format!("several ports have {address}; give a destination_port_id"))
    })
}

fn answers_at(port: &Port, address: IpAddr, view: View<'_>) -> bool {
    let floating = public_addresses(port, None, view);
    port.ips().chain(port.address_pair_ips()).chain(floating).any(|own| own == address)
}

fn bad_request(reason: String) -> Error {
    Error::bad_request(ENVELOPE, reason)
}
