//! The stored record of a QoS policy, and its indexes.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::model::{Record, Standard, indexes};
use crate::types::Id;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct QosPolicy {
    pub id: Id<QosPolicy>,
    pub standard: Standard,
    pub name: String,
    /// Whether the project's new networks get this policy.
    pub is_default: bool,
}

impl Record for QosPolicy {
    const NAME: &str = "qos_policy";
    const PLURAL: &str = "qos_policies";

    fn label(&self) -> Cow<'_, str> {
        Cow::from(&self.name)
    }
}

indexes!(QosPolicy {
    BY_NAME: |policy| [&policy.name];
    /// The project whose default policy this is.
    BY_DEFAULT_OF_PROJECT: |policy| policy.is_default.then_some(&policy.standard.project);
});
