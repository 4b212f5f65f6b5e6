//! The options of `nucleon agent`, under the names of Neutron's agents.

use std::collections::BTreeMap;
use std::env;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

use super::reader::Reader;
use super::review::Unsupported;
use super::values::{self, http_url};
use super::{ClientOptions, Error, MetadataAddresses, Review, Servers, Tls, files, log_options};
use crate::telemetry::LogOptions;
use crate::types::{Remote, Secret};

/// The extensions of Neutron's OVN agent that this agent lacks. A file that names one still works.
const NEUTRONS_EXTENSIONS: &[&str] = &["noop", "ovn-evpn", "qos_hwol", "segment_bridge"];

#[derive(Debug)]
pub struct Agent {
    /// The enabled extensions, each with the options of the section that is named after it.
    pub extensions: BTreeMap<&'static str, BTreeMap<String, String>>,
    pub state_path: PathBuf,
    pub switch: Servers,
    /// The folder that holds the bridges' OpenFlow sockets.
    pub ovs_run_dir: PathBuf,
    pub northbound: Servers,
    pub southbound: Servers,
    pub metadata: Metadata,
    pub metering: SocketAddr,
    pub log: LogOptions,
    pub review: Review,
}

#[derive(Debug)]
pub struct Metadata {
    pub addresses: MetadataAddresses,
    /// The URL of Nova's metadata service, with no trailing slash.
    pub url: String,
    pub peer: ClientOptions,
    pub secret: Secret,
    /// Rate limits, each as the number of requests that a guest may make and the length of the
    /// window.
    pub rates: Vec<(u32, Duration)>,
}

/// Returns the folder in which Open vSwitch's own programs look for their sockets.
pub fn ovs_run_dir() -> PathBuf {
    env::var_os("OVS_RUNDIR").map_or("/var/run/openvswitch".into(), PathBuf::from)
}

