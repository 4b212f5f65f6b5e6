//! Networks.

mod fields;
pub mod metadata;
mod segment;

use super::common::{Call, Error, Fields, Input, Resource, Result};
use super::{dns, port, security_group};
use crate::model::{Duty, Facet, Fork, Model, Network, Port};
use crate::policy::Ownership;
use crate::types::ip::Family;

impl Resource for Network {
    fn fields() -> &'static Fields<Self> {
        &fields::FIELDS
    }

    fn ownership<'a>(&'a self, _: &'a Model) -> Ownership<'a> {
        let public = self.shared || self.external;
        Ownership { project: &self.standard.project, public, ..Ownership::default() }
    }

    fn create(mut self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        self.segment = segment::create(fork, &call.config, input)?;
        self.mtu = segment::mtu(&self, &call.config)?;
        self.dns_domain = dns::domain(input)?.unwrap_or_default();
        security_group::ensure_default(fork, &call.config, &self.standard.project);
        let id = self.id;
        fork.put(self);
        metadata::provide(fork, &call.config, id)
    }

    fn update(mut self, old: &Self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        self.segment = segment::update(fork, &call.config, &old.segment, input)?;
        if self.mtu != old.mtu {
            self.mtu = segment::mtu(&self, &call.config)?;
            fork.subnets_of(self.id).try_for_each(|subnet| check_mtu(&self, subnet.family()))?;
        }
        self.dns_domain = dns::domain(input)?.unwrap_or(self.dns_domain);
        let leads_out =
            |port: &Port| matches!(port.duty, Some(Duty::Gateway(_) | Duty::Floating(_)));
        if old.external && !self.external && fork.ports_of(self.id).any(leads_out) {
            return Err(Error::conflict(
                "ExternalNetworkInUse",
                format!("Network {} must stay external: it has gateways or floating IPs.", self.id),
            ));
        }
        if old.shared && !self.shared && is_used_by_others(fork, &self) {
            return Err(Error::conflict(
                "InvalidSharedSetting",
                format!("Network {} must stay shared: other projects are using it.", self.id),
            ));
        }
        fork.put(self);
        Ok(())
    }

    fn delete(&self, fork: &mut Fork, _: &Call) -> Result<()> {
        // Floating IPs that are in use have a gateway here, which keeps the network.
        let goes = |port: &Port| {
            port::goes_with_network(port) || matches!(port.duty, Some(Duty::Floating(_)))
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
        fork.remove(self.id);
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

fn is_used_by_others(model: &Model, network: &Network) -> bool {
    let ports =
        model.ports_of(network.id).filter(|port| port.is_interface() || !port.is_infrastructure());
    let subnets = model.subnets_of(network.id).map(|subnet| &subnet.standard);
    let mut users = ports.map(|port| &port.standard).chain(subnets);
    users.any(|user| user.project != network.standard.project)
}
