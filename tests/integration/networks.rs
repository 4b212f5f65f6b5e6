use serde_json::{Value, json};

use crate::support::*;

fn provider(kind: &str, physical_network: Option<&str>, id: Option<u32>) -> Value {
    json!({"provider:network_type": kind, "provider:physical_network": physical_network, "provider:segmentation_id": id})
}

#[test]
fn a_network_is_a_tunnel_unless_told_otherwise() {
    let cloud = Cloud::start();
    let network = cloud.create("network", json!({"tenant_id": "p"}));
    assert_has(&network, provider("geneve", None, Some(1)));
    let defaults = json!({"name": "", "status": "ACTIVE", "mtu": 1442, "shared": false, "subnets": [],
        "admin_state_up": true, "port_security_enabled": true, "project_id": "p", "tenant_id": "p"});
    assert_has(&network, defaults);
    assert_eq!(cloud.show("network", &network), network);
}

#[test]
fn each_segment_is_given_out_once() {
    let cloud =
        Cloud::configured("[ml2_type_vlan]\nnetwork_vlan_ranges = physnet1:1000:1001,physnet2");
    let create = |kind, physical_network, id| {
        cloud.try_create("network", provider(kind, physical_network, id))
    };
    let first = create("vlan", None, None).expect(201)["network"].take();
    assert_has(&first, merge(provider("vlan", Some("physnet1"), Some(1000)), json!({"mtu": 1500})));
    create("vlan", Some("physnet1"), Some(1000)).refused(409, "VlanIdInUse");
    create("vlan", Some("physnet2"), Some(1000)).expect(201);
    create("vlan", Some("physnet1"), None).expect(201);
    create("vlan", Some("physnet1"), None).refused(409, "NoNetworkAvailable");
    // A physical network that is listed with no range has all of its VLANs to give.
    assert_has(
        &create("vlan", None, None).expect(201)["network"],
        provider("vlan", Some("physnet2"), Some(1)),
    );
    cloud.delete("network", &first);
    create("vlan", Some("physnet1"), None).expect(201);

    create("flat", Some("physnet1"), None).expect(201);
    create("flat", Some("physnet1"), None).refused(409, "FlatNetworkInUse");
    create("flat", None, None).refused(400, "InvalidInput");
    create("vlan", Some("elsewhere"), Some(5)).refused(400, "InvalidInput");
    create("vlan", Some("physnet1"), Some(4095)).refused(400, "InvalidInput");
    create("gre", None, None).refused(400, "InvalidInput");
}

#[test]
fn the_mtu_reaches_dhcp_and_stays_within_bounds() {
    let cloud = Cloud::start();
    let (network, subnet) = cloud.network("10.0.0.0/24");
    cloud.update("network", &network, json!({"mtu": 1300}));
    assert_eq!(cloud.northbound().row("DHCP_Options", id(&subnet))["options"]["mtu"], "1300");
    cloud.try_update("network", &network, json!({"mtu": 1443})).refused(400, "InvalidInput");
    cloud.subnet(&network, "fd00::/64", json!({}));
    cloud
        .try_update("network", &network, json!({"mtu": 1279}))
        .refused(409, "NetworkMTUSubnetConflict");
}

#[test]
fn a_network_goes_with_its_subnets_and_not_with_its_ports() {
    let cloud = Cloud::start();
    let (network, subnet) = cloud.network("10.0.0.0/24");
    let port = cloud.port(&network, json!({}));
    cloud.try_delete("network", &network).refused(409, "NetworkInUse");
    cloud.delete("port", &port);
    cloud.delete("network", &network);
    cloud.try_show("subnet", &subnet).refused(404, "SubnetNotFound");
    for table in ["Logical_Switch", "Logical_Switch_Port", "DHCP_Options"] {
        assert!(cloud.northbound().rows(table).is_empty(), "{table}");
    }
}
