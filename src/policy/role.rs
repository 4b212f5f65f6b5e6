//! Keystone's default roles.

use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use crate::types::Word;

/// A Keystone role. Each role up to `Admin` implies the roles before it. `Service` stands apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumString, IntoStaticStr, VariantNames, SerializeDisplay, DeserializeFromStr)]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    #[default]
    Reader,
    Member,
    Manager,
    Admin,
    Service,
}

impl Word for Role {}

impl Role {
    pub const ALL: [Self; 5] =
        [Self::Reader, Self::Member, Self::Manager, Self::Admin, Self::Service];

    /// This role and the roles that it implies.
    pub fn implied(self) -> impl Iterator<Item = Self> {
        Self::ALL
            .into_iter()
            .filter(move |&role| role == self || role < self && self != Self::Service)
    }
}
