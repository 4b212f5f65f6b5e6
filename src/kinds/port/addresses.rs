//! A port's IP addresses.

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

/// What was asked for, or else one address of each family; and one on each automatic subnet.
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

/// Whether a port must wait for its host to get addresses.
pub fn is_deferred(model: &Model, port: &Port) -> bool {
    matches!(candidates::find(model, port, None), Ok(None))
}

/// A port that has waited for a host gets its addresses there. One that has some keeps them, so
/// they must work there.
pub fn follow_host(model: &Model, port: &mut Port, host: &str) -> Result<()> {
    if host.is_empty() {
        return Ok(());
    }
    if port.deferred && port.fixed_ips.is_empty() {
        let mut placed = port.clone();
        placed.binding.host = host.into();
        port.fixed_ips = for_new(model, &placed, None)?;
    }
    let is_stranded = |(_, subnet)| !candidates::is_reached(model, subnet, host);
    if port.service_role != Some(ServiceRole::Metadata) && model.addresses_of(port).any(is_stranded)
    {
        let message = format!("Host {host} is not on the segment of port {}.", port.id);
        let mut subnets = model.subnets_of(port.network_id);
        let kind = match subnets.any(|subnet| candidates::is_reached(model, subnet, host)) {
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

/// One IPv4 address and no other, for a floating IP.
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

/// What the port has, and one more address on `subnet`: this one, or else any.
pub fn with_another(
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

/// What was asked for, or else what the port has. Automatic addresses stay and follow its MAC.
pub fn for_changed(model: &Model, port: &Port, wanted: Option<&[Wanted]>) -> Result<Vec<FixedIp>> {
    let held = model.addresses_of(port).map(|(_, subnet)| subnet);
    let mut subnets = match wanted {
        Some(_) => candidates::find(model, port, wanted)?.unwrap_or_default(),
        None => Vec::new(),
    };
    // It keeps an automatic address unless it is moving to another segment.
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

/// The guests already on a network will configure themselves on its new automatic subnet.
pub fn add_automatic(fork: &mut Fork, subnet: &Subnet) {
    if !subnet.is_automatic() {
        return;
    }
    let model = Model::clone(fork);
    let hears_it = |port: &&Port| {
        let shares_segment = model.addresses_of(port).any(|(_, own)| own.segment == subnet.segment);
        candidates::serves(subnet, port) && (subnet.segment.is_none() || shares_segment)
    };
    for port in model.ports_of(subnet.network_id).filter(hears_it) {
        let address =
            automatic(port, subnet).filter(|&address| port.ips().all(|own| own != address));
        fork.edit(port.id, |port| {
            port.fixed_ips
                .extend(address.map(|ip_address| FixedIp { ip_address, subnet_id: subnet.id }));
            FixedIp::sort(&mut port.fixed_ips);
        });
    }
}
