//! What a kind tells the Model about its records.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Adoption, Fork, Indexed, Kind, Pool};
use crate::types::{Id, RequestId, Time};

/// A kind of record. It is a struct with the fields `id` and `standard`, and is stored as it
/// serialises: a change to its fields' names or forms is a change of the store's format.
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

    /// The addresses or ids that the record holds, which are not given to another.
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

/// What every record has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standard {
    /// Empty for what belongs to no project, such as an agent.
    pub project: String,
    pub description: String,
    pub tags: BTreeSet<String>,
    pub created_at: Time,
    pub updated_at: Time,
    pub revision: u32,
    /// The last request that changed it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<RequestId>,
    /// Why OVN refuses its rows, while it does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<Box<str>>,
    /// Set if it was imported from rows in OVN.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adoption: Option<Box<Adoption>>,
    /// By the name of a field in the API, the addresses there that a client spelt in its own way.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub spellings: BTreeMap<String, Spellings>,
}

/// From the usual text of an address to the text that a client wrote.
pub type Spellings = BTreeMap<String, String>;

/// A field that few records use is left out of the documents of the others.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
