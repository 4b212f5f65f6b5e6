//! The rows of the writer's copy of the Northbound database, packed into bytes. Unpacked, they would
//! take more memory than the whole Model, and the writer looks at only a few of them at a time.

use std::collections::HashMap;
use std::sync::{Mutex, OnceLock, PoisonError};

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::Table;
use super::rows::RowId;
use super::tables::Column;
use crate::ovsdb::{Atom, Datum, Row, RowChange};

const WELL_FORMED: &str = "a row unpacks as it was packed";

#[derive(Default)]
pub struct PackedRows {
    tables: HashMap<Table, HashMap<Uuid, PackedRow>>,
    /// The rows that have been unpacked since [`Self::release`] was last called.
    unpacked: Mutex<Vec<RowId>>,
}

struct PackedRow {
    bytes: Box<[u8]>,
    unpacked: OnceLock<Box<Row>>,
}

/// A row's columns, each with its position in the table's layout.
type Columns<'a> = Vec<(usize, PackedDatum<'a>)>;

#[derive(Serialize, Deserialize)]
enum PackedDatum<'a> {
    Set(#[serde(borrow)] Vec<PackedAtom<'a>>),
    Map(#[serde(borrow)] Vec<(PackedAtom<'a>, PackedAtom<'a>)>),
}

#[derive(Serialize, Deserialize)]
enum PackedAtom<'a> {
    Int(i64),
    Bool(bool),
    Text(&'a str),
    Uuid(Uuid),
    /// Text that is one of nucleon's keys for the column, by its position among them.
    Key(usize),
    /// Text that ends in a UUID, as names and owner marks do.
    EndingInUuid(&'a str, Uuid),
}

impl PackedRows {
    pub fn get(&self, id: RowId) -> Option<&Row> {
        let row = self.tables.get(&id.table)?.get(&id.uuid)?;
        Some(row.unpacked.get_or_init(|| {
            self.unpacked.lock().unwrap_or_else(PoisonError::into_inner).push(id);
            unpack(id.table, &row.bytes).into()
        }))
    }

    pub fn contains(&self, id: RowId) -> bool {
        self.tables.get(&id.table).is_some_and(|rows| rows.contains_key(&id.uuid))
    }

    /// The UUIDs of a table's rows, in no particular order.
    pub fn uuids(&self, table: Table) -> impl Iterator<Item = Uuid> {
        self.tables.get(&table).into_iter().flat_map(HashMap::keys).copied()
    }

    pub fn apply(&mut self, id: RowId, edit: RowChange) {
        let rows = self.tables.entry(id.table).or_default();
        let old = rows.remove(&id.uuid).map(|PackedRow { bytes, unpacked }| {
            unpacked.into_inner().map_or_else(|| unpack(id.table, &bytes), |row| *row)
        });
        if let Some(row) = edit.applied_to(old) {
            let bytes = pack(id.table, &row);
            rows.insert(id.uuid, PackedRow { bytes, unpacked: Box::new(row).into() });
            self.unpacked.get_mut().unwrap_or_else(PoisonError::into_inner).push(id);
        }
    }

    /// Frees the unpacked form of every row.
    pub fn release(&mut self) {
        for id in std::mem::take(self.unpacked.get_mut().unwrap_or_else(PoisonError::into_inner)) {
            if let Some(row) = self.tables.entry(id.table).or_default().get_mut(&id.uuid) {
                row.unpacked.take();
            }
        }
    }
}

fn keys_of(column: Column) -> &'static [&'static str] {
    if let Column::Keys(keys) = column { keys } else { &[] }
}

fn pack(table: Table, row: &Row) -> Box<[u8]> {
    let layout = table.layout().columns.iter().enumerate();
    let columns: Columns<'_> = Vec::from_iter(layout.filter_map(|(position, &(name, column))| {
        let atom = |atom| pack_atom(atom, &[]);
        let datum = match row.get(name) {
            // A missing column reads as an empty set.
            Datum::Set(members) if members.is_empty() => return None,
            Datum::Set(members) => PackedDatum::Set(members.iter().map(atom).collect()),
            Datum::Map(pairs) => {
                let keys = keys_of(column);
                PackedDatum::Map(
                    pairs.iter().map(|(key, value)| (pack_atom(key, keys), atom(value))).collect(),
                )
            }
        };
        Some((position, datum))
    }));
    postcard::to_allocvec(&columns).expect(WELL_FORMED).as_slice().into()
}

fn pack_atom<'a>(atom: &'a Atom, keys: &[&str]) -> PackedAtom<'a> {
    let ending_in_uuid = |text: &'a str| {
        let (start, end) = text.split_at_checked(text.len().checked_sub(36)?)?;
        let uuid = Uuid::try_parse(end).ok().filter(|_| !end.contains(char::is_uppercase))?;
        Some(PackedAtom::EndingInUuid(start, uuid))
    };
    match atom {
        Atom::Int(value) => PackedAtom::Int(*value),
        Atom::Bool(value) => PackedAtom::Bool(*value),
        Atom::Uuid(value) => PackedAtom::Uuid(*value),
        Atom::Text(text) => (keys.iter().position(|key| *key == &**text).map(PackedAtom::Key))
            .or_else(|| ending_in_uuid(text))
            .unwrap_or(PackedAtom::Text(text)),
    }
}

fn unpack(table: Table, bytes: &[u8]) -> Row {
    let columns: Columns<'_> = postcard::from_bytes(bytes).expect(WELL_FORMED);
    let unpack_column = |(position, datum): (usize, _)| {
        let (name, column) = table.layout().columns[position];
        let atom = |atom| match atom {
            PackedAtom::Int(value) => Atom::Int(value),
            PackedAtom::Bool(value) => Atom::Bool(value),
            PackedAtom::Text(text) => text.into(),
            PackedAtom::Uuid(value) => Atom::Uuid(value),
            PackedAtom::Key(position) => keys_of(column)[position].into(),
            PackedAtom::EndingInUuid(start, uuid) => format!("{start}{uuid}").into(),
        };
        let datum = match datum {
            PackedDatum::Set(members) => Datum::Set(members.into_iter().map(atom).collect()),
            PackedDatum::Map(pairs) => {
                Datum::Map(pairs.into_iter().map(|(key, value)| (atom(key), atom(value))).collect())
            }
        };
        (name, datum)
    };
    columns.into_iter().map(unpack_column).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ovn::tables::OWNER;

    #[test]
    fn a_row_unpacks_as_it_was() {
        let uuid = Uuid::from_u128(0xabc);
        let texts = [format!("port/{uuid}"), uuid.to_string().to_uppercase(), "é".repeat(19) + "x"];
        let row = Row::from_iter([
            ("addresses", Datum::set(texts)),
            ("enabled", true.into()),
            ("tag", (-1_i64).into()),
            ("dhcpv4_options", uuid.into()),
            ("options", Datum::Map(Vec::new())),
            ("external_ids", Datum::map([(OWNER, OWNER), ("theirs", "")])),
        ]);
        assert_eq!(unpack(Table::SwitchPort, &pack(Table::SwitchPort, &row)), row);
    }
}
