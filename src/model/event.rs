//! What Nova is told about its servers' ports.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::Port;
use crate::types::{Id, words};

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
}
