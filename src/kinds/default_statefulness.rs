//! Settings that say whether a project's new security groups are stateful.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::kinds::Declaration;
use crate::model::{Fork, Model, Record, Standard, indexes};
use crate::ovn::Rendering;
use crate::policy::{DefaultRule, Policy, rules};
use crate::rest::{
    Call, Collection, Error, Extension, Field, Fields, Input, Neighbours, Operation, Resource,
    Result, Shape, Watchable, standard,
};
use crate::types::Id;

pub const DECLARATION: Declaration<SecurityGroupDefaultStatefulness> = Declaration {
    operations: Some(operations),
    watch: Some(Watchable::of::<SecurityGroupDefaultStatefulness>()),
    quotas: &[],
    extensions: EXTENSIONS,
    rendering: Rendering::NONE,
};

#[rustfmt::skip]
const EXTENSIONS: &[Extension] = &[
    Extension::new("security-groups-default-statefulness", "Security Groups Default Statefulness", "2026-04-13",
        "Sets whether new security groups are stateful."),
];

/// A setting for whether a project's new security groups are stateful. A setting with no project
/// applies to every project that has no setting of its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SecurityGroupDefaultStatefulness {
    pub id: Id<SecurityGroupDefaultStatefulness>,
    pub standard: Standard,
    pub stateful: bool,
}

impl Record for SecurityGroupDefaultStatefulness {
    const NAME: &str = "default_statefulness";
    const PLURAL: &str = "default_statefulness";
}

indexes!(SecurityGroupDefaultStatefulness {});

type Statefulness = SecurityGroupDefaultStatefulness;

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<Statefulness>> = LazyLock::new(|| Fields::new([
    standard::id(),
    Field::<Statefulness>::new("project_id", Shape::TEXT.or_null(), "Null speaks for each project that has no setting.",
        |setting, _| Some(&setting.standard.project).filter(|project| !project.is_empty()).into())
        .creatable().default(Value::Null),
    Field::<Statefulness>::new("stateful", Shape::Bool, "What a new group is unless it says otherwise.",
        |setting, _| setting.stateful.into())
        .writable().default(true)
        .store(|setting, stateful| setting.stateful = stateful),
]));

const POLICY: &Policy =
    &Policy::new("default_statefulness", RULES).known_as("security_groups_default_statefulness");

const RULES: &[DefaultRule] = rules! {
    "get_security_groups_default_statefulness": [ADMIN, READER];
    "create_security_groups_default_statefulness" | "update_security_groups_default_statefulness"
    | "delete_security_groups_default_statefulness":
        [ADMIN, MANAGER];
};

pub fn operations() -> Vec<Operation> {
    let name = "security_groups_default_statefulness";
    let settings = Collection::<Statefulness>::whole().named(name, name);
    settings.at(format!("/{}", name.replace('_', "-"))).operations()
}

impl Resource for Statefulness {
    const POLICY: &Policy = POLICY;
    const NEIGHBOURS: Option<Neighbours<Self>> = None;
    const NEEDS_PROJECT: bool = false;

    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn create(mut self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        if input.given::<String>("project_id")?.is_none() && call.caller.is_admin() {
            self.standard.project.clear();
        }
        if let Some(other) = setting(fork, &self.standard.project) {
            let message = format!("That default statefulness is already set, by {}.", other.id);
            return Err(Error::conflict("SecurityGroupDefaultStatefulnessAlreadyExists", message));
        }
        fork.put(self);
        Ok(())
    }
}

fn setting<'a>(model: &'a Model, project: &str) -> Option<&'a Statefulness> {
    model.of_project::<SecurityGroupDefaultStatefulness>(project).next()
}

pub fn is_stateful(model: &Model, project: &str) -> bool {
    setting(model, project).or(setting(model, "")).is_none_or(|setting| setting.stateful)
}
