//! Which ids a project's new segment may be given.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::{IdRange, NetworkSegmentRange, defaults};
use crate::config::Config;
use crate::kinds::Segment;
use crate::model::Model;

/// The ranges to try, in order: the project's own, and then the shared ones, less the ids that are
/// reserved for other projects.
pub fn candidates(model: &Model, config: &Config, project: &str) -> Vec<IdRange> {
    let created = model.all::<NetworkSegmentRange>().filter(|range| !range.is_default);
    let created = created.sorted_by_key(|range| range.ids.minimum);
    let (shared, reserved): (Vec<_>, Vec<_>) = created.partition(|range| range.is_shared());
    let (own, others): (Vec<_>, Vec<_>) =
        reserved.into_iter().partition(|range| range.standard.project == project);
    let mut candidates = Vec::from_iter(own.into_iter().map(|range| range.ids.clone()));
    for ids in defaults::configured(config).iter().chain(shared.iter().map(|range| &range.ids)) {
        let holes = others.iter().map(|other| &other.ids).filter(|other| other.overlaps(ids));
        let parts = ids.without(holes.map(|hole| hole.minimum..=hole.maximum));
        let parts = parts.map(RangeInclusive::into_inner);
        candidates.extend(parts.map(|(minimum, maximum)| IdRange {
            minimum,
            maximum,
            ..ids.clone()
        }));
    }
    candidates
}

/// Whether an administrator has made a VLAN range on a physical network, which then counts as known.
pub fn has_physical_network(model: &Model, name: &str) -> bool {
    let mut created = model.all::<NetworkSegmentRange>().filter(|range| !range.is_default);
    created.any(|range| range.ids.physical_network.as_deref() == Some(name))
}

/// Whether a segment's id lies in a range from which projects are given theirs.
pub fn is_for_projects(segment: &Segment, model: &Model, config: &Config) -> bool {
    let created = model.all::<NetworkSegmentRange>().filter(|range| !range.is_default);
    let mut ranges =
        defaults::configured(config).into_iter().chain(created.map(|it| it.ids.clone()));
    ranges.any(|ids| {
        ids.is_for(segment)
            && segment.segmentation_id.is_some_and(|id| (ids.minimum..=ids.maximum).contains(&id))
    })
}
