//! Turns the tokens that a request brings into a [`Caller`].

pub mod account;
pub mod builtin;
mod keystone;
pub mod logins;
pub mod ovirt;
pub mod password;

use std::sync::Arc;

use crate::config::{AuthStrategy, Config};
use crate::net;
use crate::policy::Caller;
use crate::store::Snapshot;
pub use keystone::Keystone;
pub use logins::Logins;

/// Why there is no caller.
#[derive(Debug, thiserror::Error)]
pub enum Denial {
    #[error("The request you have made requires authentication.")]
    Unauthorized,
    #[error("The token cannot be checked now: the identity service is unavailable.")]
    Unavailable,
    #[error("The user is not admitted to this provider.")]
    Forbidden,
    /// 502 or 504. It must never be a 401, on which the oVirt engine turns its auto-sync off.
    #[error("The user cannot be checked now: the engine's SSO service is unavailable.")]
    Gateway(u16),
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
    Ovirt(Box<ovirt::Gate>),
}

impl Authenticator {
    pub fn new(config: &Config) -> Result<Self, net::Error> {
        if let Some(site) = &config.ovirt {
            return Ok(Self::Ovirt(ovirt::Gate::new(site)?.into()));
        }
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
            Self::Ovirt(gate) => gate.admit(credentials.token).await.map(Arc::new),
            Self::Keystone(keystone) => keystone.caller(credentials).await.map(Arc::new),
        }
    }
}
