//! Small values that every layer shares. Text is parsed into them at the edge, once.

pub mod dns;
mod id;
pub mod ip;
mod mac;
mod remote;
mod scalar;
mod secret;
mod time;
mod words;

pub use id::Id;
pub use mac::Mac;
pub use remote::Remote;
pub use scalar::Scalar;
pub use secret::Secret;
pub use time::Time;
pub(crate) use words::words;
