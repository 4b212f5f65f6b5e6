//! The options of Neutron's OVN driver: where the databases are, and what goes in their rows.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::path::PathBuf;

use super::ovirt::ProviderDefaults;
use super::reader::{Reader, Section};
use super::{Error, Tls, values};
use crate::types::Remote;

/// The DHCP options that come from the subnet. As in Neutron, a global option cannot replace them.
const OWN_DHCP4_OPTIONS: &[&str] = &[
    "classless_static_route",
    "dns_server",
    "lease_time",
    "mtu",
    "router",
    "server_id",
    "server_mac",
];
const OWN_DHCP6_OPTIONS: &[&str] = &["dhcpv6_stateless", "dns_server", "server_id"];

#[derive(Clone, Debug)]
pub struct Ovn {
    pub northbound: Servers,
    /// The servers of the Southbound database. Only an oVirt site may have none.
    pub southbound: Option<Servers>,
    pub dns_servers: Vec<IpAddr>,
    pub lease_time: u32,
    pub dhcp4_options: DhcpOptions,
    pub dhcp6_options: DhcpOptions,
    pub has_baremetal_dhcp: bool,
    /// Whether OVN answers every query for a name that it knows, even of a type that it lacks.
    pub owns_dns_records: bool,
    /// The keys of `NB_Global:options` that the configuration sets, with their values.
    pub global_options: Vec<(&'static str, String)>,
    pub igmp: Igmp,
    /// Whether each segment of a VLAN network is a switch of its own.
    pub has_segment_switches: bool,
    /// Whether localnet ports learn MACs from the physical network.
    pub localnet_learns: bool,
    /// Whether an external network floods each ARP request to all of its routers.
    pub floods_arp_to_routers: bool,
    /// The seconds for which a provider network's switch remembers a learnt MAC. 0 means for ever.
    pub fdb_age: u32,
    pub create_tap: Option<bool>,
    pub activate_by_rarp: bool,
    pub vhost_socket_dir: String,
}

/// DHCP options for every subnet, by OVN's name for each and in OVN's syntax. `None` withholds an
/// option.
pub type DhcpOptions = BTreeMap<String, Option<String>>;

/// How switches treat multicast.
#[derive(Clone, Debug)]
pub struct Igmp {
    pub snoops: bool,
    /// Whether a switch floods the groups that nobody has joined.
    pub floods_unregistered: bool,
    /// Whether every group is sent to the physical network.
    pub floods_to_localnet: bool,
    /// Whether membership reports are sent to the physical network.
    pub floods_reports: bool,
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

impl Ovn {
    pub(super) fn read(
        reader: &Reader,
        provider: Option<&ProviderDefaults>,
    ) -> Result<Self, Error> {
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
            dhcp4_options: dhcp_options(&ovn, "ovn_dhcp4_global_options", OWN_DHCP4_OPTIONS)?,
            dhcp6_options: dhcp_options(&ovn, "ovn_dhcp6_global_options", OWN_DHCP6_OPTIONS)?,
            has_baremetal_dhcp: !ovn.flag("disable_ovn_dhcp_for_baremetal_ports", false)?,
            owns_dns_records: ovn.flag("dns_records_ovn_owned", false)?,
            global_options: global_options(reader)?,
            has_segment_switches: ovn.flag("logical_switch_per_vlan_segment", false)?,
            igmp: Igmp::read(&reader.section("ovs"))?,
            localnet_learns: ovn.flag("localnet_learn_fdb", false)?,
            floods_arp_to_routers: ovn.flag("broadcast_arps_to_all_routers", true)?,
            fdb_age: ovn.number("fdb_age_threshold", 0..=u32::MAX, 300)?,
            create_tap: ovn.with("ovs_create_tap", values::flag)?,
            vhost_socket_dir: vhost_socket_dir.unwrap_or_else(|| "/var/run/openvswitch".into()),
        })
    }
}

impl Servers {
    pub(super) fn read(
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

impl Igmp {
    fn read(ovs: &Section<'_>) -> Result<Self, Error> {
        Ok(Self {
            snoops: ovs.flag("igmp_snooping_enable", false)?,
            floods_unregistered: ovs.flag("igmp_flood_unregistered", false)?,
            floods_to_localnet: ovs.flag("igmp_flood", false)?,
            floods_reports: ovs.flag("igmp_flood_reports", true)?,
        })
    }
}

fn dhcp_options(ovn: &Section<'_>, option: &str, own: &[&str]) -> Result<DhcpOptions, Error> {
    let in_ovns_syntax = |value: String| match value.contains(';') {
        true => Some(format!("{{{}}}", value.replace(';', ", "))),
        false => (!value.is_empty()).then_some(value),
    };
    let named = ovn.with(option, values::dictionary)?.unwrap_or_default().into_iter();
    let allowed = named.filter(|(name, _)| !own.contains(&name.as_str()));
    Ok(allowed.map(|(name, value)| (name, in_ovns_syntax(value))).collect())
}

/// Reads the options for `NB_Global`. Most are written only if they are set, so that values which
/// an operator has put there with `ovn-nbctl` stay.
fn global_options(reader: &Reader) -> Result<Vec<(&'static str, String)>, Error> {
    let section = reader.section("ovn_nb_global");
    // By default OVN answers ARP for a port that is down, which takes the port's address away from
    // whoever is using it.
    let mut options =
        vec![("ignore_lsp_down", section.flag("ignore_lsp_down", false)?.to_string())];
    for name in ["fdb_removal_limit", "mac_binding_removal_limit"] {
        options.extend(section.get::<u32>(name)?.map(|limit| (name, limit.to_string())));
    }
    let timers = bfd_timers(&reader.section("ovn"))?.into_iter().flatten();
    let names = ["bfd-min-rx", "bfd-min-tx", "bfd-mult"].into_iter();
    options.extend(names.zip(timers.map(|timer| timer.to_string())));
    Ok(options)
}

/// The BFD settings that decide how soon a gateway fails over: the intervals of receiving and of
/// sending, in milliseconds, and how many packets may be missed.
fn bfd_timers(ovn: &Section<'_>) -> Result<Option<[u32; 3]>, Error> {
    let manual = [
        ovn.number("bfd_min_rx", 1..=u32::MAX, 1000)?,
        ovn.number("bfd_min_tx", 1..=u32::MAX, 100)?,
        ovn.number("bfd_mult", 1..=255, 3)?,
    ];
    ovn.with("ha_failover_strategy", |name| match name.to_lowercase().as_str() {
        "normal" => Ok([1000, 100, 3]),
        "aggressive" => Ok([500, 100, 3]),
        "conservative" => Ok([1000, 100, 6]),
        "manual" => Ok(manual),
        _ => Err("expected normal, aggressive, conservative or manual"),
    })
}
