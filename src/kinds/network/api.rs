//! The rules for creating, updating and deleting a network.

use super::{Network, automatic, availability, cascade, external, fields, metadata, provider};
use crate::kinds::bgp;
use crate::kinds::port::{self, ServiceRole};
use crate::kinds::rbac_policy::{Access, Shareable, sharing};
use crate::kinds::router::schedule;
use crate::kinds::{Port, qos_policy, security_group};
use crate::model::{Fork, Key, Model};
use crate::policy::Policy;
use crate::rest::{
    Call, Cascade, Collection, Error, Fields, Input, Location, Neighbours, Operation, Resource,
    Result, View, delete_unused, dns,
};
use crate::types::Id;
use crate::types::ip::Family;

pub fn operations() -> Vec<Operation> {
    let whole = Collection::<Network>::whole().operations();
    [whole, availability::operations(), automatic::operations()].into_iter().flatten().collect()
}

impl Resource for Network {
    const POLICY: &Policy = super::policy::POLICY;
    const CAN_BE_PUBLIC: bool = true;
    const NEIGHBOURS: Option<Neighbours<Self>> = Some(neighbours);
    const CASCADE: Option<Cascade<Self>> = Some(cascade::clear);

    fn fields() -> &'static Fields<Self> {
        &fields::FIELDS
    }

    fn is_public(&self, view: View<'_>) -> bool {
        let project = &view.call.caller.project;
        let is_granted = |access| view.model.is_granted(self.id.uuid(), access, project);
        self.external && is_granted(Access::External) || is_granted(Access::Shared)
    }

    fn visible_in_other_projects(view: View<'_>) -> Vec<Location<Self>> {
        sharing::shared_with_caller(view)
    }

    fn create(mut self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        provider::create(fork, &call.config, &self, input)?;
        bgp::provider::check_new(&self, fork, &call.config)?;
        self.mtu = provider::mtu(&self, fork, &call.config)?;
        self.dns_domain = dns::domain(input)?.unwrap_or_default();
        self.is_default &= self.external;
        self.qos_policy =
            self.qos_policy.or(qos_policy::default_policy(fork, &self.standard.project));
        qos_policy::attachment::check_network(&self, None, call.view(fork))?;
        schedule::complete_hints(&mut self.zone_hints, fork, &call.config)?;
        security_group::ensure_default(fork, call, &self.standard.project);
        fork.put(self.clone());
        sharing::apply(fork, Shareable::Network, &self, input)?;
        external::apply_change(fork, &self, false)?;
        metadata::ensure_ports(fork, &call.config, self.id)
    }

    fn update(mut self, old: &Self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        if self.mtu != old.mtu {
            self.mtu = provider::mtu(&self, fork, &call.config)?;
            fork.subnets_of(self.id).try_for_each(|subnet| check_mtu(&self, subnet.family()))?;
        }
        self.dns_domain = dns::domain(input)?.unwrap_or(self.dns_domain);
        self.is_default &= self.external;
        qos_policy::attachment::check_network(&self, old.qos_policy, call.view(fork))?;
        port::resource_request::follow_network_policy(fork, &self, old.qos_policy)?;
        fork.put(self.clone());
        provider::update(fork, &call.config, &self, input)?;
        external::apply_change(fork, &self, old.external)?;
        metadata::follow_switches(fork, &call.config, self.id)?;
        sharing::apply(fork, Shareable::Network, &self, input).map_err(|_| {
            let message = format!("Network {} must stay shared: others are using it.", self.id);
            Error::conflict("InvalidSharedSetting", message)
        })
    }

    fn delete(&self, fork: &mut Fork, _: &Call) -> Result<()> {
        // A floating IP in use needs a gateway port on this network, and that port blocks the
        // delete.
        let is_deleted_too = |port: &Port| {
            port::is_deleted_with_network(port) && port.trunking.is_none()
                || matches!(port.service_role, Some(ServiceRole::Floating(_)))
        };
        let before = Model::clone(fork);
        if let Some(port) = before.ports_of(self.id).find(|port| !is_deleted_too(port)) {
            return Err(self.in_use(Key::of(port.id)));
        }
        before.ports_of(self.id).for_each(|port| fork.delete(port.id));
        delete_unused(fork, self)
    }

    fn in_use(&self, port: Key) -> Error {
        let message = format!(
            "Unable to complete operation on network {}. There are one or more ports still in \
             use on the network, such as {}.",
            self.id, port.uuid
        );
        Error::conflict("NetworkInUse", message)
    }
}

/// Refuses a port or a subnet of `project` on another project's network that is not shared, such as
/// an external network. The rules alone would not: Neutron's old default for `create_port` allows
/// everyone, and relied on a check like this one.
pub fn check_open_to(id: Id<Network>, project: &str, view: View<'_>) -> Result<()> {
    let network = view.get(id)?;
    if [project, &view.call.caller.project].contains(&network.standard.project.as_str())
        || view.call.caller.acts_for_others()
        || sharing::is_shared(network, view)
    {
        return Ok(());
    }
    let message = format!("Network {id} belongs to another project, and is not shared.");
    Err(Error::new(403, "PolicyNotAuthorized", message))
}

/// Refuses an MTU too small for a subnet of `family`.
pub fn check_mtu(network: &Network, family: Family) -> Result<()> {
    let least = if family == Family::V4 { 68 } else { 1280 };
    if network.mtu >= least {
        return Ok(());
    }
    Err(Error::conflict(
        "NetworkMTUSubnetConflict",
        format!("MTU of {} is not valid, subnet requires a minimum of {least}", network.id),
    ))
}

/// The other resources that show a change to a network. Subnets show whether the network is
/// external. Ports and their routers show the network's QoS policy.
fn neighbours(network: &Network, other: Option<&Network>, model: &Model) -> Vec<Key> {
    let mut keys = Vec::new();
    if other.is_some_and(|other| other.external != network.external) {
        keys.extend(model.subnets_of(network.id).map(|subnet| Key::of(subnet.id)));
    }
    if other.is_some_and(|other| other.qos_policy != network.qos_policy) {
        for port in model.ports_of(network.id) {
            keys.push(Key::of(port.id));
            keys.extend(port.router().map(Key::of));
        }
    }
    keys
}
