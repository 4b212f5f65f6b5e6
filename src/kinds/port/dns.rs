//! A port's name in the internal DNS.

use std::net::IpAddr;

use super::{FixedIp, Port};
use crate::config::Networks;
use crate::rest::{self, Cell, Error, Input, Result};
use crate::types;

pub fn update(port: &mut Port, config: &Networks, input: &Input) -> Result<()> {
    if let Some(domain) = rest::dns::domain(input)? {
        port.dns_domain = domain;
    }
    let Some(name) = rest::dns::name(input)? else { return Ok(()) };
    let domain = config.api_domain();
    let problem = match types::dns::relative(&name, domain) {
        None => "a name that ends with a dot must be within",
        Some(host) if host.len() + domain.len() > 253 => "it is too long to stand before",
        Some(_) => {
            port.dns_name = name;
            return Ok(());
        }
    };
    Err(Error::attribute("dns_name", format_args!("{problem} the domain {domain}")))
}

/// A port's `dns_assignment`. A port with no DNS name shows a name made from each address, as
/// Neutron's agents named it.
pub fn assignments<'a>(port: &'a Port, config: &'a Networks) -> Cell<'a> {
    let domain = config.api_domain();
    let published = port.published.as_ref().map(|it| it.domain.trim_end_matches('.'));
    Cell::records(port.fixed_ips.iter().map(move |&FixedIp { ip_address, .. }| {
        let hostname = match port.dns_name.as_str() {
            "" => host_name(ip_address),
            name => name.into(),
        };
        let fqdn = match hostname.ends_with('.') {
            true => hostname.clone(),
            false => [&hostname, ".", published.unwrap_or(domain), "."].concat(),
        };
        [("ip_address", ip_address.into()), ("hostname", hostname.into()), ("fqdn", fqdn.into())]
    }))
}

/// The default host name for an address, such as `host-10-0-0-2`.
fn host_name(address: IpAddr) -> String {
    let mut name = String::with_capacity(20) + "host";
    match address {
        IpAddr::V4(address) => {
            for octet in address.octets() {
                name.extend(["-", itoa::Buffer::new().format(octet)]);
            }
        }
        IpAddr::V6(address) => name.extend(["-", &address.to_string().replace(['.', ':'], "-")]),
    }
    name
}
