//! Every route, as every role, from inside and outside the project `red`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::*;

/// A letter for each caller. Upper case is in `red`, but for the first two.
const CALLERS: [(char, &str); 9] = [
    ('A', "admin@ops"),
    ('S', "service@ops"),
    ('G', "manager@red"),
    ('M', "member@red"),
    ('R', "reader@red"),
    ('N', "nothing@red"),
    ('g', "manager@blue"),
    ('m', "member@blue"),
    ('r', "reader@blue"),
];
const EVERYONE: &str = "ASGMRNgmr";
const READERS: &str = "AGMRgmr";

/// For each kind: who may read it, create it, and change or delete it.
const KINDS: [(&str, &str, &str, &str); 8] = [
    ("network", "ASGMR", "AGM", "AGM"),
    ("subnet", "ASGMR", "AGM", "AGM"),
    ("subnetpool", "AGMR", "AGM", "AGM"),
    ("port", "ASGMR", "ASGM", "ASGM"),
    ("security_group", "AGMR", "AGM", "AGM"),
    ("security_group_rule", "AGMR", "AGM", "AGM"),
    ("router", "AGMR", "AGM", "AGM"),
    ("floatingip", "AGMR", "AGM", "AGM"),
];

/// The routes that are not a kind's usual ones.
const OTHERS: [(&str, &str); 27] = [
    ("GET /v2.0", EVERYONE),
    ("GET /v2.0/extensions", EVERYONE),
    ("GET /v2.0/extensions/{alias}", EVERYONE),
    ("GET /v2.0/availability_zones", READERS),
    ("GET /v2.0/floatingip-pools", READERS),
    ("GET /v2.0/service-providers", READERS),
    ("GET /v2.0/agents", "A"),
    ("GET /v2.0/agents/{id}", "A"),
    ("PUT /v2.0/agents/{id}", "A"),
    ("DELETE /v2.0/agents/{id}", "A"),
    ("GET /v2.0/quotas", "A"),
    ("GET /v2.0/quotas/tenant", EVERYONE),
    ("GET /v2.0/quotas/{project}", "AGMRN"),
    ("GET /v2.0/quotas/{project}/default", "AGMRN"),
    ("GET /v2.0/quotas/{project}/details", "AGMRN"),
    ("PUT /v2.0/quotas/{project}", "A"),
    ("DELETE /v2.0/quotas/{project}", "A"),
    ("GET /v2.0/ports/{port}/bindings", "AS"),
    ("GET /v2.0/ports/{port}/bindings/{host}", "AS"),
    ("POST /v2.0/ports/{port}/bindings", "S"),
    ("PUT /v2.0/ports/{port}/bindings/{host}", "S"),
    ("PUT /v2.0/ports/{port}/bindings/{host}/activate", "S"),
    ("DELETE /v2.0/ports/{port}/bindings/{host}", "S"),
    ("PUT /v2.0/routers/{id}/add_router_interface", "AGM"),
    ("PUT /v2.0/routers/{id}/remove_router_interface", "AGM"),
    ("PUT /v2.0/routers/{id}/add_extraroutes", "AGM"),
    ("PUT /v2.0/routers/{id}/remove_extraroutes", "AGM"),
];

struct World {
    keystone: Keystone,
    cloud: Cloud,
    owner: Client,
    admin: Client,
    outside: Value,
}

struct Attempt {
    path: String,
    body: Value,
}

impl World {
    fn start() -> Self {
        let keystone = Keystone::start();
        let cloud = Cloud::configured(&(keystone.options() + NO_QUOTAS));
        let [owner, admin] = ["member@red", "admin@ops"].map(|who| keystone.client(&cloud, who));
        cloud.add_chassis(
            "other",
            "other",
            "other_config:ovn-cms-options=enable-chassis-as-gw,availability-zones=a",
        );
        eventually("both hosts are known", || items(&admin.list("agent", "")).len() == 2);
        // Only the answers matter here, and they come sooner without OVN.
        cloud.link.cut();
        let outside = admin.create("network", json!({"router:external": true}));
        admin.subnet(&outside, "198.18.0.0/16", json!({}));
        Self { keystone, cloud, owner, admin, outside }
    }

    /// The body that creates one of a kind in `red`.
    fn draft(&self, kind: &str) -> Value {
        let parent = |kind| self.make(kind)["id"].take();
        let own = match kind {
            "subnet" => {
                json!({"network_id": parent("network"), "cidr": "10.0.0.0/24", "ip_version": 4})
            }
            "subnetpool" => json!({"name": "pool", "prefixes": ["10.0.0.0/16"]}),
            "port" => json!({"network_id": parent("network")}),
            "security_group_rule" => {
                json!({"security_group_id": parent("security_group"), "direction": "ingress"})
            }
            "floatingip" => json!({"floating_network_id": id(&self.outside)}),
            _ => json!({}),
        };
        merge(own, json!({"project_id": "red", "tags": ["tag"]}))
    }

    fn make(&self, kind: &str) -> Value {
        self.owner.create(kind, self.draft(kind))
    }

