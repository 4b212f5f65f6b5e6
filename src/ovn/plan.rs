//! [`Plan`], the operations that turn the rows that exist into the rows that should exist. Nothing
//! that is already right is written.

use std::collections::{BTreeMap, BTreeSet};

use uuid::Uuid;

use super::rows::{Link, RowId};
use super::tables::{Column, GLOBAL};
use super::{Names, Northbound, Rendered, Rows, Table, Unit, octavia, rendering};
use crate::config::Config;
use crate::ovsdb::{Atom, Condition, Datum, Mutation, Operation, Row};

/// One transaction, for any number of resources.
pub struct Plan<'a> {
    northbound: &'a Northbound,
    /// Inserts, updates and deletes, in the order found.
    operations: Vec<Operation>,
    inserted: BTreeSet<RowId>,
    /// The children to add to, and to remove from, each column.
    links: BTreeMap<Link, (Vec<Uuid>, Vec<Uuid>)>,
    /// References from nucleon's rows to rows that do not exist.
    dangling_members: Vec<(Link, RowId)>,
}

impl<'a> Plan<'a> {
    pub fn new(northbound: &'a Northbound) -> Self {
        Self {
            northbound,
            operations: Vec::new(),
            inserted: BTreeSet::new(),
            links: BTreeMap::new(),
            dangling_members: Vec::new(),
        }
    }

    pub fn add(&mut self, owner: Unit, rows: Rows) {
        let rows = self.northbound.supported(rows);
        self.remove_stale(owner, &rows);
        for mut row in rows {
            row.columns.retain(|column, _| !self.northbound.lacks(row.id.table, column));
            octavia::centralise_if_member(&mut row, self.northbound);
            self.relink(row.id.uuid, &row.links);
            match self.northbound.row(row.id) {
                Some(actual) => self.correct(row, actual),
                None => self.insert(row),
            }
        }
    }

    fn insert(&mut self, Rendered { id, mut columns, .. }: Rendered) {
        // The `up` column belongs to northd. If the column starts empty, northd writes `false` and
        // then processes its own change, which costs over half as much as adding the port did.
        if id.table == Table::SwitchPort {
            columns.insert("up", false.into());
        }
        self.inserted.insert(id);
        let (table, uuid) = (id.table.name(), id.uuid);
        self.operations.push(Operation::Insert { table, uuid, row: columns });
    }

    /// Corrects some of the records in a DNS row, and returns whether it could. If the DNS row may
    /// have to be created or removed, the caller must use [`Self::add`] instead.
    pub fn add_names(&mut self, uuid: Uuid, names: &Names, wanted: &Datum) -> bool {
        let actual = self.northbound.map(uuid, "records");
        if actual.len() <= names.len() {
            return false;
        }
        let keys = names.iter().map(String::as_str);
        let mutations = correct_keys("records", keys, wanted, |key| Some(actual.get(key)?));
        if !mutations.is_empty() {
            self.operations.push(Operation::mutate(Table::Dns.name(), uuid, mutations));
        }
        true
    }

    /// Corrects the keys of NB_Global that nucleon sets.
    pub fn add_global_options(&mut self, config: &Config) {
        let Some((uuid, row)) = self.northbound.global() else { return };
        for (column, wanted) in rendering::global_keys(config) {
            let keys = wanted.pairs().iter().filter_map(|(key, _)| key.text());
            let mutations = correct_keys(column, keys, &wanted, |key| row.get(column).get(key));
            if !mutations.is_empty() {
                self.operations.push(Operation::mutate(GLOBAL, uuid, mutations));
            }
        }
    }

