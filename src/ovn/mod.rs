//! OVN's rows as a function of the Model, with no I/O and no knowledge of any particular kind.
//!
//! [`render`] says which rows a resource should have, by asking its kind's [`Rendering`].
//! [`Northbound`] holds the rows that exist. A [`Plan`] is the transaction that turns the existing
//! rows into the rendered rows. Create, update, delete, repair and restart all take this one path:
//! a change says which resources to look at ([`dependents`]), never what to do.

pub mod adoption;
mod affected_hosts;
mod dependents;
mod dirty;
pub mod drift;
pub mod guard;
pub mod mac_bindings;
mod names;
mod northbound;
mod octavia;
mod packed_rows;
mod plan;
mod rendering;
mod rows;
mod tables;
mod unit;

pub use affected_hosts::{AffectedHosts, affected_hosts};
pub use dependents::{Change, dependents};
pub use dirty::{Dirty, Names};
pub use names::{DROP_GROUP, ROW_PREFIX, addresses_in, dns_row, join, row_name};
pub use northbound::Northbound;
pub use plan::Plan;
pub use rendering::{
    AnyRendering, DnsRecords, OwnRows, Registry, Rendering, SiteRows, render, render_names,
};
pub use rows::{Rendered, Rows};
pub use tables::{NEUTRON_HOST, NEUTRON_REVISION, OWNER, Table};
pub use unit::Unit;

pub const NORTHBOUND: &str = "OVN_Northbound";
pub const SOUTHBOUND: &str = "OVN_Southbound";
