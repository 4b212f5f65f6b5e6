//! The server's options, under Neutron's names so that an existing `neutron.conf` and
//! `ml2_conf.ini` work. `docs/configuration.md` describes each option.

pub mod agent;
mod catalog;
mod database;
mod dialect;
pub mod environment;
mod files;
mod ini;
pub mod ovirt;
mod quotas;
mod reader;
mod services;
#[cfg(test)]
mod tests;
mod unknown;
mod values;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::path::PathBuf;
use std::time::Duration;

use crate::telemetry::LogOptions;
use crate::types::{Mac, Remote};
pub use database::{Database, MysqlServer, PostgresqlServers, TlsMode};
pub use dialect::Dialect;
use ini::Location;
pub use ovirt::Ovirt;
use ovirt::{Plugin, ProviderDefaults};
pub use quotas::{QuotaOption, Registry};
use reader::{Reader, Section};
pub use services::{Access, ClientOptions, Keystone, Login, Nova, Service, Tls};
pub use unknown::UnknownOptions;
pub use values::{AuthStrategy, TUNNEL_IDS, VLAN_IDS};
use values::{TunnelRange, VlanRange};

/// Neutron's default `dns_domain`, which turns the internal DNS off.
const NO_DOMAIN: &str = "openstacklocal";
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
    pub public_endpoint: Option<String>,
    /// Whether to believe a proxy's `Forwarded` and `X-Forwarded-…` headers.
    pub trusts_proxy_headers: bool,
    pub auth_strategy: AuthStrategy,
    pub token_expiration: Duration,
    pub agent_down_time: Duration,
    pub database: Database,
    pub networks: Networks,
    pub routers: Routers,
    pub ovn: Ovn,
    /// The addresses of the metadata service, if the cloud has one.
    pub metadata: Option<MetadataAddresses>,
    pub quotas: BTreeMap<&'static str, i64>,
    /// Keystone's options, if `auth_strategy` is `keystone`.
    pub keystone: Option<Keystone>,
    /// oVirt's options, if `auth_strategy` is `ovirt`. The server then stands in for
    /// ovirt-provider-ovn.
    pub ovirt: Option<Ovirt>,
    pub dialect: Dialect,
    /// Nova's options, or `None` if there is no Nova to notify.
    pub nova: Option<Nova>,
    /// Placement's options, or `None` if routed networks are not to be reported for scheduling.
    pub placement: Option<Service>,
    pub packet_log: PacketLog,
    pub log: LogOptions,
    pub has_metrics: bool,
    pub unknown: UnknownOptions,
}

#[derive(Clone, Debug)]
pub struct Networks {
    pub base_mac: Mac,
    pub dns_domain: Option<String>,
    pub physical_mtu: u32,
    pub tunnel_mtu: u32,
    pub flat_networks: Vec<String>,
    pub vlan_ranges: Vec<VlanRange>,
    pub tunnel_ranges: Vec<TunnelRange>,
    pub max_dns_nameservers: usize,
    pub max_host_routes: usize,
    pub max_address_pairs: usize,
}

#[derive(Clone, Debug)]
pub struct Ovn {
    pub northbound: Servers,
    /// The servers of the Southbound database. Only an oVirt site may have none.
    pub southbound: Option<Servers>,
    pub dns_servers: Vec<IpAddr>,
    pub lease_time: u32,
    /// Whether OVN answers ARP and neighbour solicitations for a port that is down.
    pub answers_for_down_ports: bool,
    /// The seconds for which a provider network's switch remembers a learnt MAC. 0 means for ever.
    pub fdb_age: u32,
    pub create_tap: bool,
    pub activate_by_rarp: bool,
    pub vhost_socket_dir: String,
}

