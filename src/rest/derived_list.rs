//! Small lists that are derived from other resources, and cannot be changed.

use serde_json::{Value, json};

use super::{Member, Operation, Reply, Result, Shape, View, reply};
use crate::policy::{Action, OfProject, Policy};

/// Replies with the items that pass the query's filters, or with none if the caller may not read
/// them. An item's text member passes if it equals any value that the query gives for that member.
pub fn answer(
    view: View<'_>,
    policy: &Policy,
    items: impl Iterator<Item = Value>,
) -> Result<Reply> {
    let caller = &view.call.caller;
    let may_read = caller.allows(&policy.rule(Action::Read), &OfProject(&caller.project));
    let is_wanted = |(name, value): (&String, &Value)| {
        let wanted = view.call.values(name);
        wanted.is_empty() || value.as_str().is_none_or(|text| wanted.contains(&text))
    };
    let items =
        items.filter(|item| may_read && item.as_object().into_iter().flatten().all(is_wanted));
    reply(json!({format!("{}s", policy.name): items.collect::<Vec<_>>()}))
}

/// The `GET` of a list whose items have these members. The policy's name, with an `s`, is the
/// envelope of the reply.
pub fn operation(
    path: &str,
    summary: &str,
    policy: &'static Policy,
    members: impl Into<Vec<Member>>,
    handler: fn(View<'_>) -> Result<Reply>,
) -> Operation {
    let shape = Shape::Record(members.into()).list().under(format!("{}s", policy.name));
    Operation::read(path, summary, handler).gives(200, shape).governed_by(policy)
}
