//! The parts of the API that belong to no one kind. Like the kinds, these modules do no I/O.

mod batch;
pub mod changes;
mod discovery;
mod extensions;
mod external_dns;
mod gateways;
pub mod notifications;
pub mod ovirt;
pub mod policy;
pub mod purge;
mod reachability;
#[cfg(test)]
mod tests;
mod topology;
mod writes;

use crate::kinds;
use crate::rest::Operation;

/// The whole networking API. The router and the OpenAPI document are both made from this list.
pub fn operations() -> Vec<Operation> {
    let features = [
        discovery::operations(),
        reachability::operations(),
        batch::operations(),
        changes::watch::operations(),
        topology::operations(),
        gateways::operations(),
        purge::operations(),
    ];
    let kinds = notifications::add_to(external_dns::add_to(kinds::operations().collect()));
    kinds.into_iter().chain(features.into_iter().flatten()).collect()
}