/// The servers of one of OVN's databases.
#[derive(Clone, Debug)]
pub struct Servers {
    pub remotes: Vec<Remote>,
    /// The TLS files, if any remote is `ssl:`.
    pub tls: Option<Tls>,
    /// The name that the servers' certificates must be issued to. With no name, any certificate
    /// from the CA is accepted.
    pub name: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Routers {
    pub snat_by_default: bool,
    /// Whether SNAT covers every source address, not only the router's own subnets.
    pub indirect_snat: bool,
    pub distributed_floating_ips: bool,
    pub mac_binding_age: u32,
    pub default_zones: Vec<String>,
    pub default_route_ecmp: bool,
    pub default_route_bfd: bool,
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
        let peers = services.map(|it| &it.peer).chain(self.keystone.iter().map(|it| &it.peer));
        let own = self.listener_tls.iter().chain(ovn.flat_map(|servers| &servers.tls));
        own.chain(peers.chain(sso).map(|peer| &peer.tls))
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
            public_endpoint: default.with("public_endpoint", values::http_url)?,
            trusts_proxy_headers: reader
                .section("oslo_middleware")
                .flag("enable_proxy_headers_parsing", false)?,
            auth_strategy,
            token_expiration: Duration::from_secs(token_expiration?),
            agent_down_time: Duration::from_secs(default.number(
                "agent_down_time",
                1..=2_147_483,
                75,
            )?),
            networks: Networks::read(reader)?,
            routers: Routers::read(reader)?,
            ovn: Ovn::read(reader, provider.as_ref())?,
            metadata: reader
                .section("ovn")
                .flag("ovn_metadata_enabled", false)?
                .then_some(MetadataAddresses::read(reader)?),
            quotas: quotas::read(reader, is_ovirt)?,
            keystone: (auth_strategy == AuthStrategy::Keystone)
                .then(|| Keystone::read(reader))
                .transpose()?,
            nova: Nova::read(reader)?,
            placement: Service::read(&reader.section("placement"))?,
            packet_log: PacketLog::read(reader)?,
            dialect: ovirt.as_ref().map_or(Dialect::NEUTRON, Dialect::of_ovirt),
            ovirt,
            database,
            log: log_options(reader)?,
            has_metrics: default.flag("enable_metrics", true)?,
            unknown: UnknownOptions::find(reader),
        })
    }
}

impl Networks {
    fn read(reader: &Reader) -> Result<Self, Error> {
        let (default, ml2) = (reader.section("DEFAULT"), reader.section("ml2"));
        let (flat, vlan) = (reader.section("ml2_type_flat"), reader.section("ml2_type_vlan"));
        let geneve = reader.section("ml2_type_geneve");
        let physical_mtu = default.number("global_physnet_mtu", 576..=65_535, 1500)?;
        let path_mtu = match ml2.number("path_mtu", 0..=65_535, 0)? {
            0 => physical_mtu,
            path_mtu => physical_mtu.min(path_mtu),
        };
        let ip_header = ml2.with("overlay_ip_version", |version| match version {
            "4" => Ok(20),
            "6" => Ok(40),
            _ => Err("expected 4 or 6"),
        })?;
        let overhead = ip_header.unwrap_or(20) + geneve.number("max_header_size", 38..=500, 38)?;
        let tunnel_ranges = geneve.list("vni_ranges")?.filter(|ranges| !ranges.is_empty());
        let dns_domain = default.with("dns_domain", values::domain)?;
        Ok(Self {
            base_mac: default.get("base_mac")?.unwrap_or(Mac([0xfa, 0x16, 0x3e, 0, 0, 0])),
            dns_domain: dns_domain.filter(|name| name.trim_end_matches('.') != NO_DOMAIN),
            physical_mtu,
            tunnel_mtu: path_mtu.saturating_sub(overhead),
            flat_networks: flat.list("flat_networks")?.unwrap_or_else(|| vec!["*".into()]),
            vlan_ranges: vlan.list("network_vlan_ranges")?.unwrap_or_default(),
            tunnel_ranges: tunnel_ranges.unwrap_or_else(|| vec![TunnelRange(TUNNEL_IDS)]),
            max_dns_nameservers: default.number("max_dns_nameservers", 0..=1000, 5)?,
            max_host_routes: default.number("max_subnet_host_routes", 0..=1000, 20)?,
            max_address_pairs: default.number("max_allowed_address_pair", 0..=1000, 10)?,
        })
    }

