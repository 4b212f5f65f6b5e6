//! Port bindings: the host that a port is meant for, and how it is to be plugged there.

mod api;
mod bind;
mod failure;
mod record;
mod representor;
mod vif_details;

pub use api::operations;
pub use bind::{bound, check_attachment, rebind};
pub use record::{Attachment, Binding, ChassisClaim, Observation, SWITCHDEV, VifType, VnicType};
