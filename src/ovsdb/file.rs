//! The file of a standalone database (ovsdb(5)): a schema, and one transaction that holds every row.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::Error;

#[derive(Deserialize)]
pub struct Selection {
    rows: Vec<Map<String, Value>>,
}

fn tables(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["tables"].as_object().into_iter().flatten()
}

/// Returns the `select` operations that read every column that a server would store.
pub fn selections(schema: &Value) -> impl Iterator<Item = Value> {
    tables(schema).map(|(name, table)| {
        let columns = table["columns"].as_object().into_iter().flatten();
        let stored = columns.filter(|(_, column)| column["ephemeral"] != true).map(|(name, _)| name.as_str());
        json!({"op": "select", "table": name, "where": [], "columns": Vec::from_iter(stored.chain(["_uuid"]))})
    })
}

/// Builds the file of a standalone database from the results of [`selections`].
pub fn standalone(schema: &Value, results: Vec<Selection>) -> Result<Vec<u8>, Error> {
    let keyed = |mut row: Map<String, Value>| {
        Some((row.remove("_uuid")?[1].as_str()?.to_owned(), row.into()))
    };
    let mut transaction = Map::new();
    for ((name, _), Selection { rows }) in tables(schema).zip(results) {
        let rows: Option<Map<_, _>> = rows.into_iter().map(keyed).collect();
        transaction
            .insert(name.clone(), rows.ok_or(Error::Protocol("a row with no UUID".into()))?.into());
    }
    Ok([record(schema), record(&transaction.into())].concat().into())
}

fn record(content: &Value) -> String {
    let text = format!("{content}\n");
    let digest = openssl::sha::sha1(text.as_bytes()).map(|byte| format!("{byte:02x}")).concat();
    format!("OVSDB JSON {} {digest}\n{text}", text.len())
}
