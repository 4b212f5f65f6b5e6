//! The writer's copy of the Northbound database, indexed by owner and by child.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use uuid::Uuid;

use super::Unit;
use super::rows::{Link, RowId};
use super::tables::{self, GLOBAL, OWNER, Table};
use crate::ovsdb::{Delta, Edit, Replica, Row, Update, Watch};

#[derive(Default)]
pub struct Northbound {
    replica: Replica,
    owners: HashMap<Uuid, Unit>,
    owned: HashMap<Unit, Vec<RowId>>,
    links: HashMap<Uuid, Vec<Link>>,
    foreign_change: bool,
}

impl Northbound {
    pub fn watches() -> Vec<Watch> {
        tables::watches()
    }

    /// Applies an update, and adds the resources whose rows it touched to `dirty`. Our own
    /// writes come back here too, and looking at them again finds nothing to do.
    pub fn apply(&mut self, update: Update, dirty: &mut BTreeSet<Unit>) {
        let Some(table) = Table::named(update.table) else { return self.replica.apply(update) };
        let id = RowId { table, uuid: update.uuid };
        for (column, child) in self.toggled_links(id, &update.edit) {
            toggle(&mut self.links, child, Link { parent: id, column });
            dirty.extend(self.owner(child));
        }
        self.replica.apply(update);

        let new = self.row(id).and_then(|row| row.get("external_ids").get(OWNER)?.parse().ok());
        let old = match new {
            Some(owner) => self.owners.insert(id.uuid, owner),
            None => self.owners.remove(&id.uuid),
        };
        self.foreign_change |= old.or(new).is_none();
        for owner in old.into_iter().chain(new) {
            dirty.insert(owner);
            if old != new {
                toggle(&mut self.owned, owner, id);
            }
        }
    }

    /// The references that an edit adds or removes.
    fn toggled_links(&self, id: RowId, edit: &Edit) -> Vec<(&'static str, Uuid)> {
        let references = |column| match edit {
            Edit::Insert(row) => Some(row.get(column)),
            Edit::Delete => Some(self.row(id)?.get(column)),
            Edit::Modify(deltas) => deltas.iter().find_map(|delta| match delta {
                (name, Delta::Toggle(difference)) if *name == column => Some(difference),
                _ => None,
            }),
        };
        let columns =
            id.table.link_columns().filter_map(|column| Some((column, references(column)?)));
        columns.flat_map(|(column, set)| set.uuids().map(move |child| (column, child))).collect()
    }

    /// The one row of NB_Global, which a new database lacks.
    pub fn global(&self) -> Option<(Uuid, &Row)> {
        self.replica.rows(GLOBAL).next()
    }

    /// Whether a row that is not ours has changed since the last call.
    pub fn take_foreign_change(&mut self) -> bool {
        std::mem::take(&mut self.foreign_change)
    }

    /// The rows of a table that do not carry our mark, in no order.
    pub fn foreign(&self, table: Table) -> impl Iterator<Item = (Uuid, &Row)> {
        self.replica.rows(table.name()).filter(|(uuid, _)| self.owner(*uuid).is_none())
    }

    pub fn find(&self, table: Table, uuid: Uuid) -> Option<&Row> {
        self.row(RowId { table, uuid })
    }

    /// The rows of `table` that a column of `parent` refers to.
    pub fn children<'a>(
        &'a self,
        parent: &'a Row,
        column: &str,
        table: Table,
    ) -> impl Iterator<Item = (Uuid, &'a Row)> {
        parent.get(column).uuids().filter_map(move |uuid| Some((uuid, self.find(table, uuid)?)))
    }

    /// The rows of `table` that refer to `child`.
    pub fn parents(&self, child: Uuid, table: Table) -> impl Iterator<Item = Uuid> {
        let parents = self.links_to(child).iter().map(|link| link.parent);
        parents.filter(move |parent| parent.table == table).map(|parent| parent.uuid)
    }

    pub(super) fn row(&self, id: RowId) -> Option<&Row> {
        self.replica.row(id.table.name(), id.uuid)
    }

    pub(super) fn owner(&self, row: Uuid) -> Option<Unit> {
        self.owners.get(&row).copied()
    }

    /// The owner of each row that exists.
    pub fn units(&self) -> impl Iterator<Item = Unit> {
        self.owned.keys().copied()
    }

    pub(super) fn owned_by(&self, owner: Unit) -> &[RowId] {
        self.owned.get(&owner).map_or(&[], Vec::as_slice)
    }

    pub(super) fn links_to(&self, child: Uuid) -> &[Link] {
        self.links.get(&child).map_or(&[], Vec::as_slice)
    }
}

fn toggle<K: Hash + Eq + Copy, V: PartialEq>(index: &mut HashMap<K, Vec<V>>, key: K, value: V) {
    let values = index.entry(key).or_insert_with(|| Vec::with_capacity(1));
    match values.iter().position(|other| *other == value) {
        Some(place) => drop(values.swap_remove(place)),
        None => values.push(value),
    }
    if values.is_empty() {
        index.remove(&key);
    }
}
