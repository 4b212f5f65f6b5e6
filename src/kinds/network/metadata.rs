//! Each network's metadata port: the address at which a host's agent answers its guests.

use super::{Network, Switch};
use crate::config::Config;
use crate::kinds::port::{METADATA_PREFIX, ServiceRole, addresses, service};
use crate::kinds::{Port, Subnet};
use crate::model::{Fork, Model};
use crate::rest::Result;
use crate::types::Id;
use crate::types::ip::Family;

/// Ensures that each switch of a network has its metadata port, with an address on exactly the
/// subnets whose DHCP can give guests a route to the port. A subnet that moves to another switch
/// keeps its address.
pub fn ensure_ports(fork: &mut Fork, config: &Config, id: Id<Network>) -> Result<()> {
    let model = Model::clone(fork);
    let Some(network) = model.get(id).filter(|_| config.metadata.is_some()) else { return Ok(()) };
    let (switches, existing) =
        (Switch::all(id, &model, config), Vec::from_iter(model.metadata_ports(id)));
    let device = |switch: Switch| format!("{METADATA_PREFIX}{}", switch.owner());
    for port in
        existing.iter().filter(|port| switches.iter().all(|it| device(*it) != port.device_id))
    {
        fork.delete(port.id);
    }
    for switch in switches {
        let device_id = device(switch);
        let mut port = match existing.iter().find(|port| port.device_id == device_id) {
            Some(port) => Port::clone(port),
            None => {
                let project = &network.standard.project;
                Port {
                    device_id,
                    ..service::draft(fork, config, id, project, ServiceRole::Metadata)?
                }
            }
        };
        let is_served = |subnet: &Subnet| {
            subnet.enable_dhcp
                && (subnet.family() == Family::V4 || subnet.is_automatic())
                && Switch::of_subnet(subnet, &model, config) == switch
        };
        port.fixed_ips = existing.iter().flat_map(|port| port.fixed_ips.clone()).collect();
        port.fixed_ips.retain(|fixed| model.get(fixed.subnet_id).is_some_and(is_served));
        for subnet in model.subnets_of(id).filter(|subnet| is_served(subnet)) {
            if port.ip_on(subnet.id).is_none() {
                port.fixed_ips = addresses::with_address_on(&model, &port, subnet, None)?;
            }
        }
        fork.put(port);
    }
    Ok(())
}

/// Moves the metadata ports after a change that may have given a network other switches.
pub fn follow_switches(fork: &mut Fork, config: &Config, id: Id<Network>) -> Result<()> {
    if config.ovn.has_segment_switches { ensure_ports(fork, config, id) } else { Ok(()) }
}

/// Gives a metadata port to each network that was created while metadata was off, or lost its port.
pub fn ensure_all_ports(fork: &mut Fork, config: &Config) {
    for network in Model::clone(fork).all::<Network>() {
        if let Err(error) = ensure_ports(fork, config, network.id) {
            tracing::warn!("network {} has no metadata service: {error}", network.id);
        }
    }
}
