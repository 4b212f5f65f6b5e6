//! Whether a port or the outside can reach a port, and why not.

mod advice;
mod outside;
mod packets;
mod topology;
mod trace;

use serde_json::{Value, json};

use crate::support::*;

fn ssh(to: &Value) -> Value {
    json!({"destination_port_id": id(to), "protocol": "tcp", "port": 22})
}

#[track_caller]
fn assert_blocked(answer: &Value, reason: &str, by: &Value) {
    assert_eq!(answer["reachable"], false, "{answer:#}");
    assert_has(&answer["blocked_by"], json!({"reason": reason, "id": id(by)}));
}

#[test]
fn it_names_each_obstacle_in_turn_until_the_way_is_open() {
    let cloud = Cloud::start();
    let [(near, near_subnet), (far, far_subnet)] =
        ["10.0.0.0/24", "10.1.0.0/24"].map(|cidr| cloud.network(cidr));
    let group = cloud.create("security_group", json!({"name": "db", "stateful": false}));
    group["security_group_rules"]
        .as_array()
        .unwrap()
        .iter()
        .for_each(|it| cloud.delete("security_group_rule", it));
    let (web, db) =
        (cloud.port(&near, json!({})), cloud.port(&far, json!({"security_groups": []})));
    let blocked = |reason, by: &Value| assert_blocked(&cloud.reach(&web, ssh(&db)), reason, by);

    blocked("unbound", &web);
    cloud.bring_up(&cloud, &web);
    blocked("no_gateway", &near_subnet);
    let router = cloud.router(None, &[&near_subnet]);
    blocked("no_route", &router);
    cloud.update(
        "router",
        &router,
        json!({"external_gateway_info": {"network_id": id(&cloud.external_network())}}),
    );
    blocked("no_route", &router);
    cloud.interface("add", &router, json!({"subnet_id": id(&far_subnet)})).expect(200);
    cloud.update("router", &router, json!({"admin_state_up": false}));
    blocked("disabled", &router);
    cloud.update("router", &router, json!({"admin_state_up": true}));
    cloud.update("port", &db, json!({"admin_state_up": false}));
    blocked("disabled", &db);
    cloud.update("port", &db, json!({"admin_state_up": true}));
    cloud.bring_up(&cloud, &db);
    blocked("port_security", &db);
    cloud.update("port", &db, json!({"security_groups": [id(&group)]}));
    blocked("security_group", &group);
    let remedy = cloud.reach(&web, ssh(&db))["blocked_by"]["remedy"].take();
    assert!(text(&remedy).contains(
        "--ingress --ethertype IPv4 --protocol tcp --dst-port 22 --remote-ip 10.0.0.2/32"
    ));
    cloud.rule(&group, json!({"protocol": "tcp", "port_range_min": 22, "port_range_max": 22}));
    assert_has(
        &cloud.reach(&web, ssh(&db))["blocked_by"],
        json!({"id": id(&group), "direction": "reply"}),
    );
    cloud.rule(&group, json!({"direction": "egress"}));

    let answer = cloud.reach(&web, ssh(&db));
    assert_has(&answer, json!({"reachable": true, "conclusive": true, "blocked_by": null}));
    let path = [
        &web["id"],
        &web["security_groups"][0],
        &near["id"],
        &router["id"],
        &far["id"],
        &group["id"],
        &db["id"],
    ];
    assert_eq!(each(&answer["path"], "id"), json!(path));
    assert_blocked(
        &cloud.reach(&web, merge(ssh(&db), json!({"source_ip": "10.0.0.77"}))),
        "port_security",
        &web,
    );
    assert_blocked(
        &cloud.reach(&web, json!({"destination_ip": "10.1.0.77"})),
        "no_such_address",
        &far,
    );
    assert_has(
        &cloud.reach(&web, json!({"destination_ip": "10.1.0.1"})),
        json!({"reachable": true}),
    );
    let out = cloud.reach(&web, json!({"destination_ip": "198.51.100.1", "port": 443}));
    assert_has(&out, json!({"reachable": true, "conclusive": false}));
}

