use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use uuid::{Uuid, uuid};

use super::{Indexed, Standard};
use crate::types::Id;

/// The limits in which one project differs from the configured ones.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Quota {
    pub id: Id<Quota>,
    pub standard: Standard,
    pub limits: BTreeMap<String, i64>,
}

impl Quota {
    pub fn id_of(project: &str) -> Id<Self> {
        const QUOTAS: Uuid = uuid!("b3c7a1d4-8e02-4f6b-9d35-27e41c60f8a9");
        Id::new(Uuid::new_v5(&QUOTAS, project.as_bytes()))
    }
}

impl Indexed for Quota {}
