//! Picks addresses for one port. Writes run one at a time, each on its own fork, so finding a
//! free address and taking it needs no lock and no retry.

use std::net::IpAddr;

use super::addresses::Wanted;
use super::{FixedIp, Port, ServiceRole};
use crate::kinds::{Network, Subnet};
use crate::model::{Allocations, Model};
use crate::rest::{Error, Result};
use crate::types::ip::{self, Family, Range};

/// The address that a port derives from its MAC on an automatic subnet. Router interfaces and
/// floating IPs' ports derive none.
pub fn automatic(port: &Port, subnet: &Subnet) -> Option<IpAddr> {
    let is_exempt =
        matches!(port.service_role, Some(ServiceRole::Interface(_) | ServiceRole::Floating(_)));
    subnet.automatic_address(port.mac).filter(|_| !is_exempt)
}

pub struct Allocator<'a> {
    model: &'a Model,
    port: &'a Port,
    /// The subnets that may give the port an address, best first.
    subnets: Vec<&'a Subnet>,
    /// The Model's allocations, plus the addresses picked so far.
    allocations: Allocations,
    pub picked: Vec<FixedIp>,
}

impl<'a> Allocator<'a> {
    pub fn new(model: &'a Model, port: &'a Port, mut subnets: Vec<&'a Subnet>) -> Self {
        // A subnet reserved for this port's `device_owner` comes before a subnet open to all.
        subnets.sort_by_key(|subnet| (subnet.service_types.is_empty(), subnet.cidr));
        Self { model, port, subnets, allocations: model.allocations.clone(), picked: Vec::new() }
    }

    pub fn finish(mut self) -> Vec<FixedIp> {
        // If the addresses are unchanged their order stays too, so the guest keeps its lease.
        let held = &self.port.fixed_ips;
        if held.len() == self.picked.len() && held.iter().all(|it| self.picked.contains(it)) {
            return held.clone();
        }
        FixedIp::sort(&mut self.picked);
        self.picked
    }

    pub fn pick_wanted(&mut self, wanted: &[Wanted]) -> Result<()> {
        // Items that name an address go first, so that no other item is given that address.
        let (named, unnamed): (Vec<Wanted>, _) =
            wanted.iter().partition(|w| w.ip_address.is_some());
        for wanted in named.into_iter().chain(unnamed) {
            if let Some(stray) = self.kept_stray_address(wanted) {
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
                    return Err(Error::typed_bad_request("AllocationOnAutoAddressSubnet", message));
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

    pub fn pick_any(&mut self, family: Family) -> Result<()> {
        let fits = |subnet: &&Subnet| subnet.family() == family && !subnet.is_automatic();
        let mut subnets = self.subnets.iter().copied().filter(fits).peekable();
        if subnets.peek().is_none() {
            return Ok(());
        }
        let free = subnets.find_map(|subnet| Some((subnet, self.free_on(subnet)?)));
        let (subnet, address) = free.ok_or_else(|| self.exhausted())?;
        self.pick(subnet, address)
    }

    pub fn pick_automatic(&mut self, is_wanted: impl Fn(&Subnet) -> bool) -> Result<()> {
        for subnet in self.subnets.clone() {
            if let Some(address) = automatic(self.port, subnet)
                && is_wanted(subnet)
                && !self.has_picked_on(subnet)
            {
                self.pick(subnet, address)?;
            }
        }
        Ok(())
    }

    pub fn pick(&mut self, subnet: &Subnet, ip_address: IpAddr) -> Result<()> {
        let fixed = FixedIp { ip_address, subnet_id: subnet.id };
        let (pool, number) = (Subnet::address_pool(subnet.id), ip::number(ip_address));
        if self.picked.contains(&fixed) {
            return Err(Error::malformed(format!(
                "Invalid input for fixed_ips. Reason: Duplicate IP address '{ip_address}'."
            )));
        }
        let is_taken = [&pool, &Network::stray_address_pool(subnet.network_id)]
            .iter()
            .any(|pool| self.allocations.is_taken(pool, number));
        if is_taken && !self.holds(subnet, ip_address) {
            let message =
                format!("IP address {ip_address} already allocated in subnet {}", subnet.id);
            return Err(Error::conflict("IpAddressAlreadyAllocated", message));
        }
        self.allocations.take(pool, number);
        self.picked.push(fixed);
        Ok(())
    }

    fn subnet_for(&self, wanted: Wanted) -> Result<&'a Subnet> {
        let network = self.port.network_id;
        let fits = |subnet: &Subnet, address| {
            Range::hosts(subnet.cidr).contains(address) || self.holds(subnet, address)
        };
        let not_valid = |kind, address, place| {
            Error::typed_bad_request(
                kind,
                format!("IP address {address} is not a valid IP for {place}."),
            )
        };
        match (wanted.subnet_id.map(|id| self.model.get(id).ok_or(id)), wanted.ip_address) {
            (None, None) => Err(Error::invalid("IP allocation requires subnet_id or ip_address")),
            (None, Some(address)) => {
                let held = self.model.addresses_of(self.port).find(|(own, _)| *own == address);
                let mut subnets =
                    held.map(|(_, subnet)| subnet).into_iter().chain(self.subnets.iter().copied());
                subnets.find(|subnet| fits(subnet, address)).ok_or_else(|| {
                    not_valid(
                        "InvalidIpForNetwork",
                        address,
                        "any of the subnets on the specified network",
                    )
                })
            }
            (Some(Err(id)), _) => Err(Error::not_found(Subnet::KIND, id)),
            (Some(Ok(subnet)), _) if subnet.network_id != network => {
                Err(Error::invalid(format!("subnet {} is not on network {network}", subnet.id)))
            }
            (Some(Ok(subnet)), _) if !self.may_use(subnet) => Err(Error::invalid(format!(
                "subnet {} is on a segment that the port's host lacks, or is for other owners",
                subnet.id
            ))),
            (Some(Ok(subnet)), Some(address)) if !fits(subnet, address) => {
                Err(not_valid("InvalidIpForSubnet", address, "the specified subnet"))
            }
            (Some(Ok(subnet)), _) => Ok(subnet),
        }
    }

    fn may_use(&self, subnet: &Subnet) -> bool {
        self.port.ip_on(subnet.id).is_some() || self.subnets.iter().any(|it| it.id == subnet.id)
    }

    fn holds(&self, subnet: &Subnet, ip_address: IpAddr) -> bool {
        self.port.fixed_ips.contains(&FixedIp { ip_address, subnet_id: subnet.id })
    }

    /// The port's own [stray](FixedIp::is_stray) address, if `wanted` names that address.
    fn kept_stray_address(&self, wanted: Wanted) -> Option<FixedIp> {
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

    /// An address that the port already has on `subnet`, and that no other requested item has kept.
    fn held_on(&self, subnet: &Subnet) -> Option<IpAddr> {
        let is_spare = |held: &&FixedIp| held.subnet_id == subnet.id && !self.picked.contains(held);
        self.port.fixed_ips.iter().find(is_spare).map(|held| held.ip_address)
    }

    fn free_on(&self, subnet: &Subnet) -> Option<IpAddr> {
        let (pool, strays) =
            (Subnet::address_pool(subnet.id), Network::stray_address_pool(subnet.network_id));
        let free = |range: &Range| {
            let (mut from, end) = (ip::number(range.start), ip::number(range.end));
            loop {
                let free = self.allocations.first_free(&pool, from..=end)?;
                from = self.allocations.first_free(&strays, free..=end)?;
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
