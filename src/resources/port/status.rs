//! A port's status, and the event that tells Nova of each change to it.
//!
//! The worker brings facts, never a status. They are judged here, against the port as it is
//! when they commit, so that a late fact about the old host cannot activate a port that moved.

use crate::config::Config;
use crate::model::{EventName, Facts, Fork, Port, Status};
use crate::resources::notify;
use crate::types::Id;

pub fn judge(port: &Port, facts: &Facts) -> Status {
    let is_in_place = port.binding.is_bound() && facts.host.as_ref() == Some(&port.binding.host);
    if port.admin_state_up && facts.up && is_in_place { Status::Active } else { Status::Down }
}

pub fn observe(fork: &mut Fork, config: &Config, id: Id<Port>, facts: &Facts) {
    if let Some(mut port) = fork.get(id).cloned() {
        let status = judge(&port, facts);
        change(&mut port, status, fork, config);
        fork.put(port);
    }
}

/// An update that disables or moves a port makes it DOWN in the same commit.
pub(super) fn settle(port: &mut Port, old: &Port, fork: &mut Fork, config: &Config) {
    if !port.admin_state_up || !port.binding.is_bound() || port.binding.host != old.binding.host {
        change(port, Status::Down, fork, config);
    }
}

fn change(port: &mut Port, status: Status, fork: &mut Fork, config: &Config) {
    if port.status != status {
        port.status = status;
        let name = if status == Status::Active { EventName::Plugged } else { EventName::Unplugged };
        notify::nova(fork, config, name, port);
    }
}
