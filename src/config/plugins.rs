//! The features that `[DEFAULT] service_plugins` turns on, and their options.

use super::Error;
use super::reader::Reader;
use crate::types::firewall::{Endpoint, FirewallAction, FirewallProtocol, FirewallTraffic};
use crate::types::ip::{AddressOrPrefix, Family};

#[derive(Clone, Debug)]
pub struct Plugins {
    /// The rules of each project's default firewall group, or `None` if firewalls are off.
    pub firewalls: Option<DefaultFirewallRules>,
    pub has_mirrors: bool,
    pub bgp: Option<Bgp>,
}

#[derive(Clone, Debug)]
pub struct DefaultFirewallRules {
    pub ingress: DefaultFirewallPolicy,
    pub egress: DefaultFirewallPolicy,
    pub are_shared: bool,
    pub are_enabled: bool,
}

/// The two rules of one direction, of which each has one IP family.
#[derive(Clone, Debug)]
pub struct DefaultFirewallPolicy {
    pub action: FirewallAction,
    pub traffic: [FirewallTraffic; 2],
}

/// The numbers of the kernel's routing tables through which each host's OVN and FRR share routes.
#[derive(Clone, Copy, Debug)]
pub struct Bgp {
    /// The table of the routes to announce.
    pub main_vrf: u32,
    /// The table of the routes that the host has learned.
    pub chassis_vrf: u32,
}

impl Plugins {
    pub(super) fn read(reader: &Reader) -> Result<Self, Error> {
        let listed: Vec<String> =
            reader.section("DEFAULT").list("service_plugins")?.unwrap_or_default();
        // A plugin is named by its entry point, or by the path of its class.
        let has = |names: &[&str], package: &str| {
            let mut listed = listed.iter().map(|it| it.to_lowercase());
            listed.any(|it| names.contains(&it.as_str()) || it.starts_with(package))
        };
        let (rules, bgp) = (DefaultFirewallRules::read(reader)?, reader.section("bgp"));
        let bgp = Bgp {
            main_vrf: bgp.number("main_router_vrf_id", 0..=u32::MAX, 42)?,
            chassis_vrf: bgp.number("chassis_router_vrf_id", 0..=u32::MAX, 10)?,
        };
        Ok(Self {
            firewalls: has(&["firewall_v2"], "neutron_fwaas.").then_some(rules),
            has_mirrors: has(&["taas", "tapmirror"], "neutron_taas."),
            bgp: has(&["ovn-bgp"], "neutron.services.bgp.").then_some(bgp),
        })
    }
}

impl DefaultFirewallRules {
    fn read(reader: &Reader) -> Result<Self, Error> {
        let section = reader.section("default_fwg_rules");
        let protocol: Option<FirewallProtocol> = section.with("protocol", |text| {
            text.to_lowercase().parse().map_err(|_| "expected a protocol such as tcp")
        })?;
        let endpoint = |place: String, family: Family| {
            let addresses = section.with(&format!("{place}_ipv{family}_address"), |text| {
                let is_of_family = |it: &AddressOrPrefix| Family::of(it.prefix().addr()) == family;
                let parsed = text.parse().ok().filter(is_of_family);
                parsed.ok_or_else(|| format!("expected an IPv{family} address or prefix"))
            })?;
            let ports = section.with(&format!("{place}_port"), |text| match protocol {
                Some(protocol) if protocol.takes_ports() => text.parse(),
                _ => Err("a port needs the protocol tcp or udp"),
            })?;
            Ok::<_, Error>(Endpoint { addresses, ports })
        };
        let policy = |direction: &str, usual| {
            let traffic = |family| {
                let source = endpoint(format!("{direction}_source"), family)?;
                let destination = endpoint(format!("{direction}_destination"), family)?;
                Ok::<_, Error>(FirewallTraffic { family, protocol, source, destination })
            };
            let action = section.with(&format!("{direction}_action"), |text| {
                text.to_lowercase().parse().map_err(|_| "expected allow, deny or reject")
            })?;
            let traffic = [traffic(Family::V4)?, traffic(Family::V6)?];
            Ok::<_, Error>(DefaultFirewallPolicy { action: action.unwrap_or(usual), traffic })
        };
        Ok(Self {
            ingress: policy("ingress", FirewallAction::Deny)?,
            egress: policy("egress", FirewallAction::Allow)?,
            are_shared: section.flag("shared", false)?,
            are_enabled: section.flag("enabled", true)?,
        })
    }
}
