//! The stored record of a firewall policy, and its indexes.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::kinds::FirewallRule;
use crate::model::{OnDelete, Record, Reference, Shown, Standard, indexes};
use crate::types::Id;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FirewallPolicy {
    pub id: Id<FirewallPolicy>,
    pub standard: Standard,
    pub name: String,
    pub shared: bool,
    /// Whether someone has vouched for the policy since it, or one of its rules, last changed.
    pub audited: bool,
    pub rules: Vec<Id<FirewallRule>>,
}

impl FirewallPolicy {
    /// The most rules in one policy. Each takes one of the ACL priorities above those of security
    /// groups.
    pub const MAX_RULES: usize = 998;
}

impl Record for FirewallPolicy {
    const NAME: &str = "firewall_policy";
    const PLURAL: &str = "firewall_policies";

    fn label(&self) -> Cow<'_, str> {
        Cow::from(&self.name)
    }
}

indexes!(FirewallPolicy {
    BY_NAME: |policy| [&policy.name];
    BY_SHARED: |policy| policy.shared.then_some(true);
    BY_RULE: |policy| policy.rules.iter().copied()
        => refers_to(Reference::to::<FirewallRule>(OnDelete::Refuse).shown(Shown::IN_REPLY));
});
