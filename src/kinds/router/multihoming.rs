//! Multihoming: several gateway ports on one router. The first port is also the router's
//! `external_gateway_info`.

use super::gateway::{self, Info};
use super::{Gateway, Router};
use crate::kinds::{Network, Port};
use crate::model::{Fork, Model};
use crate::policy::Action;
use crate::rest::Prerequisite;
use crate::rest::{
    Call, Error, Input, Member, Method, Operation, Reply, Resource, Result, Shape, Writer, present,
    standard,
};
use crate::types::Id;
use crate::types::OvnFeature;

/// The most gateway ports on one router. Each port has its own routes, NAT rules and BFD sessions.
const MAX_GATEWAYS: usize = 32;

pub const PREREQUISITES: &[Prerequisite] = &[Prerequisite::Ovn(OvnFeature::SeveralGateways)];

fn request(gateway: Shape) -> Shape {
    // Clients send `{}` or null for an empty list.
    Shape::OpenRecord(vec![Member::optional("external_gateways", gateway.list().or_unset())])
}

/// The shape of a gateway to remove. The record is open, because a client may send back every field
/// that it was shown.
fn gateway_to_remove() -> Shape {
    Shape::OpenRecord(vec![
        Member::required("network_id", Shape::Id),
        Member::optional("external_fixed_ips", standard::fixed_ip().list().or_null()),
    ])
}

pub fn operations() -> Vec<Operation> {
    let operation = |verb, summary, gateway, handler: Writer| {
        let path = format!("/routers/{{id}}/{verb}_external_gateways");
        Operation::write(Method::Put, &path, summary, handler)
            .checking_attributes()
            .takes(request(gateway).under("router"))
            .gives(200, Router::fields().shape(Action::Read).under("router"))
    };
    vec![
        operation("add", "Add gateway ports, and keep the others", gateway::shape(), add)
            .needing(PREREQUISITES),
        operation(
            "update",
            "Replace the gateway ports, keeping those that match",
            gateway::shape(),
            update,
        )
        .needing(PREREQUISITES),
        operation(
            "remove",
            "Remove gateway ports, and keep the others",
            gateway_to_remove(),
            remove,
        ),
    ]
}

struct Request {
    router: Router,
    /// The router's current gateway ports.
    ports: Vec<Id<Port>>,
    /// The gateways in the request, or `None` if the body has no `external_gateways`.
    given: Option<Vec<(Id<Network>, Info)>>,
}

fn read(fork: &Fork, call: &Call, rule: &str) -> Result<Request> {
    let router = call.view(fork).act_on::<Router>(rule)?.clone();
    let input = Input::read(&request(gateway::shape()), Some("router"), &call.body)?;
    call.view(fork).authorize_input(rule, &router, &input)?;
    let check = |info: Info| {
        let network = info.network(call.view(fork))?;
        let missing = || Error::attribute("external_gateways", "'network_id' is missing");
        Ok((network.ok_or_else(missing)?, info))
    };
    let given: Vec<Info> = input.given("external_gateways")?.unwrap_or_default();
    let given = given.into_iter().map(check).collect::<Result<_>>()?;
    let ports = router.gateway.iter().flat_map(Gateway::ports).collect();
    Ok(Request { router, ports, given: input.has("external_gateways").then_some(given) })
}

fn add(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let Request { router, mut ports, given } = read(fork, call, "add_external_gateways")?;
    let given = given.unwrap_or_default();
    let first = given.first().filter(|_| ports.is_empty()).map(|(_, info)| info);
    for (network, info) in &given {
        ports.push(gateway::ensure_port(&router, None, *network, info, fork, call)?);
    }
    save(router, ports, first, fork, call)
}

fn update(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let Request { router, ports: mut spare, given } = read(fork, call, "update_external_gateways")?;
    let Some(given) = given else { return present(fork, call, router.id) };
    let mut ports = Vec::new();
    for (network, info) in &given {
        let existing = take_match(&mut spare, *network, info, fork)?;
        ports.push(gateway::ensure_port(&router, existing, *network, info, fork, call)?);
    }
    save(router, ports, given.first().map(|(_, info)| info), fork, call)
}

fn remove(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let rule = "remove_external_gateways";
    let router = call.view(fork).act_on::<Router>(rule)?.clone();
    let mut ports = router.gateway.iter().flat_map(Gateway::ports).collect();
    let input = Input::read(&request(gateway_to_remove()), Some("router"), &call.body)?;
    call.view(fork).authorize_input(rule, &router, &input)?;
    for info in input.given::<Vec<Info>>("external_gateways")?.unwrap_or_default() {
        let network = info.network_id.unwrap_or_default();
        gateway::check_external(network, call.view(fork))?;
        take_match(&mut ports, network, &info, fork)?
            .ok_or_else(|| unmatched(&format!("it has no such port on network {network}")))?;
    }
    save(router, ports, None, fork, call)
}

/// Removes from `ports` and returns the port that is on `network` and, if `info` names addresses,
/// has one of them.
fn take_match(
    ports: &mut Vec<Id<Port>>,
    network: Id<Network>,
    info: &Info,
    model: &Model,
) -> Result<Option<Id<Port>>> {
    let named =
        Vec::from_iter(info.addresses().into_iter().flatten().filter_map(|it| it.ip_address));
    let fits = |port: &&Port| {
        port.network_id == network && (named.is_empty() || port.ips().any(|ip| named.contains(&ip)))
    };
    match Vec::from_iter(ports.iter().filter_map(|&id| model.get(id)).filter(fits))[..] {
        [] => Ok(None),
        [port] => {
            ports.retain(|id| *id != port.id);
            Ok(Some(port.id))
        }
        _ => Err(unmatched(&format!("it has several on network {network}; name an address"))),
    }
}

/// Stores the router with `ports` as its gateway ports. `first` describes the first port, if the
/// request adds or updates that port.
fn save(
    mut router: Router,
    ports: Vec<Id<Port>>,
    first: Option<&Info>,
    fork: &mut Fork,
    call: &Call,
) -> Result<Reply> {
    if ports.len() > MAX_GATEWAYS {
        return Err(Error::invalid(format!("a router can have {MAX_GATEWAYS} gateways at most")));
    }
    gateway::set_ports(&mut router, ports, fork, call)?;
    if let Some(info) = first {
        gateway::configure(&mut router, info, call.view(fork))?;
    }
    let id = router.id;
    fork.put(router);
    super::check(fork, id, &[])?;
    present(fork, call, id)
}

fn unmatched(reason: &str) -> Error {
    Error::typed_bad_request(
        "UnableToMatchGateways",
        format!("Unable to match the router's gateways: {reason}."),
    )
}
