//! The writer's copy of the Northbound database, indexed by owner and by child.
//!
//! References to children, and large maps, are kept beside the rows, not in them. A group may have
//! 100,000 ports and a network as many DNS names, and the cost of adding one must not grow with
//! that number.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::Hash;

use uuid::Uuid;

use super::mac_bindings::Announcement;
use super::packed_rows::PackedRows;
use super::rows::{Link, RowId};
use super::tables::{self, Column, GLOBAL, NEUTRON_HOST, NEUTRON_REVISION, NEWER_COLUMNS, OWNER};
use super::{Dirty, Rendered, Rows, Table, Unit, octavia};
use crate::ovsdb::{Datum, Delta, MonitorRequest, Replica, Row, RowChange, Update};
use crate::types::OvnFeature;
use serde_json::Value;

type Map = BTreeMap<Box<str>, Box<str>>;

#[derive(Default)]
pub struct Northbound {
    rows: PackedRows,
    /// The row of NB_Global.
    global: Replica,
    owners: HashMap<Uuid, Unit>,
    owned: HashMap<Unit, Vec<RowId>>,
    links: HashMap<Uuid, Vec<Link>>,
    children: HashMap<Link, BTreeSet<Uuid>>,
    /// Weak references to rows that do not exist. The server should remove them itself, but some
    /// versions miss a reference whose target is deleted with its parent while the referring group
    /// is being changed.
    dangling_members: HashMap<Link, BTreeSet<Uuid>>,
    maps: HashMap<(Uuid, &'static str), Map>,
    /// The newer columns that this version of OVN lacks.
    missing_columns: Vec<(Table, &'static str)>,
    missing_features: Vec<OvnFeature>,
    foreign_change: bool,
}

impl Northbound {
    pub fn monitor_requests() -> Vec<MonitorRequest> {
        tables::monitor_requests()
    }

    /// Applies an update, and adds the resources whose rows it touched to `dirty`. The writer's own
    /// changes come back as updates too, and checking them again finds nothing to do.
    pub fn apply(&mut self, update: Update, dirty: &mut Dirty) {
        self.release_unpacked();
        let (table, uuid) = (update.table, update.uuid);
        let before = self.neutrons_keys(table, uuid).map(|value| value.map(String::from));
        self.apply_to_rows(update, dirty);
        let mut keys = self.neutrons_keys(table, uuid).into_iter().zip(before);
        dirty.has_neutron_written |= keys.any(|(new, old)| new.is_some() && new != old.as_deref());
    }

    /// Frees the memory of the rows that have been looked at. They stay known, in their packed form.
    pub fn release_unpacked(&mut self) {
        self.rows.release();
    }

    /// A row's values for the keys that only Neutron writes.
    fn neutrons_keys(&self, table: &str, uuid: Uuid) -> [Option<&str>; 3] {
        let row =
            Table::named(table).map_or(self.global.row(table, uuid), |it| self.find(it, uuid));
        let keys = row.map(|row| row.get("external_ids"));
        let is_virtual = row.is_some_and(|row| row.get("type").text() == "virtual");
        [NEUTRON_REVISION, NEUTRON_HOST, "neutron:liveness_check_at"]
            .map(|key| keys?.get(key).filter(|_| !is_virtual || key != NEUTRON_HOST))
    }

    fn apply_to_rows(&mut self, mut update: Update, dirty: &mut Dirty) {
        let Some(table) = Table::named(update.table) else { return self.global.apply(update) };
        let id = RowId { table, uuid: update.uuid };
        if let (Some(Unit::Dns(owner)), RowChange::Modify(deltas)) =
            (self.owner(id.uuid), &update.edit)
            && let [("records", Delta::Toggle(difference))] = &deltas[..]
        {
            let names = difference.pairs().iter().filter_map(|(name, _)| name.text());
            dirty.add_names(owner, names.map(Into::into));
            return self.take_maps(table, &mut update);
        }
        let (existed, announced) = (self.row(id).is_some(), Announcement::of(id, self));
        let changed_children = changed_children(table, &update.edit);
        self.take_maps(table, &mut update);
        for link in table.link_columns().map(|column| Link { parent: id, column }) {
            let toggled = match update.edit {
                RowChange::Delete => Vec::from_iter(self.linked(link)),
                ref mut edit => edit.take(link.column).uuids().collect(),
            };
            for child in toggled {
                self.toggle_link(link, child);
                dirty.units.extend(self.owner(child));
                if table == Table::Router && link.member_table() == Some(Table::LoadBalancer) {
                    dirty.units.extend(octavia::dependents(child, id.uuid, self));
                }
            }
        }
        dirty.units.extend(self.balancers_dependents(id));
        self.rows.apply(id, update.edit);
        dirty.units.extend(self.balancers_dependents(id));
        if existed != self.row(id).is_some() {
            for link in self.links_to(id.uuid).to_vec() {
                self.update_dangling(link, id.uuid);
                dirty.units.extend(self.owner(link.parent.uuid).filter(|_| link.is_weak()));
            }
        }

        let new = self.row(id).and_then(|row| row.get("external_ids").get(OWNER)?.parse().ok());
        let old = self.set_owner(id, new);
        self.foreign_change |= old.or(new).is_none();
        if old.or(new).is_some() {
            dirty.mac_bindings.add_change(announced, Announcement::of(id, self));
        }
        // A child that comes or goes is its own unit's affair, unless it was the last in its column:
        // a parent that should be gone may have been waiting for that.
        let has_children = |&column: &_| self.linked(Link { parent: id, column }).next().is_some();
        if !changed_children.is_some_and(|columns| columns.iter().all(has_children)) {
            dirty.units.extend(old.into_iter().chain(new));
        }
    }

    /// The units whose rows can depend on a row, if that row is another system's load balancer.
    fn balancers_dependents(&self, id: RowId) -> Vec<Unit> {
        let routers =
            self.parents(id.uuid, Table::Router).filter(|_| id.table == Table::LoadBalancer);
        routers.flat_map(|router| octavia::dependents(id.uuid, router, self)).collect()
    }

    /// Returns the owner that the row had.
    fn set_owner(&mut self, id: RowId, new: Option<Unit>) -> Option<Unit> {
        let old = match new {
            Some(owner) => self.owners.insert(id.uuid, owner),
            None => self.owners.remove(&id.uuid),
        };
        for owner in old.into_iter().chain(new).filter(|_| old != new) {
            toggle(&mut self.owned, owner, id);
        }
        old
    }

    /// Treats a row as `owner`'s before it has the mark, until the row next changes. A plan for that
    /// unit then marks the row, or removes it if the unit does not render it.
    pub fn claim(&mut self, table: Table, uuid: Uuid, owner: Unit) {
        if self.find(table, uuid).is_some() {
            self.set_owner(RowId { table, uuid }, Some(owner));
        }
    }

    /// Applies updates without noting what they touch, for a caller that will then check every
    /// unit.
    pub fn load(&mut self, updates: impl IntoIterator<Item = Update>) {
        updates.into_iter().for_each(|update| self.apply(update, &mut Dirty::default()));
    }

    /// Notes which of the newer columns and features the database lacks.
    pub fn note_schema(&mut self, schema: &Value) {
        let lacks = |(table, name): &(Table, &str)| {
            schema["tables"][table.name()]["columns"].get(name).is_none()
        };
        self.missing_columns = NEWER_COLUMNS.iter().copied().filter(lacks).collect();
        self.missing_features = OvnFeature::missing_from(schema);
    }

    pub fn has(&self, feature: OvnFeature) -> bool {
        !self.missing_features.contains(&feature)
    }

    /// Those of a unit's rows that this version of OVN can hold.
    pub(super) fn supported(&self, rows: Rows) -> Vec<Rendered> {
        let mut rows = rows.into_vec();
        rows.retain(|row| row.needs.is_none_or(|feature| self.has(feature)));
        rows
    }

    pub(super) fn lacks(&self, table: Table, column: &str) -> bool {
        self.missing_columns.contains(&(table, column))
    }

    fn take_maps(&mut self, table: Table, Update { uuid, edit, .. }: &mut Update) {
        let columns = table.layout().columns.iter();
        for &(column, _) in columns.filter(|(_, kind)| matches!(kind, Column::Map)) {
            if !matches!(edit, RowChange::Modify(_)) {
                self.maps.remove(&(*uuid, column));
            }
            let difference = edit.take(column);
            let pairs = difference.pairs().iter();
            for (key, value) in pairs.filter_map(|(key, value)| key.text().zip(value.text())) {
                let map = self.maps.entry((*uuid, column)).or_default();
                if let Some(value) = Datum::toggled(map.remove(key).as_deref(), value) {
                    map.insert(key.into(), value.into());
                }
            }
        }
    }

    fn toggle_link(&mut self, link: Link, child: Uuid) {
        toggle(&mut self.links, child, link);
        let is_linked = self.links_to(child).contains(&link);
        include(&mut self.children, link, child, is_linked);
        self.update_dangling(link, child);
    }

    /// Records whether `link` holds a dangling reference to `member`.
    fn update_dangling(&mut self, link: Link, member: Uuid) {
        let Some(table) = link.member_table() else { return };
        let is_dangling = self.links_to(member).contains(&link)
            && !self.rows.contains(RowId { table, uuid: member });
        include(&mut self.dangling_members, link, member, is_dangling);
    }

    pub(super) fn dangling_members(&self, link: Link) -> impl Iterator<Item = Uuid> {
        self.dangling_members.get(&link).into_iter().flatten().copied()
    }

    /// The one row of NB_Global, which a new database lacks.
    pub fn global(&self) -> Option<(Uuid, &Row)> {
        self.global.rows(GLOBAL).next()
    }

    /// Whether a row that nucleon does not own has changed since the last call.
    pub fn take_foreign_change(&mut self) -> bool {
        std::mem::take(&mut self.foreign_change)
    }

    /// The rows of a table that do not carry nucleon's owner mark, in no particular order.
    pub fn foreign(&self, table: Table) -> impl Iterator<Item = (Uuid, &Row)> {
        let uuids = self.rows.uuids(table).filter(|uuid| self.owner(*uuid).is_none());
        uuids.filter_map(move |uuid| Some((uuid, self.find(table, uuid)?)))
    }

    /// The rows of a table, in no particular order.
    pub fn rows(&self, table: Table) -> impl Iterator<Item = (Uuid, &Row)> {
        self.rows.uuids(table).filter_map(move |uuid| Some((uuid, self.find(table, uuid)?)))
    }

    pub fn find(&self, table: Table, uuid: Uuid) -> Option<&Row> {
        self.row(RowId { table, uuid })
    }

    /// The rows of `table` that a column of `parent` refers to.
    pub fn children(
        &self,
        parent: (Table, Uuid),
        column: &'static str,
        table: Table,
    ) -> impl Iterator<Item = (Uuid, &Row)> {
        self.references(parent, column)
            .filter_map(move |uuid| Some((uuid, self.find(table, uuid)?)))
    }

    /// The UUIDs that a column of references holds.
    pub fn references(
        &self,
        (table, uuid): (Table, Uuid),
        column: &'static str,
    ) -> impl Iterator<Item = Uuid> {
        let parent = RowId { table, uuid };
        let in_row = self.row(parent).into_iter().flat_map(move |row| row.get(column).uuids());
        self.linked(Link { parent, column }).chain(in_row)
    }

    /// The rows of `table` that refer to `child`.
    pub fn parents(&self, child: Uuid, table: Table) -> impl Iterator<Item = Uuid> {
        let parents = self.links_to(child).iter().map(|link| link.parent);
        parents.filter(move |parent| parent.table == table).map(|parent| parent.uuid)
    }

    pub(super) fn row(&self, id: RowId) -> Option<&Row> {
        self.rows.get(id)
    }

    /// The contents of a [`Column::Map`] column.
    pub fn map(&self, row: Uuid, column: &'static str) -> &Map {
        static NONE: Map = Map::new();
        self.maps.get(&(row, column)).unwrap_or(&NONE)
    }

    pub fn owner(&self, row: Uuid) -> Option<Unit> {
        self.owners.get(&row).copied()
    }

    /// The owner of each row that exists.
    pub fn units(&self) -> impl Iterator<Item = Unit> {
        self.owned.keys().copied()
    }

    pub fn owned_by(&self, owner: Unit) -> &[RowId] {
        self.owned.get(&owner).map_or(&[], Vec::as_slice)
    }

    pub(super) fn linked(&self, link: Link) -> impl Iterator<Item = Uuid> {
        self.children.get(&link).into_iter().flatten().copied()
    }

    pub(super) fn links_to(&self, child: Uuid) -> &[Link] {
        self.links.get(&child).map_or(&[], Vec::as_slice)
    }
}

/// The columns that an edit changes, if they all hold children.
fn changed_children(table: Table, edit: &RowChange) -> Option<Vec<&'static str>> {
    let RowChange::Modify(deltas) = edit else { return None };
    let holds_children = |column: &&str| matches!(table.column(column), Some(Column::Children));
    deltas.iter().map(|&(column, _)| Some(column).filter(holds_children)).collect()
}

/// Adds a row to a link's set, or removes the row. An empty set is not kept.
fn include(sets: &mut HashMap<Link, BTreeSet<Uuid>>, link: Link, row: Uuid, is_included: bool) {
    if is_included {
        sets.entry(link).or_default().insert(row);
    } else if sets.get_mut(&link).is_some_and(|set| set.remove(&row) && set.is_empty()) {
        sets.remove(&link);
    }
}

fn toggle<K: Hash + Eq + Copy, V: PartialEq>(index: &mut HashMap<K, Vec<V>>, key: K, value: V) {
    let values = index.entry(key).or_default();
    match values.iter().position(|other| *other == value) {
        Some(place) => drop(values.swap_remove(place)),
        None => {
            // Nearly every list is short, and there is one for each row.
            values.reserve_exact((values.len() < 4).into());
            values.push(value);
        }
    }
    if values.is_empty() {
        index.remove(&key);
    }
}
