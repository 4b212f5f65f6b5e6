//! What writing any kind needs: the standard attributes, and the comparison of the rows that a table
//! should have with those that it has. A row that is already right is not written.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt::Display;

use itertools::Itertools;
use serde_json::{Value, json};

use super::inventory::CARRIED;
use super::row::{Row, rows};
use crate::adopt::neutron::Report;
use crate::kinds::NeutronCloud;
use crate::model::{Key, Model, Record, Standard};
use crate::store::neutron_tables::{Cell, Column, Table, TableChanges, Tables};
use crate::types::Time;

/// The first release in which tags may differ in letter case alone.
const CASE_SENSITIVE_TAGS: u8 = 27;

/// What one column of a row should be.
#[derive(Clone)]
enum Wanted {
    /// Whatever it is now, or in a new row the column's default.
    AsItIs,
    /// Whatever it is now, or in a new row this.
    AtFirst(Cell),
    Exactly(Cell),
}

type Keep<'m> = Box<dyn Fn(Row<'_>) -> bool + 'm>;

pub struct Writer<'t, 'm> {
    pub tables: &'t Tables,
    pub model: &'m Model,
    pub release: u8,
    pub report: &'m mut Report,
    /// The resource whose rows are being added, for a report of what cannot be written.
    subject: Option<Key>,
    wanted: HashMap<&'static str, Vec<Vec<Wanted>>>,
    /// Which rows of a table stay even though they are not wanted.
    kept: HashMap<&'static str, Keep<'m>>,
    left_behind: HashSet<String>,
    /// The id in `standardattributes` of each resource that has one, until the resource is written.
    attribute_ids: HashMap<&'t str, &'t str>,
    last_attribute_id: u64,
    written_attribute_ids: HashSet<String>,
}

impl<'t, 'm> Writer<'t, 'm> {
    pub fn new(
        tables: &'t Tables,
        model: &'m Model,
        cloud: &NeutronCloud,
        report: &'m mut Report,
    ) -> Self {
        let carried = CARRIED.split_whitespace().flat_map(|table| rows(tables, table));
        let ids = rows(tables, "standardattributes").filter_map(|row| row.value("id").ok());
        Self {
            tables,
            model,
            release: cloud.release,
            report,
            subject: None,
            wanted: HashMap::new(),
            kept: HashMap::new(),
            left_behind: cloud.left_behind.iter().map(ToString::to_string).collect(),
            attribute_ids: carried
                .filter_map(|row| row.get("id").zip(row.get("standard_attr_id")))
                .collect(),
            last_attribute_id: ids.max().unwrap_or(0),
            written_attribute_ids: HashSet::new(),
        }
    }

    /// Calls `write` for each record of a kind.
    pub fn each<R: Record>(&mut self, mut write: impl FnMut(&mut Self, &'m R)) {
        for record in self.model.all::<R>() {
            self.subject = Some(Key::of(record.id()));
            write(self, record);
        }
    }

    /// Adds a row, given as a JSON object. A column that is not given keeps its value.
    pub fn put(&mut self, table: &'static str, values: Value) {
        self.put_with(table, values, json!({}));
    }

    /// Like [`Self::put`], with values for the columns that are Neutron's own, in case the row is new.
    pub fn put_with(&mut self, name: &'static str, values: Value, at_first: Value) {
        debug_assert!(CARRIED.split_whitespace().contains(name), "{name} is not carried");
        let Some(table) = self.tables.get(name) else {
            return self.refuse(format_args!("it has no table {name}"));
        };
        let mut row = vec![Wanted::AsItIs; table.columns.len()];
        for (values, wanted) in
            [(values, Wanted::Exactly as fn(_) -> _), (at_first, Wanted::AtFirst)]
        {
            let Value::Object(values) = values else { continue };
            for (column, value) in values {
                match (table.position(&column), cell(value)) {
                    (Some(position), cell) => {
                        if let Some(problem) =
                            cell.as_ref().and_then(|it| misfit(it, &table.columns[position]))
                        {
                            self.refuse(format_args!("{name}.{column} {problem}"));
                        }
                        row[position] = wanted(cell);
                    }
                    (None, cell) if matches!(cell.as_deref(), None | Some("" | "0")) => {}
                    (None, _) => self.refuse(format_args!("it has no column {name}.{column}")),
                }
            }
        }
        self.wanted.entry(name).or_default().push(row);
    }

    /// Adds a resource's row with its id and project, and its standard attributes and tags. Returns
    /// the id of those attributes.
    pub fn put_resource<R: Record>(
        &mut self,
        table: &'static str,
        record: &R,
        mut values: Value,
    ) -> String {
        let (id, standard) = (record.id().to_string(), record.standard());
        let attributes = self.attribute_ids.remove(id.as_str()).map_or_else(
            || {
                self.last_attribute_id += 1;
                self.last_attribute_id.to_string()
            },
            Into::into,
        );
        if self.tables.get(table).is_some_and(|it| it.position("project_id").is_some()) {
            values["project_id"] =
                values.get("project_id").cloned().unwrap_or(json!(standard.project));
        }
        (values["id"], values["standard_attr_id"]) = (json!(id), json!(attributes));
        self.put(table, values);
        let time = |time: Time| (time != Time::default()).then(|| time.without_zone());
        self.put("standardattributes", json!({
            "id": attributes, "resource_type": table, "description": standard.description, "revision_number": standard.revision,
            "created_at": time(standard.created_at), "updated_at": time(standard.updated_at),
        }));
        if self.release < CASE_SENSITIVE_TAGS
            && !standard.tags.iter().map(|tag| tag.to_lowercase()).all_unique()
        {
            self.refuse("two of its tags differ only in letter case");
        }
        standard
            .tags
            .iter()
            .for_each(|tag| self.put("tags", json!({"standard_attr_id": attributes, "tag": tag})));
        self.written_attribute_ids.insert(attributes.clone());
        attributes
    }

    /// Tells Neutron that OVN has the resource's present revision, so that it does not rewrite the rows.
    pub fn put_revision<R: Record>(&mut self, resource_type: &str, record: &R, attributes: &str) {
        let Standard { revision, created_at, .. } = record.standard();
        self.put_with(
            "ovn_revision_numbers",
            json!({"standard_attr_id": attributes, "resource_uuid": record.id(), "resource_type": resource_type, "revision_number": revision}),
            json!({"created_at": created_at.without_zone()}),
        );
    }

    /// Keeps the rows of a table that `keep` accepts, unless a wanted row has the same key.
    pub fn keep(&mut self, table: &'static str, keep: impl Fn(Row<'_>) -> bool + 'm) {
        self.kept.insert(table, Box::new(keep));
    }

