//! What new security groups start with: the operator's default rules, and their statefulness.

use std::sync::LazyLock;

use serde_json::Value;

use super::traffic;
use crate::model::{
    DefaultSecurityGroupRule, Facet, Fork, Model, Role, SecurityGroup,
    SecurityGroupDefaultStatefulness, SecurityGroupRule, Traffic,
};
use crate::resources::common::standard::{self, Has};
use crate::resources::common::{
    Call, Collection, Error, Field, Fields, Input, Operation, Resource, Result, Shape, Verb,
};

/// As a default rule's remote group, this stands for the group that gets the rule.
const PARENT: &str = "PARENT";

type Rule = DefaultSecurityGroupRule;
type Statefulness = SecurityGroupDefaultStatefulness;

#[rustfmt::skip]
static RULE_FIELDS: LazyLock<Fields<Rule>> = LazyLock::new(|| standard::with(Has::DESCRIPTION, [
    Field::<Rule>::new("remote_group_id", Shape::LooseId.or_unset(), "A group's id, or `PARENT` for the new group itself.",
        |rule, _| if rule.names_parent { PARENT.into() } else { rule.traffic.remote_group.into() })
        .creatable(),
    Field::<Rule>::new("used_in_default_sg", Shape::Bool, "Each project's default group gets it.",
        |rule, _| rule.for_default_groups.into())
        .creatable().default(false)
        .store(|rule, is_used| rule.for_default_groups = is_used),
    Field::<Rule>::new("used_in_non_default_sg", Shape::Bool, "Other groups get it.",
        |rule, _| rule.for_other_groups.into())
        .creatable().default(true)
        .store(|rule, is_used| rule.for_other_groups = is_used),
].into_iter().chain(traffic::fields())));

#[rustfmt::skip]
static STATEFULNESS_FIELDS: LazyLock<Fields<Statefulness>> = LazyLock::new(|| Fields::new([
    standard::id(),
    Field::<Statefulness>::new("project_id", Shape::TEXT.or_null(), "Null speaks for each project that has no setting.",
        |setting, _| Some(&setting.standard.project).filter(|project| !project.is_empty()).into())
        .creatable().default(Value::Null),
    Field::<Statefulness>::new("stateful", Shape::Bool, "What a new group is unless it says otherwise.",
        |setting, _| setting.stateful.into())
        .writable().default(true)
        .store(|setting, stateful| setting.stateful = stateful),
]));

pub fn operations() -> Vec<Operation> {
    let name = "security_groups_default_statefulness";
    let settings = Collection::<Statefulness>::whole().named(name, name);
    let mut operations = settings.at(format!("/{}", name.replace('_', "-"))).operations();
    operations.extend(Collection::<Rule>::whole().without(&[Verb::Update]).operations());
    operations
}

impl AsRef<Traffic> for Rule {
    fn as_ref(&self) -> &Traffic {
        &self.traffic
    }
}

impl Resource for Rule {
    const NEEDS_PROJECT: bool = false;

    fn fields() -> &'static Fields<Self> {
        &RULE_FIELDS
    }

    fn create(mut self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        traffic::read(&mut self.traffic, input)?;
        match input.given::<String>("remote_group_id")?.as_deref() {
            None => {}
            Some(PARENT) => self.names_parent = true,
            Some(id) => {
                self.traffic.remote_group = Some(call.view(fork).find::<SecurityGroup>(id)?.id)
            }
        }
        let is_twin = |other: &&Self| {
            other.traffic.essence() == self.traffic.essence()
                && other.names_parent == self.names_parent
                && (other.for_default_groups && self.for_default_groups
                    || other.for_other_groups && self.for_other_groups)
        };
        if let Some(twin) = fork.default_security_group_rules.iter().find(is_twin) {
            let message = format!("Default security group rule already exists: {}.", twin.id);
            return Err(Error::conflict("DefaultSecurityGroupRuleExists", message));
        }
        self.standard.project.clear();
        fork.put(self);
        Ok(())
    }
}

impl Resource for Statefulness {
    const NEEDS_PROJECT: bool = false;

    fn fields() -> &'static Fields<Self> {
        &STATEFULNESS_FIELDS
    }

    fn create(mut self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        if input.given::<String>("project_id")?.is_none() && call.caller.has(Role::Admin) {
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
    model.default_statefulness.with(Facet::Project, project).next()
}

pub fn is_stateful(model: &Model, project: &str) -> bool {
    setting(model, project).or(setting(model, "")).is_none_or(|setting| setting.stateful)
}

/// Gives a new group its first rules.
pub fn add_rules(fork: &mut Fork, group: &SecurityGroup) {
    let is_due = |rule: &&Rule| {
        if group.is_default { rule.for_default_groups } else { rule.for_other_groups }
    };
    for default in Model::clone(fork).default_security_group_rules.iter().filter(is_due) {
        let remote_group =
            default.names_parent.then_some(group.id).or(default.traffic.remote_group);
        let traffic = Traffic { remote_group, ..default.traffic };
        let draft = fork.draft(&group.standard.project);
        let mut rule = SecurityGroupRule { group: group.id, traffic, ..draft };
        rule.standard.revision = SecurityGroupRule::FIRST_REVISION;
        fork.put(rule);
    }
}
