//! Every route, as every role, from inside and outside the project `red`.

mod site;
mod table;
mod world;

use serde_json::{Value, json};

use crate::support::*;
use table::{CALLERS, allowed};
pub use world::World;

/// The path and the method of each route in the OpenAPI document.
pub fn routes(document: &Value) -> Vec<(&str, String)> {
    let paths = document["paths"].as_object().unwrap();
    let mut routes = Vec::from_iter(paths.iter().flat_map(|(route, methods)| {
        methods.as_object().unwrap().keys().map(|method| (route.as_str(), method.to_uppercase()))
    }));
    // Deleting the agent takes a host from the other routes, so it comes last.
    routes.sort_by_key(|(route, method)| route.ends_with("agents/{id}") && method == "DELETE");
    assert!(routes.len() > 250);
    routes
}

#[test]
fn each_route_serves_just_the_roles_that_neutron_does() {
    let world = World::start();
    let document = world.cloud.get("/openapi.json").expect(200);
    for (route, method) in routes(&document) {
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
        ("network", json!({"segments": [{"provider:network_type": "geneve"}]}), "A"),
        ("address_scope", json!({"shared": true}), "A"),
        ("router", json!({"ha": true}), "A"),
        ("router", json!({"enable_default_route_bfd": true}), "A"),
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
        world.cloud.sql(
            "SELECT count(*) FROM records WHERE kind = 'security_group' AND project = 'green'"
        ),
        "0"
    );
}
