//! A database that several servers can share, whichever kind a run of the tests has chosen.

use std::path::{Path, PathBuf};

use super::mariadb::{run_script, run_sql};
use super::{Balance, Galera, Mariadb, Postgres};

/// The value of `NUCLEON_TEST_DATABASE`.
pub fn chosen_database() -> String {
    let name = std::env::var("NUCLEON_TEST_DATABASE").unwrap_or("sqlite".into());
    let known = ["sqlite", "postgresql", "mariadb", "mysql", "galera"];
    assert!(known.contains(&name.as_str()), "NUCLEON_TEST_DATABASE must be one of {known:?}");
    name
}

pub enum SharedDatabase {
    Postgres(Postgres),
    Mariadb(Mariadb),
    Galera(Box<Galera>),
}

impl SharedDatabase {
    /// Starts the chosen database, with PostgreSQL in place of SQLite. Only Galera has a proxy.
    pub fn start(balance: Balance) -> Self {
        match chosen_database().as_str() {
            "mariadb" | "mysql" => Self::Mariadb(Mariadb::start()),
            "galera" => Self::Galera(Galera::start(balance, "").into()),
            _ => Self::Postgres(Postgres::start()),
        }
    }

    pub fn socket(&self) -> PathBuf {
        match self {
            Self::Postgres(server) => server.path(Postgres::SOCKET),
            Self::Mariadb(server) => server.path(Mariadb::SOCKET),
            Self::Galera(cluster) => cluster.path(Mariadb::SOCKET),
        }
    }

    /// Its URL, by way of a socket in `folder` that has the name of [`Self::socket`].
    pub fn url(&self, folder: &Path) -> String {
        match self {
            Self::Postgres(_) => Postgres::url(folder),
            Self::Mariadb(_) | Self::Galera(_) => Mariadb::url(folder),
        }
    }

    #[track_caller]
    pub fn sql(&self, statement: &str) -> String {
        self.try_sql(statement).unwrap_or_else(|error| panic!("{statement}: {error}"))
    }

    pub fn try_sql(&self, statement: &str) -> Result<String, String> {
        match self {
            Self::Postgres(server) => {
                let done = server.psql().args(["-c", statement]).output().unwrap();
                let printed = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
                done.status.success().then(|| printed(&done.stdout)).ok_or(printed(&done.stderr))
            }
            Self::Mariadb(server) => run_sql(server.client(), statement),
            Self::Galera(cluster) => run_sql(cluster.client(), statement),
        }
    }

    /// Dumps the database with its own tool. Returns a function that tries to load that dump.
    pub fn dump(&self) -> Box<dyn Fn() -> bool + '_> {
        let server = match self {
            Self::Postgres(server) => {
                let file = server.dump();
                let load = move || server.psql().arg("-1f").arg(&file).output().unwrap();
                return Box::new(move || load().status.success());
            }
            Self::Mariadb(server) => server,
            Self::Galera(cluster) => &cluster.nodes[0],
        };
        let script = server.dump();
        Box::new(move || run_script(server.client(), &script).is_ok())
    }
}
