//! The parameters of a database's URL. A parser takes those that nucleon honours, and each of the
//! rest becomes a warning, or an error if it asks for security.

use percent_encoding::percent_decode_str;

pub const MALFORMED: &str = "the URL is malformed; percent-encode any @ / ? # in its password";

pub struct Parameters(Vec<(String, String)>);

impl Parameters {
    /// Parses the part of a URL that follows the question mark.
    pub fn parse(query: &str) -> Result<Self, String> {
        let pairs = Vec::from_iter(url::form_urlencoded::parse(query.as_bytes()).into_owned());
        // Messages name parameters, and a name with this sign is the end of a misread password.
        if pairs.iter().any(|(name, _)| name.contains('@')) {
            return Err(MALFORMED.into());
        }
        Ok(Self(pairs.into_iter().filter(|(_, value)| !value.is_empty()).collect()))
    }

    /// Adds a parameter that yields to any other of the same meaning.
    pub fn add_default(&mut self, name: String, value: String) {
        self.0.insert(0, (name, value));
    }

    /// Removes the parameters that have one of `names`, and returns their values in order.
    pub fn take_all(&mut self, names: &[&str]) -> Vec<String> {
        let taken = self.0.extract_if(.., |(name, _)| names.contains(&name.as_str()));
        taken.map(|(_, value)| value).collect()
    }

    /// Removes the parameters that have one of `names`, and returns the last value.
    pub fn take(&mut self, names: &[&str]) -> Option<String> {
        self.take_all(names).pop()
    }

    pub fn take_flag(&mut self, name: &str) -> Result<Option<bool>, String> {
        let parse = |value: String| match value.to_lowercase().as_str() {
            "true" | "yes" | "on" | "1" | "required" => Ok(true),
            "false" | "no" | "off" | "0" | "none" => Ok(false),
            _ => Err(format!("its parameter {name} must be true or false")),
        };
        self.take(&[name]).map(parse).transpose()
    }

    /// Returns a warning for each parameter that is left. `asks_for_security` receives a name and a
    /// value. No message has a value, which could be a secret.
    pub fn into_warnings(
        self,
        asks_for_security: impl Fn(&str, &str) -> bool,
    ) -> Result<Vec<String>, String> {
        let judge = |(name, value): (String, String)| match asks_for_security(&name, &value) {
            true => Err(format!(
                "its parameter {name} asks for security that nucleon cannot give; remove that \
                 parameter if the connection is safe without it"
            )),
            false => Ok(format!("[database] connection: the parameter {name} has no effect")),
        };
        self.0.into_iter().map(judge).collect()
    }
}

pub fn percent_decode(text: &str) -> Result<String, String> {
    Ok(percent_decode_str(text).decode_utf8().map_err(|_| MALFORMED)?.into())
}

pub fn parse_port(text: &str) -> Result<u16, String> {
    text.parse().map_err(|_| format!("its port is not a number up to 65535, or {MALFORMED}"))
}

/// Splits `HOST`, `HOST:PORT` or `[IPV6]:PORT`. An IPv6 address loses its brackets.
pub fn split_port(address: &str) -> (&str, Option<&str>) {
    let (host, port) = match address.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((host, rest)) => (host, rest.strip_prefix(':').unwrap_or(rest)),
        None if address.parse::<std::net::Ipv6Addr>().is_ok() => (address, ""),
        None => address.split_once(':').unwrap_or((address, "")),
    };
    (host, Some(port).filter(|port| !port.is_empty()))
}
