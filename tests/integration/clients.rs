//! What stock clients send, and Neutron accepts. `make conformance` asks the real Neutron the same.

use serde_json::{Value, json};

use crate::support::*;

const ID: &str = "provider:segmentation_id";

fn segment(kind: &str, physical_network: &str, id: Value) -> Value {
    json!({"provider:network_type": kind, "provider:physical_network": physical_network, ID: id})
}

#[test]
fn a_zero_value_means_unset() {
    let cloud = Cloud::start();
    for (kind, physical_network, given) in [
        ("flat", "physnet1", Value::Null),
        ("vlan", "physnet1", json!(1000)),
        ("local", "", Value::Null),
    ] {
        let network = cloud
            .create("network", json!({"segments": [segment(kind, physical_network, json!(0))]}));
        assert_eq!(network[ID], given, "{kind}");
        assert_eq!(
            cloud.update("network", &network, segment(kind, physical_network, json!(0))),
            network
        );
    }
    assert_eq!(cloud.create("network", segment("flat", "physnet2", json!(0)))[ID], Value::Null);
    cloud.try_create("network", segment("vlan", "physnet1", json!(0))).refused(400, "InvalidInput");

    let network = cloud.create("network", json!({"segments": "", "mtu": false, "project_id": ""}));
    let unset = json!({"allocation_pools": null, "dns_nameservers": "", "service_types": {}});
    let pool = json!([{"start": "10.0.0.2", "end": "10.0.0.254"}]);
    let subnet = cloud.subnet(&network, "10.0.0.0/24", unset);
    assert_has(
        &subnet,
        json!({"allocation_pools": pool, "dns_nameservers": [], "service_types": []}),
    );
    assert_eq!(cloud.port(&network, json!({"binding:host_id": false}))["binding:host_id"], "");
    assert_eq!(
        cloud.create("router", json!({"external_gateway_info": ""}))["external_gateway_info"],
        Value::Null
    );
    let group = cloud.create("security_group", json!({}));
    assert_eq!(
        cloud.rule(&group, json!({"remote_ip_prefix": {}}))["remote_ip_prefix"],
        Value::Null
    );
    let flavor = json!({"service_type": "L3_ROUTER_NAT", "description": null, "enabled": null});
    assert_has(&cloud.create("flavor", flavor), json!({"description": "", "enabled": true}));
}

#[test]
fn what_was_written_reads_back_as_written() {
    let mut cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/24");
    let spelt = json!({
        "dns_nameservers": ["2001:DB8:0::0053"],
        "host_routes": [{"destination": "2001:DB8:1:0::/64", "nexthop": "fd00::9"}],
    });
    let subnet = cloud.subnet(&network, "fd00::/64", spelt.clone());
    let pairs = json!([{"ip_address": "2001:DB8::0A", "mac_address": "FA:16:3E:00:00:07"}]);
    let port = cloud
        .port(&network, json!({"allowed_address_pairs": pairs, "mac_address": "fa16.3e00.0008"}));
    assert!(
        cloud.switch_port(&port)["port_security"]
            .to_string()
            .contains("fa:16:3e:00:00:07 2001:db8::a")
    );
    cloud.restart_server();
    assert_has(&cloud.show("subnet", &subnet), spelt);
    let usual = json!({"dns_nameservers": ["2001:db8::53"]});
    assert_has(&cloud.update("subnet", &subnet, usual.clone()), usual);

    // A router takes the port. Its filters stay in the API, and leave OVN.
    cloud.interface("add", &cloud.router(None, &[]), json!({"port_id": id(&port)})).expect(200);
    let kept = json!({
        "security_groups": port["security_groups"], "port_security_enabled": true,
        "allowed_address_pairs": pairs, "mac_address": "fa:16:3e:00:00:08",
    });
    assert_has(&cloud.show("port", &port), kept);
    assert_eq!(cloud.switch_port(&port)["port_security"], json!([]));
    assert_eq!(each(&cloud.northbound().rows("Port_Group").into(), "ports"), json!([[], []]));
}

#[test]
fn extensions_have_the_names_that_clients_look_for() {
    let cloud = Cloud::start();
    for (alias, name) in [
        ("availability_zone", "Availability Zone"),
        ("provider", "Provider Network"),
        ("binding", "Port Binding"),
    ] {
        assert_eq!(
            cloud.get(&format!("extensions/{alias}")).expect(200)["extension"]["name"],
            name
        );
    }
}

