use std::sync::LazyLock;

use ipnet::IpNet;

use crate::model::{Facet, Ipv6Mode, Network, Subnet, SubnetPool};
use crate::resources::common::{
    Cell, Criterion, Field, Fields, Filter, Member, Result, Shape, standard,
};

type F = Field<Subnet>;

#[rustfmt::skip]
pub static FIELDS: LazyLock<Fields<Subnet>> = LazyLock::new(|| standard::fields([
    F::new("name", Shape::TEXT, "Any text. It need not be unique.",
        |subnet, _| (&subnet.name).into())
        .writable().indexed(Facet::Name)
        .store(|subnet, name| subnet.name = name),
    F::new("network_id", Shape::Id, "Its network.",
        |subnet, _| subnet.network_id.into())
        .required().refers_to::<Network>().indexed(Facet::Network)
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
    F::new("allocation_pools", pool().list(), "What ports are given: by default all but the gateway.",
        |subnet, _| Cell::nested(&subnet.allocation_pools))
        .writable()
        .store(|subnet, pools| subnet.allocation_pools = pools),
    F::new("enable_dhcp", Shape::Bool, "Whether OVN answers DHCP.",
        |subnet, _| subnet.enable_dhcp.into())
        .writable().default(true)
        .store(|subnet, enabled| subnet.enable_dhcp = enabled),
    F::new("dns_nameservers", Shape::Ip.set().or_null(), "Given to guests, in this order.",
        |subnet, _| Cell::nested(&subnet.dns_nameservers))
        .writable()
        .store(|subnet, servers: Option<_>| subnet.dns_nameservers = servers.unwrap_or_default()),
    F::new("host_routes", standard::route().set().or_null(), "Given to IPv4 guests as classless static routes.",
        |subnet, view| Cell::nested(if view.call.is_ovirt() { &[] } else { subnet.host_routes.as_slice() }))
        .writable()
        .store(|subnet, routes: Option<_>| subnet.host_routes = routes.unwrap_or_default()),
    F::new("nucleon:host_routes", standard::route().list(), "In oVirt, `host_routes`: the engine cannot parse any there.",
        |subnet, view| if view.call.is_ovirt() { Cell::nested(&subnet.host_routes) } else { Cell::Absent }),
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
        .creatable().refers_to::<SubnetPool>().indexed(Facet::SubnetPool)
        .store(|subnet, pool| subnet.pool = pool),
    F::argument("use_default_subnetpool", Shape::Bool, "Take its prefix from the default pool."),
    F::argument("prefixlen", Shape::Int { min: 0, max: 128 }, "The length of a prefix to take from the pool."),
    F::new("router:external", Shape::Bool, "Whether its network is external.",
        |subnet, view| view.model.get(subnet.network_id).is_some_and(|n| n.external).into()),
]).filter(Filter { name: "shared", doc: "Whether its network is shared.", read: shared }));

fn pool() -> Shape {
    Shape::Record(vec![Member::required("start", Shape::Ip), Member::required("end", Shape::Ip)])
}

fn shared(values: &[&str]) -> Result<Criterion<Subnet>> {
    let wanted = Shape::Bool.parse_all("shared", values)?;
    Ok(Criterion::new(move |subnet: &Subnet, view| {
        view.model
            .get(subnet.network_id)
            .is_some_and(|network| wanted.contains(&network.shared.into()))
    }))
}
