//! Quotas: each project's overrides of the configured limits, and the `/quotas` calls that set
//! them. `rest::quota` enforces the limits.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use uuid::{Uuid, uuid};

use crate::config::{Config, QuotaOption};
use crate::kinds::{Declaration, address_group, subnet_pool};
use crate::model::{Fork, Kind, Model, Record, Standard, indexes};
use crate::ovn::Rendering;
use crate::policy::{Action, DefaultRule, OfProject, Policy, rules};
use crate::rest::quota::limit;
use crate::rest::{
    self, Call, Error, Extension, Input, Member, Method, Operation, Reply, Result, Shape, View,
    governed_by, reply,
};
use crate::types::{AllKinds, Id};

pub const DECLARATION: Declaration<Quota> = Declaration {
    operations: Some(operations),
    watch: None,
    quotas: &[],
    extensions: EXTENSIONS,
    rendering: Rendering::NONE,
};

#[rustfmt::skip]
const EXTENSIONS: &[Extension] = &[
    Extension::new("quota-check-limit", "Quota engine limit check", "2021-09-08",
        "A limit can be checked against what is in use."),
    Extension::new("quota-check-limit-default", "Quota engine limit check by default", "2024-08-21",
        "A limit below what is in use needs force."),
    Extension::new("quota_details", "Quota details management support", "2017-02-10",
        "Shows what a project uses of each limit."),
    Extension::new("quotas", "Quota management support", "2012-07-29",
        "Limits what each project may make."),
];

/// One project's overrides of the configured limits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Quota {
    pub id: Id<Quota>,
    pub standard: Standard,
    pub limits: BTreeMap<String, i64>,
}

impl Record for Quota {
    const NAME: &str = "quota";
    const PLURAL: &str = "quotas";
}

indexes!(Quota {});

impl Quota {
    pub fn id_of(project: &str) -> Id<Self> {
        const QUOTAS: Uuid = uuid!("b3c7a1d4-8e02-4f6b-9d35-27e41c60f8a9");
        Id::new(Uuid::new_v5(&QUOTAS, project.as_bytes()))
    }
}

impl rest::quota::Registry for AllKinds {
    fn project_limit(model: &Model, project: &str, name: &str) -> Option<i64> {
        model.get(Quota::id_of(project))?.limits.get(name).copied()
    }
}

const ENVELOPE: &str = "quota";

const POLICY: &Policy = &Policy::new("quota", RULES);

const RULES: &[DefaultRule] = rules! {
    "get_quota": [ADMIN, MANAGER];
    "update_quota" | "delete_quota": [ADMIN];
};

const LIMIT: Shape = Shape::Int { min: -1, max: i32::MAX as i64 };

fn members(shape: &Shape) -> impl Iterator<Item = Member> {
    QuotaOption::all().map(|&QuotaOption { name, .. }| Member::optional(name, shape.clone()))
}

fn update_request() -> Shape {
    let force = Member::optional("force", Shape::Bool).doc("Allow a limit below what is in use.");
    let check =
        Member::optional("check_limit", Shape::Bool).doc("False means the same as `force`.");
    Shape::Record(members(&LIMIT).chain([force, check]).collect())
}

pub fn operations() -> Vec<Operation> {
    let limits = || Shape::Record(members(&LIMIT).collect()).named("Quota").under(ENVELOPE);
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
            .gives(200, usage.under(ENVELOPE)),
        Operation::write(Method::Put, one, "Set some of a project's limits", update)
            .takes(update_request().under(ENVELOPE))
            .gives(200, limits()),
        Operation::write(Method::Delete, one, "Return a project to the configured limits", reset),
    ];
    governed_by(POLICY, operations)
}

/// The project that the path names, if the caller is allowed `action` on that project's quota.
/// As in Neutron, everyone may read their own project's.
fn project<'a>(view: View<'_>, call: &'a Call, action: Action) -> Result<&'a str> {
    let project = call.parameter(0);
    if action != Action::Read || project != call.caller.project {
        view.require(&POLICY.rule(action), &OfProject(project))?;
    }
    Shape::TEXT.check(&project.into()).map_err(|mismatch| mismatch.of("the project"))?;
    Ok(project)
}

