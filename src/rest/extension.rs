//! An API extension, as `GET /v2.0/extensions` describes it.

use super::Prerequisite;

/// An extension that the API advertises. Clients change their behaviour by the list of extensions,
/// so an extension is declared only once it does all that it does in Neutron.
pub struct Extension {
    pub alias: &'static str,
    /// Exactly Neutron's name: the `openstack` client and Manila look extensions up by name.
    pub name: &'static str,
    /// The date of Neutron's definition.
    pub updated: &'static str,
    /// What the extension adds.
    pub description: &'static str,
    pub prerequisites: &'static [Prerequisite],
}

impl Extension {
    pub const fn new(
        alias: &'static str,
        name: &'static str,
        updated: &'static str,
        description: &'static str,
    ) -> Self {
        Self { alias, name, updated, description, prerequisites: &[] }
    }

    pub const fn needing(self, prerequisites: &'static [Prerequisite]) -> Self {
        Self { prerequisites, ..self }
    }
}
