//! Security group rules. A rule never changes: it is deleted, and another is made.

use std::sync::LazyLock;

use super::traffic;
use crate::model::{Facet, Fork, SecurityGroup, SecurityGroupRule, Traffic};
use crate::policy::Ownership;
use crate::resources::common::{
    Call, Error, Field, Fields, Input, Place, Resource, Result, Shape, View, standard, under_own,
};

type F = Field<SecurityGroupRule>;

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<SecurityGroupRule>> = LazyLock::new(|| standard::fields([
    F::new("security_group_id", Shape::LooseId, "Its group.",
        |rule, _| rule.group.into())
        .required().refers_to::<SecurityGroup>().indexed(Facet::Group)
        .store(|rule, group| rule.group = group),
    F::new("normalized_cidr", Shape::Prefix.or_null(), "`remote_ip_prefix` without its host bits.",
        |rule, _| rule.traffic.remote_prefix.map(|prefix| prefix.trunc()).into()),
    F::new("remote_group_id", Shape::LooseId.or_null(), "Only to or from the ports of this group.",
        |rule, _| rule.traffic.remote_group.into())
        .creatable().refers_to::<SecurityGroup>().indexed(Facet::RemoteGroup)
        .store(|rule, group| rule.traffic.remote_group = group),
    F::new("belongs_to_default_sg", Shape::Bool, "Whether its group is its project's default.",
        |rule, view| view.model.get(rule.group).is_some_and(|group| group.is_default).into()),
].into_iter().chain(traffic::fields())));

impl AsRef<Traffic> for SecurityGroupRule {
    fn as_ref(&self) -> &Traffic {
        &self.traffic
    }
}

impl Resource for SecurityGroupRule {
    const FIRST_REVISION: u32 = 0;

    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn ownership<'a>(&'a self, view: View<'a>) -> Ownership<'a> {
        let parent = view.model.get(self.group).map_or("", |group| &group.standard.project);
        Ownership { project: &self.standard.project, parent, ..Ownership::default() }
    }

    fn others_in_sight(view: View<'_>) -> Vec<Place<Self>> {
        under_own::<SecurityGroup, _>(Facet::Group, view)
    }

    fn create(mut self, fork: &mut Fork, _: &Call, input: &Input) -> Result<()> {
        traffic::read(&mut self.traffic, input)?;
        if let Some(twin) = self.twin(fork) {
            // Clients read the id from the end of this message.
            let message = format!("Security group rule already exists. Rule id is {}.", twin.id);
            return Err(Error::conflict("SecurityGroupRuleExists", message));
        }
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