    /// A request on a route that would succeed, but for policy.
    fn attempt(&self, method: &str, route: &str) -> Attempt {
        let collection = route.split('/').nth(2).unwrap_or_default();
        let kind = collection.trim_end_matches('s').replace('-', "_");
        let (mut subject, mut query) = (String::new(), String::new());
        let mut body = json!({&kind: {"description": "new"}});
        if route.contains("/bindings") {
            let service = self.keystone.client(&self.cloud, "service@ops");
            let port = json!({"device_owner": "compute:nova", "binding:host_id": HOST});
            subject = id(&service.create("port", merge(self.draft("port"), port))).into();
            body = json!({"binding": {"host": "other"}});
            if route.contains("{host}") {
                service.post(&format!("ports/{subject}/bindings"), body.clone()).expect(201);
            }
        } else if kind == "quota" {
            body = json!({"quota": {"port": -1}});
            self.admin.put("quotas/red", body.clone()).expect(200);
        } else if kind == "agent" {
            subject = text(&self.admin.list("agent", "host=other")[0]["id"]).into();
        } else if method == "POST" && !route.contains('{') {
            body = json!({&kind: self.draft(&kind)});
        } else if KINDS.iter().any(|known| known.0 == kind) {
            let resource = self.make(&kind);
            subject = id(&resource).into();
            query = if route.contains('{') { query } else { format!("?id={subject}") };
            if route.ends_with("_interface") {
                body = json!({"subnet_id": id(&self.make("subnet"))});
            }
            match route.rsplit('/').next().unwrap() {
                "remove_router_interface" => {
                    drop(self.owner.interface("add", &resource, body.clone()).expect(200))
                }
                "add_extraroutes" | "remove_extraroutes" => {
                    body = json!({"router": {"routes": []}})
                }
                "tags" => body = json!({"tags": ["new"]}),
                _ => {}
            }
        }
        let values = [
            ("{id}", &*subject),
            ("{port}", &subject),
            ("{tag}", "tag"),
            ("{host}", "other"),
            ("{project}", "red"),
            ("{alias}", "router"),
        ];
        let path =
            values.iter().fold(route.to_owned(), |path, (name, value)| path.replace(name, value))
                + &query;
        Attempt { path, body: if matches!(method, "POST" | "PUT") { body } else { Value::Null } }
    }

    /// Whether it was served. A list that leaves everything out was not.
    fn is_served(&self, who: &str, method: &str, attempt: &Attempt) -> bool {
        let body = if attempt.body.is_null() { String::new() } else { attempt.body.to_string() };
        let reply = self.keystone.client(&self.cloud, who).send(method, &attempt.path, body);
        let is_foreign_project =
            reply.body.to_string().contains("other than the authenticated project");
        assert!(
            matches!(reply.status, 200..300 | 403 | 404) || is_foreign_project,
            "{who}: {}",
            reply.body
        );
        let is_empty = method == "GET"
            && reply.body.as_object().is_some_and(|body| body.values().eq([&json!([])]));
        reply.status < 300 && !is_empty
    }
}

fn allowed(method: &str, route: &str) -> &'static str {
    if let Some((_, allowed)) =
        OTHERS.iter().find(|(known, _)| *known == format!("{method} {route}"))
    {
        return allowed;
    }
    let (collection, rest) =
        route["/v2.0/".len()..].split_once('/').unwrap_or((&route["/v2.0/".len()..], ""));
    let kind = KINDS.iter().find(|kind| format!("{}s", kind.0.replace('_', "-")) == collection);
    match (kind, method, rest) {
        (Some((_, read, ..)), "GET", "" | "{id}" | "{id}/tags" | "{id}/tags/{tag}") => read,
        (Some((_, _, create, _)), "POST", "") => create,
        (Some((.., change)), _, "{id}" | "{id}/tags" | "{id}/tags/{tag}") => change,
        _ => panic!("{method} {route} is new: say here who may call it"),
    }
}

#[test]
fn each_route_serves_just_the_roles_that_neutron_does() {
    let world = World::start();
    let document = world.cloud.get("/openapi.json").expect(200);
    let paths = document["paths"].as_object().unwrap();
    let routes = paths.iter().flat_map(|(route, methods)| {
        methods.as_object().unwrap().keys().map(move |method| (route, method.to_uppercase()))
    });
    // Deleting the agent takes a host from the other routes, so it comes last.
    let routes: BTreeSet<_> = routes
        .map(|(route, method)| (route.contains("agents") && method == "DELETE", route, method))
        .collect();
    assert!(routes.len() > 100);
    for (_, route, method) in routes {
        let (allowed, mut attempt) = (allowed(&method, route), world.attempt(&method, route));
        let (granted, denied): (Vec<_>, Vec<_>) =
            CALLERS.into_iter().partition(|(letter, _)| allowed.contains(*letter));
        let commits = || world.cloud.sql("SELECT sequence FROM head");
        let before = (method != "GET").then(commits);
        for (_, who) in denied {
            assert!(!world.is_served(who, &method, &attempt), "{who} may {method} {route}");
        }
        assert_eq!(
            (method != "GET").then(commits),
            before,
            "a refused {method} {route} changed something"
        );
        for (index, (_, who)) in granted.into_iter().enumerate() {
            if index > 0 && method != "GET" {
                attempt = world.attempt(&method, route);
            }
            assert!(world.is_served(who, &method, &attempt), "{who} may not {method} {route}");
        }
    }
}

