//! Errors as responses, in Neutron's form and in Keystone's.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;

use super::respond;
use crate::{resources, store};

pub enum Failure {
    /// `{"NeutronError": …}`
    Networking(resources::Error),
    /// `{"error": …}`
    Identity(u16, String),
    /// A 401 that says where to log in.
    Unauthorized { identity_url: String },
}

impl Failure {
    pub fn new(status: u16, kind: &'static str, message: impl Into<String>) -> Self {
        resources::Error::new(status, kind, message).into()
    }

    pub fn malformed(message: impl Into<String>) -> Self {
        resources::Error::malformed(message).into()
    }

    pub fn unavailable(message: impl Into<String>) -> Self {
        Self::new(503, "ServiceUnavailable", message)
    }

    /// A fault of ours. The details are in the log.
    pub fn internal() -> Self {
        Self::new(500, "HTTPInternalServerError", "The request failed, and changed nothing.")
    }

    /// The same failure, for a client of the identity service.
    pub fn for_identity(self) -> Self {
        match self {
            Self::Networking(error) => Self::Identity(error.status, error.message),
            other => other,
        }
    }
}

impl From<resources::Error> for Failure {
    fn from(error: resources::Error) -> Self {
        Self::Networking(error)
    }
}

impl From<store::Error> for Failure {
    fn from(error: store::Error) -> Self {
        match error {
            store::Error::Abandoned => Self::internal(),
            error @ (store::Error::Halted(_) | store::Error::Unknown) => {
                Self::unavailable(format!("The request cannot be served: {error}."))
            }
            // The committer has logged the cause.
            error => Self::unavailable(format!("Try again later: {error}.")),
        }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let mut response = match self {
            Self::Networking(resources::Error { status, kind, message }) => respond(
                status,
                json!({"NeutronError": {"type": kind, "message": message, "detail": ""}})
                    .to_string(),
            ),
            Self::Identity(code, message) => {
                let title =
                    StatusCode::from_u16(code).ok().and_then(|status| status.canonical_reason());
                respond(
                    code,
                    json!({"error": {"code": code, "title": title, "message": message}})
                        .to_string(),
                )
            }
            Self::Unauthorized { identity_url } => {
                let message = crate::auth::Denial::Unauthorized.to_string();
                let mut response = Self::Identity(401, message).into_response();
                if let Ok(challenge) = format!("Keystone uri=\"{identity_url}\"").parse() {
                    response.headers_mut().insert(header::WWW_AUTHENTICATE, challenge);
                }
                response
            }
        };
        if response.status() == StatusCode::SERVICE_UNAVAILABLE {
            response.headers_mut().insert(header::RETRY_AFTER, HeaderValue::from(1));
        }
        response
    }
}
