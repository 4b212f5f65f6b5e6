//! `router:external`, and which external network is the default.

use super::Network;
use crate::kinds::Port;
use crate::kinds::port::ServiceRole;
use crate::kinds::rbac_policy::{Access, Shareable, sharing};
use crate::model::{Fork, Model};
use crate::rest::{Error, Result};
use crate::types::Id;

pub fn default_network(model: &Model) -> Option<&Network> {
    model.with(Network::BY_IS_DEFAULT, true).next()
}

/// Applies a change to `router:external` or `is_default`. The network must already be on the fork.
pub(super) fn apply_change(fork: &mut Fork, network: &Network, was_external: bool) -> Result<()> {
    let mut defaults = fork.with(Network::BY_IS_DEFAULT, true);
    if let Some(other) = defaults.find(|it| it.id != network.id && network.is_default) {
        let message = format!("A default external network already exists: {}.", other.id);
        return Err(Error::conflict("DefaultExternalNetworkExists", message));
    }
    drop(defaults);
    match (was_external, network.external) {
        (false, true) => {
            sharing::set_public(fork, Shareable::Network, network, Access::External, true);
            Ok(())
        }
        (true, false) => make_internal(fork, network.id),
        _ => Ok(()),
    }
}

/// Makes an external network internal, unless it has gateways or floating IPs.
pub fn make_internal(fork: &mut Fork, id: Id<Network>) -> Result<()> {
    let before = Model::clone(fork);
    let needs_external = |port: &Port| {
        matches!(port.service_role, Some(ServiceRole::Gateway(_) | ServiceRole::Floating(_)))
    };
    if before.ports_of(id).any(needs_external) {
        return Err(Error::conflict(
            "ExternalNetworkInUse",
            format!("Network {id} must stay external: it has gateways or floating IPs."),
        ));
    }
    let policies = before.grants_of(id.uuid()).filter(|policy| policy.access == Access::External);
    policies.for_each(|policy| fork.delete(policy.id));
    fork.edit(id, |network| (network.external, network.is_default) = (false, false));
    Ok(())
}
