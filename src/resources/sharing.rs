//! What the kinds that can be shared have in common. `rbac` has the calls that share them.

use std::collections::BTreeSet;

use uuid::Uuid;

use super::common::{Error, Field, Input, Resource, Result, Shape, View};
use crate::model::{
    Access, Duty, EVERYONE, Facet, FloatingIp, Fork, Model, Network, Port, RbacPolicy, Record,
    Router, SecurityGroupRule, Shareable, Standard, Subnet, SubnetPool,
};
use crate::policy::Ownership;

/// `shared`, as the caller's project sees it.
pub fn field<R: Resource>(doc: &'static str) -> Field<R> {
    Field::<R>::new("shared", Shape::Bool, doc, |r, view| is_shared(r, view).into()).default(false)
}

pub fn is_shared(record: &impl Record, view: View<'_>) -> bool {
    view.model.is_granted(record.id().uuid(), Access::Shared, &view.call.caller.project)
}

pub fn ownership<'a>(record: &'a impl Record, view: View<'_>) -> Ownership<'a> {
    let project = &record.standard().project;
    Ownership { project, public: is_shared(record, view), ..Ownership::default() }
}

/// Does what a request's `shared` asks for.
pub fn apply<R: Record>(
    fork: &mut Fork,
    object_type: Shareable,
    record: &R,
    input: &Input,
) -> Result<()> {
    let Some(is_shared) = input.get("shared")? else { return Ok(()) };
    let before = Model::clone(fork);
    set_public(fork, object_type, record, Access::Shared, is_shared);
    check_users(&before, fork, object_type, record.id().uuid(), Access::Shared)
}

/// Makes or removes the policy that is for everyone.
pub fn set_public<R: Record>(
    fork: &mut Fork,
    object_type: Shareable,
    record: &R,
    access: Access,
    is_public: bool,
) {
    let object = record.id().uuid();
    match (fork.grant_to(object, access, EVERYONE).map(|policy| policy.id), is_public) {
        (None, true) => {
            let draft = fork.draft(&record.standard().project);
            fork.put(RbacPolicy { object_type, object, access, target: EVERYONE.into(), ..draft });
        }
        (Some(id), false) => fork.remove(id),
        _ => return,
    }
    fork.touch(record.id());
}

/// Removes a record, and its policies.
pub fn remove(fork: &mut Fork, record: &impl Record) {
    Model::clone(fork).grants_of(record.id().uuid()).for_each(|policy| fork.remove(policy.id));
    fork.remove(record.id());
}

/// Refuses a change that takes an object away from a project which is using it.
pub fn check_users(
    before: &Model,
    after: &Model,
    object_type: Shareable,
    object: Uuid,
    access: Access,
) -> Result<()> {
    let Some(policy) = before.grants_of(object).next() else { return Ok(()) };
    if after.grant_to(object, access, EVERYONE).is_some() {
        return Ok(());
    }
    let owner = after.standard(policy.object_key()).map(|standard| standard.project.as_str());
    let loses = |project: &&str| {
        Some(*project) != owner
            && before.is_granted(object, access, project)
            && !after.is_granted(object, access, project)
    };
    match users(after, object_type, object, access).into_iter().find(loses) {
        Some(project) => Err(in_use(object, &format!("project {project} is using it"))),
        None => Ok(()),
    }
}

pub fn in_use(object: Uuid, reason: &str) -> Error {
    Error::conflict("RbacPolicyInUse", format!("Access to {object} cannot be removed: {reason}."))
}

fn users(model: &Model, object_type: Shareable, object: Uuid, access: Access) -> BTreeSet<&str> {
    fn of<R: Record>(model: &Model, facet: Facet, object: Uuid) -> Vec<&Standard> {
        R::table(model).with(facet, object).map(R::standard).collect()
    }
    let ports = || model.ports.with(Facet::Network, object);
    let users = match (object_type, access) {
        (Shareable::Network, Access::External) => {
            let gateways = ports().filter(|port| matches!(port.duty, Some(Duty::Gateway(_))));
            gateways.filter_map(|port| Some(&model.get(port.router()?)?.standard)).collect()
        }
        (Shareable::Network, _) => {
            let ports = ports().filter(|port| port.is_interface() || !port.is_infrastructure());
            let subnets = of::<Subnet>(model, Facet::Network, object);
            ports.map(|port| &port.standard).chain(subnets).collect()
        }
        (Shareable::QosPolicy, _) => {
            let kinds = [of::<Network>, of::<Port>, of::<FloatingIp>, of::<Router>];
            kinds.iter().flat_map(|of| of(model, Facet::QosPolicy, object)).collect()
        }
        (Shareable::SecurityGroup, _) => of::<Port>(model, Facet::Group, object),
        (Shareable::AddressScope, _) => of::<SubnetPool>(model, Facet::AddressScope, object),
        (Shareable::SubnetPool, _) => of::<Subnet>(model, Facet::SubnetPool, object),
        (Shareable::AddressGroup, _) => of::<SecurityGroupRule>(model, Facet::AddressGroup, object),
    };
    users.into_iter().map(|standard| standard.project.as_str()).collect()
}
