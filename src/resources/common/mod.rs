//! The one set of handlers that serves every kind from its field table.

mod call;
mod crud;
mod error;
mod field;
mod filter;
mod list;
mod operation;
mod present;
pub mod quota;
mod resource;
mod shape;
pub mod standard;
mod tags;

pub use call::{Call, View};
pub use crud::present;
pub use error::{Error, Result};
pub use field::{Cell, Field, Fields, Input};
pub use filter::{Criterion, Filter};
pub use operation::{Groundwork, Handler, Method, Operation, Reader, Reply, reply};
pub use resource::Resource;
pub use shape::{Member, Shape};

/// Every call that a kind answers without code of its own.
pub fn operations<R: Resource>() -> Vec<Operation> {
    let mut operations = vec![list::operation::<R>()];
    operations.extend(crud::operations::<R>());
    if R::fields().get("tags").is_some() {
        operations.extend(tags::operations::<R>());
    }
    governed_by(R::KIND.name(), operations)
}

pub fn governed_by(subject: &'static str, operations: Vec<Operation>) -> Vec<Operation> {
    operations.into_iter().map(|operation| operation.governed_by(subject)).collect()
}
