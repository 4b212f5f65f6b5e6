//! Security group rules. A rule never changes: it is deleted, and another is made.

use std::sync::LazyLock;

use super::traffic;
use crate::model::{Direction, Facet, Fork, Model, SecurityGroup, SecurityGroupRule};
use crate::policy::Ownership;
use crate::resources::common::{
    Call, Error, Field, Fields, Input, Resource, Result, Shape, standard,
};
use crate::types::Scalar;

type F = Field<SecurityGroupRule>;

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<SecurityGroupRule>> = LazyLock::new(|| standard::fields([
    F::new("security_group_id", Shape::LooseId, "Its group.",
        |rule, _| rule.group.into())
        .required().refers_to::<SecurityGroup>().indexed(Facet::Group)
        .store(|rule, group| rule.group = group),
    F::new("direction", Shape::Choice(Direction::WORDS), "As the group's ports see it.",
        |rule, _| rule.direction.into())
        .required()
        .store(|rule, direction| rule.direction = direction),
    F::new("ethertype", Shape::TEXT.or_null(), "`IPv4` (the default) or `IPv6`.",
        |rule, _| rule.ethertype.into())
        .creatable(),
    F::new("protocol", Shape::Keyword.or_null(), "A name such as `tcp`, or a number. Null is any.",
        |rule, _| rule.protocol.map(String::from).into())
        .creatable(),
    F::new("port_range_min", Shape::INTEGER.or_null(), "The first destination port, or the ICMP type.",
        |rule, _| rule.port_min.into())
        .creatable(),
    F::new("port_range_max", Shape::INTEGER.or_null(), "The last destination port, or the ICMP code.",
        |rule, _| rule.port_max.into())
        .creatable(),
    F::new("remote_ip_prefix", Shape::TEXT.or_null(), "Only to or from this prefix.",
        |rule, _| rule.remote_prefix.map(|prefix| prefix.to_string()).into())
        .creatable(),
    F::new("normalized_cidr", Shape::Prefix.or_null(), "`remote_ip_prefix` without its host bits.",
        |rule, _| rule.remote_prefix.map(|prefix| prefix.trunc()).into()),
    F::new("remote_group_id", Shape::LooseId.or_null(), "Only to or from the ports of this group.",
        |rule, _| rule.remote_group.into())
        .creatable().refers_to::<SecurityGroup>().indexed(Facet::RemoteGroup)
        .store(|rule, group| rule.remote_group = group),
    F::new("remote_address_group_id", Shape::Id.or_null(), "Always null. Clients send and expect the field.",
        |_, _| Scalar::Null.into())
        .creatable(),
    F::new("belongs_to_default_sg", Shape::Bool, "Whether its group is its project's default.",
        |rule, view| view.model.get(rule.group).is_some_and(|group| group.is_default).into()),
]));

impl Resource for SecurityGroupRule {
    const UPDATABLE: bool = false;

    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn ownership<'a>(&'a self, model: &'a Model) -> Ownership<'a> {
        let parent = model.get(self.group).map_or("", |group| &group.standard.project);
        Ownership { project: &self.standard.project, parent, ..Ownership::default() }
    }

    fn create(mut self, fork: &mut Fork, _: &Call, input: &Input) -> Result<()> {
        if let Some(id) = input.given::<String>("remote_address_group_id")? {
            return Err(Error::new(
                404,
                "AddressGroupNotFound",
                format!("Address group {id} could not be found."),
            ));
        }
        traffic::read(&mut self, input)?;
        if let Some(twin) = fork.rules_of(self.group).find(|other| traffic::is_same(other, &self)) {
            // Clients read the id from the end of this message.
            let message = format!("Security group rule already exists. Rule id is {}.", twin.id);
            return Err(Error::conflict("SecurityGroupRuleExists", message));
        }
        self.standard.revision = 0;
        fork.touch(self.group);
        fork.put(self);
        Ok(())
    }

    fn delete(&self, fork: &mut Fork, _: &Call) -> Result<()> {
        fork.touch(self.group);
        fork.remove(self.id);
        Ok(())
    }
}
