//! Errors as responses, in Neutron's form and in Keystone's.

use std::borrow::Cow;

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::respond;
use crate::auth::{AuthError, logins};
use crate::{rest, store};

/// An error that a handler returns to an HTTP client.
pub enum ApiError {
    /// An error of the networking API, sent as `{"NeutronError": …}`.
    Networking(rest::Error),
    /// The status and message of an error of the identity API, sent as `{"error": …}`.
    Identity(u16, String),
    /// A 401 that says where to log in.
    Unauthorized { identity_url: String },
}

impl ApiError {
    pub fn new(status: u16, kind: &'static str, message: impl Into<String>) -> Self {
        rest::Error::new(status, kind, message).into()
    }

    pub fn malformed(message: impl Into<String>) -> Self {
        rest::Error::malformed(message).into()
    }

    pub fn unavailable(message: impl Into<String>) -> Self {
        Self::new(503, "ServiceUnavailable", message)
    }

    /// Returns a 500, for a fault in the server itself. The details are in the log.
    pub fn internal() -> Self {
        Self::new(500, "HTTPInternalServerError", "The request failed, and changed nothing.")
    }

    /// Converts the error to the form that a client of the identity service expects.
    pub fn for_identity(self) -> Self {
        match self {
            Self::Networking(error) => Self::Identity(error.status, error.message),
            other => other,
        }
    }
}

impl From<rest::Error> for ApiError {
    fn from(error: rest::Error) -> Self {
        Self::Networking(error)
    }
}

impl From<logins::LoginRejection> for ApiError {
    fn from(rejection: logins::LoginRejection) -> Self {
        match rejection {
            logins::LoginRejection::Busy => {
                Self::unavailable("Try again later: too many are logging in.")
            }
            logins::LoginRejection::LockedOut(time) => {
                let seconds = time.as_secs() + 1;
                Self::Identity(429, format!("Too many failed logins: try again in {seconds} s."))
            }
        }
    }
}

impl From<store::Error> for ApiError {
    fn from(error: store::Error) -> Self {
        match error {
            store::Error::Abandoned => Self::internal(),
            error @ (store::Error::Halted(_)
            | store::Error::Damaged(_)
            | store::Error::UnknownKind(_)
            | store::Error::CommitInDoubt
            | store::Error::IdleTimeout) => {
                Self::unavailable(format!("The request cannot be served: {error}."))
            }
            error @ store::Error::TooLarge(_) => Self::new(
                413,
                "HTTPRequestEntityTooLarge",
                format!("The request cannot be served: {error}."),
            ),
            // The committer has logged the cause.
            error => Self::unavailable(format!("Try again later: {error}.")),
        }
    }
}

/// The status, type and message of an error. The response carries them as an extension, so that the
/// oVirt dialect can write the body again in its own form.
#[derive(Clone)]
pub struct ErrorDetails {
    status: u16,
    pub kind: Cow<'static, str>,
    pub message: String,
}

impl ErrorDetails {
    /// Returns the value of the `NeutronError` member of a response body.
    pub fn as_neutron(&self) -> Value {
        json!({"type": self.kind, "message": self.message, "detail": ""})
    }

    /// Returns the value of the `error` member of a response body.
    pub fn as_keystone(&self) -> Value {
        let title =
            StatusCode::from_u16(self.status).ok().and_then(|status| status.canonical_reason());
        json!({"code": self.status, "title": title, "message": self.message})
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let is_networking = matches!(self, Self::Networking(_));
        let (status, kind, message, challenge) = match self {
            Self::Networking(rest::Error { status, kind, message }) => {
                (status, kind, message, None)
            }
            Self::Identity(status, message) => (status, "IdentityError".into(), message, None),
            Self::Unauthorized { identity_url } => {
                let challenge = format!("Keystone uri=\"{identity_url}\"").parse().ok();
                (401, "HTTPUnauthorized".into(), AuthError::Unauthorized.to_string(), challenge)
            }
        };
        let details = ErrorDetails { status, kind, message };
        let body = match is_networking {
            true => json!({"NeutronError": details.as_neutron()}),
            false => json!({"error": details.as_keystone()}),
        };
        let mut response = respond(status, body.to_string());
        response.extensions_mut().insert(details);
        response
            .headers_mut()
            .extend(challenge.map(|challenge: HeaderValue| (header::WWW_AUTHENTICATE, challenge)));
        if status == 503 || status == 429 && is_networking {
            response.headers_mut().insert(header::RETRY_AFTER, HeaderValue::from(1));
        }
        response
    }
}
