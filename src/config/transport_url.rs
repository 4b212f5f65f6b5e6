//! oslo.messaging's `transport_url`, such as
//! `rabbit://USER:PASSWORD@HOST:PORT,USER:PASSWORD@HOST:PORT/VHOST?ssl=1`.

use std::fmt;

use percent_encoding::percent_decode_str;

use crate::types::Secret;

pub enum Transport {
    Rabbit(RabbitUrl),
    /// oslo.messaging's transport for tests, on which nothing leaves the process.
    Fake,
    /// The scheme of any other transport, such as `kafka`.
    Other(String),
}

pub struct RabbitUrl {
    pub brokers: Vec<Broker>,
    pub virtual_host: String,
    /// The options in the URL's query, which override those of `[oslo_messaging_rabbit]`.
    pub options: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Broker {
    pub host: String,
    pub port: u16,
    pub user: String,
    pub password: Secret,
}

impl Default for Transport {
    fn default() -> Self {
        let (brokers, virtual_host) = (vec![Broker::local()], "/".into());
        Self::Rabbit(RabbitUrl { brokers, virtual_host, options: Vec::new() })
    }
}

impl Transport {
    /// Parses a URL. No error repeats any of it, as it holds passwords.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        const EXPECTED: &str = "expected rabbit://USER:PASSWORD@HOST:PORT/VHOST";
        let (scheme, rest) = text.split_once(":/").ok_or(EXPECTED)?;
        match scheme.to_lowercase().as_str() {
            "rabbit" | "kombu" => {}
            "fake" => return Ok(Self::Fake),
            other if other.chars().all(|c| c.is_ascii_alphanumeric() || c == '+') => {
                return Ok(Self::Other(other.into()));
            }
            _ => return Err(EXPECTED),
        }
        let rest = rest.strip_prefix('/').ok_or(EXPECTED)?;
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (hosts, path) = rest.split_once('/').unwrap_or((rest, ""));
        if path.contains('@') || query.contains('@') {
            return Err("a / or ? in a password must be written as %2F or %3F");
        }
        let hosts = hosts.split(',').map(str::trim).filter(|host| !host.is_empty());
        let brokers = hosts.map(Broker::parse).collect::<Result<Vec<_>, _>>()?;
        let virtual_host = if path.is_empty() { "/".into() } else { decode(path)? };
        if virtual_host.len() > u8::MAX.into() {
            return Err("the name of the virtual host is too long");
        }
        let options = url::form_urlencoded::parse(query.as_bytes()).into_owned();
        Ok(Self::Rabbit(RabbitUrl {
            brokers: if brokers.is_empty() { vec![Broker::local()] } else { brokers },
            virtual_host,
            options: options.filter(|(_, value)| !value.is_empty()).collect(),
        }))
    }
}

impl Broker {
    /// The broker of a URL that names none.
    fn local() -> Self {
        let guest = || String::from("guest");
        Self { host: "localhost".into(), port: 5672, user: guest(), password: guest().into() }
    }

    /// Parses `USER:PASSWORD@HOST:PORT`, of which only the host is required.
    fn parse(text: &str) -> Result<Self, &'static str> {
        let mut broker = Self::local();
        let (account, address) = text.rsplit_once('@').unwrap_or(("", text));
        let (user, password) = account.split_once(':').unwrap_or((account, ""));
        if !user.is_empty() {
            broker.user = decode(user)?;
        }
        if !password.is_empty() {
            broker.password = decode(password)?.into();
        }
        let address = url::Url::parse(&format!("amqp://{address}")).ok();
        let address = address.filter(|url| url.has_host() && url.fragment().is_none());
        let address = address.ok_or("expected each broker as USER:PASSWORD@HOST:PORT")?;
        broker.host = address.host_str().unwrap_or_default().trim_matches(['[', ']']).into();
        broker.port = address.port().unwrap_or(broker.port);
        Ok(broker)
    }
}

impl fmt::Display for Broker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} port {}", self.host, self.port)
    }
}

fn decode(text: &str) -> Result<String, &'static str> {
    percent_decode_str(text).decode_utf8().map(Into::into).map_err(|_| "it is not UTF-8")
}
