//! An HTTP client of the API.

use std::sync::LazyLock;
use std::time::Duration;

use native_tls::TlsConnector;
use reqwest::Method;
use reqwest::blocking::Response;
use reqwest::header::HeaderMap;
use serde_json::{Value, json};

use super::{
    PATIENCE, addresses, assert_has, each, eventually, id, items, merge, nucleon, outcome, source,
};

#[derive(Clone)]
pub struct Client {
    http: reqwest::blocking::Client,
    pub url: String,
    patience: Duration,
    headers: Vec<(&'static str, String)>,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    /// A body that is not JSON comes as a string.
    pub body: Value,
}

impl Reply {
    #[track_caller]
    pub fn expect(self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.body);
        self.body
    }

    /// Asserts the status and Neutron's error type, and returns the message.
    #[track_caller]
    pub fn refused(self, status: u16, kind: &str) -> String {
        let error = self.expect(status)["NeutronError"].take();
        assert_eq!((&error["type"], &error["detail"]), (&json!(kind), &json!("")), "{error}");
        error["message"].as_str().unwrap().into()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap())
    }
}

/// Paths are taken from `/v2.0/` unless they start with a slash. A `kind` is a singular name.
impl Client {
    pub fn new(url: &str) -> Self {
        // Each connector loads the system's authorities, which takes longer than many a test.
        static TLS: LazyLock<TlsConnector> = LazyLock::new(|| {
            // The tests of TLS itself have clients that verify.
            TlsConnector::builder().danger_accept_invalid_certs(true).build().unwrap()
        });
        let http =
            reqwest::blocking::Client::builder().no_proxy().tls_backend_preconfigured(TLS.clone());
        Self {
            http: http.build().unwrap(),
            url: url.into(),
            patience: PATIENCE,
            headers: Vec::new(),
        }
    }

    pub fn within(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    pub fn with(&self, name: &'static str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.retain(|(other, _)| *other != name);
        client.headers.push((name, value.into()));
        client
    }

    pub fn token(&self) -> Option<&str> {
        self.headers.iter().find(|(name, _)| *name == "x-auth-token").map(|(_, token)| &**token)
    }

    /// The variables with which `nucleon` and `openstack` act as this client.
    pub fn environment(&self) -> [(&'static str, &str); 3] {
        let token = self.token().unwrap_or("unused");
        [("OS_AUTH_TYPE", "admin_token"), ("OS_ENDPOINT", &self.url), ("OS_TOKEN", token)]
    }

    /// Runs one of nucleon's client commands as this client: the exit status, and all that it printed.
    pub fn run_command(&self, line: &str) -> (i32, String) {
        outcome(nucleon().args(line.split_whitespace()).envs(self.environment()))
    }

    /// The response as soon as its headers have come.
    pub fn begin(
        &self,
        method: &str,
        path: &str,
        body: impl Into<Vec<u8>>,
    ) -> reqwest::Result<Response> {
        let root = if path.starts_with('/') { "" } else { "/v2.0/" };
        let request = self.http.request(
            Method::from_bytes(method.as_bytes()).unwrap(),
            format!("{}{root}{path}", self.url),
        );
        let request = self
            .headers
            .iter()
            .fold(request, |request, (name, value)| request.header(*name, value));
        request
            .header("content-type", "application/json")
            .timeout(self.patience)
            .body(body.into())
            .send()
    }

    pub fn try_send(
        &self,
        method: &str,
        path: &str,
        body: impl Into<Vec<u8>>,
    ) -> reqwest::Result<Reply> {
        let response = self.begin(method, path, body)?;
        let (status, headers, text) =
            (response.status().as_u16(), response.headers().clone(), response.text()?);
        Ok(Reply { status, headers, body: serde_json::from_str(&text).unwrap_or(text.into()) })
    }

    pub fn send(&self, method: &str, path: &str, body: impl Into<Vec<u8>>) -> Reply {
        self.try_send(method, path, body).unwrap()
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, "")
    }

    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.send("POST", path, body.to_string())
    }

    pub fn put(&self, path: &str, body: Value) -> Reply {
        self.send("PUT", path, body.to_string())
    }

