//! `?cascade=true` removes a network or a router with what depends on it.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::*;

const KINDS: [&str; 6] = ["network", "subnet", "port", "router", "floatingip", "trunk"];

fn ids(list: &Value) -> BTreeSet<String> {
    items(list)
        .iter()
        .filter(|it| KINDS.contains(&text(&it["type"])))
        .map(|it| id(it).into())
        .collect()
}

/// Deletes with a cascade, and holds the result to what a dry run foretold.
fn cascade(cloud: &Cloud, kind: &str, resource: &Value) {
    let before = Mirror::list(cloud, &KINDS).resources;
    let foretold =
        cloud.remove(kind, resource, "?cascade=true&dry_run=true").expect(200)["dry_run"].take();
    let reply = cloud.remove(kind, resource, "?cascade=true");
    assert_eq!((reply.status, reply.header("x-nucleon-pending")), (204, None));
    let after = Mirror::list(cloud, &KINDS).resources;
    let gone = before.keys().filter(|key| !after.contains_key(key)).map(|(_, id)| id.clone());
    assert_eq!(ids(&foretold["deleted"]), gone.collect());
    let (status, report) = cloud.operate("sync check");
    assert_eq!(status, 0, "{report}");
}

#[test]
fn a_network_takes_its_ports_and_leaves_the_rest_whole() {
    let cloud = Cloud::start();
    let (outside, (doomed, subnet), (other, far)) =
        (cloud.external_network(), cloud.network("10.0.0.0/24"), cloud.network("10.1.0.0/24"));
    let router = cloud.router(Some(&outside), &[&subnet, &far]);
    let routes =
        ["10.0.0.9", "10.1.0.9"].map(|via| json!({"destination": "10.9.0.0/16", "nexthop": via}));
    cloud.update("router", &router, json!({"routes": routes}));
    let (server, [forwarded, parent, sub]) =
        (cloud.server_port(&doomed, HOST), [(); 3].map(|()| cloud.port(&doomed, json!({}))));
    let [far_parent, far_sub] = [(); 2].map(|()| cloud.port(&other, json!({})));
    let floating =
        [cloud.floating_ip(&outside, &server), cloud.floating_ip(&outside, &Value::Null)];
    cloud
        .try_forward(&floating[1], &forwarded, json!({"external_port": 80, "internal_port": 80}))
        .expect(201);
    cloud.create("trunk", json!({"port_id": id(&parent), "sub_ports": [subport(&far_sub, 5)]}));
    let trunk =
        cloud.create("trunk", json!({"port_id": id(&far_parent), "sub_ports": [subport(&sub, 5)]}));

    cloud.remove("network", &doomed, "?cascade=false").refused(409, "NetworkInUse");
    cascade(&cloud, "network", &doomed);
    cloud.nova.expect(&server, &["changed", "vif-deleted"]);
    assert_eq!(cloud.show("router", &router)["routes"], json!([routes[1]]));
    assert_eq!(each(&cloud.list("floatingip", ""), "router_id"), json!([null, null]));
    assert_has(&cloud.list("trunk", "")[0], json!({"id": id(&trunk), "sub_ports": []}));
    assert_eq!(cloud.show("port", &far_sub)["device_owner"], "");

    cloud.update("floatingip", &floating[0], json!({"port_id": id(&far_sub)}));
    cascade(&cloud, "network", &outside);
    assert_eq!(cloud.list("floatingip", ""), json!([]));
    assert_eq!(cloud.show("router", &router)["external_gateway_info"], Value::Null);
}

#[test]
fn a_router_takes_its_ports_and_frees_its_floating_ips() {
    let cloud = Cloud::start();
    let (outside, (network, subnet)) = (cloud.external_network(), cloud.network("10.0.0.0/24"));
    let (router, port) =
        (cloud.router(Some(&outside), &[&subnet]), cloud.port(&network, json!({})));
    let floating = cloud.floating_ip(&outside, &port);
    cascade(&cloud, "router", &router);
    assert_has(&cloud.show("floatingip", &floating), json!({"port_id": null, "status": "DOWN"}));
    assert_eq!(cloud.list("port", &format!("network_id={}", id(&network))), json!([port]));
}

#[test]
fn it_does_nothing_that_its_caller_could_not_do_by_hand() {
    let (keystone, mut cloud) = (Keystone::start(), Cloud::stopped(""));
    cloud.configure(&keystone.options());
    cloud.start_server();
    let [admin, red, blue] =
        ["admin@ops", "member@red", "member@blue"].map(|who| keystone.client(&cloud, who));
    let (network, _) = red.network("10.0.0.0/24");
    admin.update("network", &network, json!({"shared": true}));
    let (own, guest, router) =
        (red.port(&network, json!({})), blue.port(&network, json!({})), blue.router(None, &[]));
    blue.interface("add", &router, json!({"port_id": id(&guest)})).expect(200);
    let refusal =
        red.remove("network", &network, "?cascade=true").refused(409, "InUseByAnotherProject");
    assert!(!refusal.contains(id(&router)));
    blue.remove("network", &network, "?cascade=true").expect(403);
    blue.remove("router", &router, "?cascade=true").expect(204);
    admin.update("port", &own, json!({"device_owner": "compute:nova"}));
    red.remove("network", &network, "?cascade=true").refused(403, "PolicyNotAuthorized");
    red.show("port", &own);
    admin.remove("network", &network, "?cascade=true").expect(204);
}

/// `ovsdb-server` 3.1 leaves a group its references to ports that go with their switch.
#[test]
fn a_large_cascade_leaves_no_dead_member_in_a_port_group() {
    let mut cloud = Cloud::start();
    let members = |cloud: &Cloud| each(&cloud.northbound().rows("Port_Group").into(), "ports");
    let fill = |cloud: &Cloud| {
        let (network, _) = cloud.network("10.0.0.0/22");
        let ports = cloud.create_many("port", vec![json!({"network_id": id(&network)}); 300]);
        eventually("OVN has them", || cloud.northbound().rows("Logical_Switch_Port").len() == 300);
        (network, ports)
    };
    cloud.remove("network", &fill(&cloud).0, "?cascade=true").expect(204);
    eventually("the groups are empty", || members(&cloud) == json!([[], []]));

    // What an earlier version has left is reported, and then removed.
    let (network, ports) = fill(&cloud);
    cloud.link.cut();
    cloud.remove("network", &network, "?cascade=true").expect(204);
    let row = |uuid: &Value| json!([["_uuid", "==", ["uuid", id(uuid)]]]);
    cloud.northbound().call("transact", json!(["OVN_Northbound",
        {"op": "delete", "table": "Logical_Switch", "where": row(&network)},
        {"op": "mutate", "table": "Port_Group", "where": [], "mutations": [["ports", "delete", ["uuid", id(&ports[0])]]]},
    ]));
    let has_dead_members = members(&cloud) != json!([[], []]);
    cloud.stop_server();
    cloud.link.mend();
    assert_eq!(cloud.operate("sync check").1.contains("Port_Group ports"), has_dead_members);
    cloud.start_server();
    eventually("the groups are empty again", || members(&cloud) == json!([[], []]));
}
