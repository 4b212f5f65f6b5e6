//! A port's IP addresses. Writes run one at a time, each on its own fork, so finding a free
//! address and taking it needs no lock and no retry.

use std::net::IpAddr;

use serde::Deserialize;

use crate::model::{Claims, Duty, FixedIp, Fork, Kind, Model, Pool, Port, Subnet};
use crate::resources::common::{Error, Result};
use crate::types::Id;
use crate::types::ip::{self, Family, Range};

/// One item of `fixed_ips` in a request.
#[derive(Clone, Copy, Deserialize)]
pub struct Wanted {
    pub subnet_id: Option<Id<Subnet>>,
    pub ip_address: Option<IpAddr>,
}

/// What was asked for, or else one address of each family; and one on each automatic subnet.
pub fn for_new(model: &Model, port: &Port, wanted: Option<&[Wanted]>) -> Result<Vec<FixedIp>> {
    let mut picker = Picker::new(model, port);
    match wanted {
        Some(wanted) => picker.pick_wanted(wanted)?,
        None => {
            [Family::V4, Family::V6].into_iter().try_for_each(|family| picker.pick_any(family))?
        }
    }
    picker.pick_automatic(|_| true)?;
    Ok(picker.finish())
}

/// One IPv4 address and no other, for a floating IP.
pub fn for_floating(model: &Model, port: &Port, wanted: Wanted) -> Result<Vec<FixedIp>> {
    let mut picker = Picker::new(model, port);
    match wanted {
        Wanted { subnet_id: None, ip_address: None } => picker.pick_any(Family::V4)?,
        wanted => picker.pick_wanted(&[wanted])?,
    }
    Ok(picker.finish())
}

/// What the port has, and one more address on `subnet`: this one, or else any.
pub fn with_another(
    model: &Model,
    port: &Port,
    subnet: &Subnet,
    address: Option<IpAddr>,
) -> Result<Vec<FixedIp>> {
    let mut picker = Picker::new(model, port);
    picker.picked.clone_from(&port.fixed_ips);
    match address {
        Some(address) => picker.pick(subnet, address)?,
        None => picker.pick_wanted(&[Wanted { subnet_id: Some(subnet.id), ip_address: None }])?,
    }
    Ok(picker.finish())
}

/// What was asked for, or else what the port has. Automatic addresses stay and follow its MAC.
pub fn for_changed(model: &Model, port: &Port, wanted: Option<&[Wanted]>) -> Result<Vec<FixedIp>> {
    let mut picker = Picker::new(model, port);
    match wanted {
        Some(wanted) => picker.pick_wanted(wanted)?,
        None => {
            let is_manual = |held: &&FixedIp| {
                model.get(held.subnet_id).and_then(|subnet| automatic(port, subnet)).is_none()
            };
            picker.picked.extend(port.fixed_ips.iter().filter(is_manual));
        }
    }
    picker
        .pick_automatic(|subnet| port.fixed_ips.iter().any(|held| held.subnet_id == subnet.id))?;
    Ok(picker.finish())
}

/// The guests already on a network will configure themselves on its new automatic subnet.
pub fn add_automatic(fork: &mut Fork, subnet: &Subnet) {
    if !subnet.is_automatic() {
        return;
    }
    for port in Model::clone(fork).ports_of(subnet.network_id) {
        let address =
            automatic(port, subnet).filter(|&address| port.ips().all(|own| own != address));
        fork.edit(port.id, |port| {
            port.fixed_ips
                .extend(address.map(|ip_address| FixedIp { ip_address, subnet_id: subnet.id }));
            port.fixed_ips.sort();
        });
    }
}

/// Leaves a port its addresses on a subnet that is going.
pub fn strand(port: &mut Port, subnet: Id<Subnet>) {
    let held = port.fixed_ips.iter_mut().filter(|fixed| fixed.subnet_id == subnet);
    held.for_each(|fixed| fixed.subnet_id = FixedIp::NO_SUBNET);
}

