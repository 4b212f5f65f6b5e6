//! An HTTP client for one OpenStack service, with our Keystone account or without authentication.

use reqwest::header::ACCEPT;
use reqwest::{Method, Response, StatusCode};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Error;
use crate::auth::account::{self, Account};
use crate::config::{self, Access};
use crate::net::{self, Http};
use crate::types::RequestId;

pub struct Service {
    name: &'static str,
    /// The service's type in Keystone's catalog.
    catalog_type: &'static str,
    /// The name and value of the header that asks for a microversion of the service's API.
    version: Option<(&'static str, &'static str)>,
    /// The path of the API's major version, if the service's URL may or may not end in it.
    root: &'static str,
    /// The JSON member by which the service says that a resource does not exist.
    not_found_member: &'static str,
    client: Client,
}

/// A reply that came from the service itself, and not from a proxy.
pub struct Reply {
    pub status: StatusCode,
    /// The JSON body, or null if the reply has no body.
    pub body: Value,
}

enum Client {
    Open(Box<Http>, String),
    /// An account, and the service's URL. Without a URL, the service is looked up in the catalog.
    Account(Box<Account>, Option<String>),
}

impl Service {
    pub fn nova(config: &config::Service, version: &'static str) -> Result<Self, net::Error> {
        let version = Some(("X-OpenStack-Nova-API-Version", version));
        Ok(Self {
            name: "Nova",
            catalog_type: "compute",
            version,
            root: "",
            not_found_member: "itemNotFound",
            client: Client::new(config)?,
        })
    }

    /// Creates a Placement client. From microversion 1.26 on, a whole inventory may be reserved.
    pub fn placement(config: &config::Service) -> Result<Self, net::Error> {
        let version = Some(("OpenStack-API-Version", "placement 1.26"));
        Ok(Self {
            name: "Placement",
            catalog_type: "placement",
            version,
            root: "",
            not_found_member: "errors",
            client: Client::new(config)?,
        })
    }

    pub fn designate(config: &config::Service) -> Result<Self, net::Error> {
        Ok(Self {
            name: "Designate",
            catalog_type: "dns",
            version: None,
            root: "/v2",
            not_found_member: "type",
            client: Client::new(config)?,
        })
    }

    /// Creates an Ironic client. Ironic takes events from microversion 1.54 on.
    pub fn ironic(config: &config::Service) -> Result<Self, net::Error> {
        Ok(Self {
            name: "Ironic",
            catalog_type: "baremetal",
            version: Some(("X-OpenStack-Ironic-API-Version", "1.54")),
            root: "/v1",
            not_found_member: "error_message",
            client: Client::new(config)?,
        })
    }

    /// Sends a request. `cause` is the request of ours that has led to it.
    pub async fn send(
        &self,
        method: Method,
        path: &str,
        body: Option<&Value>,
        cause: Option<RequestId>,
    ) -> Result<Reply, Error> {
        let header = cause.map(|id| (RequestId::HEADER, id.to_string()));
        self.send_with(method, path, body, header.as_slice()).await
    }

    pub async fn send_with(
        &self,
        method: Method,
        path: &str,
        body: Option<&Value>,
        headers: &[(&'static str, String)],
    ) -> Result<Reply, Error> {
        let request = |http: &Http, url: &str| {
            let url = url.strip_suffix(self.root).unwrap_or(url);
            let request = http.request(method.clone(), &format!("{url}{}{path}", self.root));
            let headers =
                headers.iter().map(|(name, value)| (*name, value.as_str())).chain(self.version);
            let request = headers.fold(request, |it, (name, value)| it.header(name, value));
            let request = request.header(ACCEPT, "application/json");
            body.into_iter().fold(request, |request, body| request.json(body))
        };
        let response = match &self.client {
            Client::Open(http, url) => {
                request(http, url).send().await.map_err(account::Error::from)
            }
            Client::Account(account, Some(url)) => {
                account.send(|http, _| Ok(request(http, url))).await
            }
            Client::Account(account, None) => {
                let endpoint = |session: &_| account.endpoint(session, self.catalog_type);
                account.send(|http, session| Ok(request(http, &endpoint(session)?))).await
            }
        };
        self.read(response.map_err(|error| Error::Transport(self.name, error))?).await
    }

    /// Reads a reply, and checks that the service itself sent it. A success or a 404 ends our
    /// attempts, so a proxy's page is rejected, and so is a 404 that only means a wrong URL.
    async fn read(&self, response: Response) -> Result<Reply, Error> {
        let status = response.status();
        let bytes = response.bytes().await.map_err(|it| Error::Transport(self.name, it.into()))?;
        let body = if bytes.is_empty() { Ok(Value::Null) } else { serde_json::from_slice(&bytes) };
        let is_own = |body: &Value| {
            status != StatusCode::NOT_FOUND || body.get(self.not_found_member).is_some()
        };
        let body = body.ok().filter(is_own).ok_or(Error::Intercepted(self.name, status))?;
        Ok(Reply { status, body })
    }

    /// Makes a request that must succeed, and parses the reply's body.
    pub async fn call<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: Option<&Value>,
    ) -> Result<T, Error> {
        let Reply { status, body } = self.check(self.send(method, path, body, None).await?)?;
        T::deserialize(body).map_err(|_| Error::Intercepted(self.name, status))
    }

    /// Makes a request that must either succeed or get one of the `harmless` statuses.
    pub async fn ask(
        &self,
        method: Method,
        path: &str,
        body: Option<&Value>,
        harmless: &[StatusCode],
    ) -> Result<(), Error> {
        match self.send(method, path, body, None).await? {
            reply if harmless.contains(&reply.status) => Ok(()),
            reply => self.check(reply).map(drop),
        }
    }

    fn check(&self, reply: Reply) -> Result<Reply, Error> {
        let status = reply.status;
        if status.is_success() { Ok(reply) } else { Err(Error::Unavailable(self.name, status)) }
    }
}

impl Client {
    fn new(config::Service { peer, access }: &config::Service) -> Result<Self, net::Error> {
        Ok(match access {
            Access::Open(url) => Self::Open(Http::new(peer)?.into(), url.clone()),
            Access::Account(login, url) => {
                Self::Account(Account::new(login, peer)?.into(), url.clone())
            }
        })
    }
}

/// The query string of these parameters.
pub fn query(parameters: &[(&str, &str)]) -> String {
    url::form_urlencoded::Serializer::new(String::new()).extend_pairs(parameters).finish()
}
