//! Renders DHCP_Options: one row for each subnet that OVN serves, and a copy for each port that has
//! options of its own. The copy is rendered from the subnet every time, so it cannot go stale.

use std::collections::BTreeMap;
use std::net::IpAddr;

use uuid::Uuid;

use super::{Ipv6Mode, Route, Subnet};
use crate::config::Config;
use crate::kinds::port::VnicType;
use crate::kinds::port::ovn::dhcp_option::{self, Effect};
use crate::kinds::{FloatingIp, Port, bgp, port};
use crate::model::Model;
use crate::ovn::{AffectedHosts, Change, Rendered, Rows, Table, join};
use crate::ovsdb::Datum;
use crate::types::ip::Family;
use crate::types::{Id, Mac};

type Options<'a> = BTreeMap<&'a str, String>;

const ROUTES: &str = "classless_static_route";

pub fn render(rows: &mut Rows, subnet: &Subnet, model: &Model, config: &Config) {
    if is_served(subnet) {
        add_row(rows, subnet.id.uuid(), subnet, options(subnet, model, config));
    }
}

/// Returns the DHCP_Options row that serves the port, and adds the row if it is the port's own.
pub fn render_port(
    rows: &mut Rows,
    port: &Port,
    family: Family,
    model: &Model,
    config: &Config,
) -> Option<Uuid> {
    let subnets = port.fixed_ips.iter().filter_map(|fixed| model.get(fixed.subnet_id));
    let served = subnets.filter(|subnet| subnet.family() == family && is_served(subnet));
    // A port has one row for each family, and a stateless subnet's row would give it no address.
    let subnet = served.min_by_key(|subnet| is_stateless(subnet))?;
    let is_baremetal = port.binding.vnic_type == VnicType::Baremetal;
    if !port.is_guest() || is_baremetal && !config.ovn.has_baremetal_dhcp {
        return None;
    }

    let extras = port.dhcp_options.iter().filter(|option| option.ip_version == family);
    let effect = if is_baremetal { dhcp_option::effect_on_bare_metal } else { dhcp_option::effect };
    let effects: Vec<_> = extras.filter_map(|option| effect(option).ok()?).collect();
    if effects.is_empty() {
        return Some(subnet.id.uuid());
    }
    let mut options = options(subnet, model, config);
    for effect in effects {
        match effect {
            Effect::Set(name, value) => options.insert(name, value),
            Effect::Unset(name) => options.remove(name),
            Effect::AddRoutes(own) => {
                let all = [routes(subnet, model, config), own].concat();
                options.insert(ROUTES, dhcp_option::routes(&all))
            }
            Effect::Disable => return None,
        };
    }
    let uuid = port.id.derive(&format!("dhcpv{family}"));
    add_row(rows, uuid, subnet, options).id("port_id", port.id.to_string());
    Some(uuid)
}

/// Whether OVN answers DHCP on a subnet. As in Neutron, only `ipv6_address_mode` decides what
/// DHCPv6 does. `ipv6_ra_mode` is for routers.
fn is_served(subnet: &Subnet) -> bool {
    subnet.enable_dhcp && subnet.ipv6_address_mode != Some(Ipv6Mode::Slaac)
}

fn is_stateless(subnet: &Subnet) -> bool {
    subnet.ipv6_address_mode == Some(Ipv6Mode::Stateless)
}

fn add_row<'a>(
    rows: &'a mut Rows,
    uuid: Uuid,
    subnet: &Subnet,
    options: Options<'_>,
) -> &'a mut Rendered {
    rows.add(Table::DhcpOptions, uuid)
        .set("cidr", subnet.cidr.to_string())
        .set("options", Datum::map(options))
        .id("subnet_id", subnet.id.to_string())
        .id("neutron:network_id", subnet.network_id.to_string())
}

/// A subnet's options, with the site's laid over them.
fn options<'a>(subnet: &Subnet, model: &Model, config: &'a Config) -> Options<'a> {
    let mut options = own_options(subnet, model, config);
    let of_site = match subnet.family() {
        Family::V4 => &config.ovn.dhcp4_options,
        Family::V6 => &config.ovn.dhcp6_options,
    };
    for (name, value) in of_site {
        match value {
            Some(value) => options.insert(name, value.clone()),
            None => options.remove(name.as_str()),
        };
    }
    options
}

