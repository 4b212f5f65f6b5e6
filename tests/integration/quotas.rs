use serde_json::json;

use crate::support::*;

#[test]
fn a_limit_holds_exactly_under_concurrency_and_frees_at_once() {
    let cloud = Cloud::configured("[quotas]\nquota_port = 40");
    let (network, _) = cloud.network("10.0.0.0/24");
    let replies = in_parallel(100, |_| cloud.try_port(&network, json!({"name": "retried"})));
    let (made, refused): (Vec<_>, Vec<_>) =
        replies.into_iter().partition(|reply| reply.status == 201);
    assert_eq!((made.len(), items(&cloud.list("port", "name=retried")).len()), (40, 40));
    refused.into_iter().for_each(|reply| drop(reply.refused(409, "OverQuota")));

    cloud.delete("port", &made[0].body["port"]);
    let two = json!({"ports": [{"network_id": id(&network)}, {"network_id": id(&network)}]});
    cloud.post("ports", two).refused(409, "OverQuota");
    cloud.port(&network, json!({}));
    cloud.port(&network, json!({"project_id": "another"}));
}

#[test]
fn a_project_has_limits_of_its_own_until_they_are_reset() {
    let mut cloud = Cloud::configured("[quotas]\ndefault_quota = 7\nquota_router = -5");
    let defaults = cloud.get("quotas/red/default").expect(200);
    assert_has(
        &defaults["quota"],
        json!({"network": 100, "port": 500, "subnetpool": 7, "router": -1}),
    );
    cloud.post("networks", json!({"networks": vec![json!({"project_id": "red"}); 2]})).expect(201);

    cloud.put("quotas/red", json!({"quota": {"network": 1}})).refused(400, "HTTPBadRequest");
    for bad in [json!({"network": -2}), json!({"colour": 1}), json!(7)] {
        cloud.put("quotas/red", json!({"quota": bad})).refused(400, "HTTPBadRequest");
    }
    cloud.put("quotas/red", json!({"quota": {"network": "1", "force": true}})).expect(200);
    cloud.restart_server();
    cloud.try_create("network", json!({"project_id": "red"})).refused(409, "OverQuota");
    assert_eq!(
        cloud.get("quotas/red/details.json").body["quota"]["network"],
        json!({"limit": 1, "used": 2, "reserved": 0})
    );
    assert_has(
        &cloud.list("quota", "")[0],
        json!({"project_id": "red", "network": 1, "port": 500}),
    );

    cloud.send("DELETE", "quotas/red", "").expect(204);
    cloud.send("DELETE", "quotas/red", "").refused(404, "TenantQuotaNotFound");
    assert_eq!(cloud.get("quotas/red").expect(200), defaults);
}

#[test]
fn a_groups_first_rules_and_a_routers_routes_count() {
    let cloud =
        Cloud::configured("[quotas]\nquota_security_group_rule = 7\nquota_router_route = 1");
    cloud.create("security_group", json!({}));
    assert!(
        cloud
            .try_create("security_group", json!({}))
            .refused(409, "OverQuota")
            .contains("security_group_rule")
    );
    let router = cloud.router(None, &[&cloud.network("10.0.0.0/24").1]);
    let routes =
        ["1.0.0.0/8", "2.0.0.0/8"].map(|to| json!({"destination": to, "nexthop": "10.0.0.9"}));
    cloud.try_update("router", &router, json!({"routes": routes})).refused(409, "OverQuota");
}

#[test]
fn the_quotas_that_neutron_lacks_hold_and_are_shown_once_set() {
    let cloud = Cloud::configured(
        "[quotas]\nquota_address_scope = 1\nquota_address_group_prefix = 3\nquota_subnetpool_prefix = 3",
    );
    let scope = json!({"project_id": "red", "ip_version": 4});
    cloud.create("address_scope", scope.clone());
    cloud.try_create("address_scope", scope.clone()).refused(409, "OverQuota");
    assert_eq!(cloud.get("quotas/red").expect(200)["quota"].get("address_scope"), None);
    let raised = cloud.put("quotas/red", json!({"quota": {"address_scope": 2}})).expect(200);
    assert_eq!(raised["quota"]["address_scope"], 2);
    cloud.create("address_scope", scope);

    let two = json!({"addresses": ["10.0.0.1/32", "10.0.0.2/32"]});
    cloud.create("address_group", two.clone());
    cloud.try_create("address_group", two.clone()).refused(409, "OverQuota");
    let empty = cloud.create("address_group", json!({}));
    cloud.act("address_group", &empty, "add_addresses", two).refused(409, "OverQuota");

    let pool = json!({"name": "pool", "prefixes": ["10.0.0.0/16", "10.2.0.0/16"]});
    let full = cloud.create("subnetpool", pool.clone());
    cloud.try_create("subnetpool", pool).refused(409, "OverQuota");
    let hole = json!({"prefixes": ["10.0.0.0/24"]});
    cloud.act("subnetpool", &full, "remove_prefixes", hole).refused(409, "OverQuota");
}
