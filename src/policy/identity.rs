//! What a request's tokens say about who sends it.

use std::collections::{BTreeMap, BTreeSet};

use strum::EnumString;

use super::Role;

/// The authenticated user behind a request.
#[derive(Clone, Debug, Default)]
pub struct Identity {
    pub user: String,
    /// Empty for a token with no project.
    pub project: String,
    /// The token's roles, together with the roles that they imply.
    pub roles: BTreeSet<Role>,
    /// The roles of the token that a service, such as Nova, sent along with the user's.
    pub service_roles: BTreeSet<Role>,
    /// The token's names and domains, which only a site's own rules ask about.
    pub details: BTreeMap<Credential, String>,
    /// Whether Keystone access rules limit the token to some paths.
    pub has_access_rules: bool,
}

/// What a rule can ask about the caller, as `user_id` does in `user_id:%(description)s`. The second
/// names are those of older releases of Neutron.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Credential {
    #[strum(serialize = "user_id", serialize = "user")]
    UserId,
    UserName,
    #[strum(serialize = "user_domain_id", serialize = "user_domain")]
    UserDomainId,
    #[strum(serialize = "project_id", serialize = "tenant_id", serialize = "tenant")]
    ProjectId,
    #[strum(serialize = "project_name", serialize = "tenant_name")]
    ProjectName,
    #[strum(serialize = "project_domain_id", serialize = "project_domain")]
    ProjectDomainId,
    #[strum(serialize = "domain_id", serialize = "domain")]
    DomainId,
    #[strum(serialize = "system_scope", serialize = "system")]
    SystemScope,
    IsAdminProject,
    ServiceUserId,
    ServiceUserDomainId,
    ServiceProjectId,
    ServiceProjectDomainId,
    #[strum(serialize = "roles", serialize = "role")]
    Roles,
    ServiceRoles,
    IsAdmin,
    HasGlobalAccess,
    CanSetProjectId,
}

impl Credential {
    /// Whether the value is one of an identity's [`Identity::details`].
    pub fn is_detail(self) -> bool {
        use Credential::*;
        !matches!(
            self,
            UserId | ProjectId | Roles | ServiceRoles | IsAdmin | HasGlobalAccess | CanSetProjectId
        )
    }
}

impl Identity {
    /// A user with each of Keystone's default roles. Under `noauth`, every request has this user.
    pub fn administrator() -> Self {
        Self {
            user: "noauth".into(),
            project: "0".repeat(32),
            roles: Role::DEFAULTS.into(),
            ..Self::default()
        }
    }

    /// Adds what a service's token says, which came along with the user's token.
    pub fn accompanied_by(mut self, mut service: Self) -> Self {
        let details = [
            (Credential::ServiceUserId, Some(service.user)),
            (Credential::ServiceProjectId, Some(service.project)),
            (Credential::ServiceUserDomainId, service.details.remove(&Credential::UserDomainId)),
            (
                Credential::ServiceProjectDomainId,
                service.details.remove(&Credential::ProjectDomainId),
            ),
        ];
        self.details.extend(details.into_iter().filter_map(|(name, value)| Some((name, value?))));
        Self { service_roles: service.roles, ..self }
    }

    pub fn user_name(&self) -> Option<&str> {
        self.details.get(&Credential::UserName).map(String::as_str)
    }

    pub fn project_name(&self) -> Option<&str> {
        self.details.get(&Credential::ProjectName).map(String::as_str)
    }

    /// Whether the user is a service, whose token may go along with another user's.
    pub fn is_service(&self) -> bool {
        self.roles.contains(&Role::Service)
    }
}
