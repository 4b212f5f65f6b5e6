//! Helpers for the kinds that can be shared. The calls that manage RBAC policies are in `api.rs`.

use std::collections::BTreeSet;

use uuid::Uuid;

use super::{Access, EVERYONE, RbacPolicy, Shareable};
use crate::kinds::port::ServiceRole;
use crate::kinds::{DefaultSecurityGroupRule, Network, Port};
use crate::model::{Fork, Key, Model, Record, Standard};
use crate::rest::{Error, Field, Input, Location, Resource, Result, Shape, View};
use crate::types::Id;

/// The `shared` field, which says whether a record is shared with the caller's project.
pub fn field<R: Resource>(doc: &'static str) -> Field<R> {
    Field::<R>::new("shared", Shape::Bool, doc, |r, view| is_shared(r, view).into()).default(false)
}

pub fn is_shared(record: &impl Record, view: View<'_>) -> bool {
    view.model.is_granted(record.id().uuid(), Access::Shared, &view.call.caller.project)
}

/// The locations of the records of one kind that other projects share with the caller's project.
pub fn shared_with_caller<R: Record>(view: View<'_>) -> Vec<Location<R>> {
    let shared = view.model.granted(R::KIND, &view.call.caller.project);
    shared.map(|id| Location::At(Id::new(id))).collect()
}

/// Shares a record with everyone, or stops sharing it, as the request's `shared` field asks.
pub fn apply<R: Record>(
    fork: &mut Fork,
    object_type: Shareable,
    record: &R,
    input: &Input,
) -> Result<()> {
    let Some(is_shared) = input.get("shared")? else { return Ok(()) };
    let before = Model::clone(fork);
    set_public(fork, object_type, record, Access::Shared, is_shared);
    check_users(&before, fork, record.id().uuid(), Access::Shared)
}

/// Creates or deletes the policy that grants `access` to every project.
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
        (Some(id), false) => fork.delete(id),
        _ => return,
    }
    fork.touch(record.id());
}

/// Refuses a change that takes an object away from a project which is using it.
pub fn check_users(before: &Model, after: &Model, object: Uuid, access: Access) -> Result<()> {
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
    match users(after, policy.object_key(), access).into_iter().find(loses) {
        Some(project) => Err(in_use(object, &format!("project {project} is using it"))),
        None => Ok(()),
    }
}

pub fn in_use(object: Uuid, reason: &str) -> Error {
    Error::conflict("RbacPolicyInUse", format!("Access to {object} cannot be removed: {reason}."))
}

/// The projects that use an object in the way that `access` allows.
fn users(model: &Model, object: Key, access: Access) -> BTreeSet<&str> {
    let ports = model.with(Port::BY_NETWORK, object.uuid);
    let users: Vec<&Standard> = match access {
        Access::External => {
            let gateways =
                ports.filter(|port| matches!(port.service_role, Some(ServiceRole::Gateway(_))));
            gateways.filter_map(|port| Some(&model.get(port.router()?)?.standard)).collect()
        }
        Access::Shared if object.kind == Network::KIND => {
            let ports = ports.filter(|port| port.is_interface() || !port.is_infrastructure());
            let subnets = model.subnets_of(object.id()).map(|subnet| &subnet.standard);
            ports.map(|port| &port.standard).chain(subnets).collect()
        }
        Access::Shared => {
            // A default rule is the operator's template, and no project's use of an address group.
            let users = model.users(object).filter(|it| it.kind != DefaultSecurityGroupRule::KIND);
            users.filter_map(|user| model.standard(user)).collect()
        }
    };
    users.into_iter().map(|standard| standard.project.as_str()).collect()
}
