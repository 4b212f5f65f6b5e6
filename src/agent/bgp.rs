//! The extension `ovn-bgp`: joins this host's bridges to the routers that `kinds::bgp` describes.
//!
//! The keys of Open vSwitch's `external_ids` that name the bridges are those of Neutron's agent.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::Duration;

use itertools::Itertools;
use serde::Deserialize;
use tokio::process::Command;
use tokio::time::timeout;

use super::host::Host;
use super::{Api, Bridge, Database, Extension, Flow, Need, Result};
use crate::kinds::bgp::names::{self, MAIN_ROUTER};
use crate::ovsdb::{Mutation, Operation};

/// How often the host's own addresses are read again. Nothing announces a change to them.
const ADDRESS_INTERVAL: Duration = Duration::from_secs(10);
const SETTINGS: &str = "Open_vSwitch";
/// The ICMPv6 types of router and neighbour discovery.
const DISCOVERY: [u8; 4] = [133, 134, 135, 136];

pub(super) struct Bgp(Api);

impl Extension for Bgp {
    const NAME: &'static str = "ovn-bgp";

    fn needs() -> Vec<Need> {
        vec![Need::new(Database::Switch, SETTINGS, &["external_ids"])]
    }

    fn new(api: Api) -> Result<Self> {
        Ok(Self(api))
    }

    async fn start(&mut self) -> Result {
        let (api, mut installed) = (self.0.clone(), Installed::new());
        let mut views = api.views();
        install_flows(&api, &mut installed).await?;
        self.0.spawn(async move {
            loop {
                map_bridges(&api).await?;
                install_flows(&api, &mut installed).await?;
                _ = timeout(ADDRESS_INTERVAL, views.changed()).await;
            }
        });
        Ok(())
    }
}

/// The flows that are on each bridge, by the bridge's name.
type Installed = BTreeMap<String, (Bridge, Vec<Flow>)>;

/// Makes each peer bridge a physical network of its own name, and the interface on which OVN looks
/// for the routes that were learned there.
async fn map_bridges(api: &Api) -> Result {
    let (view, rows) = (api.view(), api.rows(SETTINGS));
    let (Some(row), Some(bridges)) = (rows.first(), &view.host.bgp_peer_bridges) else {
        return Ok(());
    };
    let mut mappings = view.host.mappings.clone();
    mappings.extend(bridges.iter().map(|bridge| (bridge.clone(), bridge.clone())));
    let mut mutations = Vec::new();
    if mappings != view.host.mappings {
        let text = mappings.iter().map(|(network, bridge)| format!("{network}:{bridge}")).join(",");
        mutations.extend(Mutation::set_key("external_ids", "ovn-bridge-mappings", &text));
    }
    let (key, ports) =
        ("dynamic-routing-port-mapping", bridges.iter().map(|it| format!("{it}={it}")).join(","));
    if row.key("external_ids", key) != Some(&ports) {
        mutations.extend(Mutation::set_key("external_ids", key, &ports));
    }
    if !mutations.is_empty() {
        api.transact(vec![Operation::mutate(SETTINGS, row.uuid().parse()?, mutations)]).await??;
    }
    Ok(())
}

async fn install_flows(api: &Api, installed: &mut Installed) -> Result {
    let view = api.view();
    let (host, mut wanted) = (&view.host, BTreeMap::new());
    let devices = devices().await?;
    for bridge in host.bgp_peer_bridges.iter().flatten() {
        let own = devices.iter().filter(|it| it.ifname == "lo" || it.ifname == *bridge);
        let addresses =
            own.flat_map(|it| &it.addr_info).map(|it| it.local).filter(|it| !it.is_loopback());
        wanted.extend(peer_flows(host, bridge, addresses).map(|flows| (bridge.clone(), flows)));
    }
    if let Some(bridge) = &host.bgp_interconnect_bridge {
        wanted.extend(interconnect_flows(host, bridge).map(|flows| (bridge.clone(), flows)));
    }
    for name in wanted.keys() {
        installed.entry(name.clone()).or_insert_with(|| (api.bridge(name), Vec::new()));
    }
    for (name, (bridge, present)) in installed {
        let flows = wanted.remove(name).unwrap_or_default();
        if flows != *present {
            bridge.replace(&flows).await?;
            *present = flows;
        }
    }
    Ok(())
}

/// The flows of a bridge that leads to a peer, once it has its one NIC and OVN's patch port. The
/// host keeps what is meant for itself, such as the BGP session, and its router in OVN gets the rest.
///
/// Each priority is one above that of Neutron's agent, whose flows may still be there.
fn peer_flows(host: &Host, bridge: &str, own: impl Iterator<Item = IpAddr>) -> Option<Vec<Flow>> {
    let open = || host.interfaces.values().filter(|it| it.bridge == bridge && it.ofport > 0);
    let nic = open().filter(|it| it.is_system).exactly_one().ok()?.ofport;
    let patch = host.localnet_patches(bridge).next()?.1;
    let (router, switch) =
        (names::chassis_router(&host.chassis), names::peer_switch(&host.chassis, bridge));
    let to_router = format!(
        "mod_dl_dst:{},output:{patch}",
        names::mac_of(&names::router_port(&router, &switch))
    );
    let to_both = |matches: String| {
        Flow::new(0, 101, format!("in_port={nic},{matches}"), format!("NORMAL,{to_router}"))
    };
    let mut flows = vec![
        Flow::new(0, 101, "arp", "NORMAL"),
        Flow::new(0, 81, format!("in_port={nic}"), &to_router),
        to_both("ipv6,ipv6_dst=fe80::/64".into()),
    ];
    flows.extend(DISCOVERY.map(|kind| to_both(format!("icmp6,icmp_type={kind}"))));
    flows.extend(own.filter_map(|address| {
        let matches = match address {
            IpAddr::V4(_) => format!("ip,nw_dst={address}"),
            IpAddr::V6(address) if address.is_unicast_link_local() => return None,
            IpAddr::V6(_) => format!("ipv6,ipv6_dst={address}"),
        };
        Some(Flow::new(0, 102, format!("in_port={nic},{matches}"), "NORMAL"))
    }));
    Some(flows)
}

/// The flows of the provider network's bridge, once it has both patch ports. All that leaves the
/// provider network on this host goes to the main router.
fn interconnect_flows(host: &Host, bridge: &str) -> Option<Vec<Flow>> {
    let patches = || host.localnet_patches(bridge);
    let provider = patches().find(|(port, _)| port.starts_with("provnet-"))?.1;
    let (switch, interconnect) = patches()
        .find_map(|(port, number)| Some((names::switch_of_localnet_port(port)?, number)))?;
    let mac = names::mac_of(&names::router_port(MAIN_ROUTER, switch));
    Some(vec![
        Flow::new(
            0,
            11,
            format!("in_port={provider}"),
            format!("mod_dl_dst:{mac},output:{interconnect}"),
        ),
        Flow::new(0, 11, format!("in_port={interconnect}"), format!("output:{provider}")),
    ])
}

/// A network device, as `ip -json address` lists it.
#[derive(Deserialize)]
struct Device {
    ifname: String,
    addr_info: Vec<Address>,
}

#[derive(Deserialize)]
struct Address {
    local: IpAddr,
}

async fn devices() -> Result<Vec<Device>> {
    let listing = Command::new("ip").args(["-json", "address"]).output().await;
    Ok(serde_json::from_slice(
        &listing.map_err(|error| format!("ip cannot be run: {error}"))?.stdout,
    )?)
}
