//! A port in OVN: its rows, what a change to the port affects, and the state that OVN reports.

mod changes;
pub mod dhcp_option;
pub mod external;
mod rows;
pub mod state;

pub use changes::{add_hosts, add_with_routers, affected_hosts, dependents};
pub use rows::{cidrs, render};
