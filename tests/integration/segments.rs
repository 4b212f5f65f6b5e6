//! Segments, and routed networks.

use serde_json::{Value, json};

use crate::support::*;

const PHYSNETS: &str = "[ml2_type_vlan]\nnetwork_vlan_ranges = physnet1:1000:1001,rack1,rack2\n";

/// A network on two racks, each with one host. Each rack is a segment and its subnet.
fn routed(cloud: &Cloud) -> (Value, [(Value, Value); 2]) {
    let network = cloud.bare_network();
    let racks = [1, 2].map(|n| {
        let mappings = format!("other_config:ovn-bridge-mappings=\"rack{n}:br\"");
        cloud.add_chassis(&format!("chassis{n}"), &format!("host{n}"), &mappings);
        cloud.segment(&network, &format!("rack{n}"), 7, &format!("10.{n}.0.0/24"))
    });
    (network, racks)
}

#[test]
fn a_port_gets_its_address_with_its_host_and_then_stays_on_that_segment() {
    let cloud = Cloud::configured(PHYSNETS);
    let (network, [(segment, first), (_, second)]) = routed(&cloud);
    assert_eq!(cloud.show("network", &network)["l2_adjacency"], false);
    let port = cloud.port(&network, json!({"device_owner": "compute:nova"}));
    assert_has(&port, json!({"ip_allocation": "deferred", "fixed_ips": []}));

    let bind = |host| cloud.try_update("port", &port, json!({"binding:host_id": host}));
    bind(HOST).refused(409, "HostNotConnectedToAnySegment");
    let bound = bind("host2").expect(200)["port"].take();
    assert_eq!(
        (addresses(&bound), &bound["binding:vif_type"]),
        (json!(["10.2.0.2"]), &json!("ovs"))
    );
    bind("host1").refused(409, "HostNotCompatibleWithFixedIps");
    let migration = json!({"binding": {"host": "host1"}});
    cloud
        .post(&format!("ports/{}/bindings", id(&port)), migration)
        .refused(409, "PortBindingError");

    let on = |subnets: &[&Value]| {
        Value::from_iter(subnets.iter().map(|it| json!({"subnet_id": id(it)})))
    };
    assert_eq!(
        addresses(&cloud.port(&network, json!({"fixed_ips": on(&[&first])}))),
        json!(["10.1.0.2"])
    );
    cloud
        .try_port(&network, json!({"fixed_ips": on(&[&first, &second])}))
        .refused(400, "FixedIpsSubnetsNotOnSameSegment");
    cloud
        .try_port(&network, json!({"fixed_ips": on(&[&first]), "binding:host_id": "host2"}))
        .refused(400, "InvalidInput");
    cloud
        .try_subnet(&network, "10.3.0.0/24", json!({}))
        .refused(400, "SubnetsNotAllAssociatedWithSegments");
    cloud.try_delete("segment", &segment).refused(409, "SegmentInUse");
}

#[test]
fn subnets_on_different_segments_have_routes_to_each_other() {
    let cloud = Cloud::configured(PHYSNETS);
    let (_, [(_, first), (_, second)]) = routed(&cloud);
    let routes = || cloud.show("subnet", &first)["host_routes"].take();
    assert_eq!(routes(), json!([{"destination": "10.2.0.0/24", "nexthop": "10.1.0.1"}]));
    let pools = json!([{"start": "10.1.0.2", "end": "10.1.0.99"}]);
    cloud.update("subnet", &first, json!({"gateway_ip": "10.1.0.254", "allocation_pools": pools}));
    assert_eq!(routes(), json!([{"destination": "10.2.0.0/24", "nexthop": "10.1.0.254"}]));
    cloud.delete("subnet", &second);
    assert_eq!(routes(), json!([]));
}

#[test]
fn each_physical_segment_is_a_localnet_port_and_holds_its_id() {
    let cloud = Cloud::configured(PHYSNETS);
    let vlan = |name| json!({"provider:network_type": "vlan", "provider:physical_network": name, "provider:segmentation_id": 9});
    let segments = json!([vlan("rack1"), vlan("rack2")]);
    let network = cloud.create("network", json!({"segments": segments, "qinq": true}));
    assert_eq!((&network["segments"], network.get("provider:network_type")), (&segments, None));
    cloud.try_create("network", vlan("rack2")).refused(409, "VlanIdInUse");
    let rows = cloud.northbound().rows("Logical_Switch_Port");
    assert!(rows.len() == 2 && rows.iter().all(|row| row["options"]["ethtype"] == "802.1ad"));
    assert_eq!(
        cloud.northbound().row("Logical_Switch", id(&network))["other_config"]["vlan-passthru"],
        "true"
    );

    cloud.delete("segment", &cloud.list("segment", "physical_network=rack2")[0]);
    assert_has(&cloud.show("network", &network), vlan("rack1"));
    assert_eq!(cloud.northbound().rows("Logical_Switch_Port").len(), 1);
    let tunnel = json!({"network_id": id(&network), "network_type": "geneve"});
    assert!(cloud.try_create("segment", tunnel).refused(400, "InvalidInput").contains("MTU"));
    cloud.create("network", vlan("rack2"));
}

#[test]
fn nova_learns_each_segments_hosts_and_addresses_even_after_an_outage() {
    let scheduler = Scheduler::start();
    let mut cloud = Cloud::configured(&(scheduler.options() + PHYSNETS));
    let (network, [(first, subnet), (second, _)]) = routed(&cloud);
    let await_view = |segment, view: Value| {
        eventually(&format!("Nova sees {view}"), || scheduler.view(segment) == view)
    };
    await_view(&second, json!([["host2"], 254, 1]));

    // A server's port is for Nova to count.
    let ports = [
        cloud.server_port(&network, "host1"),
        cloud.port(&network, json!({"binding:host_id": "host1"})),
    ];
    cloud.add_chassis("chassis3", "host3", "other_config:ovn-bridge-mappings=\"rack1:br\"");
    await_view(&first, json!([["host1", "host3"], 254, 2]));

    scheduler.books.lock().unwrap().is_down = true;
    ports.iter().for_each(|port| cloud.delete("port", port));
    cloud.delete("subnet", &subnet);
    eventually("it has tried", || scheduler.books.lock().unwrap().refusals > 1);
    cloud.kill_server();
    scheduler.books.lock().unwrap().is_down = false;
    cloud.start_server();
    eventually("only the second is left", || {
        let books = scheduler.books.lock().unwrap();
        books.aggregates.len() == 1 && books.providers.keys().eq([id(&second)])
    });
}

#[test]
fn the_aggregates_of_another_store_or_of_neutron_are_left_alone() {
    let scheduler = Scheduler::start();
    let mut live = Cloud::configured(&(scheduler.options() + PHYSNETS));
    let (_, [(first, _), (second, _)]) = routed(&live);
    let is_whole =
        || [&first, &second].map(|it| scheduler.view(it)[0][0].clone()) == ["host1", "host2"];
    eventually("Nova knows both segments", is_whole);
    live.stop_server();
    // Neutron's have no mark at all.
    scheduler.books.lock().unwrap().aggregates.values_mut().next().unwrap()["metadata"] = json!({});

    let mut trial = Cloud::configured(&scheduler.options());
    for segment in [&first, &second] {
        trial.server().await_log(&format!("{} that this store did not make", id(segment)));
    }
    assert!(is_whole());
}
