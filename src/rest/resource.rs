//! What a kind tells the API about its resources.

use super::{
    Call, Error, Fields, Input, Location, Preparation, Presenter, Reply, Result, View,
    delete_unused,
};
use crate::model::{Fork, Key, Model, Record};
use crate::policy::{Ownership, Policy};
use crate::types::Id;

pub type Cascade<R> = fn(&R, &mut Fork, &Call) -> Result<()>;

/// Takes a record, its version on the other side of a change, and the Model that has the first.
pub type Neighbours<R> = fn(&R, Option<&R>, &Model) -> Vec<Key>;

/// A kind of record that the API serves.
///
/// By the time a rule below runs, the body has been checked against the field table, the
/// caller is authorised, and `self` holds each value that the table can store by itself.
/// The rule adds what needs judgement, and writes to the fork.
pub trait Resource: Record {
    const POLICY: &Policy;

    /// The other resources whose API form a change to this one can alter, or bring into a caller's
    /// sight, beyond those that its references declare to show it. An omission would leave a
    /// watcher with a stale resource, so a property test checks these against the lists.
    const NEIGHBOURS: Option<Neighbours<Self>>;

    /// Neutron's kinds differ in where they start to count.
    const FIRST_REVISION: u32 = 1;
    /// False for a kind that is part of another, or of the whole cloud.
    const NEEDS_PROJECT: bool = true;
    const BEFORE_LIST: Option<Preparation> = None;
    /// Undoes all that would keep one from being deleted, for `?cascade=true`.
    const CASCADE: Option<Cascade<Self>> = None;

    fn fields() -> &'static Fields<Self>;

    fn ownership<'a>(&'a self, _view: View<'a>) -> Ownership<'a> {
        Ownership { project: &self.standard().project, ..Ownership::default() }
    }

    /// Where the records are that [`Self::ownership`] may show to a project which does not own
    /// them. A list for that project need look nowhere else.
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

    /// Whether the API acts as if it did not exist.
    fn is_hidden(&self) -> bool {
        false
    }

    /// The resource as a watch shows it. A kind with live fields must use their stored values.
    fn show_as_stored(&self, view: View<'_>) -> Reply {
        Presenter::whole(view).bare(self)
    }

    /// The error for a delete while `user` refers to the resource. A kind words its own where
    /// clients know Neutron's.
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
