//! What the Model remembers of adopted rows: rows that were in OVN before nucleon took them over.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use uuid::Uuid;

use super::Standard;

/// How a resource's adopted rows differ from the rows that nucleon would have created.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Adoption {
    /// The name by which other rows refer to the resource's port group or router port.
    pub name: Option<String>,
    pub rows: Vec<AdoptedRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AdoptedRow {
    /// The UUID that nucleon would have given the row.
    pub ours: Uuid,
    /// The UUID of the row found in OVN. `None` if nucleon must not write the row, because it was
    /// absent or belongs to another system.
    pub found: Option<Uuid>,
    pub kept: Vec<KeptValue>,
}

/// A value that stays as it was found, for as long as nucleon would render `instead_of` in its
/// place. Values are in OVSDB's notation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeptValue {
    pub column: String,
    /// The map key, if only one key of a map column is kept.
    pub key: Option<String>,
    pub found: Value,
    /// The rendered value that `found` replaces. Null with no `key` means that `found` holds extra
    /// members of a set, which are added to whatever members nucleon renders.
    pub instead_of: Value,
}

impl Adoption {
    /// The UUID that nucleon would have given each row, and the other one that the row has.
    pub(super) fn renamed_rows(&self) -> impl Iterator<Item = (Uuid, Uuid)> {
        self.rows
            .iter()
            .filter_map(|row| Some((row.ours, row.found?)))
            .filter(|(ours, found)| ours != found)
    }
}

impl Standard {
    /// Forgets the values that are kept for this column in the record's adopted rows.
    pub fn stop_keeping(&mut self, column: &str) {
        let rows = self.adoption.iter_mut().flat_map(|adoption| &mut adoption.rows);
        rows.for_each(|row| row.kept.retain(|kept| kept.column != column));
    }

    pub fn adopted_name(&self) -> Option<&str> {
        self.adoption.as_ref()?.name.as_deref()
    }
}
