//! What the firewall group of a router's interface does with a packet.

use std::net::SocketAddr;

use super::advice::{argument, ask_owner, called, remedy};
use super::packet::Packet;
use super::walk::{Outcome, Place, Reason, Walk};
use crate::kinds::security_group_rule::Direction;
use crate::kinds::{FirewallGroup, FirewallPolicy, Port};
use crate::types::Word;
use crate::types::firewall::{Endpoint, FirewallAction, FirewallProtocol, FirewallTraffic};

impl<'a> Walk<'a> {
    /// Passes the packet through the firewall of a router's port. Ingress is from the router into the
    /// port's network. A firewall keeps no state, so a reply needs a rule of its own.
    pub fn firewall(&mut self, port: &'a Port, direction: Direction) -> Outcome {
        let (model, packet, view) = (self.model(), self.packet, self.view);
        let Some(group) = port.firewall_group.and_then(|id| model.get(id)) else { return Ok(()) };
        self.firewalled.push((port, direction));
        if direction == Direction::Egress && self.is_tracked_reply {
            return Ok(());
        }
        let (word, from, to) = (direction.word(), packet.source.ip(), packet.destination.ip());
        let mut rules = group.rules(direction, model).map(|(_, rule)| rule);
        let Some(rule) = rules.find(|rule| matches(&rule.traffic, &packet)) else {
            let message =
                format!("No {word} rule of the firewall allows {packet} from {from} to {to}.");
            return Place::of(group).blocks(
                Reason::Firewall,
                message,
                self.allow(group, direction),
            );
        };
        let verb = match rule.action {
            FirewallAction::Allow => {
                let by = view.can_see(rule).then(|| format!(", by rule {}", called(rule, view)));
                self.pass(Place::of(group), format!("allows {word}{}", by.unwrap_or_default()));
                return Ok(());
            }
            FirewallAction::Deny => "denies",
            FirewallAction::Reject => "rejects",
        };
        let (place, subject) = match view.can_see(rule) && view.can_see(group) {
            true => {
                (Place::of(rule), format!("This {word} rule of firewall {}", called(group, view)))
            }
            false => (Place::of(group), format!("An {word} rule of the firewall")),
        };
        let message = format!("{subject} {verb} {packet} from {from} to {to}.");
        place.blocks(Reason::Firewall, message, self.allow(group, direction))
    }

    /// Whether a packet that a guest sends is a reply that its network tracks for security groups.
    /// OVN lets such a packet past every ACL of that network, those of firewalls too.
    pub fn is_tracked(&self, sender: &Port) -> bool {
        let model = self.model();
        let tracks = |port: &Port| {
            let mut groups = port.groups().filter_map(|id| model.get(id));
            port.is_filtered()
                && groups.any(|it| it.stateful && model.rules_of(it.id).next().is_some())
        };
        let mut interfaces = model.with(Port::BY_ROUTED_NETWORK, sender.network_id);
        self.packet.is_reply
            && interfaces.any(|port| port.firewall_group.is_some())
            && model.ports_of(sender.network_id).any(tracks)
    }

    /// The remedy that puts a rule for the packet at the head of a group's policy.
    fn allow(&self, group: &FirewallGroup, direction: Direction) -> String {
        let (view, packet) = (self.view, self.packet);
        let Some(policy) = group.policy_for(direction).and_then(|id| view.model.get(id)) else {
            let (word, name) = (direction.word(), argument(group, FirewallGroup::BY_NAME, view));
            let command =
                format!("openstack firewall group set --{word}-firewall-policy POLICY {name}");
            return remedy(view, (group, &["update_firewall_group"]), "give it a policy", &command);
        };
        if !view.can_see(policy) || !view.allows("insert_rule", policy) {
            return ask_owner(policy, "allow it", view);
        }
        let protocol = match (packet.protocol.transport(), packet.is_reply) {
            (Some("sctp"), _) => "sctp".into(),
            (Some(name), false) => {
                format!("{name} --destination-port {}", packet.destination.port())
            }
            (Some(name), true) => format!("{name} --source-port {}", packet.source.port()),
            (None, _) => if packet.protocol.is_icmp() { "icmp" } else { "any" }.into(),
        };
        format!(
            "To allow it, run `openstack firewall group rule create --name RULE --action allow \
             --ip-version {} --protocol {protocol} --source-ip-address {} --destination-ip-address {}` and \
             `openstack firewall group policy add rule {} RULE`.",
            packet.family(),
            packet.source.ip(),
            packet.destination.ip(),
            argument(policy, FirewallPolicy::BY_NAME, view)
        )
    }
}

fn matches(rule: &FirewallTraffic, packet: &Packet) -> bool {
    let has = |end: Endpoint, address: SocketAddr| {
        end.addresses.is_none_or(|it| it.prefix().contains(&address.ip()))
            && end.ports.is_none_or(|it| it.ports().contains(&address.port()))
    };
    let number = match packet.protocol.is_icmp() {
        true => FirewallProtocol::Icmp.number(packet.family()),
        false => packet.protocol.number,
    };
    rule.family == packet.family()
        && rule.protocol.is_none_or(|protocol| protocol.number(rule.family) == number)
        && has(rule.source, packet.source)
        && has(rule.destination, packet.destination)
}
