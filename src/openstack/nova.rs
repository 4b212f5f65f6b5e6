//! Sends Nova the events about its servers' ports.

use itertools::Itertools;
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};
use uuid::Uuid;

use super::Error;
use super::service::Service;
use crate::config;
use crate::model::{EventName, NovaEvent};
use crate::net;

const EVENTS: &str = "/os-server-external-events";

pub struct Nova(Service);

/// The body of Nova's 207 reply, with a result for each event.
#[derive(Deserialize)]
struct EventResults {
    events: Vec<EventResult>,
}

#[derive(Deserialize)]
struct EventResult {
    name: String,
    server_uuid: String,
    code: u16,
}

impl Nova {
    pub fn new(config: &config::Nova) -> Result<Self, net::Error> {
        Service::nova(&config.service, "2.1").map(Self)
    }

    /// Checks that our account may send events, by sending one for a server that cannot exist.
    pub async fn probe(&self) -> Result<(), Error> {
        let body = json!({"events": [{"name": EventName::Changed, "server_uuid": Uuid::nil()}]});
        self.0.ask(Method::POST, EVENTS, Some(&body), &[]).await
    }

    /// Sends events in one request. Success means that Nova has dealt with every event, if only by
    /// not knowing the event's server.
    pub async fn send(&self, events: &[&NovaEvent]) -> Result<(), Error> {
        let body = json!({"events": events.iter().copied().map(describe).collect::<Vec<_>>()});
        // Nova logs one request id, so an id is sent only if all the events share it.
        let cause = events.iter().map(|event| event.request).all_equal_value().ok().flatten();
        let reply = self.0.send(Method::POST, EVENTS, Some(&body), cause).await?;
        let (status, has) = (reply.status, |member| reply.body.get(member).is_some());
        // An API gateway speaks JSON too, so only a body in Nova's own form counts as an answer.
        match status.as_u16() {
            200..300 if has("events") => {
                log_unused(reply.body);
                Ok(())
            }
            400 if has("badRequest") => Err(Error::Refused("Nova", status)),
            404 => Err(Error::Refused("Nova", status)),
            200..300 | 400 => Err(Error::Intercepted("Nova", status)),
            _ => Err(Error::Unavailable("Nova", status)),
        }
    }
}

/// Logs each event whose code in Nova's reply is not 200.
fn log_unused(reply: Value) {
    let results = EventResults::deserialize(reply).map(|body| body.events);
    for result in results.iter().flatten().filter(|result| result.code != 200) {
        let EventResult { name, server_uuid, code } = result;
        tracing::info!(event = name, server = server_uuid, code, "Nova had no use for an event");
    }
}

fn describe(event: &NovaEvent) -> Value {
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