#[test]
fn it_knows_of_dead_hosts_loops_and_overlapping_subnets() {
    let cloud = Cloud::configured("[DEFAULT]\nagent_down_time = 6");
    let [(network, subnet), (twin, _)] = [(); 2].map(|()| cloud.network("10.0.0.0/24"));
    let [source, _] = [(); 2].map(|()| cloud.live_port(&network, json!({})));
    let double = cloud.port(&twin, json!({"fixed_ips": [{"ip_address": "10.0.0.3"}]}));
    let answer = cloud.reach(&source, ssh(&double));
    assert!(text(&answer["blocked_by"]["message"]).contains("overlap"), "{answer:#}");

    let [first, second] = [cloud.router(None, &[&subnet]), cloud.router(None, &[])];
    let link = cloud.port(&network, json!({"fixed_ips": [{"ip_address": "10.0.0.9"}]}));
    cloud.interface("add", &second, json!({"port_id": id(&link)})).expect(200);
    for (router, via) in [(&first, "10.0.0.9"), (&second, "10.0.0.1")] {
        cloud.update(
            "router",
            router,
            json!({"routes": [{"destination": "10.9.0.0/16", "nexthop": via}]}),
        );
    }
    assert_blocked(
        &cloud.reach(&source, json!({"destination_ip": "10.9.0.1"})),
        "no_route",
        &first,
    );

    cloud.add_chassis("dying", "dying", "");
    let stranded = cloud.port(&network, json!({"binding:host_id": "dying"}));
    eventually("its host is dead", || {
        cloud.reach(&source, ssh(&stranded))["blocked_by"]["reason"] == "dead_host"
    });
    assert_blocked(&cloud.reach(&source, ssh(&stranded)), "dead_host", &json!({"id": "dying"}));
}

#[test]
fn it_follows_a_borrowed_address_and_a_routers_reply_and_admits_what_it_cannot_know() {
    let cloud = Cloud::start();
    let [(near, near_subnet), (far, far_subnet)] =
        ["10.0.0.0/24", "10.1.0.0/24"].map(|cidr| cloud.network(cidr));
    let (source, shared) = (cloud.live_port(&near, json!({})), cloud.port(&near, json!({})));
    cloud.live_port(
        &near,
        json!({"allowed_address_pairs": [{"ip_address": addresses(&shared)[0]}]}),
    );
    assert_eq!(cloud.reach(&source, ssh(&shared))["reachable"], true);

    let outside = cloud.external_network();
    let [first, second] =
        [cloud.router(Some(&outside), &[&near_subnet, &far_subnet]), cloud.router(None, &[])];
    let link = cloud.port(&far, json!({}));
    cloud.interface("add", &second, json!({"port_id": id(&link)})).expect(200);
    let ping = cloud.reach(&source, json!({"destination_port_id": id(&link)}));
    assert_has(
        &ping["blocked_by"],
        json!({"id": id(&second), "reason": "no_route", "direction": "reply"}),
    );

    let provider = cloud.create(
        "network",
        json!({"provider:network_type": "vlan", "provider:physical_network": "physnet1"}),
    );
    cloud.subnet(&provider, "10.2.0.0/24", json!({}));
    let beyond = cloud.reach(&source, ssh(&cloud.port(&provider, json!({}))));
    assert_blocked(&beyond, "unknown", &outside);
    assert!(beyond["conclusive"] == false && beyond["path"][3]["id"] == first["id"]);
    cloud.update(
        "port",
        &source,
        json!({"extra_dhcp_opts": [{"opt_name": "router", "opt_value": "10.0.0.9"}]}),
    );
    assert_blocked(&cloud.reach(&source, ssh(&link)), "unknown", &source);
}

