//! The stored record of a packet log, and its indexes.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use crate::kinds::{Port, SecurityGroup};
use crate::model::{Model, OnDelete, Record, Reference, Standard, indexes};
use crate::types::{Id, Scalar, Word};

/// A packet log: a request that hosts log the packets which some security groups accept or drop.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LogResource {
    pub id: Id<LogResource>,
    pub standard: Standard,
    pub name: String,
    pub enabled: bool,
    pub event: LogEvent,
    pub group: Option<Id<SecurityGroup>>,
    /// A port whose security groups are logged, if `group` is not set.
    pub port: Option<Id<Port>>,
    /// Whether an administrator created the log. Only such a log covers other projects' groups.
    pub by_admin: bool,
}

impl Record for LogResource {
    const NAME: &str = "log";
    const PLURAL: &str = "logs";

    fn label(&self) -> Cow<'_, str> {
        Cow::from(&self.name)
    }
}

indexes!(LogResource {
    BY_GROUP: |log| [log.group]
        => refers_to(Reference::to::<SecurityGroup>(OnDelete::Cascade));
    BY_PORT: |log| [log.port]
        => refers_to(Reference::to::<Port>(OnDelete::Cascade));
    /// For a log that names no group: the project whose groups it covers, or null for all.
    BY_SCOPE: |log| log.group.is_none().then(|| (!log.by_admin).then_some(&log.standard.project));
});

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumString, IntoStaticStr, VariantNames, SerializeDisplay, DeserializeFromStr)]
#[strum(serialize_all = "UPPERCASE")]
pub enum LogEvent {
    #[default]
    All,
    Accept,
    Drop,
}

impl Word for LogEvent {}

impl LogResource {
    pub fn records(&self, event: LogEvent) -> bool {
        self.enabled && [LogEvent::All, event].contains(&self.event)
    }

    pub fn covers(&self, group: &SecurityGroup, model: &Model) -> bool {
        let is_named = match (self.group, self.port) {
            (Some(id), _) => id == group.id,
            (_, Some(id)) => model.get(id).is_some_and(|port| port.groups().any(|g| g == group.id)),
            _ => true,
        };
        is_named && (self.by_admin || self.standard.project == group.standard.project)
    }

    /// Whether the log covers every group, and also the packets that no group allows.
    pub fn is_cloud_wide(&self) -> bool {
        self.by_admin && self.group.is_none() && self.port.is_none()
    }
}

impl Model {
    /// The logs that cover a group. Logs that name the group come first.
    pub fn logs_of<'a>(
        &'a self,
        group: &'a SecurityGroup,
    ) -> impl Iterator<Item = &'a LogResource> {
        let scopes = [Scalar::from(&group.standard.project), Scalar::Null];
        let general = scopes.into_iter().flat_map(|scope| self.with(LogResource::BY_SCOPE, scope));
        self.with(LogResource::BY_GROUP, group.id)
            .chain(general)
            .filter(|log| log.covers(group, self))
    }

    pub fn groups_logged_by(&self, log: &LogResource) -> Vec<&SecurityGroup> {
        let mut found: Vec<_> = match (log.group, log.port.and_then(|id| self.get(id))) {
            (Some(id), _) => self.get(id).into_iter().collect(),
            (_, Some(port)) => port.groups().filter_map(|id| self.get(id)).collect(),
            _ if log.by_admin => self.all().collect(),
            _ => self.of_project(&log.standard.project).collect(),
        };
        found.retain(|group| log.covers(group, self));
        found
    }
}
