//! QoS policies, and the rows that they give to what they are put on.

use serde_json::{Value, json};

use crate::support::*;

/// Each QoS row, as its match, its bandwidth and its action.
fn rows(cloud: &Cloud) -> Vec<Value> {
    let mut rows = cloud.northbound().rows("QoS");
    rows.sort_by_key(|row| (row["priority"].as_i64(), row["match"].to_string()));
    rows.iter().map(|row| json!([row["match"], row["bandwidth"], row["action"]])).collect()
}

#[test]
fn a_port_has_its_own_policy_or_else_its_networks() {
    let cloud = Cloud::start();
    let general =
        cloud.qos_policy(&[("bandwidth_limit", json!({"max_kbps": 900, "direction": "ingress"}))]);
    cloud.update("policy", &general, json!({"is_default": true}));
    let (network, _) = cloud.network("10.0.0.0/24");
    let port = cloud.port(&network, json!({}));
    assert_has(&port, json!({"qos_policy_id": null, "qos_network_policy_id": id(&general)}));
    let side = |name| format!("{name} == \"{}\"", id(&port));
    assert_eq!(rows(&cloud), [json!([side("outport"), {"rate": 900}, {}])]);

    let own = cloud.qos_policy(&[
        ("bandwidth_limit", json!({"max_kbps": 500, "max_burst_kbps": 50})),
        ("dscp_marking", json!({"dscp_mark": 26})),
    ]);
    cloud.update("port", &port, json!({"qos_policy_id": id(&own)}));
    assert_eq!(rows(&cloud), [json!([side("inport"), {"rate": 500, "burst": 50}, {"dscp": 26}])]);
    cloud.try_delete("policy", &own).refused(409, "QosPolicyInUse");

    let limit = items(&own["rules"]).iter().find(|rule| rule["type"] == "bandwidth_limit").unwrap();
    let alias = format!("qos/alias_bandwidth_limit_rules/{}", id(limit));
    cloud.put(&alias, json!({"alias_bandwidth_limit_rule": {"max_kbps": 0}})).expect(200);
    assert_eq!(rows(&cloud), [json!([side("inport"), {}, {"dscp": 26}])]);
    cloud.get(&alias.replace("bandwidth_limit", "dscp_marking")).refused(404, "QosRuleNotFound");
    cloud
        .get(&format!("qos/policies/{}/bandwidth_limit_rules/{}", id(&general), id(limit)))
        .refused(404, "QosRuleNotFound");
    cloud.delete("port", &port);
    assert_eq!(rows(&cloud), [] as [Value; 0]);
}

#[test]
fn a_guarantee_is_a_queue_and_gateways_and_floating_ips_are_limited_outside() {
    let cloud = Cloud::start();
    let limit = |kbps| ("bandwidth_limit", json!({"max_kbps": kbps}));
    let (outside, (network, subnet)) = (cloud.external_network(), cloud.network("10.0.0.0/24"));
    let policy = cloud.qos_policy(&[limit(900), ("minimum_bandwidth", json!({"min_kbps": 100}))]);
    let direct = cloud.port(&outside, json!({"qos_policy_id": id(&policy)}));
    assert_has(
        &cloud.switch_port(&direct)["options"],
        json!({"qos_min_rate": "100000", "qos_max_rate": "900000"}),
    );

    let router = cloud.router(Some(&outside), &[&subnet]);
    let info = json!({"network_id": id(&outside), "qos_policy_id": id(&policy)});
    assert_has(
        &cloud.update("router", &router, json!({"external_gateway_info": info}))["external_gateway_info"],
        info,
    );
    let floating = cloud.floating_ip(&outside, &cloud.port(&network, json!({})));
    cloud.update(
        "floatingip",
        &floating,
        json!({"qos_policy_id": id(&cloud.qos_policy(&[limit(300)]))}),
    );
    let gateway = cloud.list("port", "device_owner=network:router_gateway")[0]["id"].take();
    let of_floating = format!(
        "inport == {gateway} && ip4.src == {} && is_chassis_resident(\"cr-lrp-{}\")",
        text(&floating["floating_ip_address"]),
        text(&gateway)
    );
    let expected = [
        json!([format!("inport == {gateway}"), {"rate": 900}, {}]),
        json!([of_floating, {"rate": 300}, {}]),
    ];
    assert_eq!(rows(&cloud), expected);
}

#[test]
fn rules_that_contradict_or_cannot_be_enforced_are_refused() {
    let cloud = Cloud::start();
    let policy = cloud.qos_policy(&[("bandwidth_limit", json!({"max_kbps": 500}))]);
    let port =
        cloud.port(&cloud.create("network", json!({})), json!({"qos_policy_id": id(&policy)}));
    for (kind, body, status, error) in [
        ("bandwidth_limit", json!({"max_kbps": 600}), 409, "QoSRulesConflict"),
        ("minimum_bandwidth", json!({"min_kbps": 501}), 409, "QoSRuleParameterConflict"),
        ("packet_rate_limit", json!({"max_kpps": 1}), 409, "QosRuleNotSupported"),
        ("dscp_marking", json!({"dscp_mark": 9}), 400, "HTTPBadRequest"),
        ("bandwidth_limit", json!({"max_kbps": 1, "direction": "any"}), 400, "HTTPBadRequest"),
    ] {
        cloud.try_qos_rule(&policy, kind, body).refused(status, error);
    }
    let packets = json!({"qos_policy_id": id(&cloud.qos_policy(&[("minimum_packet_rate", json!({"min_kpps": 1}))]))});
    cloud.try_update("port", &port, packets.clone()).refused(409, "QosRuleNotSupported");
    cloud.try_create("network", packets).refused(409, "QosRuleNotSupportedByNetwork");
    assert_eq!(cloud.show("policy", &policy)["rules"], policy["rules"]);
}
