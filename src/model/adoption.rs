//! What the Model remembers of rows that were in OVN before it.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use uuid::Uuid;

use super::Standard;

/// How a resource's rows differ from those that we would have made.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Adoption {
    /// The name by which other rows refer to its port group or its router port.
    pub name: Option<String>,
    pub rows: Vec<AdoptedRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AdoptedRow {
    /// The UUID that we would have given it.
    pub ours: Uuid,
    /// `None` if it is not for us to write: it was not there, or it is another system's.
    pub found: Option<Uuid>,
    pub kept: Vec<KeptValue>,
}

/// A value that stays as it was found, for as long as we would put `instead_of` there.
/// Values are in OVSDB's notation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeptValue {
    pub column: String,
    /// Set for one key of a map.
    pub key: Option<String>,
    pub found: Value,
    /// Null with no key means that `found` is further members of a set, whatever ours are.
    pub instead_of: Value,
}

impl Standard {
    /// Keeps nothing more in this column of its rows.
    pub fn stop_keeping(&mut self, column: &str) {
        let rows = self.adoption.iter_mut().flat_map(|adoption| &mut adoption.rows);
        rows.for_each(|row| row.kept.retain(|kept| kept.column != column));
    }

    pub fn adopted_name(&self) -> Option<&str> {
        self.adoption.as_ref()?.name.as_deref()
    }
}
