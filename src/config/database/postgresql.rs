//! The URL of PostgreSQL, as libpq and SQLAlchemy read it. It may name several hosts.

use url::Url;

use super::parameters::{MALFORMED, Parameters, parse_port, percent_decode, split_port};
use crate::types::Secret;

/// The parameters that sqlx honours as libpq does, each with its other spellings.
const PASSED_ON: [&[&str]; 6] = [
    &["user"],
    &["password"],
    &["dbname"],
    &["sslcert", "ssl-cert"],
    &["sslkey", "ssl-key"],
    &["statement-cache-capacity"],
];
const TLS_MODES: [&str; 6] = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"];

#[derive(Clone, Debug, PartialEq)]
pub struct PostgresqlServers {
    /// One URL for each host, in the order in which they are to be tried. There is at least one.
    pub urls: Vec<Secret>,
    pub(super) warnings: Vec<String>,
}

/// Parses what follows `postgresql://`.
pub fn parse(url: &str) -> Result<PostgresqlServers, String> {
    let (url, query) = url.split_once('?').unwrap_or((url, ""));
    let (authority, database) = url.split_once('/').unwrap_or((url, ""));
    let (account, addresses) = authority.rsplit_once('@').unwrap_or(("", authority));
    if database.contains('@') {
        return Err(MALFORMED.into());
    }
    let mut parameters = Parameters::parse(query)?;
    let (user, password) = account.split_once(':').unwrap_or((account, ""));
    for (name, value) in [("user", user), ("password", password), ("dbname", database)] {
        if !value.is_empty() {
            parameters.add_default(name.into(), percent_decode(value)?);
        }
    }
    let hosts = hosts(&percent_decode(addresses)?, &mut parameters)?;
    let common = common_parameters(&mut parameters)?;
    let url = |host: Vec<(&str, String)>| {
        let url = Url::parse_with_params("postgresql://", host.iter().chain(&common));
        Ok(Secret::from(String::from(url.map_err(|_| MALFORMED)?)))
    };
    let urls = hosts.into_iter().map(url).collect::<Result<_, String>>()?;
    Ok(PostgresqlServers { urls, warnings: parameters.into_warnings(asks_for_security)? })
}

type Pairs = Vec<(&'static str, String)>;

/// Returns the parameters that lead to each host. libpq lists hosts with commas between them, and
/// SQLAlchemy repeats `host=HOST:PORT`.
fn hosts(addresses: &str, parameters: &mut Parameters) -> Result<Vec<Pairs>, String> {
    let mut list = |name| {
        let values = parameters.take_all(&[name]);
        Vec::from_iter(values.iter().flat_map(|value| value.split(',')).map(str::to_owned))
    };
    let (named, ports, ips) = (list("host"), list("port"), list("hostaddr"));
    let written = Vec::from_iter(addresses.split(',').map(split_port));
    let mut hosts = written.clone();
    if !named.is_empty() {
        let is_socket = |host: &str| host.starts_with('/');
        let usual_port = written[0].1.filter(|_| written.len() == 1);
        let split =
            named.iter().map(|it| if is_socket(it) { (&**it, None) } else { split_port(it) });
        hosts = split.map(|(host, port)| (host, port.or(usual_port))).collect();
    } else if addresses.is_empty() && !ips.is_empty() {
        hosts = ips.iter().map(|ip| (ip.as_str(), None)).collect();
    }
    if ![0, 1, hosts.len()].contains(&ports.len()) || ![0, hosts.len()].contains(&ips.len()) {
        return Err("its parameters port and hostaddr must have one value for each host".into());
    }
    let pairs = |(index, (host, port)): (usize, (&str, Option<&str>))| {
        let listed = ports.get(index).or(ports.first()).filter(|port| !port.is_empty());
        let port = listed.map(String::as_str).or(port).map(parse_port).transpose()?;
        let host = Some(if host.is_empty() { "localhost" } else { host }.to_owned());
        let all = [
            ("host", host.filter(|_| !addresses.is_empty() || !named.is_empty())),
            ("port", port.map(|port| port.to_string())),
            ("hostaddr", ips.get(index).cloned()),
        ];
        Ok(all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect())
    };
    hosts.into_iter().enumerate().map(pairs).collect()
}

/// Returns the parameters that are the same for every host.
fn common_parameters(parameters: &mut Parameters) -> Result<Pairs, String> {
    let target = parameters.take(&["target_session_attrs"]);
    if target.is_some_and(|target| !["any", "read-write", "primary"].contains(&target.as_str())) {
        return Err("nucleon needs the primary, so its parameter target_session_attrs must be \
                    any, read-write or primary"
            .into());
    }
    // nucleon always sends and receives UTF-8.
    parameters.take(&["client_encoding"]);
    let passed_on = PASSED_ON.iter().filter_map(|names| Some((names[0], parameters.take(names)?)));
    let mut pairs = Vec::from_iter(passed_on);
    pairs.extend(parameters.take_all(&["options"]).into_iter().map(|it| ("options", it)));
    let name = parameters.take(&["application_name"]).unwrap_or("nucleon".into());
    pairs.push(("application_name", name));

    let ca = parameters.take(&["sslrootcert", "ssl-root-cert", "ssl-ca"]);
    let mode = parameters.take(&["sslmode", "ssl-mode"]).map(|mode| mode.to_lowercase());
    let mode = match (mode.as_deref(), ca.as_deref()) {
        (Some(mode), _) if !TLS_MODES.contains(&mode) => {
            return Err(format!("its parameter sslmode must be one of {}", TLS_MODES.join(", ")));
        }
        // libpq verifies the server in these two cases, and sqlx would not.
        (_, Some("system")) => Some("verify-full"),
        (Some("require"), Some(_)) => Some("verify-ca"),
        (mode, _) => mode,
    };
    pairs.extend(mode.map(|mode| ("sslmode", mode.into())));
    pairs.extend(ca.filter(|ca| ca != "system").map(|ca| ("sslrootcert", ca)));
    Ok(pairs)
}

fn asks_for_security(name: &str, value: &str) -> bool {
    match name {
        "channel_binding" | "gssencmode" | "sslcertmode" => value == "require",
        "requiressl" => value != "0",
        "require_auth" | "requirepeer" | "sslcrl" | "sslcrldir" | "ssl_min_protocol_version" => {
            true
        }
        _ => false,
    }
}
