//! Where notifications go: the options that oslo.messaging reads under Neutron.

use std::path::Path;
use std::str::FromStr;

use itertools::Itertools;
use strum::EnumString;

use super::reader::Reader;
use super::review::Unsupported;
use super::transport_url::{Broker, RabbitUrl, Transport};
use super::{Error, Tls, ini, values};

const SECTION: &str = "oslo_messaging_notifications";
const RABBIT_SECTION: &str = "oslo_messaging_rabbit";
/// The driver `test` keeps its notifications inside the process, so it is the same as `noop`.
const DRIVERS: [&str; 5] = ["messaging", "messagingv2", "log", "noop", "test"];
/// AMQP allows 255 bytes in the name of an exchange or a queue, and a queue's name is its topic
/// followed by `.info`.
const MAX_NAME_BYTES: usize = 250;

#[derive(Clone, Debug)]
pub struct Notifications {
    /// This server's name in each notification's `publisher_id`.
    pub host: String,
    /// Whether the driver `log` is on.
    pub is_logged: bool,
    /// RabbitMQ's options, if the driver `messaging` or `messagingv2` is on.
    pub rabbitmq: Option<RabbitMq>,
    /// The most notifications that may wait in the outbox for one destination.
    pub max_backlog: i64,
}

#[derive(Clone, Debug)]
pub struct RabbitMq {
    /// The nodes of one cluster, of which one at a time is used.
    pub brokers: Vec<Broker>,
    pub virtual_host: String,
    pub exchange: String,
    /// Each topic's routing key, such as `notifications.info`, which also names the topic's queue.
    pub routing_keys: Vec<String>,
    pub formats: Vec<MessageFormat>,
    pub tls: Option<Tls>,
    pub login_method: LoginMethod,
    /// The seconds of silence after which a connection is dead. 0 turns heartbeats off.
    pub heartbeat_timeout: u16,
    pub is_durable: bool,
    pub is_auto_deleted: bool,
    pub queue_type: QueueType,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MessageFormat {
    /// The format of the driver `messaging`.
    Bare,
    /// The format of the driver `messagingv2`.
    Enveloped,
}

#[derive(Clone, Copy, Debug, PartialEq, EnumString)]
#[strum(serialize_all = "SCREAMING-KEBAB-CASE", ascii_case_insensitive)]
pub enum LoginMethod {
    Plain,
    Amqplain,
    External,
    RabbitCrDemo,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum QueueType {
    Classic,
    Mirrored,
    /// A limit of 0 is left to the broker.
    Quorum {
        delivery_limit: u32,
        max_memory_length: u32,
        max_memory_bytes: u32,
    },
}

impl Notifications {
    pub(super) fn read(reader: &Reader) -> Result<Self, Error> {
        let drivers = drivers(reader)?;
        let formats = Vec::from_iter(drivers.iter().filter_map(|it| MessageFormat::of_driver(it)));
        let is_logged = drivers.iter().any(|driver| driver == "log");
        let rabbitmq = match (!formats.is_empty()).then(|| transport(reader)).transpose()? {
            Some(Transport::Rabbit(url)) => Some(RabbitMq::read(reader, url, formats)?),
            _ => None,
        };
        let hostname = rustix::system::uname().nodename().to_string_lossy().into_owned();
        // With no driver, a bound of 0 discards the notifications that earlier settings have left.
        let least = i64::from(is_logged || rabbitmq.is_some());
        Ok(Self {
            host: reader.section("DEFAULT").text("host", &hostname)?,
            is_logged,
            rabbitmq,
            max_backlog: reader.section(SECTION).number(
                "max_backlog",
                least..=10_000_000,
                100_000,
            )?,
        })
    }

    pub fn is_on(&self) -> bool {
        self.is_logged || self.rabbitmq.is_some()
    }

