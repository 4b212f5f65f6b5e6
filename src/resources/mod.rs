//! What each request means: plain functions from a Model and a [`Call`] to a reply or an error.
//! Nothing here waits, or knows of SQL, HTTP or OVN's databases.
//!
//! [`common`] holds what all kinds share. A kind adds a field table and its rules, and a line
//! to [`operations`].

pub mod accounts;
pub mod agent;
mod common;
mod discovery;
mod network;
mod notify;
pub mod port;
mod subnet;
#[cfg(test)]
mod tests;

pub use common::{Call, Error, Handler, Member, Method, Operation, Result, Shape};

use crate::model::{Agent, Network, Port, Subnet};

/// The whole networking API. The router and the OpenAPI document are both made from it.
pub fn operations() -> Vec<Operation> {
    let groups = [
        discovery::operations(),
        common::operations::<Network>(),
        common::operations::<Subnet>(),
        common::operations::<Port>(),
        common::operations::<Agent>(),
    ];
    groups.into_iter().flatten().collect()
}
