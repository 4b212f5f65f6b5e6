//! `[database] connection`, in the spellings of SQLAlchemy.

use std::path::PathBuf;
use std::str::FromStr;

use crate::types::Secret;

/// The value of `[database] connection`.
#[derive(Clone, Debug, PartialEq)]
pub enum Database {
    Sqlite(PathBuf),
    /// PostgreSQL's URL, which may hold a password.
    Postgresql(Secret),
}

impl FromStr for Database {
    type Err = &'static str;

    /// As in SQLAlchemy, three slashes start a relative path and four an absolute one.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (scheme, rest) = text.split_once("://").unwrap_or_default();
        // SQLAlchemy's URLs may name a Python driver after a plus sign.
        match (scheme.to_lowercase().split('+').next(), rest.strip_prefix('/')) {
            (Some("postgresql" | "postgres"), _) => {
                // The URL standard allows no user without a host. libpq allows that, for Unix
                // sockets.
                let url = format!("postgresql://{}", rest.replacen("@/", "@localhost/", 1));
                url::Url::parse(&url).map_err(
                    |_| "the URL is malformed; percent-encode any / ? # in its password",
                )?;
                Ok(Self::Postgresql(url.into()))
            }
            (Some("sqlite"), Some(path)) if !["", ":memory:"].contains(&path) => {
                Ok(Self::Sqlite(path.into()))
            }
            (Some("mysql" | "mariadb"), _) => Err(
                "nucleon does not use MySQL or MariaDB, nor Neutron's tables. Leave that database as it is, and in a later file give nucleon its own: an empty postgresql://USER:PASSWORD@HOST/NAME, or for one server sqlite:////var/lib/nucleon/nucleon.db",
            ),
            _ => Err(
                "expected postgresql://USER:PASSWORD@HOST/NAME, or sqlite:///PATH with a fourth slash for an absolute path",
            ),
        }
    }
}
