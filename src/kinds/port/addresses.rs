//! Decides a port's IP addresses on create and update, and when its host or subnets change.
//!
//! An "automatic" subnet is a SLAAC or stateless DHCPv6 subnet, on which a guest derives its
//! address from its MAC.

use std::net::IpAddr;

use serde::Deserialize;

use super::allocator::{Allocator, automatic};
use super::{FixedIp, Port, ServiceRole, candidates};
use crate::kinds::Subnet;
use crate::model::{Fork, Model};
use crate::rest::{Error, Result};
use crate::types::Id;
use crate::types::ip::Family;

/// One item of `fixed_ips` in a request.
#[derive(Clone, Copy, Deserialize)]
pub struct Wanted {
    pub subnet_id: Option<Id<Subnet>>,
    pub ip_address: Option<IpAddr>,
}

/// The addresses of a new port: the `wanted` addresses, or by default one of each family. The port
/// also gets an address on each automatic subnet.
pub fn for_new(model: &Model, port: &Port, wanted: Option<&[Wanted]>) -> Result<Vec<FixedIp>> {
    let mut allocator = allocator(model, port, wanted)?;
    match wanted {
        Some(wanted) => allocator.pick_wanted(wanted)?,
        None => [Family::V4, Family::V6]
            .into_iter()
            .try_for_each(|family| allocator.pick_any(family))?,
    }
    allocator.pick_automatic(|_| true)?;
    Ok(allocator.finish())
}

/// Whether a port can get no addresses until it is given a host.
pub fn is_deferred(model: &Model, port: &Port) -> bool {
    matches!(candidates::find(model, port, None), Ok(None))
}

/// Adapts a port's addresses to `host`. A deferred port gets its addresses now. A port that has
/// addresses keeps them, so the host must be on their segment.
pub fn follow_host(model: &Model, port: &mut Port, host: &str) -> Result<()> {
    if host.is_empty() {
        return Ok(());
    }
    if port.deferred && port.fixed_ips.is_empty() {
        let mut placed = port.clone();
        placed.binding.host = host.into();
        port.fixed_ips = for_new(model, &placed, None)?;
    }
    let is_on_other_segment = |(_, subnet)| !candidates::works_on_host(model, subnet, host);
    if port.service_role != Some(ServiceRole::Metadata)
        && model.addresses_of(port).any(is_on_other_segment)
    {
        let message = format!("Host {host} is not on the segment of port {}.", port.id);
        let mut subnets = model.subnets_of(port.network_id);
        let kind = match subnets.any(|subnet| candidates::works_on_host(model, subnet, host)) {
            true => "HostNotCompatibleWithFixedIps",
            false => "HostNotConnectedToAnySegment",
        };
        return Err(Error::conflict(kind, message));
    }
    Ok(())
}

fn allocator<'a>(
    model: &'a Model,
    port: &'a Port,
    wanted: Option<&[Wanted]>,
) -> Result<Allocator<'a>> {
    Ok(Allocator::new(model, port, candidates::find(model, port, wanted)?.unwrap_or_default()))
}

/// The addresses of a floating IP's port: one IPv4 address and no other.
pub fn for_floating(model: &Model, port: &Port, wanted: Wanted) -> Result<Vec<FixedIp>> {
    let named = [wanted];
    let named = (wanted.subnet_id.is_some() || wanted.ip_address.is_some()).then_some(&named[..]);
    let mut allocator = allocator(model, port, named)?;
    match named {
        None => allocator.pick_any(Family::V4)?,
        Some(named) => allocator.pick_wanted(named)?,
    }
    Ok(allocator.finish())
}

/// The port's addresses, plus one on `subnet`: `address` if given, or else any free address.
pub fn with_address_on(
    model: &Model,
    port: &Port,
    subnet: &Subnet,
    address: Option<IpAddr>,
) -> Result<Vec<FixedIp>> {
    if !candidates::serves(subnet, port) {
        let (id, owner) = (subnet.id, &port.device_owner);
        return Err(Error::invalid(format!("the service types of subnet {id} lack {owner}")));
    }
    let mut allocator = Allocator::new(model, port, vec![subnet]);
    allocator.picked.clone_from(&port.fixed_ips);
    match address {
        Some(address) => allocator.pick(subnet, address)?,
        None => {
            allocator.pick_wanted(&[Wanted { subnet_id: Some(subnet.id), ip_address: None }])?
        }
    }
    Ok(allocator.finish())
}

/// The addresses of an updated port: the `wanted` addresses, or by default its current ones.
/// Automatic addresses stay, and are derived again from the port's MAC.
pub fn for_changed(model: &Model, port: &Port, wanted: Option<&[Wanted]>) -> Result<Vec<FixedIp>> {
    let held = model.addresses_of(port).map(|(_, subnet)| subnet);
    let mut subnets = match wanted {
        Some(_) => candidates::find(model, port, wanted)?.unwrap_or_default(),
        None => Vec::new(),
    };
    // The port keeps an automatic address unless the port is moving to another segment.
    let segment = subnets.iter().find_map(|subnet| subnet.segment);
    subnets.extend(
        held.filter(|it| it.is_automatic() && (segment.is_none() || it.segment == segment)),
    );
    let mut allocator = Allocator::new(model, port, subnets);
    match wanted {
        Some(wanted) => allocator.pick_wanted(wanted)?,
        None => {
            let is_manual = |held: &&FixedIp| {
                model.get(held.subnet_id).and_then(|subnet| automatic(port, subnet)).is_none()
            };
            allocator.picked.extend(port.fixed_ips.iter().filter(is_manual));
        }
    }
    allocator
        .pick_automatic(|subnet| port.fixed_ips.iter().any(|held| held.subnet_id == subnet.id))?;
    Ok(allocator.finish())
}

/// Gives a network's existing ports their addresses on a new automatic subnet, since their guests
/// will configure those addresses by themselves.
pub fn add_automatic(fork: &mut Fork, subnet: &Subnet) {
    if !subnet.is_automatic() {
        return;
    }
    let model = Model::clone(fork);
    let gets_address = |port: &&Port| {
        let shares_segment =
            || model.addresses_of(port).any(|(_, own)| own.segment == subnet.segment);
        candidates::serves(subnet, port) && (subnet.segment.is_none() || shares_segment())
    };
    for port in model.ports_of(subnet.network_id).filter(gets_address) {
        let address =
            automatic(port, subnet).filter(|&address| port.ips().all(|own| own != address));
        if let Some(ip_address) = address {
            let fixed = FixedIp { ip_address, subnet_id: subnet.id };
            fork.edit(port.id, |port| fixed.insert_into(&mut port.fixed_ips));
        }
    }
}
