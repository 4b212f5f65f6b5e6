//! Raises Nova's and Ironic's events on the fork, so that an event and its cause commit together.

use super::{Port, VnicType};
use crate::config::Config;
use crate::model::{Event, EventName, Fork, IronicEvent, NovaEvent};

pub fn nova(fork: &mut Fork, config: &Config, name: EventName, port: &Port) {
    let is_wanted = config.nova.as_ref().is_some_and(|nova| match name {
        EventName::Plugged | EventName::Failed | EventName::Unplugged => nova.on_status_changes,
        EventName::Changed | EventName::Deleted => nova.on_data_changes,
    });
    if let Some(server) = port.server().filter(|_| is_wanted) {
        let (request, raised_at) = (fork.request.or(port.standard.request), Some(fork.now()));
        let (port, project) = (port.id.uuid(), port.standard.project.clone());
        fork.raise(Event::Nova(NovaEvent { name, server, port, project, request, raised_at }));
    }
}

/// Tells Ironic what has become of a bare-metal port.
pub fn ironic(fork: &mut Fork, config: &Config, name: &str, status: &str, port: &Port) {
    if config.ironic.is_some() && port.binding.vnic_type == VnicType::Baremetal {
        fork.raise(Event::Ironic(IronicEvent {
            name: name.into(),
            port: port.id.uuid(),
            project: port.standard.project.clone(),
            mac: port.mac,
            status: status.into(),
            device_id: port.device_id.clone(),
            host: port.binding.host.clone(),
            raised_at: fork.now(),
        }));
    }
}
