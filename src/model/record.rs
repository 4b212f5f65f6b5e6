//! The [`Record`] trait, which describes a kind to the Model, and the fields that every record has.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Adoption, Fork, Indexed, Kind, Pool};
use crate::types::{Id, RequestId, Time};

/// A kind of record: a struct with the fields `id` and `standard`. A record is stored as it
/// serialises, so changing a field's name or form changes the store's format.
pub trait Record:
    Registered
    + Indexed
    + Clone
    + Default
    + PartialEq
    + Serialize
    + DeserializeOwned
    + Send
    + Sync
    + 'static
{
    /// The kind's name in the API, in the store and in the owner marks of OVN's rows.
    const NAME: &str;
    const PLURAL: &str;

    /// What people call the record. Empty if it has no name.
    fn label(&self) -> Cow<'_, str> {
        Cow::default()
    }

    /// The addresses or ids that the record holds. They are not allocated to any other record.
    fn allocations(&self) -> Vec<(Pool, u128)> {
        Vec::new()
    }

    /// Tidies up after [`Fork::delete`], beyond what the references to the record declare.
    fn after_delete(&self, _fork: &mut Fork) {}
}

/// The part of a [`Record`] that is the same for every kind. The list in `kinds` implements it.
pub trait Registered: Sized {
    const KIND: Kind;
    /// The name of the record's type.
    const TITLE: &str;

    fn blank(id: Id<Self>, standard: Standard) -> Self;
    fn id(&self) -> Id<Self>;
    fn standard(&self) -> &Standard;
    fn standard_mut(&mut self) -> &mut Standard;
}

/// The fields that every record has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standard {
    /// The owning project. Empty for a record that has none, such as an agent.
    pub project: String,
    pub description: String,
    pub tags: BTreeSet<String>,
    pub created_at: Time,
    pub updated_at: Time,
    pub revision: u32,
    /// The last request that changed the record.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<RequestId>,
    /// The error with which OVN refuses the record's rows, for as long as OVN refuses them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<Box<str>>,
    /// What is remembered of the record's original rows, if the record was imported from OVN.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adoption: Option<Box<Adoption>>,
    /// The addresses that a client wrote in a non-canonical form, by the name of the API field.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub spellings: BTreeMap<String, Spellings>,
}

/// Maps the canonical text of an address to the text that a client wrote.
pub type Spellings = BTreeMap<String, String>;

/// For `skip_serializing_if`: leaves a rarely used field out of the JSON of records that lack it.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
