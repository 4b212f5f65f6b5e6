use serde::{Deserialize, Serialize};

/// What a request with an idempotency key did. It commits with that request's changes, and stays
/// out of the Model: a day's replies would outweigh the cloud.
#[derive(Clone, Serialize, Deserialize)]
pub struct IdempotentReply {
    /// In seconds since 1970.
    pub expires: i64,
    /// A digest of the request.
    pub fingerprint: String,
    /// The records that it changed, as `KIND/ID`.
    pub keys: Vec<String>,
    pub reply: String,
}