    /// The backlog above which the operator is warned: a tenth of the bound.
    pub fn alarming_backlog(&self) -> i64 {
        self.max_backlog / 10
    }
}

impl MessageFormat {
    fn of_driver(driver: &str) -> Option<Self> {
        match driver {
            "messaging" => Some(Self::Bare),
            "messagingv2" => Some(Self::Enveloped),
            _ => None,
        }
    }
}

impl RabbitMq {
    fn read(reader: &Reader, url: RabbitUrl, formats: Vec<MessageFormat>) -> Result<Self, Error> {
        let lines = url.options.iter().map(|(option, value)| format!("\n{option} = {value}"));
        let text = format!("[{RABBIT_SECTION}]{}", String::from_iter(lines));
        let query = Reader::new(ini::parse(Path::new("the query of transport_url"), &text)?);
        let (in_url, in_files) = (query.section(RABBIT_SECTION), reader.section(RABBIT_SECTION));
        let section = |option| if query.has(RABBIT_SECTION, option) { &in_url } else { &in_files };
        let flag = |option| section(option).flag(option, false);
        let limit = |option| section(option).number(option, 0..=u32::MAX, 0);
        let file = |option| section(option).get(option);

        let quorum = QueueType::Quorum {
            delivery_limit: limit("rabbit_quorum_delivery_limit")?,
            max_memory_length: limit("rabbit_quorum_max_memory_length")?,
            max_memory_bytes: limit("rabbit_quorum_max_memory_bytes")?,
        };
        let is_quorum = flag("rabbit_quorum_queue")?;
        let mirrored = section("rabbit_ha_queues").with("rabbit_ha_queues", |text| {
            match (values::flag(text)?, is_quorum) {
                (true, true) => Err("it cannot be true together with rabbit_quorum_queue"),
                (is_mirrored, _) => Ok(is_mirrored.then_some(QueueType::Mirrored)),
            }
        })?;
        let queue_type = is_quorum.then_some(quorum).or(mirrored.flatten());
        let tls = Tls {
            ca: file("ssl_ca_file")?,
            certificate: file("ssl_cert_file")?,
            key: file("ssl_key_file")?,
            insecure: false,
        };
        let login_method = section("rabbit_login_method").with("rabbit_login_method", |text| {
            text.parse().map_err(|_| "expected PLAIN, AMQPLAIN, EXTERNAL or RABBIT-CR-DEMO")
        })?;
        let heartbeat = "heartbeat_timeout_threshold";
        let exchange = reader.section("DEFAULT").get::<Name>("control_exchange")?;
        let topics = reader.section(SECTION).list::<Name>("topics")?;
        let topics = topics.unwrap_or_else(|| vec![Name("notifications".into())]);
        Ok(Self {
            brokers: url.brokers,
            virtual_host: url.virtual_host,
            exchange: exchange.map_or_else(|| "neutron".into(), |name| name.0),
            routing_keys: topics.iter().map(|topic| format!("{}.info", topic.0)).collect(),
            formats,
            tls: flag("ssl")?.then_some(tls),
            login_method: login_method.unwrap_or(LoginMethod::Amqplain),
            heartbeat_timeout: section(heartbeat).number(heartbeat, 0..=u16::MAX, 60)?,
            is_durable: flag("amqp_durable_queues")? || is_quorum,
            is_auto_deleted: flag("amqp_auto_delete")?,
            queue_type: queue_type.unwrap_or(QueueType::Classic),
        })
    }
}

/// Lists the drivers and the transport that ask for notifications which nucleon cannot send.
pub(super) fn review(reader: &Reader) -> Vec<Unsupported> {
    let drivers = drivers(reader).unwrap_or_default();
    let unknown = drivers.iter().filter(|driver| !DRIVERS.contains(&driver.as_str()));
    let mut problems = Vec::from_iter(unknown.map(|driver| ("driver", format!("= {driver:.200}"))));
    if drivers.iter().any(|driver| MessageFormat::of_driver(driver).is_some())
        && let Ok(Transport::Other(scheme)) = transport(reader)
    {
        problems.push(("transport_url", format!("with {scheme:.200}://")));
    }
    let describe = |(option, value): (&str, String)| Unsupported {
        option: option.into(),
        problem: format!("[{SECTION}] {option} {value} is not supported"),
        effect: "It gets no notifications, which go only to RabbitMQ and to the log.",
    };
    problems.into_iter().map(describe).collect()
}

fn drivers(reader: &Reader) -> Result<Vec<String>, Error> {
    let named = reader.section(SECTION).repeated::<String>("driver")?.unwrap_or_default();
    Ok(named.iter().map(|name| name.to_lowercase()).unique().collect())
}

/// Reads the notifications' own transport, or else the transport that Neutron had for RPC.
fn transport(reader: &Reader) -> Result<Transport, Error> {
    let read = |section| reader.section(section).with("transport_url", Transport::parse);
    match read(SECTION)? {
        Some(own) => Ok(own),
        None => Ok(read("DEFAULT")?.unwrap_or_default()),
    }
}

/// The name of an exchange or of a topic.
struct Name(String);

impl FromStr for Name {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.len() <= MAX_NAME_BYTES && !text.contains(char::is_control) {
            true => Ok(Self(text.into())),
            false => Err(format!("expected a name of at most {MAX_NAME_BYTES} bytes, on one line")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;

    fn read(text: &str) -> Result<Notifications, String> {
        let text = format!("[{SECTION}]\n{text}");
        Config::from_text(text).map(|it| it.notifications).map_err(|error| error.to_string())
    }

    fn unsupported(text: &str) -> String {
        let review = Config::from_text(format!("[{SECTION}]\n{text}")).unwrap().review;
        review.unsupported.iter().map(|it| &it.problem).join("\n")
    }

    fn rabbitmq(text: &str) -> RabbitMq {
        read(&format!("driver = messagingv2\n{text}")).unwrap().rabbitmq.unwrap()
    }

    #[test]
    fn each_line_adds_a_driver() {
        let text = "driver = messagingv2\r\ndriver=Log\ndriver =\ndriver = messagingv2\n\
                    driver = routing\ndriver = messaging\ndriver = noop";
        let read = read(text).unwrap();
        assert!(read.is_logged);
        assert_eq!(read.rabbitmq.unwrap().formats, [MessageFormat::Enveloped, MessageFormat::Bare]);
        assert_eq!(unsupported(text), format!("[{SECTION}] driver = routing is not supported"));
    }

    #[test]
    fn only_a_driver_that_needs_the_transport_reads_it() {
        assert!(!read("driver = noop\n[DEFAULT]\ntransport_url = $nonsense").unwrap().is_on());
        let fake = "driver = messagingv2\ntransport_url = fake:/";
        assert!(!read(fake).unwrap().is_on() && unsupported(fake).is_empty());
        let kafka = "driver = messagingv2\ntransport_url = kafka://u:secret@k:9092";
        assert!(!read(kafka).unwrap().is_on());
        let problem = format!("[{SECTION}] transport_url with kafka:// is not supported");
        assert_eq!(unsupported(kafka), problem);
    }

    #[test]
    fn a_url_has_brokers_and_a_virtual_host() {
        let describe = |text: &str| {
            let RabbitMq { brokers, virtual_host, .. } = rabbitmq(text);
            let broker = |it: &Broker| format!("{} {} {it}", it.user, it.password.expose());
            format!("{} in {virtual_host}", brokers.iter().map(broker).join(", "))
        };
        for (url, expected) in [
            ("rabbit://", "guest guest localhost port 5672 in /"),
            ("rabbit://u:p@one/", "u p one port 5672 in /"),
            ("rabbit://u:p@one:1,v:q@[::1]:2//", "u p one port 1, v q ::1 port 2 in /"),
            ("rabbit://u:a@b%2F:c@one//neutron", "u a@b/:c one port 5672 in /neutron"),
            ("rabbit://u:p@one/open%20stack?ssl=0", "u p one port 5672 in open stack"),
        ] {
            assert_eq!(describe(&format!("[DEFAULT]\ntransport_url = {url}")), expected);
        }
        let both = "transport_url = rabbit://u:p@own\n[DEFAULT]\ntransport_url = rabbit://u:p@rpc";
        assert_eq!(describe(both), "u p own port 5672 in /");
    }

    #[test]
    fn the_query_of_the_url_overrides_the_section() {
        let read = rabbitmq(
            "transport_url = rabbit://u:p@one/?ssl=1&ssl_ca_file=&rabbit_quorum_queue=true\n\
             [oslo_messaging_rabbit]\nssl = false\nssl_ca_file = /ca.pem",
        );
        assert_eq!(read.tls.unwrap().ca, Some("/ca.pem".into()));
        assert!(read.is_durable && matches!(read.queue_type, QueueType::Quorum { .. }));
    }

    #[test]
    fn a_bad_value_is_refused_by_name_and_shows_no_password() {
        let rabbit = "[oslo_messaging_rabbit]";
        for (text, option) in [
            ("transport_url = u:secret@one".into(), "transport_url"),
            ("transport_url = rabbit://u:secret@one:http/".into(), "transport_url"),
            ("transport_url = rabbit://u:1/secret@one/".into(), "transport_url"),
            ("transport_url = rabbit://u:secret@one/?ssl=perhaps".into(), "ssl"),
            (format!("topics = {}", "t".repeat(251)), "topics"),
            ("max_backlog = 0".into(), "max_backlog"),
            (format!("{rabbit}\nrabbit_login_method = KERBEROS"), "rabbit_login_method"),
            (
                format!("{rabbit}\nrabbit_ha_queues = 1\nrabbit_quorum_queue = 1"),
                "rabbit_ha_queues",
            ),
        ] {
            let error = read(&format!("driver = messaging\n{text}")).unwrap_err();
            assert!(
                error.contains(&format!("] {option}: ")) && !error.contains("secret"),
                "{error}"
            );
        }
    }
}
