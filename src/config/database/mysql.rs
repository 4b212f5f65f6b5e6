//! The URL of MariaDB or MySQL, as SQLAlchemy and PyMySQL read it.

use std::io::ErrorKind;
use std::path::PathBuf;

use regex::Regex;

use super::option_file;
use super::parameters::{MALFORMED, Parameters, parse_port, percent_decode, split_port};
use crate::types::Secret;

/// A URL after its scheme. SQLAlchemy lets a password have any sign but `@` unescaped.
const GRAMMAR: &str = r"(?x) ^ (?: (?<user>[^:/]*) (?: :(?<password>[^@]*) )? @ )?
    (?<address>[^/?@]*) (?: /(?<database>[^?@]*) )? (?: \?(?<query>.*) )? $";
/// These parameters say how Python is to encode text. nucleon always uses `utf8mb4`.
const ENCODING_PARAMETERS: [&str; 5] =
    ["charset", "default_character_set", "collation", "use_unicode", "binary_prefix"];

#[derive(Clone, Debug, PartialEq)]
pub struct MysqlServer {
    pub host: String,
    pub port: u16,
    /// A Unix socket, which is used in place of the host and the port.
    pub socket: Option<PathBuf>,
    pub user: String,
    pub password: Option<Secret>,
    pub database: String,
    pub tls: TlsMode,
    pub ca: Option<PathBuf>,
    pub certificate: Option<PathBuf>,
    pub key: Option<PathBuf>,
    pub(super) warnings: Vec<String>,
}

/// The values of MySQL's `ssl-mode`, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::EnumString)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum TlsMode {
    Disabled,
    Preferred,
    Required,
    VerifyCa,
    VerifyIdentity,
}

/// Parses what follows `mysql://`, and reads the option file that the URL names.
pub fn parse(url: &str) -> Result<MysqlServer, String> {
    let parts = Regex::new(GRAMMAR).expect("the grammar is valid").captures(url);
    let parts = parts.ok_or(MALFORMED)?;
    let part = |name| parts.name(name).map_or("", |part| part.as_str());
    let mut parameters = Parameters::parse(part("query"))?;
    let (host, port) = split_port(part("address"));
    let port = port.unwrap_or_default();
    // The parameters override the rest of the URL, and both override the option file.
    let named = ["user", "password", "database"].map(|name| (name, part(name)));
    for (name, value) in named.into_iter().chain([("host", host), ("port", port)]) {
        if !value.is_empty() {
            parameters.add_default(name.into(), percent_decode(value)?);
        }
    }
    let mut warnings = Vec::from_iter(add_option_file(&mut parameters)?);
    parameters.take_all(&ENCODING_PARAMETERS);

    let mut path = |names: &[&str]| parameters.take(names).map(PathBuf::from);
    let socket = path(&["unix_socket", "socket"]);
    let [ca, certificate, key] =
        [["ssl_ca", "ssl-ca"], ["ssl_cert", "ssl-cert"], ["ssl_key", "ssl-key"]]
            .map(|names| path(&names));
    if key.is_some() && certificate.is_none() {
        return Err("its parameter ssl_key needs ssl_cert as well".into());
    }
    // A socket prefers TLS too. Without it, sqlx cannot log in there by MySQL's default method.
    let least = if certificate.is_some() { TlsMode::Required } else { TlsMode::Preferred };
    let mut server = MysqlServer {
        host: parameters.take(&["host"]).unwrap_or("localhost".into()),
        port: parameters.take(&["port"]).map_or(Ok(3306), |port| parse_port(&port))?,
        socket,
        user: parameters.take(&["user"]).ok_or("the URL names no user")?,
        password: parameters.take(&["password", "passwd"]).map(Secret::from),
        database: parameters.take(&["database", "db"]).ok_or("the URL names no database")?,
        tls: tls_mode(&mut parameters, ca.is_some(), least)?,
        ca,
        // As in OpenSSL, a certificate's file may hold its key too.
        key: key.or(certificate.clone()),
        certificate,
        warnings: Vec::new(),
    };
    let asks_for_security = |name: &str, _: &str| {
        ["ssl", "tls", "server_public_key"].iter().any(|start| name.starts_with(start))
    };
    warnings.extend(parameters.into_warnings(asks_for_security)?);
    server.warnings = warnings;
    Ok(server)
}

/// Adds the options of `read_default_file`. Returns a warning if there is no such file, which
/// PyMySQL allows.
fn add_option_file(parameters: &mut Parameters) -> Result<Option<String>, String> {
    let group = parameters.take(&["read_default_group"]);
    let usual_file = group.as_ref().map(|_| "/etc/my.cnf".into());
    let Some(file) = parameters.take(&["read_default_file"]).or(usual_file) else {
        return Ok(None);
    };
    let bytes = match std::fs::read(&file) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return Ok(Some(format!("[database] connection: the option file {file} is missing")));
        }
        outcome => outcome.map_err(|error| format!("cannot read {file}: {error}"))?,
    };
    let text = String::from_utf8_lossy(&bytes);
    for (name, value) in option_file::read_group(&text, group.as_deref().unwrap_or("client")) {
        parameters.add_default(name, value);
    }
    Ok(None)
}

/// Works out how strict TLS is to be. `least` is the mode that applies if no parameter asks for more.
fn tls_mode(parameters: &mut Parameters, has_ca: bool, least: TlsMode) -> Result<TlsMode, String> {
    let named = parameters.take(&["ssl_mode", "ssl-mode"]).map(|mode| mode.parse()).transpose();
    let named = named.map_err(|_| {
        "its parameter ssl_mode must be disabled, preferred, required, verify_ca or verify_identity"
    })?;
    let is_disabled = parameters.take_flag("ssl_disabled")? == Some(true);
    let is_required = parameters.take_flag("ssl")? == Some(true);
    let verifies_ca = parameters.take_flag("ssl_verify_cert")?;
    let name_checks = [
        parameters.take_flag("ssl_check_hostname")?,
        parameters.take_flag("ssl_verify_identity")?,
        parameters.take_flag("ssl_verify_server_cert")?,
    ];
    // With a CA and no other instruction, PyMySQL checks the server's name too.
    let is_name_implied = has_ca && verifies_ca.is_none() && name_checks == [None; 3];
    let implied = match () {
        () if is_disabled => TlsMode::Disabled,
        () if is_name_implied || name_checks.contains(&Some(true)) => TlsMode::VerifyIdentity,
        () if verifies_ca.unwrap_or(has_ca) => TlsMode::VerifyCa,
        () if is_required || has_ca => TlsMode::Required,
        () => least,
    };
    Ok(named.unwrap_or(implied))
}
