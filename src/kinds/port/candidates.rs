//! Finds the subnets that may give a port an address. A subnet can be limited to some device owners
//! and, on a routed network, to some hosts.

use std::collections::BTreeSet;

use super::addresses::Wanted;
use super::{Port, ServiceRole};
use crate::kinds::{Agent, Subnet};
use crate::model::Model;
use crate::rest::{Error, Result};

/// The subnets that may give `port` an address. `None` means that the answer depends on the port's
/// host, and the port has no host yet.
pub fn find<'a>(
    model: &'a Model,
    port: &Port,
    wanted: Option<&[Wanted]>,
) -> Result<Option<Vec<&'a Subnet>>> {
    let (network, host) = (port.network_id, &port.binding.host);
    let all = Vec::from_iter(model.subnets_of(network));
    let mut subnets = Vec::from_iter(all.iter().copied().filter(|subnet| serves(subnet, port)));
    let is_any_serving = !subnets.is_empty();
    if all.iter().any(|subnet| subnet.segment.is_some())
        && port.service_role != Some(ServiceRole::Metadata)
    {
        let named = named_segments(&subnets, wanted.unwrap_or_default());
        if named.len() > 1 {
            let message = "Cannot allocate addresses from different segments.";
            return Err(Error::typed_bad_request("FixedIpsSubnetsNotOnSameSegment", message));
        }
        subnets.retain(|subnet| works_on_host(model, subnet, host));
        if subnets.is_empty() && !host.is_empty() {
            // The message omits the host's name, which the caller may not be allowed to see.
            let message = format!("The port's host is on no segment of routed network {network}.");
            return Err(Error::conflict("HostNotConnectedToAnySegment", message));
        }
        // A port is on one segment, though its host may be on several.
        let first = subnets.iter().find(|it| it.segment.is_some() && !host.is_empty());
        let chosen = named.into_iter().next().or(first.copied()).map(|subnet| subnet.segment);
        subnets.retain(|subnet| subnet.segment.is_none() || Some(subnet.segment) == chosen);
    }
    match () {
        () if !subnets.is_empty() || all.is_empty() => Ok(Some(subnets)),
        () if wanted.is_some_and(|wanted| wanted.is_empty() || is_any_serving) => Ok(Some(subnets)),
        () if is_any_serving => Ok(None),
        () => Err(Error::conflict(
            "IpAddressGenerationFailureNoMatchingSubnet",
            format!("No subnet of network {network} is for the owner '{}'.", port.device_owner),
        )),
    }
}

/// Whether a subnet's `service_types` admit the port.
pub fn serves(subnet: &Subnet, port: &Port) -> bool {
    subnet.service_types.is_empty()
        || subnet.service_types.contains(&port.device_owner)
        || subnet.enable_dhcp && super::is_deleted_with_network(port)
}

/// Whether a subnet's addresses work on a host. The answer is true for an empty `host`.
pub fn works_on_host(model: &Model, subnet: &Subnet, host: &str) -> bool {
    let Some(segment) = subnet.segment.and_then(|id| model.get(id)) else { return true };
    host.is_empty() || model.with(Agent::BY_HOST, host).any(|agent| agent.is_on(segment))
}

/// One subnet on each segment that a request names.
fn named_segments<'a>(subnets: &[&'a Subnet], wanted: &[Wanted]) -> Vec<&'a Subnet> {
    let is_named = |subnet: &&Subnet| {
        wanted.iter().any(|wanted| match wanted.subnet_id {
            Some(id) => id == subnet.id,
            None => wanted.ip_address.is_some_and(|address| subnet.cidr.contains(&address)),
        })
    };
    let mut seen = BTreeSet::new();
    subnets.iter().copied().filter(is_named).filter(|it| seen.insert(it.segment)).collect()
}
