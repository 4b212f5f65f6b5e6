//! A router's gateway: its ports on external networks.

use serde::Deserialize;

use super::{Gateway, Router, schedule};
use crate::kinds::port::addresses::{self, Wanted};
use crate::kinds::port::{self, ServiceRole, service};
use crate::kinds::{FloatingIp, Network, Port, QosPolicy, Subnet, qos_policy};
use crate::model::{Fork, Model};
use crate::rest::{Call, Error, Member, Result, Shape, View, standard};
use crate::types::Id;

/// `external_gateway_info` in a request.
#[derive(Default, Deserialize)]
pub struct Info {
    pub network_id: Option<Id<Network>>,
    pub enable_snat: Option<bool>,
    external_fixed_ips: Option<Vec<Wanted>>,
    /// The QoS policy to attach. Null detaches the policy, and an absent field changes nothing.
    #[serde(default, deserialize_with = "present")]
    qos_policy_id: Option<Option<Id<QosPolicy>>>,
}

fn present<'de, D: serde::Deserializer<'de>, T: Deserialize<'de>>(
    value: D,
) -> std::result::Result<Option<T>, D::Error> {
    T::deserialize(value).map(Some)
}

pub fn shape() -> Shape {
    let members = vec![
        Member::optional("network_id", Shape::Id),
        Member::optional("enable_snat", Shape::Bool)
            .doc("Guests reach out from the gateway's address."),
        Member::optional("external_fixed_ips", standard::fixed_ip().list().or_null()),
        Member::optional("qos_policy_id", Shape::Id.or_null())
            .doc("For all that passes the gateway, in the place of its network's."),
    ];
    Shape::Record(members).named("Gateway")
}

impl Info {
    pub fn addresses(&self) -> Option<&[Wanted]> {
        self.external_fixed_ips.as_deref().filter(|wanted| !wanted.is_empty())
    }

    /// Checks and returns the external network that the request names. `None` means no gateway.
    pub fn network(&self, view: View<'_>) -> Result<Option<Id<Network>>> {
        let Some(network) = self.network_id else {
            if self.enable_snat.is_some()
                || self.addresses().is_some()
                || self.qos_policy_id.is_some()
            {
                return Err(Error::attribute("external_gateway_info", "'network_id' is missing"));
            }
            return Ok(None);
        };
        check_external(network, view).map(|()| Some(network))
    }
}

/// Sets a router's first gateway port. If that port is removed, the next port takes its place.
pub(super) fn set(router: &mut Router, info: &Info, fork: &mut Fork, call: &Call) -> Result<()> {
    let first = fork.gateway_port(router).map(|port| (port.id, port.network_id));
    let mut ports = Vec::from_iter(router.gateway.iter().flat_map(Gateway::ports).skip(1));
    let Some(network) = info.network(call.view(fork))? else {
        return set_ports(router, ports, fork, call);
    };
    let kept = first.filter(|(_, own)| *own == network).map(|(port, _)| port);
    ports.insert(0, ensure_port(router, kept, network, info, fork, call)?);
    set_ports(router, ports, fork, call)?;
    configure(router, info, call.view(fork))
}

/// Applies the settings that belong to the gateway as a whole: SNAT and the QoS policy.
pub(super) fn configure(router: &mut Router, info: &Info, view: View<'_>) -> Result<()> {
    let Some(gateway) = &mut router.gateway else { return Ok(()) };
    gateway.enable_snat = info.enable_snat.unwrap_or(view.call.config.routers.snat_by_default);
    if let Some(policy) = info.qos_policy_id {
        policy.map(|id| view.get(id)).transpose()?;
        qos_policy::attachment::check_change(policy, gateway.qos_policy, view)?;
        gateway.qos_policy = policy;
    }
    Ok(())
}

/// Gives the addresses that `info` asks for to the port `existing`, or else to a new port.
pub(super) fn ensure_port(
    router: &Router,
    existing: Option<Id<Port>>,
    network: Id<Network>,
    info: &Info,
    fork: &mut Fork,
    call: &Call,
) -> Result<Id<Port>> {
    fork.edit(network, |network| network.external = true);
    let port = match existing.and_then(|id| fork.get(id)) {
        Some(port) => Port {
            fixed_ips: addresses::for_changed(fork, port, info.addresses())?,
            ..port.clone()
        },
        None => {
            let port =
                service::draft(fork, &call.config, network, "", ServiceRole::Gateway(router.id))?;
            Port { fixed_ips: addresses::for_new(fork, &port, info.addresses())?, ..port }
        }
    };
    if let Some((address, _)) =
        fork.addresses_of(&port).find(|(own, subnet)| subnet.gateway_ip == Some(*own))
    {
        return Err(bad(&format!("External IP {address} is the same as the gateway IP")));
    }
    if fork.get(port.id).is_some_and(|old| *old != port) {
        fork.touch(router.id);
    }
    let id = port.id;
    fork.put(port);
    Ok(id)
}

/// Makes `ports` the router's gateway ports, in this order, and deletes its other gateway ports.
pub(super) fn set_ports(
    router: &mut Router,
    ports: Vec<Id<Port>>,
    fork: &mut Fork,
    call: &Call,
) -> Result<()> {
    let networks = Vec::from_iter(ports.iter().filter_map(|&id| Some(fork.get(id)?.network_id)));
    let mut served = fork.with(FloatingIp::BY_ROUTER, router.id);
    if let Some(floating) = served.find(|floating| !networks.contains(&floating.network_id)) {
        return Err(Error::conflict(
            "RouterExternalGatewayInUseByFloatingIp",
            format!("Router {} needs its gateway for floating IP {}.", router.id, floating.id),
        ));
    }
    drop(served);
    let old = router.gateway.take();
    for gone in old.iter().flat_map(Gateway::ports).filter(|id| !ports.contains(id)) {
        fork.delete(gone);
        // An imported gateway may have had no default route. The next gateway gets its own.
        if let Some(adoption) = &mut router.standard.adoption {
            adoption.rows.retain(|row| row.found.is_some() || row.ours == router.id.uuid());
        }
    }
    let Some((&port, further)) = ports.split_first() else { return Ok(()) };
    let enable_snat = call.config.routers.snat_by_default;
    let gateway = old.unwrap_or(Gateway { enable_snat, ..Gateway::default() });
    router.gateway = Some(Gateway { port, further_ports: further.into(), ..gateway });
    schedule::place(fork, &call.config, router);
    Ok(())
}

/// Gives an address on a new subnet to each gateway port on that network that has no address of the
/// subnet's family.
pub fn add_addresses_on_subnet(fork: &mut Fork, subnet: &Subnet) -> Result<()> {
    let before = Model::clone(fork);
    let is_external = before.get(subnet.network_id).is_some_and(|network| network.external);
    if !is_external || subnet.segment.is_some() {
        return Ok(());
    }
    for port in before.gateways_without(subnet.network_id, subnet.family()) {
        if let Some(router) = port.router().filter(|_| port::candidates::serves(subnet, port)) {
            let fixed_ips = addresses::with_address_on(fork, port, subnet, None)?;
            fork.put(Port { fixed_ips, ..port.clone() });
            fork.touch(router);
        }
    }
    Ok(())
}

fn bad(reason: &str) -> Error {
    Error::bad_request("router", reason)
}

pub fn check_external(network: Id<Network>, view: View<'_>) -> Result<()> {
    if view.get(network)?.external || view.call.config.dialect.any_network_takes_gateways {
        return Ok(());
    }
    Err(bad(&format!("Network {network} is not an external network")))
}
