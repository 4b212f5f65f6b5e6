//! Validates each token with Keystone, and caches the valid ones for a while.

mod access_rule;
mod projects;
mod token;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use quick_cache::sync::Cache;
use reqwest::{Method, StatusCode};
use tokio::time::timeout;

use super::account::{self, Account, Envelope, Session};
use super::{AuthError, Credentials};
use crate::config;
use crate::net::{self, Http};
use crate::policy::{Identity, Role};
use crate::telemetry::ErrorLog;
use crate::types::Secret;
pub use projects::Project;
use token::Token;

/// The size of the token cache. When the cache is full, the least used tokens are evicted.
const CACHED_TOKENS: usize = 20_000;
/// The longest token accepted. Keystone's tokens are under 300 bytes.
const MAX_TOKEN_BYTES: usize = 8192;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the token is not valid")]
    Invalid,
    #[error(transparent)]
    Account(#[from] account::Error),
    #[error("Keystone answers {0}")]
    Status(StatusCode),
}

pub struct Keystone {
    config: config::Keystone,
    account: Account,
    /// Validated tokens, keyed by their SHA-256 so that a memory dump reveals no token.
    cache: Cache<[u8; 32], (Instant, Arc<Token>)>,
    error_log: Mutex<ErrorLog>,
}

impl Keystone {
    pub fn new(config: &config::Keystone) -> Result<Self, net::Error> {
        let account = Account::new(&config.login, &config.peer)?;
        Ok(Self {
            config: config.clone(),
            account,
            cache: Cache::new(CACHED_TOKENS),
            error_log: Mutex::default(),
        })
    }

    pub async fn identify(&self, credentials: Credentials<'_>) -> Result<Identity, AuthError> {
        let user = credentials.token.ok_or(AuthError::Unauthorized)?;
        let service = match credentials.service_token {
            Some(text) => self.service(text).await?,
            None => None,
        };
        let via_service = service.is_some();
        // A service may finish a long job, such as a migration, after its user's token expires.
        let token = self.token(user, via_service).await?;
        if !via_service
            && !token.permits(&self.config.service_type, credentials.method, credentials.path)
        {
            return Err(AuthError::Unauthorized);
        }
        Ok(service.into_iter().fold(token.identity(), Identity::accompanied_by))
    }

    /// Logs in, and validates the service account's token as if it were a client's. Returns whether
    /// the account has a role that lets it validate other tokens.
    pub async fn probe(&self) -> Result<bool, Error> {
        let roles = ["admin", "service"].map(String::from);
        Ok(self
            .fetch_token_info(self.account.token().await?.expose(), false)
            .await?
            .has_any_role(&roles))
    }

    /// Gets a token for a user of the topology page, which cannot reach Keystone itself. `request`
    /// is the body of the login request.
    pub async fn log_in(&self, request: Secret) -> Result<Secret, AuthError> {
        let login = config::Login { url: self.config.login.url.clone(), request };
        match self.account.token_for(&login).await {
            Err(account::Error::Login(status)) if status.is_client_error() => {
                Err(AuthError::Unauthorized)
            }
            outcome => outcome.map_err(|_| AuthError::Unavailable),
        }
    }

    /// Has Keystone revoke a user's token. Other API servers accept the token until it leaves their
    /// caches.
    pub async fn revoke(&self, token: &str) -> Result<(), Error> {
        let request = self.account.request_as(token, Method::DELETE, "auth/tokens");
        let response = request.header("x-subject-token", token).send().await;
        self.cache.remove(&openssl::sha::sha256(token.as_bytes()));
        match response.map_err(account::Error::from)?.status() {
            // The last two say that the token is invalid already.
            StatusCode::NO_CONTENT | StatusCode::UNAUTHORIZED | StatusCode::NOT_FOUND => Ok(()),
            status => Err(Error::Status(status)),
        }
    }

    /// The service that a service token stands for. Whichever of `service_token_roles` it has, the
    /// rules see that it has the role `service`.
    async fn service(&self, text: &str) -> Result<Option<Identity>, AuthError> {
        let token = self.token(text, false).await?;
        if token.has_any_role(&self.config.service_roles) {
            let mut service = token.identity();
            service.roles.insert(Role::Service);
            return Ok(Some(service));
        }
        if self.config.service_roles_required { Err(AuthError::Unauthorized) } else { Ok(None) }
    }

    async fn token(&self, text: &str, allow_expired: bool) -> Result<Arc<Token>, AuthError> {
        if text.is_empty() || text.len() > MAX_TOKEN_BYTES {
            return Err(AuthError::Unauthorized);
        }
        let key = openssl::sha::sha256(text.as_bytes());
        if self
            .cache
            .peek(&key)
            .is_some_and(|(checked, _)| checked.elapsed() >= self.config.cache_time)
        {
            self.cache.remove(&key);
        }
        // Concurrent requests with the same token share one validation.
        let validation = async { Ok((Instant::now(), self.validate(text, allow_expired).await?)) };
        let shared =
            timeout(self.config.peer.timeout * 2, self.cache.get_or_insert_async(&key, validation));
        let (_, token) = shared.await.unwrap_or(Err(AuthError::Unavailable))?;
        if allow_expired || !token.has_expired() { Ok(token) } else { Err(AuthError::Unauthorized) }
    }

    async fn validate(&self, text: &str, allow_expired: bool) -> Result<Arc<Token>, AuthError> {
        let mut outcome = self.fetch_token_info(text, allow_expired).await;
        for _ in 0..self.config.retries {
            match &outcome {
                // A timeout is not retried, because the client has waited long enough.
                Err(Error::Account(account::Error::Transport(cause))) if !cause.is_timeout() => {}
                _ => break,
            }
            outcome = self.fetch_token_info(text, allow_expired).await;
        }
        let mut error_log = self.error_log.lock().unwrap_or_else(PoisonError::into_inner);
        match outcome {
            Ok(token) => {
                error_log.recovered("can validate tokens again");
                Ok(token.into())
            }
            Err(Error::Invalid) => Err(AuthError::Unauthorized),
            Err(error) => {
                error_log.report("cannot validate tokens with [keystone_authtoken]", &error);
                Err(AuthError::Unavailable)
            }
        }
    }

    async fn fetch_token_info(&self, text: &str, allow_expired: bool) -> Result<Token, Error> {
        let request = |http: &Http, session: &Session| {
            let listed = self.account.endpoint(session, "identity");
            let base = listed.as_ref().unwrap_or(&self.config.login.url);
            let query = if allow_expired { "?nocatalog&allow_expired=1" } else { "?nocatalog" };
            let url = format!("{}/v3/auth/tokens{query}", base.strip_suffix("/v3").unwrap_or(base));
            // Keystone refuses a token with access rules unless this header says that they are
            // enforced.
            Ok(http
                .request(Method::GET, &url)
                .header("x-subject-token", text)
                .header("openstack-identity-access-rules", "1"))
        };
        let response = self.account.send(request).await?;
        match response.status() {
            StatusCode::OK => {
                Ok(response.json::<Envelope<_>>().await.map_err(account::Error::from)?.token)
            }
            StatusCode::NOT_FOUND | StatusCode::BAD_REQUEST => Err(Error::Invalid),
            status => Err(Error::Status(status)),
        }
    }
}
