//! The changes between two Models, as one caller sees them. A dry run lists these changes, and a
//! watch streams them.

mod by_project;
pub mod watch;

use std::collections::BTreeSet;

use serde_json::{Value, json};
use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use crate::kinds;
use crate::model::{Key, Kind, Model, Shown};
use crate::rest::{Call, Member, Shape, View, WatchedForm};
use crate::types::Word;
pub use by_project::ByProject;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumString, IntoStaticStr, VariantNames, SerializeDisplay, DeserializeFromStr)]
#[strum(serialize_all = "snake_case")]
pub enum Verb {
    #[default]
    Created,
    Updated,
    Deleted,
}

impl Word for Verb {}

/// A change to one resource, as a caller sees it. A resource that becomes visible to the caller
/// counts as created, and a resource that stops being visible counts as deleted.
pub struct Change {
    pub verb: Verb,
    pub kind: Kind,
    /// The resource's current API form, or its last form if it was deleted.
    seen: WatchedForm,
}

/// The changed records, and the records whose API form or visibility those changes can alter.
fn with_neighbours(keys: &BTreeSet<Key>, [before, after]: [&Model; 2]) -> BTreeSet<Key> {
    let mut all = keys.clone();
    for &key in keys {
        for models @ [model, _] in [[before, after], [after, before]] {
            all.extend(model.targets_showing(key, Shown::IN_REPLY));
            all.extend(
                kinds::watchable(key.kind).into_iter().flat_map(|it| (it.neighbours)(key, models)),
            );
        }
    }
    all
}

pub fn can_see(view: View<'_>, key: Key) -> bool {
    kinds::watchable(key.kind).is_some_and(|it| (it.can_see)(view, key))
}

pub fn can_read(view: View<'_>, key: Key, attribute: &str) -> bool {
    kinds::watchable(key.kind).is_some_and(|it| (it.can_read)(view, key, attribute))
}

impl Change {
    pub fn of(key: Key, models: [&Model; 2], call: &Call) -> Option<Self> {
        let see = kinds::watchable(key.kind)?.show;
        let (verb, seen) = match models.map(|model| see(call.view(model), key)) {
            [None, Some(new)] => (Verb::Created, new),
            [Some(old), Some(new)] if old.body != new.body => (Verb::Updated, new),
            [Some(old), None] => (Verb::Deleted, old),
            _ => return None,
        };
        Some(Self { verb, kind: key.kind, seen })
    }
}

/// The schema of the value that [`summary`] returns.
pub fn summary_shape() -> Shape {
    let text = |name| Member::required(name, Shape::TEXT);
    let name = Member::required("name", Shape::TEXT.or_null());
    let item = Shape::Record(vec![text("type"), text("id"), name]);
    let lists = Verb::WORDS.iter().map(|verb| Member::required(*verb, item.clone().list()));
    Shape::Record(lists.collect()).named("DryRun")
}

/// The type, id and name of what was created, updated and deleted.
pub fn summary(keys: &[Key], models: [&Model; 2], call: &Call) -> Value {
    let mut lists = vec![Vec::new(); Verb::WORDS.len()];
    for key in with_neighbours(&BTreeSet::from_iter(keys.iter().copied()), models) {
        let Some(Change { verb, kind, seen }) = Change::of(key, models, call) else { continue };
        let name = serde_json::from_slice::<Value>(&seen.body).unwrap_or_default()["name"].take();
        lists[verb as usize].push(json!({"type": kind.name(), "id": seen.id, "name": name}));
    }
    Value::from_iter(Verb::WORDS.iter().copied().zip(lists))
}
