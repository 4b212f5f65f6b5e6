//! A network's DNS row, from which each host answers its guests' queries.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;

use super::{Network, Switch};
use crate::config::Config;
use crate::kinds::Port;
use crate::model::{Key, Model};
use crate::ovn::{Names, Rows, Table, dns_row, join, row_name};
use crate::ovsdb::Datum;
use crate::types::{Id, dns};

pub fn render(rows: &mut Rows, id: Id<Network>, model: &Model, config: &Config) {
    let records = records(id, model.with(Port::BY_DNS_NETWORK, id), model, config);
    if !records.is_empty() {
        let row = rows
            .add(Table::Dns, dns_row(Key::of(id)))
            .set("records", Datum::map(records))
            .id("ls_name", row_name(id));
        for switch in Switch::all(id, model, config) {
            row.under(Table::Switch, switch.row(), "dns_records");
        }
        if config.ovn.owns_dns_records {
            row.key("options", "ovn-owned", "true");
        }
    }
}

/// The records that [`render`] gives `names`, computed from only the ports that could have them.
pub fn render_names(id: Id<Network>, names: &Names, model: &Model, config: &Config) -> Datum {
    let by_label = names.iter().flat_map(|name| model.ports_by_dns_label(id, name));
    let addresses = names.iter().filter_map(|name| dns::address(name));
    let holders = addresses.flat_map(|address| {
        let everywhere = model.with(Port::BY_ADDRESS, address);
        everywhere.filter(|port| port.network_id == id && port.is_named())
    });
    let records = records(id, by_label.chain(holders), model, config).into_iter();
    Datum::map(records.filter(|(name, _)| names.contains(name)))
}

/// The DNS records of `ports`, which are on network `id`, as pairs of a name and its answer.
pub fn records<'a>(
    id: Id<Network>,
    ports: impl Iterator<Item = &'a Port>,
    model: &Model,
    config: &Config,
) -> Vec<(String, String)> {
    let (Some(network), Some(site)) = (model.get(id), &config.networks.dns_domain) else {
        return Vec::new();
    };
    let domains = [site, &network.dns_domain].map(|domain| domain.trim_end_matches('.'));
    let (mut forward, mut records) = (BTreeMap::<String, BTreeSet<IpAddr>>::new(), Vec::new());
    for port in ports.filter(|port| !port.fixed_ips.is_empty()) {
        let Some(host) = dns::relative(&port.dns_name, site) else { continue };
        let full = domains
            .iter()
            .filter(|domain| dns::check(domain).is_ok())
            .map(|domain| format!("{host}.{domain}"));
        for name in full.chain([host.into()]) {
            forward.entry(name).or_default().extend(port.ips());
        }
        records.extend(
            port.ips().map(|address| (dns::reverse(address), format!("{host}.{}", domains[0]))),
        );
    }
    records.extend(forward.into_iter().map(|(name, addresses)| (name, join(addresses, " "))));
    records
}
