//! The named operations that the store asks of a database, in one trait for each subject.
//!
//! An operation whose SQL the databases share has a default body, which a backend can override.
//! Each backend supplies the operations that have none.

#![expect(private_bounds, reason = "the store may call the operations, but not run SQL of its own")]

mod change_log;
mod documents;
mod leadership;
mod outbox;
mod schema;
mod transactions;

pub use change_log::{ChangeLog, LogEntry};
pub use documents::{Documents, PageKey, RECORDS_TABLE, REPLIES_TABLE, Row};
pub use leadership::Leadership;
pub use outbox::Outbox;
pub use schema::Schema;
pub(super) use schema::with_log_and_outbox;
pub(super) use transactions::{HEAD_COLUMNS, parse_head};
pub use transactions::{Mode, NewCommit, Transactions};

/// Everything that the store can do on an open connection.
pub trait Operations: Transactions + Documents + ChangeLog + Outbox + Leadership + Schema {}

impl<T: Transactions + Documents + ChangeLog + Outbox + Leadership + Schema> Operations for T {}
