//! The roles that a token can have.

use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;

use serde_with::{DeserializeFromStr, SerializeDisplay};

/// The name of a role, whose letter case does not matter. Keystone's default roles come first, and
/// each of them up to `Admin` implies the roles before it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, SerializeDisplay, DeserializeFromStr)]
pub enum Role {
    Reader,
    Member,
    Manager,
    Admin,
    Service,
    /// A role of the site's own, in lower case.
    Other(String),
}

impl Role {
    pub const DEFAULTS: [Self; 5] =
        [Self::Reader, Self::Member, Self::Manager, Self::Admin, Self::Service];

    pub fn name(&self) -> &str {
        match self {
            Self::Reader => "reader",
            Self::Member => "member",
            Self::Manager => "manager",
            Self::Admin => "admin",
            Self::Service => "service",
            Self::Other(name) => name,
        }
    }

    /// This role and the roles that it implies in a Keystone with the default settings.
    pub fn implied(&self) -> impl Iterator<Item = Self> {
        let lower = Self::DEFAULTS.into_iter().filter(move |it| it < self && *self <= Self::Admin);
        lower.chain([self.clone()])
    }
}

impl From<&str> for Role {
    fn from(name: &str) -> Self {
        let name = name.to_lowercase();
        Self::DEFAULTS.into_iter().find(|role| role.name() == name).unwrap_or(Self::Other(name))
    }
}

impl FromStr for Role {
    type Err = Infallible;

    fn from_str(name: &str) -> Result<Self, Infallible> {
        Ok(name.into())
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
