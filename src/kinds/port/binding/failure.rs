//! Says why a port could not be bound, and what an administrator can do about it.

use itertools::Itertools;

use crate::kinds::port::{Binding, VnicType};
use crate::kinds::{Agent, Port};
use crate::model::{Chassis, Model};

/// `chassis` is the live chassis of the binding's host, if there is one.
pub fn reason(binding: &Binding, chassis: Option<&Chassis>, port: &Port, model: &Model) -> String {
    let (host, vnic_type) = (&binding.host, binding.vnic_type);
    if !VnicType::OF_OVN.contains(&vnic_type) {
        return format!("OVN does not plug ports of the VNIC type {vnic_type}");
    }
    if vnic_type == VnicType::Baremetal && !binding.is_switchdev() {
        return "a bare-metal port is bound only on a flat network, with `baremetal` in [ml2] \
                mechanism_drivers"
            .into();
    }
    let segments = model.segments_for(port);
    match chassis {
        None if vnic_type == VnicType::RemoteManaged => {
            "no live chassis has the card_serial_number that binding:profile names".into()
        }
        None if model.with(Agent::BY_HOST, host).any(|it| it.state.agent_type.is_controller()) => {
            format!("ovn-controller does not answer on the host {host:?}")
        }
        None => format!(
            "no chassis has the host name {host:?}; set external_ids:hostname in that host's Open \
             vSwitch"
        ),
        Some(_) if segments.is_empty() => "the network has no segment".into(),
        Some(chassis) if !segments.iter().any(|segment| chassis.carries(segment)) => {
            let names = segments.iter().filter_map(|segment| segment.physical_network.as_ref());
            format!(
                "the host {host:?} has no bridge for the physical network {:?}; add it to \
                 external_ids:ovn-bridge-mappings there",
                names.format(" or ")
            )
        }
        Some(_) => format!("a {vnic_type} port is bound only with the capability switchdev"),
    }
}
