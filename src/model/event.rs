//! The events that a write leaves in the outbox, for services outside nucleon.

use std::net::IpAddr;

use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{Display, EnumString, IntoStaticStr, VariantArray, VariantNames};
use uuid::Uuid;

use crate::types::{Mac, RequestId, Time, Word};

/// A service that events are sent to. Its name is the outbox's column `destination`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Destination {
    Nova,
    RabbitMq,
    Log,
    Designate,
    Ironic,
}

impl Destination {
    /// The destinations of notifications. Past a bound, their oldest events are dropped.
    pub const OF_NOTIFICATIONS: [Self; 2] = [Self::RabbitMq, Self::Log];

    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// An event as the outbox stores it. The database reads the member `destination`, and takes an
/// event without that member to be Nova's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "destination", rename_all = "lowercase")]
pub enum Event {
    RabbitMq(Publication),
    /// A notification for the driver `log`. The message is JSON.
    Log {
        message: String,
        raised_at: Time,
    },
    Designate(DnsChange),
    Ironic(IronicEvent),
    #[serde(untagged)]
    Nova(NovaEvent),
}

impl Event {
    /// A destination receives the events that share a key in the order in which they were raised.
    pub fn ordering_key(&self) -> String {
        match self {
            Self::Nova(event) => event.server.to_string(),
            Self::RabbitMq(publication) => publication.routing_key.clone(),
            Self::Log { .. } => String::new(),
            Self::Designate(change) => change.address.to_string(),
            Self::Ironic(event) => event.port.to_string(),
        }
    }

    /// What the event is about, and the project that it is for. Of the events that are about the
    /// same, the last makes the others needless. Notifications are all needed, and have `None`.
    pub fn subject(&self) -> Option<(String, &str)> {
        match self {
            Self::Nova(NovaEvent { name, server, port, project, .. }) => {
                Some((format!("{name} {server} {port}"), project))
            }
            Self::Designate(change @ DnsChange { address, projects, .. }) => {
                Some((format!("{address} {} {projects:?}", change.fqdn()), projects.first()?))
            }
            Self::Ironic(IronicEvent { name, port, project, .. }) => {
                Some((format!("{name} {port}"), project))
            }
            Self::RabbitMq(_) | Self::Log { .. } => None,
        }
    }

    pub fn raised_at(&self) -> Option<Time> {
        match self {
            Self::Nova(event) => event.raised_at,
            Self::RabbitMq(Publication { raised_at, .. })
            | Self::Log { raised_at, .. }
            | Self::Designate(DnsChange { raised_at, .. })
            | Self::Ironic(IronicEvent { raised_at, .. }) => Some(*raised_at),
        }
    }
}

/// A notification for one topic on RabbitMQ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Publication {
    pub routing_key: String,
    /// The message, as JSON. It is kept as text, so that no database looks into a user's values.
    pub message: String,
    /// Whether the message is sent inside oslo.messaging's envelope.
    pub has_envelope: bool,
    pub raised_at: Time,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumString, IntoStaticStr, VariantNames, SerializeDisplay, DeserializeFromStr)]
pub enum EventName {
    #[default]
    #[strum(serialize = "network-changed")]
    Changed,
    #[strum(serialize = "network-vif-plugged")]
    Plugged,
    /// A failed plug. Nova receives it as `network-vif-plugged` with the status `failed`.
    #[strum(serialize = "network-vif-failed")]
    Failed,
    #[strum(serialize = "network-vif-unplugged")]
    Unplugged,
    #[strum(serialize = "network-vif-deleted")]
    Deleted,
}

impl Word for EventName {}

/// An event about the port of one of Nova's servers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NovaEvent {
    pub name: EventName,
    pub server: Uuid,
    pub port: Uuid,
    /// The port's project, whose share of the backlog the event counts against.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub project: String,
    /// The request that caused the event. For a plug, this is the last request to change the port.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<RequestId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub raised_at: Option<Time>,
}

/// The addition of one address to a name in Designate, or its removal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DnsChange {
    pub host: String,
    /// The zone, with a trailing dot.
    pub domain: String,
    pub address: IpAddr,
    /// The projects among whose zones the domain is looked for, in order.
    pub projects: Vec<String>,
    pub is_removal: bool,
    pub raised_at: Time,
}

impl DnsChange {
    pub fn fqdn(&self) -> String {
        format!("{}.{}", self.host, self.domain)
    }
}

/// An event about a bare-metal port.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IronicEvent {
    pub name: String,
    pub port: Uuid,
    pub project: String,
    pub mac: Mac,
    pub status: String,
    pub device_id: String,
    pub host: String,
    pub raised_at: Time,
}
