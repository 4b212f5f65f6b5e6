//! Routers with several gateways, the order of their chassis, and their flavors.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn each_gateway_has_its_own_nat_and_with_ecmp_its_own_route() {
    let cloud = Cloud::start();
    let first = cloud.external_network();
    let second =
        cloud.create("network", json!({"router:external": true, "provider:network_type": "vlan"}));
    cloud.subnet(&second, "198.18.0.0/24", json!({}));
    let (network, subnet) = cloud.network("10.0.0.0/24");
    let router = cloud.router(Some(&first), &[&subnet]);
    let change = |verb, networks: &[&Value]| {
        let gateways = Value::from_iter(networks.iter().map(|it| json!({"network_id": id(it)})));
        cloud.act("router", &router, verb, json!({"router": {"external_gateways": gateways}}))
    };
    let column = |table, name| {
        let mut values =
            Vec::from_iter(cloud.northbound().rows(table).iter().map(|row| row[name].clone()));
        values.sort_by_key(Value::to_string);
        Value::from(values)
    };
    let both = change("add_external_gateways", &[&second]).expect(200)["router"].take();
    assert_eq!(each(&both["external_gateways"], "network_id"), json!([id(&first), id(&second)]));
    assert_eq!(column("NAT", "external_ip"), json!(["198.18.0.2", "203.0.113.10"]));
    assert_eq!(
        column("Logical_Router_Static_Route", "nexthop"),
        json!(["2001:db8:ffff::1", "203.0.113.1"])
    );
    cloud.update(
        "router",
        &router,
        json!({"enable_default_route_ecmp": true, "enable_default_route_bfd": true}),
    );
    assert_eq!(column("BFD", "dst_ip"), json!(["198.18.0.1", "2001:db8:ffff::1", "203.0.113.1"]));
    assert_eq!(column("Logical_Router_Static_Route", "bfd"), column("BFD", "_uuid"));

    let floating = cloud.floating_ip(&second, &cloud.port(&network, json!({})));
    let exit = cloud.northbound().row("NAT", id(&floating))["gateway_port"].take();
    assert_eq!(
        cloud.northbound().row("Logical_Router_Port", text(&exit))["networks"],
        "198.18.0.2/24"
    );
    change("remove_external_gateways", &[&second])
        .refused(409, "RouterExternalGatewayInUseByFloatingIp");
    let left = change("update_external_gateways", &[&second]).expect(200)["router"].take();
    assert_has(&left["external_gateway_info"], both["external_gateways"][1].clone());
    change("remove_external_gateways", &[&first]).refused(400, "UnableToMatchGateways");
    assert_eq!(column("BFD", "dst_ip"), json!(["198.18.0.1"]));
}

#[test]
fn a_floating_ip_can_name_a_router_that_reaches_its_port_through_another() {
    let cloud = Cloud::start();
    let (outside, (network, _)) = (cloud.external_network(), cloud.network("10.0.0.0/24"));
    let (edge, inner) = (cloud.router(Some(&outside), &[]), cloud.router(None, &[]));
    let port = cloud.port(&network, json!({}));
    let through = |router: &Value| {
        let body = json!({"floating_network_id": id(&outside), "port_id": id(&port), "router_id": id(router)});
        cloud.try_create("floatingip", body)
    };
    through(&inner).refused(409, "Conflict");
    let floating = through(&edge).expect(201)["floatingip"].take();
    assert_eq!(cloud.northbound().row("NAT", id(&floating))["logical_ip"], "10.0.0.2");
    cloud
        .interface("add", &edge, json!({"subnet_id": id(&cloud.network("10.1.0.0/24").1)}))
        .expect(200);
}

#[test]
fn an_operator_arranges_a_routers_chassis() {
    let cloud = Cloud::start();
    for name in ["a", "b"] {
        let options = "other_config:ovn-cms-options=enable-chassis-as-gw other_config:ovn-bridge-mappings=\"physnet2:br\"";
        cloud.add_chassis(name, name, options);
    }
    let outside = json!({"router:external": true, "provider:network_type": "flat", "provider:physical_network": "physnet2"});
    let outside = cloud.create("network", outside);
    cloud.subnet(&outside, "198.18.0.0/24", json!({}));
    let router = cloud.router(Some(&outside), &[]);
    let ranks = || {
        let agents =
            cloud.get(&format!("routers/{}/l3-agents", id(&router))).expect(200)["agents"].take();
        let mut rows = cloud.northbound().rows("HA_Chassis");
        rows.sort_by_key(|row| -row["priority"].as_i64().unwrap());
        let ranks = json!([each(&agents, "id"), each(&agents, "ha_chassis_priority")]);
        let rows = Value::from(rows);
        assert_eq!(ranks, json!([each(&rows, "chassis_name"), each(&rows, "priority")]));
        ranks
    };
    assert_eq!(ranks(), json!([["a", "b"], [2, 1]]));
    let on = |agent| format!("agents/{agent}/l3-routers/{}", id(&router));
    cloud
        .put(&on("b"), json!({"ha_chassis_priority": 2}))
        .refused(409, "HAChassisPriorityAlreadyAssigned");
    cloud.put(&on("b"), json!({"ha_chassis_priority": 50})).expect(200);
    assert_eq!(ranks(), json!([["b", "a"], [50, 2]]));

    cloud.send("DELETE", &on("a"), "").expect(204);
    assert_eq!(cloud.get("agents/a/l3-routers").expect(200), json!({"routers": []}));
    let add = |agent: &str| {
        cloud.post(&format!("agents/{agent}/l3-routers"), json!({"router_id": id(&router)}))
    };
    add("b").refused(409, "RouterHostedByL3Agent");
    add(id(&cloud.list("agent", &format!("host={HOST}"))[0])).refused(404, "InvalidL3Agent");
    add("a").expect(201);
    assert_eq!(ranks(), json!([["b", "a"], [50, 49]]));
}

#[test]
fn a_router_can_have_a_flavor_whose_driver_is_ovn() {
    let cloud = Cloud::start();
    let flavor = cloud.create("flavor", json!({"service_type": "L3_ROUTER_NAT"}));
    let router = || cloud.try_create("router", json!({"flavor_id": id(&flavor)}));
    router().refused(404, "FlavorServiceProfileBindingNotFound");
    cloud
        .try_create("service_profile", json!({"driver": "other"}))
        .refused(404, "ServiceProfileDriverNotFound");
    let profile = cloud.create(
        "service_profile",
        json!({"driver": "neutron.services.ovn_l3.service_providers.ovn.OvnDriver"}),
    );
    let link = json!({"service_profile": {"id": id(&profile)}});
    cloud.post(&format!("flavors/{}/service_profiles", id(&flavor)), link).expect(201);
    assert_eq!(router().expect(201)["router"]["flavor_id"], id(&flavor));
    cloud.try_delete("service_profile", &profile).refused(409, "ServiceProfileInUse");
    cloud.try_delete("flavor", &flavor).refused(409, "FlavorInUse");
}
