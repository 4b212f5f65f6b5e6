//! The provider network, whose addresses are announced. It is the cloud's one flat network.

use itertools::Itertools;

use super::names::{self, MAIN_ROUTER, router_port};
use super::rows::BgpRows;
use crate::config::Config;
use crate::kinds::{FloatingIp, Network, Segment};
use crate::model::Model;
use crate::ovn::{Change, Rows, join, row_name};
use crate::ovsdb::Datum;
use crate::rest::{Error, Result};
use crate::types::{Id, NetworkType};

fn segment(model: &Model) -> Option<&Segment> {
    model.with(Segment::BY_FLAT, true).exactly_one().ok()
}

pub fn network(model: &Model) -> Option<Id<Network>> {
    Some(segment(model)?.network_id)
}

/// The main router's port that is the provider network's gateway.
pub(super) fn interconnect_port(network: Id<Network>) -> String {
    router_port(MAIN_ROUTER, &names::interconnect_switch(&row_name(network)))
}

/// Refuses a new network that would need a link between hosts, which they do not have under BGP.
pub fn check_new(network: &Network, model: &Model, config: &Config) -> Result<()> {
    let has = |wanted| model.segments_of(network.id).iter().any(|it| it.network_type == wanted);
    let problem = match config.plugins.bgp {
        Some(_) if has(NetworkType::Vlan) => "with BGP, no network can be a VLAN",
        Some(_) if has(NetworkType::Flat) && segment(model).is_none() => {
            "with BGP, only one network can be flat"
        }
        _ => return Ok(()),
    };
    Err(Error::bad_request("network", problem))
}

pub fn render(rows: &mut Rows, network: &Network, model: &Model, config: &Config) {
    let segment = config.plugins.bgp.and_then(|_| segment(model));
    let Some(segment) = segment.filter(|it| it.network_id == network.id) else { return };
    let mut rows = BgpRows(rows);
    join_main_router(&mut rows, network);

    let switch = names::interconnect_switch(&row_name(network.id));
    let uuid =
        rows.bridged_switch(&switch, segment.physical_network.as_deref().unwrap_or_default());
    let gateways = model.subnets_of(network.id).filter_map(|subnet| {
        let gateway = subnet.gateway_ip.filter(|it| it.is_ipv4())?;
        Some(format!("{gateway}/{}", subnet.cidr.prefix_len()))
    });
    rows.router_port(MAIN_ROUTER, &interconnect_port(network.id))
        .set("networks", Datum::set(gateways));
    // The main router answers ARP for floating IPs, which may be on other hosts.
    let floating =
        model.with(FloatingIp::BY_NETWORK, network.id).filter(|it| it.association.is_some());
    let addresses = join(floating.filter_map(|it| Some(it.address?.to_string())).sorted(), " ");
    let port = rows.switch_port((&switch, uuid), MAIN_ROUTER);
    if !addresses.is_empty() {
        port.key("options", "arp_proxy", addresses);
    }
}

/// Gives the main router a port with no address on a network. No packet uses the port. Through it,
/// OVN finds the network's addresses to announce.
pub(super) fn join_main_router(rows: &mut BgpRows<'_>, network: &Network) {
    let switch = row_name(network.id);
    rows.router_port(MAIN_ROUTER, &router_port(MAIN_ROUTER, &switch));
    rows.switch_port((&switch, network.id.uuid()), MAIN_ROUTER);
}

pub fn add_for_floating_ip(change: &mut Change<'_>, id: Id<FloatingIp>) {
    if change.config.plugins.bgp.is_some() && change.alters(id, |it| it.association.and(it.address))
    {
        network(change.after).into_iter().for_each(|network| change.add(network));
    }
}
