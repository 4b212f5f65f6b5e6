//! The server's options, under Neutron's names so that an existing `neutron.conf` and
//! `ml2_conf.ini` work. `docs/configuration.md` describes each option.

pub mod agent;
mod catalog;
mod clouds;
mod cors;
mod database;
mod designate;
mod dialect;
pub mod environment;
mod files;
mod ini;
mod networks;
pub mod notifications;
pub mod ovirt;
mod ovn;
mod paste;
mod plugins;
pub mod policy;
mod quotas;
mod reader;
mod review;
mod services;
#[cfg(test)]
mod tests;
mod transport_url;
mod typos;
mod values;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use crate::telemetry::LogOptions;
pub use cors::Cors;
pub use database::{Database, MysqlServer, PostgresqlServers, TlsMode};
pub use designate::{Designate, ReverseZones};
pub use dialect::Dialect;
use ini::Location;
pub use networks::Networks;
pub use notifications::Notifications;
pub use ovirt::Ovirt;
use ovirt::{Plugin, ProviderDefaults};
pub use ovn::{Ovn, Servers};
pub use plugins::Plugins;
pub use quotas::{QuotaOption, Registry};
use reader::Reader;
pub use review::Review;
pub use services::{Access, ClientOptions, Keystone, Login, Nova, Service, Tls};
pub use transport_url::Broker;
pub use values::{AuthStrategy, TUNNEL_IDS, VLAN_IDS};