    /// `query` starts with `?`.
    pub fn remove(&self, kind: &str, resource: &Value, query: &str) -> Reply {
        self.send("DELETE", &(item(kind, resource) + query), "")
    }

    pub fn try_create(&self, kind: &str, body: Value) -> Reply {
        self.post(&collection(kind), json!({kind: body}))
    }

    /// Creates a network by a body so large that the write is decided before it asks for the store's
    /// lock. A small write that is slow under the lock would start again in another transaction.
    pub fn try_create_network_decided_ahead(&self) -> Reply {
        self.send("POST", "networks", format!(r#"{{"network": {{}}}}{}"#, " ".repeat(2 << 20)))
    }

    pub fn try_show(&self, kind: &str, resource: &Value) -> Reply {
        self.get(&item(kind, resource))
    }

    pub fn try_update(&self, kind: &str, resource: &Value, body: Value) -> Reply {
        self.put(&item(kind, resource), json!({kind: body}))
    }

    pub fn try_delete(&self, kind: &str, resource: &Value) -> Reply {
        self.send("DELETE", &item(kind, resource), "")
    }

    #[track_caller]
    pub fn create(&self, kind: &str, body: Value) -> Value {
        self.try_create(kind, body).expect(201)[kind].take()
    }

    /// In bulks that a debug build on a busy machine decides well within PostgreSQL's time limit.
    #[track_caller]
    pub fn create_many(&self, kind: &str, bodies: impl IntoIterator<Item = Value>) -> Vec<Value> {
        let (many, mut made) = (plural(kind), Vec::new());
        for bulk in Vec::from_iter(bodies).chunks(250) {
            let reply = self.post(&collection(kind), json!({&many: bulk})).expect(201);
            made.extend_from_slice(items(&reply[&many]));
        }
        made
    }

    #[track_caller]
    pub fn show(&self, kind: &str, resource: &Value) -> Value {
        self.try_show(kind, resource).expect(200)[kind].take()
    }

    #[track_caller]
    pub fn update(&self, kind: &str, resource: &Value, body: Value) -> Value {
        self.try_update(kind, resource, body).expect(200)[kind].take()
    }

    #[track_caller]
    pub fn delete(&self, kind: &str, resource: &Value) {
        self.try_delete(kind, resource).expect(204);
    }

    #[track_caller]
    pub fn list(&self, kind: &str, query: &str) -> Value {
        self.get(&format!("{}?{query}", collection(kind))).expect(200)[plural(kind)].take()
    }

    pub fn try_subnet(&self, network: &Value, cidr: &str, extra: Value) -> Reply {
        let version = if cidr.contains(':') { 6 } else { 4 };
        let body = json!({"network_id": id(network), "cidr": cidr, "ip_version": version});
        self.try_create("subnet", merge(body, extra))
    }

    #[track_caller]
    pub fn subnet(&self, network: &Value, cidr: &str, extra: Value) -> Value {
        self.try_subnet(network, cidr, extra).expect(201)["subnet"].take()
    }

    /// A new network with one subnet.
    #[track_caller]
    pub fn network(&self, cidr: &str) -> (Value, Value) {
        let network = self.create("network", json!({}));
        let subnet = self.subnet(&network, cidr, json!({}));
        (network, subnet)
    }

    pub fn try_port(&self, network: &Value, extra: Value) -> Reply {
        self.try_create("port", merge(json!({"network_id": id(network)}), extra))
    }

    #[track_caller]
    pub fn port(&self, network: &Value, extra: Value) -> Value {
        self.try_port(network, extra).expect(201)["port"].take()
    }

    /// A port as Nova leaves it before it plugs a server in.
    #[track_caller]
    pub fn server_port(&self, network: &Value, host: &str) -> Value {
        let server = uuid::Uuid::new_v4();
        self.port(
            network,
            json!({"device_id": server, "device_owner": "compute:nova", "binding:host_id": host}),
        )
    }

    /// The flat network on which the lab's "outside" is 203.0.113.1 and 2001:db8:ffff::1.
    #[track_caller]
    pub fn external_network(&self) -> Value {
        let provider =
            json!({"provider:network_type": "flat", "provider:physical_network": "physnet1"});
        let network = self
            .create("network", merge(provider, json!({"name": "public", "router:external": true})));
        for (name, cidr, gateway) in [
            ("public4", "203.0.113.0/24", "203.0.113.1"),
            ("public6", "2001:db8:ffff::/64", "2001:db8:ffff::1"),
        ] {
            let pool = json!([{"start": format!("{gateway}0"), "end": format!("{gateway}99")}]);
            self.subnet(&network, cidr, json!({"name": name, "enable_dhcp": false, "gateway_ip": gateway, "allocation_pools": pool}));
        }
        network
    }

    /// A router that joins `subnets`, and leads to `outside` if there is one.
    #[track_caller]
    pub fn router(&self, outside: Option<&Value>, subnets: &[&Value]) -> Value {
        let gateway = outside.map(|network| json!({"network_id": id(network)}));
        let router = self.create("router", json!({"external_gateway_info": gateway}));
        for subnet in subnets {
            self.interface("add", &router, json!({"subnet_id": id(subnet)})).expect(200);
        }
        router
    }

    pub fn interface(&self, verb: &str, router: &Value, body: Value) -> Reply {
        self.put(&format!("routers/{}/{verb}_router_interface", id(router)), body)
    }

    /// A rule, for ingress unless `extra` says otherwise.
    pub fn try_rule(&self, group: &Value, extra: Value) -> Reply {
        self.try_create(
            "security_group_rule",
            merge(json!({"security_group_id": id(group), "direction": "ingress"}), extra),
        )
    }

    #[track_caller]
    pub fn rule(&self, group: &Value, extra: Value) -> Value {
        self.try_rule(group, extra).expect(201)["security_group_rule"].take()
    }

    #[track_caller]
    pub fn interfaces(&self, router: &Value) -> Vec<Value> {
        let query = format!("device_id={}&device_owner=network:router_interface", id(router));
        items(&self.list("port", &query)).to_vec()
    }

    /// A firewall policy with new rules, in this order.
    pub fn firewall_policy(&self, rules: &[Value]) -> Value {
        let ids = rules.iter().map(|rule| self.create("firewall_rule", rule.clone())["id"].take());
        self.create("firewall_policy", json!({"firewall_rules": Value::from_iter(ids)}))
    }

    /// A firewall group on these ports, with new policies.
    pub fn firewall(&self, ports: &[Value], ingress: &[Value], egress: &[Value]) -> Value {
        let [ingress, egress] = [ingress, egress].map(|rules| self.firewall_policy(rules));
        let body = json!({
            "ports": Vec::from_iter(ports.iter().map(id)),
            "ingress_firewall_policy_id": id(&ingress), "egress_firewall_policy_id": id(&egress),
        });
        self.create("firewall_group", body)
    }

    /// Mirrors a port to the address that the lab's underlay keeps for a collector.
    pub fn try_mirror(&self, port: &Value, tunnel: &str, directions: Value) -> Reply {
        let body = json!({"port_id": id(port), "mirror_type": tunnel, "directions": directions});
        self.try_create("tap_mirror", merge(body, json!({"remote_ip": "198.51.100.99"})))
    }

    #[track_caller]
    pub fn mirror(&self, port: &Value, tunnel: &str, directions: Value) -> Value {
        self.try_mirror(port, tunnel, directions).expect(201)["tap_mirror"].take()
    }

    pub fn floating_ip(&self, outside: &Value, port: &Value) -> Value {
        self.create(
            "floatingip",
            json!({"floating_network_id": id(outside), "port_id": port["id"]}),
        )
    }

    /// `PUT KINDs/ID/ACTION`
    pub fn act(&self, kind: &str, resource: &Value, action: &str, body: Value) -> Reply {
        self.put(&format!("{}/{action}", item(kind, resource)), body)
    }

    /// `kind` is a type of rule, such as `bandwidth_limit`.
    pub fn try_qos_rule(&self, policy: &Value, kind: &str, body: Value) -> Reply {
        self.post(
            &format!("{}/{kind}_rules", item("policy", policy)),
            json!({format!("{kind}_rule"): body}),
        )
    }

    /// A QoS policy with these types of rule.
    #[track_caller]
    pub fn qos_policy(&self, rules: &[(&str, Value)]) -> Value {
        let policy = self.create("policy", json!({}));
        rules.iter().for_each(|(kind, body)| {
            _ = self.try_qos_rule(&policy, kind, body.clone()).expect(201)
        });
        self.show("policy", &policy)
    }

    /// Forwards TCP to a port's first address, unless `ports` says more than the ports.
    pub fn try_forward(&self, floating: &Value, port: &Value, ports: Value) -> Reply {
        let target = json!({
            "protocol": "tcp", "internal_port_id": id(port), "internal_ip_address": addresses(port)[0],
        });
        let path = format!("{}/port_forwardings", item("floatingip", floating));
        self.post(&path, json!({"port_forwarding": merge(target, ports)}))
    }

    /// A VLAN segment, with one subnet on it.
    #[track_caller]
    pub fn segment(
        &self,
        network: &Value,
        physical_network: &str,
        vlan: u16,
        cidr: &str,
    ) -> (Value, Value) {
        let segment = self.create(
            "segment",
            json!({
                "network_id": id(network), "network_type": "vlan",
                "physical_network": physical_network, "segmentation_id": vlan,
            }),
        );
        let subnet = self.subnet(network, cidr, json!({"segment_id": id(&segment)}));
        (segment, subnet)
    }

    /// A network with no segment yet.
    #[track_caller]
    pub fn bare_network(&self) -> Value {
        let network = self.create("network", json!({}));
        self.delete("segment", &self.list("segment", &format!("network_id={}", id(&network)))[0]);
        network
    }

    pub fn try_log_in(&self, name: &str, password: &str, project: &str) -> Reply {
        let user = json!({"name": name, "password": password, "domain": {"name": "Default"}});
        let identity = json!({"methods": ["password"], "password": {"user": user}});
        self.post(
            "/v3/auth/tokens",
            json!({"auth": {"identity": identity, "scope": {"project": {"name": project}}}}),
        )
    }

    /// The answer to a question of reachability.
    #[track_caller]
    pub fn reach(&self, source: &Value, question: Value) -> Value {
        let question = merge(json!({"source_port_id": id(source)}), question);
        self.post("reachability", json!({"reachability": question})).expect(200)["reachability"]
            .take()
    }

    /// The answer to a question of reachability from an address outside.
    #[track_caller]
    pub fn reach_from(&self, address: &str, question: Value) -> Value {
        let question = merge(json!({"source_ip": address}), question);
        self.post("reachability", json!({"reachability": question})).expect(200)["reachability"]
            .take()
    }

    /// Asserts that each kind's list has what an older version listed, as a file of the project says.
    #[track_caller]
    pub fn assert_answers(&self, file: &str) {
        let answers: Value = serde_json::from_slice(&std::fs::read(source(file)).unwrap()).unwrap();
        for (kind, before) in answers.as_object().unwrap() {
            let after = self.list(kind, "");
            assert_eq!(each(&after, "id"), each(before, "id"), "{kind}");
            for (after, before) in items(&after).iter().zip(items(before)) {
                assert_has(after, before.clone());
            }
        }
    }

    #[track_caller]
    pub fn await_status(&self, port: &Value, status: &str) {
        eventually(&format!("the port is {status}"), || {
            self.show("port", port)["status"] == status
        });
    }
}

pub fn plural(kind: &str) -> String {
    kind.strip_suffix('y').map_or(format!("{kind}s"), |stem| format!("{stem}ies"))
}

pub fn collection(kind: &str) -> String {
    match kind {
        "policy" => "qos/policies".into(),
        "log" => "log/logs".into(),
        "firewall_group" | "firewall_policy" | "firewall_rule" => format!("fwaas/{}", plural(kind)),
        "tap_mirror" => "taas/tap_mirrors".into(),
        "service_profile" => "service_profiles".into(),
        _ => plural(kind).replace('_', "-"),
    }
}

fn item(kind: &str, resource: &Value) -> String {
    format!("{}/{}", collection(kind), id(resource))
}
