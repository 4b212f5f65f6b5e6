//! Segments: the VLANs, flat networks and tunnels that carry a network's frames.

mod api;
pub mod ids;
pub mod inventory;
pub mod ovn;
mod record;

use crate::kinds::Declaration;
use crate::ovn::Rendering;
use crate::rest::{Extension, Watchable};
pub use api::{add, network_type, segmentation_id};
pub use record::Segment;

pub const DECLARATION: Declaration<Segment> = Declaration {
    operations: Some(api::operations),
    watch: Some(Watchable::of::<Segment>()),
    quotas: &[],
    extensions: EXTENSIONS,
    rendering: Rendering {
        own_rows: None,
        dependents: Some(ovn::dependents),
        site_rows: None,
        dns_records: None,
    },
};

#[rustfmt::skip]
const EXTENSIONS: &[Extension] = &[
    Extension::new("segment", "Segment", "2016-02-24",
        "Segments, and routed networks."),
    Extension::new("segments-peer-subnet-host-routes", "Segments peer-subnet host routes", "2018-06-12",
        "A routed network's subnets have host routes to each other."),
    Extension::new("standard-attr-segment", "Standard Attribute Segment Extension", "2018-04-09",
        "A segment has a description, times and a revision."),
];
