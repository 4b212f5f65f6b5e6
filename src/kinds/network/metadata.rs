//! Each network's metadata port: the address at which a host's agent answers its guests.

use super::Network;
use crate::config::Config;
use crate::kinds::Subnet;
use crate::kinds::port::{ServiceRole, addresses, service};
use crate::model::{Fork, Model};
use crate::rest::Result;
use crate::types::Id;
use crate::types::ip::Family;

/// Ensures that a network has its metadata port, with an address on exactly the subnets whose DHCP
/// can give guests a route to the port.
pub fn ensure_port(fork: &mut Fork, config: &Config, id: Id<Network>) -> Result<()> {
    let model = Model::clone(fork);
    let Some(network) = model.get(id).filter(|_| config.metadata.is_some()) else { return Ok(()) };
    let mut port = match model.metadata_port(id) {
        Some(port) => port.clone(),
        None => service::draft(fork, config, id, &network.standard.project, ServiceRole::Metadata)?,
    };
    let is_served = |subnet: &Subnet| {
        subnet.enable_dhcp && (subnet.family() == Family::V4 || subnet.is_automatic())
    };
    port.fixed_ips.retain(|fixed| model.get(fixed.subnet_id).is_some_and(is_served));
    for subnet in model.subnets_of(id).filter(|subnet| is_served(subnet)) {
        if port.ip_on(subnet.id).is_none() {
            port.fixed_ips = addresses::with_address_on(&model, &port, subnet, None)?;
        }
    }
    fork.put(port);
    Ok(())
}

/// Gives a metadata port to each network that was created while metadata was off, or lost its port.
pub fn ensure_all_ports(fork: &mut Fork, config: &Config) {
    for network in Model::clone(fork).all::<Network>() {
        if let Err(error) = ensure_port(fork, config, network.id) {
            tracing::warn!("network {} has no metadata service: {error}", network.id);
        }
    }
}
