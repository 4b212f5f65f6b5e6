//! The Model: every resource in memory, typed and indexed, in persistent maps. This module knows no
//! particular kind: each kind implements [`Record`], and `kinds` lists them in the [`Registry`].
//!
//! Cloning a [`Model`] copies one pointer for each kind, and a change to the clone copies only the
//! path to what changed. So each reader has a snapshot, and each write has a [`Fork`] of its own.

mod adoption;
mod allocations;
mod any_kind;
mod budget;
mod event;
mod fork;
mod hosts;
mod idempotent_reply;
mod index;
mod kind;
mod reads;
mod record;
mod reference;
mod table;

use std::any::Any;
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::{EitherOrBoth, Itertools};
use rpds::HashTrieMapSync;
use uuid::Uuid;

use crate::types::{Id, Scalar};
pub use adoption::{AdoptedRow, Adoption, KeptValue};
pub use allocations::{Allocations, Pool};
pub use any_kind::{AnyKind, erase};
pub use budget::{BudgetSpent, TimeSpent, within_budget, within_time};
pub use event::{Destination, DnsChange, Event, EventName, IronicEvent, NovaEvent, Publication};
pub use fork::{Changes, Fork, Notifying};
pub use hosts::{AgentState, AgentType, Chassis, GatewayClaims, Hosts, Liveness, bridge_mappings};
pub use idempotent_reply::IdempotentReply;
pub(crate) use index::indexes;
pub use index::{Index, Indexed};
pub use kind::{Key, Kind, Registry};
pub use reads::Reads;
pub use record::{Record, Registered, Spellings, Standard, is_default};
pub use reference::{OnDelete, Reference, Shown};
pub use table::Scan;
use table::Table;

/// A table with its record type erased. The table's position in the Model gives its kind.
type AnyTable = Arc<dyn Any + Send + Sync>;

const MISPLACED: &str = "each table is at its kind's position";

#[derive(Clone)]
pub struct Model {
    /// One table for each kind, in the order of [`Kind::all`].
    tables: Box<[AnyTable]>,
    pub allocations: Allocations,
    /// The UUID of each adopted row in OVN, by the UUID that nucleon would have given the row.
    adopted_rows: HashTrieMapSync<Uuid, Uuid>,
}

impl Default for Model {
    fn default() -> Self {
        let tables = Kind::all().map(|kind| kind.erased().new_table()).collect();
        Self { tables, allocations: Allocations::default(), adopted_rows: Default::default() }
    }
}

/// Queries for a caller that knows the kind's type.
impl Model {
    pub fn get<R: Record>(&self, id: Id<R>) -> Option<&R> {
        self.table().get(id)
    }

    /// Every record of a kind, in order of id.
    pub fn all<R: Record>(&self) -> impl Iterator<Item = &R> {
        self.table().iter()
    }

    /// The records that have `value` in an index, in order of id.
    pub fn with<'v, R: Record, V: Into<Scalar<'v>>>(
        &self,
        index: Index<R>,
        value: V,
    ) -> impl Iterator<Item = &R> {
        self.table().with(index, value)
    }

    pub fn of_project<R: Record>(&self, project: &str) -> impl Iterator<Item = &R> {
        self.with(Index::PROJECT, project)
    }

    pub fn table<R: Record>(&self) -> &Table<R> {
        self.tables[R::KIND.position()].downcast_ref().expect(MISPLACED)
    }

    /// A kind's table, for writing. The table is copied first if another Model shares it.
    fn table_mut<R: Record>(&mut self) -> &mut Table<R> {
        let position = R::KIND.position();
        if Arc::get_mut(&mut self.tables[position]).is_none() {
            self.tables[position] = Arc::new(self.table::<R>().clone());
        }
        Arc::get_mut(&mut self.tables[position]).and_then(|it| it.downcast_mut()).expect(MISPLACED)
    }

    /// Adds, replaces or removes a record. Every change to a Model goes through this method, so the
    /// indexes cannot fall out of step.
    fn set<R: Record>(&mut self, id: Id<R>, record: Option<R>) {
        let old = self.get(id).map(R::allocations).unwrap_or_default();
        let new = record.as_ref().map(R::allocations).unwrap_or_default();
        for pair in old.into_iter().sorted().merge_join_by(new.into_iter().sorted(), Ord::cmp) {
            match pair {
                EitherOrBoth::Left((pool, number)) => self.allocations.release(pool, number),
                EitherOrBoth::Right((pool, number)) => self.allocations.take(pool, number),
                EitherOrBoth::Both(..) => {}
            }
        }
        let [old, new] = [self.get(id), record.as_ref()]
            .map(|it| it.and_then(|it| it.standard().adoption.as_deref()));
        if old != new {
            let (old, new) = (old.cloned(), new.cloned());
            old.iter()
                .flat_map(Adoption::renamed_rows)
                .for_each(|(ours, _)| _ = self.adopted_rows.remove_mut(&ours));
            self.add_adopted_rows(new.as_ref());
        }
        self.table_mut().set(id, record);
    }

