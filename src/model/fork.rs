//! A private copy of the Model, for one write. Dropping a fork undoes the whole write, including
//! the addresses that it allocated and the events that it raised.

use std::collections::BTreeSet;
use std::ops::Deref;

use jiff::Timestamp;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use uuid::{Builder, Uuid};

use super::{Event, IdempotentReply, Key, Kind, Model, Record, Shown, Standard};
use crate::types::{Id, RequestId, Time};

/// The keys of the records that a write changed, and the events that it raised.
#[derive(Clone, Default)]
pub struct Changes {
    pub keys: BTreeSet<Key>,
    pub events: Vec<Event>,
}

/// What a write's notifications say of its request, beyond the call.
#[derive(Clone, Copy)]
pub struct Notifying {
    /// The time of the write. Listeners sort by it, so it is finer than [`Fork::now`].
    pub at: Timestamp,
    /// The request, in another service, that caused this request.
    pub global_request: Option<RequestId>,
}

#[derive(Clone)]
pub struct Fork {
    model: Model,
    changes: Changes,
    now: Time,
    random: SmallRng,
    /// The request that this fork serves.
    pub request: Option<RequestId>,
    /// The reply remembered under the request's idempotency key. A reply that the write puts here
    /// is stored with the commit.
    pub idempotent_reply: Option<IdempotentReply>,
    /// Set if the write is to raise notifications.
    pub notifying: Option<Notifying>,
}

impl Fork {
    /// Forks a Model. The time and the random seed are arguments, which keeps every request handler
    /// a pure function.
    pub fn new(model: &Model, now: Time, seed: [u8; 32]) -> Self {
        let random = SmallRng::from_seed(seed);
        Self {
            model: model.clone(),
            changes: Changes::default(),
            now,
            random,
            request: None,
            idempotent_reply: None,
            notifying: None,
        }
    }

    /// Makes the ids that are generated from here on the same in every test run.
    #[cfg(test)]
    pub fn reseed(&mut self, seed: u64) {
        self.random = SmallRng::seed_from_u64(!seed);
    }

    pub fn finish(self) -> (Model, Changes) {
        (self.model, self.changes)
    }

    /// The records that the write has changed so far.
    pub fn changed(&self) -> &BTreeSet<Key> {
        &self.changes.keys
    }

    pub fn now(&self) -> Time {
        self.now
    }

    pub fn random_bytes<const N: usize>(&mut self) -> [u8; N] {
        self.random.random()
    }

    pub fn new_uuid(&mut self) -> Uuid {
        Builder::from_random_bytes(self.random_bytes()).into_uuid()
    }

    /// A record with a new id, to fill in and [`put`](Self::put).
    pub fn draft<R: Record>(&mut self, project: &str) -> R {
        let standard = Standard {
            project: project.to_owned(),
            created_at: self.now,
            updated_at: self.now,
            revision: 1,
            request: self.request,
            ..Standard::default()
        };
        R::blank(Id::new(self.new_uuid()), standard)
    }

    /// Adds or replaces a record. An unchanged record keeps its revision.
    pub fn put<R: Record>(&mut self, record: R) {
        if self.get(record.id()) != Some(&record) {
            self.revise(record);
        }
    }

    /// Changes a record, if it exists.
    pub fn edit<R: Record>(&mut self, id: Id<R>, change: impl FnOnce(&mut R)) {
        if let Some(mut record) = self.get(id).cloned() {
            change(&mut record);
            self.put(record);
        }
    }

    /// Raises the revision of a record whose API form changed because another record did.
    pub fn touch<R: Record>(&mut self, id: Id<R>) {
        if let Some(record) = self.get(id).cloned() {
            self.revise(record);
        }
    }

    /// Changes the standard part of a record of any kind, if the record exists.
    pub fn edit_standard(&mut self, key: Key, change: impl FnOnce(&mut Standard)) {
        if let Some(mut standard) = self.standard(key).cloned() {
            change(&mut standard);
            key.kind.erased().edit_standard(self, key.uuid, standard);
        }
    }

    /// Copies a record from `source`, revision and all, or removes the record if `source` lacks it.
    pub fn copy(&mut self, key: Key, source: &Model) {
        key.kind.erased().copy(self, key.uuid, source);
    }

    /// Copies the records that other writes have changed since the fork was made. They do not become
    /// changes of this write.
    pub fn catch_up(&mut self, keys: BTreeSet<Key>, newest: &Model) {
        let own = std::mem::take(&mut self.changes);
        keys.into_iter().for_each(|key| self.copy(key, newest));
        self.changes = own;
    }

    /// Deletes a record, and deletes or clears whatever refers to it, as each reference declares.
    /// The caller must ensure that no record is left whose reference refuses the delete.
    pub fn delete<R: Record>(&mut self, id: Id<R>) {
        let Some(record) = self.get(id).cloned() else { return };
        let parents = self.targets_showing(Key::of(id), Shown::IN_REVISION);
        self.set(id, None);
        parents.into_iter().for_each(|parent| parent.kind.erased().touch(self, parent.uuid));
        Kind::all().for_each(|kind| kind.erased().follow_delete(self, Key::of(id)));
        record.after_delete(self);
    }

    /// Stores a record exactly as it is, or removes it without following any reference. Requests
    /// use [`Self::put`] and [`Self::delete`] instead.
    pub(super) fn set<R: Record>(&mut self, id: Id<R>, record: Option<R>) {
        self.changes.keys.insert(Key::of(id));
        self.model.set(id, record);
    }

    pub fn raise(&mut self, event: Event) {
        self.changes.events.push(event);
    }

    /// Stores a changed record. A write raises the revision by one, however often it changes the
    /// record.
    fn revise<R: Record>(&mut self, mut record: R) {
        let id = record.id();
        let is_first_change = self.changes.keys.insert(Key::of(id));
        if let Some(current) = self.get(id).map(R::standard) {
            let standard = record.standard_mut();
            standard.revision = current.revision.wrapping_add(is_first_change.into());
            standard.updated_at = self.now;
            standard.request = self.request.or(current.request);
        }
        self.model.set(id, Some(record));
    }
}

impl Deref for Fork {
    type Target = Model;

    fn deref(&self) -> &Model {
        &self.model
    }
}
