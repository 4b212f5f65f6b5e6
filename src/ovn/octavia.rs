//! The one way in which the load balancers of Octavia's OVN provider change nucleon's rows.
//!
//! A balancer's floating IP is translated on the router's gateway, so its members' replies must pass
//! there too. A member whose own floating IP is translated on its host would answer from that address
//! instead. So the provider keeps such a floating IP central, by clearing two columns of its NAT row,
//! and nucleon renders the row likewise.

use uuid::Uuid;

use super::{Northbound, Rendered, Table, Unit};
use crate::ovsdb::Row;

/// The keys in which a balancer names its floating IPs.
const FLOATING_IP_KEYS: [&str; 2] = ["neutron:vip_fip", "neutron:additional_vip_fips"];
/// The start of each key that lists a pool's members, as `member_ID_ADDRESS:PORT_SUBNET,…`.
const POOL_PREFIX: &str = "pool_";

/// Keeps a floating IP's NAT row central if it leads to a member of a public balancer.
pub(super) fn centralise_if_member(nat: &mut Rendered, northbound: &Northbound) {
    let Some(address) = nat.columns.get("logical_ip").filter(|_| nat.id.table == Table::Nat) else {
        return;
    };
    let routers = nat.links.iter().map(|link| (Table::Router, link.parent.uuid));
    let is_member = routers
        .flat_map(|router| northbound.references(router, "load_balancer"))
        .filter_map(|uuid| foreign_balancer(uuid, northbound))
        .any(|balancer| is_public(balancer) && members(balancer).any(|it| it == address.text()));
    if is_member {
        nat.columns.retain(|column, _| !["logical_port", "external_mac"].contains(column));
    }
}

/// The units whose NAT rows can depend on a balancer that is, or was, on `router`.
pub(super) fn dependents(balancer: Uuid, router: Uuid, northbound: &Northbound) -> Vec<Unit> {
    let rules = northbound.references((Table::Router, router), "nat");
    match foreign_balancer(balancer, northbound).is_some_and(is_public) {
        true => rules.filter_map(|nat| northbound.owner(nat)).collect(),
        false => Vec::new(),
    }
}

fn foreign_balancer(uuid: Uuid, northbound: &Northbound) -> Option<&Row> {
    northbound.owner(uuid).is_none().then(|| northbound.find(Table::LoadBalancer, uuid))?
}

fn is_public(balancer: &Row) -> bool {
    let keys = balancer.get("external_ids");
    FLOATING_IP_KEYS.iter().any(|key| keys.get(key).is_some_and(|value| !value.is_empty()))
}

/// The IPv4 addresses of a balancer's members.
fn members(balancer: &Row) -> impl Iterator<Item = &str> {
    let keys = balancer.get("external_ids").pairs().iter();
    let pools = keys.filter(|(key, _)| key.text().is_some_and(|key| key.starts_with(POOL_PREFIX)));
    let members = pools.filter_map(|(_, list)| list.text()).flat_map(|list| list.split(','));
    members.filter_map(|member| Some(member.split('_').nth(2)?.rsplit_once(':')?.0))
}
