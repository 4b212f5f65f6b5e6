//! Subnets.

mod checks;
mod fields;
mod routed;

use ipnet::IpNet;

use super::common::{Call, Error, Fields, Input, Place, Resource, Result, View, under_own};
use super::network::{self, metadata};
use super::{floating_ip, port, router, subnet_pool};
use crate::model::{Facet, Fork, Kind, Model, Network, Subnet};
use crate::policy::Ownership;
use crate::types::ip::{self, Family, Range};

impl Resource for Subnet {
    const FIRST_REVISION: u32 = 0;

    fn fields() -> &'static Fields<Self> {
        &fields::FIELDS
    }

    fn ownership<'a>(&'a self, view: View<'a>) -> Ownership<'a> {
        let network =
            view.model.get(self.network_id).map(|n| n.ownership(view)).unwrap_or_default();
        Ownership { project: &self.standard.project, parent: network.project, ..network }
    }

    fn others_in_sight(view: View<'_>) -> Vec<Place<Self>> {
        let shared = view.model.granted(Kind::Network, &view.call.caller.project);
        let shared = shared.map(|network| Place::Under(Facet::Network, network.into()));
        shared.chain(under_own::<Network, _>(Facet::Network, view)).collect()
    }

    fn create(mut self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        let family: Family = input.get("ip_version")?.unwrap_or_default();
        if input.given::<IpNet>("cidr")?.is_some() {
            checks::family(family, "cidr", self.cidr, self.cidr.addr())?;
        }
        subnet_pool::cut::prefix(&mut self, family, call.view(fork), input)?;
        if !input.has("gateway_ip") {
            // Neutron's routers hold an IPv6 prefix's own address, the subnet-router anycast.
            let first = Range::hosts(self.cidr).start;
            self.gateway_ip = Some(if family == Family::V4 { first } else { self.cidr.network() });
        }
        if self.allocation_pools.is_empty() {
            self.allocation_pools = default_pools(&self, call.is_ovirt());
        }
        self.allocation_pools.sort();
        checks::all(&self, routed::peers(&self, fork).count(), &call.config.networks)?;
        network::check_mtu(call.view(fork).get(self.network_id)?, family)?;
        if let Some(other) =
            fork.subnets_of(self.network_id).find(|s| ip::overlap(s.cidr, self.cidr))
        {
            return Err(Error::invalid(format!(
                "Requested subnet with cidr: {} for network: {} overlaps with another subnet, {}",
                self.cidr, self.network_id, other.cidr
            )));
        }
        routed::check(&self, None, fork)?;
        routed::route_to_peers(&mut self, None, fork);
        fork.touch(self.network_id);
        fork.put(self.clone());
        routed::tell_peers(fork, &self);
        port::addresses::add_automatic(fork, &self);
        if call.is_ovirt() {
            port::addresses::welcome(fork, &self);
        }
        metadata::provide(fork, &call.config, self.network_id)?;
        router::gateway::extend_to(fork, &self)
    }

    fn update(mut self, old: &Self, fork: &mut Fork, call: &Call, _: &Input) -> Result<()> {
        self.allocation_pools.sort();
        if self == *old {
            return Ok(());
        }
        // An imported subnet may break these rules, and can still be renamed.
        if self
            != (Self { name: self.name.clone(), standard: self.standard.clone(), ..old.clone() })
        {
            checks::all(&self, routed::peers(&self, fork).count(), &call.config.networks)?;
        }
        if self.gateway_ip != old.gateway_ip {
            check_gateway_unused(fork, old)?;
        }
        routed::check(&self, Some(old), fork)?;
        routed::route_to_peers(&mut self, old.gateway_ip, fork);
        fork.touch(self.network_id);
        fork.put(self);
        metadata::provide(fork, &call.config, old.network_id)
    }

    fn delete(&self, fork: &mut Fork, call: &Call) -> Result<()> {
        let before = Model::clone(fork);
        for port in before.ports.with(Facet::Subnet, self.id) {
            // The engine removes subnets from under running VMs, which keep their addresses.
            if call.is_ovirt() && port.duty.is_none() {
                fork.edit(port.id, |port| port::addresses::strand(port, self.id));
                continue;
            }
            // On a routed network an address is what ties a port to its segment.
            let can_lose_it =
                self.is_automatic() && (self.segment.is_none() || port.fixed_ips.len() > 1);
            if port.is_interface() || !can_lose_it && !port::goes_with_network(port) {
                return Err(Error::conflict(
                    "SubnetInUse",
                    format!(
                        "Unable to complete operation on subnet {}: One or more ports have an IP \
                         allocation from this subnet.",
                        self.id
                    ),
                ));
            }
            fork.edit(port.id, |port| port.fixed_ips.retain(|fixed| fixed.subnet_id != self.id));
            floating_ip::release(fork, port.id);
            port.router().into_iter().try_for_each(|router| router::check(fork, router))?;
        }
        fork.touch(self.network_id);
        fork.remove(self.id);
        routed::tell_peers(fork, self);
        Ok(())
    }
}

/// Every address but the gateway. In oVirt the first is never given out either: a site may have
/// a router there that it has not named.
pub fn default_pools(subnet: &Subnet, is_ovirt: bool) -> Vec<Range> {
    let hosts = Range::hosts(subnet.cidr);
    let spared = subnet.gateway_ip.into_iter().chain(is_ovirt.then_some(hosts.start));
    spared.fold(vec![hosts], |pools, address| {
        pools.iter().flat_map(|pool| pool.without(Range::only(address))).collect()
    })
}

fn check_gateway_unused(model: &Model, subnet: &Subnet) -> Result<()> {
    let mut interfaces = model.ports.with(Facet::Routed, subnet.id);
    match interfaces.find(|port| port.ip_on(subnet.id) == subnet.gateway_ip) {
        Some(port) => Err(Error::conflict(
            "GatewayIpInUse",
            format!("The gateway address is in use by the router's port {}.", port.id),
        )),
        None => Ok(()),
    }
}
