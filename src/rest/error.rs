//! The errors that the API returns to clients.

use std::borrow::Cow;
use std::fmt::Display;

use crate::model::Kind;

pub type Result<T> = std::result::Result<T, Error>;

/// An API error, with the status and error type that Neutron gives. Clients branch on both.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub status: u16,
    pub kind: Cow<'static, str>,
    pub message: String,
}

impl Error {
    pub fn new(
        status: u16,
        kind: impl Into<Cow<'static, str>>,
        message: impl Into<String>,
    ) -> Self {
        Self { status, kind: kind.into(), message: message.into() }
    }

    /// The request does not have the form that the call takes.
    pub fn malformed(message: impl Into<String>) -> Self {
        Self::new(400, "HTTPBadRequest", message)
    }

    /// The request is well formed, but its values make no sense.
    pub fn invalid(reason: impl Display) -> Self {
        Self::new(400, "InvalidInput", format!("Invalid input for operation: {reason}."))
    }

    pub fn bad_request(subject: &str, reason: impl Display) -> Self {
        Self::new(400, "BadRequest", format!("Bad {subject} request: {reason}."))
    }

    pub fn forbidden(rule: impl Display) -> Self {
        Self::new(403, "PolicyNotAuthorized", format!("rule:{rule} is disallowed by policy"))
    }

    pub fn not_found(kind: Kind, id: impl Display) -> Self {
        let title = kind.title().replace("Ip", "IP");
        Self::new(404, format!("{title}NotFound"), format!("{title} {id} could not be found."))
    }

    /// A 404 with an error type of its own.
    pub fn typed_not_found(kind: &'static str, message: impl Into<String>) -> Self {
        Self::new(404, kind, message)
    }

    /// A 400 with an error type of its own.
    pub fn typed_bad_request(kind: &'static str, message: impl Into<String>) -> Self {
        Self::new(400, kind, message)
    }

    /// An attribute's value breaks a rule that its shape cannot state.
    pub fn attribute(name: &str, reason: impl Display) -> Self {
        Self::malformed(format!("Invalid input for {name}. Reason: {reason}."))
    }

    pub fn conflict(kind: &'static str, message: impl Into<String>) -> Self {
        Self::new(409, kind, message)
    }
}
