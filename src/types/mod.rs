//! Small values that every layer shares. Text is parsed into them at the edge, once.

pub mod dns;
pub mod firewall;
mod id;
pub mod ip;
mod mac;
mod network_type;
mod ovn_feature;
pub mod placement;
mod port_range;
mod remote;
mod request_id;
mod scalar;
mod secret;
mod time;
mod word;

pub use id::Id;
pub use mac::Mac;
pub use network_type::NetworkType;
pub use ovn_feature::OvnFeature;
pub use port_range::PortRange;
pub use remote::Remote;
pub use request_id::RequestId;
pub use scalar::Scalar;
pub use secret::Secret;
pub use time::Time;
pub use word::Word;

/// The list of all kinds, as a type. A layer that must not import any kind declares a `Registry`
/// trait for what it needs to know of them, and `kinds` implements that trait for this type.
pub struct AllKinds;
