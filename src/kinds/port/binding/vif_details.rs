//! A binding's `vif_details`. Nearly all ports of a cloud have the same details, and a JSON tree
//! for each port would be a third of the ports' memory, so equal values are shared.

use std::ops::Deref;
use std::sync::{Arc, LazyLock};

use quick_cache::sync::Cache;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

type Members = Map<String, Value>;

#[derive(Clone, Debug, PartialEq)]
pub struct VifDetails(Arc<Members>);

impl VifDetails {
    fn of_json(json: &str) -> serde_json::Result<Self> {
        static RECENT: LazyLock<Cache<String, VifDetails>> = LazyLock::new(|| Cache::new(256));
        RECENT.get_or_insert_with(json, || serde_json::from_str(json).map(|it| Self(Arc::new(it))))
    }
}

impl Default for VifDetails {
    fn default() -> Self {
        static NONE: LazyLock<VifDetails> = LazyLock::new(|| VifDetails(Arc::default()));
        NONE.clone()
    }
}

/// Any value but an object gives empty details.
impl From<Value> for VifDetails {
    fn from(value: Value) -> Self {
        value
            .is_object()
            .then(|| Self::of_json(&value.to_string()).ok())
            .flatten()
            .unwrap_or_default()
    }
}

impl Deref for VifDetails {
    type Target = Members;

    fn deref(&self) -> &Members {
        &self.0
    }
}

impl Serialize for VifDetails {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for VifDetails {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::of_json(Box::<RawValue>::deserialize(deserializer)?.get()).map_err(D::Error::custom)
    }
}
