//! What the engine and its guests rely on, and the faults that they can do without.

use serde_json::json;

use super::*;

fn vm_port(cloud: &Cloud, network: &Value, extra: Value) -> Value {
    cloud.port(
        network,
        merge(
            json!({"device_owner": "oVirt", "tenant_id": "oVirt", "binding:host_id": "host-a"}),
            extra,
        ),
    )
}

#[test]
fn one_mtu_is_in_the_api_in_dhcp_and_in_advertisements() {
    let cloud = site("[VALIDATION]\nvalidation-max-allowed-mtu = 9000");
    let (network, v4) = cloud.network("10.0.0.0/24");
    cloud.router(None, &[&cloud.subnet(&network, "fd00::/64", json!({"gateway_ip": "fd00::1"}))]);
    for (change, mtu) in [(json!({}), 1442), (json!({"mtu": 9000}), 9000)] {
        assert_eq!(cloud.update("network", &network, change)["mtu"], mtu);
        assert_eq!(
            cloud.northbound().row("DHCP_Options", id(&v4))["options"]["mtu"],
            mtu.to_string()
        );
        let advertised = &cloud.northbound().rows("Logical_Router_Port")[0]["ipv6_ra_configs"];
        assert_has(advertised, json!({"mtu": mtu.to_string(), "address_mode": "dhcpv6_stateful"}));
    }
    for mtu in [json!(9001), json!("jumbo")] {
        cloud.try_update("network", &network, json!({"mtu": mtu})).expect(400);
    }
}

#[test]
fn any_physical_network_will_do_and_a_rename_keeps_it() {
    let cloud = site("");
    let vlan = |id| json!({"provider:network_type": "vlan", "provider:physical_network": "my net", "provider:segmentation_id": id});
    let [network, _] = [(); 2].map(|()| cloud.create("network", vlan(7)));
    let renamed = cloud
        .post(&format!("/v2.0//networks/{}/", id(&network)), json!({"network": {"name": "new"}}))
        .expect(200);
    assert_has(
        &renamed["network"],
        merge(vlan(7), json!({"name": "new", "mtu": 1442, "port_security_enabled": true})),
    );
    assert_eq!(
        each(&cloud.northbound().rows("Logical_Switch_Port").into(), "tag_request"),
        json!([7, 7])
    );

    let error = cloud.try_create("network", vlan(5000)).expect(400);
    assert_has(
        &error["error"],
        json!({"code": 400, "title": "Bad Request", "message": error["NeutronError"]["message"]}),
    );
}

#[test]
fn addresses_come_at_once_and_never_move() {
    let cloud = site("");
    let network = cloud.create("network", json!({}));
    let early = vm_port(&cloud, &network, json!({}));
    let subnet = cloud.subnet(&network, "10.0.0.0/29", json!({"gateway_ip": "10.0.0.3"}));
    assert_eq!(addresses(&cloud.show("port", &early)), json!(["10.0.0.2"]));
    let fixed = vm_port(&cloud, &network, json!({"fixed_ips": [{"ip_address": "10.0.0.6"}]}));
    for address in ["10.0.0.4", "10.0.0.5"] {
        assert_eq!(addresses(&vm_port(&cloud, &network, json!({}))), json!([address]));
    }
    cloud.try_port(&network, json!({})).refused(409, "IpAddressGenerationFailure");

    let restart = json!({"binding:host_id": "host-b", "mac_address": "56:6F:00:00:00:01", "security_groups": null});
    assert_has(
        &cloud.update("port", &fixed, restart),
        json!({"fixed_ips": fixed["fixed_ips"], "security_groups": fixed["security_groups"]}),
    );
    assert_has(
        &cloud.switch_port(&fixed),
        json!({"addresses": "56:6f:00:00:00:01 10.0.0.6", "port_security": "56:6f:00:00:00:01", "options": {}}),
    );

    // The engine edits a subnet by removing it and adding another.
    cloud.delete("subnet", &subnet);
    let stray = cloud.show("port", &fixed);
    assert_eq!(
        addresses(&cloud.update("port", &fixed, json!({"fixed_ips": stray["fixed_ips"]}))),
        json!(["10.0.0.6"])
    );
    let subnet = cloud.subnet(
        &network,
        "10.0.0.0/24",
        json!({"gateway_ip": "", "dns_nameservers": ["", "192.0.2.1", " 192.0.2.2", "192.0.2.1"]}),
    );
    assert_eq!(subnet["dns_nameservers"], json!(["192.0.2.1", "192.0.2.2"]));
    assert_eq!(subnet["gateway_ip"], Value::Null);
    assert_eq!(
        cloud.show("port", &fixed)["fixed_ips"],
        json!([{"ip_address": "10.0.0.6", "subnet_id": id(&subnet)}])
    );
    // A leaked port may have the MAC of a new NIC.
    assert_eq!(
        addresses(&vm_port(&cloud, &network, json!({"mac_address": early["mac_address"]}))),
        json!(["10.0.0.3"])
    );
}

