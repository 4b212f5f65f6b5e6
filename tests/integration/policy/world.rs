//! A cloud in which each route can be tried.

use std::cell::Cell;
use std::fs;

use serde_json::{Value, json};

use super::table::{Place, STATEFULNESS, place};
use crate::support::*;

const TAGGED: &str = "network network_segment_range subnet subnetpool port trunk security_group \
                      security_group_rule router floatingip policy firewall_rule firewall_policy \
                      firewall_group";

pub struct World {
    pub keystone: Keystone,
    pub cloud: Cloud,
    pub owner: Client,
    pub admin: Client,
    pub outside: Value,
    /// Makes each default rule a new one.
    serial: Cell<u16>,
}

pub struct Attempt {
    pub path: String,
    pub body: Value,
}

impl World {
    pub fn start() -> Self {
        Self::under("")
    }

    /// Starts a cloud whose policy file has this text.
    pub fn under(policy: &str) -> Self {
        let keystone = Keystone::start();
        let mut cloud = Cloud::stopped(&(keystone.options() + NO_QUOTAS + PLUGINS));
        fs::write(cloud.path("policy.yaml"), policy).unwrap();
        cloud.start_server();
        let [owner, admin] = ["member@red", "admin@ops"].map(|who| keystone.client(&cloud, who));
        let gateway = "other_config:ovn-cms-options=enable-chassis-as-gw,availability-zones=a";
        cloud.add_chassis("other", "other", gateway);
        eventually("both hosts are known", || items(&admin.list("agent", "")).len() == 2);
        // Only the answers matter here, and they come sooner without OVN.
        cloud.link.cut();
        let outside = admin.create("network", json!({"router:external": true, "is_default": true}));
        admin.subnet(&outside, "198.18.0.0/16", json!({}));
        let pool = json!({"name": "v6", "prefixes": ["fd00::/48"], "is_default": true});
        admin.create("subnetpool", pool);
        Self { keystone, cloud, owner, admin, outside, serial: Cell::new(0) }
    }

    /// The body that creates one of a kind in `red`.
    pub fn draft(&self, kind: &str) -> Value {
        let parent = |kind| self.make(kind)["id"].take();
        let serial = self.serial.replace(self.serial.get() + 1) + 1;
        let own = match kind {
            "subnet" => {
                json!({"network_id": parent("network"), "cidr": "10.0.0.0/24", "ip_version": 4})
            }
            "segment" => json!({"network_id": parent("network"), "network_type": "geneve"}),
            "network_segment_range" => json!({
                "network_type": "vlan", "physical_network": format!("rack{serial}"),
                "minimum": 1, "maximum": 2,
            }),
            "subnetpool" => json!({"name": "pool", "prefixes": ["10.0.0.0/16"]}),
            "address_scope" => json!({"ip_version": 4}),
            "port" => json!({"network_id": parent("network")}),
            "trunk" => json!({"port_id": parent("port")}),
            "security_group_rule" => {
                json!({"security_group_id": parent("security_group"), "direction": "ingress"})
            }
            "default_security_group_rule" => json!({
                "direction": "ingress", "remote_ip_prefix": format!("fd00::{serial}"),
                "ethertype": "IPv6", "used_in_non_default_sg": false,
            }),
            STATEFULNESS => {
                let path = STATEFULNESS.replace('_', "-");
                for old in items(&self.admin.get(&path).expect(200)[STATEFULNESS]) {
                    self.admin.send("DELETE", &format!("{path}/{}", id(old)), "").expect(204);
                }
                json!({})
            }
            "tap_mirror" => json!({
                "port_id": parent("port"), "directions": {"IN": serial}, "remote_ip": "192.0.2.9",
                "mirror_type": "gre",
            }),
            "log" => json!({"resource_type": "security_group"}),
            "flavor" => json!({"service_type": "L3_ROUTER_NAT"}),
            "service_profile" => json!({"metainfo": "text"}),
            "floatingip" => json!({"floating_network_id": id(&self.outside)}),
            "port_forwarding" => {
                let (network, subnet) = self.owner.network("10.0.0.0/24");
                self.owner.router(Some(&self.outside), &[&subnet]);
                let port = self.owner.port(&network, json!({}));
                json!({
                    "protocol": "tcp", "external_port": 1, "internal_port": 1,
                    "internal_port_id": id(&port), "internal_ip_address": addresses(&port)[0],
                })
            }
            "rbac_policy" => json!({
                "object_type": "network", "object_id": parent("network"),
                "action": "access_as_shared", "target_tenant": NOBODY,
            }),
            "bandwidth_limit_rule" => json!({"max_kbps": 1}),
            "dscp_marking_rule" => json!({"dscp_mark": 8}),
            "minimum_bandwidth_rule" => json!({"min_kbps": 1}),
            "minimum_packet_rate_rule" => json!({"min_kpps": 1}),
            "packet_rate_limit_rule" => json!({"max_kpps": 1}),
            _ => json!({}),
        };
        let own = merge(own, json!({"project_id": "red"}));
        if TAGGED.split(' ').any(|it| it == kind) {
            merge(own, json!({"tags": ["tag"]}))
        } else {
            own
        }
    }

