//! An API extension, as `GET /v2.0/extensions` describes it.

/// Clients change their behaviour by the list of extensions, so one is declared only once it does
/// all that it does in Neutron.
pub struct Extension {
    pub alias: &'static str,
    /// Neutron's name to the letter: the `openstack` client and Manila look extensions up by it.
    pub name: &'static str,
    /// The date of Neutron's definition.
    pub updated: &'static str,
    /// What the extension adds.
    pub description: &'static str,
}

impl Extension {
    pub const fn new(
        alias: &'static str,
        name: &'static str,
        updated: &'static str,
        description: &'static str,
    ) -> Self {
        Self { alias, name, updated, description }
    }
}
