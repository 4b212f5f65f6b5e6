//! A network's DNS row, from which each host answers its guests' queries.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;

use super::{join, row_name};
use crate::config::Config;
use crate::model::{Facet, Model, Network};
use crate::ovn::rows::Rows;
use crate::ovn::tables::Table;
use crate::ovsdb::Datum;
use crate::types::{Id, dns};

pub fn render(rows: &mut Rows, id: Id<Network>, model: &Model, config: &Config) {
    let (Some(network), Some(site)) = (model.get(id), &config.networks.dns_domain) else { return };
    let domains = [site, &network.dns_domain].map(|domain| domain.trim_end_matches('.'));
    let (mut forward, mut records) = (BTreeMap::<String, BTreeSet<IpAddr>>::new(), Vec::new());
    for port in model.ports.with(Facet::Named, id).filter(|port| !port.fixed_ips.is_empty()) {
        let Some(host) = dns::relative(&port.dns_name, site) else { continue };
        let full = domains
            .iter()
            .filter(|domain| !domain.is_empty())
            .map(|domain| format!("{host}.{domain}"));
        for name in full.chain([host.into()]) {
            forward.entry(name).or_default().extend(port.ips());
        }
        records.extend(
            port.ips().map(|address| (dns::reverse(address), format!("{host}.{}", domains[0]))),
        );
    }
    records.extend(forward.into_iter().map(|(name, addresses)| (name, join(addresses, " "))));
    if !records.is_empty() {
        rows.add(Table::Dns, id.derive("dns"))
            .under(Table::Switch, id.uuid(), "dns_records")
            .set("records", Datum::map(records))
            .id("ls_name", row_name(id));
    }
}
