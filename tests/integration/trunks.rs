//! Trunks and their subports.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_subport_follows_its_parent_until_it_is_removed() {
    let cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/24");
    let [parent, child] = [(); 2].map(|()| cloud.port(&network, json!({})));
    let trunk =
        cloud.create("trunk", json!({"port_id": id(&parent), "sub_ports": [subport(&child, 5)]}));
    assert_has(&cloud.switch_port(&child), json!({"parent_name": id(&parent), "tag_request": 5}));

    let bound = cloud.update("port", &parent, json!({"binding:host_id": HOST}));
    let detail = merge(subport(&child, 5), json!({"mac_address": child["mac_address"]}));
    assert_eq!(bound["trunk_details"], json!({"trunk_id": id(&trunk), "sub_ports": [detail]}));
    cloud.plug(&parent);
    cloud.await_status(&child, "ACTIVE");
    assert_has(
        &cloud.show("port", &child),
        json!({"device_owner": "trunk:subport", "binding:host_id": HOST}),
    );
    cloud.unplug(&parent);
    cloud.await_status(&child, "DOWN");
    cloud.update("port", &parent, json!({"binding:host_id": ""}));
    assert_eq!(cloud.show("trunk", &trunk)["status"], "DOWN");

    cloud.try_delete("port", &parent).refused(409, "PortInUseAsTrunkParent");
    cloud.try_delete("port", &child).refused(409, "PortInUseAsSubPort");
    cloud.delete("trunk", &trunk);
    assert_has(
        &cloud.show("port", &child),
        json!({"device_owner": "", "binding:profile": {}, "binding:vif_type": "unbound"}),
    );
    assert_eq!(cloud.switch_port(&child)["parent_name"], json!([]));
    assert_eq!(cloud.show("port", &parent).get("trunk_details"), None);
}

#[test]
fn subports_are_added_all_or_not_at_all() {
    let cloud = Cloud::start();
    let network = cloud.create("network", json!({}));
    let vlan = cloud.create("network", json!({"provider:network_type": "vlan", "mtu": 1400}));
    let wide =
        cloud.port(&cloud.create("network", json!({"provider:network_type": "vlan"})), json!({}));
    let [parent, taken, good, spare] = [(); 4].map(|()| cloud.port(&network, json!({})));
    let trunk =
        cloud.create("trunk", json!({"port_id": id(&parent), "sub_ports": [subport(&taken, 5)]}));
    let change =
        |verb, subports: Value| cloud.act("trunk", &trunk, verb, json!({"sub_ports": subports}));
    let inherit = |port: &Value| json!({"port_id": id(port), "segmentation_type": "inherit"});
    for (bad, status, error) in [
        (subport(&parent, 7), 409, "ParentPortInUse"),
        (subport(&taken, 7), 409, "TrunkPortInUse"),
        (subport(&spare, 5), 409, "DuplicateSubPort"),
        (subport(&wide, 7), 409, "SubPortMtuGreaterThanTrunkPortMtu"),
        (subport(&cloud.server_port(&network, HOST), 7), 409, "PortInUse"),
        (subport(&spare, 6), 400, "InvalidInput"),
        (subport(&spare, 4095), 400, "InvalidInput"),
        (inherit(&spare), 400, "InvalidInput"),
    ] {
        change("add_subports", json!([subport(&good, 6), bad])).refused(status, error);
    }
    assert_eq!(cloud.show("trunk", &trunk), trunk);

    let heir = cloud.port(&vlan, json!({}));
    change("add_subports", json!([inherit(&heir)])).expect(200);
    let left = change("remove_subports", json!([{"port_id": id(&taken)}])).expect(200);
    assert_eq!(left["sub_ports"], json!([subport(&heir, 1000)]));
    change("remove_subports", json!([{"port_id": id(&taken)}])).refused(404, "SubPortNotFound");
    cloud.update("trunk", &trunk, json!({"admin_state_up": false}));
    change("add_subports", json!([subport(&good, 6)])).refused(409, "TrunkDisabled");
}

#[test]
fn a_trunks_parent_keeps_its_network_whatever_its_owner() {
    let cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/24");
    let parent = cloud.port(&network, json!({"device_owner": "network:dhcp"}));
    cloud.create("trunk", json!({"port_id": id(&parent)}));
    cloud.try_delete("network", &network).refused(409, "NetworkInUse");
}