#[test]
fn a_question_that_makes_no_sense_is_refused_with_its_cause() {
    let cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/24");
    let [a, b] = [(); 2].map(|()| cloud.port(&network, json!({})));
    for (question, cause) in [
        (json!({}), "destination_port_id"),
        (ssh(&a), "one port"),
        (merge(ssh(&b), json!({"port": null})), "needs a port"),
        (merge(ssh(&b), json!({"port": 65_536})), "65535"),
        (merge(ssh(&b), json!({"protocol": "pigeon"})), "protocol"),
        (merge(ssh(&b), json!({"destination_ip": "10.0.0.77"})), "not an address of"),
        (json!({"destination_ip": "fd00::1"}), "IP version"),
    ] {
        let question = merge(json!({"source_port_id": id(&a)}), question);
        let refusal = cloud.post("reachability", json!({"reachability": question})).expect(400);
        assert!(refusal.to_string().contains(cause), "{refusal}");
    }
}

#[test]
fn it_reveals_nothing_of_another_project() {
    let (keystone, mut cloud) = (Keystone::start(), Cloud::stopped(""));
    cloud.configure(&keystone.options());
    cloud.start_server();
    let [admin, red, blue] =
        ["admin@ops", "member@red", "member@blue"].map(|who| keystone.client(&cloud, who));
    let [(near, near_subnet), (far, far_subnet)] =
        ["10.0.0.0/24", "10.1.0.0/24"].map(|cidr| admin.network(cidr));
    for network in [&near, &far] {
        admin.update("network", network, json!({"shared": true}));
    }
    let router = admin.router(None, &[&near_subnet, &far_subnet]);
    let open = blue.create("security_group", json!({}));
    blue.rule(&open, json!({}));
    let grant = json!({"object_type": "security_group", "object_id": id(&open), "action": "access_as_shared", "target_tenant": "*"});
    admin.create("rbac_policy", grant);
    let [source, own] = [&near, &far].map(|network| red.port(network, json!({})));
    let strangers =
        [json!({}), json!({"security_groups": [id(&open)]})].map(|it| blue.port(&near, it));
    [&source, &own].into_iter().chain(&strangers).for_each(|port| cloud.bring_up(&admin, port));

    let across = red.reach(&source, ssh(&own));
    assert_eq!(
        (&across["reachable"], &across["path"][3]["type"]),
        (&json!(true), &json!("hidden"))
    );
    assert!(!across.to_string().contains(id(&router)));
    // One stranger would refuse it, one accept it, and nobody has the third address.
    let ask = |client: &Client, address| {
        client.reach(&source, json!({"destination_ip": address, "port": 22}))
    };
    let targets = ["10.0.0.3", "10.0.0.4", "10.0.0.5"];
    assert_eq!(targets.map(|it| ask(&admin, it)["reachable"].take()), [false, true, false]);
    let [first, second, third] = targets.map(|it| ask(&red, it).to_string().replace(it, "ADDRESS"));
    assert!(
        first == second && first == third && first.contains(r#""conclusive":false"#),
        "{first}\n{second}\n{third}"
    );
    let question = merge(json!({"source_port_id": id(&source)}), ssh(&strangers[0]));
    red.post("reachability", json!({"reachability": question})).refused(404, "PortNotFound");
}

#[test]
fn no_security_group_stands_before_a_vtep() {
    let cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/24");
    let [web, db] = [json!({}), json!({"security_groups": []})].map(|it| cloud.port(&network, it));
    [&web, &db].into_iter().for_each(|port| cloud.bring_up(&cloud, port));
    assert_blocked(&cloud.reach(&web, ssh(&db)), "port_security", &db);
    let profile = json!({"vtep-physical-switch": "tor1", "vtep-logical-switch": "blue"});
    cloud.update("port", &db, json!({"binding:profile": profile}));
    assert_ne!(cloud.reach(&web, ssh(&db))["blocked_by"]["reason"], "port_security");
}