    /// Whether a row is about a resource that the import left behind. Such a row stays.
    pub fn is_left_behind(&self, row: Row<'_>) -> bool {
        row.cells.iter().flatten().any(|cell| self.left_behind.contains(&**cell))
    }

    /// Reports that Neutron cannot hold the present resource.
    pub fn refuse(&mut self, reason: impl Display) {
        let subject = self.subject.map(|key| key.to_string()).unwrap_or_default();
        self.report
            .stop(format!("{subject} cannot be expressed in Neutron {}: {reason}", self.release));
    }

    pub fn finish(mut self) -> Vec<TableChanges<'t>> {
        // Resources of kinds that nucleon lacks have standard attributes too, which must stay.
        let unwritten =
            self.attribute_ids.iter().filter(|(id, _)| !self.left_behind.contains(**id));
        let deleted: HashSet<String> =
            unwritten.map(|(_, attributes)| attributes.to_string()).collect();
        self.keep("standardattributes", move |row| !deleted.contains(row.text("id")));
        for table in ["tags", "provisioningblocks"] {
            let written = self.written_attribute_ids.clone();
            self.keep(table, move |row| !written.contains(row.text("standard_attr_id")));
        }
        let tables =
            CARRIED.split_whitespace().filter_map(|name| Some((name, self.tables.get(name)?)));
        let mut all = Vec::from_iter(
            tables.collect_vec().into_iter().map(|(name, table)| self.compare(name, table)),
        );
        all.retain(|changes| !changes.deletes.is_empty());
        self.report.written = all.iter().map(|it| (it.name.into(), it.deletes.len())).collect();
        all
    }

    fn compare(&mut self, name: &'static str, table: &'t Table) -> TableChanges<'t> {
        let key = |cells: &[Cell]| Vec::from_iter(table.key(cells).cloned());
        let mut unwanted: BTreeMap<_, _> =
            rows(self.tables, name).map(|row| (key(row.cells), row)).collect();
        let (mut deletes, mut inserts) = (BTreeSet::new(), Vec::new());
        for wanted in self.wanted.remove(name).unwrap_or_default() {
            let key = Vec::from_iter(table.key(&wanted).map(|it| it.resolve(None).flatten()));
            let old = unwanted.remove(&key).map(|row| row.cells);
            let new = Vec::from_iter(
                wanted
                    .iter()
                    .enumerate()
                    .map(|(position, it)| it.resolve(old.map(|old| &old[position]))),
            );
            // The key is deleted even if no such row was read, because some tables are read in part.
            if old.is_none_or(|old| old.iter().map(Some).ne(new.iter().map(Option::as_ref)))
                && deletes.insert(key)
            {
                inserts.push(new);
            }
        }
        let stays =
            |row| self.is_left_behind(row) || self.kept.get(name).is_some_and(|keep| keep(row));
        deletes.extend(unwanted.into_iter().filter(|(_, row)| !stays(*row)).map(|(key, _)| key));
        TableChanges { name, table, deletes: deletes.into_iter().collect(), inserts }
    }
}

impl Wanted {
    /// The value to write, given the old row's if there is an old row. `None` is the default.
    fn resolve(&self, old: Option<&Cell>) -> Option<Cell> {
        match (self, old) {
            // The Model does not tell null from empty text, so a null stays.
            (Self::Exactly(Some(text)), Some(None)) if text.is_empty() => Some(None),
            (Self::Exactly(cell), _) | (Self::AtFirst(cell), None) => Some(cell.clone()),
            (Self::AsItIs | Self::AtFirst(_), old) => old.cloned(),
        }
    }
}

fn cell(value: Value) -> Cell {
    match value {
        Value::Null => None,
        Value::Bool(flag) => Some(u8::from(flag).to_string().into()),
        Value::String(text) => Some(text.into()),
        other => Some(other.to_string().into()),
    }
}

/// Why a column cannot hold some text, if it cannot.
fn misfit(text: &str, column: &Column) -> Option<String> {
    match column.max_characters {
        Some(most) if text.chars().count() > most => {
            Some(format!("holds at most {most} characters"))
        }
        _ if column.is_three_byte && text.chars().any(|it| it.len_utf8() > 3) => {
            Some("holds no four-byte character, such as an emoji".into())
        }
        _ => None,
    }
}

/// An address as the client spelt it. `field` is the API's name for the list that the address is in.
pub fn spelling(address: impl Display, standard: &Standard, field: &str) -> String {
    let usual = address.to_string();
    standard.spellings.get(field).and_then(|all| all.get(&usual)).cloned().unwrap_or(usual)
}

/// JSON as Neutron keeps it in a column, where an empty object is empty text.
pub fn json_text(members: &serde_json::Map<String, Value>) -> String {
    if members.is_empty() { String::new() } else { json!(members).to_string() }
}
