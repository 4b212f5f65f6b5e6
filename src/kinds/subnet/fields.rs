//! The attributes of a subnet in the API.

use std::sync::LazyLock;

use ipnet::IpNet;
use serde_json::Value;

use super::{Ipv6Mode, Subnet};
use crate::kinds::rbac_policy::sharing;
use crate::kinds::{Network, Segment, SubnetPool};
use crate::rest::{Cell, Criterion, Field, Fields, Filter, Member, Result, Shape, standard};
use crate::types::Word;

type F = Field<Subnet>;

#[rustfmt::skip]
pub static FIELDS: LazyLock<Fields<Subnet>> = LazyLock::new(|| standard::fields([
    F::new("name", Shape::TEXT, "Any text. It need not be unique.",
        |subnet, _| (&subnet.name).into())
        .writable().indexed(Subnet::BY_NAME)
        .store(|subnet, name| subnet.name = name),
    F::new("network_id", Shape::Id, "Its network.",
        |subnet, _| subnet.network_id.into())
        .required().refers_to::<Network>().indexed(Subnet::BY_NETWORK)
        .store(|subnet, network| subnet.network_id = network),
    F::new("ip_version", Shape::IP_VERSION, "4 or 6.",
        |subnet, _| subnet.family().into())
        .required(),
    F::new("cidr", Shape::Prefix.or_null(), "Its prefix. No two on one network may overlap.",
        |subnet, _| subnet.cidr.into())
        .creatable()
        .store(|subnet, cidr: Option<IpNet>| subnet.cidr = cidr.unwrap_or_default().trunc()),
    F::new("gateway_ip", Shape::Ip.or_null(), "The guests' router: by default the first address, or null for none.",
        |subnet, _| subnet.gateway_ip.into())
        .writable()
        .store(|subnet, gateway| subnet.gateway_ip = gateway),
    F::new("allocation_pools", pool().list().or_unset(), "What ports are given: by default all but the gateway.",
        |subnet, _| Cell::nested(&subnet.allocation_pools))
        .writable()
        .store(|subnet, pools: Option<_>| subnet.allocation_pools = pools.unwrap_or_default()),
    F::new("enable_dhcp", Shape::Bool, "Whether OVN answers DHCP.",
        |subnet, _| subnet.enable_dhcp.into())
        .writable().default(true)
        .store(|subnet, enabled| subnet.enable_dhcp = enabled),
    F::new("dns_nameservers", Shape::Ip.set().or_unset(), "Given to guests, in this order.",
        |subnet, _| Cell::nested(&subnet.dns_nameservers))
        .writable().keeping_spelling()
        .store(|subnet, servers: Option<_>| subnet.dns_nameservers = servers.unwrap_or_default()),
    F::new("host_routes", standard::route().set().or_null(), "Given to IPv4 guests as classless static routes.",
        |subnet, _| Cell::nested(&subnet.host_routes))
        .writable().keeping_spelling()
        .store(|subnet, routes: Option<_>| subnet.host_routes = routes.unwrap_or_default()),
    F::new("nucleon:host_routes", standard::route().list(), "In oVirt, `host_routes`: the engine cannot parse any there.",
        |_, _| Cell::Absent),
    F::new("ipv6_address_mode", Shape::Choice(Ipv6Mode::WORDS).or_null(), "How guests get addresses.",
        |subnet, _| subnet.ipv6_address_mode.into())
        .creatable()
        .store(|subnet, mode| subnet.ipv6_address_mode = mode),
    F::new("ipv6_ra_mode", Shape::Choice(Ipv6Mode::WORDS).or_null(), "What its router advertises.",
        |subnet, _| subnet.ipv6_ra_mode.into())
        .creatable()
        .store(|subnet, mode| subnet.ipv6_ra_mode = mode),
    F::new("subnetpool_id", Shape::Id.or_null(), "The pool that its prefix comes from.",
        |subnet, _| subnet.pool.into())
        .creatable().refers_to::<SubnetPool>().indexed(Subnet::BY_POOL)
        .refusing("prefix_delegation", "IPv6 prefix delegation is not supported; give a cidr or a subnet pool")
        .store(|subnet, pool| subnet.pool = pool),
    F::new("segment_id", Shape::Id.or_null(), "On a routed network, the segment on which its addresses work.",
        |subnet, _| subnet.segment.into())
        .writable().default(Value::Null).refers_to::<Segment>().indexed(Subnet::BY_SEGMENT)
        .store(|subnet, segment| subnet.segment = segment),
    F::new("service_types", Shape::TEXT.set().or_unset(), "It serves only ports with one of these owners. None means any.",
        |subnet, _| Cell::nested(&subnet.service_types))
        .writable()
        .store(|subnet, owners: Option<_>| subnet.service_types = owners.unwrap_or_default()),
    F::new("dns_publish_fixed_ip", Shape::Bool, "Whether its ports' addresses are published in Designate.",
        |subnet, _| subnet.dns_publish_fixed_ip.into())
        .writable()
        .store(|subnet, publish| subnet.dns_publish_fixed_ip = publish),
    F::argument("use_default_subnetpool", Shape::Bool, "Take its prefix from the default pool."),
    F::argument("prefixlen", Shape::Int { min: 0, max: 128 }, "The length of a prefix to take from the pool."),
    F::new("router:external", Shape::Bool, "Whether its network is external.",
        |subnet, view| view.model.get(subnet.network_id).is_some_and(|n| n.external).into()),
    F::new("leak_routes", Shape::Bool, "Whether BGP announces its addresses. Present only with the plugin `ovn-bgp`.",
        |subnet, view| view.call.config.plugins.bgp.map_or(Cell::Absent, |_| subnet.leaks_routes.into()))
        .updatable()
        .store(|subnet, leaks| subnet.leaks_routes = leaks),
]).filters([Filter { name: "shared", doc: "Whether its network is shared.", read: shared }]));

fn pool() -> Shape {
    Shape::Record(vec![Member::required("start", Shape::Ip), Member::required("end", Shape::Ip)])
}

fn shared(values: &[&str]) -> Result<Criterion<Subnet>> {
    let wanted = Shape::Bool.parse_all("shared", values)?;
    Ok(Criterion::new(move |subnet: &Subnet, view| {
        view.model
            .get(subnet.network_id)
            .is_some_and(|network| wanted.contains(&sharing::is_shared(network, view).into()))
    }))
}
