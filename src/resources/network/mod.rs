//! Networks.

pub mod automatic;
mod availability;
mod cascade;
pub mod external;
mod fields;
pub mod metadata;
pub mod provider;

use super::common::{
    Call, Cascade, Collection, Error, Fields, Input, Operation, Resource, Result, View,
};
use super::router::schedule;
use super::{dns, port, qos, security_group, sharing};
use crate::model::{Access, Duty, Facet, Fork, Model, Network, Port, Shareable};
use crate::policy::Ownership;
use crate::types::ip::Family;

pub fn operations() -> Vec<Operation> {
    let whole = Collection::<Network>::whole().operations();
    [whole, availability::operations(), automatic::operations()].into_iter().flatten().collect()
}

impl Resource for Network {
    const CASCADE: Option<Cascade<Self>> = Some(cascade::clear);

    fn fields() -> &'static Fields<Self> {
        &fields::FIELDS
    }

    fn ownership<'a>(&'a self, view: View<'a>) -> Ownership<'a> {
        let (project, caller) = (&self.standard.project, &view.call.caller.project);
        let is_granted = |access| view.model.is_granted(self.id.uuid(), access, caller);
        let public = self.external && is_granted(Access::External) || is_granted(Access::Shared);
        Ownership { project, public, ..Ownership::default() }
    }

    fn create(mut self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        provider::create(fork, &call.config, &self, input)?;
        self.mtu = provider::mtu(&self, fork, &call.config)?;
        self.dns_domain = dns::domain(input)?.unwrap_or_default();
        self.is_default &= self.external;
        self.qos_policy = self.qos_policy.or(qos::default_policy(fork, &self.standard.project));
        qos::attachment::check_network(&self, None, call.view(fork))?;
        schedule::check_hints(fork, &self.zone_hints)?;
        security_group::ensure_default(fork, &call.config, &self.standard.project);
        fork.put(self.clone());
        sharing::apply(fork, Shareable::Network, &self, input)?;
        external::settle(fork, &self, false)?;
        metadata::provide(fork, &call.config, self.id)
    }

    fn update(mut self, old: &Self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        if self.mtu != old.mtu {
            self.mtu = provider::mtu(&self, fork, &call.config)?;
            fork.subnets_of(self.id).try_for_each(|subnet| check_mtu(&self, subnet.family()))?;
        }
        self.dns_domain = dns::domain(input)?.unwrap_or(self.dns_domain);
        self.is_default &= self.external;
        qos::attachment::check_network(&self, old.qos_policy, call.view(fork))?;
        fork.put(self.clone());
        provider::update(fork, &call.config, &self, input)?;
        external::settle(fork, &self, old.external)?;
        sharing::apply(fork, Shareable::Network, &self, input).map_err(|_| {
            let message = format!("Network {} must stay shared: others are using it.", self.id);
            Error::conflict("InvalidSharedSetting", message)
        })
    }

    fn delete(&self, fork: &mut Fork, _: &Call) -> Result<()> {
        // Floating IPs that are in use have a gateway here, which keeps the network.
        let goes = |port: &Port| {
            port::goes_with_network(port) && port.trunking.is_none()
                || matches!(port.duty, Some(Duty::Floating(_)))
        };
        if let Some(port) = fork.ports_of(self.id).find(|port| !goes(port)) {
            return Err(Error::conflict(
                "NetworkInUse",
                format!(
                    "Unable to complete operation on network {}. There are one or more ports \
                     still in use on the network, such as {}.",
                    self.id, port.id
                ),
            ));
        }
        let before = Model::clone(fork);
        before
            .floatingips
            .with(Facet::Network, self.id)
            .for_each(|floating| fork.remove(floating.id));
        before.ports_of(self.id).for_each(|port| port::remove(fork, port.id));
        before.subnets_of(self.id).for_each(|subnet| fork.remove(subnet.id));
        before.segments_of(self.id).iter().for_each(|segment| fork.remove(segment.id));
        sharing::remove(fork, self);
        Ok(())
    }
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
