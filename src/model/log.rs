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
    /// Only an administrator's covers the groups of other projects.
    pub by_admin: bool,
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
        let is_named = match (self.group, self.port) {
            (Some(id), _) => id == group.id,
            (_, Some(id)) => model.get(id).is_some_and(|port| port.groups().any(|g| g == group.id)),
            _ => true,
        };
        is_named && (self.by_admin || self.standard.project == group.standard.project)
    }

    /// Whether it covers every group, and what no group allows.
    pub fn is_cloud_wide(&self) -> bool {
        self.by_admin && self.group.is_none() && self.port.is_none()
    }
}

impl Model {
    /// The logs that cover a group. Those that name it come first.
    pub fn logs_of<'a>(
        &'a self,
        group: &'a SecurityGroup,
    ) -> impl Iterator<Item = &'a LogResource> {
        let scopes = [Scalar::from(&group.standard.project), Scalar::Null];
        let general = scopes.into_iter().flat_map(|scope| self.logs.with(Facet::Default, scope));
        self.logs.with(Facet::Group, group.id).chain(general).filter(|log| log.covers(group, self))
    }

    pub fn groups_logged_by(&self, log: &LogResource) -> Vec<&SecurityGroup> {
        let groups = &self.security_groups;
        let mut found: Vec<_> = match (log.group, log.port.and_then(|id| self.get(id))) {
            (Some(id), _) => groups.get(id).into_iter().collect(),
            (_, Some(port)) => port.groups().filter_map(|id| groups.get(id)).collect(),
            _ if log.by_admin => groups.iter().collect(),
            _ => groups.with(Facet::Project, &log.standard.project).collect(),
        };
        found.retain(|group| log.covers(group, self));
        found
    }
}

impl Indexed for LogResource {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        let scope = Some(&self.standard.project).filter(|_| !self.by_admin);
        let mut facets = vec![(Facet::Group, self.group.into()), (Facet::Port, self.port.into())];
        facets.extend(self.group.is_none().then(|| (Facet::Default, scope.into())));
        facets
    }
}
