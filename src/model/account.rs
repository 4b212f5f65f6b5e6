//! The users and projects of the built-in identity service.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Facet, Indexed, Standard};
use crate::types::{Id, Scalar, Secret, words};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Project {
    pub id: Id<Project>,
    pub standard: Standard,
    pub name: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct User {
    pub id: Id<User>,
    pub standard: Standard,
    pub name: String,
    pub password_hash: Secret,
    /// Counts changes of password. A token is good only for the count at which it was issued.
    pub generation: u32,
    pub roles: BTreeMap<Id<Project>, BTreeSet<Role>>,
}

words! {
    /// Each of the first four includes those before it. `Service` stands apart.
    pub enum Role {
        Reader = "reader",
        Member = "member",
        Manager = "manager",
        Admin = "admin",
        Service = "service",
    }
}

impl Role {
    pub const ALL: [Self; 5] =
        [Self::Reader, Self::Member, Self::Manager, Self::Admin, Self::Service];

    /// This role and those that it includes.
    pub fn implied(self) -> impl Iterator<Item = Self> {
        Self::ALL
            .into_iter()
            .filter(move |&role| role == self || role < self && self != Self::Service)
    }
}

impl Project {
    /// The id as Keystone writes it, and as resources carry it: without dashes.
    pub fn public_id(&self) -> String {
        self.id.uuid().simple().to_string()
    }
}

impl User {
    pub fn public_id(&self) -> String {
        self.id.uuid().simple().to_string()
    }
}

impl Indexed for Project {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        vec![(Facet::Name, (&self.name).into())]
    }
}

impl Indexed for User {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        vec![(Facet::Name, (&self.name).into())]
    }
}
