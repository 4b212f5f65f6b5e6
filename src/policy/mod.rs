//! Authorisation. Each kind states its own [`Policy`], and this module checks callers against it.

mod role;
mod rules;

use std::collections::BTreeSet;

use bitflags::bitflags;

pub use role::Role;
pub(crate) use rules::policy;
pub use rules::{Action, Policy, Rule};

/// The authenticated user behind a request.
#[derive(Clone, Debug, Default)]
pub struct Caller {
    pub user: String,
    /// Empty for a token with no project.
    pub project: String,
    /// The token's roles, together with the roles that they imply.
    pub roles: BTreeSet<Role>,
    /// Whether a service, such as Nova, sent its own token along with the user's.
    pub via_service: bool,
    /// Whether Keystone access rules limit the caller's token to some paths.
    pub has_access_rules: bool,
}

/// Who owns a resource, and whether the resource is shared with the caller.
#[derive(Clone, Copy, Default)]
pub struct Ownership<'a> {
    pub project: &'a str,
    /// The project that owns the resource's parent, such as a port's network.
    pub parent: &'a str,
    /// Whether the resource is shared, so that the caller's project may see it.
    pub public: bool,
    /// Whether the caller's project may add resources to the parent.
    pub parent_shared: bool,
}

bitflags! {
    /// What a caller can be in relation to one resource. A rule lists the personas that suffice.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Personas: u16 {
        const ANYONE = 1 << 0;
        const ADMIN = 1 << 1;
        const SERVICE = 1 << 2;
        const MEMBER = 1 << 3;
        const READER = 1 << 4;
        const PARENT_MANAGER = 1 << 5;
        const PARENT_MEMBER = 1 << 6;
        const PARENT_READER = 1 << 7;
        /// Anyone, if the resource is public.
        const PUBLIC = 1 << 8;
        /// A member of any project, if the parent is shared.
        const SHARED_MEMBER = 1 << 9;
        const MANAGER = 1 << 10;
        /// A reader of any project.
        const ANY_READER = 1 << 11;
        const VIA_SERVICE = 1 << 12;
        /// Anyone in the resource's project, whatever their role.
        const IN_PROJECT = 1 << 13;
    }
}

impl Caller {
    /// A caller with every role. Under `noauth`, every request has such a caller.
    pub fn unrestricted() -> Self {
        Self {
            user: "noauth".into(),
            project: "0".repeat(32),
            roles: Role::ALL.into(),
            ..Self::default()
        }
    }

    pub fn has(&self, role: Role) -> bool {
        self.roles.contains(&role)
    }

    /// Whether the caller may create resources on behalf of any project.
    pub fn acts_for_others(&self) -> bool {
        self.has(Role::Admin) || self.has(Role::Service)
    }

    pub fn personas(&self, resource: Ownership<'_>) -> Personas {
        let is_in = |project: &str| !project.is_empty() && project == self.project;
        let (owner, parent) = (is_in(resource.project), is_in(resource.parent));
        let mut personas = Personas::ANYONE;
        personas.set(Personas::PUBLIC, resource.public && !self.roles.is_empty());
        personas.set(Personas::IN_PROJECT, owner);
        personas.set(Personas::VIA_SERVICE, self.via_service);
        for role in &self.roles {
            match role {
                Role::Admin => personas |= Personas::ADMIN,
                Role::Service => personas |= Personas::SERVICE,
                Role::Manager => {
                    personas.set(Personas::MANAGER, owner);
                    personas.set(Personas::PARENT_MANAGER, parent);
                }
                Role::Member => {
                    personas.set(Personas::MEMBER, owner);
                    personas.set(Personas::PARENT_MEMBER, parent);
                    personas.set(Personas::SHARED_MEMBER, resource.parent_shared);
                }
                Role::Reader => {
                    personas |= Personas::ANY_READER;
                    personas.set(Personas::READER, owner);
                    personas.set(Personas::PARENT_READER, parent);
                }
            }
        }
        personas
    }
}
