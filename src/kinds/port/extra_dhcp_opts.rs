//! Validates a request's `extra_dhcp_opts` and merges them into the port.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::ovn::dhcp_option;
use super::{DhcpOption, Port};
use crate::rest::{Error, Input, Result};
use crate::types::ip::Family;

const MAX_OPTIONS: usize = 255;

#[derive(Deserialize)]
struct Given {
    opt_name: String,
    opt_value: Option<String>,
    #[serde(default)]
    ip_version: Family,
}

/// Sets or removes each option in the request, and leaves the others.
pub fn merge(port: &mut Port, input: &Input) -> Result<()> {
    let mut seen = BTreeSet::new();
    let given: Vec<Given> = input.given("extra_dhcp_opts")?.unwrap_or_default();
    for Given { opt_name, opt_value, ip_version } in given {
        if !seen.insert((ip_version, opt_name.clone())) {
            return Err(Error::invalid(format!("the DHCP option '{opt_name}' is given twice")));
        }
        let options = &mut port.dhcp_options;
        let place =
            options.iter().position(|o| o.ip_version == ip_version && o.opt_name == opt_name);
        match (opt_value.map(|opt_value| DhcpOption { opt_name, opt_value, ip_version }), place) {
            (Some(option), Some(place)) => options[place] = checked(option)?,
            (Some(option), None) => options.push(checked(option)?),
            (None, Some(place)) => drop(options.remove(place)),
            (None, None) => {}
        }
    }
    if port.dhcp_options.len() > MAX_OPTIONS {
        return Err(Error::invalid(format!("a port can have {MAX_OPTIONS} DHCP options at most")));
    }
    Ok(())
}

fn checked(option: DhcpOption) -> Result<DhcpOption> {
    let name = &option.opt_name;
    if name.trim().is_empty() {
        return Err(Error::invalid("a DHCP option needs a name"));
    }
    match dhcp_option::effect(&option) {
        Ok(_) => Ok(option),
        Err(wanted) => Err(Error::invalid(format!("the DHCP option '{name}' takes {wanted}"))),
    }
}
