//! The access policy and the rules for creating, updating and deleting a floating IP.

use std::net::IpAddr;

use super::{Association, FloatingIp, fields, pools};
use crate::kinds::port::addresses::{self, Wanted};
use crate::kinds::port::{FixedIp, ServiceRole, notify, service};
use crate::kinds::{Port, Router, port_forwarding, qos_policy, router};
use crate::model::{EventName, Fork, Model, Standard};
use crate::policy::{DefaultRule, Guard, Policy, rules};
use crate::rest::{
    Call, Collection, Error, Fields, Input, Neighbours, Operation, Resource, Result, View,
    delete_unused, dns,
};
use crate::types::Id;
use crate::types::ip::Family;

pub fn operations() -> Vec<Operation> {
    let mut operations = Collection::<FloatingIp>::whole().noun("floating IP").operations();
    operations.push(pools::operation());
    operations
}

const POLICY: &Policy = &Policy::new("floatingip", RULES).guarding(&[
    Guard::on("floating_ip_address").unless("null"),
    Guard::on("qos_policy_id").unless("null"),
    Guard::on("tags").unless("[]"),
]);

const RULES: &[DefaultRule] = rules! {
    "get_floatingip": [ADMIN, READER] was [ADMIN_OR_OWNER];
    "create_floatingip": [ADMIN, MEMBER] was [ANYONE];
    "update_floatingip" | "delete_floatingip": [ADMIN, MEMBER] was [ADMIN_OR_OWNER];
    "create_floatingip:floating_ip_address": [ADMIN, MANAGER];
    "get_floatingip:tags": [ADMIN, READER];
    "create_floatingip:tags" | "update_floatingip:tags" | "delete_floatingip:tags": [ADMIN, MEMBER];
};

impl Resource for FloatingIp {
    const POLICY: &Policy = POLICY;
    const NEIGHBOURS: Option<Neighbours<Self>> = None;
    const FIRST_REVISION: u32 = 0;

    fn fields() -> &'static Fields<Self> {
        &fields::FIELDS
    }

    fn create(mut self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        let holder = holder_port(&self, fork, call, input)?;
        (self.holder, self.address) = (holder.id, holder.ips().next());
        self.dns_name = dns::name(input)?.unwrap_or_default();
        self.dns_domain = dns::domain(input)?.unwrap_or_default();
        if call.config.designate.is_some() && self.dns_name.is_empty() != self.dns_domain.is_empty()
        {
            return Err(bad("dns_name and dns_domain must be given together".into()));
        }
        self.association = association(&self, call.view(fork), input)?;
        notify_nova(fork, call, [self.association]);
        fork.put(holder);
        fork.put(self);
        Ok(())
    }

    fn update(mut self, old: &Self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        // Old clients disassociate a floating IP with an empty update.
        self.association =
            if input.is_empty() { None } else { association(&self, call.view(fork), input)? };
        qos_policy::attachment::check_change(self.qos_policy, old.qos_policy, call.view(fork))?;
        if self.association.is_some() {
            port_forwarding::check_no_forwardings(old)?;
        }
        if self.association != old.association {
            notify_nova(fork, call, [old.association, self.association]);
        }
        fork.put(self);
        Ok(())
    }

    fn delete(&self, fork: &mut Fork, call: &Call) -> Result<()> {
        port_forwarding::check_no_forwardings(self)?;
        notify_nova(fork, call, [self.association]);
        delete_unused(fork, self)
    }
}

/// Ends the associations and port forwardings that lead to an address which a port has lost.
pub fn release(fork: &mut Fork, port: Id<Port>) {
    port_forwarding::release(fork, port);
    let model = Model::clone(fork);
    let is_held = |to: &Association| {
        model.get(port).is_some_and(|port| port.ips().any(|own| own == to.address))
    };
    for floating in model.with(FloatingIp::BY_PORT, port) {
        fork.edit(floating.id, |floating| {
            floating.association = floating.association.filter(is_held)
        });
    }
}

/// Disassociates a floating IP and deletes its port forwardings, as part of a cascading delete.
pub fn disassociate(floating: &FloatingIp, fork: &mut Fork, call: &Call) -> Result<()> {
    if floating.router().is_some() {
        let view = call.view(fork);
        view.authorize_dependent("update_floatingip", floating)?;
        for forwarding in fork.forwardings_of(floating.id) {
            view.authorize_dependent("delete_floatingip_port_forwarding", forwarding)?;
        }
        notify_nova(fork, call, [floating.association]);
        Model::clone(fork).forwardings_of(floating.id).for_each(|it| fork.delete(it.id));
        fork.edit(floating.id, |floating| floating.association = None);
    }
    Ok(())
}

/// Builds the port that holds a new floating IP's address on the external network.
fn holder_port(floating: &FloatingIp, fork: &mut Fork, call: &Call, input: &Input) -> Result<Port> {
    let network = floating.network_id;
    if !call.view(fork).get(network)?.external {
        return Err(bad(format!("Network {network} is not a valid external network")));
    }
    if fork.subnets_of(network).all(|subnet| subnet.family() != Family::V4) {
        return Err(bad(format!("Network {network} does not contain any IPv4 subnet")));
    }
    let wanted = Wanted {
        subnet_id: input.given("subnet_id")?,
        ip_address: input.given("floating_ip_address")?,
    };
    let port = service::draft(fork, &call.config, network, "", ServiceRole::Floating(floating.id))?;
    let port = Port { fixed_ips: addresses::for_floating(fork, &port, wanted)?, ..port };
    match fork.addresses_of(&port).next() {
        Some((IpAddr::V6(_), _)) => Err(bad("A floating IP must be an IPv4 address".into())),
        Some((address, subnet)) if subnet.gateway_ip == Some(address) => {
            Err(bad(format!("{address} is the gateway address of its subnet")))
        }
        Some(_) => Ok(port.clone()),
        None => Err(Error::typed_bad_request(
            "ExternalIpAddressExhausted",
            format!("Network {network} has no address to give unless subnet_id is named."),
        )),
    }
}

