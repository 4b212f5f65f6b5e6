//! The bandwidth that each host offers to Nova's scheduler, as its `ovn-cms-options` declare it.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use super::Agent;
use crate::config::Config;
use crate::model::{Chassis, Model, bridge_mappings};
use crate::types::placement;

const BANDWIDTHS: &str = "resource_provider_bandwidths";
const INVENTORY_DEFAULTS: &str = "resource_provider_inventory_defaults";
const HYPERVISORS: &str = "resource_provider_hypervisors";
/// The options of `ovn-cms-options` that this module reads.
pub const OPTIONS: [&str; 3] = [BANDWIDTHS, INVENTORY_DEFAULTS, HYPERVISORS];

/// A bridge to a physical network, or a host's tunnels.
#[derive(Clone, Debug, PartialEq)]
pub struct Device {
    pub network_traits: BTreeSet<String>,
    /// Placement's inventory of each resource class.
    pub inventories: Map<String, Value>,
}

/// The devices of each hypervisor, by the names of both.
pub type Offers = BTreeMap<String, BTreeMap<String, Device>>;

/// What all hosts offer, and a description of each declaration that cannot be followed.
pub fn offers(model: &Model, config: &Config) -> (Offers, BTreeSet<String>) {
    let (mut offers, mut problems) = (Offers::new(), BTreeSet::new());
    for agent in model.all::<Agent>().filter(|it| it.state.agent_type.is_controller()) {
        let chassis = &agent.state.chassis;
        for (_, hypervisor) in pairs(chassis, HYPERVISORS) {
            offers.entry(hypervisor.into()).or_default();
        }
        for (name, rates) in pairs(chassis, BANDWIDTHS) {
            let hypervisor = pairs(chassis, HYPERVISORS).find(|(device, _)| *device == name);
            let hypervisor = hypervisor.ok_or(format!("{HYPERVISORS} does not name it"));
            match hypervisor.and_then(|it| Ok((it.1, device(chassis, name, rates, config)?))) {
                Ok((hypervisor, device)) => {
                    offers.entry(hypervisor.into()).or_default().insert(name.into(), device);
                }
                Err(problem) => {
                    let host = &chassis.hostname;
                    problems.insert(format!(
                        "the bandwidth of {name:?} on {host:?} is not reported: {problem}"
                    ));
                }
            }
        }
    }
    (offers, problems)
}

/// The items of an option of the form `NAME:VALUE;…`.
fn pairs<'a>(
    chassis: &'a Chassis,
    option: &str,
) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
    let items = chassis.placement_options.get(option).map_or("", String::as_str).split(';');
    let pairs = items
        .filter(|item| !item.trim().is_empty())
        .map(|it| it.split_once(':').unwrap_or((it, "")));
    pairs.map(|(name, value)| (name.trim(), value.trim()))
}

/// `rates` has the form `EGRESS:INGRESS`, in kilobits a second. Either may be empty.
fn device(chassis: &Chassis, name: &str, rates: &str, config: &Config) -> Result<Device, String> {
    let physical = bridge_mappings(&chassis.bridge_mappings).filter(|(_, bridge)| *bridge == name);
    let tunnels = (name == config.networks.tunnel_device).then_some(None);
    let networks = physical.map(|(network, _)| Some(network)).chain(tunnels);
    let network_traits = BTreeSet::from_iter(networks.map(placement::network_trait));
    if network_traits.is_empty() {
        return Err("it is not in ovn-bridge-mappings".into());
    }
    let (egress, ingress) = rates.split_once(':').unwrap_or((rates, ""));
    let mut inventories = Map::new();
    for (class, rate) in [(placement::EGRESS, egress), (placement::INGRESS, ingress)] {
        if !["", "0"].contains(&rate) {
            let total =
                rate.parse().map_err(|_| format!("{rate:?} is not a number of kilobits"))?;
            inventories.insert(class.into(), inventory(chassis, total)?);
        }
    }
    Ok(Device { network_traits, inventories })
}

/// An inventory with every member that Placement would fill in, so that the two can be compared.
fn inventory(chassis: &Chassis, total: u32) -> Result<Value, String> {
    let mut inventory = json!({
        "total": total, "reserved": 0, "min_unit": 1, "max_unit": i32::MAX, "step_size": 1,
        "allocation_ratio": 1.0,
    });
    for (name, text) in pairs(chassis, INVENTORY_DEFAULTS) {
        let value = match name {
            "allocation_ratio" => text.parse::<f64>().ok().map(Value::from),
            "reserved" | "min_unit" | "max_unit" | "step_size" => {
                text.parse::<u32>().ok().map(Value::from)
            }
            _ => None,
        };
        inventory[name] = value.ok_or(format!("{INVENTORY_DEFAULTS} cannot have {name}:{text}"))?;
    }
    Ok(inventory)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::AgentState;

    #[test]
    fn a_device_is_offered_only_if_its_declaration_is_whole() {
        let options = [
            (BANDWIDTHS, "br-ex:1000:;rp_tunnelled::500;br-odd:fast:1;br-none:1:1;br-lost:1:1"),
            (INVENTORY_DEFAULTS, "allocation_ratio:1.5;min_unit:5"),
            (HYPERVISORS, "br-ex:hv;rp_tunnelled:hv;br-odd:hv;br-none:hv"),
        ];
        let chassis = Chassis {
            bridge_mappings: "phys.net--1:br-ex,odd:br-odd".into(),
            placement_options: options.map(|(name, value)| (name.into(), value.into())).into(),
            ..Chassis::default()
        };
        let mut model = Model::default();
        model.insert(Agent {
            state: AgentState { chassis, ..Default::default() },
            ..Agent::default()
        });
        let (offers, problems) = offers(&model, &Config::from_text("").unwrap());

        assert_eq!(Vec::from_iter(offers["hv"].keys()), ["br-ex", "rp_tunnelled"]);
        let Device { network_traits, inventories } = &offers["hv"]["br-ex"];
        assert_eq!(Vec::from_iter(network_traits), ["CUSTOM_PHYSNET_PHYS_NET_1"]);
        assert_eq!(Vec::from_iter(inventories.keys()), [placement::EGRESS]);
        let members = ["total", "min_unit", "allocation_ratio"];
        assert_eq!(
            json!(members.map(|it| &inventories[placement::EGRESS][it])),
            json!([1000, 5, 1.5])
        );
        assert_eq!(problems.len(), 3, "{problems:?}");
    }
}
