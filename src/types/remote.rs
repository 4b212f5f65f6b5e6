use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

/// Where an OVSDB server listens, in Open vSwitch's notation.
#[derive(Clone, Debug, PartialEq)]
pub enum Remote {
    Unix(PathBuf),
    /// `host:port`, with an IPv6 address in brackets.
    Tcp(String),
    Ssl(String),
}

impl FromStr for Remote {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let has_port = |address: &str| {
            let parts = address.rsplit_once(':');
            parts.is_some_and(|(host, port)| !host.is_empty() && port.parse::<u16>().is_ok())
        };
        match text.split_once(':') {
            Some(("unix", path)) if !path.is_empty() => Ok(Self::Unix(path.into())),
            Some(("tcp", address)) if has_port(address) => Ok(Self::Tcp(address.into())),
            Some(("ssl", address)) if has_port(address) => Ok(Self::Ssl(address.into())),
            _ => Err("expected unix:PATH, tcp:HOST:PORT or ssl:HOST:PORT"),
        }
    }
}

impl fmt::Display for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unix(path) => write!(f, "unix:{}", path.display()),
            Self::Tcp(address) => write!(f, "tcp:{address}"),
            Self::Ssl(address) => write!(f, "ssl:{address}"),
        }
    }
}
