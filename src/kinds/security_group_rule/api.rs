//! The access policy and the rules for creating, updating and deleting a security group rule.

use std::sync::LazyLock;

use super::{SecurityGroupRule, Traffic, traffic};
use crate::kinds::SecurityGroup;
use crate::model::{Fork, Model};
use crate::policy::{DefaultRule, Guard, Policy, rules};
use crate::rest::{
    Call, Collection, Error, Field, Fields, Input, Location, Neighbours, Operation, Resource,
    Result, Shape, Verb, View, standard, under_own_parents,
};

type F = Field<SecurityGroupRule>;

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<SecurityGroupRule>> = LazyLock::new(|| standard::fields([
    F::new("security_group_id", Shape::LooseId, "Its group.",
        |rule, _| rule.group.into())
        .required().refers_to::<SecurityGroup>().indexed(SecurityGroupRule::BY_GROUP)
        .store(|rule, group| rule.group = group),
    F::new("normalized_cidr", Shape::Prefix.or_null(), "`remote_ip_prefix` without its host bits.",
        |rule, _| rule.traffic.remote_prefix.map(|prefix| prefix.trunc()).into()),
    F::new("remote_group_id", Shape::LooseId.or_null(), "Only to or from the ports of this group.",
        |rule, _| rule.traffic.remote_group.into())
        .creatable().refers_to::<SecurityGroup>().indexed(SecurityGroupRule::BY_REMOTE_GROUP)
        .store(|rule, group| rule.traffic.remote_group = group),
    F::new("belongs_to_default_sg", Shape::Bool, "Whether its group is its project's default.",
        |rule, view| view.model.get(rule.group).is_some_and(|group| group.is_default).into()),
].into_iter().chain(traffic::fields(SecurityGroupRule::BY_ADDRESS_GROUP))));

impl AsRef<Traffic> for SecurityGroupRule {
    fn as_ref(&self) -> &Traffic {
        &self.traffic
    }
}

pub fn operations() -> Vec<Operation> {
    Collection::<SecurityGroupRule>::whole().without(&[Verb::Update]).operations()
}

const POLICY: &Policy =
    &Policy::new("security_group_rule", RULES).guarding(&[Guard::on("tags").unless("[]")]);

const RULES: &[DefaultRule] = rules! {
    "sg_owner": ["project_id:%(security_group:project_id)s"];
    "admin_or_sg_owner": ["rule:context_is_admin", "project_id:%(security_group:project_id)s"];
    "admin_owner_or_sg_owner": ["rule:owner", "rule:admin_or_sg_owner"];
    "rule_default_sg": ["field:security_group_rules:belongs_to_default_sg=True"];
    "get_security_group_rule":
        [ADMIN, "role:reader and rule:sg_owner", READER] was ["rule:admin_owner_or_sg_owner"];
    "create_security_group_rule" | "delete_security_group_rule":
        [ADMIN, "role:member and rule:sg_owner"] was [ADMIN_OR_OWNER];
    "get_security_group_rule:tags": ["rule:get_security_group_rule"];
    "create_security_group_rule:tags" | "update_security_group_rule:tags"
    | "delete_security_group_rule:tags":
        ["rule:create_security_group_rule"];
};

impl Resource for SecurityGroupRule {
    const POLICY: &Policy = POLICY;
    const PARENT: Option<&str> = Some("security_group");
    const NEIGHBOURS: Option<Neighbours<Self>> = None;
    const FIRST_REVISION: u32 = 0;

    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn parent_project<'a>(&'a self, model: &'a Model) -> Option<&'a str> {
        Some(&model.get(self.group)?.standard.project)
    }

    fn visible_in_other_projects(view: View<'_>) -> Vec<Location<Self>> {
        under_own_parents::<SecurityGroup, _>(SecurityGroupRule::BY_GROUP, view)
    }

    fn create(mut self, fork: &mut Fork, _: &Call, input: &Input) -> Result<()> {
        traffic::read(&mut self.traffic, input)?;
        if let Some(duplicate) = self.duplicate(fork) {
            // Clients read the id from the end of this message.
            let message =
                format!("Security group rule already exists. Rule id is {}.", duplicate.id);
            return Err(Error::conflict("SecurityGroupRuleExists", message));
        }
        fork.touch(self.group);
        fork.put(self);
        Ok(())
    }
}