const WELL_KNOWN_METADATA: Ipv4Addr = Ipv4Addr::new(169, 254, 169, 254);
const WELL_KNOWN_METADATA_V6: Ipv6Addr = Ipv6Addr::new(0xfe80, 0, 0, 0, 0, 0, 0xa9fe, 0xa9fe);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}", .0.display())]
    Read(PathBuf, #[source] io::Error),
    #[error("{location}: {problem}")]
    Syntax { location: Location, problem: &'static str },
    #[error("{location}: {option}: {problem}")]
    Value { location: Location, option: String, problem: String },
    #[error("{location}: {problem}")]
    Policy { location: String, problem: String },
    #[error("{0} must be set")]
    Missing(String),
    #[error("{0} must be set; {1}")]
    Mistyped(String, String),
}

#[derive(Clone, Debug)]
pub struct Config {
    pub bind_host: String,
    pub bind_port: u16,
    /// The API listener's TLS files. If they include a CA, clients must present a certificate from
    /// that CA.
    pub listener_tls: Option<Tls>,
    /// The listener's cipher string, for TLS 1.2.
    pub ciphers: Option<String>,
    pub cors: Option<Cors>,
    pub public_endpoint: Option<String>,
    /// Whether to believe a proxy's `Forwarded` and `X-Forwarded-…` headers.
    pub trusts_proxy_headers: bool,
    /// The most items in one page of a list.
    pub max_page_size: Option<usize>,
    /// Whether a list refuses a filter that it does not know, rather than ignoring it.
    pub validates_filters: bool,
    pub rate_limit: Option<RateLimit>,
    pub auth_strategy: AuthStrategy,
    pub policy: policy::PolicyOptions,
    pub token_expiration: Duration,
    pub agent_down_time: Duration,
    pub database: Database,
    pub networks: Networks,
    pub routers: Routers,
    pub plugins: Plugins,
    pub ovn: Ovn,
    /// The addresses of the metadata service, if the cloud has one.
    pub metadata: Option<MetadataAddresses>,
    pub quotas: BTreeMap<&'static str, i64>,
    pub enforces_quotas: bool,
    /// Keystone's options, if `auth_strategy` is `keystone`.
    pub keystone: Option<Keystone>,
    /// oVirt's options, if `auth_strategy` is `ovirt`. The server then stands in for
    /// ovirt-provider-ovn.
    pub ovirt: Option<Ovirt>,
    pub dialect: Dialect,
    /// Nova's options, or `None` if there is no Nova to notify.
    pub nova: Option<Nova>,
    /// Placement's options, or `None` if bandwidth and routed networks are not to be reported.
    pub placement: Option<Service>,
    /// Designate's options, or `None` if no name is published outside OVN.
    pub designate: Option<Designate>,
    /// Ironic's options, or `None` if Ironic is not told of its ports.
    pub ironic: Option<Service>,
    pub notifications: Notifications,
    pub packet_log: PacketLog,
    pub log: LogOptions,
    pub has_metrics: bool,
    pub review: Review,
}

#[derive(Clone, Debug)]
pub struct Routers {
    pub snat_by_default: bool,
    /// Whether SNAT covers every source address, not only the router's own subnets.
    pub indirect_snat: Option<bool>,
    /// Whether a gateway tells the sender of a packet that is too big.
    pub reports_big_packets: bool,
    pub distributed_floating_ips: bool,
    /// Whether floating IPs are translated without connection tracking.
    pub stateless_floating_ips: bool,
    pub mac_binding_age: u32,
    pub default_zones: Vec<String>,
    pub default_route_ecmp: bool,
    pub default_route_bfd: bool,
}

/// How many requests one project may send to one API server.
#[derive(Clone, Copy, Debug)]
pub struct RateLimit {
    pub per_second: NonZeroU32,
    pub burst: NonZeroU32,
}

/// How many packets each rule may log on a host.
#[derive(Clone, Debug)]
pub struct PacketLog {
    pub per_second: u32,
    pub burst: u32,
}

impl Config {
    /// Reads `files` in order, then the `*.conf` of each folder in name order. Later files win.
    pub fn load(files: &[PathBuf], folders: &[PathBuf]) -> Result<Self, Error> {
        files::open(files, folders)?.with_typo_hints(|reader| Self::read(reader, None))
    }

    /// Like [`Self::load`], with `auth_strategy = ovirt` whatever the files say.
    pub fn load_ovirt(files: &[PathBuf], folders: &[PathBuf]) -> Result<Self, Error> {
        files::open(files, folders)?
            .with_typo_hints(|reader| Self::read(reader, Some(AuthStrategy::Ovirt)))
    }

    /// Reads the options from the text of one file, with a placeholder database that is never
    /// opened.
    #[cfg(any(test, fuzzing))]
    pub fn from_text(bytes: impl AsRef<[u8]>) -> Result<Self, Error> {
        files::with_database(bytes.as_ref())?.with_typo_hints(|reader| Self::read(reader, None))
    }

    /// Describes the setting that makes every client an administrator, if such a setting is in
    /// force.
    pub fn no_auth_setting(&self) -> Option<&'static str> {
        match self.ovirt.as_ref().map(|site| &site.plugin) {
            Some(Plugin::NoAuth | Plugin::MagicToken) => {
                Some("[AUTH] auth-plugin checks no password")
            }
            _ => (self.auth_strategy == AuthStrategy::NoAuth).then_some("auth_strategy is noauth"),
        }
    }

    /// Lists the TLS files of the API listener and of every connection that the server makes.
    pub fn tls(&self) -> impl Iterator<Item = &Tls> {
        let ovn = [&self.ovn.northbound].into_iter().chain(&self.ovn.southbound);
        let sso = self.ovirt.as_ref().and_then(|site| match &site.plugin {
            Plugin::Sso(sso, _) => Some(&sso.peer),
            Plugin::NoAuth | Plugin::MagicToken => None,
        });
        let services = self.nova.iter().map(|nova| &nova.service).chain(&self.placement);
        let services =
            services.chain(self.designate.iter().map(|it| &it.service)).chain(&self.ironic);
        let peers = services.map(|it| &it.peer).chain(self.keystone.iter().map(|it| &it.peer));
        let own = self.listener_tls.iter().chain(ovn.flat_map(|servers| &servers.tls));
        let brokers = self.notifications.rabbitmq.iter().flat_map(|rabbitmq| &rabbitmq.tls);
        own.chain(peers.chain(sso).map(|peer| &peer.tls)).chain(brokers)
    }

    /// Lists the certificates that the server presents.
    pub fn certificates(&self) -> BTreeSet<PathBuf> {
        self.tls().filter_map(|files| files.certificate.clone()).collect()
    }

    pub fn scheme(&self) -> &'static str {
        if self.listener_tls.is_some() { "https" } else { "http" }
    }

    fn read(reader: &Reader, forced: Option<AuthStrategy>) -> Result<Self, Error> {
        let (default, store) = (reader.section("DEFAULT"), reader.section("database"));
        let token_expiration = reader.section("token").number("expiration", 1..=31_536_000, 3600);
        let auth_strategy = match forced.or(default.get("auth_strategy")?) {
            Some(strategy) => strategy,
            // Keystone is Neutron's default, so installers leave the option out.
            None if Keystone::is_named(reader)? => AuthStrategy::Keystone,
            None => AuthStrategy::Builtin,
        };
        let is_ovirt = auth_strategy == AuthStrategy::Ovirt;
        let provider = is_ovirt.then(|| ProviderDefaults::read(reader)).transpose()?;
        let database = Database::read(&store)?.or_else(|| is_ovirt.then(ovirt::default_database));
        let database = store.required("connection", database)?;
        let ovirt = is_ovirt.then(|| Ovirt::read(reader, &database)).transpose()?;
        Ok(Self {
            bind_host: default.text("bind_host", if is_ovirt { "::" } else { "0.0.0.0" })?,
            bind_port: default.number(
                "bind_port",
                0..=u16::MAX,
                provider.as_ref().map_or(9696, |it| it.port),
            )?,
            listener_tls: listener_tls(reader)?.or_else(|| provider.as_ref()?.listener_tls.clone()),
            ciphers: reader
                .section("ssl")
                .get("ciphers")?
                .or(ovirt.as_ref().map(|it| it.ciphers.clone())),
            cors: Cors::read(reader)?,
            public_endpoint: default
                .with("public_endpoint", values::http_url)?
                .or(default.with("network_link_prefix", values::http_url)?),
            max_page_size: default.with("pagination_max_limit", values::page_limit)?.flatten(),
            validates_filters: default.flag("filter_validation", true)?,
            trusts_proxy_headers: reader
                .section("oslo_middleware")
                .flag("enable_proxy_headers_parsing", false)?,
            rate_limit: RateLimit::read(reader)?,
            auth_strategy,
            policy: policy::PolicyOptions::read(reader)?,
            token_expiration: Duration::from_secs(token_expiration?),
            agent_down_time: Duration::from_secs(default.number(
                "agent_down_time",
                1..=2_147_483,
                75,
            )?),
            networks: Networks::read(reader)?,
            routers: Routers::read(reader)?,
            plugins: Plugins::read(reader)?,
            ovn: Ovn::read(reader, provider.as_ref())?,
            metadata: reader
                .section("ovn")
                .flag("ovn_metadata_enabled", false)?
                .then_some(MetadataAddresses::read(reader)?),
            quotas: quotas::read(reader, is_ovirt)?,
            enforces_quotas: quotas::are_enforced(reader)?,
            keystone: (auth_strategy == AuthStrategy::Keystone)
                .then(|| Keystone::read(reader))
                .transpose()?,
            nova: Nova::read(reader)?,
            placement: Service::read(&reader.section("placement"))?,
            designate: Designate::read(reader)?,
            ironic: Service::of_ironic(reader)?,
            notifications: Notifications::read(reader)?,
            packet_log: PacketLog::read(reader)?,
            dialect: ovirt.as_ref().map_or(Dialect::NEUTRON, Dialect::of_ovirt),
            ovirt,
            database,
            log: log_options(reader, "nucleon.log")?,
            has_metrics: default.flag("enable_metrics", true)?,
            review: Review::of_server(reader),
        })
    }
}

