//! `/network-ip-availabilities`: how many addresses each network has, and how many are in use.

use std::sync::LazyLock;

use ipnet::IpNet;
use serde::Serialize;

use super::Network;
use crate::kinds::Subnet;
use crate::model::Index;
use crate::policy::{DefaultRule, Policy, rules};
use crate::rest::{
    Cell, Collection, Criterion, Field, Fields, Filter, Member, Operation, Result, Shape, Verb,
    View,
};
use crate::types::Id;
use crate::types::ip::{Family, Range};

const POLICY: &Policy = &Policy::new("network_ip_availability", RULES);

const RULES: &[DefaultRule] = rules! {
    "get_network_ip_availability": [ADMIN, SERVICE];
};

type F = Field<Network>;

/// The shape of a count. An IPv6 subnet's counts can exceed this maximum, and are still exact.
const COUNT: Shape = Shape::Int { min: 0, max: i64::MAX };

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<Network>> = LazyLock::new(|| Fields::new([
    F::new("network_id", Shape::Id, "The network.",
        |network, _| network.id.into()),
    F::new("network_name", Shape::TEXT, "Its name.",
        |network, _| (&network.name).into())
        .indexed(Network::BY_NAME),
    F::new("project_id", Shape::TEXT, "Its project.",
        |network, _| (&network.standard.project).into())
        .indexed(Index::PROJECT),
    F::new("tenant_id", Shape::TEXT, "The same as `project_id`.",
        |network, _| (&network.standard.project).into())
        .indexed(Index::PROJECT),
    F::new("total_ips", COUNT, "The addresses in its subnets' allocation pools.",
        |network, view| Cell::nested(sum(&subnets(network, view), |it| it.total_ips))),
    F::new("used_ips", COUNT, "The addresses that its ports have.",
        |network, view| Cell::nested(sum(&subnets(network, view), |it| it.used_ips))),
    F::new("ip_availability_details", details(), "The same, apart for the prefixes and the pools.",
        |network, view| Cell::nested(Details::of_all(&subnets(network, view)))),
    F::new("subnet_ip_availability", Shape::Object.list(), "The same figures for each subnet.",
        |network, view| Cell::nested(subnets(network, view))),
]).filters([Filter { name: "ip_version", doc: "Counts only the subnets of this family.", read: has_family }])
    .titled("NetworkIpAvailability"));

pub fn operations() -> Vec<Operation> {
    Collection::whole()
        .showing(&FIELDS)
        .named("network_ip_availability", "network_ip_availabilities")
        .at("/network-ip-availabilities")
        .noun("network's use of addresses")
        .without(&[Verb::Create, Verb::Update, Verb::Delete])
        .governed_by(POLICY)
        .operations()
}

#[derive(Serialize)]
struct Availability<'a> {
    subnet_id: Id<Subnet>,
    subnet_name: &'a str,
    ip_version: Family,
    cidr: IpNet,
    total_ips: u128,
    used_ips: u128,
    ip_availability_details: Details,
}

#[derive(Serialize)]
struct Details {
    total_ips_in_subnet: u128,
    total_ips_in_allocation_pool: u128,
    used_ips_in_subnet: u128,
    used_ips_in_allocation_pool: u128,
}

fn details() -> Shape {
    let names = ["total", "used"].into_iter().flat_map(|what| {
        ["subnet", "allocation_pool"].map(|place| format!("{what}_ips_in_{place}"))
    });
    Shape::Record(names.map(|name| Member::required(name, COUNT)).collect())
}

impl Details {
    fn of_all(subnets: &[Availability<'_>]) -> Self {
        let sum = |part: fn(&Self) -> u128| sum(subnets, |it| part(&it.ip_availability_details));
        Self {
            total_ips_in_subnet: sum(|it| it.total_ips_in_subnet),
            total_ips_in_allocation_pool: sum(|it| it.total_ips_in_allocation_pool),
            used_ips_in_subnet: sum(|it| it.used_ips_in_subnet),
            used_ips_in_allocation_pool: sum(|it| it.used_ips_in_allocation_pool),
        }
    }
}

fn sum<T>(items: &[T], count: impl Fn(&T) -> u128) -> u128 {
    items.iter().map(count).fold(0, u128::saturating_add)
}

fn subnets<'a>(network: &Network, view: View<'a>) -> Vec<Availability<'a>> {
    let families = view.call.values("ip_version");
    let is_wanted =
        |subnet: &&Subnet| families.is_empty() || families.contains(&&*subnet.family().to_string());
    let measure = |subnet: &'a Subnet| {
        let used = |range: &Range| {
            view.model.allocations.count(&Subnet::address_pool(subnet.id), range.numbers())
        };
        let whole = Range { start: subnet.cidr.network(), end: subnet.cidr.broadcast() };
        let usable = if subnet.family() == Family::V4 { Range::hosts(subnet.cidr) } else { whole };
        let pooled = sum(&subnet.allocation_pools, |pool| pool.size());
        Availability {
            subnet_id: subnet.id,
            subnet_name: &subnet.name,
            ip_version: subnet.family(),
            cidr: subnet.cidr,
            total_ips: if pooled == 0 { whole.size() } else { pooled },
            used_ips: used(&whole),
            ip_availability_details: Details {
                total_ips_in_subnet: usable.size(),
                total_ips_in_allocation_pool: pooled,
                used_ips_in_subnet: used(&whole),
                used_ips_in_allocation_pool: sum(&subnet.allocation_pools, used),
            },
        }
    };
    view.model.subnets_of(network.id).filter(is_wanted).map(measure).collect()
}

fn has_family(values: &[&str]) -> Result<Criterion<Network>> {
    let wanted = Shape::IP_VERSION.parse_all("ip_version", values)?;
    Ok(Criterion::new(move |network: &Network, view| {
        view.model.subnets_of(network.id).any(|subnet| wanted.contains(&subnet.family().into()))
    }))
}
