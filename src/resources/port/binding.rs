//! Binds a port to a host, within the request that names the host. Nova reads the outcome from
//! the reply, and tries another host on `binding_failed`.

use serde_json::{Value, json};

use crate::config::Ovn;
use crate::model::{Binding, Chassis, Model, Port, VifType, VnicType};
use crate::resources::common::{Call, Error, Result};

/// Binds again if what the binding rests on has changed, or if it had failed. Otherwise the
/// binding stands, so that a host which misses heartbeats cannot cost a running guest its port.
pub fn rebind(port: &mut Port, old: &Port, model: &Model, call: &Call) -> Result<()> {
    let basis = |port: &Port| {
        (port.binding.host.clone(), port.binding.vnic_type, is_switchdev(&port.binding))
    };
    if old.binding.is_bound() && basis(port) == basis(old) {
        Ok(())
    } else {
        bind(port, model, call)
    }
}

pub fn bind(port: &mut Port, model: &Model, call: &Call) -> Result<()> {
    let host = &port.binding.host;
    // OVN reads a comma there as a list of hosts.
    if host.contains(',') {
        return Err(Error::invalid("binding:host_id cannot contain a comma"));
    }
    let network = model.get(port.network_id);
    let physical_network = network.and_then(|network| network.segment.physical_network.as_ref());
    let chassis = call.hosts.serving(host);
    let chassis =
        chassis.filter(|chassis| physical_network.is_none_or(|name| chassis.reaches(name)));
    let (vif_type, details) = match chassis {
        _ if host.is_empty() => (VifType::Unbound, Value::Null),
        Some(chassis) => plug(port, chassis, &call.config.ovn),
        None => (VifType::Failed, Value::Null),
    };
    port.binding.vif_type = vif_type;
    port.binding.vif_details = details.as_object().cloned().unwrap_or_default();
    Ok(())
}

fn plug(port: &Port, chassis: &Chassis, config: &Ovn) -> (VifType, Value) {
    let is_dpdk = chassis.datapath_type == "netdev" && chassis.has_vhost_user;
    let vif_type = match port.binding.vnic_type {
        VnicType::VirtioForwarder => VifType::Agilio,
        VnicType::Normal if is_dpdk => VifType::VhostUser,
        VnicType::Normal | VnicType::Vdpa => VifType::Ovs,
        VnicType::Direct if is_switchdev(&port.binding) => VifType::Ovs,
        _ => return (VifType::Failed, Value::Null),
    };
    let mut details = json!({
        "port_filter": vif_type != VifType::VhostUser,
        "connectivity": "l2",
        "bridge_name": chassis.integration_bridge,
        "datapath_type": chassis.datapath_type,
        "bound_drivers": {"0": "ovn"},
    });
    if vif_type == VifType::Ovs {
        details["ovs_create_tap"] = config.create_tap.into();
        return (vif_type, details);
    }
    // Nova names the interface alike: 14 characters in all.
    details["vhostuser_socket"] =
        format!("{}/vhu{:.11}", config.vhost_socket_dir, port.id.to_string()).into();
    if vif_type == VifType::VhostUser {
        details["vhostuser_mode"] = "server".into();
        details["vhostuser_ovs_plug"] = true.into();
    } else {
        details["vhostuser_mode"] = "client".into();
    }
    (vif_type, details)
}

/// Whether the card hands its virtual functions' traffic to Open vSwitch.
fn is_switchdev(binding: &Binding) -> bool {
    let capabilities = binding.profile.get("capabilities").and_then(Value::as_array);
    capabilities.is_some_and(|capabilities| capabilities.iter().any(|name| name == "switchdev"))
}
