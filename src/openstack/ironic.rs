//! Sends Ironic the events about bare-metal ports.

use reqwest::{Method, StatusCode};
use serde_json::{Value, json};

use super::Error;
use super::service::Service;
use crate::model::IronicEvent;
use crate::{config, net};

pub struct Ironic(Service);

impl Ironic {
    pub fn new(config: &config::Service) -> Result<Self, net::Error> {
        Service::ironic(config).map(Self)
    }

    /// Checks that Ironic answers our account. An empty list of events has no effect, and Ironic
    /// refuses it only once it has accepted the token.
    pub async fn probe(&self) -> Result<(), Error> {
        match self.post(json!([])).await {
            Err(Error::Refused(..)) => Ok(()),
            outcome => outcome,
        }
    }

    /// Sends one event. Ironic refuses a whole request for one event that it does not like.
    pub async fn send(&self, event: &IronicEvent) -> Result<(), Error> {
        let mut described = json!({
            "event": event.name, "port_id": event.port, "mac_address": event.mac,
            "status": event.status, "device_id": event.device_id, "binding:host_id": event.host,
            "binding:vnic_type": "baremetal",
        });
        if let Value::Object(members) = &mut described {
            members.retain(|_, value| value != "");
        }
        self.post(json!([described])).await
    }

    async fn post(&self, events: Value) -> Result<(), Error> {
        let body = json!({"events": events});
        let reply = self.0.send(Method::POST, "/events", Some(&body), None).await?;
        match reply.status {
            StatusCode::NO_CONTENT => Ok(()),
            StatusCode::BAD_REQUEST if reply.body.get("error_message").is_some() => {
                Err(Error::Refused("Ironic", reply.status))
            }
            status => Err(Error::Unavailable("Ironic", status)),
        }
    }
}