#[test]
fn some_attributes_ask_for_more_than_their_resource() {
    let world = World::start();
    let shared = world.admin.create("network", json!({"shared": true}));
    world.admin.subnet(&shared, "10.1.0.0/24", json!({}));
    let guest = |extra| merge(json!({"network_id": id(&shared)}), extra);
    let gateway = |extra| json!({"external_gateway_info": merge(json!({"network_id": id(&world.outside)}), extra)});
    for (kind, attributes, allowed) in [
        ("network", json!({"shared": true}), "A"),
        ("network", json!({"router:external": true}), "A"),
        ("network", json!({"provider:network_type": "geneve"}), "A"),
        ("subnetpool", json!({"shared": true}), "A"),
        ("subnetpool", json!({"is_default": true}), "A"),
        ("port", json!({"binding:host_id": HOST}), "AS"),
        ("port", json!({"binding:profile": {"a": 1}}), "S"),
        (
            "port",
            json!({"port_security_enabled": false, "mac_address": "02:00:00:00:00:01"}),
            "ASGM",
        ),
        ("port", guest(json!({})), "ASGM"),
        ("port", guest(json!({"port_security_enabled": false})), "AS"),
        ("port", guest(json!({"mac_address": "02:00:00:00:00:01"})), "AS"),
        ("port", guest(json!({"fixed_ips": [{"ip_address": "10.1.0.1"}]})), "AS"),
        ("port", guest(json!({"device_owner": "network:dhcp"})), "AS"),
        ("port", guest(json!({"allowed_address_pairs": [{"ip_address": "10.1.0.9"}]})), "AS"),
        ("router", gateway(json!({})), "AGM"),
        ("router", gateway(json!({"enable_snat": false})), "A"),
        ("router", gateway(json!({"external_fixed_ips": [{"ip_address": "198.18.9.9"}]})), "A"),
        ("floatingip", json!({"floating_ip_address": "198.18.9.8"}), "AG"),
    ] {
        for (letter, who) in CALLERS.into_iter().take(6) {
            let reply = world
                .keystone
                .client(&world.cloud, who)
                .try_create(kind, merge(world.draft(kind), attributes.clone()));
            let expected: &[u16] = if allowed.contains(letter) { &[201] } else { &[403, 404] };
            assert!(
                expected.contains(&reply.status),
                "{who}, {kind} with {attributes}: {}",
                reply.body
            );
            if reply.status == 201 {
                world.admin.delete(kind, &reply.body[kind]);
            }
        }
    }
}

#[test]
fn no_project_can_lean_on_anothers_resources() {
    let world = World::start();
    let (red, blue) = (&world.owner, world.keystone.client(&world.cloud, "member@blue"));
    let (network, subnet) = red.network("10.0.0.0/24");
    let (router, port, group) = (
        red.router(Some(&world.outside), &[&subnet]),
        red.port(&network, json!({})),
        world.make("security_group"),
    );
    let (own_network, own_router, own_group) = (
        blue.create("network", json!({})),
        blue.router(None, &[]),
        blue.create("security_group", json!({})),
    );

    blue.try_port(&own_network, json!({"security_groups": [id(&group)]}))
        .refused(404, "SecurityGroupNotFound");
    blue.try_rule(&own_group, json!({"remote_group_id": id(&group)}))
        .refused(404, "SecurityGroupNotFound");
    blue.try_port(
        &own_network,
        json!({"device_owner": "network:router_interface", "device_id": id(&router)}),
    )
    .refused(409, "DeviceIDNotOwnedByTenant");
    blue.interface("add", &own_router, json!({"subnet_id": id(&subnet)}))
        .refused(404, "SubnetNotFound");
    blue.interface("add", &own_router, json!({"port_id": id(&port)})).refused(404, "PortNotFound");
    let public = world.admin.list("subnet", &format!("network_id={}", id(&world.outside)));
    blue.interface("add", &own_router, json!({"subnet_id": public[0]["id"]}))
        .refused(400, "BadRequest");
    blue.try_create(
        "floatingip",
        json!({"floating_network_id": id(&world.outside), "port_id": id(&port)}),
    )
    .refused(404, "PortNotFound");
    blue.try_subnet(
        &own_network,
        "10.0.0.0/24",
        json!({"subnetpool_id": id(&world.make("subnetpool"))}),
    )
    .refused(404, "SubnetPoolNotFound");
    assert_eq!(blue.list("security_group", "project_id=green"), json!([]));
    assert_eq!(
        world.cloud.sql("SELECT count(*) FROM security_groups WHERE project = 'green'"),
        "0"
    );
}
