//! One row of one of Neutron's tables, and how its text becomes values.

use std::collections::HashMap;

use serde::de::DeserializeOwned;
use serde::de::value::StrDeserializer;

use crate::store::neutron_tables::{Cell, Table, Tables};

/// Why a row cannot be read.
pub type Result<T> = std::result::Result<T, String>;

#[derive(Clone, Copy)]
pub struct Row<'a> {
    table: &'a Table,
    pub cells: &'a [Cell],
}

/// The rows of a table. A table that this release lacks has none.
pub fn rows<'a>(tables: &'a Tables, name: &str) -> impl Iterator<Item = Row<'a>> + use<'a> {
    tables
        .get(name)
        .into_iter()
        .flat_map(|table| table.rows.iter().map(move |cells| Row { table, cells }))
}

impl<'a> Row<'a> {
    /// A column's text. Null, and a column that this release lacks, are `None`.
    pub fn get(self, column: &str) -> Option<&'a str> {
        self.cells[self.table.position(column)?].as_deref()
    }

    pub fn text(self, column: &str) -> &'a str {
        self.get(column).unwrap_or_default()
    }

    pub fn flag(self, column: &str) -> bool {
        self.get(column).is_some_and(|text| text != "0")
    }

    /// A column's value, or `None` if it is null or empty. The text is read as a string, or failing
    /// that as JSON, which covers numbers and the columns in which Neutron keeps JSON.
    pub fn optional<T: DeserializeOwned>(self, column: &str) -> Result<Option<T>> {
        let Some(text) = self.get(column).filter(|text| !text.is_empty()) else { return Ok(None) };
        let value = T::deserialize(StrDeserializer::<serde_json::Error>::new(text))
            .or_else(|_| serde_json::from_str(text));
        value.map(Some).map_err(|_| format!("its {column} is {text:.80?}"))
    }

    pub fn or_default<T: DeserializeOwned + Default>(self, column: &str) -> Result<T> {
        Ok(self.optional(column)?.unwrap_or_default())
    }

    pub fn value<T: DeserializeOwned>(self, column: &str) -> Result<T> {
        self.optional(column)?.ok_or_else(|| format!("it has no {column}"))
    }
}

/// A table's rows, grouped by the value of one column.
pub struct Groups<'a>(HashMap<&'a str, Vec<Row<'a>>>);

impl<'a> Groups<'a> {
    pub fn new(tables: &'a Tables, table: &str, column: &str) -> Self {
        let mut groups = HashMap::<_, Vec<_>>::new();
        rows(tables, table).for_each(|row| groups.entry(row.text(column)).or_default().push(row));
        Self(groups)
    }

    pub fn all(&self, value: &str) -> impl Iterator<Item = Row<'a>> {
        self.0.get(value).into_iter().flatten().copied()
    }

    pub fn one(&self, value: &str) -> Option<Row<'a>> {
        self.all(value).next()
    }

    /// One column of the rows that have `value`.
    pub fn values<T: DeserializeOwned, C: FromIterator<T>>(
        &self,
        value: &str,
        column: &str,
    ) -> Result<C> {
        self.all(value).map(|row| row.value(column)).collect()
    }

    /// One column of the only row that has `value`, if there is such a row.
    pub fn optional<T: DeserializeOwned>(&self, value: &str, column: &str) -> Result<Option<T>> {
        self.one(value).map_or(Ok(None), |row| row.optional(column))
    }

    pub fn text(&self, value: &str, column: &str) -> String {
        self.one(value).map_or("", |row| row.text(column)).into()
    }
}
