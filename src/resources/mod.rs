//! What each request means: plain functions from a Model and a [`Call`] to a reply or an error.
//! Nothing here waits, or knows of SQL, HTTP or OVN's databases.
//!
//! [`common`] holds what all kinds share. A kind adds a field table and its rules, and a line
//! to [`operations`].

pub mod accounts;
pub mod agent;
mod common;
mod discovery;
mod dns;
mod floating_ip;
pub mod network;
mod notify;
mod offers;
pub mod ovirt;
pub mod port;
mod quota;
pub mod router;
mod security_group;
pub mod subnet;
mod subnet_pool;
#[cfg(test)]
mod tests;

pub use common::{
    Call, Error, Groundwork, Handler, Member, Method, Operation, Reader, Result, Shape,
};

use crate::model::{
    Agent, FloatingIp, Network, Port, SecurityGroup, SecurityGroupRule, Subnet, SubnetPool,
};

/// The whole networking API. The router and the OpenAPI document are both made from it.
pub fn operations() -> Vec<Operation> {
    let groups = [
        discovery::operations(),
        common::operations::<Network>(),
        common::operations::<Subnet>(),
        common::operations::<SubnetPool>(),
        common::operations::<Port>(),
        port::bindings::operations(),
        common::operations::<SecurityGroup>(),
        common::operations::<SecurityGroupRule>(),
        router::operations(),
        common::operations::<FloatingIp>(),
        quota::operations(),
        offers::operations(),
        common::operations::<Agent>(),
    ];
    groups.into_iter().flatten().collect()
}
