//! An OVSDB client: RFC 7047, with Open vSwitch's conditional monitors and `_Server` database. This
//! module knows nothing of OVN.
//!
//! A [`Session`] is one connection with one owner and no background task. The owner applies the
//! updates that the session collects, usually to a [`Replica`]. After any error the owner drops the
//! session and connects again. The owner's replica is complete as of the transaction in its
//! [`LastTransactionId`], from which a raft cluster can resume.

mod cluster;
mod datum;
mod file;
mod frame;
mod monitor;
mod operation;
mod replica;
mod session;
mod transport;

use std::io;

pub use cluster::Cluster;
pub use datum::{Atom, Datum};
pub use monitor::{Delta, MonitorRequest, RowChange, Update};
pub use operation::{Condition, Mutation, Operation, TransactionError};
pub use replica::{Replica, Row};
pub use session::{LastTransactionId, Session};
#[cfg(any(test, fuzzing))]
pub use {frame::Framer, monitor::Monitor};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot use {0}")]
    Connect(String),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the server closed the connection")]
    Closed,
    #[error("the server stopped answering")]
    Timeout,
    #[error("the server is not its cluster's leader")]
    NotLeader,
    #[error("the server is a relay, which cannot hold this database's locks")]
    Relay,
    #[error("the server is behind its cluster")]
    Behind,
    #[error("the server is read-only")]
    ReadOnly,
    #[error("another client has stolen our lock")]
    Stolen,
    #[error("the server has no database {0}")]
    NoDatabase(&'static str),
    #[error("the server answered {method} with {error}")]
    Rpc { method: &'static str, error: String },
    #[error("the database's schema has no {0}")]
    Missing(String),
    #[error("the server sent {0}")]
    Protocol(String),
    #[error("the server sent a message that cannot be read")]
    Json(#[from] serde_json::Error),
}
