//! ovirt-provider-ovn's auth plugins. A token is the engine's own SSO token, and is checked at
//! each use. Whoever is admitted is an administrator of the one tenant.

mod sso;

use std::sync::{Mutex, PoisonError};

use super::Denial;
use crate::config::Ovirt;
use crate::config::ovirt::{Admission, Plugin};
use crate::net;
use crate::policy::Caller;
use crate::telemetry::Trouble;
use crate::types::Secret;
use sso::{Sso, TokenInfo};

/// What the two static plugins give to anyone who logs in.
const MAGIC_TOKEN: &str = "00000000000000000000000000000001";

pub struct Gate {
    tenant: String,
    judge: Judge,
    trouble: Mutex<Trouble>,
}

enum Judge {
    Nobody,
    MagicToken,
    Engine(Box<Sso>, Admission),
}

impl Gate {
    pub fn new(site: &Ovirt) -> Result<Self, net::Error> {
        let judge = match &site.plugin {
            Plugin::NoAuth => Judge::Nobody,
            Plugin::MagicToken => Judge::MagicToken,
            Plugin::Sso(sso, admission) => Judge::Engine(Sso::new(sso)?.into(), admission.clone()),
        };
        Ok(Self { tenant: site.catalog.tenant_id.clone(), judge, trouble: Mutex::default() })
    }

    /// The password is tried once: more attempts could lock the account.
    pub async fn log_in(&self, user: &str, password: &str) -> Result<Secret, Denial> {
        match &self.judge {
            Judge::Engine(sso, _) => self.settle(sso.log_in(user, password).await),
            _ => Ok(MAGIC_TOKEN.to_owned().into()),
        }
    }

    pub async fn admit(&self, token: Option<&str>) -> Result<Caller, Denial> {
        let user = match (&self.judge, token.filter(|token| !token.is_empty())) {
            (Judge::Nobody, _) | (Judge::MagicToken, Some(MAGIC_TOKEN)) => "admin".into(),
            (_, None) => return Err(Denial::Unauthorized),
            (Judge::MagicToken, _) => return Err(Denial::Forbidden),
            (Judge::Engine(sso, admission), Some(token)) => {
                let info = self.settle(sso.token_info(token).await)?;
                if let Some(lack) = self.settle(lack(admission, &info, sso, token).await)? {
                    tracing::warn!("{:?} is not admitted: {lack}", info.user_id);
                    return Err(Denial::Forbidden);
                }
                info.user_id
            }
        };
        Ok(Caller { user, project: self.tenant.clone(), ..Caller::unrestricted() })
    }

    fn settle<T>(&self, outcome: Result<T, sso::Error>) -> Result<T, Denial> {
        let mut trouble = self.trouble.lock().unwrap_or_else(PoisonError::into_inner);
        match outcome {
            Ok(value) => {
                trouble.over("the engine's SSO service answers again");
                Ok(value)
            }
            Err(sso::Error::Refused) => Err(Denial::Unauthorized),
            Err(error) => {
                trouble.report("cannot use the SSO service of [OVIRT] ovirt-host", &error);
                Err(Denial::Gateway(if error.is_timeout() { 504 } else { 502 }))
            }
        }
    }
}

/// What keeps a user out, with the setting that decides it.
async fn lack(
    admission: &Admission,
    info: &TokenInfo,
    sso: &Sso,
    token: &str,
) -> Result<Option<String>, sso::Error> {
    Ok(match admission {
        Admission::UserName(name) => {
            (info.user_id != *name).then(|| format!("[OVIRT] ovirt-admin-user-name is {name:?}"))
        }
        Admission::Group { attribute, value } => (!info.is_in_group(attribute, value)).then(|| {
            format!("[OVIRT] ovirt-admin-group-attribute-value asks for the group {value:?}")
        }),
        Admission::Role(role) => (!sso.roles(info, token).await?.contains(role))
            .then(|| format!("[OVIRT] ovirt-admin-role-id asks for the role {role}")),
    })
}
