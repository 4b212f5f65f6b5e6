//! Chooses a port's MAC address, and checks whether the address may change.

use super::Port;
use crate::config::Config;
use crate::model::Fork;
use crate::rest::{Error, Result};
use crate::types::Mac;

/// How many random MACs to try. With half of all addresses taken, one create in 2^64 fails.
const MAX_ATTEMPTS: usize = 64;

/// Returns the `asked` MAC if it is free on the port's network. If none is asked for, returns a
/// random MAC that no port has.
pub fn choose(fork: &mut Fork, config: &Config, port: &Port, asked: Option<Mac>) -> Result<Mac> {
    let network = port.network_id;
    if let Some(mac) = asked {
        let is_managed_by_client = config.dialect.mac_manager == Some(&port.device_owner);
        if !is_managed_by_client
            && fork.with(Port::BY_MAC, mac).any(|other| other.network_id == network)
        {
            let message = format!("The mac address {mac} is in use on network {network}.");
            return Err(Error::conflict("MacAddressInUse", message));
        }
        return Ok(mac);
    }
    let base = config.networks.base_mac.0;
    let fixed = if base[3] == 0 { 3 } else { 4 };
    for _ in 0..MAX_ATTEMPTS {
        let mut mac = Mac(fork.random_bytes());
        mac.0[..fixed].copy_from_slice(&base[..fixed]);
        if fork.with(Port::BY_MAC, mac).next().is_none() {
            return Ok(mac);
        }
    }
    let message = "Too few MAC addresses are free under [DEFAULT] base_mac.";
    Err(Error::conflict("MacAddressGenerationFailure", message))
}

pub fn check_changeable(port: &Port) -> Result<()> {
    if !port.binding.is_bound() {
        return Ok(());
    }
    let message = format!("Port {} is bound, so its MAC address cannot change.", port.id);
    Err(Error::conflict("PortBound", message))
}
