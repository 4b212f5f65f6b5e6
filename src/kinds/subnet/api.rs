//! The rules for creating, updating and deleting a subnet.

use ipnet::IpNet;

use super::{Subnet, checks, fields, routed};
use crate::config::Config;
use crate::kinds::bgp;
use crate::kinds::network::{self, metadata};
use crate::kinds::rbac_policy::sharing;
use crate::kinds::{Network, Port, floating_ip, port, router, subnet_pool};
use crate::model::{Fork, Key, Model};
use crate::policy::Policy;
use crate::rest::{
    Call, Collection, Error, Fields, Input, Location, Neighbours, Operation, Resource, Result,
    View, delete_unused, under_own_parents,
};
use crate::types::ip::{self, Family, Range};

pub fn operations() -> Vec<Operation> {
    Collection::<Subnet>::whole().operations()
}

impl Resource for Subnet {
    const POLICY: &Policy = super::policy::POLICY;
    const CAN_BE_PUBLIC: bool = true;
    const PARENT: Option<&str> = Some("network");
    const NEIGHBOURS: Option<Neighbours<Self>> = None;
    const FIRST_REVISION: u32 = 0;

    fn fields() -> &'static Fields<Self> {
        &fields::FIELDS
    }

    fn parent_project<'a>(&'a self, model: &'a Model) -> Option<&'a str> {
        Some(&model.get(self.network_id)?.standard.project)
    }

    fn is_public(&self, view: View<'_>) -> bool {
        view.model.get(self.network_id).is_some_and(|network| network.is_public(view))
    }

    fn is_shared(&self, view: View<'_>) -> bool {
        view.model.get(self.network_id).is_some_and(|network| sharing::is_shared(network, view))
    }

    fn visible_in_other_projects(view: View<'_>) -> Vec<Location<Self>> {
        let shared = view.model.granted(Network::KIND, &view.call.caller.project);
        let shared = shared.map(|network| Location::Under(Subnet::BY_NETWORK, network.into()));
        shared.chain(under_own_parents::<Network, _>(Subnet::BY_NETWORK, view)).collect()
    }

    fn create(mut self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        network::check_open_to(self.network_id, &self.standard.project, call.view(fork))?;
        let family: Family = input.get("ip_version")?.unwrap_or_default();
        if input.given::<IpNet>("cidr")?.is_some() {
            checks::family(family, "cidr", self.cidr, self.cidr.addr())?;
        }
        subnet_pool::choose_prefix(&mut self, family, call.view(fork), input)?;
        if !input.has("gateway_ip") {
            // Neutron's routers hold an IPv6 prefix's own address, the subnet-router anycast.
            let first = Range::hosts(self.cidr).start;
            self.gateway_ip = Some(if family == Family::V4 { first } else { self.cidr.network() });
        }
        if self.allocation_pools.is_empty() {
            self.allocation_pools = default_pools(&self, &call.config);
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
        routed::update_peer_routes(fork, &self);
        port::addresses::add_automatic(fork, &self);
        if let Some(translator) = call.translator {
            translator.assign_addresses(&mut self, input, fork);
        }
        metadata::ensure_ports(fork, &call.config, self.network_id)?;
        router::gateway::add_addresses_on_subnet(fork, &self)
    }

    fn update(mut self, old: &Self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        if input.has("leak_routes") && call.config.plugins.bgp.is_none() {
            return Err(Error::malformed("Unrecognized attribute(s) 'leak_routes'"));
        }
        if self.leaks_routes && !old.leaks_routes {
            bgp::leaks::check(&self, fork, call)?;
        }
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
        metadata::ensure_ports(fork, &call.config, old.network_id)
    }

    fn delete(&self, fork: &mut Fork, _: &Call) -> Result<()> {
        for port in Model::clone(fork).with(Port::BY_SUBNET, self.id) {
            // On a routed network an address is what ties a port to its segment.
            let can_lose_address =
                self.is_automatic() && (self.segment.is_none() || port.fixed_ips.len() > 1);
            if port.is_interface() || !can_lose_address && !port::is_deleted_with_network(port) {
                return Err(self.in_use(Key::of(port.id)));
            }
            fork.edit(port.id, |port| port.fixed_ips.retain(|fixed| fixed.subnet_id != self.id));
            floating_ip::release(fork, port.id);
            port.router().into_iter().try_for_each(|router| router::check(fork, router, &[]))?;
        }
        delete_unused(fork, self)?;
        routed::update_peer_routes(fork, self);
        Ok(())
    }

    fn in_use(&self, _: Key) -> Error {
        let message = format!(
            "Unable to complete operation on subnet {}: One or more ports have an IP allocation \
             from this subnet.",
            self.id
        );
        Error::conflict("SubnetInUse", message)
    }
}

/// The default allocation pools: every host address except the gateway and, in some dialects, the
/// first address.
pub fn default_pools(subnet: &Subnet, config: &Config) -> Vec<Range> {
    let hosts = Range::hosts(subnet.cidr);
    let excluded = subnet
        .gateway_ip
        .into_iter()
        .chain(config.dialect.spares_first_address.then_some(hosts.start));
    excluded.fold(vec![hosts], |pools, address| {
        pools.iter().flat_map(|pool| pool.without(Range::only(address))).collect()
    })
}

fn check_gateway_unused(model: &Model, subnet: &Subnet) -> Result<()> {
    let mut interfaces = model.with(Port::BY_ROUTED_SUBNET, subnet.id);
    match interfaces.find(|port| port.ip_on(subnet.id) == subnet.gateway_ip) {
        Some(port) => Err(Error::conflict(
            "GatewayIpInUse",
            format!("The gateway address is in use by the router's port {}.", port.id),
        )),
        None => Ok(()),
    }
}
