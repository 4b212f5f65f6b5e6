//! Network segment ranges: the VLAN and tunnel ids from which new networks get theirs. An
//! administrator can add ranges to the configured ones, and reserve a range for one project.

mod allocation;
mod api;
mod defaults;
mod record;

use crate::kinds::Declaration;
use crate::ovn::Rendering;
use crate::rest::Extension;
pub use allocation::{candidates, has_physical_network, is_for_projects};
pub use record::{IdRange, NetworkSegmentRange};

pub const DECLARATION: Declaration<NetworkSegmentRange> = Declaration {
    operations: Some(api::operations),
    // A range shows which of its ids are free, so every new network would be an event of it.
    watch: None,
    quotas: &[],
    extensions: EXTENSIONS,
    rendering: Rendering::NONE,
};

#[rustfmt::skip]
const EXTENSIONS: &[Extension] = &[
    Extension::new("network-segment-range", "Neutron Network Segment Range", "2018-11-29",
        "Ranges of VLAN and tunnel ids, for all projects or for one."),
];
