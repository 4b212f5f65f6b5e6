//! Packets from an address outside the cloud.

use serde_json::{Value, json};

use super::{assert_blocked, ssh};
use crate::support::*;

const CLIENT: &str = "198.51.100.7";

#[test]
fn it_names_each_obstacle_in_turn_until_a_server_can_be_reached() {
    let cloud = Cloud::start();
    let ((network, subnet), outside) = (cloud.network("10.0.0.0/24"), cloud.external_network());
    let server = cloud.live_port(&network, json!({}));
    let group = json!({"id": server["security_groups"][0]});
    let blocked = |question, reason, by: &Value| {
        assert_blocked(&cloud.reach_from(CLIENT, question), reason, by)
    };
    let at = |address: &Value, port: u16| json!({"destination_ip": address, "port": port});

    blocked(ssh(&server), "no_gateway", &subnet);
    let router = cloud.router(None, &[&subnet]);
    blocked(ssh(&server), "no_gateway", &router);
    cloud.update("router", &router, json!({"external_gateway_info": {"network_id": id(&outside)}}));
    blocked(ssh(&server), "no_route", &server);
    let floating = cloud.floating_ip(&outside, &Value::Null);
    let public = &floating["floating_ip_address"];
    blocked(at(public, 22), "no_route", &floating);
    cloud
        .try_forward(&floating, &server, json!({"external_port": 2222, "internal_port": 22}))
        .expect(201);
    blocked(at(public, 22), "no_route", &floating);
    blocked(at(public, 2222), "security_group", &group);
    cloud.rule(&group, json!({"protocol": "tcp", "port_range_min": 22, "port_range_max": 22}));
    assert_has(
        &cloud.reach_from(CLIENT, at(public, 2222)),
        json!({"reachable": true, "conclusive": false}),
    );

    let own = cloud.floating_ip(&outside, &cloud.live_port(&network, json!({})));
    let answer = cloud.reach_from(CLIENT, ssh(&json!({"id": own["port_id"]})));
    assert_has(&answer, json!({"reachable": true, "destination_ip": own["floating_ip_address"]}));
    let types = ["outside", "network", "floatingip", "router", "network", "security_group", "port"];
    assert_eq!(each(&answer["path"], "type"), json!(types));
    blocked(at(&own["fixed_ip_address"], 22), "no_route", &json!({"id": own["port_id"]}));
    blocked(at(&json!("203.0.113.250"), 22), "no_such_address", &outside);
    let overlapping = cloud.reach_from("10.0.0.77", at(public, 2222));
    assert_has(&overlapping["blocked_by"], json!({"reason": "no_route", "direction": "reply"}));
    assert_has(
        &cloud.reach_from(CLIENT, at(&json!("192.0.2.1"), 22)),
        json!({"reachable": false, "conclusive": false}),
    );
}

#[test]
fn it_reveals_nothing_of_another_projects_public_addresses() {
    let cloud = Cloud::configured("[DEFAULT]\nauth_strategy = builtin");
    let [(admin, _), (ann, _)] =
        [("root", "admin"), ("ann", "member")].map(|(name, role)| cloud.account(name, name, role));
    let ((network, subnet), outside) = (admin.network("10.0.0.0/24"), admin.external_network());
    admin.router(Some(&outside), &[&subnet]);
    let server = admin.port(&network, json!({"port_security_enabled": false}));
    cloud.bring_up(&admin, &server);
    let [used, spare] = [&server, &Value::Null]
        .map(|port| admin.floating_ip(&outside, port)["floating_ip_address"].take());
    let targets = [text(&used), text(&spare), "203.0.113.250"];
    let ask =
        |client: &Client, address| client.reach_from(CLIENT, json!({"destination_ip": address}));
    assert_eq!(targets.map(|it| ask(&admin, it)["reachable"].take()), [true, false, false]);
    let [first, second, third] = targets.map(|it| ask(&ann, it).to_string().replace(it, "ADDRESS"));
    assert!(
        first == second && first == third && first.contains(r#""reason":"unknown""#),
        "{first}\n{second}\n{third}"
    );
}
