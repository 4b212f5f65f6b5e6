//! Rendered rows: the rows that a unit should have in OVN.

use std::collections::BTreeMap;

use uuid::Uuid;

use super::tables::{Column, OWNER};
use super::{Table, Unit};
use crate::ovsdb::{Atom, Datum};
use crate::types::OvnFeature;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RowId {
    pub table: Table,
    pub uuid: Uuid,
}

/// A column in which one row refers to other rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Link {
    pub parent: RowId,
    pub column: &'static str,
}

/// One rendered row. A column or key that nucleon owns and that is not set here must be empty.
#[derive(Debug, PartialEq)]
pub struct Rendered {
    pub id: RowId,
    pub columns: BTreeMap<&'static str, Datum>,
    /// The parent columns that refer to this row. Each child lists its own parents, so a parent
    /// with many children is never rewritten whole.
    pub links: Vec<Link>,
    /// The keys of `options` that nucleon owns in this row, though not in the whole table.
    pub own_options: &'static [&'static str],
    /// The feature without which OVN gets no such row.
    pub needs: Option<OvnFeature>,
}

/// All the rows of one unit. They reach OVN in one transaction.
#[derive(Debug, PartialEq)]
pub struct Rows {
    owner: Unit,
    rows: Vec<Rendered>,
}

impl Rows {
    pub fn owned_by(owner: Unit) -> Self {
        Self { owner, rows: Vec::new() }
    }

    /// Adds a row, marked with its owner. The row's UUID must derive from the owner's id, here and
    /// wherever a row refers to it. [`render`](super::render) then puts in the UUIDs of adopted rows.
    pub fn add(&mut self, table: Table, uuid: Uuid) -> &mut Rendered {
        let (columns, links, own_options, needs) = Default::default();
        let row = Rendered { id: RowId { table, uuid }, columns, links, own_options, needs };
        self.rows.push_mut(row).id(OWNER, self.owner.to_string())
    }

    pub(super) fn retain_mut(&mut self, keep: impl FnMut(&mut Rendered) -> bool) {
        self.rows.retain_mut(keep);
    }

    /// Replaces the UUID of each row, and of each row that they refer to.
    pub(super) fn replace_uuids(&mut self, replace: impl Fn(Uuid) -> Uuid) {
        for row in &mut self.rows {
            row.id.uuid = replace(row.id.uuid);
            row.links.iter_mut().for_each(|link| link.parent.uuid = replace(link.parent.uuid));
            for datum in row.columns.values_mut().filter(|datum| datum.uuids().next().is_some()) {
                *datum = Datum::set(datum.uuids().map(&replace));
            }
        }
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = RowId> {
        self.rows.iter().map(|row| row.id)
    }

    pub fn into_vec(self) -> Vec<Rendered> {
        self.rows
    }
}

impl Rendered {
    pub fn set(&mut self, column: &'static str, value: impl Into<Datum>) -> &mut Self {
        debug_assert!(
            matches!(
                self.id.table.column(column),
                Some(Column::Value | Column::Reference | Column::Map)
            ),
            "{column} is not ours"
        );
        self.columns.insert(column, value.into());
        self
    }

    /// Sets one key of a map.
    pub fn key(&mut self, column: &'static str, key: &str, value: impl Into<Atom>) -> &mut Self {
        debug_assert!(
            matches!(self.id.table.column(column), Some(Column::Keys(keys)) if keys.contains(&key))
                || self.own_options.contains(&key),
            "{column}:{key} is not ours"
        );
        self.columns
            .entry(column)
            .or_insert(Datum::Map(Vec::new()))
            .insert(key.into(), value.into());
        self
    }

    pub fn owning_options(&mut self, keys: &'static [&'static str]) -> &mut Self {
        self.own_options = keys;
        self
    }

    pub fn needing(&mut self, feature: OvnFeature) -> &mut Self {
        self.needs = Some(feature);
        self
    }

    /// Sets one key of `external_ids`.
    pub fn id(&mut self, key: &str, value: impl Into<Atom>) -> &mut Self {
        self.key("external_ids", key, value)
    }

    pub fn under(&mut self, table: Table, uuid: Uuid, column: &'static str) -> &mut Self {
        self.links.push(Link { parent: RowId { table, uuid }, column });
        self
    }
}

impl Link {
    /// Whether the reference is weak: it does not keep its target alive.
    pub fn is_weak(self) -> bool {
        self.member_table().is_some()
    }

    /// The table of the link's targets, if the link is weak.
    pub fn member_table(self) -> Option<Table> {
        match self.parent.table.column(self.column)? {
            Column::Members(table) => Some(table),
            _ => None,
        }
    }
}
