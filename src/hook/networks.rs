//! Keeps VDSM's host networking from changing OVN's bridge and ports.

use serde_json::Value;

use super::Error;
use super::switch::Switch;

/// Refuses a request that names OVN's bridge or one of its ports, as a network, a bond or a NIC.
pub fn check(data: &Value, switch: &Switch) -> Result<(), Error> {
    for (kind, noun) in [("networks", "network"), ("bondings", "bond")] {
        for (name, wanted) in data["request"][kind].as_object().into_iter().flatten() {
            let members = wanted["nics"].as_array().into_iter().flatten();
            let devices =
                members.chain([&wanted["nic"], &wanted["bonding"]]).filter_map(Value::as_str);
            if let Some(device) = devices.chain([name.as_str()]).find(|device| switch.owns(device))
            {
                let verb = if wanted["remove"] == true { "remove" } else { "take over" };
                return Err(Error::Refused(format!(
                    "the {noun} {name:?} would {verb} {device:?}, which is OVN's: VMs on provider networks need it"
                )));
            }
        }
    }
    Ok(())
}
