//! Network segment ranges. The configuration has the VLANs 1000 and 1001 on `physnet1`.

use serde_json::{Value, json};

use crate::support::*;

const KIND: &str = "network_segment_range";

fn vlans(physical_network: &str, minimum: u32, maximum: u32) -> Value {
    json!({"network_type": "vlan", "physical_network": physical_network, "minimum": minimum, "maximum": maximum})
}

fn reserved(range: Value, project: &str) -> Value {
    merge(range, json!({"shared": false, "project_id": project}))
}

fn try_vlan_network(cloud: &Cloud, project: &str) -> Reply {
    cloud.try_create("network", json!({"project_id": project, "provider:network_type": "vlan"}))
}

fn next_vlan(cloud: &Cloud, project: &str) -> Value {
    try_vlan_network(cloud, project).expect(201)["network"]["provider:segmentation_id"].take()
}

#[test]
fn a_project_draws_on_its_own_range_first_and_never_on_anothers() {
    let cloud = Cloud::start();
    let own = cloud.create(KIND, reserved(vlans("physnet1", 1000, 1000), "red"));
    cloud.create(KIND, vlans("rack9", 7, 8));
    assert_eq!([(); 3].map(|()| next_vlan(&cloud, "blue")), [1001, 7, 8]);
    try_vlan_network(&cloud, "blue").refused(409, "NoNetworkAvailable");
    assert_has(&cloud.show(KIND, &own), json!({"available": [1000], "project_id": "red"}));
    assert_eq!(next_vlan(&cloud, "red"), 1000);
    assert_has(&cloud.show(KIND, &own), json!({"available": [], "used": {"1000": "red"}}));

    let tunnels = json!({"network_type": "geneve", "minimum": 1, "maximum": 2});
    cloud.create(KIND, reserved(tunnels, "red"));
    let tunnel = |project| {
        cloud.create("network", json!({"project_id": project}))["provider:segmentation_id"].take()
    };
    assert_eq!(["blue", "red", "red", "red"].map(tunnel), [3, 1, 2, 4]);
}

#[test]
fn a_range_keeps_the_ids_that_are_in_use() {
    let cloud = Cloud::start();
    let range = cloud.create(KIND, vlans("rack9", 10, 20));
    let provider = json!({"provider:network_type": "vlan", "provider:physical_network": "rack9"});
    let network = cloud.create("network", merge(provider, json!({"provider:segmentation_id": 15})));
    for change in [json!({"minimum": 16}), json!({"minimum": 30, "maximum": 40})] {
        cloud
            .try_update(KIND, &range, change)
            .refused(409, "NetworkSegmentRangeReferencedByProject");
    }
    cloud.try_delete(KIND, &range).refused(409, "NetworkSegmentRangeReferencedByProject");
    let narrowed = cloud.update(KIND, &range, json!({"minimum": 14, "maximum": 16}));
    assert_has(&narrowed, json!({"available": [14, 16], "project_id": null, "shared": true}));
    cloud.delete("network", &network);
    cloud.delete(KIND, &range);
}

#[test]
fn a_range_that_makes_no_sense_is_refused() {
    let cloud = Cloud::start();
    cloud.create(KIND, vlans("rack9", 10, 20));
    let tunnels = |kind, maximum| json!({"network_type": kind, "minimum": 1, "maximum": maximum});
    for (range, status, error) in [
        (vlans("rack9", 20, 30), 409, "NetworkSegmentRangeOverlaps"),
        (vlans("rack8", 30, 20), 400, "NetworkVlanRangeError"),
        (vlans("rack8", 1, 4095), 400, "NetworkVlanRangeError"),
        (vlans("", 1, 2), 400, "BadRequest"),
        (tunnels("geneve", u32::MAX), 400, "NetworkTunnelRangeError"),
        (tunnels("gre", 2), 400, "NetworkSegmentRangeNetTypeNotSupported"),
        (reserved(tunnels("geneve", 2), ""), 400, "BadRequest"),
    ] {
        cloud.try_create(KIND, range).refused(status, error);
    }
}

#[test]
fn the_default_ranges_follow_the_configuration_and_cannot_be_changed() {
    let mut cloud = Cloud::start();
    let tunnels = cloud.list(KIND, "network_type=geneve")[0].take();
    assert_has(&tunnels, json!({"default": true, "minimum": 1, "maximum": 16_711_680}));
    assert_eq!(items(&tunnels["available"]).len(), 65_536);
    cloud.try_delete(KIND, &tunnels).refused(400, "NetworkSegmentRangeDefaultReadOnly");
    let renamed = cloud.try_update(KIND, &tunnels, json!({"name": "mine"}));
    renamed.refused(400, "NetworkSegmentRangeDefaultReadOnly");

    let minimums = |cloud: &Cloud| each(&cloud.list(KIND, "network_type=vlan"), "minimum");
    assert_eq!(minimums(&cloud), json!([1000]));
    cloud.configure("[ml2_type_vlan]\nnetwork_vlan_ranges = physnet1:5:6");
    cloud.restart_server();
    assert_eq!(next_vlan(&cloud, "red"), 5);
    assert_eq!(minimums(&cloud), json!([5]));
}
