//! The files of `migrations/`. Migration N makes format N, and a store keeps the checksum of each
//! that it has run, so a released one never changes.
//!
//! `sqlx::migrate!` would list them, at the price of building both drivers a second time.

use sqlx::SqlStr;
use sqlx::migrate::{Migration, MigrationType, Migrator};

use super::FORMAT;

struct Step {
    description: &'static str,
    sqlite: &'static str,
    postgresql: &'static str,
}

const STEPS: [Step; FORMAT as usize] = [
    Step {
        description: "store",
        sqlite: include_str!("../../migrations/sqlite/0001_store.sql"),
        postgresql: include_str!("../../migrations/postgresql/0001_store.sql"),
    },
    Step {
        description: "more kinds",
        sqlite: include_str!("../../migrations/sqlite/0002_more_kinds.sql"),
        postgresql: include_str!("../../migrations/postgresql/0002_more_kinds.sql"),
    },
    Step {
        description: "digest",
        sqlite: include_str!("../../migrations/sqlite/0003_digest.sql"),
        postgresql: include_str!("../../migrations/postgresql/0003_digest.sql"),
    },
];

pub fn sqlite() -> Migrator {
    migrator(|step| step.sqlite)
}

pub fn postgresql() -> Migrator {
    migrator(|step| step.postgresql)
}

fn migrator(script: fn(&Step) -> &'static str) -> Migrator {
    let migration = |(step, format): (&Step, i64)| {
        let sql = SqlStr::from_static(script(step));
        Migration::new(format, step.description.into(), MigrationType::Simple, sql, false)
    };
    Migrator::with_migrations(STEPS.iter().zip(1..).map(migration).collect())
}
