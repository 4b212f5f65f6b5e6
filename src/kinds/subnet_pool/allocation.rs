//! Chooses a new subnet's prefix: the `cidr` in the request, or a prefix allocated from a pool.

use ipnet::IpNet;

use super::{SubnetPool, default_of};
use crate::kinds::{Subnet, address_scope};
use crate::model::Model;
use crate::rest::{Error, Input, Result, View};
use crate::types::ip::{self, Family};

pub fn choose_prefix(
    subnet: &mut Subnet,
    family: Family,
    view: View<'_>,
    input: &Input,
) -> Result<()> {
    let bad = |reason: &str| Err(Error::bad_request("subnets", reason));
    let (cidr, length) = (input.given::<IpNet>("cidr")?, input.get::<u8>("prefixlen")?);
    if cidr.is_some() && length.is_some() {
        return bad("cidr and prefixlen must not be supplied together");
    }
    if input.get("use_default_subnetpool")? == Some(true) {
        match (subnet.pool, default_of(view.model, family)) {
            (Some(_), _) => {
                return bad("subnetpool_id and use_default_subnetpool cannot both be specified");
            }
            (None, None) => return bad(&format!("No default subnetpool found for IPv{family}")),
            (None, Some(pool)) => subnet.pool = Some(pool.id),
        }
    }
    check_pool_affinity(subnet, family, view.model)?;
    let Some(pool) = subnet.pool else {
        return if cidr.is_some() {
            Ok(())
        } else {
            bad("a subnetpool must be specified in the absence of a cidr")
        };
    };
    let pool = view.get(pool)?;
    if pool.family != family {
        return Err(Error::invalid(format!(
            "Cannot allocate IPv{family} subnet from IPv{} subnet pool",
            pool.family
        )));
    }
    // A prefix of zeros gives only a length.
    let exact = cidr.map(|cidr| cidr.trunc()).filter(|cidr| !cidr.addr().is_unspecified());
    if exact.is_none() && (!subnet.allocation_pools.is_empty() || subnet.gateway_ip.is_some()) {
        return bad("allocation_pools and gateway_ip can be given only with an exact cidr");
    }
    let length = cidr.map(|cidr| cidr.prefix_len()).or(length).unwrap_or(pool.default_prefixlen);
    check_length(pool, length)?;
    check_quota(pool, &subnet.standard.project, length, view.model)?;
    subnet.cidr = allocate(pool, exact, length, view.model)?;
    Ok(())
}

/// Checks that a network's subnets of one family come from one pool, or from pools of one scope.
fn check_pool_affinity(subnet: &Subnet, family: Family, model: &Model) -> Result<()> {
    let scope = address_scope::of_network(model, subnet.network_id, family);
    let mut others = model.subnets_of(subnet.network_id).filter(|other| other.family() == family);
    match subnet.pool.and_then(|pool| model.get(pool)) {
        Some(pool) if scope.is_some() && pool.scope == scope => Ok(()),
        Some(_) if scope.is_some() => Err(address_scope::affinity_error()),
        _ if others.any(|other| other.pool != subnet.pool) => Err(Error::typed_bad_request(
            "NetworkSubnetPoolAffinityError",
            "Subnets hosted on the same network must be allocated from the same subnet pool.",
        )),
        _ => Ok(()),
    }
}

fn check_length(pool: &SubnetPool, length: u8) -> Result<()> {
    let (kind, bound, limit) = match length {
        _ if length < pool.min_prefixlen => {
            ("MinPrefixSubnetAllocationError", "minimum", pool.min_prefixlen)
        }
        _ if length > pool.max_prefixlen => {
            ("MaxPrefixSubnetAllocationError", "maximum", pool.max_prefixlen)
        }
        _ => return Ok(()),
    };
    let message = format!(
        "Unable to allocate subnet with prefix length {length}, {bound} allowed prefix is {limit}."
    );
    Err(Error::typed_bad_request(kind, message))
}

fn check_quota(pool: &SubnetPool, project: &str, length: u8, model: &Model) -> Result<()> {
    let Some(quota) = pool.default_quota.filter(|quota| *quota > 0) else { return Ok(()) };
    let unit = if pool.family == Family::V4 { 32 } else { 64 };
    let size = |length: u8| 2_f64.powi(unit - i32::from(length));
    let own =
        model.with(Subnet::BY_POOL, pool.id).filter(|subnet| subnet.standard.project == project);
    if own.map(|subnet| size(subnet.cidr.prefix_len())).sum::<f64>() + size(length) > quota.into() {
        return Err(Error::conflict(
            "SubnetPoolQuotaExceeded",
            "Per-project subnet pool prefix quota exceeded.",
        ));
    }
    Ok(())
}

fn allocate(pool: &SubnetPool, exact: Option<IpNet>, length: u8, model: &Model) -> Result<IpNet> {
    let mut taken: Vec<IpNet> =
        model.with(Subnet::BY_POOL, pool.id).map(|subnet| subnet.cidr).collect();
    taken.sort();
    let within = |prefix: &IpNet| match exact {
        Some(exact) => first_free(exact, length, &taken).filter(|free| prefix.contains(free)),
        None => first_free(*prefix, length, &taken),
    };
    // Neutron answers 500 when the pool has no such free prefix.
    pool.prefixes.iter().find_map(within).ok_or_else(|| {
        let wanted = exact.map_or(format!("/{length}"), |exact| exact.to_string());
        Error::conflict(
            "SubnetAllocationError",
            format!("Subnet pool {} has no free {wanted}.", pool.id),
        )
    })
}

/// The lowest prefix of `length` in `space` that overlaps none of the sorted `taken`.
fn first_free(space: IpNet, length: u8, taken: &[IpNet]) -> Option<IpNet> {
    let mut free = IpNet::new(space.network(), length).ok()?;
    for &other in taken {
        if ip::overlap(free, other) {
            let last = free.broadcast().max(other.broadcast());
            if last >= space.broadcast() {
                return None;
            }
            free = IpNet::new(Family::of(last).address(ip::number(last) + 1), length).ok()?;
        }
    }
    space.contains(&free).then_some(free)
}
