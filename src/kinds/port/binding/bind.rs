//! Binds a port to a host, within the request that names the host. Nova reads the outcome from
//! the reply, and tries another host on `binding_failed`.

use serde_json::{Value, json};

use crate::config::Config;
use crate::kinds::port::{Attachment, Binding, Port, VifType, VnicType};
use crate::model::{Chassis, Model};
use crate::rest::{Call, Error, Result};

/// Binds an updated port again if its host, VNIC type or switchdev capability has changed, or if it
/// was not bound. Otherwise the binding stands, so that a host which misses heartbeats cannot cost
/// a running guest its port.
pub fn rebind(port: &mut Port, old: &Port, model: &Model, call: &Call) -> Result<()> {
    let basis =
        |binding: &Binding| (binding.host.clone(), binding.vnic_type, is_switchdev(binding));
    check_hosts(&port.binding)?;
    if port.binding.profile != old.binding.profile {
        check_attachment(&port.binding, port, model)?;
    }
    if !old.binding.is_bound() || basis(&port.binding) != basis(&old.binding) {
        port.binding = bound(port.binding.clone(), port, model, call)?;
    }
    port.inactive_bindings.retain(|other| other.host != port.binding.host);
    Ok(())
}

/// Returns `binding` with the `vif_type` and `vif_details` that plug `port` on the binding's host.
pub fn bound(binding: Binding, port: &Port, model: &Model, call: &Call) -> Result<Binding> {
    check_hosts(&binding)?;
    let is_advisory = call.config.dialect.bindings_are_advisory;
    let chassis = call
        .hosts
        .chassis_of_host(&binding.host)
        .or_else(|| call.hosts.named(&binding.host).filter(|_| is_advisory));
    let carried =
        |chassis: &Chassis| model.segments_for(port).into_iter().find(|it| chassis.carries(it));
    let segment = chassis.and_then(carried).map(|segment| segment.id);
    let chassis = chassis.filter(|_| segment.is_some());
    let (vif_type, details) = match chassis {
        _ if binding.host.is_empty() => (VifType::Unbound, Value::Null),
        Some(chassis) => plug(port, &binding, chassis, model, &call.config),
        // With no Southbound database, there are no hosts to check against.
        None if is_advisory && call.hosts.is_empty() => (VifType::Ovs, Value::Null),
        None => (VifType::Failed, Value::Null),
    };
    let segment = segment.filter(|_| call.config.ovn.has_segment_switches);
    Ok(Binding { vif_type, vif_details: details.into(), segment, ..binding })
}

/// Refuses a profile that asks for a parent port or a VTEP in a way that OVN could not follow.
pub fn check_attachment(binding: &Binding, port: &Port, model: &Model) -> Result<()> {
    let invalid = |problem| Error::invalid(format!("in binding:profile, {problem}"));
    match binding.attachment().map_err(invalid)? {
        Some(Attachment::Child { parent, .. }) if parent == port.id => {
            Err(invalid("a port cannot be its own parent"))
        }
        Some(Attachment::Child { parent, .. }) if model.get(parent).is_none() => {
            Err(Error::not_found(Port::KIND, parent))
        }
        _ => Ok(()),
    }
}

/// Refuses a comma in a host name, because OVN would read the name as a list of hosts.
fn check_hosts(binding: &Binding) -> Result<()> {
    let target = binding.profile.get("migrating_to").and_then(Value::as_str);
    for (name, host) in
        [("binding:host_id", binding.host.as_str()), ("migrating_to", target.unwrap_or(""))]
    {
        if host.contains(',') {
            return Err(Error::invalid(format!("{name} cannot contain a comma")));
        }
    }
    Ok(())
}

fn plug(
    port: &Port,
    binding: &Binding,
    chassis: &Chassis,
    model: &Model,
    config: &Config,
) -> (VifType, Value) {
    let is_dpdk = chassis.datapath_type == "netdev" && chassis.has_vhost_user;
    let vif_type = match binding.vnic_type {
        VnicType::VirtioForwarder => VifType::Agilio,
        VnicType::Normal if is_dpdk => VifType::VhostUser,
        VnicType::Normal | VnicType::Vdpa => VifType::Ovs,
        VnicType::Direct if is_switchdev(binding) => VifType::Ovs,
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
        details["ovs_create_tap"] = model.has_early_taps(config).into();
        return (vif_type, details);
    }
    // Nova gives the interface the same name, which is 14 characters long.
    details["vhostuser_socket"] =
        format!("{}/vhu{:.11}", config.ovn.vhost_socket_dir, port.id.to_string()).into();
    if vif_type == VifType::VhostUser {
        details["vhostuser_mode"] = "server".into();
        details["vhostuser_ovs_plug"] = true.into();
    } else {
        details["vhostuser_mode"] = "client".into();
    }
    (vif_type, details)
}

/// Whether the network card hands its virtual functions' traffic to Open vSwitch.
fn is_switchdev(binding: &Binding) -> bool {
    let capabilities = binding.profile.get("capabilities").and_then(Value::as_array);
    capabilities.is_some_and(|capabilities| capabilities.iter().any(|name| name == "switchdev"))
}
