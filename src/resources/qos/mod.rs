//! QoS policies. `rule` has what they say, and `attachment` where they may be put.

pub mod attachment;
mod rule;
mod rule_types;

use std::sync::LazyLock;

use super::common::{
    Call, Cell, Collection, Error, Field, Fields, Input, Operation, Resource, Result, Shape, Verb,
    View, standard,
};
use super::sharing;
use crate::model::{Facet, Fork, Model, QosPolicy, QosRule, Shareable};
use crate::policy::{Action, Ownership};
use crate::types::Id;

type F = Field<QosPolicy>;

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<QosPolicy>> = LazyLock::new(|| standard::fields([
    F::new("name", Shape::TEXT, "Any text. It need not be unique.",
        |policy, _| (&policy.name).into())
        .writable().indexed(Facet::Name)
        .store(|policy, name| policy.name = name),
    sharing::field("The caller's project may use it. True shares it with all.")
        .writable(),
    F::new("is_default", Shape::Bool, "Its project's new networks get it. A project has at most one.",
        |policy, _| policy.is_default.into())
        .writable().default(false)
        .store(|policy, is_default| policy.is_default = is_default),
    F::new("rules", QosRule::fields().shape(Action::Read).list(), "Its rules, of every type.",
        |policy, view| Cell::resources(view, view.model.qos_rules_of(policy.id).collect())),
]));

pub fn operations() -> Vec<Operation> {
    let policies = Collection::<QosPolicy>::whole().named("policy", "policies");
    let policies = policies.at("/qos/policies").noun("QoS policy").operations();
    // Neutron has a policy's tags outside `/qos`, and openstacksdk looks for them there.
    let tags = Collection::<QosPolicy>::whole().at("/policies").noun("QoS policy");
    let tags = tags.without(&[Verb::List, Verb::Show, Verb::Create, Verb::Update, Verb::Delete]);
    let groups = [policies, tags.operations(), rule::operations(), rule_types::operations()];
    groups.into_iter().flatten().collect()
}

impl Resource for QosPolicy {
    const FIRST_REVISION: u32 = 0;

    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn ownership<'a>(&'a self, view: View<'a>) -> Ownership<'a> {
        sharing::ownership(self, view)
    }

    fn create(self, fork: &mut Fork, _: &Call, input: &Input) -> Result<()> {
        let project = &self.standard.project;
        if self.is_default && default_policy(fork, project).is_some_and(|id| id != self.id) {
            let message = format!("A default QoS policy exists for project {project}.");
            return Err(Error::conflict("QoSPolicyDefaultAlreadyExists", message));
        }
        fork.put(self.clone());
        sharing::apply(fork, Shareable::QosPolicy, &self, input)
    }

    fn update(self, _: &Self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        self.create(fork, call, input)
    }

    fn delete(&self, fork: &mut Fork, _: &Call) -> Result<()> {
        if let Some(user) = attachment::any_user(fork, self.id) {
            let message = format!("QoS policy {} is used by {user}.", self.id);
            return Err(Error::conflict("QosPolicyInUse", message));
        }
        Model::clone(fork).qos_rules_of(self.id).for_each(|rule| fork.remove(rule.id));
        sharing::remove(fork, self);
        Ok(())
    }
}

pub fn default_policy(model: &Model, project: &str) -> Option<Id<QosPolicy>> {
    model.qos_policies.with(Facet::Default, project).next().map(|policy| policy.id)
}
