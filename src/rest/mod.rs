//! The generic handlers that serve every kind from its field table. A handler is a pure function
//! from a Model and a [`Call`] to a reply or an error: nothing in this module waits, or knows of
//! SQL, of HTTP, or of any particular kind.

mod access;
mod call;
mod collection;
mod crud;
mod delete;
pub mod derived_list;
pub mod dns;
mod error;
mod extension;
mod field;
mod filter;
mod list;
mod listing;
mod operation;
mod prerequisite;
mod present;
pub mod quota;
mod resource;
mod search;
mod shape;
mod spelling;
pub mod standard;
mod tags;
mod translator;
mod watch;
pub mod write_options;

pub use call::{Call, View};
pub use collection::{Collection, Verb};
pub use crud::{MAX_BULK, make, present};
pub use delete::{check_unused, delete_unused};
pub use error::{Error, Result};
pub use extension::Extension;
pub use field::{Cell, Field, Fields, Input};
pub use filter::{Criterion, Filter};
pub use listing::Listing;
pub use operation::{
    AnyWriter, Handler, Lister, Method, Operation, Preparation, Reply, Writer, governed_by,
    needing, reply,
};
pub use prerequisite::Prerequisite;
pub use present::Presenter;
pub use resource::{Cascade, Neighbours, Owner, Resource};
pub use search::{Location, SearchBudget, under_own_parents};
pub use shape::{Member, Shape};
pub use translator::Translator;
pub use watch::{Scope, Watchable, WatchedForm};
