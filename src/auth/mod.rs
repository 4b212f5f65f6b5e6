//! Turns the tokens that a request brings into an [`Identity`], and holds the rules that judge it.

pub mod account;
pub mod builtin;
pub mod keystone;
pub mod logins;
pub mod ovirt;
pub mod password;
pub mod policy;

use crate::config::{AuthStrategy, Config};
use crate::net;
use crate::policy::Identity;
use crate::store::Snapshot;
pub use keystone::Keystone;
pub use logins::LoginLimiter;

/// Why a request could not be authenticated.
#[derive(Debug, thiserror::Error)]
pub enum AuthError {
    #[error("The request you have made requires authentication.")]
    Unauthorized,
    #[error("The token cannot be checked now: the identity service is unavailable.")]
    Unavailable,
    #[error("The user is not admitted to this provider.")]
    Forbidden,
    /// The oVirt engine's SSO service failed, and the status is 502 or 504. The status must never
    /// be 401, on which the engine turns its auto-sync off.
    #[error("The user cannot be checked now: the engine's SSO service is unavailable.")]
    Gateway(u16),
}

/// The tokens that a request carries, with its method and path for access rules.
#[derive(Clone, Copy)]
pub struct Credentials<'a> {
    pub token: Option<&'a str>,
    pub service_token: Option<&'a str>,
    pub method: &'a str,
    pub path: &'a str,
}

pub enum Authenticator {
    /// Authentication is off, and every request comes from an administrator.
    NoAuth,
    Builtin,
    Keystone(Box<Keystone>),
    Ovirt(Box<ovirt::OvirtAuth>),
}

impl Authenticator {
    pub fn new(config: &Config) -> Result<Self, net::Error> {
        if let Some(options) = &config.ovirt {
            return Ok(Self::Ovirt(ovirt::OvirtAuth::new(options)?.into()));
        }
        Ok(match (&config.keystone, config.auth_strategy) {
            (Some(keystone), _) => Self::Keystone(Keystone::new(keystone)?.into()),
            (None, AuthStrategy::NoAuth) => Self::NoAuth,
            (None, _) => Self::Builtin,
        })
    }

    pub async fn identify(
        &self,
        credentials: Credentials<'_>,
        snapshot: &Snapshot,
    ) -> Result<Identity, AuthError> {
        match self {
            Self::NoAuth => Ok(Identity::administrator()),
            Self::Builtin => {
                builtin::identify(credentials, snapshot).ok_or(AuthError::Unauthorized)
            }
            Self::Ovirt(ovirt) => ovirt.authenticate(credentials.token).await,
            Self::Keystone(keystone) => keystone.identify(credentials).await,
        }
    }
}
