//! The rules for creating, updating and deleting a router.

use std::collections::BTreeSet;

use super::{Router, cascade, fields, gateway, interface, lists, multihoming, routes, schedule};
use crate::kinds::port::FixedIp;
use crate::kinds::{FloatingIp, Port, PortForwarding, Subnet, flavor};
use crate::model::{Fork, Model};
use crate::policy::Policy;
use crate::rest::{
    Call, Cascade, Collection, Error, Fields, Input, Neighbours, Operation, Resource, Result,
    delete_unused, governed_by,
};
use crate::types::{Id, ip};

pub fn operations() -> Vec<Operation> {
    let own = [interface::operations(), multihoming::operations(), routes::operations()]
        .into_iter()
        .flatten()
        .collect();
    let mut operations = Collection::<Router>::whole().operations();
    operations.extend(lists::operations());
    operations.extend(governed_by(Router::POLICY, own));
    operations
}

impl Resource for Router {
    const POLICY: &Policy = super::policy::POLICY;
    const NEIGHBOURS: Option<Neighbours<Self>> = None;
    const CASCADE: Option<Cascade<Self>> = Some(cascade::clear);

    fn fields() -> &'static Fields<Self> {
        &fields::FIELDS
    }

    fn create(mut self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        self.flavor.map(|id| flavor::check_usable(call.view(fork).get(id)?, fork)).transpose()?;
        self.default_route_ecmp = call.config.routers.default_route_ecmp;
        self.default_route_bfd = call.config.routers.default_route_bfd;
        schedule::complete_hints(&mut self.zone_hints, fork, &call.config)?;
        save(self, fork, call, input)
    }

    fn update(self, _: &Self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        save(self, fork, call, input)
    }

    fn delete(&self, fork: &mut Fork, call: &Call) -> Result<()> {
        if let Some(port) = fork.router_ports(self.id).find(|port| port.is_interface()) {
            let message =
                format!("Router {} still has interfaces, such as port {}.", self.id, port.id);
            return Err(Error::conflict("RouterInUse", message));
        }
        gateway::set_ports(&mut self.clone(), Vec::new(), fork, call)?;
        delete_unused(fork, self)
    }
}

fn save(mut router: Router, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
    if input.given("ha")? == Some(false) {
        return Err(Error::invalid("every OVN router is highly available"));
    }
    router.default_route_ecmp =
        input.given("enable_default_route_ecmp")?.unwrap_or(router.default_route_ecmp);
    router.default_route_bfd =
        input.given("enable_default_route_bfd")?.unwrap_or(router.default_route_bfd);
    if let Some(wanted) = input.get::<Option<_>>("external_gateway_info")? {
        gateway::set(&mut router, &wanted.unwrap_or_default(), fork, call)?;
    }
    if input.has("routes") {
        routes::check_count(&router, fork, call)?;
    }
    let id = router.id;
    fork.put(router);
    match input.has("external_gateway_info") || input.has("routes") {
        true => check(fork, id, &[]),
        false => Ok(()),
    }
}

/// Checks the invariants that must hold after any change to a router or to its ports' addresses.
/// `left` has the addresses that the router may have given up.
pub fn check(model: &Model, id: Id<Router>, left: &[FixedIp]) -> Result<()> {
    let Some(router) = model.get(id) else { return Ok(()) };
    for port in model.router_ports(id).filter(|port| port.is_interface()) {
        let reason = match port.ips().filter(|address| address.is_ipv4()).count() {
            _ if port.fixed_ips.is_empty() => "Router port must have at least one fixed IP",
            2.. => "Cannot have multiple IPv4 subnets on router port",
            _ => continue,
        };
        return Err(Error::bad_request("router", reason));
    }
    check_overlap(subnets(model, id))?;
    let left = left.iter().map(|fixed| fixed.subnet_id);
    for subnet in left.filter(|&subnet| !is_on_subnet(model, id, subnet)) {
        check_no_floating_ips(model, id, subnet)?;
    }
    routes::check(router, model)
}

pub fn is_on_subnet(model: &Model, id: Id<Router>, subnet: Id<Subnet>) -> bool {
    model.with(Port::BY_ROUTED_SUBNET, subnet).any(|port| port.router() == Some(id))
}

/// The subnet of each interface, and every subnet of the gateways' networks.
fn subnets(model: &Model, id: Id<Router>) -> Vec<&Subnet> {
    let (mut subnets, mut networks) = (Vec::new(), BTreeSet::new());
    for port in model.router_ports(id) {
        if port.is_interface() {
            subnets.extend(model.addresses_of(port).map(|(_, subnet)| subnet));
        } else if networks.insert(port.network_id) {
            subnets.extend(model.subnets_of(port.network_id));
        }
    }
    subnets
}

fn check_overlap(mut subnets: Vec<&Subnet>) -> Result<()> {
    // Two prefixes overlap only if one contains the other. So if any two overlap, then after
    // sorting some adjacent pair does.
    subnets.sort_by_key(|subnet| subnet.cidr);
    let reason = match subnets.array_windows().find(|[a, b]| ip::overlap(a.cidr, b.cidr)) {
        None => return Ok(()),
        Some([a, b]) if a.id == b.id => format!("Router already has a port on subnet {}", a.id),
        Some([a, b]) => format!(
            "Cidr {} of subnet {} overlaps with cidr {} of subnet {}",
            a.cidr, a.id, b.cidr, b.id
        ),
    };
    Err(Error::bad_request("router", reason))
}

/// Fails if a floating IP of the router leads to a subnet that the router has left.
fn check_no_floating_ips(model: &Model, id: Id<Router>, subnet: Id<Subnet>) -> Result<()> {
    let is_on_subnet = |(port, address)| {
        let fixed = FixedIp { ip_address: address, subnet_id: subnet };
        model.get::<Port>(port).is_some_and(|port| port.fixed_ips.contains(&fixed))
    };
    let leads_there = |floating: &&FloatingIp| {
        let direct = floating.association.filter(|to| !to.is_indirect);
        let forwarded =
            model.forwardings_of(floating.id).filter_map(|it| Some((it.port, it.address?)));
        let mut guests = direct.map(|to| (to.port, to.address)).into_iter().chain(forwarded);
        floating.router() == Some(id) && guests.any(is_on_subnet)
    };
    // The router's floating IPs and the subnet's ports each lead to every such floating IP. They
    // are searched in step, so the search ends with the shorter list.
    let mut pairs = model.with(FloatingIp::BY_ROUTER, id).zip(model.with(Port::BY_SUBNET, subnet));
    let found = pairs.find_map(|(of_router, port)| {
        let forwardings = model.with(PortForwarding::BY_PORT, port.id);
        let forwarded = forwardings.filter_map(|it| model.get(it.floating_ip));
        let of_port = model.with(FloatingIp::BY_PORT, port.id).chain(forwarded);
        [of_router].into_iter().chain(of_port).find(leads_there)
    });
    let Some(floating) = found else { return Ok(()) };
    Err(Error::conflict(
        "RouterInterfaceInUseByFloatingIP",
        format!(
            "Router {id} needs its interface on subnet {subnet} for floating IP {}.",
            floating.id
        ),
    ))
}
