//! Who may do what. [`rules`] is the whole policy; this file matches callers against it.

mod rules;

use std::collections::BTreeSet;

use bitflags::bitflags;

use crate::model::Role;

/// Who is asking.
#[derive(Clone, Debug, Default)]
pub struct Caller {
    pub user: String,
    /// Empty for a token with no project.
    pub project: String,
    /// With the roles that they imply.
    pub roles: BTreeSet<Role>,
    /// A service, such as Nova, sent its own token with the user's.
    pub via_service: bool,
    /// Its token is good for some paths only.
    pub has_access_rules: bool,
}

/// Whose a resource is.
#[derive(Clone, Copy, Default)]
pub struct Ownership<'a> {
    pub project: &'a str,
    /// The project of what it is part of, such as a port's network.
    pub parent: &'a str,
    /// The caller's project may see it, because it is shared.
    pub public: bool,
    /// The caller's project may add to its parent.
    pub parent_shared: bool,
}

bitflags! {
    /// Ways in which a caller can stand to a resource. A rule lists those that are enough.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Who: u16 {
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
        const GUEST = 1 << 9;
        const MANAGER = 1 << 10;
        /// A reader of any project.
        const ANY_READER = 1 << 11;
        const VIA_SERVICE = 1 << 12;
        /// Anyone in the resource's project, whatever their role.
        const INSIDER = 1 << 13;
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Read,
    Create,
    Update,
    Delete,
}

impl Action {
    pub fn verb(self) -> &'static str {
        ["get", "create", "update", "delete"][self as usize]
    }
}

/// Who may take each [`Action`], in that order.
#[derive(Clone, Copy)]
pub struct Rule([Who; 4]);

impl Rule {
    /// The rule for a kind of resource. With none in the table, nobody may do anything.
    pub fn resource(name: &str) -> Self {
        Self::find(name, "").unwrap_or(Self([Who::empty(); 4]))
    }

    /// Whether the table has a row for a kind of resource.
    pub fn exists(name: &str) -> bool {
        Self::find(name, "").is_some()
    }

    /// What one attribute asks for, on top of its resource's rule.
    pub fn attribute(resource: &str, name: &str) -> Self {
        Self::find(resource, name)
            .or_else(|| Self::find("*", name))
            .unwrap_or(Self([Who::ANYONE; 4]))
    }

    fn find(resource: &str, attribute: &str) -> Option<Self> {
        let row = rules::RULES.iter().find(|row| (row.0, row.1) == (resource, attribute))?;
        Some(Self(row.2))
    }

    pub fn allows(self, action: Action, standing: Who) -> bool {
        self.0[action as usize].intersects(standing)
    }
}

impl Caller {
    /// A caller with every role, as `noauth` makes each one.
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

    /// Whether it may make things in the name of any project.
    pub fn acts_for_others(&self) -> bool {
        self.has(Role::Admin) || self.has(Role::Service)
    }

    pub fn standing(&self, resource: Ownership<'_>) -> Who {
        let is_in = |project: &str| !project.is_empty() && project == self.project;
        let (owner, parent) = (is_in(resource.project), is_in(resource.parent));
        let mut who = Who::ANYONE;
        who.set(Who::PUBLIC, resource.public && !self.roles.is_empty());
        who.set(Who::INSIDER, owner);
        who.set(Who::VIA_SERVICE, self.via_service);
        for role in &self.roles {
            match role {
                Role::Admin => who |= Who::ADMIN,
                Role::Service => who |= Who::SERVICE,
                Role::Manager => {
                    who.set(Who::MANAGER, owner);
                    who.set(Who::PARENT_MANAGER, parent);
                }
                Role::Member => {
                    who.set(Who::MEMBER, owner);
                    who.set(Who::PARENT_MEMBER, parent);
                    who.set(Who::GUEST, resource.parent_shared);
                }
                Role::Reader => {
                    who |= Who::ANY_READER;
                    who.set(Who::READER, owner);
                    who.set(Who::PARENT_READER, parent);
                }
            }
        }
        who
    }
}

/// The resource and attribute of each row.
#[cfg(test)]
pub fn subjects() -> impl Iterator<Item = (&'static str, &'static str)> {
    rules::RULES.iter().map(|row| (row.0, row.1))
}

#[test]
fn whatever_an_owner_may_do_an_administrator_may() {
    for (resource, attribute, rule) in rules::RULES {
        let is_so =
            |who: &Who| who.intersects(Who::ADMIN | Who::ANYONE) || Who::SERVICE.contains(*who);
        assert!(rule.iter().all(is_so), "{resource} {attribute}");
    }
}
