//! A port's status, and the event that tells Nova of each change to it.
//!
//! The worker brings facts, never a status. They are judged here, against the port as it is
//! when they commit, so that a late fact about the old host cannot activate a port that moved.

use super::{Observation, Port, ServiceRole, Status, notify};
use crate::config::Config;
use crate::kinds::trunk;
use crate::model::{EventName, Fork};
use crate::types::Id;

pub fn judge(port: &Port, observation: &Observation, config: &Config) -> Status {
    let is_active = match port.service_role {
        _ if port.standard.refusal.is_some() => return Status::Error,
        Some(ServiceRole::Floating(_)) => return Status::NotApplicable,
        Some(ServiceRole::Metadata) => false,
        Some(ServiceRole::Gateway(_)) if !config.dialect.distributes_gateways => {
            observation.up && !observation.claims.is_empty()
        }
        Some(ServiceRole::Interface(_) | ServiceRole::Gateway(_)) => observation.up,
        None if config.dialect.bindings_are_advisory => observation.up,
        // It is wherever its parent is.
        None if port.subport().is_some() => observation.claims.iter().any(|claim| claim.is_ready),
        None => {
            port.binding.is_bound() && (moves_unannounced(port) || is_in_place(port, observation))
        }
    };
    if port.admin_state_up && is_active { Status::Active } else { Status::Down }
}

fn is_in_place(port: &Port, observation: &Observation) -> bool {
    // While two hosts hand a port over, OVN's `up` can flicker though traffic flows.
    let holds = is_changing_hands(port);
    observation
        .claims
        .iter()
        .any(|claim| claim.host == awaited_host(port) && (claim.is_ready || holds))
}

/// Whether it is ACTIVE, and in the middle of a live migration.
pub fn is_changing_hands(port: &Port) -> bool {
    let is_moving = port.binding.migrating_to().is_some() || !port.inactive_bindings.is_empty();
    is_moving && port.status == Status::Active
}

fn awaited_host(port: &Port) -> &str {
    port.binding.migrating_to().unwrap_or(&port.binding.host)
}

/// Whether it is migrating to a host that will have no interface for it until the server is
/// there. Nova still waits for a plug before it moves the server.
fn moves_unannounced(port: &Port) -> bool {
    port.binding.migrating_to().is_some_and(|host| {
        let there = port.inactive_bindings.iter().find(|binding| binding.host == host);
        !there.unwrap_or(&port.binding).plugs_ahead()
    })
}

pub fn observe(fork: &mut Fork, config: &Config, id: Id<Port>, observation: &Observation) {
    if let Some(mut port) = fork.get(id).cloned() {
        let status = judge(&port, observation, config);
        change(&mut port, status, fork, config);
        fork.put(port);
    }
}

/// An update that disables a port, or sends it to another host, makes it DOWN in the same commit.
pub fn settle(port: &mut Port, old: &Port, fork: &mut Fork, config: &Config) {
    trunk::follow_binding(fork, port, old);
    // A migration that is called off leaves the port where it always was.
    let is_called_off =
        port.binding.migrating_to().is_none() && port.binding.host == old.binding.host;
    let is_on_its_way = awaited_host(port) != awaited_host(old) && !is_called_off;
    let is_down = !port.admin_state_up || !port.binding.is_bound();
    match port.service_role {
        _ if port.status == Status::Error => {}
        None if config.dialect.bindings_are_advisory && port.admin_state_up => {}
        None if !is_down && is_on_its_way && moves_unannounced(port) => {
            port.status = Status::Active;
            notify::nova(fork, config, EventName::Plugged, port);
        }
        None if is_down || is_on_its_way => change(port, Status::Down, fork, config),
        Some(ServiceRole::Interface(_) | ServiceRole::Gateway(_)) if !port.admin_state_up => {
            port.status = Status::Down
        }
        _ => {}
    }
}

fn change(port: &mut Port, status: Status, fork: &mut Fork, config: &Config) {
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
}
