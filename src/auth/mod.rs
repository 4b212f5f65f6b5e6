//! Turns the tokens that a request brings into a [`Caller`].

pub mod builtin;
pub mod password;

use std::sync::Arc;

use crate::config::{AuthStrategy, Config};
use crate::policy::Caller;
use crate::store::Snapshot;

/// Why there is no caller.
#[derive(Debug, thiserror::Error)]
pub enum Denial {
    #[error("The request you have made requires authentication.")]
    Unauthorized,
}

pub enum Authenticator {
    /// Everyone is this caller.
    Open(Arc<Caller>),
    Builtin,
}

impl Authenticator {
    pub fn new(config: &Config) -> Self {
        match config.auth_strategy {
            AuthStrategy::NoAuth => Self::Open(Caller::unrestricted().into()),
            AuthStrategy::Builtin => Self::Builtin,
        }
    }

    pub async fn caller(
        &self,
        token: Option<&str>,
        snapshot: &Snapshot,
    ) -> Result<Arc<Caller>, Denial> {
        match self {
            Self::Open(caller) => Ok(caller.clone()),
            Self::Builtin => {
                let grant = token.and_then(|token| builtin::verify(token, snapshot));
                Ok(grant.ok_or(Denial::Unauthorized)?.caller().into())
            }
        }
    }
}
