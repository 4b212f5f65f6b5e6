use serde_json::json;

use crate::support::*;

#[test]
fn the_gateway_and_the_pool_have_neutrons_defaults() {
    let cloud = Cloud::start();
    let network = cloud.create("network", json!({}));
    for (cidr, extra, gateway, start, end) in [
        ("10.0.0.7/24", json!({}), json!("10.0.0.1"), "10.0.0.2", "10.0.0.254"),
        ("10.0.1.0/24", json!({"gateway_ip": null}), json!(null), "10.0.1.1", "10.0.1.254"),
        (
            "10.0.2.0/24",
            json!({"gateway_ip": "10.0.2.254"}),
            json!("10.0.2.254"),
            "10.0.2.1",
            "10.0.2.253",
        ),
        ("FD00:0::/64", json!({}), json!("fd00::"), "fd00::1", "fd00::ffff:ffff:ffff:ffff"),
    ] {
        let pools = json!([{"start": start, "end": end}]);
        assert_has(
            &cloud.subnet(&network, cidr, extra),
            json!({"gateway_ip": gateway, "allocation_pools": pools}),
        );
    }
    assert_eq!(cloud.show("network", &network)["subnets"].as_array().unwrap().len(), 4);
}

#[test]
fn a_subnet_that_makes_no_sense_is_refused() {
    let cloud = Cloud::start();
    let (network, subnet) = cloud.network("10.0.0.0/24");
    let pools = |ranges: &[(u8, u8)]| {
        let pool = |(a, b): &(u8, u8)| json!({"start": format!("10.1.0.{a}"), "end": format!("10.1.0.{b}")});
        json!({"allocation_pools": Vec::from_iter(ranges.iter().map(pool))})
    };
    for (cidr, extra, status, kind) in [
        ("10.0.0.128/25", json!({}), 400, "InvalidInput"),
        ("10.0.0.0/8", json!({}), 400, "InvalidInput"),
        ("10.1.0.0/33", json!({}), 400, "HTTPBadRequest"),
        ("10.1.0.0/31", json!({}), 400, "InvalidInput"),
        ("10.1.0.0/24", json!({"ip_version": 6}), 400, "InvalidInput"),
        ("10.1.0.0/24", json!({"network_id": NOBODY}), 404, "NetworkNotFound"),
        ("10.1.0.0/24", json!({"gateway_ip": "10.1.0.255"}), 400, "InvalidInput"),
        ("10.1.0.0/24", json!({"dns_nameservers": ["fd00::1"]}), 400, "InvalidInput"),
        ("10.1.0.0/24", json!({"ipv6_ra_mode": "slaac"}), 400, "InvalidInput"),
        ("10.1.0.0/24", pools(&[(9, 5)]), 400, "InvalidAllocationPool"),
        ("10.1.0.0/24", pools(&[(5, 255)]), 400, "OutOfBoundsAllocationPool"),
        ("10.1.0.0/24", pools(&[(1, 5)]), 409, "GatewayConflictWithAllocationPools"),
        ("10.1.0.0/24", pools(&[(7, 9), (5, 7)]), 409, "OverlappingAllocationPools"),
        ("fd00::/80", json!({"ipv6_address_mode": "slaac"}), 400, "InvalidInput"),
    ] {
        cloud.try_subnet(&network, cidr, extra).refused(status, kind);
    }
    cloud
        .try_update("subnet", &subnet, json!({"cidr": "10.9.0.0/24"}))
        .refused(400, "HTTPBadRequest");
    assert_eq!(cloud.list("subnet", ""), json!([subnet]));
}

#[test]
fn an_automatic_subnet_comes_and_goes_under_its_ports() {
    let cloud = Cloud::start();
    let (network, v4) = cloud.network("10.0.0.0/24");
    let port = cloud.port(&network, json!({"mac_address": "fa:16:3e:8f:87:9f"}));
    let slaac = cloud.subnet(&network, "fd00:a::/64", json!({"ipv6_address_mode": "slaac"}));
    assert_eq!(
        addresses(&cloud.show("port", &port)),
        json!(["10.0.0.2", "fd00:a::f816:3eff:fe8f:879f"])
    );
    cloud.delete("subnet", &slaac);
    assert_eq!(cloud.switch_port(&port)["addresses"], "fa:16:3e:8f:87:9f 10.0.0.2");
    cloud.try_delete("subnet", &v4).refused(409, "SubnetInUse");
}

#[test]
fn no_address_outlives_a_subnet_that_is_deleted_as_it_is_taken() {
    let cloud = Cloud::start();
    for _ in 0..10 {
        let (network, subnet) = cloud.network("10.0.0.0/24");
        let (port, deletion) = std::thread::scope(|threads| {
            let client = Client::clone(&cloud);
            let (network, subnet) = (&network, &subnet);
            let port = threads.spawn(move || client.port(network, json!({})));
            let deletion = cloud.try_delete("subnet", subnet).status;
            (port.join().unwrap(), deletion)
        });
        let expected = if deletion == 204 { json!([]) } else { json!(["10.0.0.2"]) };
        assert_eq!(addresses(&cloud.show("port", &port)), expected, "the deletion gave {deletion}");
    }
}
