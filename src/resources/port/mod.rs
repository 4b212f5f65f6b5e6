//! Ports.

pub mod addresses;
mod binding;
mod dhcp_options;
mod fields;
mod mac;
pub mod status;

use super::common::{Call, Fields, Input, Resource, Result, View};
use super::notify;
use crate::model::{EventName, Fork, Model, Port};
use crate::policy::{Action, Ownership};
use addresses::Wanted;

impl Resource for Port {
    fn fields() -> &'static Fields<Self> {
        &fields::FIELDS
    }

    fn ownership<'a>(&'a self, model: &'a Model) -> Ownership<'a> {
        let network = model.get(self.network_id);
        Ownership {
            project: &self.standard.project,
            parent: network.map_or("", |network| &network.standard.project),
            public: false,
            parent_shared: network.is_some_and(|network| network.shared),
        }
    }

    fn create(mut self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        let wanted: Option<Vec<Wanted>> = input.get("fixed_ips")?;
        authorize_values(call.view(fork), Action::Create, &self, input, wanted.as_deref())?;
        let network = call.view(fork).get(self.network_id)?;
        if !input.has("port_security_enabled") {
            self.port_security_enabled = network.port_security_enabled && !self.is_infrastructure();
        }
        self.mac = mac::choose(fork, &call.config.networks, &self, input.given("mac_address")?)?;
        self.fixed_ips = addresses::for_new(fork, &self, wanted.as_deref())?;
        dhcp_options::merge(&mut self, input)?;
        binding::bind(&mut self, fork, call)?;
        fork.put(self);
        Ok(())
    }

    fn update(mut self, old: &Self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        let wanted: Option<Vec<Wanted>> = input.get("fixed_ips")?;
        authorize_values(call.view(fork), Action::Update, &self, input, wanted.as_deref())?;
        if let Some(asked) = input.get("mac_address")?.filter(|asked| *asked != Some(old.mac)) {
            mac::check_changeable(old)?;
            self.mac = mac::choose(fork, &call.config.networks, &self, asked)?;
        }
        if wanted.is_some() || self.mac != old.mac {
            self.fixed_ips = addresses::for_changed(fork, &self, wanted.as_deref())?;
        }
        dhcp_options::merge(&mut self, input)?;
        binding::rebind(&mut self, old, fork, call)?;
        status::settle(&mut self, old, fork, &call.config);
        notify::nova(fork, &call.config, EventName::Changed, &self);
        fork.put(self);
        Ok(())
    }

    fn delete(&self, fork: &mut Fork, call: &Call) -> Result<()> {
        notify::nova(fork, &call.config, EventName::Deleted, self);
        fork.remove(self.id);
        Ok(())
    }
}

/// Whether it only serves its network, and so keeps neither that nor a subnet from going.
pub fn goes_with_network(port: &Port) -> bool {
    matches!(port.device_owner.as_str(), "network:dhcp" | "network:distributed")
}

/// The rules of policy that depend on an attribute's value.
fn authorize_values(
    view: View<'_>,
    action: Action,
    port: &Port,
    input: &Input,
    wanted: Option<&[Wanted]>,
) -> Result<()> {
    if input.has("device_owner") && port.is_infrastructure() {
        view.authorize_attribute(action, port, "device_owner:network")?;
    }
    if wanted.into_iter().flatten().any(|wanted| wanted.ip_address.is_some()) {
        view.authorize_attribute(action, port, "fixed_ips:ip_address")?;
    }
    Ok(())
}
