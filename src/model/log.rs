use serde::{Deserialize, Serialize};

use super::{Facet, Indexed, Model, Port, SecurityGroup, Standard};
use crate::types::{Id, Scalar, words};

/// Asks the hosts to log the packets that some security groups decide on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LogResource {
    pub id: Id<LogResource>,
    pub standard: Standard,
    pub name: String,
    pub enabled: bool,
    pub event: LogEvent,
    pub group: Option<Id<SecurityGroup>>,
    /// With no group, it stands for the groups of this port.
    pub port: Option<Id<Port>>,
    /// With neither, it stands for every project's groups, and not only for its own.
    pub is_cloud_wide: bool,
}

words! {
    pub enum LogEvent {
        All = "ALL",
        Accept = "ACCEPT",
        Drop = "DROP",
    }
}

impl LogResource {
    pub fn records(&self, event: LogEvent) -> bool {
        self.enabled && [LogEvent::All, event].contains(&self.event)
    }

    pub fn covers(&self, group: &SecurityGroup, model: &Model) -> bool {
        match (self.group, self.port) {
            (Some(id), _) => id == group.id,
            (_, Some(id)) => model.get(id).is_some_and(|port| port.groups().any(|g| g == group.id)),
            _ => self.is_cloud_wide || self.standard.project == group.standard.project,
        }
    }
}

impl Model {
    /// The logs that cover a group. Those that name it come first.
    pub fn logs_of<'a>(
        &'a self,
        group: &'a SecurityGroup,
    ) -> impl Iterator<Item = &'a LogResource> {
        let named = |value: Scalar<'static>| self.logs.with(Facet::Group, value);
        named(group.id.into()).chain(named(Scalar::Null).filter(|log| log.covers(group, self)))
    }
}

impl Indexed for LogResource {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        vec![(Facet::Group, self.group.into()), (Facet::Port, self.port.into())]
    }
}