impl Agent {
    pub fn load(
        files: &[PathBuf],
        folders: &[PathBuf],
        known: &[&'static str],
    ) -> Result<Self, Error> {
        files::open(files, folders)?.with_typo_hints(|reader| Self::read(reader, known))
    }

    pub(super) fn read(reader: &Reader, known: &[&'static str]) -> Result<Self, Error> {
        let (ovn, metering) = (reader.section("ovn"), reader.section("metering"));
        let servers = |database, port| {
            let remotes = ovn
                .list(&format!("ovn_{database}_connection"))?
                .filter(|remotes| !remotes.is_empty());
            let remotes = remotes.unwrap_or_else(|| vec![Remote::Tcp(format!("127.0.0.1:{port}"))]);
            Servers::read(&ovn, database, remotes, &Tls::default())
        };
        let switch = switch(reader)?;
        let host = metering.get("bind_host")?.unwrap_or(IpAddr::V4(Ipv4Addr::LOCALHOST));
        Ok(Self {
            extensions: extensions(reader, known)?
                .into_iter()
                .map(|name| Ok((name, reader.options(name)?)))
                .collect::<Result<_, Error>>()?,
            state_path: reader.section("DEFAULT").text("state_path", "/var/lib/nucleon")?.into(),
            ovs_run_dir: match &switch.remotes[..] {
                [Remote::Unix(socket)] => socket.with_file_name(""),
                _ => ovs_run_dir(),
            },
            switch,
            northbound: servers("nb", 6641)?,
            southbound: servers("sb", 6642)?,
            metadata: Metadata::read(reader)?,
            metering: SocketAddr::new(host, metering.number("bind_port", 0..=u16::MAX, 9697)?),
            log: log_options(reader, "nucleon-agent.log")?,
            review: Review::new(reader, missing_extensions(reader, known)?),
        })
    }
}

/// Reads how to reach the host's Open vSwitch database.
fn switch(reader: &Reader) -> Result<Servers, Error> {
    let ovs = reader.section("ovs");
    let remote = ovs.get("ovsdb_connection")?;
    let remote = remote.unwrap_or_else(|| Remote::Unix(ovs_run_dir().join("db.sock")));
    let is_secured = matches!(remote, Remote::Ssl(_));
    let file = |option| match ovs.get(option)? {
        path if is_secured => ovs.required(option, path).map(Some),
        _ => Ok(None),
    };
    let tls = Tls {
        ca: file("ssl_ca_cert_file")?,
        certificate: file("ssl_cert_file")?,
        key: file("ssl_key_file")?,
        insecure: false,
    };
    Ok(Servers { remotes: vec![remote], tls: is_secured.then_some(tls), name: None })
}

fn extensions(reader: &Reader, known: &[&'static str]) -> Result<Vec<&'static str>, Error> {
    let section = reader.section("agent");
    let find = |name: &str| {
        let found = known.iter().copied().find(|known| known.eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            format!("there is no extension {name:?}; there are {}", known.join(", "))
        })
    };
    let chosen = section.with("extensions", |text| {
        let is_neutrons =
            |name: &str| NEUTRONS_EXTENSIONS.iter().any(|it| it.eq_ignore_ascii_case(name));
        values::items(text)
            .filter(|name| find(name).is_ok() || !is_neutrons(name))
            .map(find)
            .collect()
    })?;
    let is_set = section.list::<String>("extensions")?.is_some();
    Ok(chosen.unwrap_or_else(|| if is_set { Vec::new() } else { vec!["metadata"] }))
}

/// Reports each extension of Neutron's that the files ask for, and that this agent lacks.
fn missing_extensions(reader: &Reader, known: &[&str]) -> Result<Vec<Unsupported>, Error> {
    let named: Vec<String> = reader.section("agent").list("extensions")?.unwrap_or_default();
    let names = named.iter().map(|name| name.to_lowercase());
    let missing = names
        .filter(|name| name != "noop" && !known.iter().any(|it| it.eq_ignore_ascii_case(name)));
    let report = |name| Unsupported {
        option: "extensions".into(),
        problem: format!("[agent] extensions = {name} is not supported"),
        effect: "For that extension, keep Neutron's OVN agent on the host, without `metadata`.",
    };
    Ok(missing.map(report).collect())
}

impl Metadata {
    fn read(reader: &Reader) -> Result<Self, Error> {
        let default = reader.section("DEFAULT");
        let scheme = default.with("nova_metadata_protocol", |text| {
            ["http", "https"]
                .into_iter()
                .find(|known| known.eq_ignore_ascii_case(text))
                .ok_or("expected http or https")
        })?;
        let port = default.number("nova_metadata_port", 1..=u16::MAX, 8775)?;
        let url = |host: &str| match host.trim_matches(['[', ']']) {
            host if host.contains(':') => format!("{}://[{host}]:{port}", scheme.unwrap_or("http")),
            host => format!("{}://{host}:{port}", scheme.unwrap_or("http")),
        };
        let named = default.with("nova_metadata_host", |host| {
            http_url(&url(host)).map_err(|_| "expected a host name or an IP address")
        })?;
        let tls = Tls {
            ca: default.get("auth_ca_cert")?,
            certificate: default.get("nova_client_cert")?,
            key: default.get("nova_client_priv_key")?,
            insecure: default.flag("nova_metadata_insecure", false)?,
        };
        Ok(Self {
            addresses: MetadataAddresses::read(reader)?,
            url: named.unwrap_or_else(|| url("127.0.0.1")),
            peer: ClientOptions {
                tls,
                timeout: Duration::from_secs(60),
                ..ClientOptions::default()
            },
            secret: default.secret("metadata_proxy_shared_secret").unwrap_or_default(),
            rates: rates(reader)?,
        })
    }
}

fn rates(reader: &Reader) -> Result<Vec<(u32, Duration)>, Error> {
    let section = reader.section("metadata_rate_limiting");
    // Neutron's limit is off by default, and too low for cloud-init. Neutron's default rate applies
    // only if a file explicitly turns the limit on.
    let default_limit = if section.flag("rate_limit_enabled", false)? { 10 } else { 500 };
    let rate = |kind| {
        let count =
            section.number(&format!("{kind}_query_rate_limit"), 1..=u32::MAX, default_limit)?;
        let seconds = section.number(&format!("{kind}_window_duration"), 1..=86_400, 10)?;
        Ok((count, Duration::from_secs(seconds)))
    };
    let rates = ["base", "burst"].into_iter().map(rate).collect::<Result<_, Error>>()?;
    Ok(if section.flag("rate_limit_enabled", true)? { rates } else { Vec::new() })
}
