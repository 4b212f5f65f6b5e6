//! What each request means: plain functions from a Model and a [`Call`] to a reply or an error.
//! Nothing here waits, or knows of SQL, HTTP or OVN's databases.
//!
//! [`common`] holds what all kinds share. A kind adds a field table and its rules, and a line
//! to [`operations`].

pub mod accounts;
mod address_group;
mod address_scope;
pub mod agent;
mod batch;
pub mod changes;
mod common;
mod discovery;
mod dns;
mod extensions;
mod flavor;
mod floating_ip;
mod log;
pub mod network;
mod notify;
mod offers;
pub mod ovirt;
pub mod port;
mod qos;
mod quota;
mod rbac;
mod reachability;
pub mod router;
mod security_group;
pub mod segment;
mod sharing;
pub mod subnet;
mod subnet_pool;
pub mod terms;
#[cfg(test)]
mod tests;
mod topology;
mod trunk;

pub use common::{
    AnyWriter, Call, Effort, Error, Groundwork, Handler, Lister, Listing, Member, Method,
    Operation, Result, Shape,
};

use crate::model::{AddressScope, LogResource, Port, RbacPolicy, Segment, Subnet};
use common::Collection;

/// The whole networking API. The router and the OpenAPI document are both made from it.
pub fn operations() -> Vec<Operation> {
    let groups = [
        discovery::operations(),
        network::operations(),
        Collection::<Segment>::whole().operations(),
        Collection::<Subnet>::whole().operations(),
        subnet_pool::operations(),
        Collection::<AddressScope>::whole().operations(),
        Collection::<Port>::whole().operations(),
        port::bindings::operations(),
        trunk::operations(),
        security_group::operations(),
        address_group::operations(),
        Collection::<LogResource>::whole().at("/log/logs").operations(),
        router::operations(),
        flavor::operations(),
        floating_ip::operations(),
        qos::operations(),
        Collection::<RbacPolicy>::whole().noun("RBAC policy").operations(),
        quota::operations(),
        offers::operations(),
        agent::operations(),
        reachability::operations(),
        batch::operations(),
        changes::watch::operations(),
        topology::operations(),
    ];
    groups.into_iter().flatten().collect()
}
