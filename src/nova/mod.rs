//! Nova's `os-server-external-events` call.

use reqwest::{Method, Response, StatusCode};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::auth::account::{self, Account};
use crate::config::{self, NovaAccess};
use crate::model::{Event, EventName};
use crate::net::{self, Http};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Nova cannot be reached with [nova]")]
    Transport(#[from] account::Error),
    /// The same events may pass later.
    #[error("Nova answered {0}")]
    Unavailable(StatusCode),
    /// At least one of the events never will.
    #[error("Nova refused it with {0}")]
    Refused(StatusCode),
}

pub enum Nova {
    Open(Box<Http>, String),
    /// With no URL, the catalog gives it.
    Account(Box<Account>, Option<String>),
}

/// What Nova made of each event, in a 207.
#[derive(Deserialize)]
struct Verdicts {
    events: Vec<Verdict>,
}

#[derive(Deserialize)]
struct Verdict {
    name: String,
    server_uuid: String,
    code: u16,
}

impl Nova {
    pub fn new(config: &config::Nova) -> Result<Self, net::Error> {
        Ok(match &config.access {
            NovaAccess::Open(url) => Self::Open(Http::new(&config.peer)?.into(), url.clone()),
            NovaAccess::Account(login, url) => {
                Self::Account(Account::new(login, &config.peer)?.into(), url.clone())
            }
        })
    }

    async fn post(&self, body: &Value) -> Result<Response, account::Error> {
        let request = |http: &Http, url: &str| {
            let request = http.request(Method::POST, &format!("{url}/os-server-external-events"));
            request.header("X-OpenStack-Nova-API-Version", "2.1").json(body)
        };
        match self {
            Self::Open(http, url) => Ok(request(http, url).send().await?),
            Self::Account(account, Some(url)) => {
                account.send(|http, _| Ok(request(http, url))).await
            }
            Self::Account(account, None) => {
                account
                    .send(|http, session| Ok(request(http, &account.endpoint(session, "compute")?)))
                    .await
            }
        }
    }

    /// Success means that Nova has dealt with every event, if only by not knowing its server.
    pub async fn send(&self, events: impl Iterator<Item = &Event>) -> Result<(), Error> {
        let body = json!({"events": events.map(describe).collect::<Vec<_>>()});
        let response = self.post(&body).await?;
        match response.status().as_u16() {
            207 => {
                let verdicts = response.json::<Verdicts>().await.map(|body| body.events);
                for verdict in verdicts.iter().flatten().filter(|verdict| verdict.code != 200) {
                    let Verdict { name, server_uuid, code } = verdict;
                    tracing::info!(
                        event = name,
                        server = server_uuid,
                        code,
                        "Nova had no use for an event"
                    );
                }
                Ok(())
            }
            200..300 => Ok(()),
            400 | 404 | 422 => Err(Error::Refused(response.status())),
            _ => Err(Error::Unavailable(response.status())),
        }
    }
}

fn describe(event: &Event) -> Value {
    let (name, status) = match event.name {
        EventName::Failed => (EventName::Plugged, Some("failed")),
        name @ (EventName::Plugged | EventName::Unplugged) => (name, Some("completed")),
        name @ (EventName::Changed | EventName::Deleted) => (name, None),
    };
    let mut body = json!({"name": name, "server_uuid": event.server, "tag": event.port});
    if let Some(status) = status {
        body["status"] = status.into();
    }
    body
}
