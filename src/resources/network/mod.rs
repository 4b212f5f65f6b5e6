//! Networks.

mod fields;
mod segment;

use super::common::{Call, Error, Fields, Input, Resource, Result};
use super::port;
use crate::model::{Fork, Model, Network};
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
        self.segment = segment::create(fork, &call.config.networks, input)?;
        self.mtu = segment::mtu(&self, &call.config.networks)?;
        fork.put(self);
        Ok(())
    }

    fn update(mut self, old: &Self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        self.segment = segment::update(fork, &old.segment, input)?;
        if self.mtu != old.mtu {
            self.mtu = segment::mtu(&self, &call.config.networks)?;
            fork.subnets_of(self.id).try_for_each(|subnet| check_mtu(&self, subnet.family()))?;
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
        if let Some(port) = fork.ports_of(self.id).find(|port| !port::goes_with_network(port)) {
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
        before.ports_of(self.id).for_each(|port| fork.remove(port.id));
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
    let ports = model.ports_of(network.id).filter(|port| !port.is_infrastructure());
    let subnets = model.subnets_of(network.id).map(|subnet| &subnet.standard);
    let mut users = ports.map(|port| &port.standard).chain(subnets);
    users.any(|user| user.project != network.standard.project)
}
