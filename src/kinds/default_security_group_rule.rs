//! Default security group rules: the operator's rules that new security groups start with.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::kinds::security_group_rule::{Traffic, traffic};
use crate::kinds::{AddressGroup, Declaration, SecurityGroup, SecurityGroupRule};
use crate::model::{Fork, Model, OnDelete, Record, Reference, Standard, indexes};
use crate::ovn::Rendering;
use crate::policy::{DefaultRule, Policy, rules};
use crate::rest::standard::{self, StandardFields};
use crate::rest::{
    Call, Collection, Error, Extension, Field, Fields, Input, Neighbours, Operation, Owner,
    Resource, Result, Shape, Verb, Watchable,
};
use crate::types::Id;

pub const DECLARATION: Declaration<DefaultSecurityGroupRule> = Declaration {
    operations: Some(operations),
    watch: Some(Watchable::of::<DefaultSecurityGroupRule>()),
    quotas: &[],
    extensions: EXTENSIONS,
    rendering: Rendering::NONE,
};

#[rustfmt::skip]
const EXTENSIONS: &[Extension] = &[
    Extension::new("security-groups-default-rules", "Default rules for security groups", "2022-12-19",
        "Sets the rules that new security groups start with."),
];

/// A template for a rule that new security groups start with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DefaultSecurityGroupRule {
    pub id: Id<DefaultSecurityGroupRule>,
    pub standard: Standard,
    #[serde(flatten)]
    pub traffic: Traffic,
    /// Whether the remote group is the new group itself.
    pub names_parent: bool,
    pub for_default_groups: bool,
    pub for_other_groups: bool,
}

impl Record for DefaultSecurityGroupRule {
    const NAME: &str = "default_security_group_rule";
    const PLURAL: &str = "default_security_group_rules";
}

indexes!(DefaultSecurityGroupRule {
    BY_REMOTE_GROUP: |rule| rule.traffic.remote_group
        => refers_to(Reference::to::<SecurityGroup>(OnDelete::Cascade));
    BY_ADDRESS_GROUP: |rule| rule.traffic.remote_addresses
        => refers_to(Reference::to::<AddressGroup>(OnDelete::Refuse));
});

/// The `remote_group_id` that stands for the group which gets the rule.
const PARENT: &str = "PARENT";

type Rule = DefaultSecurityGroupRule;

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<Rule>> = LazyLock::new(|| standard::with(StandardFields::DESCRIPTION, [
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
].into_iter().chain(traffic::fields(Rule::BY_ADDRESS_GROUP))));

impl AsRef<Traffic> for Rule {
    fn as_ref(&self) -> &Traffic {
        &self.traffic
    }
}

const POLICY: &Policy = &Policy::new("default_security_group_rule", RULES);

const RULES: &[DefaultRule] = rules! {
    "get_default_security_group_rule": [ANY_READER] was [ANYONE];
    "create_default_security_group_rule" | "delete_default_security_group_rule": [ADMIN];
};

pub fn operations() -> Vec<Operation> {
    Collection::<Rule>::whole().without(&[Verb::Update]).operations()
}

impl Resource for Rule {
    const POLICY: &Policy = POLICY;
    const OWNER: Owner = Owner::Cloud;
    const NEIGHBOURS: Option<Neighbours<Self>> = None;
    const NEEDS_PROJECT: bool = false;

    fn fields() -> &'static Fields<Self> {
        &FIELDS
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
        let is_duplicate = |other: &&Self| {
            other.traffic.normalized() == self.traffic.normalized()
                && other.names_parent == self.names_parent
                && (other.for_default_groups && self.for_default_groups
                    || other.for_other_groups && self.for_other_groups)
        };
        if let Some(duplicate) = fork.all::<DefaultSecurityGroupRule>().find(is_duplicate) {
            let message = format!("Default security group rule already exists: {}.", duplicate.id);
            return Err(Error::conflict("DefaultSecurityGroupRuleExists", message));
        }
        self.standard.project.clear();
        fork.put(self);
        Ok(())
    }
}

/// Gives a new group its first rules.
pub fn add_rules(fork: &mut Fork, group: &SecurityGroup) {
    let applies = |rule: &&Rule| {
        if group.is_default { rule.for_default_groups } else { rule.for_other_groups }
    };
    for default in Model::clone(fork).all::<DefaultSecurityGroupRule>().filter(applies) {
        let remote_group =
            default.names_parent.then_some(group.id).or(default.traffic.remote_group);
        let traffic = Traffic { remote_group, ..default.traffic };
        let draft = fork.draft(&group.standard.project);
        let mut rule = SecurityGroupRule { group: group.id, traffic, ..draft };
        rule.standard.revision = SecurityGroupRule::FIRST_REVISION;
        fork.put(rule);
    }
}
