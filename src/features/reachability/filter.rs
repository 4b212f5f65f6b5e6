//! What port security and security groups do with a packet.

use std::net::IpAddr;

use super::advice::{argument, ask_owner, called, remedy};
use super::packet::Packet;
use super::question::can_inspect;
use super::walk::{Outcome, Place, Reason, Walk};
use crate::kinds::security_group_rule::{Direction, Traffic};
use crate::kinds::{Port, SecurityGroup, SecurityGroupRule};
use crate::model::Model;
use crate::types::Word;
use crate::types::ip::Family;

impl Walk<'_> {
    pub fn filter(&mut self, port: &Port, direction: Direction) -> Outcome {
        if !port.is_filtered() || port.is_vtep() {
            return Ok(());
        }
        let (model, packet) = (self.model(), self.packet);
        let (source, destination) = (packet.source.ip(), packet.destination.ip());
        let (own, remote, verb, side) = match direction {
            Direction::Egress => (source, destination, "send from", "to"),
            Direction::Ingress => (destination, source, "receive for", "from"),
        };
        let mut pairs = port.address_pairs.iter().map(|pair| pair.ip_address.prefix());
        if port.ips().all(|it| it != own) && !pairs.any(|prefix| prefix.contains(&own)) {
            let name = argument(port, Port::BY_NAME, self.view);
            let command = format!("openstack port set --allowed-address ip-address={own} {name}");
            let rules: &[_] = &["update_port", "update_port:allowed_address_pairs"];
            return Place::of(port).blocks(
                Reason::PortSecurity,
                format!("Port security does not let the port {verb} {own}."),
                remedy(self.view, (port, rules), "allow that address", &command),
            );
        }
        let groups: Vec<&SecurityGroup> = port.groups().filter_map(|id| model.get(id)).collect();
        if packet.is_reply && groups.iter().any(|group| group.stateful) {
            return Ok(());
        }
        let filters_any_port = self.view.call.config.dialect.filters_any_port;
        let allows = |traffic: &Traffic| {
            traffic.direction == direction
                && matches_protocol(traffic, &packet)
                && matches_remote(traffic, remote, model, filters_any_port)
        };
        let rule =
            |group: &SecurityGroup| model.rules_of(group.id).find(|rule| allows(&rule.traffic));
        if let Some((group, rule)) = groups.iter().find_map(|group| Some((*group, rule(group)?))) {
            // Even a group that the caller may see would reveal another project's port.
            if !can_inspect(self.view, port) {
                return Ok(());
            }
            let by = if self.view.can_see(rule) {
                format!(", by rule {}", rule.id)
            } else {
                String::new()
            };
            self.pass(Place::of(group), format!("allows {} {side} {remote}{by}", direction.word()));
            return Ok(());
        }
        let view = self.view;
        let Some(group) =
            groups.into_iter().min_by_key(|it| (!self.can_add_rule(it), !view.can_see(*it)))
        else {
            return Place::of(port).blocks(
                Reason::PortSecurity,
                "The port has port security and no security group, so it drops everything.",
                remedy(view, (port, &["update_port"]), "give it one", &self.add_group(port)),
            );
        };
        let which = if packet.is_reply { "stateless groups" } else { "security groups" };
        let (word, name) = (direction.word(), called(port, view));
        Place::of(group).blocks(
            Reason::SecurityGroup,
            format!(
                "No {word} rule in the {which} of port {name} allows {packet} {side} {remote}."
            ),
            self.add_rule(group, port, &options(&packet, direction, remote)),
        )
    }

    fn can_add_rule(&self, group: &SecurityGroup) -> bool {
        let mut draft = SecurityGroupRule { group: group.id, ..SecurityGroupRule::default() };
        draft.standard.project.clone_from(&self.view.call.caller.project);
        self.view.can_see(group) && self.view.allows("create_security_group_rule", &draft)
    }

    /// The command that puts a port in one more group.
    fn add_group(&self, port: &Port) -> String {
        format!(
            "openstack port set --security-group GROUP {}",
            argument(port, Port::BY_NAME, self.view)
        )
    }

    /// The remedy for a missing rule. A caller who may not change the group can add another to the port.
    fn add_rule(&self, group: &SecurityGroup, port: &Port, options: &str) -> String {
        let (view, create) = (self.view, format!("openstack security group rule create {options}"));
        if self.can_add_rule(group) {
            return format!(
                "To add one, run `{create} {}`.",
                argument(group, SecurityGroup::BY_NAME, view)
            );
        }
        if group.standard.project == port.standard.project || !view.allows("update_port", port) {
            return ask_owner(group, "add one", view);
        }
        format!(
            "This group is another project's. To use one of your own as well, run `{create} GROUP` and `{}`.",
            self.add_group(port)
        )
    }
}

fn matches_protocol(rule: &Traffic, packet: &Packet) -> bool {
    let Traffic { port_min: min, port_max: max, .. } = *rule;
    let port = packet.destination.port();
    rule.ethertype.family() == packet.family()
        && rule.protocol.is_none_or(|protocol| match protocol.transport() {
            _ if protocol.is_icmp() => {
                packet.protocol.is_icmp()
                    && min.is_none_or(|it| it == packet.icmp_type())
                    && max.unwrap_or(0) == 0
            }
            _ if protocol.number != packet.protocol.number => false,
            Some(_) => (min.unwrap_or(0)..=max.unwrap_or(u16::MAX)).contains(&port),
            None => true,
        })
}

/// Whether a rule's remote side matches `remote`. A remote group stands for its ports' addresses,
/// on whatever networks the ports are.
fn matches_remote(rule: &Traffic, remote: IpAddr, model: &Model, filters_any_port: bool) -> bool {
    let members = || {
        model.with(Port::BY_ADDRESS, remote).filter(|port| port.is_filtered() || filters_any_port)
    };
    let listed = rule.remote_addresses.and_then(|id| model.get(id));
    rule.remote_prefix.is_none_or(|prefix| prefix.contains(&remote))
        && rule
            .remote_group
            .is_none_or(|group| members().any(|port| port.groups().any(|it| it == group)))
        && listed.is_none_or(|group| group.addresses.iter().any(|prefix| prefix.contains(&remote)))
}

/// The options of `openstack security group rule create` that would allow a packet.
fn options(packet: &Packet, direction: Direction, remote: IpAddr) -> String {
    let protocol = match (packet.protocol.transport(), packet.family()) {
        // Each connection comes from a different source port.
        (Some(name), _) if packet.is_reply => format!("{name} --dst-port 1024:65535"),
        (Some(name), _) => format!("{name} --dst-port {}", packet.destination.port()),
        (None, Family::V4) if packet.protocol.is_icmp() => "icmp".into(),
        (None, Family::V6) if packet.protocol.is_icmp() => "ipv6-icmp".into(),
        (None, _) => packet.protocol.number.to_string(),
    };
    let (direction, family, remote) =
        (direction.word(), packet.family(), ipnet::IpNet::from(remote));
    format!("--{direction} --ethertype IPv{family} --protocol {protocol} --remote-ip {remote}")
}
