//! The hooks through which a dialect adjusts the API. Neutron's own dialect needs none of them.

use std::any::Any;

use serde_json::Value;
use uuid::Uuid;

use super::{Cell, Input, View};
use crate::model::{Fork, Key, Kind};
use crate::policy::Action;

/// Adjusts requests and replies for the clients of another dialect, so that no kind has to ask
/// which dialect it is serving.
pub trait Translator: Send + Sync {
    /// The attributes of one resource in a request, rewritten in Neutron's form.
    fn attributes(&self, kind: Kind, action: Action, body: &Value, view: View<'_>)
    -> Option<Value>;

    /// The id that a word in a path stands for.
    fn alias(&self, kind: Kind, word: &str, view: View<'_>) -> Option<Uuid>;

    /// What a reply shows for one field of a record, if that is not the field's usual value.
    fn show<'a>(&self, record: &'a dyn Any, field: &str, view: View<'a>) -> Option<Cell<'a>>;

    /// Gives out the addresses that the dialect's clients expect without asking. A kind calls this
    /// with the record that it is writing, once it has given out those that the request names.
    fn assign_addresses(&self, record: &mut dyn Any, input: &Input, fork: &mut Fork);

    /// Does what the dialect's clients expect of a delete, before the kind's own code.
    fn before_delete(&self, key: Key, fork: &mut Fork);
}
