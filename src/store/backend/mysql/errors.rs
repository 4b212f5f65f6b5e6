//! Tells what the errors of MariaDB and MySQL mean for the store.

use sqlx::error::DatabaseError;
use sqlx::mysql::MySqlDatabaseError;

use crate::store::Error;

/// `ER_LOCK_DEADLOCK`, which is also how Galera reports a conflict between nodes, and `ER_CHECKREAD`,
/// which MariaDB's snapshot isolation gives for a row that has changed.
const CONFLICT_NUMBERS: [u16; 2] = [1213, 1020];
/// `ER_NOT_KEYFILE`, `ER_INDEX_CORRUPT` and `ER_TABLE_CORRUPT`.
const CORRUPTION_NUMBERS: [u16; 3] = [1034, 1712, 1877];
/// `ER_CLIENT_INTERACTION_TIMEOUT`, which MySQL sends as it closes an idle connection.
const IDLE_TIMEOUT_NUMBER: u16 = 4031;

/// Returns the store's own error for a database's, if there is one.
pub fn classify(error: &dyn DatabaseError) -> Option<Error> {
    let error = error.try_downcast_ref::<MySqlDatabaseError>()?;
    let (number, message) = (error.number(), error.message());
    // Galera's limits have no error numbers of their own.
    match () {
        () if CONFLICT_NUMBERS.contains(&number) => Some(Error::Conflict),
        () if CORRUPTION_NUMBERS.contains(&number) => Some(Error::Damaged(message.into())),
        () if message.contains("wsrep_max_ws_rows") => Some(Error::TooLarge("wsrep_max_ws_rows")),
        () if message.contains("writeset size") => Some(Error::TooLarge("wsrep_max_ws_size")),
        () => None,
    }
}

/// Whether the database server has closed the connection.
pub fn is_disconnection(error: &Error) -> bool {
    let Error::Database(cause) = error else { return false };
    match cause.downcast_ref() {
        Some(sqlx::Error::Database(cause)) => cause
            .try_downcast_ref::<MySqlDatabaseError>()
            .is_some_and(|cause| cause.number() == IDLE_TIMEOUT_NUMBER),
        Some(sqlx::Error::Io(_)) => true,
        _ => false,
    }
}
