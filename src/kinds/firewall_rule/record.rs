//! The stored record of a firewall rule, and its indexes.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::model::{Record, Standard, indexes};
use crate::types::Id;
use crate::types::firewall::{FirewallAction, FirewallTraffic};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FirewallRule {
    pub id: Id<FirewallRule>,
    pub standard: Standard,
    pub name: String,
    pub shared: bool,
    pub enabled: bool,
    pub action: FirewallAction,
    pub traffic: FirewallTraffic,
}

impl Record for FirewallRule {
    const NAME: &str = "firewall_rule";
    const PLURAL: &str = "firewall_rules";

    fn label(&self) -> Cow<'_, str> {
        Cow::from(&self.name)
    }
}

indexes!(FirewallRule {
    BY_NAME: |rule| [&rule.name];
    BY_SHARED: |rule| rule.shared.then_some(true);
});
