//! The clients for OpenStack's other services: Nova, Placement, Designate, Ironic, and RabbitMQ for
//! notifications.

mod designate;
mod ironic;
mod nova;
mod placement;
pub mod rabbitmq;
mod scheduling;
mod service;

use reqwest::StatusCode;

use crate::auth::account;
pub use designate::Designate;
pub use ironic::Ironic;
pub use nova::Nova;
pub use placement::Placement;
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
    /// The service will never accept at least one of the events.
    #[error("{0} refused it with {1}")]
    Refused(&'static str, StatusCode),
    /// A change to a name can never be made, for this reason.
    #[error("{0}")]
    Declined(String),
}

impl Error {
    /// Whether a single resource could be the cause, as a server is whose cell's database is down.
    pub fn may_concern_one_resource(&self) -> bool {
        match self {
            Self::Unavailable(_, status) => *status != StatusCode::UNAUTHORIZED,
            Self::Intercepted(_, status) => status.is_server_error(),
            Self::Transport(_, account::Error::Transport(cause)) => !cause.is_connect(),
            Self::Transport(..) | Self::Refused(..) | Self::Declined(_) => false,
        }
    }
}
