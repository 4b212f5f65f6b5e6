//! `[database] connection`, in the spellings of SQLAlchemy.

mod mysql;
mod option_file;
mod parameters;
mod postgresql;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::str::FromStr;

use super::Error;
use super::reader::Section;
pub use mysql::{MysqlServer, TlsMode};
pub use postgresql::PostgresqlServers;

/// The value of `[database] connection`.
#[derive(Clone, Debug, PartialEq)]
pub enum Database {
    Sqlite(PathBuf),
    Postgresql(PostgresqlServers),
    /// MariaDB or MySQL, alone or in a Galera cluster.
    Mysql(Box<MysqlServer>),
}

impl Database {
    /// Reads `connection`. As in oslo.db, `connection_parameters` are added to the URL's own.
    pub(super) fn read(section: &Section<'_>) -> Result<Option<Self>, Error> {
        let added = section.get::<String>("connection_parameters")?;
        section.with("connection", |url| match added {
            Some(added) if url.contains('?') => format!("{url}&{added}").parse(),
            Some(added) => format!("{url}?{added}").parse(),
            None => url.parse(),
        })
    }

    /// Describes each part of the URL that nucleon does not honour.
    pub fn warnings(&self) -> &[String] {
        match self {
            Self::Sqlite(_) => &[],
            Self::Postgresql(servers) => &servers.warnings,
            Self::Mysql(server) => &server.warnings,
        }
    }
}

impl FromStr for Database {
    type Err = String;

    /// As in SQLAlchemy, three slashes start a relative path and four an absolute one.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (scheme, rest) = text.split_once("://").unwrap_or_default();
        // SQLAlchemy's URLs may name a Python driver after a plus sign.
        match (scheme.to_lowercase().split('+').next(), rest.strip_prefix('/')) {
            (Some("postgresql" | "postgres"), _) => postgresql::parse(rest).map(Self::Postgresql),
            (Some("mysql" | "mariadb"), _) => Ok(Self::Mysql(mysql::parse(rest)?.into())),
            (Some("sqlite"), Some(path)) if !["", ":memory:"].contains(&path) => {
                Ok(Self::Sqlite(path.into()))
            }
            _ => Err("expected mysql://USER:PASSWORD@HOST/NAME, the same with postgresql://, or \
                      sqlite:///PATH with a fourth slash for an absolute path"
                .into()),
        }
    }
}
