//! A port's name in the internal DNS.

use std::fmt::Write;
use std::net::IpAddr;

use serde::Serialize;

use crate::config::Networks;
use crate::model::Port;
use crate::resources::common::{Error, Input, Result};
use crate::{resources, types};

#[derive(Serialize)]
pub struct Assignment {
    ip_address: IpAddr,
    hostname: String,
    fqdn: String,
}

pub fn update(port: &mut Port, config: &Networks, input: &Input) -> Result<()> {
    if let Some(domain) = resources::dns::domain(input)? {
        port.dns_domain = domain;
    }
    let Some(name) = resources::dns::name(input)? else { return Ok(()) };
    let domain = config.shown_domain();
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

/// A port with no name is shown with one made from each address, as Neutron's agents gave it.
pub fn assignments(port: &Port, config: &Networks) -> Vec<Assignment> {
    let domain = config.shown_domain();
    let assign = |ip_address: IpAddr| {
        let hostname = match types::dns::relative(&port.dns_name, domain) {
            None | Some("") => host_name(ip_address),
            Some(host) => host.into(),
        };
        Assignment { ip_address, fqdn: [&hostname, ".", domain, "."].concat(), hostname }
    };
    port.ips().map(assign).collect()
}

/// `host-10-0-0-2`
fn host_name(address: IpAddr) -> String {
    let mut name = String::with_capacity(20) + "host";
    match address {
        IpAddr::V4(address) => {
            address.octets().iter().for_each(|octet| _ = write!(name, "-{octet}"))
        }
        IpAddr::V6(address) => name.extend(["-", &address.to_string().replace(['.', ':'], "-")]),
    }
    name
}
