//! Raises Nova's events on the fork, so that an event and its cause commit together.

use super::Port;
use crate::config::Config;
use crate::model::{Event, EventName, Fork, NovaEvent};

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
