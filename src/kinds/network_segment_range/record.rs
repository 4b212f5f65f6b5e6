//! What is stored of a network segment range.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::kinds::Segment;
use crate::kinds::segment::NetworkType;
use crate::model::{Model, Pool, Record, Standard, indexes};
use crate::types::Id;

/// A range with no project is shared by all projects.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NetworkSegmentRange {
    pub id: Id<NetworkSegmentRange>,
    pub standard: Standard,
    pub name: String,
    /// Whether the range mirrors one in the configuration. The API cannot change such a range.
    pub is_default: bool,
    #[serde(flatten)]
    pub ids: IdRange,
}

impl Record for NetworkSegmentRange {
    const NAME: &str = "network_segment_range";
    const PLURAL: &str = "network_segment_ranges";
}

indexes!(NetworkSegmentRange {});

impl NetworkSegmentRange {
    pub fn is_shared(&self) -> bool {
        self.standard.project.is_empty()
    }
}

/// Consecutive VLAN ids of one physical network, or consecutive tunnel ids.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct IdRange {
    /// `None` for tunnel ids.
    pub physical_network: Option<String>,
    pub minimum: u32,
    pub maximum: u32,
}

impl IdRange {
    pub fn network_type(&self) -> NetworkType {
        if self.physical_network.is_some() { NetworkType::Vlan } else { NetworkType::Geneve }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.physical_network == other.physical_network
            && self.minimum <= other.maximum
            && other.minimum <= self.maximum
    }

    /// How many of the ids belong to a segment.
    pub fn count_used(&self, model: &Model) -> u128 {
        model.allocations.count(&self.pool(), self.numbers_from(self.minimum))
    }

    /// The ids that no segment has, lowest first.
    pub fn free(&self, model: &Model) -> impl Iterator<Item = u32> {
        let pool = self.pool();
        let first_from =
            move |id| model.allocations.first_free(&pool, self.numbers_from(id))?.try_into().ok();
        std::iter::successors(first_from(self.minimum), move |id| first_from(id + 1))
    }

    fn pool(&self) -> Pool {
        Segment::pool_of(self.physical_network.as_deref())
    }

    fn numbers_from(&self, id: u32) -> RangeInclusive<u128> {
        id.into()..=self.maximum.into()
    }
}
