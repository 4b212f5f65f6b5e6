//! Several writes that commit together or not at all.

use serde_json::{Value, json};

use crate::support::*;

fn batch(requests: &[Value]) -> Value {
    json!({"batch": {"requests": requests}})
}

fn topology() -> Vec<Value> {
    let subnet =
        json!({"network_id": {"$ref": "n.network.id"}, "ip_version": 4, "cidr": "10.0.0.0/24"});
    vec![
        json!({"name": "n", "method": "POST", "path": "/v2.0/networks", "body": {"network": {"name": "{n.network.id}"}}}),
        json!({"name": "s", "method": "POST", "path": "subnets", "body": {"subnets": [subnet]}}),
        json!({"name": "r", "method": "POST", "path": "/v2.0/routers", "body": {"router": {}}}),
        json!({"method": "PUT", "path": "/v2.0/routers/{r.router.id}/add_router_interface",
            "body": {"subnet_id": {"$ref": "s.subnets.0.id"}}}),
        json!({"method": "PUT", "path": "/v2.0/networks/{n.network.id}/tags/a%2Fb"}),
    ]
}

#[test]
fn later_writes_use_earlier_results_and_all_are_one_commit() {
    let cloud = Cloud::start();
    let trial = cloud.post("batch?dry_run=true", batch(&topology())).expect(200);
    assert!(items(&trial["dry_run"]["created"]).iter().any(|it| it["type"] == "router"));
    let keyed = cloud.with("idempotency-key", "k");
    let results = keyed.post("batch", batch(&topology())).expect(200)["batch"]["results"].take();
    assert_eq!(each(&results, "status"), json!([201, 201, 201, 200, 201]));
    assert_eq!(keyed.post("batch", batch(&topology())).expect(200)["batch"]["results"], results);
    let networks = cloud.list("network", "fields=name&fields=tags");
    assert_eq!(networks, json!([{"name": "{n.network.id}", "tags": ["a/b"]}]));
    assert_eq!(
        cloud.sql("SELECT count(*) FROM changes WHERE keys LIKE '%network/%subnet/%router/%'"),
        "1"
    );
    assert_eq!(cloud.northbound().rows("Logical_Router_Port").len(), 1);
}

#[test]
fn one_refusal_undoes_all_and_says_which_it_was() {
    let cloud = Cloud::start();
    let (commits, network) = (cloud.commits(), "/v2.0/networks/{n.network.id}");
    let rename = |name: Value| json!({"method": "PUT", "path": network, "body": {"network": {"name": name}}});
    for (last, status, cause) in [
        (json!({"method": "DELETE", "path": network}), 409, "still in use"),
        (merge(rename("a".into()), json!({"revision_number": 7})), 412, "Constrained"),
        (rename(json!({"$ref": "later.network.id"})), 400, "'later.network.id'"),
        (rename(json!({"$ref": "n.network"})), 400, "single value"),
        (merge(rename("a".into()), json!({"name": "n"})), 400, "unique"),
        (json!({"method": "POST", "path": "/v2.0/batch"}), 404, "No write"),
        (json!({"method": "POST", "path": "/v2.0/reachability"}), 404, "No write"),
        (json!({"method": "PUT", "path": format!("{network}/tags/%00")}), 400, "U+0000"),
        (
            json!({"method": "DELETE", "path": format!("{network}?cascade=true&dry_run=true")}),
            400,
            "as a whole",
        ),
        (
            json!({"method": "POST", "path": "networks", "body": {"a": [], "networks": vec![json!({}); 5000]}}),
            400,
            "5000",
        ),
    ] {
        let refusal = cloud.post("batch", batch(&[topology(), vec![last]].concat())).expect(status);
        let message = text(&refusal["NeutronError"]["message"]);
        assert!(message.starts_with("requests[5]") && message.contains(cause), "{message}");
    }
    cloud.with("if-match", "revision_number=1").post("batch", batch(&topology())).expect(400);
    assert_eq!((cloud.commits(), cloud.list("network", "")), (commits, json!([])));
}

#[test]
fn each_write_obeys_policy_and_no_access_rule_is_bypassed() {
    let (keystone, mut cloud) = (Keystone::start(), Cloud::stopped(""));
    cloud.configure(&keystone.options());
    cloud.start_server();
    keystone
        .client(&cloud, "reader@red")
        .post("batch", batch(&topology()))
        .refused(403, "PolicyNotAuthorized");
    let rules = [json!({"service": "network", "method": "POST", "path": "/v2.0/*"})];
    keystone.issue(
        "app",
        "member",
        "red",
        json!({"application_credential": {"access_rules": rules}}),
    );
    let refusal = cloud
        .with("x-auth-token", "app")
        .post("batch", batch(&topology()))
        .refused(403, "PolicyNotAuthorized");
    assert!(refusal.contains("access rules"));
    keystone.client(&cloud, "member@red").post("batch", batch(&topology())).expect(200);
}
