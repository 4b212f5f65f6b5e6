//! A port in OVN: the rows that it should have, whom a change to it concerns, and what OVN says of it.

mod changes;
pub mod dhcp_option;
mod rows;
pub mod state;

pub use changes::{add_hosts, add_with_routers, affected_hosts, dependents};
pub use rows::{cidrs, render};