/// In oVirt a VM's port may come before its subnet, and the engine never asks for an address.
/// So a new subnet takes in the stray addresses that fit it, and serves the ports that have none.
pub fn welcome(fork: &mut Fork, subnet: &Subnet) {
    let ports: Vec<_> = fork.ports_of(subnet.network_id).map(|port| port.id).collect();
    for &id in &ports {
        fork.edit(id, |port| {
            let strays = port.fixed_ips.iter_mut().filter(|fixed| fixed.is_stray());
            strays
                .filter(|fixed| subnet.cidr.contains(&fixed.ip_address))
                .for_each(|fixed| fixed.subnet_id = subnet.id);
        });
    }
    for id in ports {
        let before = Model::clone(fork);
        fork.edit(id, |port| top_up(&before, port, subnet));
    }
}

/// Gives a guest an address on `subnet`, if there is room and no subnet of that family serves it.
pub fn top_up(model: &Model, port: &mut Port, subnet: &Subnet) {
    let is_served = model.addresses_of(port).any(|(_, own)| own.family() == subnet.family());
    if port.duty.is_none()
        && !port.unaddressed
        && !is_served
        && let Ok(more) = with_another(model, port, subnet, None)
    {
        port.fixed_ips = more;
    }
}

/// The address that a port makes for itself on a subnet, if it does.
fn automatic(port: &Port, subnet: &Subnet) -> Option<IpAddr> {
    let is_exempt = matches!(port.duty, Some(Duty::Interface(_) | Duty::Floating(_)));
    subnet.automatic_address(port.mac).filter(|_| !is_exempt)
}

struct Picker<'a> {
    model: &'a Model,
    port: &'a Port,
    /// The subnets of the port's network, in order of prefix.
    subnets: Vec<&'a Subnet>,
    /// The Model's, and those picked so far.
    claims: Claims,
    picked: Vec<FixedIp>,
}

impl<'a> Picker<'a> {
    fn new(model: &'a Model, port: &'a Port) -> Self {
        let mut subnets: Vec<_> = model.subnets_of(port.network_id).collect();
        subnets.sort_by_key(|subnet| subnet.cidr);
        Self { model, port, subnets, claims: model.claims.clone(), picked: Vec::new() }
    }

    fn finish(mut self) -> Vec<FixedIp> {
        self.picked.sort();
        self.picked
    }

    fn pick_wanted(&mut self, wanted: &[Wanted]) -> Result<()> {
        // Named addresses first, so that no other item is given one of them.
        let (named, unnamed): (Vec<Wanted>, _) =
            wanted.iter().partition(|w| w.ip_address.is_some());
        for wanted in named.into_iter().chain(unnamed) {
            if let Some(stray) = self.stray(wanted) {
                self.picked.push(stray);
                continue;
            }
            let subnet = self.subnet_for(wanted)?;
            match (automatic(self.port, subnet), wanted.ip_address) {
                (Some(own), Some(named)) if named != own && !self.holds(subnet, named) => {
                    let message = format!(
                        "IPv6 address {named} cannot be directly assigned to a port on subnet {} \
                         as the subnet is configured for automatic addresses",
                        subnet.id
                    );
                    return Err(Error::unfit("AllocationOnAutoAddressSubnet", message));
                }
                (Some(_), _) if self.has_picked_on(subnet) => {}
                (Some(address), _) | (None, Some(address)) => self.pick(subnet, address)?,
                (None, None) => {
                    let address = self.held_on(subnet).or_else(|| self.free_on(subnet));
                    self.pick(subnet, address.ok_or_else(|| self.exhausted())?)?;
                }
            }
        }
        Ok(())
    }

    fn pick_any(&mut self, family: Family) -> Result<()> {
        let fits = |subnet: &&Subnet| subnet.family() == family && !subnet.is_automatic();
        let mut subnets = self.subnets.iter().copied().filter(fits).peekable();
        if subnets.peek().is_none() {
            return Ok(());
        }
        let free = subnets.find_map(|subnet| Some((subnet, self.free_on(subnet)?)));
        let (subnet, address) = free.ok_or_else(|| self.exhausted())?;
        self.pick(subnet, address)
    }

    fn pick_automatic(&mut self, is_due: impl Fn(&Subnet) -> bool) -> Result<()> {
        for subnet in self.subnets.clone() {
            if let Some(address) = automatic(self.port, subnet)
                && is_due(subnet)
                && !self.has_picked_on(subnet)
            {
                self.pick(subnet, address)?;
            }
        }
        Ok(())
    }

