//! One of OpenStack's services, reached with our account or with none.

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
    /// Its type in the catalog.
    catalog_type: &'static str,
    /// The header that asks for a version of its API.
    version: (&'static str, &'static str),
    /// The member of the body by which it says that a resource does not exist.
    not_found_member: &'static str,
    way: Way,
}

/// A reply that is the service's own.
pub struct Reply {
    pub status: StatusCode,
    /// Null if it has none.
    pub body: Value,
}

enum Way {
    Open(Box<Http>, String),
    /// With no URL, the catalog gives it.
    Account(Box<Account>, Option<String>),
}

impl Service {
    pub fn nova(config: &config::Service, version: &'static str) -> Result<Self, net::Error> {
        let version = ("X-OpenStack-Nova-API-Version", version);
        Ok(Self {
            name: "Nova",
            catalog_type: "compute",
            version,
            not_found_member: "itemNotFound",
            way: Way::new(config)?,
        })
    }

    /// From 1.26 on, an inventory may be reserved whole.
    pub fn placement(config: &config::Service) -> Result<Self, net::Error> {
        let version = ("OpenStack-API-Version", "placement 1.26");
        Ok(Self {
            name: "Placement",
            catalog_type: "placement",
            version,
            not_found_member: "errors",
            way: Way::new(config)?,
        })
    }

    pub async fn send(
        &self,
        method: Method,
        path: &str,
        body: Option<&Value>,
        cause: Option<RequestId>,
    ) -> Result<Reply, Error> {
        let request = |http: &Http, url: &str| {
            let request = http.request(method.clone(), &format!("{url}{path}"));
            let request = request.header(self.version.0, self.version.1);
            let request = request.header(ACCEPT, "application/json");
            let request =
                cause.iter().fold(request, |it, id| it.header(RequestId::HEADER, id.to_string()));
            body.into_iter().fold(request, |request, body| request.json(body))
        };
        let response = match &self.way {
            Way::Open(http, url) => request(http, url).send().await.map_err(account::Error::from),
            Way::Account(account, Some(url)) => {
                account.send(|http, _| Ok(request(http, url))).await
            }
            Way::Account(account, None) => {
                let endpoint = |session: &_| account.endpoint(session, self.catalog_type);
                account.send(|http, session| Ok(request(http, &endpoint(session)?))).await
            }
        };
        self.read(response.map_err(|error| Error::Transport(self.name, error))?).await
    }

    /// A success or a 404 ends our attempts, so neither is believed of a proxy's page, nor a 404
    /// that says only that the URL is wrong.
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

    /// The reply to a request that must succeed.
    pub async fn call<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: Option<&Value>,
    ) -> Result<T, Error> {
        let Reply { status, body } = self.check(self.send(method, path, body, None).await?)?;
        T::deserialize(body).map_err(|_| Error::Intercepted(self.name, status))
    }

    /// Makes a request that may also be answered with one of `harmless`.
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

impl Way {
    fn new(config::Service { peer, access }: &config::Service) -> Result<Self, net::Error> {
        Ok(match access {
            Access::Open(url) => Self::Open(Http::new(peer)?.into(), url.clone()),
            Access::Account(login, url) => {
                Self::Account(Account::new(login, peer)?.into(), url.clone())
            }
        })
    }
}
