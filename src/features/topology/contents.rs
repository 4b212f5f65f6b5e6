//! What the picture of a project shows to one caller.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::kinds::{FloatingIp, Network, Port, Router};
use crate::rest::{Resource, View};
use crate::types::Id;

pub struct Contents<'a> {
    /// The external networks, and then the others, each in the order of their names.
    pub networks: Vec<Members<'a>>,
    pub routers: Vec<&'a Router>,
    /// One port for each router and each network that the router is on.
    pub links: Vec<(Id<Router>, &'a Port)>,
}

/// A network, with what the project has on it.
pub struct Members<'a> {
    pub network: &'a Network,
    pub ports: Vec<&'a Port>,
    pub floating_ips: Vec<&'a FloatingIp>,
}

impl<'a> Contents<'a> {
    pub fn of(project: &str, view: View<'a>) -> Self {
        let model = view.model;
        let routers = model.of_project::<Router>(project).filter(|it| view.can_see(*it));
        let routers = Vec::from_iter(routers.sorted_by_cached_key(|it| order(&name(*it, view))));
        let links = routers.iter().flat_map(|router| {
            let ports = model.router_ports(router.id).filter(|port| shows_link(router, port, view));
            ports.unique_by(|port| port.network_id).map(|port| (router.id, port))
        });
        let links =
            Vec::from_iter(links.filter(|(_, port)| view.get_visible(port.network_id).is_ok()));

        let mut members = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
        let own = model.of_project::<Network>(project).map(|network| network.id);
        let shown = own.chain(links.iter().map(|(_, port)| port.network_id));
        members.extend(shown.map(|id| (id, Default::default())));
        let ports = model.of_project::<Port>(project).filter(|port| port.service_role.is_none());
        for port in ports.filter(|port| view.can_see(*port)) {
            members.entry(port.network_id).or_default().0.push(port);
        }
        let is_readable = |it: &&FloatingIp| {
            view.can_see(*it)
                && ["floating_ip_address", "port_id"].iter().all(|name| view.can_read(*it, name))
        };
        for floating in model.of_project::<FloatingIp>(project).filter(is_readable) {
            members.entry(floating.network_id).or_default().1.push(floating);
        }
        let networks = members.into_iter().filter_map(|(id, (mut ports, mut floating_ips))| {
            ports.sort_by_key(|port| port.ips().next());
            floating_ips.sort_by_key(|floating| floating.address);
            Some(Members { network: view.get_visible(id).ok()?, ports, floating_ips })
        });
        let networks = networks
            .sorted_by_cached_key(|it| (!it.network.external, order(&name(it.network, view))));
        Self { networks: networks.collect(), routers, links }
    }
}

/// A gateway's port belongs to no project, so its link is shown to whoever may read the router's
/// gateway.
fn shows_link(router: &Router, port: &Port, view: View<'_>) -> bool {
    match port.is_interface() {
        true => view.allows("get_port", port) || !view.is_in_scope(port),
        false => view.can_read(router, "external_gateway_info"),
    }
}

/// A resource's name, or an empty name if the rules hide it.
pub fn name(resource: &impl Resource, view: View<'_>) -> String {
    if view.can_read(resource, "name") { resource.label().into() } else { String::new() }
}

/// The sort key of a name, by which `web-9` comes before `web-10`.
fn order(name: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { 0 }, run.into())).collect()
}
