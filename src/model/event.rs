//! The events that Nova is sent about its servers' ports.

use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};
use uuid::Uuid;

use crate::types::{RequestId, Time, Word};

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub name: EventName,
    pub server: Uuid,
    pub port: Uuid,
    /// The request that caused the event. For a plug, this is the last request to change the port.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<RequestId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub raised_at: Option<Time>,
}
