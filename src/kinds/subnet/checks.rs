//! Checks that a subnet's own attributes are valid and consistent with each other.

use std::fmt::Display;
use std::net::IpAddr;

use super::Subnet;
use crate::config::Networks;
use crate::rest::{Error, Result};
use crate::types::ip::{Family, Range};

/// Runs every check on a subnet. `peers` counts its peers on a routed network, because the host
/// routes to them do not count against the limit.
pub fn all(subnet: &Subnet, peers: usize, config: &Networks) -> Result<()> {
    dhcp(subnet)?;
    ipv6_modes(subnet)?;
    gateway(subnet)?;
    pools(subnet)?;
    name_servers(subnet, config.max_dns_nameservers)?;
    service_types(subnet)?;
    host_routes(subnet, config.max_host_routes + peers)
}

fn service_types(subnet: &Subnet) -> Result<()> {
    let is_owner =
        |owner: &&String| ["network:", "compute:"].iter().any(|it| owner.starts_with(it));
    match subnet.service_types.iter().find(|owner| !is_owner(owner)) {
        Some(owner) => Err(Error::typed_bad_request(
            "InvalidSubnetServiceType",
            format!("The service type '{owner}' starts with neither network: nor compute:."),
        )),
        None => Ok(()),
    }
}

pub fn family(family: Family, what: &str, shown: impl Display, address: IpAddr) -> Result<()> {
    if Family::of(address) == family {
        return Ok(());
    }
    Err(Error::invalid(format!("{what} '{shown}' does not match the ip_version '{family}'")))
}

fn dhcp(subnet: &Subnet) -> Result<()> {
    let (cidr, first) = (subnet.cidr, subnet.cidr.network());
    let unfit = match () {
        () if !subnet.enable_dhcp => return Ok(()),
        () if cidr.max_prefix_len() - cidr.prefix_len() < 2 => "so long a prefix",
        () if first.is_multicast() => "a multicast prefix",
        () if first.is_loopback() => "a loopback prefix",
        () if first.is_unspecified() => "a prefix that starts at zero",
        () => return Ok(()),
    };
    Err(Error::invalid(format!("DHCP cannot serve {cidr}, {unfit}; set enable_dhcp to false")))
}

fn ipv6_modes(subnet: &Subnet) -> Result<()> {
    let problem = match (subnet.ipv6_ra_mode, subnet.ipv6_address_mode) {
        (None, None) => return Ok(()),
        _ if subnet.family() == Family::V4 => "are not valid when ip_version is 4",
        _ if !subnet.enable_dhcp => "cannot be set when enable_dhcp is false",
        (Some(ra), Some(address)) if ra != address => "must be the same if both are set",
        _ if subnet.is_automatic() && subnet.cidr.prefix_len() != 64 => {
            "need a /64 prefix when guests make their own addresses"
        }
        _ => return Ok(()),
    };
    Err(Error::invalid(format!("ipv6_ra_mode and ipv6_address_mode {problem}")))
}

/// Checks the gateway address, which may lie outside the prefix.
fn gateway(subnet: &Subnet) -> Result<()> {
    let Some(gateway) = subnet.gateway_ip else { return Ok(()) };
    family(subnet.family(), "gateway_ip", gateway, gateway)?;
    let is_reserved =
        subnet.cidr.contains(&gateway) && !Range::hosts(subnet.cidr).contains(gateway);
    if gateway.is_ipv4() && is_reserved {
        return Err(Error::invalid(format!(
            "Gateway {gateway} is not valid on subnet {}",
            subnet.cidr
        )));
    }
    Ok(())
}

fn pools(subnet: &Subnet) -> Result<()> {
    let (cidr, hosts) = (subnet.cidr, Range::hosts(subnet.cidr));
    for pool in &subnet.allocation_pools {
        if pool.start > pool.end || [pool.start, pool.end].map(Family::of) != [subnet.family(); 2] {
            let message = format!("The allocation pool {pool} is not valid.");
            return Err(Error::typed_bad_request("InvalidAllocationPool", message));
        }
        if !hosts.contains(pool.start) || !hosts.contains(pool.end) {
            let message =
                format!("The allocation pool {pool} spans beyond the subnet cidr {cidr}.");
            return Err(Error::typed_bad_request("OutOfBoundsAllocationPool", message));
        }
        if let Some(gateway) = subnet.gateway_ip.filter(|gateway| pool.contains(*gateway)) {
            let message = format!("Gateway ip {gateway} conflicts with allocation pool {pool}.");
            return Err(Error::conflict("GatewayConflictWithAllocationPools", message));
        }
    }
    match subnet.allocation_pools.array_windows().find(|[a, b]| b.start <= a.end) {
        Some([a, b]) => Err(Error::conflict(
            "OverlappingAllocationPools",
            format!("Found overlapping allocation pools: {a} {b} for subnet {cidr}."),
        )),
        None => Ok(()),
    }
}

fn name_servers(subnet: &Subnet, most: usize) -> Result<()> {
    if subnet.dns_nameservers.len() > most {
        let message = format!("The number of DNS nameservers exceeds the limit {most}.");
        return Err(Error::typed_bad_request("DNSNameServersExhausted", message));
    }
    let mut servers = subnet.dns_nameservers.iter();
    servers.try_for_each(|&server| family(subnet.family(), "dns_nameserver", server, server))
}

fn host_routes(subnet: &Subnet, most: usize) -> Result<()> {
    if subnet.host_routes.len() > most {
        let message = format!("The number of host routes exceeds the limit {most}.");
        return Err(Error::typed_bad_request("HostRoutesExhausted", message));
    }
    for route in &subnet.host_routes {
        if route.destination != route.destination.trunc() {
            return Err(Error::malformed(format!(
                "Invalid input for host_routes. Reason: '{}' has host bits set.",
                route.destination
            )));
        }
        family(subnet.family(), "destination", route.destination, route.destination.addr())?;
        family(subnet.family(), "nexthop", route.nexthop, route.nexthop)?;
    }
    Ok(())
}
