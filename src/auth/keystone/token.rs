//! Keystone's description of a validated token.

use serde::Deserialize;

use super::access_rule::AccessRule;
use crate::policy::Caller;
use crate::types::Time;

#[derive(Deserialize)]
pub struct Token {
    expires_at: Time,
    user: Entity,
    project: Option<Entity>,
    #[serde(default)]
    roles: Vec<Role>,
    application_credential: Option<Credential>,
}

#[derive(Deserialize)]
struct Entity {
    id: String,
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

    /// Builds the caller. Roles count only in a project-scoped token, because a domain's
    /// administrator is not the cloud's administrator. Keystone has already added the implied
    /// roles.
    pub fn caller(&self, via_service: bool) -> Caller {
        let roles = self.roles.iter().filter(|_| self.project.is_some());
        Caller {
            user: self.user.id.clone(),
            project: self.project.as_ref().map(|project| project.id.clone()).unwrap_or_default(),
            roles: roles.filter_map(|role| role.name.to_lowercase().parse().ok()).collect(),
            via_service,
            has_access_rules: self.access_rules().is_some(),
        }
    }
}
