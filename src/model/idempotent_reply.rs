//! The stored reply to a request that has an `Idempotency-Key` header.

use serde::{Deserialize, Serialize};

/// The outcome of a request with an idempotency key. The outcome is committed with the request's
/// changes, but stays out of the Model: a day's replies would be larger than all the resources.
#[derive(Clone, Serialize, Deserialize)]
pub struct IdempotentReply {
    /// When the reply expires, in seconds since 1970.
    pub expires: i64,
    /// A digest of the request.
    pub fingerprint: String,
    /// The records that the request changed, as `KIND/ID`.
    pub keys: Vec<String>,
    pub reply: String,
}

impl IdempotentReply {
    /// Roughly the bytes that the reply takes in the store, with its row's other columns.
    pub fn size(&self) -> usize {
        256 + self.reply.len() + self.keys.iter().map(String::len).sum::<usize>()
    }
}
