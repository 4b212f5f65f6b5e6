//! The access policy and the rules for creating, updating and deleting a QoS policy.

use std::sync::LazyLock;

use super::QosPolicy;
use crate::kinds::QosRule;
use crate::kinds::rbac_policy::{Shareable, sharing};
use crate::model::{Fork, Model};
use crate::policy::{Action, DefaultRule, Guard, Policy, rules};
use crate::rest::{
    Call, Cell, Collection, Error, Field, Fields, Input, Location, Neighbours, Operation, Resource,
    Result, Shape, Verb, View, standard,
};
use crate::types::Id;

type F = Field<QosPolicy>;

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<QosPolicy>> = LazyLock::new(|| standard::fields([
    F::new("name", Shape::TEXT, "Any text. It need not be unique.",
        |policy, _| (&policy.name).into())
        .writable().indexed(QosPolicy::BY_NAME)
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
    // Neutron serves a policy's tags outside `/qos`, which is where openstacksdk looks for them.
    let tags = Collection::<QosPolicy>::whole().at("/policies").noun("QoS policy");
    let tags = tags.without(&[Verb::List, Verb::Show, Verb::Create, Verb::Update, Verb::Delete]);
    policies.into_iter().chain(tags.operations()).collect()
}

const POLICY: &Policy = &Policy::new("qos_policy", RULES)
    .known_as("policy")
    .guarding(&[Guard::on("tags").unless("[]")]);

const RULES: &[DefaultRule] = rules! {
    "shared_qos_policy": ["field:policies:shared=True"];
    "get_policy": [ADMIN, READER, "rule:shared_qos_policy"] was [ANYONE];
    "create_policy" | "update_policy" | "delete_policy" | "create_policy:tags"
    | "update_policy:tags" | "delete_policy:tags":
        [ADMIN, MANAGER];
    "get_policy:tags": [ADMIN, READER, "rule:shared_qos_policy"];
};

impl Resource for QosPolicy {
    const POLICY: &Policy = POLICY;
    const CAN_BE_PUBLIC: bool = true;
    const NEIGHBOURS: Option<Neighbours<Self>> = None;
    const FIRST_REVISION: u32 = 0;

    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn is_public(&self, view: View<'_>) -> bool {
        sharing::is_shared(self, view)
    }

    fn visible_in_other_projects(view: View<'_>) -> Vec<Location<Self>> {
        sharing::shared_with_caller(view)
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
}

pub fn default_policy(model: &Model, project: &str) -> Option<Id<QosPolicy>> {
    model.with(QosPolicy::BY_DEFAULT_OF_PROJECT, project).next().map(|policy| policy.id)
}
