//! Sends Nova the events about its servers' ports.

use itertools::Itertools;
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};
use uuid::Uuid;

use super::Error;
use super::service::Service;
use crate::config;
use crate::model::{Event, EventName};
use crate::net;

const EVENTS: &str = "/os-server-external-events";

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

    /// Tells Nova of a server that cannot exist, as only an account that may send events can.
    pub async fn probe(&self) -> Result<(), Error> {
        let body = json!({"events": [{"name": EventName::Changed, "server_uuid": Uuid::nil()}]});
        self.0.ask(Method::POST, EVENTS, Some(&body), &[]).await
    }

    /// Success means that Nova has dealt with every event, if only by not knowing its server.
    pub async fn send(&self, events: &[&Event]) -> Result<(), Error> {
        let body = json!({"events": events.iter().copied().map(describe).collect::<Vec<_>>()});
        // Nova's log has room for one.
        let cause = events.iter().map(|event| event.request).all_equal_value().ok().flatten();
        let reply = self.0.send(Method::POST, EVENTS, Some(&body), cause).await?;
        let (status, has) = (reply.status, |member| reply.body.get(member).is_some());
        // An API gateway speaks JSON too, so only a body of Nova's own form ends an event.
        match status.as_u16() {
            200..300 if has("events") => {
                log_unused(reply.body);
                Ok(())
            }
            400 if has("badRequest") => Err(Error::Refused(status)),
            404 => Err(Error::Refused(status)),
            200..300 | 400 => Err(Error::Intercepted("Nova", status)),
            _ => Err(Error::Unavailable("Nova", status)),
        }
    }
}

/// Logs each event that Nova's reply has a code other than 200 for.
fn log_unused(reply: Value) {
    let verdicts = Verdicts::deserialize(reply).map(|body| body.events);
    for verdict in verdicts.iter().flatten().filter(|verdict| verdict.code != 200) {
        let Verdict { name, server_uuid, code } = verdict;
        tracing::info!(event = name, server = server_uuid, code, "Nova had no use for an event");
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
