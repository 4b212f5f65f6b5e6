//! Which chassis carry each router's gateway.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::*;

/// A cloud whose own host is no gateway, with one gateway chassis for each `(name, zone)`.
fn with_gateways(gateways: &[(&str, &str)]) -> Cloud {
    let cloud = Cloud::configured(&format!("{NO_QUOTAS}[DEFAULT]\nagent_down_time = 3600"));
    cloud.vsctl("remove Open_vSwitch . external_ids ovn-cms-options");
    eventually("it is no gateway", || {
        cloud.list("agent", "")[0]["agent_type"] == "OVN Controller agent"
    });
    gateways.iter().for_each(|(name, zone)| add_gateway(&cloud, name, zone, "physnet1"));
    cloud
}

fn add_gateway(cloud: &Cloud, name: &str, zone: &str, physnet: &str) {
    let options =
        format!("other_config:ovn-cms-options=enable-chassis-as-gw,availability-zones={zone}");
    cloud.add_chassis(
        name,
        name,
        &format!("{options} other_config:ovn-bridge-mappings={physnet}:br-ex"),
    );
}

/// How many routers have each order of succession in OVN, such as `ab`.
fn successions(cloud: &Cloud) -> BTreeMap<String, usize> {
    let (groups, chassis) =
        (cloud.northbound().rows("HA_Chassis_Group"), cloud.northbound().rows("HA_Chassis"));
    let mut counts = BTreeMap::new();
    for group in groups {
        let mut own = Vec::from_iter(
            chassis
                .iter()
                .filter(|row| group["ha_chassis"].to_string().contains(text(&row["_uuid"]))),
        );
        own.sort_by_key(|row| -row["priority"].as_i64().unwrap());
        *counts.entry(own.iter().map(|row| text(&row["chassis_name"])).collect()).or_default() += 1;
    }
    counts
}

#[track_caller]
fn await_successions(cloud: &Cloud, expected: Value) {
    eventually(&format!("the gateways are {expected}"), || json!(successions(cloud)) == expected);
}

#[test]
fn routers_spread_evenly_before_and_after_a_chassis_goes() {
    let cloud = with_gateways(&[("a", ""), ("b", ""), ("c", "")]);
    add_gateway(&cloud, "x", "", "physnet2");
    let gateway = json!({"external_gateway_info": {"network_id": id(&cloud.external_network())}});
    cloud.create_many("router", vec![gateway; 60]);
    await_successions(
        &cloud,
        json!({"abc": 10, "acb": 10, "bac": 10, "bca": 10, "cab": 10, "cba": 10}),
    );
    cloud.sbctl("chassis-del a");
    await_successions(&cloud, json!({"bc": 30, "cb": 30}));
    add_gateway(&cloud, "d", "", "physnet1");
    await_successions(&cloud, json!({"bcd": 30, "cbd": 30}));
    cloud.delete("router", &cloud.list("router", "")[0]);
    assert_eq!(cloud.northbound().rows("HA_Chassis_Group").len(), 59);
}

#[test]
fn a_routers_first_two_chassis_are_in_different_zones_of_its_choice() {
    let cloud = with_gateways(&[("a", "east"), ("b", "east"), ("c", "west"), ("d", "north")]);
    assert_eq!(
        each(&cloud.get("availability_zones").body["availability_zones"], "name"),
        json!(["east", "north", "west"])
    );
    let gateway = json!({"external_gateway_info": {"network_id": id(&cloud.external_network())}});
    let hinted = |zones| {
        cloud
            .try_create("router", merge(gateway.clone(), json!({"availability_zone_hints": zones})))
    };
    hinted(json!(["south"])).refused(404, "AvailabilityZoneNotFound");
    assert_eq!(
        hinted(json!(["west", "east"])).expect(201)["router"]["availability_zones"],
        json!(["east", "west"])
    );
    await_successions(&cloud, json!({"acb": 1}));
}

#[test]
fn a_router_or_network_that_names_no_zone_gets_the_default_ones() {
    let mut cloud = with_gateways(&[("a", "east"), ("b", "west")]);
    cloud.configure("[DEFAULT]\ndefault_availability_zones = west");
    cloud.restart_server();
    for kind in ["router", "network"] {
        let hints = |given| cloud.create(kind, given)["availability_zone_hints"].take();
        assert_eq!(hints(json!({})), json!(["west"]));
        let both = json!({"availability_zone_hints": ["west", "east"]});
        assert_eq!(hints(both), json!(["east", "west"]));
    }
}

