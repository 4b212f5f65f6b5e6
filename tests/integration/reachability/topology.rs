//! A seeded random cloud, and questions to ask of it.

use std::net::IpAddr;

use ipnet::IpNet;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::support::*;

const NETWORKS: usize = 4;
const PORTS: [u16; 3] = [22, 80, 443];

/// What the clouds of different seeds have in turn.
#[derive(Clone, Copy, PartialEq)]
enum Theme {
    /// Two routers, with static routes between them that may be missing.
    Routes,
    /// The same, with groups that keep no state.
    Stateless,
    /// Two routers on an external network, with SNAT, floating IPs and forwarded ports.
    Translation,
    /// The same, where the second router has no SNAT, and some guests are on the external network.
    Public,
}

pub struct Topology {
    random: SmallRng,
    pub guests: Vec<Value>,
    /// Each floating IP that leads to a guest, with that guest.
    floating: Vec<(Value, Value)>,
    pub is_stateful: bool,
}

pub struct Case {
    /// Null for a packet from outside.
    pub source: Value,
    pub destination: Value,
    pub from: IpAddr,
    pub to: IpAddr,
    pub protocol: &'static str,
    pub port: u16,
}

impl Topology {
    /// The guests are bound to `host`, and not yet plugged.
    pub fn build(client: &Client, seed: u64, host: &str, guests: usize) -> Self {
        let theme = [Theme::Routes, Theme::Stateless, Theme::Translation][seed as usize % 3];
        Self::with_theme(client, theme, theme != Theme::Stateless, (seed, host, guests))
    }

    /// Like [`Self::build`], for questions from outside.
    pub fn build_public(client: &Client, seed: u64, host: &str, guests: usize) -> Self {
        Self::with_theme(client, Theme::Public, seed % 3 != 1, (seed, host, guests))
    }

    fn with_theme(
        client: &Client,
        theme: Theme,
        is_stateful: bool,
        (seed, host, guests): (u64, &str, usize),
    ) -> Self {
        let outside =
            matches!(theme, Theme::Translation | Theme::Public).then(|| client.external_network());
        let random = SmallRng::seed_from_u64(seed);
        let mut it = Self { random, guests: Vec::new(), floating: Vec::new(), is_stateful };
        let routers = [(); 2].map(|()| client.router(outside.as_ref(), &[]));
        let mut networks = Vec::from_iter((0..NETWORKS).map(|number| {
            let network = client.create("network", json!({}));
            for cidr in [format!("10.{number}.0.0/24"), format!("fd00:{number}::/64")] {
                let subnet = client.subnet(&network, &cidr, json!({}));
                if number < 3 || it.chance(0.6) {
                    client
                        .interface("add", &routers[number / 2], json!({"subnet_id": id(&subnet)}))
                        .expect(200);
                }
            }
            network
        }));
        if outside.is_none() {
            it.join(client, &routers, &networks[0]);
        }
        if let Some(outside) = outside.as_ref().filter(|_| theme == Theme::Public) {
            let gateway = json!({"network_id": id(outside), "enable_snat": false});
            client.update("router", &routers[1], json!({"external_gateway_info": gateway}));
            networks.push(outside.clone());
        }
        let groups = it.groups(client, theme);
        for _ in 0..guests {
            let body = match it.random.random_range(0..12) {
                0..=1 => json!({"port_security_enabled": false}),
                2 => json!({"security_groups": []}),
                _ => {
                    json!({"security_groups": Vec::from_iter(groups.sample(&mut it.random, 2).map(id))})
                }
            };
            let body =
                merge(body, json!({"binding:host_id": host, "admin_state_up": it.chance(0.95)}));
            let network = it.pick(&networks);
            it.guests.push(client.port(&network, body));
        }
        outside.iter().for_each(|outside| it.translate(client, outside));
        if it.chance(0.15) {
            client.update("router", &routers[1], json!({"admin_state_up": false}));
        }
        it
    }

    /// Puts firewalls with random rules on some of the routers' interfaces.
    pub fn add_firewalls(&mut self, client: &Client) {
        let mut ports =
            items(&client.list("port", "device_owner=network:router_interface")).to_vec();
        // A list is in the order of ids, which the seed does not decide.
        ports.sort_by_key(|port| addresses(port).to_string());
        for port in &ports {
            if self.chance(0.4) {
                let [ingress, egress] = [(); 2].map(|()| self.firewall_rules());
                client.firewall(std::slice::from_ref(port), &ingress, &egress);
            }
        }
    }

