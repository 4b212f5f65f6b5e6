//! A router's interfaces: its ports on the subnets that it joins.

use serde_json::json;

use super::{Router, check, routes};
use crate::kinds::port::{ServiceRole, addresses, service};
use crate::kinds::rbac_policy::Access;
use crate::kinds::{Port, Subnet, trunk};
use crate::model::Fork;
use crate::rest::{
    Call, Error, Input, Member, Method, Operation, Reply, Result, Shape, View, Writer, reply,
};
use crate::types::Id;
use crate::types::ip::Family;

/// The subnet or port by which a request names an interface.
#[derive(Clone, Copy)]
struct Selector {
    subnet: Option<Id<Subnet>>,
    port: Option<Id<Port>>,
}

fn request() -> Shape {
    let id = |name| Member::optional(name, Shape::Id.or_null());
    Shape::OpenRecord(vec![id("subnet_id"), id("port_id")]).named("InterfaceChoice")
}

pub fn operations() -> Vec<Operation> {
    let ids =
        ["id", "port_id", "network_id", "subnet_id"].map(|name| Member::required(name, Shape::Id));
    let projects = ["project_id", "tenant_id"].map(|name| Member::required(name, Shape::TEXT));
    let subnets = Member::required("subnet_ids", Shape::Id.list());
    let interface = Shape::Record(ids.into_iter().chain(projects).chain([subnets]).collect())
        .named("Interface");
    let operation = |verb, summary, handler: Writer| {
        let path = format!("/routers/{{id}}/{verb}_router_interface");
        Operation::write(Method::Put, &path, summary, handler)
            .takes(request())
            .gives(200, interface.clone())
    };
    vec![
        operation("add", "Join a subnet, at its gateway address or through a port", add),
        operation("remove", "Leave a subnet, or delete an interface's port", remove),
    ]
}

fn read(view: View<'_>, rule: &str) -> Result<(Router, Selector)> {
    let router = view.act_on::<Router>(rule)?.clone();
    let input = Input::read(&request(), None, &view.call.body)?;
    match (input.given("subnet_id")?, input.given("port_id")?) {
        (None, None) => Err(bad("Either subnet_id or port_id must be specified")),
        (subnet, port) => Ok((router, Selector { subnet, port })),
    }
}

pub fn add(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let (router, selector) = read(call.view(fork), "add_router_interface")?;
    let port = match (selector.subnet, selector.port) {
        (Some(subnet), None) => {
            on_subnet(&router, &call.view(fork).get(subnet)?.clone(), fork, call)?
        }
        (None, Some(port)) => from_port(&router, call.view(fork).get(port)?, call.view(fork))?,
        _ => return Err(bad("Cannot specify both subnet-id and port-id")),
    };
    let expects_external_router =
        |subnet: &Subnet| subnet.ipv6_ra_mode.is_none() && subnet.ipv6_address_mode.is_some();
    if let Some((_, subnet)) =
        fork.addresses_of(&port).find(|(_, subnet)| expects_external_router(subnet))
    {
        return Err(bad(&format!(
            "IPv6 subnet {} has no ipv6_ra_mode, so it expects an external router",
            subnet.id
        )));
    }
    fork.put(port.clone());
    fork.touch(router.id);
    check(fork, router.id, &[])?;
    describe(&router, &port, selector)
}

/// Builds the interface port that holds the subnet's gateway address. A network's IPv6 subnets
/// share one port.
fn on_subnet(router: &Router, subnet: &Subnet, fork: &mut Fork, call: &Call) -> Result<Port> {
    let Some(gateway) = subnet.gateway_ip.filter(|gateway| subnet.cidr.contains(gateway)) else {
        return Err(bad("Subnet for router interface must have a gateway IP within its prefix"));
    };
    // A network that is shared with everyone does not let everyone be its gateway.
    let grant = fork.grant_to(subnet.network_id.uuid(), Access::Shared, &call.caller.project);
    if !is_owner(call, subnet) && grant.is_none() {
        return Err(bad(&format!(
            "Subnet {} is not owned by the project making the request",
            subnet.id
        )));
    }
    if fork.router_ports(router.id).any(|port| port.ip_on(subnet.id).is_some()) {
        return Err(bad(&format!("Router already has a port on subnet {}", subnet.id)));
    }
    let is_shared = |port: &&Port| {
        let has_ipv6 = port.ips().any(|address| address.is_ipv6());
        subnet.family() == Family::V6
            && has_ipv6
            && port.is_interface()
            && port.network_id == subnet.network_id
    };
    let shared = fork.router_ports(router.id).find(is_shared).cloned();
    let (project, service_role) = (&router.standard.project, ServiceRole::Interface(router.id));
    let port = shared.map_or_else(
        || service::draft(fork, &call.config, subnet.network_id, project, service_role),
        Ok,
    )?;
    Ok(Port { fixed_ips: addresses::with_address_on(fork, &port, subnet, Some(gateway))?, ..port })
}