fn own_options(subnet: &Subnet, model: &Model, config: &Config) -> Options<'static> {
    let mut options = Options::new();
    let servers = name_servers(subnet, config);
    if !servers.is_empty() {
        options.insert("dns_server", format!("{{{}}}", join(servers, ", ")));
    }
    if subnet.family() == Family::V6 {
        options.insert("server_id", server_mac(subnet, config).to_string());
        options.extend(is_stateless(subnet).then(|| ("dhcpv6_stateless", "true".into())));
        return options;
    }
    // OVN answers only if it has a server address. The last resort is the prefix's own address,
    // which no port can hold.
    let metadata = metadata_address(subnet, model);
    options.insert(
        "server_id",
        subnet.gateway_ip.or(metadata).unwrap_or(subnet.cidr.network()).to_string(),
    );
    options.insert("server_mac", server_mac(subnet, config).to_string());
    options.insert("lease_time", config.ovn.lease_time.to_string());
    if config.dialect.dhcp_gives_mtu {
        options
            .extend(model.get(subnet.network_id).map(|network| ("mtu", network.mtu.to_string())));
    }
    options.extend(subnet.gateway_ip.map(|gateway| ("router", gateway.to_string())));
    let domain = config.networks.dns_domain.as_deref();
    options.extend(domain.map(|domain| ("domain_name", dhcp_option::quote(domain))));
    let routes = routes(subnet, model, config);
    options.extend((!routes.is_empty()).then(|| (ROUTES, dhcp_option::routes(&routes))));
    options
}

fn metadata_address(subnet: &Subnet, model: &Model) -> Option<IpAddr> {
    model.metadata_ports(subnet.network_id).find_map(|port| port.ip_on(subnet.id))
}

/// The subnet's own DNS servers, or else the site's. The all-zero address asks for no server.
fn name_servers(subnet: &Subnet, config: &Config) -> Vec<IpAddr> {
    let own = &subnet.dns_nameservers;
    let servers = if own.is_empty() { &config.ovn.dns_servers } else { own }.iter().copied();
    servers
        .filter(|server| Family::of(*server) == subnet.family() && !server.is_unspecified())
        .collect()
}

/// The classless static routes for a subnet's guests. A guest that is given routes ignores the
/// `router` option (RFC 3442), so the default route is included.
fn routes(subnet: &Subnet, model: &Model, config: &Config) -> Vec<Route> {
    let to_metadata = config.metadata.zip(metadata_address(subnet, model));
    let to_metadata = to_metadata.map(|(addresses, nexthop)| Route {
        destination: IpAddr::V4(addresses.v4).into(),
        nexthop,
    });
    let mut routes: Vec<_> = to_metadata.iter().chain(&subnet.host_routes).copied().collect();
    if !routes.is_empty() && routes.iter().all(|route| route.destination.prefix_len() > 0) {
        routes.extend(
            subnet.gateway_ip.map(|nexthop| Route { destination: Default::default(), nexthop }),
        );
    }
    routes
}

/// The DHCP server's MAC. By default it is a locally administered address, made from the subnet's
/// id so that nothing need be stored.
fn server_mac(subnet: &Subnet, config: &Config) -> Mac {
    let [b, c, d, e, f, ..] = subnet.id.uuid().into_bytes();
    subnet.dhcp_server_mac.or(config.dialect.dhcp_server_mac).unwrap_or(Mac([0x02, b, c, d, e, f]))
}

/// Adds the records to render again when a subnet changes. Its ports refer to its DHCP row or hold
/// a copy, and routers advertise the subnet and route by it.
pub fn dependents(change: &mut Change<'_>, id: Id<Subnet>) {
    if change.alters(id, without_labels) {
        port::ovn::add_with_routers(change, Port::BY_SUBNET, id);
        bgp::add_dependents(change);
    }
    // Port forwardings are attached to the switches on which their router is the gateway.
    if change.alters(id, |subnet| subnet.gateway_ip) {
        for router in change.after.with(Port::BY_ROUTED_SUBNET, id).filter_map(Port::router) {
            change.add_with(FloatingIp::BY_FORWARDER, router);
        }
    }
}

/// A subnet without the parts that no row of a port or a router shows.
fn without_labels(subnet: &Subnet) -> Subnet {
    let (name, standard, allocation_pools) = Default::default();
    Subnet { name, standard, allocation_pools, ..subnet.clone() }
}

pub fn affected_hosts(hosts: &mut AffectedHosts<'_>, subnet: &Subnet) {
    hosts.visit(Port::BY_SUBNET, subnet.id, port::ovn::add_hosts);
}