/// Gives each quota of Neutron's a value, and each other quota that has been set for the project.
fn map_quotas(
    own: Option<&Quota>,
    config: &Config,
    value: impl Fn(&str) -> Value,
) -> Map<String, Value> {
    let is_set = |name| own.is_some_and(|quota| quota.limits.contains_key(name));
    let shown =
        QuotaOption::all().filter(|quota| (quota.is_in_neutron)(config) || is_set(quota.name));
    shown.map(|&QuotaOption { name, .. }| (name.into(), value(name))).collect()
}

fn limits(view: View<'_>, project: &str) -> Map<String, Value> {
    let own = view.model.get(Quota::id_of(project));
    map_quotas(own, &view.call.config, |name| {
        limit(view.model, &view.call.config, project, name).into()
    })
}

/// How much of a quota a project uses. The limit on routes applies to each router, so a project's
/// use of that limit is zero.
fn used(model: &Model, project: &str, name: &str) -> usize {
    match name {
        address_group::PREFIX_QUOTA => address_group::count_prefixes(model, project),
        subnet_pool::PREFIX_QUOTA => subnet_pool::count_prefixes(model, project),
        _ => Kind::named(name).map_or(0, |kind| model.count(kind, project)),
    }
}

fn list(view: View<'_>) -> Result<Reply> {
    view.require("get_quota", &OfProject::NONE)?;
    let describe = |Quota { standard, .. }: &Quota| {
        let mut limits = limits(view, &standard.project);
        limits
            .extend(["project_id", "tenant_id"].map(|name| (name.into(), json!(standard.project))));
        limits
    };
    reply(json!({"quotas": view.model.all::<Quota>().map(describe).collect::<Vec<_>>()}))
}

fn own_project(word: &'static str, field: &'static str) -> Operation {
    let show = move |view: View<'_>| reply(json!({word: {field: view.call.caller.project}}));
    Operation::read(&format!("/quotas/{word}"), format!("Show the caller's {word}"), show)
        .open_to_all()
        .gives(200, Shape::TEXT.under(field).under(word))
}

fn show(view: View<'_>) -> Result<Reply> {
    reply(json!({ENVELOPE: limits(view, project(view, view.call, Action::Read)?)}))
}

fn defaults(view: View<'_>) -> Result<Reply> {
    project(view, view.call, Action::Read)?;
    reply(
        json!({ENVELOPE: map_quotas(None, &view.call.config, |name| view.call.config.quotas[name].into())}),
    )
}

fn details(view: View<'_>) -> Result<Reply> {
    let project = project(view, view.call, Action::Read)?;
    if project != view.call.caller.project && !view.call.caller.is_admin() {
        let message = "Only an administrator may see what another project uses.";
        return Err(Error::new(403, "AdminRequired", message));
    }
    let usage = map_quotas(view.model.get(Quota::id_of(project)), &view.call.config, |name| {
        let limit = limit(view.model, &view.call.config, project, name);
        json!({"limit": limit, "used": used(view.model, project, name), "reserved": 0})
    });
    reply(json!({ENVELOPE: usage}))
}

fn update(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let project = project(call.view(fork), call, Action::Update)?;
    let input = Input::read(&update_request(), Some(ENVELOPE), &call.body)?;
    let is_forced = input.get("force")? == Some(true) || input.get("check_limit")? == Some(false);
    let mut given = BTreeMap::new();
    for &QuotaOption { name, .. } in QuotaOption::all() {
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
    reply(json!({ENVELOPE: limits(call.view(fork), project)}))
}

fn reset(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let project = project(call.view(fork), call, Action::Delete)?;
    let id = Quota::id_of(project);
    if fork.get(id).is_none() {
        let message = format!("Quota for project {project} could not be found.");
        return Err(Error::typed_not_found("TenantQuotaNotFound", message));
    }
    fork.delete(id);
    Ok(Reply::new())
}
