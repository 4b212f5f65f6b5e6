//! Subnets with `leak_routes`: projects' own subnets whose addresses are announced too.

use std::net::IpAddr;

use super::provider;
use super::rows::BgpRows;
use crate::config::Config;
use crate::kinds::{Network, Port, Subnet};
use crate::model::Model;
use crate::ovn::Rows;
use crate::rest::{Call, Error, Result};
use crate::types::ip::{self, Family};
use crate::types::{NetworkType, OvnFeature};

pub fn all(model: &Model) -> impl Iterator<Item = &Subnet> {
    model.with(Subnet::BY_LEAKS_ROUTES, true)
}

/// The outside address of a router that leads to the subnet.
fn next_hop(subnet: &Subnet, model: &Model) -> Option<IpAddr> {
    let interfaces = model.with(Port::BY_ROUTED_SUBNET, subnet.id);
    let gateways = interfaces.filter_map(|port| model.gateway_port(model.get(port.router()?)?));
    gateways.flat_map(Port::ips).find(|address| Family::of(*address) == subnet.family())
}

/// Checks a subnet that is to start leaking its routes.
pub fn check(subnet: &Subnet, model: &Model, call: &Call) -> Result<()> {
    call.require(OvnFeature::DynamicRouting)?;
    let network_type = model.segments_of(subnet.network_id).first().map(|it| it.network_type);
    let problem = match all(model).find(|other| ip::overlap(other.cidr, subnet.cidr)) {
        _ if network_type != Some(NetworkType::Geneve) => {
            "leak_routes needs a Geneve network".into()
        }
        _ if next_hop(subnet, model).is_none() => {
            format!(
                "leak_routes needs a router whose gateway has an IPv{} address",
                subnet.family()
            )
        }
        Some(other) => format!("it overlaps subnet {}, whose routes are already leaked", other.id),
        None => return Ok(()),
    };
    Err(Error::bad_request("subnet", problem))
}

pub fn render(rows: &mut Rows, network: &Network, model: &Model, config: &Config) {
    let leaked = || model.subnets_of(network.id).filter(|subnet| subnet.leaks_routes);
    let provider = config.plugins.bgp.and_then(|_| provider::network(model));
    let Some(provider) = provider.filter(|it| *it != network.id && leaked().next().is_some())
    else {
        return;
    };
    let mut rows = BgpRows(rows);
    provider::join_main_router(&mut rows, network);
    for (subnet, via) in leaked().filter_map(|subnet| Some((subnet, next_hop(subnet, model)?))) {
        rows.route(
            &subnet.cidr.to_string(),
            &via.to_string(),
            &provider::interconnect_port(provider),
        );
    }
}