    pub fn make(&self, kind: &str) -> Value {
        self.admin.create(kind, self.draft(kind))
    }

    /// A request on a route that would succeed, but for policy.
    pub fn attempt(&self, method: &str, route: &str) -> Attempt {
        let attempt = match place(route) {
            _ if route.contains("/bindings") => self.on_binding(route),
            Some(place) => self.on_collection(method, &place),
            None => self.on_other(method, route),
        };
        let values = [
            ("{tag}", "tag"),
            ("{host}", "other"),
            ("{project}", "red"),
            ("{alias}", "router"),
            ("{type}", "dscp_marking"),
            ("{network}", NOBODY),
        ];
        let path =
            values.iter().fold(attempt.path, |path, (name, value)| path.replace(name, value));
        Attempt {
            path,
            body: if matches!(method, "POST" | "PUT") { attempt.body } else { Value::Null },
        }
    }

    fn on_binding(&self, route: &str) -> Attempt {
        let service = self.keystone.client(&self.cloud, "service@ops");
        let port = json!({"device_owner": "compute:nova", "binding:host_id": HOST});
        let port = service.create("port", merge(self.draft("port"), port));
        let body = json!({"binding": {"host": "other"}});
        if route.contains("{host}") {
            service.post(&format!("ports/{}/bindings", id(&port)), body.clone()).expect(201);
        }
        Attempt { path: route.replace("{port}", id(&port)), body }
    }

    fn on_collection(
        &self,
        method: &str,
        Place { collection: path, kind, rest, .. }: &Place,
    ) -> Attempt {
        let own_kind = kind.trim_start_matches("alias_");
        let parent = |kind| self.make(kind)["id"].take();
        let home = match own_kind {
            "port_forwarding" => path.replace("{parent}", text(&parent("floatingip"))),
            _ if path.starts_with("qos/") && own_kind != "policy" => {
                format!("qos/policies/{}/{own_kind}s", text(&parent("policy")))
            }
            STATEFULNESS => path.clone(),
            _ => collection(own_kind),
        };
        let (path, draft) = (
            if path.contains('{') { &home } else { path },
            json!({own_kind: self.draft(own_kind)}),
        );
        if method == "POST" && rest.is_empty() {
            return Attempt { path: path.clone(), body: draft };
        }
        let resource = self.admin.post(&home, draft).expect(201)[own_kind].take();
        let mut path = match (&**rest, path.ends_with("availabilities")) {
            ("", true) => format!("{path}?network_id={}", id(&resource)),
            ("", false) => format!("{path}?id={}", id(&resource)),
            _ => format!("{path}{}", rest.replace("{id}", id(&resource))),
        };
        let body = match rest.trim_start_matches("/{id}") {
            "" => json!({kind: {}}),
            "/tags" => json!({"tags": ["new"]}),
            verb if verb.ends_with("_interface") => {
                let body = json!({"subnet_id": id(&self.make("subnet"))});
                if verb.contains("remove") {
                    self.owner.interface("add", &resource, body.clone()).expect(200);
                }
                body
            }
            verb if verb.starts_with("/service_profiles") => {
                let body = json!({"service_profile": {"id": parent("service_profile")}});
                if let Some(links) = path.strip_suffix("/{profile}") {
                    self.admin.post(links, body.clone()).expect(201);
                }
                path = path.replace("{profile}", id(&body["service_profile"]));
                body
            }
            verb if verb.ends_with("_rule") => {
                let body = json!({"firewall_rule_id": parent("firewall_rule")});
                if verb.contains("remove") {
                    self.owner.put(&path.replace("remove", "insert"), body.clone()).expect(200);
                }
                body
            }
            verb if verb.ends_with("_extraroutes") => json!({"router": {"routes": []}}),
            verb if verb.ends_with("_gateways") => json!({"router": {"external_gateways": []}}),
            verb if verb.ends_with("_prefixes") => json!({"prefixes": ["10.1.0.0/16"]}),
            verb if verb.ends_with("_addresses") => json!({"addresses": []}),
            verb if verb.ends_with("_subports") => json!({"sub_ports": []}),
            "/onboard_network_subnets" => json!({"network_id": parent("network")}),
            _ => json!({}),
        };
        Attempt { path, body }
    }

