//! Service ports, which nucleon creates itself for routers, floating IPs and the metadata service.

use super::{METADATA_PREFIX, Port, ServiceRole, Status, mac};
use crate::config::Config;
use crate::kinds::{Network, Router};
use crate::model::{Fork, Model};
use crate::rest::{Error, Result};
use crate::types::Id;

/// A new service port with no address yet. If `project` is empty, only administrators see the port.
pub fn draft(
    fork: &mut Fork,
    config: &Config,
    network_id: Id<Network>,
    project: &str,
    service_role: ServiceRole,
) -> Result<Port> {
    let mut port = Port { network_id, admin_state_up: true, ..fork.draft(project) };
    port.mac = mac::choose(fork, config, &port, None)?;
    assign_role(&mut port, service_role);
    Ok(port)
}

/// Gives a port a service role, and the `device_owner` and `device_id` by which clients know that
/// role. The port's groups and port security stay as the client wrote them, and have no effect from
/// then on.
pub fn assign_role(port: &mut Port, service_role: ServiceRole) {
    let (owner, device) = match service_role {
        ServiceRole::Interface(router) => ("network:router_interface", router.to_string()),
        ServiceRole::Gateway(router) => ("network:router_gateway", router.to_string()),
        ServiceRole::Floating(floating_ip) => ("network:floatingip", floating_ip.to_string()),
        ServiceRole::Metadata => {
            ("network:distributed", format!("{METADATA_PREFIX}{}", port.network_id))
        }
    };
    (port.service_role, port.device_owner, port.device_id) =
        (Some(service_role), owner.into(), device);
    port.status = if matches!(service_role, ServiceRole::Floating(_)) {
        Status::NotApplicable
    } else {
        Status::Down
    };
}

/// Refuses an update that would stop a service port from fulfilling its role.
pub fn check_update(port: &Port, old: &Port) -> Result<()> {
    let is_floating = matches!(old.service_role, Some(ServiceRole::Floating(_)));
    let is_reassigned =
        (&port.device_owner, &port.device_id) != (&old.device_owner, &old.device_id);
    if old.service_role.is_some() && is_reassigned || is_floating && port.fixed_ips != old.fixed_ips
    {
        return Err(in_use(old, "changed in that way"));
    }
    Ok(())
}

pub fn check_delete(port: &Port) -> Result<()> {
    match port.service_role {
        None | Some(ServiceRole::Metadata) => Ok(()),
        Some(_) => Err(in_use(port, "deleted")),
    }
}

/// Keeps a project from passing its port off as part of another project's router.
pub fn check_device(port: &Port, model: &Model) -> Result<()> {
    let router = port.device_id.parse().ok().and_then(|id| model.get::<Router>(id));
    if router.is_some_and(|router| router.standard.project != port.standard.project)
        && port.is_infrastructure()
    {
        let message = format!("The device_id {} is another project's router.", port.device_id);
        return Err(Error::conflict("DeviceIDNotOwnedByTenant", message));
    }
    Ok(())
}

fn in_use(port: &Port, how: &str) -> Error {
    let (id, owner) = (port.id, &port.device_owner);
    let message = format!("Port {id} cannot be {how} via the port API: has device owner {owner}.");
    Error::conflict("ServicePortInUse", message)
}
