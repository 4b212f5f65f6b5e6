//! The default ranges, which are those of `network_vlan_ranges` and `vni_ranges`.
//!
//! Allocation reads them from the configuration. Their records exist only to be shown, and a list
//! brings those up to date first.

use std::ops::RangeInclusive;

use super::{IdRange, NetworkSegmentRange};
use crate::config::{Config, Networks};
use crate::model::{Fork, Model};
use crate::policy::OfProject;
use crate::rest::{Call, Preparation, Reply, Resource, Result, View};
use crate::types::NetworkType;

pub const BEFORE_LIST: Preparation = Preparation { is_needed: are_stale, run: refresh };

pub fn configured(config: &Config) -> Vec<IdRange> {
    let range =
        |network_type, physical_network: Option<&String>, ids: &RangeInclusive<u32>| IdRange {
            network_type,
            physical_network: physical_network.cloned(),
            minimum: *ids.start(),
            maximum: *ids.end(),
        };
    let Networks { types, tunnel_ranges, vlan_ranges, .. } = &config.networks;
    let tunnels = tunnel_ranges.iter().map(|(kind, it)| range(*kind, None, &it.0));
    let vlans =
        vlan_ranges.iter().map(|it| range(NetworkType::Vlan, Some(&it.physical_network), &it.ids));
    tunnels.chain(vlans).filter(|ids| types.contains(&ids.network_type)).collect()
}

fn stored(model: &Model) -> impl Iterator<Item = &NetworkSegmentRange> {
    model.all::<NetworkSegmentRange>().filter(|range| range.is_default)
}

fn is_stored(ids: &IdRange, model: &Model) -> bool {
    stored(model).any(|range| range.ids == *ids)
}

fn are_stale(view: View<'_>) -> bool {
    let (model, wanted) = (view.model, configured(&view.call.config));
    let are_current = wanted.iter().all(|ids| is_stored(ids, model))
        && stored(model).all(|range| wanted.contains(&range.ids));
    !are_current && view.call.caller.allows("get_network_segment_range", &OfProject::NONE)
}

fn refresh(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let (before, wanted) = (Model::clone(fork), configured(&call.config));
    for range in stored(&before).filter(|range| !wanted.contains(&range.ids)) {
        fork.delete(range.id);
    }
    for ids in wanted {
        if !is_stored(&ids, fork) {
            let mut range = NetworkSegmentRange { is_default: true, ids, ..fork.draft("") };
            range.standard.revision = NetworkSegmentRange::FIRST_REVISION;
            fork.put(range);
        }
    }
    Ok(Reply::new())
}