    fn on_other(&self, method: &str, route: &str) -> Attempt {
        let path = route.replace("{id}", "other").replace("{agent}", "other");
        if route.contains("/quotas") {
            let body = json!({"quota": {"port": -1}});
            self.admin.put("quotas/red", body.clone()).expect(200);
            Attempt { path, body }
        } else if route.contains("/l3-routers") {
            let router = self.owner.router(Some(&self.outside), &[]);
            if method == "POST" {
                self.admin.send("DELETE", &format!("{path}/{}", id(&router)), "").expect(204);
            }
            let body = if method == "POST" { json!({"router_id": id(&router)}) } else { json!({}) };
            Attempt { path: path.replace("{router}", id(&router)), body }
        } else if route.ends_with("/topology") {
            Attempt { path: path + "?project_id=red", body: Value::Null }
        } else if route.ends_with("/reachability") {
            let port = self.owner.port(&self.owner.network("10.0.0.0/24").0, json!({}));
            Attempt {
                path,
                body: json!({"reachability": {"source_port_id": id(&port), "destination_ip": "10.0.0.9"}}),
            }
        } else if route.contains("/gateway-") {
            Attempt { path, body: json!({"gateway_chassis": {"drained": false}, "rebalance": {}}) }
        } else if route.ends_with("/purge") {
            Attempt { path, body: json!({"purge": {"project_id": "green"}}) }
        } else if route.ends_with("/batch") {
            let request = json!({"method": "DELETE", "path": format!("networks/{}", id(&self.make("network")))});
            Attempt { path, body: json!({"batch": {"requests": [request]}}) }
        } else if route.contains("/dhcp-networks") {
            Attempt { path, body: json!({"network_id": id(&self.outside)}) }
        } else {
            Attempt { path, body: json!({"agent": {"description": "new"}}) }
        }
    }

    /// Whether it got past policy. A list that leaves everything out did not, unless it is one of
    /// an agent's, which are refused instead.
    pub fn is_served(&self, who: &str, method: &str, Attempt { path, body }: &Attempt) -> bool {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        let client = self.keystone.client(&self.cloud, who);
        if path.ends_with("/watch") {
            return Watch::try_open(&client, "").is_ok();
        }
        let reply = client.send(method, path, body);
        if ["-agents", "-networks", "-routers"].iter().any(|it| path.contains(it)) {
            return reply.status != 403;
        }
        let is_foreign_project =
            reply.body.to_string().contains("other than the authenticated project");
        assert!(
            matches!(reply.status, 200..300 | 403 | 404) || is_foreign_project,
            "{who}, {method} {path}: {}",
            reply.body
        );
        let is_empty = method == "GET"
            && !path.ends_with("subports")
            && reply.body.as_object().is_some_and(|body| body.values().eq([&json!([])]));
        reply.status < 300 && !is_empty
    }
}
