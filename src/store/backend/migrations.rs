//! Runs the scripts in `migrations/`. Migration N makes format N. A store keeps the checksum of
//! each script that it has run, so a released script never changes.
//!
//! `sqlx::migrate!` would list the scripts, at the price of building every driver a second time.

use sqlx::migrate::{Migrate, Migration, MigrationType, Migrator};
use sqlx::{AssertSqlSafe, SqlSafeStr, SqlStr};

use crate::store::FORMAT;

/// The table in which sqlx lists the migrations that have run.
pub const TABLE: &str = "_sqlx_migrations";

/// One database's migrations, in order.
pub type Scripts = [&'static str; FORMAT as usize];

const DESCRIPTIONS: [&str; FORMAT as usize] = ["store", "more kinds", "records"];

/// Runs the scripts that a store lacks, up to `format`. The caller provides the transaction and the
/// lock that keeps other processes from migrating. `adapt` may change what is run for a script,
/// whose checksum stays that of its released text.
pub async fn run(
    scripts: Scripts,
    adapt: fn(&str) -> String,
    format: i64,
    connection: &mut impl Migrate,
) -> Result<(), sqlx::Error> {
    let migration = |((script, description), version): ((_, &'static str), _)| {
        let (sql, no_transaction) = (SqlStr::from_static(script), true);
        let released =
            Migration::new(version, description.into(), MigrationType::Simple, sql, no_transaction);
        Migration { sql: AssertSqlSafe(adapt(script)).into_sql_str(), ..released }
    };
    let migrations = scripts.into_iter().zip(DESCRIPTIONS).zip(1..).map(migration).collect();
    let mut migrator = Migrator::with_migrations(migrations);
    // A future that calls `run_to` cannot be proved `Send`; sqlx offers `run_direct` for that case.
    Ok(migrator.set_locking(false).run_direct(Some(format), connection, false).await?)
}
