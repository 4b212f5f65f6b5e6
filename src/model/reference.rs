//! References from one record to another. A kind declares each reference once, on the index that
//! holds it. The declarations determine the "in use" errors, what a delete cascades to, and much of
//! what must be rendered again in OVN or reported to watchers.

use bitflags::bitflags;

use super::{Kind, Registered};

/// A reference from an `R` to a target record.
pub struct Reference<R> {
    /// The kinds that the reference can point to.
    pub(super) targets: &'static [Kind],
    pub(super) on_delete: OnDelete<R>,
    pub(super) shown: Shown,
}

/// What a delete of the target does to the record that refers to it.
pub enum OnDelete<R> {
    /// The target is in use, and a request to delete it is refused.
    Refuse,
    /// The record is deleted too.
    Cascade,
    /// The record stays, and this function removes the reference from it.
    Clear(fn(&mut R)),
}

bitflags! {
    /// Where a target shows something of the records that refer to it.
    #[derive(Clone, Copy)]
    pub struct Shown: u8 {
        /// In the target's API form, so a change to the record is reported to the target's
        /// watchers.
        const IN_REPLY = 1 << 0;
        /// In the target's OVN rows, so the target is rendered again when the record changes.
        const IN_ROWS = 1 << 1;
        /// In the target's revision number, which a delete of the record raises.
        const IN_REVISION = 1 << 2;
        /// The record is a part of the target, as a rule is of its security group.
        const AS_PART = Self::IN_REPLY.bits() | Self::IN_REVISION.bits();
    }
}

impl<R> Reference<R> {
    pub const fn to<T: Registered>(on_delete: OnDelete<R>) -> Self {
        Self::to_one_of(const { &[T::KIND] }, on_delete)
    }

    pub const fn to_one_of(targets: &'static [Kind], on_delete: OnDelete<R>) -> Self {
        Self { targets, on_delete, shown: Shown::empty() }
    }

    pub const fn shown(self, way: Shown) -> Self {
        Self { shown: self.shown.union(way), ..self }
    }
}

// Deriving `Copy` and `Clone` would require them of `R` too.

impl<R> Copy for Reference<R> {}

impl<R> Clone for Reference<R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R> Copy for OnDelete<R> {}

impl<R> Clone for OnDelete<R> {
    fn clone(&self) -> Self {
        *self
    }
}
