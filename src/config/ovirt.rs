//! The sections of ovirt-provider-ovn's files. The defaults are those of that provider's main file,
//! which is removed with its package.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::ini::Entry;
use super::reader::Reader;
use super::values::http_url;
use super::{ClientOptions, Database, Error, Tls};
use crate::types::{Mac, Remote, Secret};

pub const MAIN_FILE: &str = "/etc/ovirt-provider-ovn/ovirt-provider-ovn.conf";
pub const FOLDER: &str = "/etc/ovirt-provider-ovn/conf.d";
/// The default folder for the store. `engine-backup` saves this folder.
const STATE: &str = "/var/lib/openvswitch";
const PKI: &str = "/etc/pki/ovirt-engine";
const FIRST_ID: &str = "00000000000000000000000000000001";
const SECOND_ID: &str = "00000000000000000000000000000002";
const CIPHERS: &str = "kECDHE+FIPS:kDHE+FIPS:kRSA+FIPS:!eNULL:!aNULL:-3DES";
const NETWORK_ADMIN_ROLE: &str = "def00005-0000-0000-0000-def000000005";
const GROUP_NAME: &str =
    "AAA_AUTHZ_GROUP_NAME;java.lang.String;0eebe54f-b429-44f3-aa80-4704cbb16835";

#[derive(Clone, Debug)]
pub struct Ovirt {
    pub identity_port: u16,
    pub catalog: Catalog,
    pub plugin: Plugin,
    /// The token lifetime that is reported to clients. The server does not enforce it.
    pub token_lifetime: Option<Duration>,
    pub ciphers: String,
    /// Whether the engine is told the host of each port.
    pub reports_hosts: bool,
    pub port_security_by_default: bool,
    pub default_mtu: u32,
    pub max_mtu: u32,
    pub dhcp_gives_mtu: bool,
    pub dhcp_server_mac: Mac,
    pub default_ipv6_mode: &'static str,
    /// The folder in which the Northbound database is saved before it is adopted.
    pub backup_folder: PathBuf,
    /// Whether the files keep ovirt-provider-ovn from starting.
    pub has_provider_guard: bool,
}

/// The host, region, ids and tenant that the identity service reports.
#[derive(Clone, Debug)]
pub struct Catalog {
    pub host: String,
    pub region: String,
    pub network_id: String,
    pub identity_id: String,
    pub compute_port: u16,
    pub tenant_id: String,
    pub tenant_name: String,
    pub tenant_description: String,
}

/// The auth plugin, which decides who may use the API.
#[derive(Clone, Debug)]
pub enum Plugin {
    NoAuth,
    MagicToken,
    Sso(Box<Sso>, Authorization),
}

/// What a user of the engine must have in order to be authorized.
#[derive(Clone, Debug)]
pub enum Authorization {
    UserName(String),
    Group { attribute: String, value: String },
    Role(String),
}

/// The engine's single sign-on service.
#[derive(Clone, Debug)]
pub struct Sso {
    /// The engine's URL. Neither `host` nor `base` ends in a slash.
    pub host: String,
    pub base: String,
    pub peer: ClientOptions,
    pub client_id: String,
    pub client_secret: Secret,
}

/// Values from ovirt-provider-ovn's sections, which replace the defaults of nucleon's own options.
pub(super) struct ProviderDefaults {
    pub port: u16,
    pub listener_tls: Option<Tls>,
    pub northbound: Vec<Remote>,
    pub ovn_tls: Tls,
    pub lease_time: u32,
}

/// Whether an entry is the one of `deploy/ovirt/99-nucleon-serves-this-site.conf`, which is meant for
/// ovirt-provider-ovn alone.
pub(super) fn is_guard(entry: &Entry) -> bool {
    entry.option == "auth-plugin" && entry.value.starts_with("nucleon_serves_this_site:")
}

pub(super) fn default_database() -> Database {
    Database::Sqlite(Path::new(STATE).join("nucleon.db"))
}

impl ProviderDefaults {
    pub fn read(reader: &Reader) -> Result<Self, Error> {
        let ssl = reader.provider_section("SSL");
        let file =
            |option, name| Ok::<_, Error>(Some(ssl.text(option, &format!("{PKI}/{name}"))?.into()));
        let ovn_tls = Tls {
            ca: file("ssl-cacert-file", "ca.pem")?,
            certificate: file("ssl-cert-file", "certs/ovirt-provider-ovn.cer")?,
            key: file("ssl-key-file", "keys/ovirt-provider-ovn.key.nopass")?,
            insecure: false,
        };
        Ok(Self {
            port: reader.provider_section("PROVIDER").number("neutron-port", 0..=u16::MAX, 9696)?,
            // The engine presents no client certificate.
            listener_tls: ssl
                .flag("https-enabled", false)?
                .then(|| Tls { ca: None, ..ovn_tls.clone() }),
            northbound: reader
                .provider_section("OVN REMOTE")
                .list("ovn-remote")?
                .unwrap_or_default(),
            ovn_tls,
            lease_time: reader.provider_section("DHCP").number(
                "dhcp-lease-time",
                1..=u32::MAX,
                86_400,
            )?,
        })
    }
}

