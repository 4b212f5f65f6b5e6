//! The access policy and the rules for creating, updating and deleting a security group rule.

use std::sync::LazyLock;

use super::{SecurityGroupRule, Traffic, traffic};
use crate::kinds::SecurityGroup;
use crate::model::Fork;
use crate::policy::{Ownership, Policy, policy};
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

const POLICY: &Policy = &policy! {
    "security_group_rule":
        read [ADMIN READER PARENT_READER]
        create [ADMIN PARENT_MEMBER]
        update [ADMIN PARENT_MEMBER]
        delete [ADMIN PARENT_MEMBER];
};

impl Resource for SecurityGroupRule {
    const POLICY: &Policy = POLICY;
    const NEIGHBOURS: Option<Neighbours<Self>> = None;
    const FIRST_REVISION: u32 = 0;

    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn ownership<'a>(&'a self, view: View<'a>) -> Ownership<'a> {
        let parent = view.model.get(self.group).map_or("", |group| &group.standard.project);
        Ownership { project: &self.standard.project, parent, ..Ownership::default() }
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
