//! Helpers for the kinds that can be shared. The calls that manage RBAC policies are in `api.rs`.

use std::collections::BTreeSet;

use uuid::Uuid;

use super::{Access, EVERYONE, RbacPolicy, Shareable};
use crate::kinds::{DefaultSecurityGroupRule, Network, Port, Router, Subnet};
use crate::model::{Fork, Key, Kind, Model, Record};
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
    let old = fork.grant_to(record.id().uuid(), Access::Shared, EVERYONE).cloned();
    set_public(fork, object_type, record, Access::Shared, is_shared);
    old.map_or(Ok(()), |policy| check_users(&policy, fork))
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

/// Refuses the withdrawal of a policy from a project that is using its object. `model` is without
/// the policy.
pub fn check_users(policy: &RbacPolicy, model: &Model) -> Result<()> {
    let (object, access) = (policy.object_key(), policy.access);
    if model.grant_to(object.uuid, access, EVERYONE).is_some() {
        return Ok(());
    }
    let owner = model.standard(object).map(|standard| standard.project.as_str());
    let loses =
        |project: &&str| Some(*project) != owner && !model.is_granted(object.uuid, access, project);
    let losers = match policy.target.as_str() {
        EVERYONE => related_projects(model, object),
        project => [project].into(),
    };
    match losers.into_iter().filter(loses).find(|project| uses(model, project, object, access)) {
        Some(project) => Err(in_use(object.uuid, &format!("project {project} is using it"))),
        None => Ok(()),
    }
}

pub fn in_use(object: Uuid, reason: &str) -> Error {
    Error::conflict("RbacPolicyInUse", format!("Access to {object} cannot be removed: {reason}."))
}

/// The projects that may be using an object, in any way.
fn related_projects(model: &Model, object: Key) -> BTreeSet<&str> {
    let routers = model.with(Port::BY_NETWORK, object.uuid).filter_map(Port::router).map(Key::of);
    let subnets = model.subnets_of(object.id()).map(|subnet| Key::of(subnet.id));
    let related = model.users(object).chain(routers).chain(subnets);
    related.filter_map(|key| Some(model.standard(key)?.project.as_str())).collect()
}

/// Whether a project uses an object in the way that `access` allows.
fn uses(model: &Model, project: &str, object: Key, access: Access) -> bool {
    let network: Id<Network> = Id::new(object.uuid);
    match access {
        Access::External => model
            .of_project::<Router>(project)
            .any(|router| model.gateway_on(router.id, network).is_some()),
        Access::Shared if object.kind == Network::KIND => {
            let mut ports = model.of_project::<Port>(project).filter(|it| it.network_id == network);
            ports.any(|port| port.is_interface() || !port.is_infrastructure())
                || model.of_project::<Subnet>(project).any(|subnet| subnet.network_id == network)
        }
        // A default rule is the operator's template, and no project's use of an address group.
        Access::Shared => Kind::all()
            .filter(|&kind| kind != DefaultSecurityGroupRule::KIND)
            .any(|kind| model.has_user_in(kind, project, object)),
    }
}
