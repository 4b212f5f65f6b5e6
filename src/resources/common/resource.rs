use super::{Call, Fields, Groundwork, Input, Result, View};
use crate::model::{Fork, Model, Record};
use crate::policy::Ownership;
use crate::types::Id;

/// A kind of record that the API serves.
///
/// By the time a rule below runs, the body has been checked against the field table, the
/// caller is authorised, and `self` holds each value that the table can store by itself.
/// The rule adds what needs judgement, and writes to the fork.
pub trait Resource: Record {
    /// False for a kind that only we make.
    const CREATABLE: bool = true;
    const UPDATABLE: bool = true;
    const BEFORE_LIST: Option<Groundwork> = None;

    fn fields() -> &'static Fields<Self>;

    fn ownership<'a>(&'a self, _model: &'a Model) -> Ownership<'a> {
        Ownership { project: &self.standard().project, ..Ownership::default() }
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

    fn delete(&self, fork: &mut Fork, call: &Call) -> Result<()>;
}