#[test]
fn nothing_is_shown_that_the_engine_cannot_parse() {
    let cloud = site("");
    let network = cloud.create("network", json!({}));
    let routes = json!([{"destination": "10.9.0.0/16", "nexthop": "10.0.0.9"}]);
    assert_has(
        &cloud.subnet(&network, "10.0.0.0/24", json!({"host_routes": routes})),
        json!({"host_routes": [], "nucleon:host_routes": routes}),
    );
    let port = vm_port(
        &cloud,
        &network,
        json!({"binding:host_id": HOST, "binding:profile": {"a": 1, "b": {}, "c": []}}),
    );
    assert_has(
        &port,
        json!({"binding:profile": {"a": 1}, "binding:vif_type": "ovs", "binding:host_id": HOST}),
    );
    assert_eq!(port["binding:vif_details"].get("bound_drivers"), None);
    // So the engine sends the NIC's MAC at every start.
    assert_eq!(cloud.get("ports").body["ports"][0].get("binding:host_id"), None);
}

#[test]
fn a_profiles_groups_come_on_top_of_the_default_one() {
    let cloud = site("");
    let (network, group) =
        (cloud.create("network", json!({})), cloud.create("security_group", json!({})));
    let default = cloud.get("security-groups/Default").expect(200)["security_group"].take();
    let members = |group: &Value| cloud.northbound().row("Port_Group", id(group))["ports"].take();
    let port = vm_port(&cloud, &network, json!({"security_groups": [id(&group)]}));
    assert_has(
        &port,
        json!({"security_groups": [id(&group)], "nucleon:implied_security_group": id(&default)}),
    );
    assert_eq!([members(&group), members(&default)], [id(&port); 2]);
    cloud.update("port", &port, json!({"nucleon:implied_security_group": null}));
    assert_eq!(members(&default), json!([]));
    assert_eq!(
        cloud.update("port", &port, json!({"security_groups": ["Default"]}))["security_groups"],
        json!([id(&default)])
    );

    let open = vm_port(
        &cloud,
        &network,
        json!({"port_security_enabled": false, "security_groups": [id(&group)]}),
    );
    assert_eq!(members(&group), id(&open));
    assert_eq!(
        cloud.update("port", &port, json!({"port_security_enabled": false}))["allowed_address_pairs"],
        json!([])
    );
}

#[test]
fn status_needs_no_southbound_database_and_no_right_host() {
    let cloud = site("[ovn]\novn_sb_connection = unix:absent.sock");
    let port = vm_port(&cloud, &cloud.create("network", json!({})), json!({}));
    assert_eq!((&port["binding:vif_type"], cloud.list("agent", "")), (&json!("ovs"), json!([])));
    cloud.plug(&port);
    cloud.await_status(&port, "ACTIVE");
    assert_eq!(
        cloud.update("port", &port, json!({"binding:host_id": "host-b"}))["status"],
        "ACTIVE"
    );
    cloud.unplug(&port);
    cloud.await_status(&port, "DOWN");
}

#[test]
fn a_sites_store_is_not_served_as_a_clouds() {
    let mut cloud = site("");
    cloud.stop_server();
    cloud.configure("");
    assert!(
        String::from_utf8_lossy(&cloud.command("serve").output().unwrap().stderr)
            .contains("serve it with --ovirt")
    );
}
