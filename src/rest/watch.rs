//! How a watch or a dry run looks at the records of one kind, without knowing their type.

use super::{Owner, Reply, Resource, View};
use crate::model::{Key, Model};

pub struct Watchable {
    /// Whose scope the record can be in, or `None` if it is gone.
    pub scope: for<'a> fn(&'a Model, Key) -> Option<Scope<'a>>,
    pub can_see: fn(View<'_>, Key) -> bool,
    /// Whether the caller may be shown the record's attribute of this name.
    pub can_read: fn(View<'_>, Key, &str) -> bool,
    /// The record as the caller sees it, or `None` if it is gone or hidden from the caller.
    pub show: fn(View<'_>, Key) -> Option<WatchedForm>,
    /// Calls the kind's [`Resource::NEIGHBOURS`] on the record's version in the first Model.
    pub neighbours: fn(Key, [&Model; 2]) -> Vec<Key>,
}

/// The callers who could see a record, apart from those who see all projects.
pub enum Scope<'a> {
    Anyone,
    /// The project that owns the record, and the project that owns its parent.
    Projects([Option<&'a str>; 2]),
}

pub struct WatchedForm {
    pub id: String,
    pub project: String,
    pub body: Reply,
}

impl Watchable {
    pub const fn of<R: Resource>() -> Self {
        Self {
            scope: |model, key| {
                let resource = model.get::<R>(key.id())?;
                let own = resource.standard().project.as_str();
                Some(match R::OWNER == Owner::Cloud || R::CAN_BE_PUBLIC {
                    true => Scope::Anyone,
                    false => Scope::Projects([Some(own), resource.parent_project(model)]),
                })
            },
            can_see: |view, key| view.get_visible::<R>(key.id()).is_ok(),
            can_read: |view, key, attribute| {
                view.model.get::<R>(key.id()).is_some_and(|it| view.can_read(it, attribute))
            },
            show: |view, key| {
                let resource = view.model.get::<R>(key.id()).filter(|it| view.can_see(*it))?;
                let (id, project) = (resource.public_id(), resource.standard().project.clone());
                Some(WatchedForm { id, project, body: resource.show_as_stored(view) })
            },
            neighbours: |key, [model, other]| match R::NEIGHBOURS.zip(model.get(key.id())) {
                Some((neighbours, record)) => neighbours(record, other.get(key.id()), model),
                None => Vec::new(),
            },
        }
    }
}
