//! The `/quotas` calls. `common::quota` enforces what they set.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::common::quota::limit;
use super::common::{
    Call, Error, Input, Member, Method, Operation, Reply, Result, Shape, View, governed_by, reply,
};
use crate::config::QUOTAS;
use crate::model::{Fork, Kind, Model, Quota};
use crate::policy::{Action, Ownership};

const SUBJECT: &str = "quota";
const LIMIT: Shape = Shape::Int { min: -1, max: i32::MAX as i64 };

fn members(shape: &Shape) -> impl Iterator<Item = Member> {
    QUOTAS.iter().map(|&(name, _)| Member::optional(name, shape.clone()))
}

fn change() -> Shape {
    let force = Member::optional("force", Shape::Bool).doc("Allow a limit below what is in use.");
    let check =
        Member::optional("check_limit", Shape::Bool).doc("False means the same as `force`.");
    Shape::Record(members(&LIMIT).chain([force, check]).collect())
}

pub fn operations() -> Vec<Operation> {
    let limits = || Shape::Record(members(&LIMIT).collect()).named("Quota").under(SUBJECT);
    let owners = ["project_id", "tenant_id"].map(|name| Member::required(name, Shape::TEXT));
    let listed = Shape::Record(members(&LIMIT).chain(owners).collect());
    let usage = ["limit", "used", "reserved"].map(|name| Member::required(name, LIMIT));
    let usage = Shape::Record(members(&Shape::Record(usage.into()).named("Usage")).collect());
    let one = "/quotas/{project}";
    let operations = vec![
        Operation::read("/quotas", "List the projects that have limits of their own", list)
            .gives(200, listed.list().under("quotas")),
        own_project("project", "project_id"),
        own_project("tenant", "tenant_id"),
        Operation::read(one, "Show a project's limits; -1 is none", show).gives(200, limits()),
        Operation::read(&format!("{one}/default"), "Show the configured limits", defaults)
            .gives(200, limits()),
        Operation::read(&format!("{one}/details"), "Show a project's limits and its use", details)
            .gives(200, usage.under(SUBJECT)),
        Operation::write(Method::Put, one, "Set some of a project's limits", update)
            .takes(change().under(SUBJECT))
            .gives(200, limits()),
        Operation::write(Method::Delete, one, "Return a project to the configured limits", reset),
    ];
    governed_by(SUBJECT, operations)
}

/// The project that the path names, if the caller may do this to its quota.
fn project<'a>(view: View<'_>, call: &'a Call, action: Action) -> Result<&'a str> {
    let project = call.parameter(0);
    view.require(action, SUBJECT, Ownership { project, ..Ownership::default() })?;
    Shape::TEXT.check(&project.into()).map_err(|mismatch| mismatch.of("the project"))?;
    Ok(project)
}

fn each(value: impl Fn(&str) -> Value) -> Map<String, Value> {
    QUOTAS.iter().map(|&(name, _)| (name.into(), value(name))).collect()
}

fn limits(view: View<'_>, project: &str) -> Map<String, Value> {
    each(|name| limit(view.model, &view.call.config, project, name).into())
}

/// The limit on routes is for each router, so a project uses none of it.
fn used(model: &Model, project: &str, name: &str) -> usize {
    let kind = Kind::ALL.iter().find(|kind| kind.name() == name);
    kind.map_or(0, |&kind| model.count(kind, project))
}

fn list(view: View<'_>) -> Result<Reply> {
    view.require(Action::Read, SUBJECT, Ownership::default())?;
    let describe = |Quota { standard, .. }: &Quota| {
        let mut limits = limits(view, &standard.project);
        limits
            .extend(["project_id", "tenant_id"].map(|name| (name.into(), json!(standard.project))));
        limits
    };
    reply(json!({"quotas": view.model.quotas.iter().map(describe).collect::<Vec<_>>()}))
}

fn own_project(word: &'static str, field: &'static str) -> Operation {
    let show = move |view: View<'_>| reply(json!({word: {field: view.call.caller.project}}));
    Operation::read(&format!("/quotas/{word}"), format!("Show the caller's {word}"), show)
        .gives(200, Shape::TEXT.under(field).under(word))
}

fn show(view: View<'_>) -> Result<Reply> {
    reply(json!({SUBJECT: limits(view, project(view, view.call, Action::Read)?)}))
}

fn defaults(view: View<'_>) -> Result<Reply> {
    project(view, view.call, Action::Read)?;
    reply(json!({SUBJECT: view.call.config.quotas}))
}

fn details(view: View<'_>) -> Result<Reply> {
    let project = project(view, view.call, Action::Read)?;
    let usage = each(|name| {
        let limit = limit(view.model, &view.call.config, project, name);
        json!({"limit": limit, "used": used(view.model, project, name), "reserved": 0})
    });
    reply(json!({SUBJECT: usage}))
}

fn update(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let project = project(call.view(fork), call, Action::Update)?;
    let input = Input::read(&change(), Some(SUBJECT), &call.body)?;
    let is_forced = input.get("force")? == Some(true) || input.get("check_limit")? == Some(false);
    let mut given = BTreeMap::new();
    for &(name, _) in QUOTAS {
        let Some(limit) = input.get::<i64>(name)? else { continue };
        let used = used(fork, project, name);
        if !is_forced && usize::try_from(limit).is_ok_and(|limit| limit < used) {
            return Err(Error::malformed(format!(
                "Quota limit {limit} for {name} must be greater than or equal to already used {used}"
            )));
        }
        given.insert(name.to_owned(), limit);
    }
    if !given.is_empty() {
        let id = Quota::id_of(project);
        let mut quota =
            fork.get(id).cloned().unwrap_or_else(|| Quota { id, ..fork.draft(project) });
        quota.limits.append(&mut given);
        fork.put(quota);
    }
    reply(json!({SUBJECT: limits(call.view(fork), project)}))
}

fn reset(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let project = project(call.view(fork), call, Action::Delete)?;
    let id = Quota::id_of(project);
    if fork.get(id).is_none() {
        let message = format!("Quota for project {project} could not be found.");
        return Err(Error::missing("TenantQuotaNotFound", message));
    }
    fork.remove(id);
    Ok(Reply::new())
}
