//! Whether a port is in a state to send and receive.

use super::advice::{argument, called, for_administrators, remedy};
use super::walk::{Outcome, Place, Reason, Walk};
use crate::kinds::port::{Status, VifType};
use crate::kinds::{Agent, Port};
use crate::model::Key;

impl Walk<'_> {
    pub fn check_enabled(&self, port: &Port) -> Outcome {
        let (place, view) = (Place::of(port), self.view);
        if self.model().refusal(Key::of(port.id)).is_some() {
            let advice = for_administrators(view, "`nucleon sync check` gives its reason.");
            return place.blocks(Reason::Refused, "OVN has refused the port.", advice);
        }
        if !port.admin_state_up {
            let command =
                format!("openstack port set --enable {}", argument(port, Port::BY_NAME, view));
            let advice = remedy(view, (port, &["update_port"]), "enable it", &command);
            return place.blocks(Reason::Disabled, "The port is disabled.", advice);
        }
        Ok(())
    }

    /// Checks that a guest's port is enabled, and up on a live host.
    pub fn check_guest(&self, port: &Port) -> Outcome {
        if let Some(balancer) = load_balancer(port) {
            return Place::of(port).blocks(
                Reason::Unknown,
                "This is the address of a load balancer, whose listeners and members only Octavia knows.",
                format!(
                    "See its members with `openstack loadbalancer status show {balancer}`, and ask \
                     about a member's port."
                ),
            );
        }
        self.check_enabled(port)?;
        if port.service_role.is_some() {
            return Ok(());
        }
        self.check_host(port)?;
        let (message, advice) = match port.binding.vif_type {
            _ if port.status == Status::Active => return Ok(()),
            VifType::Unbound => self.unbound(port),
            VifType::Failed => self.binding_failed(port),
            _ => self.unplugged(port),
        };
        Place::of(port).blocks(Reason::Unbound, message, advice)
    }

    fn check_host(&self, port: &Port) -> Outcome {
        let (view, host) = (self.view, &port.binding.host);
        let mut agents = self.model().with(Agent::BY_HOST, host);
        match agents.find(|it| it.state.agent_type.is_controller()) {
            Some(_) if view.call.hosts.chassis_of_host(host).is_some() => Ok(()),
            Some(agent) if view.can_see(agent) && view.can_read(port, "binding:host_id") => {
                Place::of(agent).blocks(
                    Reason::DeadHost,
                    format!("The host of port {} does not answer.", called(port, view)),
                    "Start its ovn-controller, or move the server to another host.",
                )
            }
            Some(_) => Place::of(port).blocks(
                Reason::DeadHost,
                "The port's host does not answer.",
                "Ask an administrator, or have the server moved.",
            ),
            None => Ok(()),
        }
    }

    fn unbound(&self, port: &Port) -> (String, String) {
        let command = format!(
            "openstack server add port SERVER {}",
            argument(port, Port::BY_NAME, self.view)
        );
        let advice = match port.server() {
            Some(server) => {
                format!("Its server may be shelved: see `openstack server show {server}`.")
            }
            None => remedy(self.view, (port, &["update_port"]), "attach it to a server", &command),
        };
        ("The port is not bound to any host.".into(), advice)
    }

    fn binding_failed(&self, port: &Port) -> (String, String) {
        let view = self.view;
        let reason = port.binding.failure.as_ref().filter(|_| view.call.caller.is_admin());
        let reason = reason.map(|reason| format!(": {reason}")).unwrap_or_default();
        let retry = format!(
            "Once the cause is gone, an update binds it again: run `openstack port set --disable {0}`, and then `openstack port set --enable {0}`.",
            argument(port, Port::BY_NAME, view)
        );
        (
            format!("The port could not be bound to its host{reason}."),
            for_administrators(view, retry),
        )
    }

    /// A host does not claim a port that is bound to another, so OVN shows an interface on the wrong
    /// host just as it shows none.
    fn unplugged(&self, port: &Port) -> (String, String) {
        let view = self.view;
        let host = match view.can_read(port, "binding:host_id") {
            true => format!("the host {}", port.binding.host),
            false => "a host".into(),
        };
        let message = format!(
            "The port is bound to {host}, and has no interface there. Its server is stopped, or runs \
             on another host."
        );
        let rebind = match view.allows("update_port:binding:host_id", port) {
            true => format!(
                "bind the port there with `openstack port set --host HOST {}`",
                argument(port, Port::BY_NAME, view)
            ),
            false => "ask an administrator to bind the port there".into(),
        };
        (message, format!("Start the server. If it runs on another host, {rebind}."))
    }
}

/// The id of the Octavia load balancer whose address a port reserves.
pub fn load_balancer(port: &Port) -> Option<uuid::Uuid> {
    let of_device = port.device_id.strip_prefix("lb-").filter(|_| port.device_owner == "Octavia");
    let id = of_device.or(port.name.strip_prefix("ovn-lb-vip-"));
    id.filter(|_| port.binding.host.is_empty())?.parse().ok()
}
