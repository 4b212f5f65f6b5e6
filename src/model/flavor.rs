//! The operator's catalogue of kinds of router.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Facet, Indexed, Standard};
use crate::types::{Id, Scalar};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Flavor {
    pub id: Id<Flavor>,
    pub standard: Standard,
    pub name: String,
    pub service_type: String,
    pub enabled: bool,
    pub profiles: BTreeSet<Id<ServiceProfile>>,
}

/// Names the driver behind a flavor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ServiceProfile {
    pub id: Id<ServiceProfile>,
    pub standard: Standard,
    pub driver: String,
    pub metainfo: String,
    pub enabled: bool,
}

impl Indexed for Flavor {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        self.profiles.iter().map(|&profile| (Facet::Object, profile.into())).collect()
    }
}

impl Indexed for ServiceProfile {}
