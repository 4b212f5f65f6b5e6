//! The service account: this server's own login to Keystone, and the catalog that comes with it.

use std::sync::Arc;
use std::time::Duration;

use reqwest::header::{CONTENT_TYPE, HeaderValue};
use reqwest::{Method, RequestBuilder, Response, StatusCode};
use serde::Deserialize;
use tokio::sync::Mutex;
use tokio::time::Instant;

use crate::config::{ClientOptions, Login};
use crate::net::{self, Http};
use crate::types::{Secret, Time};

/// A token is replaced this long before it expires.
const REFRESH_MARGIN: Duration = Duration::from_secs(120);

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no answer")]
    Transport(#[source] Arc<reqwest::Error>),
    #[error(
        "Keystone answers our own login with {0}; check the account's name, password and project"
    )]
    Login(StatusCode),
    #[error("the catalog has no {0} endpoint for {1}")]
    NoEndpoint(String, &'static str),
}

impl From<reqwest::Error> for Error {
    fn from(error: reqwest::Error) -> Self {
        Self::Transport(error.into())
    }
}

type Outcome = Result<Arc<Session>, Error>;

pub struct Account {
    http: Http,
    login: Login,
    peer: ClientOptions,
    /// The outcome of the last login, and the time at which that login finished.
    last: Mutex<Option<(Instant, Outcome)>>,
}

pub struct Session {
    token: HeaderValue,
    body: Token,
}

impl Session {
    fn secret(&self) -> Secret {
        String::from_utf8_lossy(self.token.as_bytes()).into_owned().into()
    }
}

#[derive(Deserialize)]
struct Token {
    expires_at: Time,
    #[serde(default)]
    catalog: Vec<Service>,
}

#[derive(Deserialize)]
struct Service {
    r#type: String,
    endpoints: Vec<Endpoint>,
}

#[derive(Deserialize)]
struct Endpoint {
    interface: String,
    region_id: Option<String>,
    url: String,
}

/// The `{"token": …}` wrapper around Keystone's replies.
#[derive(Deserialize)]
pub struct Envelope<T> {
    pub token: T,
}

impl Account {
    pub fn new(login: &Login, peer: &ClientOptions) -> Result<Self, net::Error> {
        Ok(Self {
            http: Http::new(peer)?,
            login: login.clone(),
            peer: peer.clone(),
            last: Mutex::default(),
        })
    }

    /// Sends a request with the account's token. On a 401 it logs in again and sends the request
    /// once more.
    pub async fn send(
        &self,
        request: impl Fn(&Http, &Session) -> Result<RequestBuilder, Error>,
    ) -> Result<Response, Error> {
        let attempt = async |session: &Session| {
            Ok::<_, Error>(
                request(&self.http, session)?.header("x-auth-token", &session.token).send().await?,
            )
        };
        let session = self.session().await?;
        match attempt(&session).await {
            Ok(response) if response.status() != StatusCode::UNAUTHORIZED => Ok(response),
            Ok(_) => {
                self.invalidate(&session).await;
                attempt(&*self.session().await?).await
            }
            // The catalog may have changed since the last login.
            Err(error) => {
                self.invalidate(&session).await;
                Err(error)
            }
        }
    }

    pub async fn token(&self) -> Result<Secret, Error> {
        Ok(self.session().await?.secret())
    }

    /// Logs another user in to the same Keystone, and returns that user's token.
    pub async fn token_for(&self, login: &Login) -> Result<Secret, Error> {
        Ok(self.log_in(login).await?.secret())
    }

    /// Starts a request to Keystone that carries a user's token in place of the account's.
    pub fn request_as(&self, token: &str, method: Method, path: &str) -> RequestBuilder {
        self.http
            .request(method, &format!("{}/{path}", self.login.url))
            .header("x-auth-token", token)
    }

    /// Returns the catalog's URL for a type of service.
    pub fn endpoint(&self, session: &Session, service_type: &'static str) -> Result<String, Error> {
        let services = session.body.catalog.iter().filter(|service| service.r#type == service_type);
        let fits = |endpoint: &&Endpoint| {
            endpoint.interface == self.peer.interface
                && (self.peer.region.is_none() || endpoint.region_id == self.peer.region)
        };
        let endpoint = services.flat_map(|service| &service.endpoints).find(fits);
        let missing = || Error::NoEndpoint(self.peer.interface.clone(), service_type);
        Ok(endpoint.ok_or_else(missing)?.url.trim_end_matches('/').into())
    }

    /// Returns the current session, logging in if needed. Callers that arrive during a login share
    /// that login's outcome, good or bad.
    async fn session(&self) -> Result<Arc<Session>, Error> {
        let arrived = Instant::now();
        let mut last = self.last.lock().await;
        match &*last {
            Some((_, Ok(session)))
                if session.body.expires_at > Time::now().after(REFRESH_MARGIN) =>
            {
                Ok(session.clone())
            }
            Some((ended, outcome)) if *ended > arrived => outcome.clone(),
            _ => {
                let outcome = self.log_in(&self.login).await;
                *last = Some((Instant::now(), outcome.clone()));
                outcome
            }
        }
    }

    async fn invalidate(&self, session: &Arc<Session>) {
        self.last
            .lock()
            .await
            .take_if(|(_, last)| last.as_ref().is_ok_and(|last| Arc::ptr_eq(last, session)));
    }

    async fn log_in(&self, login: &Login) -> Result<Arc<Session>, Error> {
        let request = self.http.request(Method::POST, &format!("{}/auth/tokens", login.url));
        let request = request
            .header(CONTENT_TYPE, "application/json")
            .body(login.request.expose().to_owned());
        let response = request.send().await?;
        let token =
            response.headers().get("x-subject-token").filter(|_| response.status().is_success());
        let mut token = token.cloned().ok_or(Error::Login(response.status()))?;
        token.set_sensitive(true);
        Ok(Session { token, body: response.json::<Envelope<_>>().await?.token }.into())
    }
}
