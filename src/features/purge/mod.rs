//! `POST /v2.0/purge`: deletes all that a project owns, in one commit.
//!
//! A purge makes the plain calls that an operator would, so it obeys their rules and sends their
//! notifications and events. If it would harm another project, it is refused whole.

mod steps;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use itertools::Itertools;
use serde_json::{Value, json};

use super::writes::Writes;
use super::{external_dns, notifications};
use crate::kinds::{
    self, DefaultSecurityGroupRule, Flavor, LogResource, Port, PortForwarding, QosRule, RbacPolicy,
    SecurityGroupRule, Segment, ServiceProfile,
};
use crate::model::{Fork, Key, Kind, Model};
use crate::policy::{DefaultRule, OfProject, Policy, rules};
use crate::rest::{Call, Error, Input, Member, Method, Operation, Reply, Result, Shape, reply};
use steps::Step;

const ENVELOPE: &str = "purge";

const POLICY: &Policy = &Policy::new(ENVELOPE, RULES);

const RULES: &[DefaultRule] = rules! {
    "purge": [ADMIN];
};

/// The kinds that belong to the cloud or to a parent, whichever project has made them.
const NOT_OWNED: [Kind; 6] = [
    Flavor::KIND,
    ServiceProfile::KIND,
    DefaultSecurityGroupRule::KIND,
    Segment::KIND,
    QosRule::KIND,
    PortForwarding::KIND,
];
/// The most obstacles that a refusal lists.
const MAX_LISTED: usize = 20;

static WRITES: LazyLock<Writes> =
    LazyLock::new(|| Writes::of(notifications::add_to(kinds::operations().collect())));

fn request() -> Shape {
    Shape::Record(vec![Member::required("project_id", Shape::TEXT)])
}

pub fn operations() -> Vec<Operation> {
    let text = |name| Member::required(name, Shape::TEXT);
    let deleted = Shape::Record(vec![text("type"), text("id"), text("name")]).list();
    let purge = Operation::write(Method::Post, "/purge", "Delete all that a project owns", run)
        .takes(request().under(ENVELOPE))
        .gives(200, deleted.under("deleted").under(ENVELOPE));
    external_dns::add_to(vec![purge.governed_by(POLICY)])
}

/// The projects that a purge would find something of.
pub fn owners(model: &Model) -> BTreeSet<&str> {
    let keys = owned_kinds().flat_map(|kind| model.keys_of(kind));
    let projects = keys.filter_map(|key| Some(model.standard(key)?.project.as_str()));
    projects.filter(|project| !project.is_empty()).collect()
}

fn owned_kinds() -> impl Iterator<Item = Kind> {
    Kind::all().filter(|kind| !NOT_OWNED.contains(kind))
}

fn run(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let input = Input::read(&request(), Some(ENVELOPE), &call.body)?;
    let project: String = input.get("project_id")?.unwrap_or_default();
    call.view(fork).require("purge", &OfProject(&project))?;
    if project.is_empty() {
        return Err(Error::attribute("project_id", "it is empty"));
    }
    let before = Model::clone(fork);
    let name = |key| format!("{key} {:?}", before.label(key).unwrap_or_default());
    let mut obstacles = Vec::new();
    for step in steps::all(&before, &project) {
        // An earlier step may have taken the resource along.
        if fork.standard(step.subject).is_some()
            && let Err(error) = perform(&step, fork, call)
        {
            obstacles.push(format!("{}: {}", name(step.subject), error.message));
        }
    }
    let is_deleted = |key: &Key| before.standard(*key).is_some() && fork.standard(*key).is_none();
    let deleted = Vec::from_iter(fork.changed().iter().copied().filter(is_deleted));
    let of_others = deleted.iter().filter(|&&key| !may_go_with(&project, key, &before));
    obstacles.extend(
        of_others.map(|&key| format!("{} is another project's, and would be lost.", name(key))),
    );
    if obstacles.is_empty() {
        let left = owned_kinds().flat_map(|kind| fork.keys_in(kind, &project));
        obstacles.extend(left.map(|key| format!("{} would be left behind.", name(key))));
    }
    if !obstacles.is_empty() {
        return Err(refusal(&obstacles));
    }
    let describe =
        |key: Key| json!({"type": key.kind.name(), "id": key.uuid, "name": before.label(key)});
    reply(json!({ENVELOPE: {"deleted": Value::from_iter(deleted.into_iter().map(describe))}}))
}

fn perform(step: &Step, fork: &mut Fork, call: &Call) -> Result<Reply> {
    let (_, write, path) = WRITES.find(step.method, &step.path, call)?;
    let body = step.body.clone();
    write(fork, &Call { path, query: Vec::new(), body, revision: None, ..call.clone() })
}

/// Whether a record is the project's, or is only a part of something that is.
fn may_go_with(project: &str, key: Key, model: &Model) -> bool {
    let is_own = |key| model.standard(key).is_some_and(|it| it.project == project);
    let is_part = match key.kind {
        RbacPolicy::KIND | LogResource::KIND => true,
        Port::KIND => model.get::<Port>(key.id()).is_some_and(|it| it.service_role.is_some()),
        SecurityGroupRule::KIND => {
            model.get::<SecurityGroupRule>(key.id()).is_some_and(|it| is_own(Key::of(it.group)))
        }
        kind => NOT_OWNED.contains(&kind),
    };
    is_part || is_own(key)
}

fn refusal(obstacles: &[String]) -> Error {
    let listed = obstacles.iter().take(MAX_LISTED).join("\n");
    let more = match obstacles.len().saturating_sub(MAX_LISTED) {
        0 => String::new(),
        count => format!("\nThere are {count} more."),
    };
    Error::conflict(
        "ProjectInUse",
        format!("Nothing was deleted, because of these:\n{listed}{more}"),
    )
}
