//! Binds a port to a host, within the request that names the host. Nova reads the outcome from
//! the reply, and tries another host on `binding_failed`.

use serde_json::{Value, json};

use super::failure;
use crate::config::Config;
use crate::kinds::Segment;
use crate::kinds::port::{Attachment, Binding, Port, VifType, VnicType};
use crate::model::{Chassis, Model};
use crate::rest::{Call, Error, Result};
use crate::types::{Id, NetworkType};

/// Binds an updated port again if its host, VNIC type or switchdev capability has changed, or if it
/// was not bound. Otherwise the binding stands, so that a host which misses heartbeats cannot cost
/// a running guest its port.
pub fn rebind(port: &mut Port, old: &Port, model: &Model, call: &Call) -> Result<()> {
    let basis =
        |binding: &Binding| (binding.host.clone(), binding.vnic_type, binding.is_switchdev());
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
pub fn bound(mut binding: Binding, port: &Port, model: &Model, call: &Call) -> Result<Binding> {
    check_hosts(&binding)?;
    binding.note_trust(port.trusted);
    binding.failure = None;
    if let Some(segment) = bare_metal_segment(&binding, port, model, &call.config) {
        let details = json!({"connectivity": "l2", "bound_drivers": {"0": "baremetal"}});
        let (vif_type, segment) = (VifType::Other, Some(segment));
        return Ok(Binding { vif_type, vif_details: details.into(), segment, ..binding });
    }
    // A remote-managed port is plugged by its card's chassis, and not by its host's.
    let card = binding.representor().ok().flatten().and_then(|it| it.chassis(model));
    let host = match binding.vnic_type {
        VnicType::RemoteManaged => card.map_or("", |chassis| &chassis.hostname),
        _ => &binding.host,
    };
    let is_advisory = call.config.dialect.bindings_are_advisory;
    let chassis = call
        .hosts
        .chassis_of_host(host)
        .or_else(|| call.hosts.named(&binding.host).filter(|_| is_advisory));
    let carried =
        |chassis: &Chassis| model.segments_for(port).into_iter().find(|it| chassis.carries(it));
    let segment = chassis.and_then(carried).map(|segment| segment.id);
    let (vif_type, details) = match chassis.filter(|_| segment.is_some()) {
        _ if binding.host.is_empty() => (VifType::Unbound, Value::Null),
        Some(chassis) => plug(port, &binding, chassis, model, &call.config),
        // With no Southbound database, there are no hosts to check against.
        None if is_advisory && call.hosts.is_empty() => (VifType::Ovs, Value::Null),
        None => (VifType::Failed, Value::Null),
    };
    let segment = segment.filter(|_| call.config.ovn.has_segment_switches);
    let failure = (vif_type == VifType::Failed)
        .then(|| failure::reason(&binding, chassis, port, model).into());
    Ok(Binding { vif_type, vif_details: details.into(), segment, failure, ..binding })
}

/// The segment on which a bare-metal node is bound, if the site has the mechanism driver `baremetal`.
/// That driver binds only on a flat network, where no switch needs to be told.
fn bare_metal_segment(
    binding: &Binding,
    port: &Port,
    model: &Model,
    config: &Config,
) -> Option<Id<Segment>> {
    let is_node = binding.vnic_type == VnicType::Baremetal && !binding.is_switchdev();
    if !is_node || !config.networks.binds_bare_metal || binding.host.is_empty() {
        return None;
    }
    let mut segments = model.segments_for(port).into_iter();
    segments.find(|it| it.network_type == NetworkType::Flat).map(|segment| segment.id)
}

/// Refuses a profile that asks for a parent port, a VTEP or a representor in a way that OVN could not follow.
pub fn check_attachment(binding: &Binding, port: &Port, model: &Model) -> Result<()> {
    let invalid = |problem| Error::invalid(format!("in binding:profile, {problem}"));
    binding.representor().map_err(invalid)?;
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
        VnicType::Normal | VnicType::Vdpa | VnicType::RemoteManaged => VifType::Ovs,
        VnicType::Direct | VnicType::DirectPhysical | VnicType::Macvtap | VnicType::Baremetal
            if binding.is_switchdev() =>
        {
            VifType::Ovs
        }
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