    fn firewall_rules(&mut self) -> Vec<Value> {
        let mut rules = Vec::from_iter((0..4).map(|_| self.firewall_rule()));
        let the_rest = [4, 6].map(|family| json!({"action": "allow", "ip_version": family}));
        rules.extend(the_rest.into_iter().filter(|_| self.chance(0.85)));
        rules
    }

    fn firewall_rule(&mut self) -> Value {
        let (family, number) = (self.pick(&[4, 4, 6]), self.random.random_range(0..NETWORKS));
        let prefix =
            if family == 4 { format!("10.{number}.0.9/24") } else { format!("fd00:{number}::/64") };
        let protocol = self.pick(&[None, Some("tcp"), Some("tcp"), Some("udp"), Some("icmp")]);
        let mut rule = json!({
            "action": self.pick(&["allow", "deny", "reject"]), "enabled": self.chance(0.85),
            "ip_version": family, "protocol": protocol,
        });
        rule[self.pick(&["source_ip_address", "destination_ip_address"])] = prefix.into();
        if matches!(protocol, Some("tcp" | "udp")) {
            rule[self.pick(&["source_port", "destination_port"])] =
                self.pick(&["22", "80:443"]).into();
        }
        rule
    }

    fn chance(&mut self, of: f64) -> bool {
        self.random.random_bool(of)
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices.choose(&mut self.random).unwrap().clone()
    }

    /// Puts the second router on the first network, and gives each most of the routes that it needs.
    fn join(&mut self, client: &Client, routers: &[Value; 2], network: &Value) {
        let addresses = ["10.0.0.200", "fd00::200"].map(|it| json!({"ip_address": it}));
        let link = client.port(network, json!({"fixed_ips": addresses}));
        client.interface("add", &routers[1], json!({"port_id": id(&link)})).expect(200);
        let wanted = [
            &[
                ("10.2.0.0/15", "10.0.0.200"),
                ("fd00:2::/64", "fd00::200"),
                ("fd00:3::/64", "fd00::200"),
            ][..],
            &[("0.0.0.0/0", "10.0.0.1"), ("fd00:1::/64", "fd00::")],
        ];
        for (router, routes) in routers.iter().zip(wanted) {
            let routes = routes.iter().filter(|_| self.chance(0.8));
            let routes =
                Vec::from_iter(routes.map(|(to, via)| json!({"destination": to, "nexthop": via})));
            client.update("router", router, json!({"routes": routes}));
        }
    }

    fn groups(&mut self, client: &Client, theme: Theme) -> Vec<Value> {
        let listed = client.create(
            "address_group",
            json!({"addresses": ["10.0.0.0/24", "10.2.0.0/30", "fd00:1::/64"]}),
        );
        let groups = Vec::from_iter(
            (0..4).map(|_| client.create("security_group", json!({"stateful": self.is_stateful}))),
        );
        for group in &groups {
            for rule in items(&group["security_group_rules"]).iter().filter(|_| self.chance(0.25)) {
                client.delete("security_group_rule", rule);
            }
            for _ in 0..11 {
                let (is_v6, number, port) =
                    (self.chance(0.3), self.random.random_range(0..NETWORKS), self.pick(&PORTS));
                let prefix = if theme == Theme::Public && self.chance(0.8) {
                    self.pick(if is_v6 {
                        &["2001:db8::/32", "2001:db8:ffff::/64"]
                    } else {
                        &["192.0.0.0/4", "192.0.2.0/24"]
                    })
                    .into()
                } else if is_v6 {
                    format!("fd00:{number}::/31")
                } else {
                    format!("10.{number}.0.0/15")
                };
                let protocol = self.pick(&["tcp", "udp", "sctp"]);
                let traffic = self.pick(&[
                    json!({}),
                    json!({}),
                    json!({"protocol": protocol}),
                    json!({"protocol": protocol, "port_range_min": port, "port_range_max": port}),
                    json!({"protocol": "6", "port_range_min": 23, "port_range_max": 60_000}),
                    json!({"protocol": "icmp"}),
                    json!({"protocol": "icmp", "port_range_min": if is_v6 { 128 } else { 8 }}),
                    json!({"protocol": "gre"}),
                ]);
                let peer = self.pick(&groups);
                let remote = self.pick(&[
                    json!({}),
                    json!({"remote_ip_prefix": prefix}),
                    json!({"remote_group_id": id(&peer)}),
                    json!({"remote_address_group_id": id(&listed)}),
                ]);
                let rule = json!({"direction": if self.chance(0.85) { "ingress" } else { "egress" }, "ethertype": if is_v6 { "IPv6" } else { "IPv4" }});
                let reply = client.try_rule(group, merge(merge(rule, traffic), remote));
                assert!(matches!(reply.status, 201 | 409), "{}", reply.body);
            }
        }
        groups
    }

