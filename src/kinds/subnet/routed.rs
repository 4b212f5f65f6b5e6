//! The rules and host routes of a routed network, which is a network whose subnets are on segments.

use std::net::IpAddr;

use super::{Route, Subnet};
use crate::model::{Fork, Model};
use crate::rest::{Error, Result};

/// The service type of a subnet that is announced to a routed network, and is on no segment.
const ANNOUNCED: &str = "network:routed";

/// Checks a subnet's segment. `old` is the subnet before an update, or `None` for a new subnet.
pub fn check(subnet: &Subnet, old: Option<&Subnet>, model: &Model) -> Result<()> {
    let network = subnet.network_id;
    if old.is_some_and(|old| old.segment == subnet.segment) {
        return Ok(());
    }
    let counts = |it: &&Subnet| !it.service_types.iter().any(|owner| owner == ANNOUNCED);
    let mut others = model.subnets_of(network).filter(|it| it.id != subnet.id).filter(counts);
    // An existing subnet can be given a segment only if it is its network's only subnet.
    let differs =
        |other: &Subnet| old.is_some() || other.segment.is_some() != subnet.segment.is_some();
    let (kind, problem) = match subnet.segment.and_then(|id| model.get(id)) {
        _ if counts(&subnet) && others.any(differs) => (
            "SubnetsNotAllAssociatedWithSegments",
            "must have all of its subnets on segments, or none",
        ),
        _ if old.is_some_and(|old| old.segment.is_some()) => {
            ("SubnetSegmentAssociationChangeNotAllowed", "cannot move a subnet from its segment")
        }
        _ if old.is_some() && model.segments_of(network).len() > 1 => (
            "NoUpdateSubnetWhenMultipleSegmentsOnNetwork",
            "has several segments, so a subnet's ports may be on any",
        ),
        Some(segment) if segment.network_id != network => {
            ("NetworkIdsDontMatch", "does not have that segment")
        }
        _ => return Ok(()),
    };
    Err(Error::typed_bad_request(kind, format!("Network {network} {problem}.")))
}

/// A subnet's peers: the subnets of the same family on the network's other segments.
pub fn peers<'a>(subnet: &'a Subnet, model: &'a Model) -> impl Iterator<Item = &'a Subnet> {
    model.subnets_of(subnet.network_id).filter(|other| {
        subnet.segment.is_some()
            && other.id != subnet.id
            && other.segment != subnet.segment
            && other.family() == subnet.family()
    })
}

/// Gives a subnet a host route to each peer, so that a guest with several interfaces keeps this
/// network's traffic on this network. If the gateway has changed, removes the routes to peers
/// through `old_gateway`.
pub fn route_to_peers(subnet: &mut Subnet, old_gateway: Option<IpAddr>, model: &Model) {
    for destination in Vec::from_iter(peers(subnet, model).map(|peer| peer.cidr)) {
        let (routes, via) = (&mut subnet.host_routes, |nexthop| Route { destination, nexthop });
        if old_gateway != subnet.gateway_ip {
            routes.retain(|route| Some(*route) != old_gateway.map(via));
        }
        if !routes.iter().any(|route| route.destination.contains(&destination)) {
            routes.extend(subnet.gateway_ip.map(via));
        }
    }
}

/// Updates the host routes of a subnet's peers after the subnet is created or deleted.
pub fn update_peer_routes(fork: &mut Fork, subnet: &Subnet) {
    let model = Model::clone(fork);
    for peer in peers(subnet, &model) {
        fork.edit(peer.id, |peer| {
            let gateway = peer.gateway_ip;
            let leads_to_subnet =
                |route: &Route| route.destination == subnet.cidr && Some(route.nexthop) == gateway;
            peer.host_routes.retain(|route| !leads_to_subnet(route));
            route_to_peers(peer, gateway, &model);
        });
    }
}
