//! Errors as responses, in Neutron's form and in Keystone's.

use std::borrow::Cow;

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::respond;
use crate::auth::{Denial, logins};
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

impl From<logins::Refusal> for Failure {
    fn from(refusal: logins::Refusal) -> Self {
        match refusal {
            logins::Refusal::Busy => Self::unavailable("Try again later: too many are logging in."),
            logins::Refusal::Barred(time) => {
                let seconds = time.as_secs() + 1;
                Self::Identity(429, format!("Too many failed logins: try again in {seconds} s."))
            }
        }
    }
}

impl From<store::Error> for Failure {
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
            // The committer has logged the cause.
            error => Self::unavailable(format!("Try again later: {error}.")),
        }
    }
}

/// What an error says. Its response carries this along, for a dialect to word anew.
#[derive(Clone)]
pub struct Complaint {
    status: u16,
    kind: Cow<'static, str>,
    pub message: String,
}

impl Complaint {
    /// The content of `NeutronError`.
    pub fn as_neutron(&self) -> Value {
        json!({"type": self.kind, "message": self.message, "detail": ""})
    }

    /// The content of `error`.
    pub fn as_keystone(&self) -> Value {
        let title =
            StatusCode::from_u16(self.status).ok().and_then(|status| status.canonical_reason());
        json!({"code": self.status, "title": title, "message": self.message})
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let is_networking = matches!(self, Self::Networking(_));
        let (status, kind, message, challenge) = match self {
            Self::Networking(resources::Error { status, kind, message }) => {
                (status, kind, message, None)
            }
            Self::Identity(status, message) => (status, "IdentityError".into(), message, None),
            Self::Unauthorized { identity_url } => {
                let challenge = format!("Keystone uri=\"{identity_url}\"").parse().ok();
                (401, "HTTPUnauthorized".into(), Denial::Unauthorized.to_string(), challenge)
            }
        };
        let complaint = Complaint { status, kind, message };
        let body = match is_networking {
            true => json!({"NeutronError": complaint.as_neutron()}),
            false => json!({"error": complaint.as_keystone()}),
        };
        let mut response = respond(status, body.to_string());
        response.extensions_mut().insert(complaint);
        response
            .headers_mut()
            .extend(challenge.map(|challenge: HeaderValue| (header::WWW_AUTHENTICATE, challenge)));
        if status == 503 {
            response.headers_mut().insert(header::RETRY_AFTER, HeaderValue::from(1));
        }
        response
    }
}