    fn translate(&mut self, client: &Client, outside: &Value) {
        for guest in self.guests.clone() {
            let (floating, port) = (client.floating_ip(outside, &Value::Null), self.pick(&PORTS));
            // Either is refused for a guest that has no router.
            let reply = match self.random.random_range(0..4) {
                0 => continue,
                1 => client.try_forward(
                    &floating,
                    &guest,
                    json!({"external_port": 80, "internal_port": port}),
                ),
                _ => client.try_update("floatingip", &floating, json!({"port_id": id(&guest)})),
            };
            self.floating.extend((reply.status < 300).then_some((floating, guest)));
        }
    }

    pub fn case(&mut self) -> Case {
        let pair = Vec::from_iter(self.guests.sample(&mut self.random, 2).cloned());
        let [source, destination] = pair.try_into().unwrap();
        let family = usize::from(self.chance(0.25));
        let [from, to] =
            [&source, &destination].map(|port| text(&addresses(port)[family]).parse().unwrap());
        let (protocol, port) =
            (self.pick(&["tcp", "tcp", "udp", "sctp", "icmp", "icmp", "gre"]), self.pick(&PORTS));
        let mut case = Case { source, destination, from, to, protocol, port };
        if self.chance(0.8)
            && case.to.is_ipv4()
            && let Some((floating, _)) =
                self.floating.iter().find(|(_, guest)| *guest == case.destination)
        {
            case.to = text(&floating["floating_ip_address"]).parse().unwrap();
            if self.chance(0.5) {
                (case.protocol, case.port) = ("tcp", 80);
            }
        }
        case
    }

    /// A packet from the physical router, or from beyond it, to an address that the router can deliver.
    pub fn case_from_outside(&mut self) -> Case {
        let mut case = Case { source: Value::Null, ..self.case() };
        let floating = self.floating.iter().find(|(_, guest)| *guest == case.destination);
        match (case.to, floating) {
            (IpAddr::V4(_), Some((floating, _))) => {
                case.to = text(&floating["floating_ip_address"]).parse().unwrap()
            }
            // SNAT hides the first router's networks.
            (IpAddr::V4(to), None) if matches!(to.octets(), [10, 0 | 1, ..]) => {
                return self.case_from_outside();
            }
            _ => {}
        }
        let clients = if case.to.is_ipv4() {
            ["203.0.113.1", "192.0.2.7"]
        } else {
            ["2001:db8:ffff::1", "2001:db8:7::7"]
        };
        Case { from: self.pick(&clients).parse().unwrap(), ..case }
    }
}

impl Case {
    pub fn ask(&self, client: &Client) -> Value {
        let question = json!({
            "destination_port_id": id(&self.destination), "destination_ip": self.to,
            "protocol": self.protocol, "port": self.port,
        });
        match self.source {
            Value::Null => client.reach_from(&self.from.to_string(), question),
            _ => client.reach(&self.source, question),
        }
    }
}

/// The address that a guest asks for when it sends from one address to another.
pub fn next_hop(from: IpAddr, to: IpAddr) -> IpAddr {
    let subnet = IpNet::new(from, if from.is_ipv4() { 24 } else { 64 }).unwrap().trunc();
    match from {
        _ if subnet.contains(&to) => to,
        IpAddr::V4(_) => subnet.hosts().next().unwrap(),
        // The gateway of the external network is its first host.
        IpAddr::V6(own) if own.segments()[0] == 0x2001 => subnet.hosts().nth(1).unwrap(),
        IpAddr::V6(_) => subnet.addr(),
    }
}
