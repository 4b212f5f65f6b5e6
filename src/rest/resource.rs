//! The [`Resource`] trait, which describes a kind to the generic handlers.

use super::{
    Call, Error, Fields, Input, Location, Preparation, Presenter, Reply, Result, View,
    delete_unused,
};
use crate::model::{Fork, Key, Model, Record};
use crate::policy::Policy;
use crate::types::Id;

pub type Cascade<R> = fn(&R, &mut Fork, &Call) -> Result<()>;

/// The type of [`Resource::NEIGHBOURS`]. The arguments are a record, its version on the other side
/// of a change, and the Model that holds the first of the two.
pub type Neighbours<R> = fn(&R, Option<&R>, &Model) -> Vec<Key>;

/// Whom the resources of a kind belong to.
#[derive(PartialEq)]
pub enum Owner {
    /// Each belongs to a project.
    Project,
    /// Each is a part of its parent, as a QoS rule is of its policy.
    Parent,
    /// They belong to no project, as flavors do, so only the rules limit who sees them.
    Cloud,
}

/// A kind of record that the API serves.
///
/// By the time `create` or `update` runs, the body has been checked against the field table, the
/// caller is authorised, and `self` holds each value that the table can store by itself. The method
/// applies the kind's own logic, and writes to the fork.
pub trait Resource: Record {
    const POLICY: &Policy;
    const OWNER: Owner = Owner::Project;
    /// Whether a resource can be in the scope of projects that own neither it nor its parent. Only
    /// then is [`Self::is_public`] asked.
    const CAN_BE_PUBLIC: bool = false;
    /// What rules call the resource's parent, such as `network` in `%(network:project_id)s`.
    const PARENT: Option<&str> = None;

    /// The other resources that a change to this resource can alter in the API or make visible to a
    /// caller, beyond the targets that its references declare as `Shown`. An omission would leave a
    /// watcher with a stale resource, so a property test checks this function against list replies.
    const NEIGHBOURS: Option<Neighbours<Self>>;

    /// The revision number of a new resource, which in Neutron differs between kinds.
    const FIRST_REVISION: u32 = 1;
    /// Whether a resource must have a project. False for a kind that is part of another resource,
    /// or of the whole cloud.
    const NEEDS_PROJECT: bool = true;
    const BEFORE_LIST: Option<Preparation> = None;
    /// Removes everything that would keep a resource from being deleted, for `?cascade=true`.
    const CASCADE: Option<Cascade<Self>> = None;

    fn fields() -> &'static Fields<Self>;

    /// The policy of one resource. Only a kind with several policies overrides this method.
    fn policy(&self) -> &'static Policy {
        Self::POLICY
    }

    /// The project that owns the resource's [parent](Self::PARENT).
    fn parent_project<'a>(&'a self, _model: &'a Model) -> Option<&'a str> {
        None
    }

    /// Whether the resource is in the caller's scope whoever owns it, as a shared network is.
    fn is_public(&self, _view: View<'_>) -> bool {
        false
    }

    /// What rules see as the attribute `shared`, if the kind has no such field.
    fn is_shared(&self, view: View<'_>) -> bool {
        self.is_public(view)
    }

    /// The locations of the records that are in the scope of a project which does not own them. A
    /// list for that project searches only these locations and the project's own records.
    fn visible_in_other_projects(_view: View<'_>) -> Vec<Location<Self>> {
        Vec::new()
    }

    fn parse_id(text: &str) -> Option<Id<Self>> {
        text.parse().ok()
    }

    /// The inverse of [`Self::parse_id`].
    fn public_id(&self) -> String {
        self.id().to_string()
    }

    /// Whether a new resource may keep the random id that it has been given. If not, it gets another.
    fn is_id_usable(&self, _model: &Model) -> bool {
        true
    }

    /// Whether the API acts as if the resource did not exist.
    fn is_hidden(&self) -> bool {
        false
    }

    /// The resource as a watch shows it. A kind with live fields must use their stored values.
    fn show_as_stored(&self, view: View<'_>) -> Reply {
        Presenter::under(self.policy(), view).bare(self)
    }

    /// The error for a delete while `user` refers to the resource. A kind overrides this method if
    /// clients depend on Neutron's error for that kind.
    fn in_use(&self, user: Key) -> Error {
        let (title, id) = (Self::TITLE, self.id());
        Error::new(409, format!("{title}InUse"), format!("{title} {id} is in use by {user}."))
    }

    fn create(self, fork: &mut Fork, _call: &Call, _input: &Input) -> Result<()> {
        fork.put(self);
        Ok(())
    }

    fn update(self, _old: &Self, fork: &mut Fork, _call: &Call, _input: &Input) -> Result<()> {
        fork.put(self);
        Ok(())
    }

    fn delete(&self, fork: &mut Fork, _call: &Call) -> Result<()> {
        delete_unused(fork, self)
    }
}