    fn add_adopted_rows(&mut self, adoption: Option<&Adoption>) {
        for (ours, found) in adoption.into_iter().flat_map(Adoption::renamed_rows) {
            self.adopted_rows.insert_mut(ours, found);
        }
    }

    /// Adds or replaces a record exactly as it is, revision and all. This is for importers; a
    /// request writes to a [`Fork`].
    pub fn insert<R: Record>(&mut self, record: R) {
        self.set(record.id(), Some(record));
    }

    /// The UUID of a row in OVN, given the one that derives from its resource's id. They differ
    /// only for a row that another system made, and that nucleon has adopted.
    pub fn row_uuid(&self, derived: Uuid) -> Uuid {
        self.adopted_rows.get(&derived).copied().unwrap_or(derived)
    }

    pub fn has_adopted_rows(&self) -> bool {
        !self.adopted_rows.is_empty()
    }
}

/// Queries for a caller that has only a [`Kind`] or a [`Key`].
impl Model {
    /// The key of every record, in order.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        Kind::all().flat_map(|kind| self.keys_of(kind))
    }

    pub fn keys_of(&self, kind: Kind) -> impl Iterator<Item = Key> {
        kind.erased().keys(self)
    }

    /// The key of each record that differs between this Model and `other`.
    pub fn differing_keys(&self, other: &Self) -> BTreeSet<Key> {
        Kind::all().flat_map(|kind| kind.erased().differing_keys(self, other)).collect()
    }

    pub fn standard(&self, key: Key) -> Option<&Standard> {
        key.kind.erased().standard(self, key.uuid)
    }

    /// What people call a record, or `None` if there is no such record.
    pub fn label(&self, key: Key) -> Option<Cow<'_, str>> {
        key.kind.erased().label(self, key.uuid)
    }

    /// The keys of a project's records of one kind.
    pub fn keys_in<'a>(&'a self, kind: Kind, project: &'a str) -> impl Iterator<Item = Key> {
        kind.erased().keys_in(self, project)
    }

    /// The error with which OVN refuses a record's rows, or `None` if OVN does not refuse them.
    pub fn refusal(&self, key: Key) -> Option<&str> {
        self.standard(key)?.refusal.as_deref()
    }

    /// The records whose rows OVN refuses.
    pub fn refused(&self) -> impl Iterator<Item = Key> {
        Kind::all().flat_map(|kind| kind.erased().refused(self))
    }

    /// How many records of a kind there are.
    pub fn total(&self, kind: Kind) -> usize {
        kind.erased().total(self)
    }

    /// How many records of a kind a project has.
    pub fn count(&self, kind: Kind, project: &str) -> usize {
        kind.erased().count(self, project)
    }

    /// The records whose [`Reference`]s keep `target` from being deleted.
    pub fn users(&self, target: Key) -> impl Iterator<Item = Key> {
        Kind::all().flat_map(move |kind| kind.erased().users(self, target))
    }

    /// Whether a project has a record of `kind` among the [users](Self::users) of `target`. The cost
    /// depends on that project's records alone.
    pub fn has_user_in(&self, kind: Kind, project: &str, target: Key) -> bool {
        kind.erased().has_user_in(self, project, target)
    }

    /// A record that `key` refers to, and that does not exist.
    pub fn missing_target(&self, key: Key) -> Option<Key> {
        key.kind.erased().missing_target(self, key.uuid)
    }

    /// Gives a record its [`Adoption`], and changes nothing else about it.
    pub fn set_adoption(&mut self, key: Key, adoption: Adoption) {
        key.kind.erased().set_adoption(self, key.uuid, adoption);
    }

    /// The records that `key` refers to, through references that are [`Shown`] in any of `ways`.
    pub fn targets_showing(&self, key: Key, ways: Shown) -> Vec<Key> {
        key.kind.erased().targets_showing(self, key.uuid, ways)
    }

    /// A record's project and JSON, for the store.
    pub fn document(&self, key: Key) -> serde_json::Result<Option<(&str, String)>> {
        key.kind.erased().document(self, key.uuid)
    }

    /// Sets a record from its stored JSON. `None` means that the record is gone.
    pub fn restore(&mut self, key: Key, document: Option<&str>) -> serde_json::Result<()> {
        key.kind.erased().restore(self, key.uuid, document)
    }
}

/// A Model that is being read from the store. Its indexes are built once every record is in.
#[derive(Default)]
pub struct Loading(Model);

impl Loading {
    pub fn add(&mut self, kind: Kind, document: &str) -> serde_json::Result<()> {
        kind.erased().add_unindexed(&mut self.0, document)
    }

    pub fn finish(mut self) -> Model {
        Kind::all().for_each(|kind| kind.erased().build_indexes(&mut self.0));
        self.0
    }
}
