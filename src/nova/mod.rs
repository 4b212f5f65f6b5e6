//! What we tell Nova: events about its servers' ports, and the state of routed networks.

mod scheduling;
mod service;

use reqwest::{Method, StatusCode};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::auth::account;
use crate::config;
use crate::model::{Event, EventName};
use crate::net;
pub use scheduling::Scheduler;
use service::Service;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0} cannot be reached with the configured section of that name")]
    Transport(&'static str, #[source] account::Error),
    /// The same request may pass later.
    #[error("{0} answered {1}")]
    Unavailable(&'static str, StatusCode),
    /// At least one of the events never will.
    #[error("Nova refused it with {0}")]
    Refused(StatusCode),
}

pub struct Nova(Service);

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
        Service::nova(&config.service, "2.1").map(Self)
    }

    /// Success means that Nova has dealt with every event, if only by not knowing its server.
    pub async fn send(&self, events: impl Iterator<Item = &Event>) -> Result<(), Error> {
        let body = json!({"events": events.map(describe).collect::<Vec<_>>()});
        let response = self.0.send(Method::POST, "/os-server-external-events", Some(&body)).await?;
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
            _ => Err(Error::Unavailable("Nova", response.status())),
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
