use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_port_gets_a_mac_and_an_address_of_each_family() {
    let cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/24");
    cloud.subnet(&network, "fd00::/64", json!({"ipv6_address_mode": "dhcpv6-stateful"}));
    let port = cloud.port(&network, json!({}));
    assert!(text(&port["mac_address"]).starts_with("fa:16:3e:"));
    assert_eq!(addresses(&port), json!(["10.0.0.2", "fd00::1"]));
    assert_has(
        &port,
        json!({"status": "DOWN", "binding:vif_type": "unbound", "port_security_enabled": true}),
    );
    assert_eq!(addresses(&cloud.port(&network, json!({"fixed_ips": []}))), json!([]));
    cloud
        .try_port(&network, json!({"mac_address": port["mac_address"]}))
        .refused(409, "MacAddressInUse");
}

#[test]
fn named_addresses_are_checked() {
    let cloud = Cloud::start();
    let (network, subnet) = cloud.network("10.0.0.0/24");
    let ask = |fixed: Value| cloud.try_port(&network, json!({"fixed_ips": [fixed]}));
    ask(json!({"ip_address": "10.0.0.9"})).expect(201);
    ask(json!({"ip_address": "10.0.0.9"})).refused(409, "IpAddressAlreadyAllocated");
    ask(json!({"ip_address": "10.9.0.9"})).refused(400, "InvalidIpForNetwork");
    ask(json!({"ip_address": "10.0.0.255", "subnet_id": id(&subnet)}))
        .refused(400, "InvalidIpForSubnet");
    ask(json!({"subnet_id": NOBODY})).refused(404, "SubnetNotFound");
    ask(json!({})).refused(400, "InvalidInput");
    assert_eq!(cloud.list("port", "fixed_ips=ip_address%3D10.0.0.9").as_array().unwrap().len(), 1);
    assert_eq!(cloud.list("port", "fixed_ips=ip_address_substr%3D0.0.8"), json!([]));
}

#[test]
fn an_address_is_free_as_soon_as_its_port_lets_go() {
    let cloud = Cloud::start();
    let (network, subnet) = cloud.network("10.0.0.0/30");
    let port = cloud.port(&network, json!({}));
    cloud.try_port(&network, json!({})).refused(409, "IpAddressGenerationFailure");
    let kept = cloud.update("port", &port, json!({"fixed_ips": [{"subnet_id": id(&subnet)}]}));
    assert_eq!(kept["fixed_ips"], port["fixed_ips"]);
    cloud.update("port", &port, json!({"fixed_ips": []}));
    assert_eq!(addresses(&cloud.port(&network, json!({}))), json!(["10.0.0.2"]));
}

#[test]
fn hundreds_of_ports_at_once_get_distinct_addresses() {
    let cloud = Cloud::start();
    let (client, network) = (Client::clone(&cloud), cloud.network("10.0.0.0/22").0);
    let ports: Vec<Value> = std::thread::scope(|threads| {
        let create = || Vec::from_iter((0..15).map(|_| client.port(&network, json!({}))));
        Vec::from_iter((0..20).map(|_| threads.spawn(create)))
            .into_iter()
            .flat_map(|t| t.join().unwrap())
            .collect()
    });
    assert_eq!(
        BTreeSet::from_iter(ports.iter().map(|port| addresses(port).to_string())).len(),
        300
    );
    assert_eq!(BTreeSet::from_iter(ports.iter().map(|port| text(&port["mac_address"]))).len(), 300);
}

#[test]
fn binding_is_decided_in_the_reply() {
    let cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/24");
    let port = cloud.port(&network, json!({}));
    let bind = |host: Value| cloud.update("port", &port, json!({"binding:host_id": host}));
    assert_eq!(bind("nowhere".into())["binding:vif_type"], "binding_failed");
    let bound = bind(HOST.into());
    assert_eq!(bound["binding:vif_type"], "ovs");
    assert_has(
        &bound["binding:vif_details"],
        json!({"port_filter": true, "bridge_name": "br-int"}),
    );
    assert_eq!(cloud.switch_port(&port)["options"]["requested-chassis"], HOST);
    cloud.try_update("port", &port, json!({"mac_address": null})).refused(409, "PortBound");
    assert_has(
        &bind(Value::Null),
        json!({"binding:vif_type": "unbound", "binding:vif_details": {}}),
    );

    for (physical_network, vif_type) in [("physnet1", "ovs"), ("physnet2", "binding_failed")] {
        let flat =
            json!({"provider:network_type": "flat", "provider:physical_network": physical_network});
        assert_eq!(
            cloud.server_port(&cloud.create("network", flat), HOST)["binding:vif_type"],
            vif_type
        );
    }
}

#[test]
fn extra_dhcp_options_overlay_the_subnets() {
    let cloud = Cloud::start();
    let (network, subnet) = cloud.network("10.0.0.0/24");
    let option = |name: &str, value: Value| json!({"extra_dhcp_opts": [{"opt_name": name, "opt_value": value}]});
    let port = cloud.port(&network, option("bootfile-name", "pxe\"); drop; /*".into()));
    let served = || {
        cloud.northbound().row("DHCP_Options", text(&cloud.switch_port(&port)["dhcpv4_options"]))
    };
    cloud.update("subnet", &subnet, json!({"dns_nameservers": ["192.0.2.53"]}));
    let expected = json!({"bootfile_name": r#""pxe\"); drop; /*""#, "dns_server": "{192.0.2.53}"});
    assert_has(&served()["options"], expected);

    cloud.try_update("port", &port, option("mtu", "1); drop;".into())).refused(400, "InvalidInput");
    assert_eq!(
        cloud.update("port", &port, option("bootfile-name", Value::Null))["extra_dhcp_opts"],
        json!([])
    );
    assert_eq!(served()["_uuid"], id(&subnet));
    assert_eq!(cloud.northbound().rows("DHCP_Options").len(), 1);
}