/// Reads how to log. `file_name` is the log's name if only its folder is set.
fn log_options(reader: &Reader, file_name: &str) -> Result<LogOptions, Error> {
    let default = reader.section("DEFAULT");
    let file = match (default.get::<PathBuf>("log_dir")?, default.get::<PathBuf>("log_file")?) {
        (Some(folder), file) => Some(folder.join(file.unwrap_or(file_name.into()))),
        (None, file) => file,
    };
    Ok(LogOptions {
        is_debug: default.flag("debug", false)?,
        is_json: default.flag("use_json", false)?,
        file,
        keeps_stderr: default.flag("use_stderr", false)?,
    })
}

fn listener_tls(reader: &Reader) -> Result<Option<Tls>, Error> {
    if !reader.section("DEFAULT").flag("use_ssl", false)? {
        return Ok(None);
    }
    let ssl = reader.section("ssl");
    let certificate = Some(ssl.required("cert_file", ssl.get("cert_file")?)?);
    Ok(Some(Tls {
        ca: ssl.get("ca_file")?,
        certificate,
        key: ssl.get("key_file")?,
        insecure: false,
    }))
}

impl Routers {
    fn read(reader: &Reader) -> Result<Self, Error> {
        let (default, ovn) = (reader.section("DEFAULT"), reader.section("ovn"));
        Ok(Self {
            snat_by_default: default.flag("enable_snat_by_default", true)?,
            indirect_snat: ovn.with("ovn_router_indirect_snat", values::flag)?,
            reports_big_packets: ovn.flag("ovn_emit_need_to_frag", true)?,
            distributed_floating_ips: ovn.flag("enable_distributed_floating_ip", false)?,
            stateless_floating_ips: ovn.flag("stateless_nat_enabled", false)?,
            mac_binding_age: ovn.number("mac_binding_age_threshold", 0..=u32::MAX, 300)?,
            default_zones: default.list("default_availability_zones")?.unwrap_or_default(),
            default_route_ecmp: default.flag("enable_default_route_ecmp", false)?,
            default_route_bfd: default.flag("enable_default_route_bfd", false)?,
        })
    }
}

impl RateLimit {
    fn read(reader: &Reader) -> Result<Option<Self>, Error> {
        let section = reader.section("rate_limit");
        let per_second =
            NonZeroU32::new(section.number("requests_per_second", 0..=1_000_000, 0)?);
        let burst = NonZeroU32::new(section.number("burst", 1..=1_000_000, 100)?);
        Ok(per_second.zip(burst).map(|(per_second, burst)| Self { per_second, burst }))
    }
}

impl PacketLog {
    fn read(reader: &Reader) -> Result<Self, Error> {
        let section = reader.section("network_log");
        Ok(Self {
            per_second: section.number("rate_limit", 100..=u32::MAX, 100)?,
            burst: section.number("burst_limit", 25..=u32::MAX, 25)?,
        })
    }
}

/// The addresses at which guests reach the metadata service.
#[derive(Clone, Copy, Debug)]
pub struct MetadataAddresses {
    pub v4: Ipv4Addr,
    pub v6: Ipv6Addr,
}

impl MetadataAddresses {
    fn read(reader: &Reader) -> Result<Self, Error> {
        let section = reader.section("metadata");
        Ok(Self {
            v4: section.get("address")?.unwrap_or(WELL_KNOWN_METADATA),
            v6: section.get("address6")?.unwrap_or(WELL_KNOWN_METADATA_V6),
        })
    }
}
