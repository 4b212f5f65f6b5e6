//! Packet logs. ovn-controller writes the packets to its own log, on the guest's host.

use std::sync::LazyLock;

use uuid::Uuid;

use super::common::standard::{self, Has};
use super::common::{Call, Error, Field, Fields, Input, Resource, Result, Shape};
use crate::model::{Facet, Fork, LogEvent, LogResource, Model, Role};

pub const RESOURCE_TYPE: &str = "security_group";

type F = Field<LogResource>;

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<LogResource>> = LazyLock::new(|| standard::with(Has::all() - Has::TAGS, [
    F::new("name", Shape::TEXT, "Any text. It need not be unique.",
        |log, _| (&log.name).into())
        .writable()
        .store(|log, name| log.name = name),
    F::new("resource_type", Shape::TEXT, "Always `security_group`.",
        |_, _| RESOURCE_TYPE.into())
        .required(),
    F::new("resource_id", Shape::Id.or_null(), "The group to log. With no target either, all are logged.",
        |log, _| log.group.into())
        .creatable().indexed(Facet::Group)
        .store(|log, group| log.group = group),
    F::new("target_id", Shape::Id.or_null(), "A port whose groups to log, for all of their ports.",
        |log, _| log.port.into())
        .creatable().indexed(Facet::Port)
        .store(|log, port| log.port = port),
    F::new("event", Shape::Choice(LogEvent::WORDS), "Which packets to log.",
        |log, _| log.event.into())
        .creatable().default("ALL")
        .store(|log, event| log.event = event),
    F::new("enabled", Shape::Bool, "Whether it logs now.",
        |log, _| log.enabled.into())
        .writable().default(true)
        .store(|log, enabled| log.enabled = enabled),
]));

impl Resource for LogResource {
    const FIRST_REVISION: u32 = 0;

    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn create(mut self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        if input.get::<String>("resource_type")?.as_deref() != Some(RESOURCE_TYPE) {
            let message = format!("Only a {RESOURCE_TYPE} can be logged.");
            return Err(Error::unfit("InvalidLogResourceType", message));
        }
        let view = call.view(fork);
        let retype = |kind| move |error: Error| Error::missing(kind, error.message);
        let group = self.group.map(|id| view.get(id)).transpose();
        let group = group.map_err(retype("ResourceNotFound"))?;
        let port = self.port.map(|id| view.get(id)).transpose();
        if let Some((port, group)) = port.map_err(retype("TargetResourceNotFound"))?.zip(group)
            && port.groups().all(|own| own != group.id)
        {
            let message = format!("Port {} is not in security group {}.", port.id, group.id);
            return Err(Error::unfit("InvalidResourceConstraint", message));
        }
        self.by_admin = call.caller.has(Role::Admin);
        fork.put(self);
        Ok(())
    }
}

/// Removes the logs of a group or a port that is going.
pub fn forget(fork: &mut Fork, facet: Facet, id: Uuid) {
    Model::clone(fork).logs.with(facet, id).for_each(|log| fork.remove(log.id));
}
