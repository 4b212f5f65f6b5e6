//! Nova's `os-server-external-events` call.

use reqwest::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::config;
use crate::model::{Event, EventName};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("Nova cannot be reached")]
    Transport(#[from] reqwest::Error),
    /// The same events may pass later.
    #[error("Nova answered {0}")]
    Unavailable(StatusCode),
    /// At least one of the events never will.
    #[error("Nova refused it with {0}")]
    Refused(StatusCode),
}

pub struct Nova {
    http: reqwest::Client,
    endpoint: String,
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
    pub fn new(config: &config::Nova) -> reqwest::Result<Self> {
        // A redirect would turn the POST into a GET, whose success would lose the events.
        let http = reqwest::Client::builder()
            .timeout(config.timeout)
            .redirect(reqwest::redirect::Policy::none());
        Ok(Self { http: http.build()?, endpoint: config.endpoint.clone() })
    }

    /// Success means that Nova has dealt with every event, if only by not knowing its server.
    pub async fn send(&self, events: impl Iterator<Item = &Event>) -> Result<(), Error> {
        let request = self.http.post(format!("{}/os-server-external-events", self.endpoint));
        let request = request.header("X-OpenStack-Nova-API-Version", "2.1");
        let body = json!({"events": events.map(describe).collect::<Vec<_>>()});
        let response = request.json(&body).send().await?;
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
    let mut body = json!({"name": event.name, "server_uuid": event.server, "tag": event.port});
    if matches!(event.name, EventName::Plugged | EventName::Unplugged) {
        body["status"] = "completed".into();
    }
    body
}
