//! ovirt-provider-ovn's auth plugins. A token is the engine's own SSO token, and is checked at each
//! use. Every authorized user is an administrator of the site's single tenant.

mod sso;

use std::sync::{Mutex, PoisonError};

use super::AuthError;
use crate::config::Ovirt;
use crate::config::ovirt::{Authorization, Plugin};
use crate::net;
use crate::policy::Identity;
use crate::telemetry::ErrorLog;
use crate::types::Secret;
use sso::{Sso, TokenInfo};

/// The token that the two static plugins give to anyone who logs in.
const MAGIC_TOKEN: &str = "00000000000000000000000000000001";

pub struct OvirtAuth {
    tenant: String,
    verifier: Verifier,
    error_log: Mutex<ErrorLog>,
}

enum Verifier {
    NoAuth,
    MagicToken,
    Engine(Box<Sso>, Authorization),
}

impl OvirtAuth {
    pub fn new(options: &Ovirt) -> Result<Self, net::Error> {
        let verifier = match &options.plugin {
            Plugin::NoAuth => Verifier::NoAuth,
            Plugin::MagicToken => Verifier::MagicToken,
            Plugin::Sso(sso, authorization) => {
                Verifier::Engine(Sso::new(sso)?.into(), authorization.clone())
            }
        };
        Ok(Self {
            tenant: options.catalog.tenant_id.clone(),
            verifier,
            error_log: Mutex::default(),
        })
    }

    /// Logs a user in. The password is tried only once, as more attempts could lock the account.
    pub async fn log_in(&self, user: &str, password: &str) -> Result<Secret, AuthError> {
        match &self.verifier {
            Verifier::Engine(sso, _) => self.map_sso_error(sso.log_in(user, password).await),
            _ => Ok(MAGIC_TOKEN.to_owned().into()),
        }
    }

    pub async fn authenticate(&self, token: Option<&str>) -> Result<Identity, AuthError> {
        let user = match (&self.verifier, token.filter(|token| !token.is_empty())) {
            (Verifier::NoAuth, _) | (Verifier::MagicToken, Some(MAGIC_TOKEN)) => "admin".into(),
            (_, None) => return Err(AuthError::Unauthorized),
            (Verifier::MagicToken, _) => return Err(AuthError::Forbidden),
            (Verifier::Engine(sso, authorization), Some(token)) => {
                let info = self.map_sso_error(sso.token_info(token).await)?;
                if let Some(reason) =
                    self.map_sso_error(why_unauthorized(authorization, &info, sso, token).await)?
                {
                    tracing::warn!("{:?} is not admitted: {reason}", info.user_id);
                    return Err(AuthError::Forbidden);
                }
                info.user_id
            }
        };
        Ok(Identity { user, project: self.tenant.clone(), ..Identity::administrator() })
    }

    /// Logs an outage of the SSO service, or its end, and converts the service's error for the
    /// client.
    fn map_sso_error<T>(&self, outcome: Result<T, sso::Error>) -> Result<T, AuthError> {
        let mut error_log = self.error_log.lock().unwrap_or_else(PoisonError::into_inner);
        match outcome {
            Ok(value) => {
                error_log.recovered("the engine's SSO service answers again");
                Ok(value)
            }
            Err(sso::Error::InvalidCredentials) => Err(AuthError::Unauthorized),
            Err(error) => {
                error_log.report("cannot use the SSO service of [OVIRT] ovirt-host", &error);
                Err(AuthError::Gateway(if error.is_timeout() { 504 } else { 502 }))
            }
        }
    }
}

/// Returns why a user is not authorized, naming the setting that decides it, or `None` if the user
/// is authorized.
async fn why_unauthorized(
    authorization: &Authorization,
    info: &TokenInfo,
    sso: &Sso,
    token: &str,
) -> Result<Option<String>, sso::Error> {
    Ok(match authorization {
        Authorization::UserName(name) => {
            (info.user_id != *name).then(|| format!("[OVIRT] ovirt-admin-user-name is {name:?}"))
        }
        Authorization::Group { attribute, value } => {
            (!info.is_in_group(attribute, value)).then(|| {
                format!("[OVIRT] ovirt-admin-group-attribute-value asks for the group {value:?}")
            })
        }
        Authorization::Role(role) => (!sso.roles(info, token).await?.contains(role))
            .then(|| format!("[OVIRT] ovirt-admin-role-id asks for the role {role}")),
    })
}
