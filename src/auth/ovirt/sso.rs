//! The oVirt engine's single sign-on service, and the part of its API that knows users' roles.
//!
//! The SSO service writes each Java collection as a pair: the name of its class, and its content.

use reqwest::header::{ACCEPT, CONTENT_TYPE};
use reqwest::{Method, RequestBuilder, StatusCode};
use serde_json::Value;
use url::form_urlencoded::Serializer;

use crate::config::ovirt;
use crate::net::{self, Http};
use crate::types::Secret;

/// The error codes that mean a bad password or token. The SSO service answers 400 for its own
/// faults too, so the status alone does not tell.
const CREDENTIAL_ERRORS: [&str; 3] = ["access_denied", "invalid_grant", "invalid_token"];
const MAX_TOKEN_BYTES: usize = 16 << 10;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the password or token is not valid")]
    InvalidCredentials,
    #[error("there is no answer")]
    Transport(#[from] reqwest::Error),
    #[error(
        "it answers {0:?}; if that is no fault of its own, check ovirt-sso-client-id and ovirt-sso-client-secret"
    )]
    Service(String),
    #[error("it answers {0}, and not as the engine does; check ovirt-base")]
    Unexpected(StatusCode),
}

impl Error {
    pub fn is_timeout(&self) -> bool {
        matches!(self, Self::Transport(error) if error.is_timeout())
    }
}

pub struct Sso {
    http: Http,
    config: ovirt::Sso,
}

pub struct TokenInfo {
    /// The user as `NAME@PROFILE`. The name may contain an `@` of its own.
    pub user_id: String,
    details: Value,
}

impl TokenInfo {
    pub fn is_in_group(&self, attribute: &str, value: &str) -> bool {
        items(&self.details["group_ids"][1]).any(|group| group[1][attribute] == value)
    }
}

impl Sso {
    pub fn new(config: &ovirt::Sso) -> Result<Self, net::Error> {
        Ok(Self { http: Http::new(&config.peer)?, config: config.clone() })
    }

    pub async fn log_in(&self, user: &str, password: &str) -> Result<Secret, Error> {
        if user.is_empty() || password.is_empty() {
            return Err(Error::InvalidCredentials);
        }
        let scope = "ovirt-app-api ovirt-ext=token-info:validate";
        let form = [
            ("grant_type", "password"),
            ("scope", scope),
            ("username", user),
            ("password", password),
        ];
        let reply = read_reply(self.post("token", &form)).await?;
        Ok(reply["access_token"]
            .as_str()
            .ok_or(Error::Unexpected(StatusCode::OK))?
            .to_owned()
            .into())
    }

    pub async fn token_info(&self, token: &str) -> Result<TokenInfo, Error> {
        if token.len() > MAX_TOKEN_BYTES {
            return Err(Error::InvalidCredentials);
        }
        let mut reply = self.query_token_info(&[("token", token)]).await?;
        let details = reply.pointer_mut("/ovirt/1").map(Value::take).unwrap_or_default();
        match (reply["active"].as_bool(), reply["user_id"].as_str()) {
            (Some(true), Some(user_id)) => Ok(TokenInfo { user_id: user_id.into(), details }),
            (Some(false), _) => Err(Error::InvalidCredentials),
            _ => Err(Error::Unexpected(StatusCode::OK)),
        }
    }

    /// Returns the ids of the roles that the engine has given a user.
    pub async fn roles(&self, info: &TokenInfo, token: &str) -> Result<Vec<String>, Error> {
        // The link comes from the engine's reply, and must not lead the token to another host.
        let Some(link) = self.roles_link(info, token).await?.filter(|link| link.starts_with('/'))
        else {
            return Ok(Vec::new());
        };
        let reply = self.get(&format!("{}{link}", self.config.host), token).await?;
        Ok(items(&reply["role"]).filter_map(|role| Some(role["id"].as_str()?.into())).collect())
    }

    async fn roles_link(&self, info: &TokenInfo, token: &str) -> Result<Option<String>, Error> {
        let (name, profile) = info.user_id.rsplit_once('@').unwrap_or_default();
        let scope = "ovirt-ext=token-info:public-authz-search";
        let profiles = self
            .query_token_info(&[("token", token), ("query_type", "profile-list"), ("scope", scope)])
            .await?;
        let profile = items(&profiles["result"][1]).find(|known| known[1]["authn_name"] == profile);
        let directory = profile.and_then(|profile| profile[1]["authz_name"].as_str());
        let Some((directory, principal)) = directory.zip(info.details["principal_id"].as_str())
        else {
            return Ok(None);
        };
        let entry: String = principal.bytes().map(|byte| format!("{byte:02X}")).collect();
        // The engine knows a Keycloak user such as admin@ovirt by the whole name, or by the part
        // before the @.
        for name in name.split_once('@').map(|(start, _)| start).into_iter().chain([name]) {
            let query = Serializer::new(String::new())
                .append_pair("search", &format!("usrname={name}@{directory}"))
                .finish();
            let found = self.get(&format!("{}/api/users?{query}", self.config.base), token).await?;
            if let Some(user) = items(&found["user"]).find(|user| user["domain_entry_id"] == entry)
            {
                let link = items(&user["link"]).find(|link| link["rel"] == "roles");
                return Ok(link.and_then(|link| Some(link["href"].as_str()?.into())));
            }
        }
        Ok(None)
    }

    async fn query_token_info(&self, form: &[(&str, &str)]) -> Result<Value, Error> {
        let ovirt::Sso { client_id, client_secret, .. } = &self.config;
        read_reply(
            self.post("token-info", form).basic_auth(client_id, Some(client_secret.expose())),
        )
        .await
    }

    fn post(&self, call: &str, form: &[(&str, &str)]) -> RequestBuilder {
        self.http
            .request(Method::POST, &format!("{}/sso/oauth/{call}", self.config.base))
            .header(ACCEPT, "application/json")
            .header(CONTENT_TYPE, "application/x-www-form-urlencoded")
            .body(Serializer::new(String::new()).extend_pairs(form).finish())
    }

    /// Reads a resource of the engine's API. Returns null if the engine does not let this user see
    /// it.
    async fn get(&self, url: &str, token: &str) -> Result<Value, Error> {
        let response = self
            .http
            .request(Method::GET, url)
            .header(ACCEPT, "application/json")
            .bearer_auth(token)
            .send()
            .await?;
        match response.status() {
            StatusCode::OK => Ok(response.json().await?),
            StatusCode::BAD_REQUEST | StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
                Ok(Value::Null)
            }
            status => Err(Error::Unexpected(status)),
        }
    }
}

async fn read_reply(request: RequestBuilder) -> Result<Value, Error> {
    let response = request.send().await?;
    let status = response.status();
    let reply: Value =
        serde_json::from_slice(&response.bytes().await?).map_err(|_| Error::Unexpected(status))?;
    match reply["error_code"].as_str().or(reply["error"].as_str()) {
        Some(code) if CREDENTIAL_ERRORS.contains(&code) && !status.is_server_error() => {
            Err(Error::InvalidCredentials)
        }
        Some(code) => Err(Error::Service(code.chars().take(64).collect())),
        None if status.is_success() => Ok(reply),
        None => Err(Error::Unexpected(status)),
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
