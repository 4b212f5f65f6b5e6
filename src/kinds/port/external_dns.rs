//! The name under which a port or a floating IP is published in Designate.

use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use super::Port;
use crate::kinds::network_segment_range;
use crate::model::Model;
use crate::policy::Credential;
use crate::rest::Call;
use crate::types::{NetworkType, dns};

/// A name in Designate. It is stored, because its domain can depend on who asked for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PublishedName {
    pub host: String,
    /// The zone, with a trailing dot.
    pub domain: String,
    pub addresses: Vec<IpAddr>,
    /// The projects in whose zones the name may lie: the resource's, and then the caller's.
    pub projects: Vec<String>,
}

impl PublishedName {
    /// Returns `None` unless the two parts make a name, once the domain's keywords are replaced.
    pub fn new(
        host: &str,
        domain: &str,
        addresses: Vec<IpAddr>,
        project: &str,
        call: &Call,
    ) -> Option<Box<Self>> {
        let caller = &call.caller;
        let detail = |name| caller.details.get(&name);
        let values = [
            Some(&caller.project),
            detail(Credential::ProjectName),
            Some(&caller.user),
            detail(Credential::UserName),
        ];
        let domain =
            dns::KEYWORDS.iter().zip(values).fold(domain.to_owned(), |domain, (keyword, value)| {
                value.map_or(domain.clone(), |value| domain.replace(keyword, &value.to_lowercase()))
            });
        let host = dns::relative(host, call.config.networks.api_domain())?;
        dns::check(host).and(dns::check(&domain)).ok()?;
        let mut projects = vec![project.to_owned(), caller.project.clone()];
        projects.dedup();
        projects.retain(|project| !project.is_empty());
        Some(Self { host: host.into(), domain, addresses, projects }.into())
    }
}

/// Gives a port the published name that a create, or an update of `old`, leaves it with. As in
/// Neutron, a name keeps its domain until the port's own DNS attributes change.
pub fn update(port: &mut Port, old: Option<&Port>, model: &Model, call: &Call) {
    if call.config.designate.is_none() || call.config.networks.dns_domain.is_none() {
        return;
    }
    if old.is_none_or(|old| (&old.dns_name, &old.dns_domain) != (&port.dns_name, &port.dns_domain))
    {
        let network = model.get(port.network_id).filter(|_| is_published_from(port, model, call));
        let domain = network
            .map(|it| if port.dns_domain.is_empty() { &it.dns_domain } else { &port.dns_domain });
        let (addresses, project) = (addresses(port, model), &port.standard.project);
        port.published =
            domain.and_then(|it| PublishedName::new(&port.dns_name, it, addresses, project, call));
    }
}

/// The addresses to publish: those on subnets that ask for it, or all if the port is on no such subnet.
pub fn addresses(port: &Port, model: &Model) -> Vec<IpAddr> {
    let chosen = model.addresses_of(port).filter(|(_, subnet)| subnet.dns_publish_fixed_ip);
    match Vec::from_iter(chosen.map(|(address, _)| address)) {
        chosen if chosen.is_empty() => port.ips().collect(),
        chosen => chosen,
    }
}

/// Whether the ports of a port's network are published. They are if a subnet asks for it, or if the
/// network is a provider's: it is not external, and has an id that projects are not given.
fn is_published_from(port: &Port, model: &Model, call: &Call) -> bool {
    if model.subnets_of(port.network_id).any(|subnet| subnet.dns_publish_fixed_ip) {
        return true;
    }
    let is_providers = match model.segments_of(port.network_id)[..] {
        [segment] if segment.network_type == NetworkType::Local => false,
        [segment] => !network_segment_range::is_for_projects(segment, model, &call.config),
        _ => true,
    };
    is_providers && model.get(port.network_id).is_some_and(|network| !network.external)
}
