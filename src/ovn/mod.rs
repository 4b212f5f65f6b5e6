//! OVN as a function of the Model, with no I/O.
//!
//! [`render`] says which rows a resource should have. [`Northbound`] holds the rows that exist.
//! [`Plan`] is the difference. Create, update, delete, repair and restart are all this one path:
//! a change says which resources to look at ([`dependents`]), never what to do.

pub mod adoption;
mod audience;
mod dependents;
pub mod dhcp_option;
mod diff;
pub mod difference;
mod dirty;
pub mod foreign;
pub mod guard;
pub mod mac_bindings;
mod northbound;
pub mod port_state;
mod render;
mod rows;
pub mod southbound;
mod tables;
mod unit;

pub use audience::audience;
pub use dependents::dependents;
pub use diff::Plan;
pub use dirty::Dirty;
pub use northbound::Northbound;
pub use render::{ROW_PREFIX, render, render_names, row_name};
#[cfg(test)]
pub use rows::Rendered;
pub use rows::Rows;
pub use tables::Table;
pub use unit::Unit;

pub const NORTHBOUND: &str = "OVN_Northbound";
pub const SOUTHBOUND: &str = "OVN_Southbound";