impl Ovirt {
    pub(super) fn read(reader: &Reader, database: &Database) -> Result<Self, Error> {
        let [provider, dhcp] = ["PROVIDER", "DHCP"].map(|name| reader.provider_section(name));
        let lifetime = reader.provider_section("AUTH").number(
            "auth-token-timeout",
            0..=u32::MAX.into(),
            360_000,
        )?;
        let max_mtu = reader.provider_section("VALIDATION").number(
            "validation-max-allowed-mtu",
            0..=u32::MAX,
            0,
        )?;
        let ipv6_mode = dhcp.with("dhcp-default-ipv6-address-mode", |mode| {
            let mut known = ["dhcpv6-stateful", "dhcpv6-stateless"].into_iter();
            let mode = known.find(|known| mode.replace('_', "-").eq_ignore_ascii_case(known));
            mode.ok_or("expected dhcpv6-stateful or dhcpv6-stateless")
        })?;
        let beside_store = match database {
            Database::Sqlite(file) => file.parent().unwrap_or(file),
            Database::Postgresql(_) | Database::Mysql(_) => Path::new(STATE),
        };
        Ok(Self {
            identity_port: provider.number("keystone-port", 0..=u16::MAX, 35_357)?,
            catalog: Catalog::read(reader)?,
            plugin: Plugin::read(reader)?,
            token_lifetime: (lifetime > 0).then(|| Duration::from_secs(lifetime)),
            ciphers: reader.provider_section("SSL").text("ssl-ciphers-string", CIPHERS)?,
            reports_hosts: provider.flag("ovs-version-2.9", false)?,
            port_security_by_default: reader
                .provider_section("NETWORK")
                .flag("port-security-enabled-default", false)?,
            default_mtu: dhcp.number("dhcp-mtu", 68..=65_535, 1442)?,
            max_mtu: if max_mtu == 0 { 65_535 } else { max_mtu.min(65_535) },
            dhcp_gives_mtu: dhcp.flag("dhcp-enable-mtu", true)?,
            dhcp_server_mac: dhcp.get("dhcp-server-mac")?.unwrap_or(Mac([2, 0, 0, 0, 0, 0])),
            default_ipv6_mode: ipv6_mode.unwrap_or("dhcpv6-stateful"),
            has_provider_guard: reader.has_provider_guard,
            backup_folder: reader
                .section("DEFAULT")
                .get("state_path")?
                .unwrap_or_else(|| beside_store.into()),
        })
    }
}

impl Catalog {
    fn read(reader: &Reader) -> Result<Self, Error> {
        let provider = reader.provider_section("PROVIDER");
        Ok(Self {
            host: provider.text("provider-host", "localhost")?,
            region: provider.text("openstack-region", "RegionOne")?,
            network_id: provider.text("openstack-neutron-id", FIRST_ID)?,
            identity_id: provider.text("openstack-keystone-id", SECOND_ID)?,
            compute_port: provider.number("nova-port", 0..=u16::MAX, 9696)?,
            tenant_id: provider.text("openstack-tenant-id", FIRST_ID)?,
            tenant_name: provider.text("openstack-tenant-name", "tenant")?,
            tenant_description: provider.text("openstack-tenant-description", "tenant")?,
        })
    }
}

impl Plugin {
    fn read(reader: &Reader) -> Result<Self, Error> {
        const NAMES: [&str; 5] = [
            "auth.plugins.ovirt:AuthorizationByUserName",
            "auth.plugins.ovirt:AuthorizationByGroup",
            "auth.plugins.ovirt:AuthorizationByRole",
            "auth.plugins.static_token:MagicTokenPlugin",
            "auth.plugins.static_token:NoAuthPlugin",
        ];
        let chosen = reader.provider_section("AUTH").with("auth-plugin", |name| {
            let index = NAMES.iter().position(|known| known.eq_ignore_ascii_case(name));
            index.ok_or_else(|| format!("expected one of {}", NAMES.join(", ")))
        })?;
        let (engine, sso) = (reader.provider_section("OVIRT"), Sso::read(reader)?.into());
        let by_name =
            Authorization::UserName(engine.text("ovirt-admin-user-name", "admin@internal")?);
        let by_group = Authorization::Group {
            attribute: engine.text("ovirt-admin-group-attribute-name", GROUP_NAME)?,
            value: engine.text("ovirt-admin-group-attribute-value", "NetAdmin")?,
        };
        let by_role = Authorization::Role(engine.text("ovirt-admin-role-id", NETWORK_ADMIN_ROLE)?);
        // engine-setup names no plugin, so the default plugin must keep unauthorized users out.
        Ok(match chosen {
            None | Some(0) => Self::Sso(sso, by_name),
            Some(1) => Self::Sso(sso, by_group),
            Some(2) => Self::Sso(sso, by_role),
            Some(3) => Self::MagicToken,
            Some(_) => Self::NoAuth,
        })
    }
}

impl Sso {
    fn read(reader: &Reader) -> Result<Self, Error> {
        let engine = reader.provider_section("OVIRT");
        let host =
            engine.with("ovirt-host", http_url)?.unwrap_or_else(|| "https://engine-host".into());
        let ca = engine.text("ovirt-ca-file", &format!("{PKI}/ca.pem"))?;
        let timeout = engine.with("ovirt-auth-timeout", |text| {
            let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
            seconds.map(Duration::from_secs_f64).ok_or("expected seconds, from 0.001 to 86400")
        })?;
        let base = engine.text("ovirt-base", "/ovirt-engine")?;
        let peer = ClientOptions {
            tls: Tls { ca: host.starts_with("https:").then(|| ca.into()), ..Tls::default() },
            timeout: timeout.unwrap_or(Duration::from_secs(110)),
            ..ClientOptions::default()
        };
        Ok(Self {
            base: format!("{host}/{}", base.trim_matches('/')).trim_end_matches('/').into(),
            host,
            peer,
            client_id: engine.text("ovirt-sso-client-id", "ovirt-provider-ovn")?,
            client_secret: engine.text("ovirt-sso-client-secret", "to_be_set")?.into(),
        })
    }
}
