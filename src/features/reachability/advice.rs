//! How an answer names resources, and words a remedy that this caller can act on.

use uuid::Uuid;

use crate::model::{Index, Record};
use crate::rest::{Resource, View};

/// What a sentence calls a resource: its name, or its id if it has no name that the caller may read.
pub fn called<R: Resource>(resource: &R, view: View<'_>) -> String {
    match resource.label() {
        name if name.is_empty() || !view.can_read(resource, "name") => resource.public_id(),
        name => name.into(),
    }
}

/// What a command calls a resource: its name if that is safe in a shell and the caller sees no other
/// of that name, and otherwise its id.
pub fn argument<R: Resource>(resource: &R, by_name: Index<R>, view: View<'_>) -> String {
    let name = called(resource, view);
    let mut namesakes = view.model.with(by_name, &name).filter(|it| it.id() != resource.id());
    let is_clear =
        is_plain(&name) && name.parse::<Uuid>().is_err() && !namesakes.any(|it| view.can_see(it));
    if is_clear { name.clone() } else { resource.public_id() }
}

/// Whether a shell and a command take the text as one word, and as no option.
pub fn is_plain(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphanumeric())
        && text.chars().all(|it| it.is_ascii_alphanumeric() || "._-".contains(it))
}

/// A remedy that needs each of `rules` on a resource. `action` is in the imperative, such as
/// "enable it". A caller who may not do that is told whom to ask, and gets no command.
pub fn remedy<R: Resource>(
    view: View<'_>,
    (resource, rules): (&R, &[&str]),
    action: &str,
    command: &str,
) -> String {
    match rules.iter().all(|rule| view.allows(rule, resource)) {
        true => format!("To {action}, run `{command}`."),
        false => ask_owner(resource, action, view),
    }
}

pub fn ask_owner(resource: &impl Record, action: &str, view: View<'_>) -> String {
    match resource.standard().project == view.call.caller.project {
        true => format!("Your roles do not let you {action}. Ask an administrator."),
        false => format!("Ask its owner or an administrator to {action}."),
    }
}

/// The remedy for a fault of the cloud itself, which only an administrator can look into.
pub fn for_administrators(view: View<'_>, advice: impl Into<String>) -> String {
    if view.call.caller.is_admin() { advice.into() } else { "Ask an administrator.".into() }
}
