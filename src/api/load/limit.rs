//! The things that requests hold, with a total for the server and a share for each project.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use bytes::Bytes;
use strum::{EnumCount, VariantArray};

use super::overloaded;
use super::share::Usage;
use crate::api::error::ApiError;

/// A request body or a reply of up to this size is never refused for lack of memory. The number of
/// requests already bounds such bodies, and large bodies must not make them fail.
pub(super) const SMALL_BYTES: usize = 16 << 10;

#[derive(Clone, Copy, EnumCount, VariantArray)]
pub enum Limit {
    Requests,
    /// Writes that wait for the committer.
    Writes,
    /// Writes that wait for hosts to apply them.
    Waits,
    Watches,
    /// The memory of request bodies, as they arrive and once they are parsed.
    BodyBytes,
    /// The memory of replies, until their clients have read them.
    ReplyBytes,
    /// The memory of past changes, until the watches that asked for them have read them.
    ReplayBytes,
}

impl Limit {
    /// What all projects together may hold, and what one project may hold. Administrators and
    /// services have no share, and may take a further quarter of the total.
    pub(super) fn sizes(self) -> (usize, usize) {
        match self {
            Self::Requests => (2048, 256),
            Self::Writes => (1024, 32),
            Self::Waits => (512, 64),
            Self::Watches => (1024, 64),
            Self::BodyBytes | Self::ReplayBytes => (128 << 20, 32 << 20),
            Self::ReplyBytes => (256 << 20, 64 << 20),
        }
    }

    fn is_of_memory(self) -> bool {
        matches!(self, Self::BodyBytes | Self::ReplyBytes | Self::ReplayBytes)
    }

    /// The error for a project that has used up its share.
    fn refusal(self) -> ApiError {
        let (_, share) = self.sizes();
        let what = match self {
            Self::Requests => format!("{share} requests under way"),
            Self::Writes => format!("{share} writes waiting to commit"),
            Self::Waits => format!("{share} writes waiting for hosts"),
            Self::Watches => format!("{share} watches"),
            Self::BodyBytes => format!("{} MiB of request bodies", share >> 20),
            Self::ReplyBytes => format!("{} MiB of unread replies", share >> 20),
            Self::ReplayBytes => format!("{} MiB of past changes to watch", share >> 20),
        };
        let kind = if let Self::Watches = self { "TooManyWatches" } else { "TooManyRequests" };
        ApiError::new(429, kind, format!("A project can have {what} on a server."))
    }
}

/// How much of each limit is held.
#[derive(Default)]
pub(super) struct Counters([AtomicUsize; Limit::COUNT]);

impl Counters {
    pub fn get(&self, limit: Limit) -> usize {
        self.0[limit as usize].load(Relaxed)
    }

    /// Adds `amount` if `has_room` accepts what is held now, and returns whether it has.
    fn add(&self, limit: Limit, amount: usize, has_room: impl Fn(usize) -> bool) -> bool {
        let add = |held| has_room(held).then_some(held + amount);
        self.0[limit as usize].fetch_update(Relaxed, Relaxed, add).is_ok()
    }

    fn subtract(&self, limit: Limit, amount: usize) {
        self.0[limit as usize].fetch_sub(amount, Relaxed);
    }
}

/// Holds a part of a limit until it is dropped.
pub struct Permit {
    usage: Arc<Usage>,
    limit: Limit,
    amount: usize,
}

impl Permit {
    pub(super) fn empty(usage: Arc<Usage>, limit: Limit) -> Self {
        Self { usage, limit, amount: 0 }
    }

    pub fn amount(&self) -> usize {
        self.amount
    }

    /// Enlarges the permit. A project that holds less than its share otherwise may go past that
    /// share with one permit, so that the largest request and reply are always possible.
    pub fn grow_to(&mut self, amount: usize) -> Result<(), ApiError> {
        let (Usage { held, totals, is_operator, .. }, limit) = (&*self.usage, self.limit);
        if limit.is_of_memory() && amount <= SMALL_BYTES {
            return Ok(());
        }
        let ((total, share), more) = (limit.sizes(), amount - self.amount);
        if !held.add(limit, more, |held| *is_operator || held - self.amount < share) {
            return Err(limit.refusal());
        }
        let total = if *is_operator { total + total / 4 } else { total };
        if !totals.add(limit, more, |held| held + more <= total) {
            held.subtract(limit, more);
            return Err(overloaded());
        }
        self.amount = amount;
        Ok(())
    }

    /// Returns a response body that keeps the permit until the body has been sent.
    pub fn into_body(self, bytes: Vec<u8>) -> Bytes {
        Bytes::from_owner(Reply { bytes, _permit: self })
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.usage.held.subtract(self.limit, self.amount);
        self.usage.totals.subtract(self.limit, self.amount);
    }
}

/// The bytes of a reply, and the permit that accounts for them.
struct Reply {
    bytes: Vec<u8>,
    _permit: Permit,
}

impl AsRef<[u8]> for Reply {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}
