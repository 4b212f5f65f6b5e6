//! The access policy and the rules for creating, updating and deleting a packet log.

use std::sync::LazyLock;

use serde_json::json;

use super::{LogEvent, LogResource};
use crate::model::Fork;
use crate::policy::{DefaultRule, Policy, rules};
use crate::rest::needing;
use crate::rest::standard::{self, StandardFields};
use crate::rest::{
    Call, Collection, Error, Field, Fields, Input, Member, Neighbours, Operation, Reply, Resource,
    Result, Shape, View, derived_list,
};
use crate::types::Word;

const RESOURCE_TYPE: &str = "security_group";

type F = Field<LogResource>;

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<LogResource>> = LazyLock::new(|| standard::with(StandardFields::all() - StandardFields::TAGS, [
    F::new("name", Shape::TEXT, "Any text. It need not be unique.",
        |log, _| (&log.name).into())
        .writable()
        .store(|log, name| log.name = name),
    F::new("resource_type", Shape::TEXT, "Always `security_group`.",
        |_, _| RESOURCE_TYPE.into())
        .required(),
    F::new("resource_id", Shape::Id.or_null(), "The group to log. With no target either, all are logged.",
        |log, _| log.group.into())
        .creatable().indexed(LogResource::BY_GROUP)
        .store(|log, group| log.group = group),
    F::new("target_id", Shape::Id.or_null(), "A port whose groups to log, for all of their ports.",
        |log, _| log.port.into())
        .creatable().indexed(LogResource::BY_PORT)
        .store(|log, port| log.port = port),
    F::new("event", Shape::Choice(LogEvent::WORDS), "Which packets to log.",
        |log, _| log.event.into())
        .creatable().default("ALL")
        .store(|log, event| log.event = event),
    F::new("enabled", Shape::Bool, "Whether it logs now.",
        |log, _| log.enabled.into())
        .writable().default(true)
        .store(|log, enabled| log.enabled = enabled),
]));

pub fn operations() -> Vec<Operation> {
    let members = [Member::required("type", Shape::TEXT)];
    let (path, summary) = ("/log/loggable-resources", "List what can be logged");
    let mut operations = Collection::<LogResource>::whole().at("/log/logs").operations();
    operations.push(derived_list::operation(path, summary, LOGGABLE, members, loggable));
    needing(super::PREREQUISITES, operations)
}

const POLICY: &Policy = &Policy::new("log", RULES);

const RULES: &[DefaultRule] = rules! {
    "get_log" | "create_log" | "update_log" | "delete_log": [ADMIN, MANAGER];
};

impl Resource for LogResource {
    const POLICY: &Policy = POLICY;
    const NEIGHBOURS: Option<Neighbours<Self>> = None;
    const FIRST_REVISION: u32 = 0;

    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn create(mut self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        if input.get::<String>("resource_type")?.as_deref() != Some(RESOURCE_TYPE) {
            let message = format!("Only a {RESOURCE_TYPE} can be logged.");
            return Err(Error::typed_bad_request("InvalidLogResourceType", message));
        }
        let view = call.view(fork);
        let retype = |kind| move |error: Error| Error::typed_not_found(kind, error.message);
        let group = self.group.map(|id| view.get(id)).transpose();
        let group = group.map_err(retype("ResourceNotFound"))?;
        let port = self.port.map(|id| view.get(id)).transpose();
        if let Some((port, group)) = port.map_err(retype("TargetResourceNotFound"))?.zip(group)
            && port.groups().all(|own| own != group.id)
        {
            let message = format!("Port {} is not in security group {}.", port.id, group.id);
            return Err(Error::typed_bad_request("InvalidResourceConstraint", message));
        }
        self.by_admin = call.caller.is_admin();
        fork.put(self);
        Ok(())
    }
}

const LOGGABLE: &Policy = &Policy::new("loggable_resource", LOGGABLE_RULES);

const LOGGABLE_RULES: &[DefaultRule] = rules! {
    "get_loggable_resource": [ADMIN, MANAGER];
};

fn loggable(view: View<'_>) -> Result<Reply> {
    derived_list::answer(view, LOGGABLE, [json!({"type": RESOURCE_TYPE})].into_iter())
}