    /// The domain of ports' DNS names in the API, with no trailing dot.
    pub fn api_domain(&self) -> &str {
        self.dns_domain.as_deref().unwrap_or(NO_DOMAIN).trim_end_matches('.')
    }
}

impl Ovn {
    fn read(reader: &Reader, provider: Option<&ProviderDefaults>) -> Result<Self, Error> {
        let ovn = reader.section("ovn");
        let local = |port| vec![Remote::Tcp(format!("127.0.0.1:{port}"))];
        let remotes = |option| Ok(ovn.list(option)?.filter(|remotes| !remotes.is_empty()));
        let named = provider.map(|it| it.northbound.clone()).filter(|remotes| !remotes.is_empty());
        let northbound = remotes("ovn_nb_connection")?.or(named).unwrap_or_else(|| local(6641));
        let southbound =
            remotes("ovn_sb_connection")?.or_else(|| provider.is_none().then(|| local(6642)));
        let tls = provider.map(|it| it.ovn_tls.clone()).unwrap_or_default();
        let vhost_socket_dir = ovn.get("vhost_sock_dir")?;
        Ok(Self {
            northbound: Servers::read(&ovn, "nb", northbound, &tls)?,
            southbound: southbound
                .map(|remotes| Servers::read(&ovn, "sb", remotes, &tls))
                .transpose()?,
            dns_servers: ovn.list("dns_servers")?.unwrap_or_default(),
            lease_time: ovn.number(
                "dhcp_default_lease_time",
                1..=u32::MAX,
                provider.map_or(43_200, |it| it.lease_time),
            )?,
            activate_by_rarp: match ovn.list::<String>("live_migration_activation_strategy")? {
                Some(named) => named.iter().any(|name| name.eq_ignore_ascii_case("rarp")),
                None => true,
            },
            answers_for_down_ports: reader
                .section("ovn_nb_global")
                .flag("ignore_lsp_down", false)?,
            fdb_age: ovn.number("fdb_age_threshold", 0..=u32::MAX, 300)?,
            create_tap: ovn.flag("ovs_create_tap", false)?,
            vhost_socket_dir: vhost_socket_dir.unwrap_or_else(|| "/var/run/openvswitch".into()),
        })
    }
}

impl Servers {
    fn read(
        ovn: &Section<'_>,
        database: &str,
        remotes: Vec<Remote>,
        default: &Tls,
    ) -> Result<Self, Error> {
        let option = |name| format!("ovn_{database}_{name}");

        let is_secured = remotes.iter().any(|remote| matches!(remote, Remote::Ssl(_)));
        let file =
            |name, default: &Option<PathBuf>| match ovn.get(&option(name))?.or(default.clone()) {
                path if is_secured => ovn.required(&option(name), path).map(Some),
                _ => Ok(None),
            };
        let tls = Tls {
            ca: file("ca_cert", &default.ca)?,
            certificate: file("certificate", &default.certificate)?,
            key: file("private_key", &default.key)?,
            insecure: false,
        };
        Ok(Self { remotes, tls: is_secured.then_some(tls), name: ovn.get(&option("server_name"))? })
    }
}

fn log_options(reader: &Reader) -> Result<LogOptions, Error> {
    let default = reader.section("DEFAULT");
    Ok(LogOptions {
        is_debug: default.flag("debug", false)?,
        is_json: default.flag("use_json", false)?,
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
            indirect_snat: ovn.flag("ovn_router_indirect_snat", true)?,
            distributed_floating_ips: ovn.flag("enable_distributed_floating_ip", false)?,
            mac_binding_age: ovn.number("mac_binding_age_threshold", 0..=u32::MAX, 300)?,
            default_zones: default.list("default_availability_zones")?.unwrap_or_default(),
            default_route_ecmp: default.flag("enable_default_route_ecmp", false)?,
            default_route_bfd: default.flag("enable_default_route_bfd", false)?,
        })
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
