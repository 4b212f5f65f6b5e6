//! A port's status, and the events that tell Nova of each change of status.
//!
//! The worker reports an [`Observation`] of OVN, never a status. The status is computed here, from
//! the port as it is at the commit, so that a late observation of the old host cannot activate a
//! port that has moved.

use super::{Observation, Port, ServiceRole, Status, VnicType, notify};
use crate::config::Config;
use crate::kinds::trunk;
use crate::model::{EventName, Fork, Model};
use crate::types::{Id, Word};

/// The status that a port should have, given what OVN reports of it.
pub fn from_observation(port: &Port, observation: &Observation, config: &Config) -> Status {
    let is_active = match port.service_role {
        _ if port.standard.refusal.is_some() => return Status::Error,
        Some(ServiceRole::Floating(_)) => return Status::NotApplicable,
        Some(ServiceRole::Metadata) => false,
        Some(ServiceRole::Gateway(_)) if !config.dialect.distributes_gateways => {
            observation.up && !observation.claims.is_empty()
        }
        Some(ServiceRole::Interface(_) | ServiceRole::Gateway(_)) => observation.up,
        None if config.dialect.bindings_are_advisory => observation.up,
        // OVN cannot see whether the device behind an external port is there.
        None if port.is_external() => port.binding.is_bound(),
        // A SmartNIC's chassis has another name than the host that the port is bound to.
        None if port.binding.vnic_type == VnicType::RemoteManaged => {
            port.binding.is_bound() && observation.claims.iter().any(|claim| claim.is_ready)
        }
        // A subport is on whichever host its parent is on.
        None if port.subport().is_some() => observation.claims.iter().any(|claim| claim.is_ready),
        None => {
            port.binding.is_bound()
                && (is_plugged_only_after_migration(port)
                    || is_ready_on_awaited_host(port, observation))
        }
    };
    if port.admin_state_up && is_active { Status::Active } else { Status::Down }
}

fn is_ready_on_awaited_host(port: &Port, observation: &Observation) -> bool {
    // While two hosts hand a port over, OVN's `up` can flicker though traffic flows.
    let stays_active = is_live_migrating(port);
    observation
        .claims
        .iter()
        .any(|claim| claim.host == awaited_host(port) && (claim.is_ready || stays_active))
}

/// Whether the port is ACTIVE and in the middle of a live migration.
pub fn is_live_migrating(port: &Port) -> bool {
    let is_moving = port.binding.migrating_to().is_some() || !port.inactive_bindings.is_empty();
    is_moving && port.status == Status::Active
}

fn awaited_host(port: &Port) -> &str {
    port.binding.migrating_to().unwrap_or(&port.binding.host)
}

/// Whether the port is migrating to a host that will have no interface for it until the server
/// arrives. Nova still waits for a plug event before it moves the server.
fn is_plugged_only_after_migration(port: &Port) -> bool {
    port.binding.migrating_to().is_some_and(|host| {
        let target = port.inactive_bindings.iter().find(|binding| binding.host == host);
        !target.unwrap_or(&port.binding).is_plugged_before_migration()
    })
}

/// The host that a virtual port is on, given what OVN reports of it.
pub fn virtual_host<'a>(
    port: &Port,
    observation: &'a Observation,
    model: &Model,
) -> Option<&'a str> {
    let claim = observation.claims.first()?;
    model.virtual_parents(port).map(|_| claim.host.as_str())
}

pub fn observe(fork: &mut Fork, config: &Config, id: Id<Port>, observation: &Observation) {
    if let Some(mut port) = fork.get(id).cloned() {
        let status = from_observation(&port, observation, config);
        set_status(&mut port, status, fork, config);
        port.virtual_host = virtual_host(&port, observation, fork).map(Into::into);
        fork.put(port);
    }
}

/// Adjusts a port's status after an update. An update that disables the port, or sends it to
/// another host, makes the port DOWN in the same commit.
pub fn after_update(port: &mut Port, old: &Port, fork: &mut Fork, config: &Config) {
    trunk::follow_binding(fork, port, old);
    // A cancelled migration leaves the port on its original host.
    let is_cancelled =
        port.binding.migrating_to().is_none() && port.binding.host == old.binding.host;
    let is_moving = awaited_host(port) != awaited_host(old) && !is_cancelled;
    let is_down = !port.admin_state_up || !port.binding.is_bound();
    match port.service_role {
        _ if port.status == Status::Error => {}
        None if config.dialect.bindings_are_advisory && port.admin_state_up => {}
        None if !is_down && is_moving && is_plugged_only_after_migration(port) => {
            port.status = Status::Active;
            notify::nova(fork, config, EventName::Plugged, port);
        }
        None if is_down || is_moving => set_status(port, Status::Down, fork, config),
        Some(ServiceRole::Interface(_) | ServiceRole::Gateway(_)) if !port.admin_state_up => {
            port.status = Status::Down
        }
        _ => {}
    }
}

fn set_status(port: &mut Port, status: Status, fork: &mut Fork, config: &Config) {
    let name = match (std::mem::replace(&mut port.status, status), status) {
        (old, new) if old == new => return,
        (_, Status::Active) => {
            port.trunk().into_iter().for_each(|id| fork.edit(id, |trunk| trunk.is_down = false));
            EventName::Plugged
        }
        (Status::Active, _) => EventName::Unplugged,
        // A server that waits for this port would wait in vain.
        (_, Status::Error) => EventName::Failed,
        _ => return,
    };
    notify::nova(fork, config, name, port);
    let name =
        if name == EventName::Unplugged { "network.unbind_port" } else { "network.bind_port" };
    notify::ironic(fork, config, name, status.word(), port);
}
