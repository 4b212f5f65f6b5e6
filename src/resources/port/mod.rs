//! Ports.

pub mod addresses;
mod binding;
pub mod bindings;
pub mod candidates;
mod dhcp_options;
mod dns;
mod fields;
mod mac;
mod picker;
mod security;
pub mod service;
pub mod status;

use super::common::{Call, Fields, Input, Place, Resource, Result, View, under_own};
use super::{floating_ip, log, notify, qos, router, sharing, trunk};
use crate::model::{EventName, Facet, Fork, Network, Port};
use crate::policy::{Action, Ownership};
use crate::types::Id;
use addresses::Wanted;

impl Resource for Port {
    fn fields() -> &'static Fields<Self> {
        &fields::FIELDS
    }

    fn ownership<'a>(&'a self, view: View<'a>) -> Ownership<'a> {
        let (network, caller) = (view.model.get(self.network_id), &view.call.caller);
        let parent = network.map_or("", |network| &network.standard.project);
        // Lists ask this for every port, and only a stranger to the network needs the answer.
        let is_stranger = parent != caller.project && !caller.acts_for_others();
        let parent_shared = is_stranger && network.is_some_and(|it| sharing::is_shared(it, view));
        Ownership { project: &self.standard.project, parent, public: false, parent_shared }
    }

    fn others_in_sight(view: View<'_>) -> Vec<Place<Self>> {
        under_own::<Network, _>(Facet::Network, view)
    }

    fn create(mut self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        let wanted: Option<Vec<Wanted>> = input.get("fixed_ips")?;
        authorize_values(call.view(fork), Action::Create, &self, input, wanted.as_deref())?;
        self.mac = mac::choose(fork, &call.config, &self, input.given("mac_address")?)?;
        self.fixed_ips = addresses::for_new(fork, &self, wanted.as_deref())?;
        self.unaddressed = wanted.is_some() && self.fixed_ips.is_empty();
        self.deferred =
            wanted.is_none() && self.fixed_ips.is_empty() && addresses::is_deferred(fork, &self);
        security::create(&mut self, fork, call, input)?;
        dhcp_options::merge(&mut self, input)?;
        dns::update(&mut self, &call.config.networks, input)?;
        binding::check_attachment(&self.binding, &self, fork)?;
        self.binding = binding::bound(self.binding.clone(), &self, fork, call)?;
        qos::attachment::check_port(&self, None, call.view(fork))?;
        fork.put(self);
        Ok(())
    }

    fn update(mut self, old: &Self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        let wanted: Option<Vec<Wanted>> = input.get("fixed_ips")?;
        authorize_values(call.view(fork), Action::Update, &self, input, wanted.as_deref())?;
        if let Some(asked) = input.get("mac_address")?.filter(|asked| *asked != Some(old.mac)) {
            // The engine sends a NIC's new MAC together with its host.
            if !call.is_ovirt() {
                mac::check_changeable(old)?;
            }
            self.mac = mac::choose(fork, &call.config, &self, asked)?;
            security::follow_mac(&mut self, old.mac);
        }
        if wanted.is_some() || self.mac != old.mac {
            self.fixed_ips = addresses::for_changed(fork, &self, wanted.as_deref())?;
            self.unaddressed &= self.fixed_ips.is_empty();
        }
        if self.binding.host != old.binding.host {
            let host = self.binding.host.clone();
            addresses::follow_host(fork, &mut self, &host)?;
        }
        if call.is_ovirt() && self.fixed_ips.is_empty() && wanted.is_none() {
            fork.subnets_of(self.network_id)
                .for_each(|subnet| addresses::top_up(fork, &mut self, subnet));
        }
        service::check_update(&self, old)?;
        security::update(&mut self, old.port_security_enabled, call.view(fork), input)?;
        if (self.mac, self.port_security_enabled) != (old.mac, old.port_security_enabled) {
            // What an import kept there named the old MAC, or undid the old setting.
            self.standard.let_go("port_security");
        }
        dhcp_options::merge(&mut self, input)?;
        dns::update(&mut self, &call.config.networks, input)?;
        binding::rebind(&mut self, old, fork, call)?;
        qos::attachment::check_port(&self, Some(old), call.view(fork))?;
        status::settle(&mut self, old, fork, &call.config);
        if self != *old {
            notify::nova(fork, &call.config, EventName::Changed, &self);
        }
        let is_readdressed = self.fixed_ips != old.fixed_ips;
        fork.put(self);
        if is_readdressed {
            floating_ip::release(fork, old.id);
            old.router().into_iter().try_for_each(|router| router::check(fork, router))?;
        }
        Ok(())
    }

    fn delete(&self, fork: &mut Fork, call: &Call) -> Result<()> {
        // A server's port is for Nova to delete, which must unplug it too.
        if ["compute:", "baremetal:", "manila:"]
            .iter()
            .any(|owner| self.device_owner.starts_with(owner))
        {
            call.view(fork).authorize_attribute(Action::Delete, self, "device_owner:compute")?;
        }
        service::check_delete(self)?;
        trunk::check_unused(self)?;
        notify::nova(fork, &call.config, EventName::Deleted, self);
        remove(fork, self.id);
        Ok(())
    }
}

pub fn remove(fork: &mut Fork, id: Id<Port>) {
    fork.remove(id);
    floating_ip::release(fork, id);
    log::forget(fork, Facet::Port, id.uuid());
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
    if port.duty.is_none() && !view.call.caller.acts_for_others() {
        service::check_device(port, view.model)?;
    }
    if wanted.into_iter().flatten().any(|wanted| wanted.ip_address.is_some()) {
        view.authorize_attribute(action, port, "fixed_ips:ip_address")?;
    }
    Ok(())
}
