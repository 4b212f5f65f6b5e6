//! The rules for creating, updating and deleting a port.

use addresses::Wanted;

use super::{
    Port, addresses, binding, dns, external_dns, extra_dhcp_opts, fields, mac, notify,
    resource_request, security, service, status,
};
use crate::kinds::rbac_policy::sharing;
use crate::kinds::{FloatingIp, Network, floating_ip, network, qos_policy, router, trunk};
use crate::model::{EventName, Fork, Key, Model};
use crate::policy::Policy;
use crate::rest::{
    Call, Collection, Fields, Input, Location, Neighbours, Operation, Resource, Result, View,
    delete_unused, under_own_parents,
};

pub fn operations() -> Vec<Operation> {
    let mut operations = Collection::<Port>::whole().operations();
    operations.extend(binding::operations());
    operations
}

impl Resource for Port {
    const POLICY: &Policy = super::policy::POLICY;
    const PARENT: Option<&str> = Some("network");
    const NEIGHBOURS: Option<Neighbours<Self>> = Some(neighbours);

    fn fields() -> &'static Fields<Self> {
        &fields::FIELDS
    }

    fn parent_project<'a>(&'a self, model: &'a Model) -> Option<&'a str> {
        Some(&model.get(self.network_id)?.standard.project)
    }

    fn is_shared(&self, view: View<'_>) -> bool {
        view.model.get(self.network_id).is_some_and(|network| sharing::is_shared(network, view))
    }

    fn visible_in_other_projects(view: View<'_>) -> Vec<Location<Self>> {
        under_own_parents::<Network, _>(Port::BY_NETWORK, view)
    }

    fn create(mut self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        let wanted: Option<Vec<Wanted>> = input.get("fixed_ips")?;
        network::check_open_to(self.network_id, &self.standard.project, call.view(fork))?;
        check_device(&self, call.view(fork))?;
        self.mac = mac::choose(fork, &call.config, &self, input.given("mac_address")?)?;
        self.fixed_ips = addresses::for_new(fork, &self, wanted.as_deref())?;
        self.unaddressed = wanted.is_some() && self.fixed_ips.is_empty();
        self.deferred =
            wanted.is_none() && self.fixed_ips.is_empty() && addresses::is_deferred(fork, &self);
        security::create(&mut self, fork, call, input)?;
        extra_dhcp_opts::merge(&mut self, input)?;
        dns::update(&mut self, &call.config.networks, input)?;
        external_dns::update(&mut self, None, fork, call);
        if self.is_offloaded {
            self.binding.add_switchdev();
        }
        self.binding.note_trust(self.trusted);
        binding::check_attachment(&self.binding, &self, fork)?;
        self.binding = binding::bound(self.binding.clone(), &self, fork, call)?;
        qos_policy::attachment::check_port(&self, None, call.view(fork))?;
        fork.put(self);
        Ok(())
    }

    fn update(mut self, old: &Self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        let wanted: Option<Vec<Wanted>> = input.get("fixed_ips")?;
        check_device(&self, call.view(fork))?;
        if let Some(asked) = input.get("mac_address")?.filter(|asked| *asked != Some(old.mac)) {
            if !call.config.dialect.changes_macs_of_bound_ports {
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
        if let Some(translator) = call.translator {
            translator.assign_addresses(&mut self, input, fork);
        }
        service::check_update(&self, old)?;
        security::update(&mut self, old.port_security_enabled, call.view(fork), input)?;
        if (self.mac, self.port_security_enabled) != (old.mac, old.port_security_enabled) {
            // The column that an import preserved named the old MAC, or overrode the old setting.
            self.standard.stop_keeping("port_security");
        }
        extra_dhcp_opts::merge(&mut self, input)?;
        dns::update(&mut self, &call.config.networks, input)?;
        external_dns::update(&mut self, Some(old), fork, call);
        self.binding.note_trust(self.trusted);
        binding::rebind(&mut self, old, fork, call)?;
        qos_policy::attachment::check_port(&self, Some(old), call.view(fork))?;
        let policies = [old, &self].map(|it| fork.effective_policy(it.qos_policy, it.network_id));
        resource_request::follow_policy(&mut self, policies, fork)?;
        status::after_update(&mut self, old, fork, &call.config);
        if self != *old {
            notify::nova(fork, &call.config, EventName::Changed, &self);
        }
        let is_readdressed = self.fixed_ips != old.fixed_ips;
        fork.put(self);
        if is_readdressed {
            floating_ip::release(fork, old.id);
            let check = |router| router::check(fork, router, &old.fixed_ips);
            old.router().into_iter().try_for_each(check)?;
        }
        Ok(())
    }

    fn delete(&self, fork: &mut Fork, call: &Call) -> Result<()> {
        service::check_delete(self)?;
        trunk::check_unused(self)?;
        notify::nova(fork, &call.config, EventName::Deleted, self);
        notify::ironic(fork, &call.config, "network.delete_port", "DELETED", self);
        delete_unused(fork, self)
    }
}

/// Whether a port only serves its network (DHCP or metadata), and so does not block the deletion of
/// the network or of a subnet.
pub fn is_deleted_with_network(port: &Port) -> bool {
    matches!(port.device_owner.as_str(), "network:dhcp" | "network:distributed")
}

fn check_device(port: &Port, view: View<'_>) -> Result<()> {
    if port.service_role.is_some() || view.call.caller.acts_for_others() {
        return Ok(());
    }
    service::check_device(port, view.model)
}

/// The other resources that show a port: its floating IPs describe it, and a trunk's parent lists
/// it as a subport.
fn neighbours(port: &Port, _: Option<&Port>, model: &Model) -> Vec<Key> {
    let floating = model.with(FloatingIp::BY_PORT, port.id).map(|floating| Key::of(floating.id));
    let trunk = port.subport().and_then(|(trunk, _)| model.get(trunk));
    floating.chain(trunk.map(|trunk| Key::of(trunk.parent))).collect()
}
