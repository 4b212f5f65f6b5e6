//! The one set of handlers that serves every kind from its field table.

mod call;
mod collection;
mod crud;
mod error;
mod field;
mod filter;
mod list;
mod listing;
mod operation;
mod present;
pub mod quota;
mod resource;
mod search;
mod shape;
mod spelling;
pub mod standard;
mod tags;

pub use call::{Call, View};
pub use collection::{Collection, Verb};
pub use crud::{MAX_BULK, make, present};
pub use error::{Error, Result};
pub use field::{Cell, Field, Fields, Input};
pub use filter::{Criterion, Filter};
pub use listing::Listing;
pub use operation::{
    AnyWriter, Groundwork, Handler, Lister, Method, Operation, Reply, Writer, reply,
};
pub use present::Presenter;
pub use resource::{Cascade, Resource};
pub use search::{Effort, Place, under_own};
pub use shape::{Member, Shape};

pub fn governed_by(subject: &'static str, operations: Vec<Operation>) -> Vec<Operation> {
    operations.into_iter().map(|operation| operation.governed_by(subject)).collect()
}
