//! The API client of the commands that log in as the `openstack` client does, and so can run anywhere.

use clap::Args;
use reqwest::{Method, RequestBuilder};
use serde_json::Value;
use uuid::Uuid;

use super::Result;
use crate::auth::account::Account;
use crate::config::{Access, environment};
use crate::net::Http;
use crate::types::Secret;

#[derive(Args)]
pub struct Cloud {
    /// A cloud of clouds.yaml, in place of the OS_ variables of an openrc file
    #[arg(long, env = "OS_CLOUD", value_name = "NAME", global = true)]
    os_cloud: Option<String>,
}

pub enum Client {
    Direct(Box<Http>, String, Option<Secret>),
    Account(Box<Account>),
}

impl Client {
    pub fn new(Cloud { os_cloud }: &Cloud) -> Result<Self> {
        let cloud = os_cloud.as_deref().filter(|name| !name.is_empty());
        let (service, token) = environment::client(cloud, |name| std::env::var(name).ok())?;
        Ok(match service.access {
            Access::Open(url) => Self::Direct(Http::new(&service.peer)?.into(), url, token),
            Access::Account(login, _) => Self::Account(Account::new(&login, &service.peer)?.into()),
        })
    }

    /// Calls the networking API. `path` starts after `/v2.0/`.
    pub async fn call(&self, method: Method, path: &str, body: Option<&Value>) -> Result<Value> {
        self.call_at(method, &format!("v2.0/{path}"), body).await
    }

    /// Lists the projects whose id is `text`, or whose name contains it.
    pub async fn projects(&self, text: &str) -> Result<Vec<Value>> {
        let path = format!("ui/projects?{}", query("text", text));
        Ok(items(&self.call_at(Method::GET, &path, None).await?["projects"]).to_vec())
    }

    /// Returns the id of the resource in a collection, such as `ports`, that has this name or id.
    pub async fn find(&self, collection: &str, name: &str) -> Result<Uuid> {
        if let Ok(id) = name.parse() {
            return Ok(id);
        }
        let path = format!("{collection}?fields=id&{}", query("name", name));
        let noun = collection.trim_end_matches('s');
        match items(&self.call(Method::GET, &path, None).await?[collection]) {
            [resource] => Ok(text(&resource["id"]).parse()?),
            [] => Err(format!("no {noun} is named {name:?}").into()),
            _ => Err(format!("several {collection} are named {name:?}; use an id").into()),
        }
    }

    async fn call_at(&self, method: Method, path: &str, body: Option<&Value>) -> Result<Value> {
        let request = |http: &Http, url: &str| {
            let url = url.trim_end_matches('/').trim_end_matches("/v2.0");
            let request = http.request(method.clone(), &format!("{url}/{path}"));
            body.into_iter().fold(request, RequestBuilder::json)
        };
        let response = match self {
            Self::Direct(http, url, token) => {
                let sign =
                    |it: RequestBuilder, token: &Secret| it.header("x-auth-token", token.expose());
                token.iter().fold(request(http, url), sign).send().await?
            }
            Self::Account(account) => {
                account
                    .send(|http, session| Ok(request(http, &account.endpoint(session, "network")?)))
                    .await?
            }
        };
        let (status, body) = (response.status(), response.json::<Value>().await);
        match body {
            Ok(body) if status.is_success() => Ok(body),
            Ok(ref body) if let Some(message) = body["NeutronError"]["message"].as_str() => {
                Err(Vec::from_iter(message.lines().map(printable)).join("\n").into())
            }
            _ => Err(format!("the API answers {status}, with no JSON of its own").into()),
        }
    }
}

pub fn query(name: &str, value: &str) -> String {
    url::form_urlencoded::Serializer::new(String::new()).append_pair(name, value).finish()
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// A string of a reply, fit to print.
pub fn text(value: &Value) -> String {
    printable(value.as_str().unwrap_or_default())
}

/// A resource's name, or its id if it has none.
pub fn name_or_id(name: &Value, id: &Value) -> String {
    Some(text(name)).filter(|name| !name.is_empty()).unwrap_or_else(|| text(id))
}

/// Any user can choose a name, so control characters must not reach the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
