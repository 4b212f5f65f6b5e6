//! The stored record of a firewall group, and its indexes.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::kinds::security_group_rule::Direction;
use crate::kinds::{FirewallPolicy, FirewallRule, Port};
use crate::model::{Model, OnDelete, Record, Reference, Standard, indexes};
use crate::types::Id;

/// A firewall group. Its ports are those whose `firewall_group` names it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FirewallGroup {
    pub id: Id<FirewallGroup>,
    pub standard: Standard,
    pub name: String,
    pub shared: bool,
    pub admin_state_up: bool,
    /// The policy for what a router brings into the network.
    pub ingress: Option<Id<FirewallPolicy>>,
    /// The policy for what the network sends to a router.
    pub egress: Option<Id<FirewallPolicy>>,
}

impl Record for FirewallGroup {
    const NAME: &str = "firewall_group";
    const PLURAL: &str = "firewall_groups";

    fn label(&self) -> Cow<'_, str> {
        Cow::from(&self.name)
    }
}

indexes!(FirewallGroup {
    BY_NAME: |group| [&group.name];
    BY_SHARED: |group| group.shared.then_some(true);
    BY_POLICY: |group| group.ingress.into_iter().chain(group.egress)
        => refers_to(Reference::to::<FirewallPolicy>(OnDelete::Refuse));
    /// The project of a default group.
    BY_DEFAULT_OF: |group| group.is_default().then_some(&group.standard.project);
});

impl FirewallGroup {
    pub const DEFAULT_NAME: &str = "default";

    pub fn is_default(&self) -> bool {
        self.name == Self::DEFAULT_NAME
    }

    pub fn ports<'a>(&self, model: &'a Model) -> impl Iterator<Item = &'a Port> + use<'a> {
        model.with(Port::BY_FIREWALL_GROUP, self.id)
    }

    pub fn status(&self, model: &Model) -> &'static str {
        if self.ports(model).next().is_some() { "ACTIVE" } else { "INACTIVE" }
    }

    pub fn policy_for(&self, direction: Direction) -> Option<Id<FirewallPolicy>> {
        if direction == Direction::Ingress { self.ingress } else { self.egress }
    }

    /// The enabled rules of one direction, in order, each with its place in the policy.
    pub fn rules<'a>(
        &self,
        direction: Direction,
        model: &'a Model,
    ) -> impl Iterator<Item = (usize, &'a FirewallRule)> + use<'a> {
        let policy = self.policy_for(direction).and_then(|id| model.get(id));
        let ids = policy.into_iter().flat_map(|policy| &policy.rules).enumerate();
        ids.filter_map(|(place, id)| Some((place, model.get(*id).filter(|rule| rule.enabled)?)))
    }
}
