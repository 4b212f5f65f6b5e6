//! Which ids a project's new segment may be given.

use super::{IdRange, NetworkSegmentRange, defaults};
use crate::config::Config;
use crate::model::Model;

/// The ranges to try, in order: the project's own, and then the shared ones, less the ids that are
/// reserved for other projects.
pub fn candidates(model: &Model, config: &Config, project: &str) -> Vec<IdRange> {
    let created = model.all::<NetworkSegmentRange>().filter(|range| !range.is_default);
    let (shared, reserved): (Vec<_>, Vec<_>) = created.partition(|range| range.is_shared());
    let (own, others): (Vec<_>, Vec<_>) =
        reserved.into_iter().partition(|range| range.standard.project == project);
    let mut open = defaults::configured(config);
    open.extend(shared.into_iter().map(|range| range.ids.clone()));
    for other in others {
        open = open.into_iter().flat_map(|ids| without(ids, &other.ids)).collect();
    }
    own.into_iter().map(|range| range.ids.clone()).chain(open).collect()
}

/// The parts of `ids` that lie below and above `hole`.
fn without(ids: IdRange, hole: &IdRange) -> Vec<IdRange> {
    if !ids.overlaps(hole) {
        return vec![ids];
    }
    let below = IdRange { maximum: hole.minimum - 1, ..ids.clone() };
    let above = IdRange { minimum: hole.maximum + 1, ..ids };
    [below, above].into_iter().filter(|part| part.minimum <= part.maximum).collect()
}

/// Whether an administrator has made a VLAN range on a physical network, which then counts as known.
pub fn has_physical_network(model: &Model, name: &str) -> bool {
    let mut created = model.all::<NetworkSegmentRange>().filter(|range| !range.is_default);
    created.any(|range| range.ids.physical_network.as_deref() == Some(name))
}
