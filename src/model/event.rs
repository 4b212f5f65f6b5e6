//! What Nova is told about its servers' ports.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::Port;
use crate::types::{Id, RequestId, Time, words};

words! {
    pub enum EventName {
        Changed = "network-changed",
        Plugged = "network-vif-plugged",
        /// Nova's name for it is that of a plug, with the status `failed`.
        Failed = "network-vif-failed",
        Unplugged = "network-vif-unplugged",
        Deleted = "network-vif-deleted",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub name: EventName,
    pub server: Uuid,
    pub port: Id<Port>,
    /// The request that led to it: for a plug, the last to change the port.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<RequestId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub raised_at: Option<Time>,
}
