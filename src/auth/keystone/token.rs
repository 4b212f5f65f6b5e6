//! Keystone's description of a validated token.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::access_rule::AccessRule;
use crate::policy::{self, Identity};
use crate::types::Time;

#[derive(Deserialize)]
pub struct Token {
    expires_at: Time,
    user: Entity,
    project: Option<Entity>,
    domain: Option<Entity>,
    system: Option<IgnoredAny>,
    is_admin_project: Option<bool>,
    #[serde(default)]
    roles: Vec<Role>,
    application_credential: Option<Credential>,
}

#[derive(Deserialize)]
struct Entity {
    id: String,
    name: Option<String>,
    domain: Option<Box<Entity>>,
}

#[derive(Deserialize)]
struct Role {
    name: String,
}

#[derive(Deserialize)]
struct Credential {
    access_rules: Option<Vec<AccessRule>>,
}

impl Token {
    pub fn has_expired(&self) -> bool {
        self.expires_at <= Time::now()
    }

    pub fn has_any_role(&self, names: &[String]) -> bool {
        self.roles.iter().any(|role| names.iter().any(|name| name.eq_ignore_ascii_case(&role.name)))
    }

    fn access_rules(&self) -> Option<&[AccessRule]> {
        self.application_credential.as_ref()?.access_rules.as_deref()
    }

    /// Whether the token's access rules, if it has any, allow a request.
    pub fn permits(&self, service: &str, method: &str, path: &str) -> bool {
        let rules = self.access_rules();
        rules.is_none_or(|rules| rules.iter().any(|rule| rule.permits(service, method, path)))
    }

    /// Keystone has already added the implied roles.
    pub fn identity(&self) -> Identity {
        use policy::Credential::*;
        let project = self.project.as_ref();
        let domain = |entity: &Entity| Some(entity.domain.as_ref()?.id.clone());
        let details = [
            (UserName, self.user.name.clone()),
            (UserDomainId, domain(&self.user)),
            (ProjectName, project.and_then(|project| project.name.clone())),
            (ProjectDomainId, project.and_then(domain)),
            (DomainId, self.domain.as_ref().map(|domain| domain.id.clone())),
            (SystemScope, self.system.map(|_| "all".into())),
            (IsAdminProject, (self.is_admin_project == Some(false)).then(|| "False".into())),
        ];
        Identity {
            user: self.user.id.clone(),
            project: project.map(|project| project.id.clone()).unwrap_or_default(),
            roles: self.roles.iter().map(|role| role.name.as_str().into()).collect(),
            details: details.into_iter().filter_map(|(name, it)| Some((name, it?))).collect(),
            has_access_rules: self.access_rules().is_some(),
            ..Identity::default()
        }
    }
}
