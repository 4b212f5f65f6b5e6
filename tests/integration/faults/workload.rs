//! One client: a seeded mix of calls, each through any server.

use std::net::Ipv4Addr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::history::{Action, Call, Outcome};
use crate::support::*;

/// Resources that one client keeps at a time.
const MOST: usize = 14;
/// A client gives up on a frozen server, and goes on with another.
const IMPATIENCE: Duration = Duration::from_millis(700);
/// Leaves the two cores some time for the cloud.
const PAUSE: Duration = Duration::from_millis(25);

/// What the clients share, and so compete for.
pub struct Estate {
    outside: Value,
    network: Value,
    group: Value,
    policy: Value,
    addresses: Value,
}

impl Estate {
    pub fn create(client: &Client) -> Self {
        let (outside, (network, subnet)) =
            (client.external_network(), client.network("10.0.0.0/22"));
        client.router(Some(&outside), &[&subnet]);
        Self {
            outside,
            network,
            group: client.create("security_group", json!({})),
            policy: client.qos_policy(&[("bandwidth_limit", json!({"max_kbps": 1000}))]),
            addresses: client.create("address_group", json!({"addresses": ["192.0.2.0/24"]})),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Cable {
    /// It is no bound port, or its deletion has begun.
    None,
    Out,
    Plugging,
    In,
    Unplugging,
}

struct Held {
    kind: &'static str,
    resource: Value,
    cable: Cable,
}

pub struct Worker<'a> {
    fleet: &'a Fleet,
    estate: &'a Estate,
    random: SmallRng,
    name: String,
    writes: usize,
    held: Vec<Held>,
    history: Vec<Call>,
}

impl<'a> Worker<'a> {
    pub fn new(fleet: &'a Fleet, estate: &'a Estate, seed: u64, number: u64) -> Self {
        let random = SmallRng::seed_from_u64(seed << 8 | number);
        Self {
            fleet,
            estate,
            random,
            name: format!("client{number}"),
            writes: 0,
            held: Vec::new(),
            history: Vec::new(),
        }
    }

    pub fn run(mut self, over: &AtomicBool) -> Vec<Call> {
        while !over.load(Ordering::Relaxed) {
            let index = self.random.random_range(0..MOST);
            match (self.held.get(index).map(|held| held.cable), self.random.random_range(0..4)) {
                (None, _) => self.create(),
                (Some(Cable::Out | Cable::In), 0 | 1) => self.switch_cable(index),
                (Some(Cable::None | Cable::Out), 2) => self.delete(index),
                (Some(Cable::None), 0) => self.attach(index),
                _ => self.update(index),
            }
            // At once, and most likely through another server.
            self.read(index.min(self.held.len().saturating_sub(1)));
            sleep(PAUSE);
        }
        self.history
    }

    fn create(&mut self) {
        let (estate, label) = (self.estate, self.label());
        let own_port =
            self.held.iter().find(|held| held.kind == "port").map(|held| id(&held.resource));
        let (kind, body) = match self.random.random_range(0..18) {
            0 => ("network", json!({})),
            1 => (
                "router",
                json!({"external_gateway_info": {"network_id": id(&estate.outside)}, "enable_default_route_bfd": true}),
            ),
            2 => (
                "floatingip",
                json!({"floating_network_id": id(&estate.outside), "port_id": own_port, "qos_policy_id": id(&estate.policy)}),
            ),
            3 => ("security_group", json!({})),
            4 => {
                let port = self.random.random_range(1..60_000);
                let rule = json!({"direction": "ingress", "protocol": "tcp", "port_range_min": port, "port_range_max": port, "remote_address_group_id": id(&estate.addresses)});
                (
                    "security_group_rule",
                    merge(rule, json!({"security_group_id": id(&estate.group)})),
                )
            }
            5 => ("address_group", json!({"addresses": ["198.51.100.0/24"]})),
            6 => (
                "log",
                json!({"resource_type": "security_group", "resource_id": id(&estate.group)}),
            ),
            7 => ("policy", json!({"shared": true})),
            8 => ("segment", json!({"network_id": id(&estate.network), "network_type": "geneve"})),
            9 if own_port.is_some() => ("trunk", json!({"port_id": own_port})),
            _ => (
                "port",
                json!({
                    "qos_policy_id": id(&estate.policy),
                    "network_id": id(&estate.network), "security_groups": [id(&estate.group)], "dns_name": label,
                    "device_id": uuid::Uuid::from_u128(self.random.random()), "device_owner": "compute:nova", "binding:host_id": HOST,
                }),
            ),
        };
        let (start, body) =
            (Instant::now(), json!({kind: merge(body, json!({"description": label}))}));
        if let (201, mut reply) = self.insist(&collection(kind), body, &label) {
            let resource = reply[kind].take();
            let cable =
                if resource["binding:vif_type"] == "ovs" { Cable::Out } else { Cable::None };
            self.held.push(Held { kind, resource: resource.clone(), cable });
            self.record(self.held.len() - 1, start, Action::Created(resource));
        }
    }

    /// Makes what has no description to follow it by. The last comparison with OVN covers it.
    fn attach(&mut self, index: usize) {
        let (estate, path) = (self.estate, self.path(index));
        let (kind, number) = (self.held[index].kind, self.random.random_range(1..4000));
        let port = json!({"port": {"network_id": id(&estate.network)}});
        let port = matches!(kind, "trunk" | "floatingip").then(|| self.send("POST", "ports", port));
        _ = match (kind, port.flatten()) {
            ("trunk", Some((201, reply))) => {
                let subports = json!({"sub_ports": [subport(&reply["port"], number)]});
                self.send("PUT", &format!("{path}/add_subports"), subports)
            }
            ("floatingip", Some((201, reply))) => {
                let port = &reply["port"];
                let forwarding = json!({
                    "protocol": "tcp", "external_port": port_number(port), "internal_port": number,
                    "internal_port_id": id(port), "internal_ip_address": addresses(port)[0],
                });
                self.send("PUT", &path, json!({"floatingip": {"port_id": null}}));
                self.send(
                    "POST",
                    &format!("{path}/port_forwardings"),
                    json!({"port_forwarding": forwarding}),
                )
            }
            ("policy", _) => {
                let rule = json!({"bandwidth_limit_rule": {"max_kbps": number}});
                self.send("POST", &format!("{path}/bandwidth_limit_rules"), rule)
            }
            _ => None,
        };
    }

    fn update(&mut self, index: usize) {
        let (kind, label) = (self.held[index].kind, self.label());
        let mut body = json!({"description": label});
        // A name is written to OVN too.
        if kind != "floatingip" {
            body["name"] = label.as_str().into();
        }
        if kind != "security_group_rule" {
            self.write(index, "PUT", json!({kind: body}), Some(label));
        }
    }

    fn delete(&mut self, index: usize) {
        self.held[index].cable = Cable::None;
        self.write(index, "DELETE", Value::Null, None);
    }

    fn write(&mut self, index: usize, method: &str, body: Value, state: Option<String>) {
        let start = Instant::now();
        let outcome = match self.send(method, &self.path(index), body) {
            Some((200..300, _)) => Outcome::Acknowledged,
            Some(_) => Outcome::Refused,
            None => Outcome::Unknown,
        };
        self.record(index, start, Action::Write(state, outcome));
    }

    /// Shows a resource, or finds it in a list. A port's cable moves on once its status has.
    fn read(&mut self, index: usize) {
        let Some(Held { kind, resource, cable }) = self.held.get(index) else { return };
        let (kind, cable, start) = (*kind, *cable, Instant::now());
        let listed = format!("{}?id={}", collection(kind), id(resource));
        let path = if self.random.random() { listed } else { self.path(index) };
        let Some((_, reply)) = self.send("GET", &path, Value::Null) else { return };
        let seen = reply.get(kind).unwrap_or(&reply[plural(kind)][0]);
        self.record(index, start, Action::Read(seen["description"].as_str().map(Into::into)));
        match (cable, seen["status"].as_str()) {
            _ if seen.is_null() => _ = self.held.swap_remove(index),
            (Cable::Plugging, Some("ACTIVE")) => {
                self.held[index].cable = Cable::In;
                self.record(index, start, Action::SeenActive);
            }
            (Cable::Unplugging, Some("DOWN")) => self.held[index].cable = Cable::Out,
            _ => {}
        }
    }

    fn switch_cable(&mut self, index: usize) {
        let (held, start) = (&mut self.held[index], Instant::now());
        let is_out = held.cable == Cable::Out;
        held.cable = if is_out { Cable::Plugging } else { Cable::Unplugging };
        if is_out {
            self.fleet.plug(&held.resource)
        } else {
            self.fleet.unplug(&held.resource)
        }
        self.record(index, start, if is_out { Action::Plug } else { Action::Unplug });
    }

    /// Repeats a POST with one key until it is answered. Now and then it drops an answer, as if that
    /// had been lost on its way.
    fn insist(&mut self, path: &str, body: Value, key: &str) -> (u16, Value) {
        let mut answer = None;
        eventually("a create is answered", || {
            let client = self.any_server().with("idempotency-key", key);
            answer = Self::send_through(&client, "POST", path, &body)
                .filter(|_| self.random.random_bool(0.8));
            answer.is_some()
        });
        answer.unwrap()
    }

    fn any_server(&mut self) -> Client {
        self.fleet.servers[self.random.random_range(0..3)].client().within(IMPATIENCE)
    }

    fn send(&mut self, method: &str, path: &str, body: Value) -> Option<(u16, Value)> {
        Self::send_through(&self.any_server(), method, path, &body)
    }

    /// The status and body, or `None` for a 503 or no answer at all.
    fn send_through(
        client: &Client,
        method: &str,
        path: &str,
        body: &Value,
    ) -> Option<(u16, Value)> {
        let reply = client
            .try_send(method, path, if body.is_null() { String::new() } else { body.to_string() })
            .ok()?;
        assert!(
            matches!(reply.status, 200..300 | 404 | 409 | 503),
            "{method} {path}: {}",
            reply.body
        );
        (reply.status != 503).then_some((reply.status, reply.body))
    }

    fn record(&mut self, index: usize, start: Instant, action: Action) {
        let Held { kind, resource, .. } = &self.held[index];
        self.history.push(Call {
            kind,
            id: id(resource).into(),
            action,
            start,
            end: Instant::now(),
        });
    }

    fn path(&self, index: usize) -> String {
        format!("{}/{}", collection(self.held[index].kind), id(&self.held[index].resource))
    }

    fn label(&mut self) -> String {
        self.writes += 1;
        format!("{}-{}", self.name, self.writes)
    }
}

/// A number that no other port on the estate's network has.
fn port_number(port: &Value) -> u16 {
    text(&addresses(port)[0]).parse::<Ipv4Addr>().unwrap().to_bits() as u16
}
