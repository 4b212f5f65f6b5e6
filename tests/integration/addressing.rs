//! Address scopes, changes to pools, service types, availability and automatic topologies.

use serde_json::json;

use crate::support::*;

#[test]
fn a_pool_grows_shrinks_and_takes_in_subnets_without_overlap_in_its_scope() {
    let cloud = Cloud::start();
    let scope = cloud.create("address_scope", json!({"ip_version": 4}));
    let draft =
        |prefix| json!({"name": "pool", "prefixes": [prefix], "address_scope_id": id(&scope)});
    let [pool, other] =
        ["10.0.0.0/23", "10.9.0.0/16"].map(|prefix| cloud.create("subnetpool", draft(prefix)));
    cloud.try_create("subnetpool", draft("10.0.1.0/24")).refused(409, "AddressScopePrefixConflict");
    let change = |verb, prefix| cloud.act("subnetpool", &pool, verb, json!({"prefixes": [prefix]}));
    assert_eq!(
        change("add_prefixes", "10.0.2.0/23").expect(200)["prefixes"],
        json!(["10.0.0.0/22"])
    );
    change("add_prefixes", "10.9.9.0/24").refused(409, "AddressScopePrefixConflict");
    let left = change("remove_prefixes", "10.0.1.0/24").expect(200);
    assert_eq!(left["prefixes"], json!(["10.0.0.0/24", "10.0.2.0/23"]));

    let (network, subnet) = cloud.network("10.5.0.0/24");
    let onboard = || {
        cloud.act(
            "subnetpool",
            &pool,
            "onboard_network_subnets",
            json!({"network_id": id(&network)}),
        )
    };
    assert_eq!(onboard().expect(200), json!([{"id": id(&subnet), "cidr": "10.5.0.0/24"}]));
    assert_eq!(cloud.show("network", &network)["ipv4_address_scope"], id(&scope));
    change("remove_prefixes", "10.5.0.0/25").refused(400, "IllegalSubnetPoolPrefixUpdate");

    // Within one scope a network may draw on several pools, which must then stay in it.
    cloud.subnet(&network, "10.9.0.0/24", json!({"subnetpool_id": id(&other)}));
    cloud
        .try_update("subnetpool", &other, json!({"address_scope_id": null}))
        .refused(400, "NetworkAddressScopeAffinityError");
    cloud.try_delete("address_scope", &scope).refused(409, "AddressScopeInUse");
}

#[test]
fn a_subnet_with_service_types_serves_those_owners_alone_and_is_counted() {
    let cloud = Cloud::start();
    let network = cloud.create("network", json!({"router:external": true}));
    let only = |owner| json!({"service_types": [owner]});
    cloud.subnet(&network, "10.0.0.0/24", only("network:router_gateway"));
    cloud.subnet(&network, "203.0.113.0/24", only("network:floatingip"));
    cloud.subnet(&network, "fd00::/56", only("compute:nova"));
    let gateway = cloud.router(Some(&network), &[])["external_gateway_info"].take();
    assert_eq!(each(&gateway["external_fixed_ips"], "ip_address"), json!(["10.0.0.2"]));
    assert_eq!(cloud.floating_ip(&network, &json!({}))["floating_ip_address"], "203.0.113.2");
    cloud.try_port(&network, json!({})).refused(409, "IpAddressGenerationFailureNoMatchingSubnet");
    cloud.try_subnet(&network, "10.1.0.0/24", only("web")).refused(400, "InvalidSubnetServiceType");

    let counts = |query| cloud.list("network_ip_availability", query)[0].take();
    assert_has(&counts("ip_version=4"), json!({"total_ips": 506, "used_ips": 2}));
    assert_eq!(counts("ip_version=4")["ip_availability_details"]["total_ips_in_subnet"], 508);
    assert_eq!(counts("ip_version=6")["total_ips"].as_f64(), Some(2_f64.powi(72)));
}

#[test]
fn a_project_gets_one_automatic_topology_however_many_ask() {
    let cloud = Cloud::start();
    let path = "auto-allocated-topology/red";
    assert!(cloud.get(path).refused(409, "AutoAllocationFailure").contains("external"));
    let outside = cloud.external_network();
    cloud.update("network", &outside, json!({"is_default": true}));
    cloud
        .try_create("network", json!({"router:external": true, "is_default": true}))
        .refused(409, "DefaultExternalNetworkExists");
    assert!(cloud.get(path).refused(409, "AutoAllocationFailure").contains("subnetpools"));
    let pool = json!({"name": "pool", "prefixes": ["10.0.0.0/24"], "default_prefixlen": 24, "is_default": true});
    cloud.create("subnetpool", pool);
    let ask = |query| {
        cloud.get(&format!("{path}{query}")).expect(200)["auto_allocated_topology"]["id"].take()
    };
    assert_eq!(
        (ask("?fields=dry-run"), cloud.list("router", "")),
        (json!("dry-run=pass"), json!([]))
    );

    let answers = in_parallel(8, |_| ask(""));
    assert_eq!(json!(answers), json!(vec![&cloud.list("network", "project_id=red")[0]["id"]; 8]));
    let port = cloud.port(&json!({"id": answers[0]}), json!({}));
    let floating = cloud.floating_ip(&outside, &port);

    // The pool is empty now, and the attempt leaves nothing behind.
    cloud.get("auto-allocated-topology/blue").refused(409, "AutoAllocationFailure");
    assert_eq!(each(&cloud.list("router", ""), "project_id"), json!(["red"]));
    cloud.send("DELETE", path, "").expect(409);
    cloud.delete("floatingip", &floating);
    cloud.delete("port", &port);
    cloud.send("DELETE", path, "").expect(204);
    assert_eq!(
        (cloud.list("router", ""), cloud.list("network", "project_id=red")),
        (json!([]), json!([]))
    );
}