    /// Plans only the changes that take access away, for a unit that OVN refuses. The unit's stale
    /// rows are removed, and a port that should be filtered is disabled, because its old filters
    /// may allow too much.
    pub fn fail_closed(&mut self, owner: Unit, rows: Rows) {
        let rows = rows.into_vec();
        self.remove_stale(owner, &rows);
        for Rendered { id, .. } in
            rows.iter().filter(|row| row.columns.contains_key("port_security"))
        {
            if self
                .northbound
                .row(*id)
                .is_some_and(|actual| actual.get("enabled").bool() != Some(false))
            {
                let (r#where, row) =
                    (vec![Condition::row(id.uuid)], [("enabled", false.into())].into());
                self.operations.push(Operation::Update { table: id.table.name(), r#where, row });
            }
        }
    }

    fn remove_stale(&mut self, owner: Unit, wanted: &[Rendered]) {
        let wanted: BTreeSet<RowId> = wanted.iter().map(|row| row.id).collect();
        self.northbound
            .owned_by(owner)
            .iter()
            .filter(|id| !wanted.contains(id))
            .for_each(|id| self.remove(*id));
    }

    pub fn into_operations(mut self) -> Vec<Operation> {
        // A member that this transaction creates again stays in its group, and so keeps its
        // filters.
        for (link, member) in
            self.dangling_members.iter().filter(|it| !self.inserted.contains(&it.1))
        {
            self.links.entry(*link).or_default().1.push(member.uuid);
        }
        let (mut guards, mut mutations) = (Vec::new(), Vec::new());
        for (Link { parent, column }, (added, removed)) in self.links {
            let table = parent.table.name();
            // A child added to a parent that has just gone would vanish without an error.
            if !added.is_empty() && !self.inserted.contains(&parent) {
                guards.push(Operation::require(table, vec![Condition::row(parent.uuid)]));
            }
            let changes = [("delete", removed), ("insert", added)].into_iter();
            let changes = changes.filter(|(_, children)| !children.is_empty());
            let changes =
                changes.map(|(mutator, children)| Mutation(column, mutator, Datum::set(children)));
            mutations.push(Operation::mutate(table, parent.uuid, changes.collect()));
        }
        guards.into_iter().chain(self.operations).chain(mutations).collect()
    }

    fn relink(&mut self, child: Uuid, wanted: &[Link]) {
        let actual = self.northbound.links_to(child);
        for link in wanted.iter().filter(|link| !actual.contains(link)) {
            self.links.entry(*link).or_default().0.push(child);
        }
        // Another system may put nucleon's ports in groups of its own.
        let is_ours =
            |link: &&Link| !link.is_weak() || self.northbound.owner(link.parent.uuid).is_some();
        for link in actual.iter().filter(|link| !wanted.contains(link)).filter(is_ours) {
            self.links.entry(*link).or_default().1.push(child);
        }
    }

    fn remove(&mut self, id: RowId) {
        self.relink(id.uuid, &[]);
        let Some(row) = self.northbound.row(id) else { return };
        if !id.table.layout().is_root {
            return self.drop_references(id, row);
        }
        // Deleting a parent deletes its children, so a parent that holds another system's child
        // stays, even if that child arrives while this transaction is on its way.
        let mut conditions = vec![Condition::row(id.uuid)];
        for column in
            id.table.link_columns().filter(|&column| !Link { parent: id, column }.is_weak())
        {
            let children = || self.northbound.linked(Link { parent: id, column });
            if children().any(|child| self.northbound.owner(child).is_none()) {
                return;
            }
            conditions.push(Condition(column, "==", Datum::set(children())));
        }
        self.operations.push(Operation::Delete { table: id.table.name(), r#where: conditions });
    }

    /// Clears the references that an unlinked row holds. The server checks deletions before it
    /// garbage-collects unlinked rows, so the targets could not otherwise be deleted in the same
    /// transaction.
    fn drop_references(&mut self, id: RowId, actual: &Row) {
        let columns = id.table.layout().columns.iter();
        let held = columns.filter(|(name, column)| {
            matches!(column, Column::Reference) && *actual.get(name) != Datum::NONE
        });
        let row: BTreeMap<_, _> = held.map(|(name, _)| (*name, Datum::NONE)).collect();
        if !row.is_empty() {
            self.operations.push(Operation::Update {
                table: id.table.name(),
                r#where: vec![Condition::row(id.uuid)],
                row,
            });
        }
    }

    fn correct(&mut self, mut wanted: Rendered, actual: &Row) {
        let (parent, table, uuid) = (wanted.id, wanted.id.table.name(), wanted.id.uuid);
        let (mut values, mut mutations) = (BTreeMap::new(), Vec::new());
        let own_options = wanted.own_options;
        for &(name, column) in wanted.id.table.layout().columns {
            let (wanted, actual) =
                (wanted.columns.remove(name).unwrap_or(Datum::NONE), actual.get(name));
            match column {
                Column::Reference
                    if wanted == Datum::NONE
                        && actual.uuids().all(|row| self.northbound.owner(row).is_none()) => {}
                Column::Value | Column::Reference if wanted != *actual => {
                    drop(values.insert(name, wanted))
                }
                Column::Keys(keys) => {
                    let keys = keys.iter().chain(own_options.iter().filter(|_| name == "options"));
                    let keys = keys.copied();
                    mutations.extend(correct_keys(name, keys, &wanted, |key| actual.get(key)))
                }
                Column::Map => {
                    let actual = self.northbound.map(uuid, name);
                    let keys = wanted.pairs().iter().filter_map(|(key, _)| key.text());
                    let keys = keys.chain(actual.keys().map(AsRef::as_ref));
                    mutations
                        .extend(correct_keys(name, keys, &wanted, |key| Some(actual.get(key)?)));
                }
                Column::Members(table) => {
                    let link = Link { parent, column: name };
                    let dangling = self.northbound.dangling_members(link);
                    self.dangling_members
                        .extend(dangling.map(|uuid| (link, RowId { table, uuid })));
                }
                Column::Value | Column::Reference | Column::Children | Column::ReadOnly => {}
            }
        }
        if !values.is_empty() {
            let r#where = vec![Condition::row(uuid)];
            self.operations.push(Operation::Update { table, r#where, row: values });
        }
        if !mutations.is_empty() {
            self.operations.push(Operation::mutate(table, uuid, mutations));
        }
    }
}

fn correct_keys<'a, 'b>(
    column: &'static str,
    keys: impl Iterator<Item = &'a str>,
    wanted: &Datum,
    actual: impl Fn(&str) -> Option<&'b str>,
) -> Vec<Mutation> {
    let wrong: Vec<&str> = keys.filter(|key| wanted.get(key) != actual(key)).collect();
    if wrong.is_empty() {
        return Vec::new();
    }
    let right = wrong.iter().filter_map(|&key| Some((Atom::from(key), wanted.get(key)?)));
    let insert = Mutation(column, "insert", Datum::map(right));
    vec![Mutation(column, "delete", Datum::set(wrong)), insert]
}