#[test]
fn paths_and_filters_are_read_as_neutron_reads_them() {
    let cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/24");
    let port = cloud.port(&network, json!({"device_owner": "compute:nova"}));
    for path in [
        "//v2.0/networks",
        "/v2.0//networks//",
        "networks?status=active&provider:network_type=GENEVE",
    ] {
        assert_eq!(
            each(&cloud.get(path).expect(200)["networks"], "id"),
            json!([id(&network)]),
            "{path}"
        );
    }
    assert_eq!(cloud.list("port", "status=down"), json!([port]));
    assert_eq!(
        cloud.get("quotas/project").expect(200)["project"]["project_id"],
        port["project_id"]
    );
    let bindings = cloud.get(&format!("ports/{}/bindings?status=active", id(&port))).expect(200);
    assert_has(
        &bindings["bindings"][0],
        json!({"host": "", "vif_type": "unbound", "status": "ACTIVE"}),
    );
}

#[test]
fn an_action_ignores_keys_that_it_does_not_know_and_takes_a_real_sites_routes() {
    let cloud = Cloud::configured("[quotas]\nquota_router_route = -1");
    let (_, subnet) = cloud.network("10.0.0.0/24");
    let router = cloud.router(None, &[]);
    cloud
        .interface("add", &router, json!({"subnet_id": id(&subnet), "tenant_id": "any"}))
        .expect(200);
    let route = |n: u32| json!({"destination": format!("10.{}.{}.0/24", 1 + n / 256, n % 256), "nexthop": "10.0.0.9"});
    cloud.update("router", &router, json!({"routes": Vec::from_iter((0..2000).map(route))}));
    let more =
        json!({"router": {"id": id(&router), "routes": [merge(route(2000), json!({"extra": 1}))]}});
    cloud.act("router", &router, "add_extraroutes", more).expect(200);
    eventually("OVN has them all", || {
        cloud.northbound().rows("Logical_Router_Static_Route").len() == 2001
    });
}

#[test]
fn unchanged_segments_may_be_sent_back_and_changed_ones_are_refused() {
    let cloud = Cloud::start();
    let vlan = |id: u32| segment("vlan", "physnet1", json!(id));
    let network = cloud
        .create("network", json!({"segments": [vlan(7), {"provider:network_type": "geneve"}]}));
    assert_eq!(
        cloud.update("network", &network, json!({"segments": network["segments"]})),
        network
    );
    let changed = json!({"segments": [vlan(8), network["segments"][1]]});
    cloud.try_update("network", &network, changed).refused(400, "InvalidInput");
}

#[test]
fn a_local_network_carries_ports_and_prefix_delegation_is_refused_by_name() {
    let cloud = Cloud::start();
    let local = || cloud.create("network", json!({"provider:network_type": "local"}));
    assert_has(&local(), json!({"provider:network_type": "local", ID: null, "mtu": 1500}));
    let network = local();
    assert_eq!(cloud.live_port(&network, json!({}))["binding:vif_type"], "ovs");
    cloud.try_create("network", segment("local", "", json!(5))).refused(400, "InvalidInput");
    let delegated =
        json!({"network_id": id(&network), "ip_version": 6, "subnetpool_id": "prefix_delegation"});
    assert!(
        cloud
            .try_create("subnet", delegated)
            .refused(400, "HTTPBadRequest")
            .contains("prefix delegation")
    );
}

#[test]
fn a_member_may_do_what_neutron_lets_one() {
    let cloud = Cloud::configured("[DEFAULT]\nauth_strategy = builtin");
    let [(admin, _), (ann, _), (bob, blue)] =
        [("root", "ops", "admin"), ("ann", "red", "member"), ("bob", "blue", "member")]
            .map(|(name, project, role)| cloud.account(name, project, role));
    let (network, subnet) = ann.network("10.0.0.0/24");
    ann.update(
        "subnet",
        &subnet,
        json!({"service_types": ["network:router_interface"], "segment_id": null}),
    );
    let segment = admin.list("segment", "")[0].take();
    ann.try_update("subnet", &subnet, json!({"segment_id": id(&segment)}))
        .refused(403, "PolicyNotAuthorized");

    let router = ann.router(Some(&admin.external_network()), &[]);
    let shown = json!({"router": {"external_gateways": [router["external_gateway_info"]]}});
    let reply = ann.act("router", &router, "remove_external_gateways", shown).expect(200);
    assert_eq!(reply["router"]["external_gateways"], json!([]));

    // Sharing raises the revision. Only a project that is named may be the subnet's gateway.
    let revision = || ann.show("network", &network)["revision_number"].as_u64().unwrap();
    let share = |client: &Client, target: &str| {
        let grant = json!({"object_type": "network", "object_id": id(&network), "action": "access_as_shared", "target_tenant": target});
        client.create("rbac_policy", grant)
    };
    let (before, router) = (revision(), bob.router(None, &[]));
    let join = || bob.interface("add", &router, json!({"subnet_id": id(&subnet)}));
    let for_all = share(&admin, "*");
    join().refused(400, "BadRequest");
    share(&ann, &blue);
    join().expect(200);
    admin.delete("rbac_policy", &for_all);
    assert_eq!(revision(), before + 3);
}