    fn pick(&mut self, subnet: &Subnet, ip_address: IpAddr) -> Result<()> {
        let fixed = FixedIp { ip_address, subnet_id: subnet.id };
        let (pool, number) = (Pool::Addresses(subnet.id), ip::number(ip_address));
        if self.picked.contains(&fixed) {
            return Err(Error::malformed(format!(
                "Invalid input for fixed_ips. Reason: Duplicate IP address '{ip_address}'."
            )));
        }
        let is_taken = [&pool, &Pool::Strays(subnet.network_id)]
            .iter()
            .any(|pool| self.claims.is_taken(pool, number));
        if is_taken && !self.holds(subnet, ip_address) {
            let message =
                format!("IP address {ip_address} already allocated in subnet {}", subnet.id);
            return Err(Error::conflict("IpAddressAlreadyAllocated", message));
        }
        self.claims.claim(pool, number);
        self.picked.push(fixed);
        Ok(())
    }

    fn subnet_for(&self, wanted: Wanted) -> Result<&'a Subnet> {
        let network = self.port.network_id;
        let fits = |subnet: &Subnet, address| {
            Range::hosts(subnet.cidr).contains(address) || self.holds(subnet, address)
        };
        let not_valid = |kind, address, place| {
            Error::unfit(kind, format!("IP address {address} is not a valid IP for {place}."))
        };
        match (wanted.subnet_id.map(|id| self.model.get(id).ok_or(id)), wanted.ip_address) {
            (None, None) => Err(Error::invalid("IP allocation requires subnet_id or ip_address")),
            (None, Some(address)) => {
                self.subnets.iter().copied().find(|subnet| fits(subnet, address)).ok_or_else(|| {
                    not_valid(
                        "InvalidIpForNetwork",
                        address,
                        "any of the subnets on the specified network",
                    )
                })
            }
            (Some(Err(id)), _) => Err(Error::not_found(Kind::Subnet, id)),
            (Some(Ok(subnet)), _) if subnet.network_id != network => {
                Err(Error::invalid(format!("subnet {} is not on network {network}", subnet.id)))
            }
            (Some(Ok(subnet)), Some(address)) if !fits(subnet, address) => {
                Err(not_valid("InvalidIpForSubnet", address, "the specified subnet"))
            }
            (Some(Ok(subnet)), _) => Ok(subnet),
        }
    }

    fn holds(&self, subnet: &Subnet, ip_address: IpAddr) -> bool {
        self.port.fixed_ips.contains(&FixedIp { ip_address, subnet_id: subnet.id })
    }

    /// The port's own address with no subnet, if that is what is wanted.
    fn stray(&self, wanted: Wanted) -> Option<FixedIp> {
        let fixed = FixedIp {
            ip_address: wanted.ip_address?,
            subnet_id: wanted.subnet_id.unwrap_or(FixedIp::NO_SUBNET),
        };
        (fixed.is_stray() && self.port.fixed_ips.contains(&fixed) && !self.picked.contains(&fixed))
            .then_some(fixed)
    }

    fn has_picked_on(&self, subnet: &Subnet) -> bool {
        self.picked.iter().any(|picked| picked.subnet_id == subnet.id)
    }

    /// An address that the port already has there, and that no other item has kept.
    fn held_on(&self, subnet: &Subnet) -> Option<IpAddr> {
        let is_spare = |held: &&FixedIp| held.subnet_id == subnet.id && !self.picked.contains(held);
        self.port.fixed_ips.iter().find(is_spare).map(|held| held.ip_address)
    }

    fn free_on(&self, subnet: &Subnet) -> Option<IpAddr> {
        let (pool, strays) = (Pool::Addresses(subnet.id), Pool::Strays(subnet.network_id));
        let free = |range: &Range| {
            let (mut from, end) = (ip::number(range.start), ip::number(range.end));
            loop {
                let free = self.claims.first_free(&pool, from..=end)?;
                from = self.claims.first_free(&strays, free..=end)?;
                if from == free {
                    return Some(free);
                }
            }
        };
        subnet.allocation_pools.iter().find_map(free).map(|number| subnet.family().address(number))
    }

    fn exhausted(&self) -> Error {
        let message =
            format!("No more IP addresses available on network {}.", self.port.network_id);
        Error::conflict("IpAddressGenerationFailure", message)
    }
}
