//! What is stored of a network segment range.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::kinds::Segment;
use crate::model::{Model, Pool, Record, Standard, indexes};
use crate::types::{Id, NetworkType};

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

    fn label(&self) -> Cow<'_, str> {
        Cow::from(&self.name)
    }
}

indexes!(NetworkSegmentRange {});

impl NetworkSegmentRange {
    pub fn is_shared(&self) -> bool {
        self.standard.project.is_empty()
    }
}

/// Consecutive VLAN ids of one physical network, or consecutive ids of one tunnel type.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct IdRange {
    pub network_type: NetworkType,
    /// `None` for tunnel ids.
    pub physical_network: Option<String>,
    pub minimum: u32,
    pub maximum: u32,
}

impl IdRange {
    /// Whether the range's ids are of the same kind as a segment's.
    pub fn is_for(&self, segment: &Segment) -> bool {
        self.pool() == segment.pool()
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.pool() == other.pool()
            && self.minimum <= other.maximum
            && other.minimum <= self.maximum
    }

    /// The ids that a segment has, lowest first.
    pub fn used(&self, model: &Model) -> impl Iterator<Item = u32> {
        self.used_runs(model).flatten()
    }

    /// The ids that no segment has, lowest first.
    pub fn free(&self, model: &Model) -> impl Iterator<Item = u32> {
        self.without(self.used_runs(model)).flatten()
    }

    /// The parts of the range that lie between `holes`, which must be in order and disjoint.
    pub fn without(
        &self,
        holes: impl Iterator<Item = RangeInclusive<u32>>,
    ) -> impl Iterator<Item = RangeInclusive<u32>> {
        let (mut start, end) = (self.minimum, self.maximum + 1);
        let parts = holes.chain([end..=end]).map(move |hole| {
            let part = start..=end.min(*hole.start()) - 1;
            start = start.max(hole.end() + 1);
            part
        });
        parts.filter(|part| !part.is_empty())
    }

    fn pool(&self) -> Pool {
        Segment::pool_of(self.network_type, self.physical_network.as_deref())
    }

    fn used_runs(&self, model: &Model) -> impl Iterator<Item = RangeInclusive<u32>> {
        let runs = model.allocations.taken(&self.pool(), self.minimum.into()..=self.maximum.into());
        runs.map(|run| *run.start() as u32..=*run.end() as u32)
    }
}
