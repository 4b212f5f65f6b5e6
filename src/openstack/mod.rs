//! The clients for OpenStack's other services: Nova, Placement for routed networks, and RabbitMQ
//! for notifications.

mod nova;
pub mod rabbitmq;
mod scheduling;
mod service;

use reqwest::StatusCode;

use crate::auth::account;
pub use nova::Nova;
pub use rabbitmq::RabbitMq;
pub use scheduling::Scheduler;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0} cannot be reached with the configured section of that name")]
    Transport(&'static str, #[source] account::Error),
    /// The service answered with an error, and the same request may succeed later.
    #[error("{0} answered {1}")]
    Unavailable(&'static str, StatusCode),
    /// Something other than the service answered, such as a proxy that has no route to it.
    #[error("a reply with {1} is not {0}'s own")]
    Intercepted(&'static str, StatusCode),
    /// Nova will never accept at least one of the events.
    #[error("Nova refused it with {0}")]
    Refused(StatusCode),
}

impl Error {
    /// Whether a single Nova server could be the cause, as when its cell's database is down or
    /// hangs.
    pub fn may_concern_one_server(&self) -> bool {
        match self {
            Self::Unavailable(_, status) => *status != StatusCode::UNAUTHORIZED,
            Self::Intercepted(_, status) => status.is_server_error(),
            Self::Transport(_, account::Error::Transport(cause)) => !cause.is_connect(),
            Self::Transport(..) | Self::Refused(_) => false,
        }
    }
}
