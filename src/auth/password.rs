//! Password hashes: Argon2id, with the library's recommended cost.

use std::sync::LazyLock;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use tokio::sync::Semaphore;

use crate::types::Secret;

const MAX_BYTES: usize = 4096;

#[derive(Debug, thiserror::Error)]
#[error("a password has 1 to {MAX_BYTES} bytes")]
pub struct InvalidLength;

pub fn hash(password: &Secret) -> Result<Secret, InvalidLength> {
    let bytes = password.expose().as_bytes();
    if !(1..=MAX_BYTES).contains(&bytes.len()) {
        return Err(InvalidLength);
    }
    Ok(Argon2::default().hash_password(bytes).map_err(|_| InvalidLength)?.to_string().into())
}

/// Checks a password against a stored hash. With no hash the check fails just as slowly, so that
/// timing does not reveal which users exist.
pub async fn matches(password: Secret, stored: Option<Secret>) -> bool {
    // Each check takes a core and 19 MiB, and a flood of logins must leave cores and memory for
    // other requests.
    static CHECKS: Semaphore = Semaphore::const_new(1);
    static DUMMY_HASH: LazyLock<Secret> =
        LazyLock::new(|| hash(&Secret::generate()).unwrap_or_default());

    let permit = CHECKS.acquire().await;
    let check = move || {
        let _permit = permit;
        let parsed = PasswordHash::new(stored.as_ref().unwrap_or_else(|| &DUMMY_HASH).expose());
        parsed.is_ok_and(|hash| {
            Argon2::default().verify_password(password.expose().as_bytes(), &hash).is_ok()
        })
    };
    tokio::task::spawn_blocking(check).await.unwrap_or(false)
}
