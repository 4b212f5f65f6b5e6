//! The clients for OpenStack's other services: Nova, and Placement for routed networks.

mod nova;
mod scheduling;
mod service;

use reqwest::StatusCode;

use crate::auth::account;
pub use nova::Nova;
pub use scheduling::Scheduler;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0} cannot be reached with the configured section of that name")]
    Transport(&'static str, #[source] account::Error),
    /// The same request may pass later.
    #[error("{0} answered {1}")]
    Unavailable(&'static str, StatusCode),
    /// Something on the way has answered, such as a proxy that has no route to the service.
    #[error("a reply with {1} is not {0}'s own")]
    Intercepted(&'static str, StatusCode),
    /// At least one of the events never will pass.
    #[error("Nova refused it with {0}")]
    Refused(StatusCode),
}

impl Error {
    /// Whether one server could be the cause, as when the database of its cell is broken or hangs.
    pub fn may_concern_one_server(&self) -> bool {
        match self {
            Self::Unavailable(_, status) => *status != StatusCode::UNAUTHORIZED,
            Self::Intercepted(_, status) => status.is_server_error(),
            Self::Transport(_, account::Error::Transport(cause)) => !cause.is_connect(),
            Self::Transport(..) | Self::Refused(_) => false,
        }
    }
}