fn from_port(router: &Router, port: &Port, view: View<'_>) -> Result<Port> {
    view.authorize("update_port", port)?;
    trunk::check_unused(port)?;
    if port.service_role.is_some()
        || !port.device_id.is_empty() && port.device_id != router.id.to_string()
    {
        let message =
            format!("Port {} already has an attached device {}.", port.id, port.device_id);
        return Err(Error::conflict("PortInUse", message));
    }
    for (address, subnet) in view.model.addresses_of(port) {
        if !is_owner(view.call, subnet)
            && !subnet.allocation_pools.iter().any(|pool| pool.contains(address))
        {
            return Err(bad(&format!(
                "{address} is outside the allocation pools of another project's subnet"
            )));
        }
    }
    let mut port = port.clone();
    service::assign_role(&mut port, ServiceRole::Interface(router.id));
    // Security groups and port security must not take effect on a router's port.
    if view.call.config.dialect.filters_any_port {
        (port.port_security_enabled, port.implied_group) = (false, None);
        port.security_groups.clear();
        port.address_pairs.clear();
    }
    Ok(port)
}

fn remove(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let (router, selector) = read(call.view(fork), "remove_router_interface")?;
    let port = find_interface(&router, selector, call.view(fork))?.clone();
    let mut rest = port.clone();
    rest.fixed_ips
        .retain(|fixed| selector.port.is_none() && Some(fixed.subnet_id) != selector.subnet);
    for lost in port.fixed_ips.iter().filter(|fixed| !rest.fixed_ips.contains(fixed)) {
        fork.edit(lost.subnet_id, |subnet| subnet.leaks_routes = false);
    }
    if rest.fixed_ips.is_empty() {
        fork.delete(port.id);
    } else {
        fork.put(rest);
    }
    fork.touch(router.id);
    if routes::check(&router, fork).is_err() {
        let message =
            format!("Router {} needs port {} for one or more routes.", router.id, port.id);
        return Err(Error::conflict("RouterInterfaceInUseByRoute", message));
    }
    check(fork, router.id, &port.fixed_ips)?;
    describe(&router, &port, selector)
}

fn find_interface<'a>(router: &Router, selector: Selector, view: View<'a>) -> Result<&'a Port> {
    let mut interfaces = view.model.router_ports(router.id).filter(|port| port.is_interface());
    let missing = |kind, what: String| {
        Error::new(404, kind, format!("Router {} has no interface {what}.", router.id))
    };
    let is_on_subnet =
        |port: &&Port| selector.subnet.is_none_or(|subnet| port.ip_on(subnet).is_some());
    let subnet = selector.subnet.unwrap_or_default();
    let Some(id) = selector.port else {
        view.model.get(subnet).ok_or_else(|| Error::not_found(Subnet::KIND, subnet))?;
        let port = interfaces.find(is_on_subnet);
        return port.ok_or_else(|| {
            missing("RouterInterfaceNotFoundForSubnet", format!("on subnet {subnet}"))
        });
    };
    let port = interfaces.find(|port| port.id == id);
    let port = port.ok_or_else(|| missing("RouterInterfaceNotFound", format!("with id {id}")))?;
    let mismatch = || {
        Error::typed_bad_request(
            "SubnetMismatchForPort",
            format!("Port {id} is not on subnet {subnet}."),
        )
    };
    Some(port).filter(is_on_subnet).ok_or_else(mismatch)
}

fn describe(router: &Router, port: &Port, selector: Selector) -> Result<Reply> {
    let all = port.fixed_ips.iter().map(|fixed| fixed.subnet_id);
    let subnets: Vec<_> =
        all.filter(|id| selector.port.is_some() || Some(*id) == selector.subnet).collect();
    let project = &port.standard.project;
    reply(json!({
        "id": router.id, "port_id": port.id, "network_id": port.network_id,
        "subnet_id": subnets.first(), "subnet_ids": subnets,
        "project_id": project, "tenant_id": project,
    }))
}

fn is_owner(call: &Call, subnet: &Subnet) -> bool {
    call.caller.is_admin() || call.caller.project == subnet.standard.project
}

fn bad(reason: &str) -> Error {
    Error::bad_request("router", reason)
}