/// The association that a request asks for, or the current association if the request names none.
fn association(
    floating: &FloatingIp,
    view: View<'_>,
    input: &Input,
) -> Result<Option<Association>> {
    let address: Option<IpAddr> = input.given("fixed_ip_address")?;
    let named: Option<Id<Router>> = input.given("router_id")?;
    let (port, address) = match (input.get("port_id")?, address, floating.association) {
        (Some(Some(port)), ..) => (view.get(port)?, address),
        (_, Some(_), _) => {
            return Err(bad("fixed_ip_address cannot be specified without a port_id".into()));
        }
        (None, None, Some(to)) if named.is_some() => (view.get(to.port)?, Some(to.address)),
        (Some(None), ..) => return Ok(None),
        (None, ..) => return Ok(floating.association),
    };
    check_port(floating, port, view)?;
    let fixed = fixed_ip(port, address)?;
    let router = match named {
        Some(id) => named_router(view.get(id)?, floating, view.model)?,
        None => choose_router(view.model, floating, fixed)?,
    };
    let is_indirect = !router::is_on_subnet(view.model, router, fixed.subnet_id);
    let to = Association { port: port.id, address: fixed.ip_address, router, is_indirect };
    let is_conflicting = |other: &&FloatingIp| {
        let address = other.association.map(|to| to.address);
        other.id != floating.id
            && other.network_id == floating.network_id
            && address == Some(to.address)
    };
    if let Some(conflicting) = view.model.with(FloatingIp::BY_PORT, port.id).find(is_conflicting) {
        let message = format!(
            "{} on port {} already has the floating IP {}.",
            to.address, port.id, conflicting.id
        );
        return Err(Error::conflict("FloatingIPPortAlreadyAssociated", message));
    }
    Ok(Some(to))
}

pub fn check_port(floating: &FloatingIp, port: &Port, view: View<'_>) -> Result<()> {
    if port.standard.project != floating.standard.project && !view.call.caller.is_admin() {
        return Err(bad(format!("Port {} is owned by a different project", port.id)));
    }
    // A router that is behind another router may have a floating IP on its interface.
    if port.service_role.is_some() && !port.is_interface() {
        return Err(bad(format!(
            "Port {} is part of the network, and cannot have a floating IP",
            port.id
        )));
    }
    Ok(())
}

pub fn fixed_ip(port: &Port, named: Option<IpAddr>) -> Result<FixedIp> {
    let fits = |fixed: &&FixedIp| {
        fixed.ip_address.is_ipv4() && named.is_none_or(|named| named == fixed.ip_address)
    };
    let problem = match (&port.fixed_ips.iter().filter(fits).collect::<Vec<_>>()[..], named) {
        ([fixed], _) => return Ok(**fixed),
        ([], Some(named)) => format!("does not have the fixed IPv4 address {named}"),
        ([], None) => "has no fixed IPv4 addresses".into(),
        _ => "has multiple fixed IPv4 addresses: name one in fixed_ip_address".into(),
    };
    Err(bad(format!("Port {} {problem}", port.id)))
}

/// Chooses a router that joins the fixed IP's subnet to the external network, preferring the
/// subnet's default gateway.
pub fn choose_router(model: &Model, floating: &FloatingIp, fixed: FixedIp) -> Result<Id<Router>> {
    let (subnet, network) = (fixed.subnet_id, floating.network_id);
    let has_gateway = |port: &&Port| {
        port.router().is_some_and(|router| model.gateway_on(router, network).is_some())
    };
    let default_route = model.get(subnet).and_then(|subnet| subnet.gateway_ip);
    // Any project that uses a shared subnet may attach a router to it. Such a router must not get
    // other projects' traffic.
    let owners = [Some(&floating.standard), model.get(subnet).map(|subnet| &subnet.standard)];
    let is_trusted = |port: &&Port| {
        let router = port.router().and_then(|router| model.get(router));
        let is_own =
            |owner: &&Standard| router.is_some_and(|it| it.standard.project == owner.project);
        port.ip_on(subnet) == default_route || owners.iter().flatten().any(is_own)
    };
    let interfaces =
        model.with(Port::BY_ROUTED_SUBNET, subnet).filter(has_gateway).filter(is_trusted);
    let best = interfaces.min_by_key(|port| port.ip_on(subnet) != default_route);
    if let Some(router) = best.and_then(Port::router) {
        return Ok(router);
    }
    let message = format!(
        "External network {network} is not reachable from subnet {subnet}: no router joins them."
    );
    Err(Error::typed_not_found("ExternalGatewayForFloatingIPNotFound", message))
}

fn named_router(router: &Router, floating: &FloatingIp, model: &Model) -> Result<Id<Router>> {
    let (id, network) = (router.id, floating.network_id);
    let problem = || format!("Router {id} has no external gateway on network {network}.");
    model.gateway_on(id, network).map(|_| id).ok_or_else(|| Error::conflict("Conflict", problem()))
}

fn notify_nova<const N: usize>(
    fork: &mut Fork,
    call: &Call,
    associations: [Option<Association>; N],
) {
    let mut ports: Vec<Port> =
        associations.iter().flatten().filter_map(|to| fork.get(to.port).cloned()).collect();
    ports.dedup();
    ports.iter().for_each(|port| notify::nova(fork, &call.config, EventName::Changed, port));
}

fn bad(reason: String) -> Error {
    Error::bad_request("floatingip", reason)
}
