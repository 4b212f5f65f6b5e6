use super::{Call, Fields, Groundwork, Input, Place, Result, View};
use crate::model::{Fork, Record};
use crate::policy::Ownership;
use crate::types::Id;

pub type Cascade<R> = fn(&R, &mut Fork, &Call) -> Result<()>;

/// A kind of record that the API serves.
///
/// By the time a rule below runs, the body has been checked against the field table, the
/// caller is authorised, and `self` holds each value that the table can store by itself.
/// The rule adds what needs judgement, and writes to the fork.
pub trait Resource: Record {
    /// Neutron's kinds differ in where they start to count.
    const FIRST_REVISION: u32 = 1;
    /// False for a kind that is part of another, or of the whole cloud.
    const NEEDS_PROJECT: bool = true;
    const BEFORE_LIST: Option<Groundwork> = None;
    /// Undoes all that would keep one from being deleted, for `?cascade=true`.
    const CASCADE: Option<Cascade<Self>> = None;

    fn fields() -> &'static Fields<Self>;

    fn ownership<'a>(&'a self, _view: View<'a>) -> Ownership<'a> {
        Ownership { project: &self.standard().project, ..Ownership::default() }
    }

    /// Where the records are that [`Self::ownership`] may show to a project which does not own
    /// them. A list for that project need look nowhere else.
    fn others_in_sight(view: View<'_>) -> Vec<Place<Self>> {
        let shared = view.model.granted(Self::KIND, &view.call.caller.project);
        shared.map(|id| Place::At(Id::new(id))).collect()
    }

    fn parse_id(text: &str) -> Option<Id<Self>> {
        text.parse().ok()
    }

    /// The id that a word stands for.
    fn alias(_word: &str, _view: View<'_>) -> Option<Id<Self>> {
        None
    }

    /// The inverse of [`Self::parse_id`].
    fn public_id(&self) -> String {
        self.id().to_string()
    }

    /// Whether the API acts as if it did not exist.
    fn is_hidden(&self) -> bool {
        false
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
        fork.remove(self.id());
        Ok(())
    }
}
