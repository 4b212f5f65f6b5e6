use serde_json::json;

use crate::support::*;

#[test]
fn subnets_are_cut_from_a_pool_without_overlap() {
    let cloud = Cloud::start();
    let pool = cloud.create(
        "subnetpool",
        json!({"name": "p", "prefixes": ["10.8.1.0/24", "10.8.0.0/24"], "default_prefixlen": 25}),
    );
    assert_has(
        &pool,
        json!({"prefixes": ["10.8.0.0/23"], "min_prefixlen": 8, "max_prefixlen": 32, "ip_version": 4}),
    );
    let cut = |extra| {
        let network = cloud.create("network", json!({}));
        cloud.try_create(
            "subnet",
            merge(
                json!({"network_id": id(&network), "ip_version": 4, "subnetpool_id": id(&pool)}),
                extra,
            ),
        )
    };
    for (extra, cidr) in [
        (json!({"cidr": "10.8.0.64/26"}), "10.8.0.64/26"),
        (json!({}), "10.8.0.128/25"),
        (json!({"prefixlen": 24}), "10.8.1.0/24"),
        (json!({"cidr": "0.0.0.0/27"}), "10.8.0.0/27"),
    ] {
        assert_eq!(cut(extra).expect(201)["subnet"]["cidr"], cidr);
    }
    for extra in [json!({}), json!({"cidr": "10.8.0.0/28"}), json!({"cidr": "10.9.0.0/28"})] {
        cut(extra).refused(409, "SubnetAllocationError");
    }
    cut(json!({"gateway_ip": "10.8.0.1"})).refused(400, "BadRequest");
    cut(json!({"prefixlen": 4})).refused(400, "MinPrefixSubnetAllocationError");
    cloud.try_delete("subnetpool", &pool).refused(400, "SubnetPoolDeleteError");
    cloud
        .try_update("subnetpool", &pool, json!({"prefixes": ["10.8.0.0/24"]}))
        .refused(400, "IllegalSubnetPoolPrefixUpdate");
    cloud.update("subnetpool", &pool, json!({"prefixes": ["10.8.0.0/16"], "default_quota": 512}));
    cut(json!({})).refused(409, "SubnetPoolQuotaExceeded");
}

#[test]
fn each_family_has_one_default_pool() {
    let cloud = Cloud::start();
    let pool = |prefixes| {
        cloud.try_create(
            "subnetpool",
            json!({"name": "p", "prefixes": prefixes, "is_default": true}),
        )
    };
    pool(json!([])).refused(400, "EmptySubnetPoolPrefixList");
    pool(json!(["10.0.0.0/8", "fd00::/8"])).refused(400, "PrefixVersionMismatch");
    pool(json!(["ffff:ffff:ffff:fffe::/63"])).expect(201);
    pool(json!(["fd01::/48"])).refused(400, "InvalidInput");
    let network = cloud.create("network", json!({}));
    let subnet = |version| {
        cloud.try_create("subnet", json!({"network_id": id(&network), "ip_version": version, "use_default_subnetpool": true, "enable_dhcp": false}))
    };
    subnet(4).refused(400, "BadRequest");
    assert_eq!([(); 3].map(|()| subnet(6).status), [201, 201, 409]);
    cloud
        .try_subnet(&network, "fd02::/64", json!({}))
        .refused(400, "NetworkSubnetPoolAffinityError");
}

#[test]
fn holes_cannot_make_a_pool_of_countless_prefixes() {
    let cloud = Cloud::start();
    let pool = cloud.create("subnetpool", json!({"name": "all", "prefixes": ["2000::/3"]}));
    let holes = Vec::from_iter((1..20).map(|number| format!("2{number:03x}::1/128")));
    let reply = cloud.act("subnetpool", &pool, "remove_prefixes", json!({"prefixes": holes}));
    assert!(reply.refused(400, "InvalidInput").contains("1000 prefixes"));
}
