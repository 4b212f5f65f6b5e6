//! What opening a store means in either database.

use sqlx::query::Query;
use sqlx::{Database, Encode, Type};
use uuid::Uuid;

use super::{Error, FORMAT, memos};
use crate::model::Kind;
use crate::types::Secret;

/// Whether these tables are a store's. Any others are refused, and left as they are.
pub fn exists(tables: &[String]) -> Result<bool, Error> {
    let has = |name| tables.iter().any(|table| table == name);
    match () {
        () if tables.is_empty() => Ok(false),
        () if has("alembic_version") => Err(Error::Foreign("Neutron's tables")),
        () if has("head") && has("_sqlx_migrations") => Ok(true),
        () => Err(Error::Foreign("another program's tables")),
    }
}

/// Those of a store's tables that hold documents.
pub fn of_records(tables: &[String]) -> impl Iterator<Item = &String> {
    let known = || Kind::ALL.iter().map(|kind| kind.plural()).chain([memos::TABLE]);
    tables.iter().filter(move |table| known().any(|name| name == *table))
}

pub fn check_format(format: i64) -> Result<(), Error> {
    if format > FORMAT { Err(Error::Newer(format)) } else { Ok(()) }
}

/// The statement that gives a new store its `head`, with an id and a key of its own.
pub fn first_head<DB: Database>() -> Query<'static, DB, DB::Arguments>
where
    for<'q> String: Encode<'q, DB> + Type<DB>,
    for<'q> i64: Encode<'q, DB> + Type<DB>,
{
    let sql = "INSERT INTO head (only_row, store, format, sequence, commit_id, epoch, token_key) \
               VALUES (1, $1, $2, 0, $3, 0, $4) ON CONFLICT DO NOTHING";
    sqlx::query(sql)
        .bind(Uuid::new_v4().to_string())
        .bind(FORMAT)
        .bind(Uuid::nil().to_string())
        .bind(Secret::generate().expose().to_owned())
}
