//! Neutron's tables in memory, with every value as text. This module knows no particular table.

use std::collections::BTreeMap;

/// A value, or `None` for null.
pub type Cell = Option<Box<str>>;

/// Tables by name.
pub type Tables = BTreeMap<String, Table>;

#[derive(Default)]
pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
}

pub struct Column {
    pub name: String,
    /// Whether the column is part of the primary key.
    pub is_key: bool,
    pub max_characters: Option<usize>,
    /// Whether the column holds only characters of up to three bytes, and so no emoji.
    pub is_three_byte: bool,
}

impl Table {
    pub fn position(&self, column: &str) -> Option<usize> {
        self.columns.iter().position(|it| it.name == column)
    }

    /// The items of a row that are in the columns of the primary key.
    pub fn key<'a, T>(&'a self, row: &'a [T]) -> impl Iterator<Item = &'a T> {
        row.iter().zip(&self.columns).filter(|(_, column)| column.is_key).map(|(item, _)| item)
    }
}

/// What to write to one table.
pub struct TableChanges<'a> {
    pub name: &'a str,
    pub table: &'a Table,
    /// The primary key of each row that is deleted, or replaced by one of `inserts`.
    pub deletes: Vec<Vec<Cell>>,
    /// Whole rows. A column that is `None` gets its default.
    pub inserts: Vec<Vec<Option<Cell>>>,
}
