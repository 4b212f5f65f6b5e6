//! Turns the tokens that a request brings into a [`Caller`].

pub mod account;
pub mod builtin;
mod keystone;
pub mod password;

use std::sync::Arc;

use crate::config::{AuthStrategy, Config};
use crate::net;
use crate::policy::Caller;
use crate::store::Snapshot;
use keystone::Keystone;

/// Why there is no caller.
#[derive(Debug, thiserror::Error)]
pub enum Denial {
    #[error("The request you have made requires authentication.")]
    Unauthorized,
    #[error("The token cannot be checked now: the identity service is unavailable.")]
    Unavailable,
}

/// What a request shows, and what it asks for.
#[derive(Clone, Copy)]
pub struct Credentials<'a> {
    pub token: Option<&'a str>,
    pub service_token: Option<&'a str>,
    pub method: &'a str,
    pub path: &'a str,
}

pub enum Authenticator {
    /// Everyone is this caller.
    Open(Arc<Caller>),
    Builtin,
    Keystone(Box<Keystone>),
}

impl Authenticator {
    pub fn new(config: &Config) -> Result<Self, net::Error> {
        Ok(match (&config.keystone, config.auth_strategy) {
            (Some(keystone), _) => Self::Keystone(Keystone::new(keystone)?.into()),
            (None, AuthStrategy::NoAuth) => Self::Open(Caller::unrestricted().into()),
            (None, _) => Self::Builtin,
        })
    }

    pub async fn caller(
        &self,
        credentials: Credentials<'_>,
        snapshot: &Snapshot,
    ) -> Result<Arc<Caller>, Denial> {
        match self {
            Self::Open(caller) => Ok(caller.clone()),
            Self::Builtin => {
                builtin::caller(credentials, snapshot).map(Arc::new).ok_or(Denial::Unauthorized)
            }
            Self::Keystone(keystone) => keystone.caller(credentials).await.map(Arc::new),
        }
    }
}
