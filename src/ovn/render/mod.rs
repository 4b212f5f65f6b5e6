//! The rows that each resource should have, with Neutron's names and keys. Keys that change
//! with no change in behaviour, such as revision numbers, are left out: each write costs
//! northd time.

mod dhcp;
mod network;
mod port;

use super::rows::Rows;
use crate::config::Config;
use crate::model::{Key, Kind, Model};

/// The reason for asking never changes the answer. A resource that is gone has no rows.
pub fn render(key: Key, model: &Model, config: &Config) -> Rows {
    let mut rows = Rows::owned_by(key);
    let out = &mut rows;
    match key.kind {
        Kind::Network => model.get(key.id()).map(|network| network::render(out, network)),
        Kind::Subnet => {
            model.get(key.id()).map(|subnet| dhcp::render_subnet(out, subnet, model, config))
        }
        Kind::Port => model.get(key.id()).map(|port| port::render(out, port, model, config)),
        Kind::Agent | Kind::Project | Kind::User => None,
    };
    rows
}

/// What Neutron calls the row of a network or router.
fn row_name(id: impl std::fmt::Display) -> String {
    format!("neutron-{id}")
}

fn join(items: impl IntoIterator<Item: ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
