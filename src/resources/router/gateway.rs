//! A router's gateway: its port on an external network.

use serde::Deserialize;

use super::schedule;
use crate::model::{Duty, Facet, Fork, Gateway, Model, Network, Port, Router, Subnet};
use crate::policy::Action;
use crate::resources::common::{Call, Error, Result};
use crate::resources::port::addresses::{self, Wanted};
use crate::resources::port::{self, service};
use crate::types::Id;
use crate::types::ip::Family;

/// `external_gateway_info` in a request.
#[derive(Default, Deserialize)]
pub struct Info {
    network_id: Option<Id<Network>>,
    enable_snat: Option<bool>,
    external_fixed_ips: Option<Vec<Wanted>>,
}

pub(super) fn set(
    router: &mut Router,
    info: Info,
    action: Action,
    fork: &mut Fork,
    call: &Call,
) -> Result<()> {
    let wanted = info.external_fixed_ips.filter(|wanted| !wanted.is_empty());
    for (is_given, case) in [(info.enable_snat.is_some(), "snat"), (wanted.is_some(), "ips")] {
        if is_given {
            call.view(fork).authorize_attribute(
                action,
                router,
                &format!("external_gateway_info:{case}"),
            )?;
        }
    }
    let Some(network) = info.network_id else {
        return match (info.enable_snat, wanted) {
            (None, None) => remove(router, fork),
            _ => Err(Error::attribute("external_gateway_info", "'network_id' is missing")),
        };
    };
    // In oVirt any network can take a gateway, which makes it external.
    if call.is_ovirt() {
        fork.edit(network, |network| network.external = true);
    }
    if !call.view(fork).get(network)?.external {
        return Err(Error::bad_request(
            "router",
            format!("Network {network} is not an external network"),
        ));
    }
    let port = match fork.gateway_port(router).filter(|port| port.network_id == network) {
        Some(port) => Port {
            fixed_ips: addresses::for_changed(fork, port, wanted.as_deref())?,
            ..port.clone()
        },
        None => {
            remove(router, fork)?;
            let port = service::draft(fork, &call.config, network, "", Duty::Gateway(router.id))?;
            Port { fixed_ips: addresses::for_new(fork, &port, wanted.as_deref())?, ..port }
        }
    };
    if let Some((address, _)) =
        fork.addresses_of(&port).find(|(own, subnet)| subnet.gateway_ip == Some(*own))
    {
        return Err(Error::bad_request(
            "router",
            format!("External IP {address} is the same as the gateway IP"),
        ));
    }
    let enable_snat = info.enable_snat.unwrap_or(call.config.routers.snat_by_default);
    let chassis = schedule::place(fork, &call.config, router, network);
    router.gateway = Some(Gateway { port: port.id, enable_snat, chassis });
    if fork.get(port.id).is_some_and(|old| *old != port) {
        fork.touch(router.id);
    }
    fork.put(port);
    Ok(())
}

pub(super) fn remove(router: &mut Router, fork: &mut Fork) -> Result<()> {
    if let Some(floating) = fork.floatingips.with(Facet::Router, router.id).next() {
        return Err(Error::conflict(
            "RouterExternalGatewayInUseByFloatingIp",
            format!("Router {} needs its gateway for floating IP {}.", router.id, floating.id),
        ));
    }
    // An imported gateway may have had no default route. The next one gets its own.
    if let Some(adoption) = &mut router.standard.adoption {
        adoption.rows.retain(|row| row.found.is_some() || row.ours == router.id.uuid());
    }
    router.gateway.take().into_iter().for_each(|gateway| port::remove(fork, gateway.port));
    Ok(())
}

/// Gives an address on a new subnet to each gateway there that has none of its family.
pub fn extend_to(fork: &mut Fork, subnet: &Subnet) -> Result<()> {
    let before = Model::clone(fork);
    if !before.get(subnet.network_id).is_some_and(|network| network.external) {
        return Ok(());
    }
    for port in before.ports_of(subnet.network_id) {
        let Some(Duty::Gateway(router)) = port.duty else { continue };
        if port.ips().all(|address| Family::of(address) != subnet.family()) {
            let fixed_ips = addresses::with_another(fork, port, subnet, None)?;
            fork.put(Port { fixed_ips, ..port.clone() });
            fork.touch(router);
        }
    }
    Ok(())
}