#[test]
fn a_router_on_a_tunnelled_network_is_pinned_and_moves_when_its_chassis_goes() {
    let cloud = with_gateways(&[]);
    let outside = cloud.create("network", json!({"router:external": true}));
    cloud.subnet(&outside, "198.18.0.0/24", json!({}));
    let router = cloud.router(Some(&outside), &[]);
    let is_on = |name: &str| {
        cloud.northbound().row("Logical_Router", id(&router))["options"]["chassis"] == name
    };
    ["b", "a"].iter().for_each(|name| add_gateway(&cloud, name, "", "physnet1"));
    eventually("it is on the first to come", || is_on("b"));
    cloud.delete("agent", &json!({"id": "b"}));
    assert!(is_on("a"));
}

#[test]
fn each_address_of_a_gateway_has_its_default_route_and_its_snat() {
    let cloud = Cloud::start();
    let outside = cloud.external_network();
    assert_eq!(
        cloud.northbound().row("Logical_Switch", id(&outside))["other_config"]["fdb_age_threshold"],
        "300"
    );
    cloud.subnet(&outside, "198.51.100.0/24", json!({}));
    let both = json!([{"ip_address": "198.51.100.9"}, {"ip_address": "203.0.113.9"}]);
    cloud.create(
        "router",
        json!({"external_gateway_info": {"network_id": id(&outside), "external_fixed_ips": both}}),
    );
    let sorted = |table, column| {
        let rows = cloud.northbound().rows(table);
        std::collections::BTreeSet::from_iter(rows.iter().map(|row| text(&row[column]).to_owned()))
    };
    assert!(
        sorted("Logical_Router_Static_Route", "nexthop").iter().eq(["198.51.100.1", "203.0.113.1"])
    );
    assert!(sorted("NAT", "external_ip").iter().eq(["198.51.100.9", "203.0.113.9"]));
}

#[test]
fn a_drained_chassis_gets_no_router_and_a_rebalance_moves_as_few_as_it_can() {
    let cloud = with_gateways(&[("a", ""), ("b", ""), ("c", "")]);
    let gateway = json!({"external_gateway_info": {"network_id": id(&cloud.external_network())}});
    let rebalance = |query: &str, options: Value| {
        let path = format!("gateway-rebalance{query}");
        cloud.post(&path, json!({"rebalance": options})).expect(200)["rebalance"].take()
    };
    let firsts = || {
        let mut counts = BTreeMap::<_, usize>::new();
        successions(&cloud)
            .iter()
            .for_each(|(order, count)| *counts.entry(order[..1].to_owned()).or_default() += count);
        json!(counts)
    };
    cloud.create_many("router", vec![gateway.clone(); 6]);
    assert_eq!(cloud.run_command("gateway drain a").0, 0);
    cloud.create_many("router", vec![gateway; 6]);
    await_successions(
        &cloud,
        json!({"abc": 1, "acb": 1, "bac": 1, "bca": 1, "cab": 1, "cba": 1, "bc": 3, "cb": 3}),
    );

    let commits = cloud.commits();
    assert_eq!(each(&rebalance("?dry_run=true", json!({}))["moves"], "from"), json!(["a", "a"]));
    assert_eq!(cloud.commits(), commits);
    assert_eq!(
        [1, 0],
        [(); 2].map(|()| rebalance("", json!({"limit": 1}))["remaining"].as_u64().unwrap())
    );
    await_successions(&cloud, json!({"bc": 6, "cb": 6}));

    assert_eq!(cloud.run_command("gateway undrain a").0, 0);
    await_successions(&cloud, json!({"bca": 6, "cba": 6}));
    assert_eq!(each(&rebalance("", json!({}))["moves"], "to"), json!(vec!["a"; 4]));
    eventually("the load is even", || firsts() == json!({"a": 4, "b": 4, "c": 4}));
    assert_eq!(rebalance("", json!({})), json!({"moves": [], "remaining": 0, "stranded": []}));

    ["a", "b", "c"].iter().for_each(|name| _ = cloud.run_command(&format!("gateway drain {name}")));
    let (status, printed) = cloud.run_command("gateway rebalance");
    assert!(status == 1 && printed.contains("only a drained chassis can carry"), "{printed}");
    assert_eq!(firsts(), json!({"a": 4, "b": 4, "c": 4}));
}
