use serde_json::json;

use crate::support::*;

#[test]
fn an_interface_holds_the_gateway_address_until_it_is_removed() {
    let cloud = Cloud::start();
    let (network, subnet) = cloud.network("10.0.0.0/24");
    let router = cloud.router(None, &[]);
    let added = cloud.interface("add", &router, json!({"subnet_id": id(&subnet)})).expect(200);
    let port = json!({"id": added["port_id"]});
    cloud.await_status(&port, "ACTIVE");
    assert_eq!(addresses(&cloud.show("port", &port)), json!(["10.0.0.1"]));

    cloud.try_delete("port", &port).refused(409, "ServicePortInUse");
    cloud.try_update("port", &port, json!({"device_id": ""})).refused(409, "ServicePortInUse");
    cloud.try_update("port", &port, json!({"fixed_ips": []})).refused(400, "BadRequest");
    cloud.try_update("subnet", &subnet, json!({"gateway_ip": null})).refused(409, "GatewayIpInUse");
    cloud.try_delete("subnet", &subnet).refused(409, "SubnetInUse");
    cloud.try_delete("network", &network).refused(409, "NetworkInUse");
    cloud.try_delete("router", &router).refused(409, "RouterInUse");
    for other in [&subnet, &cloud.network("10.0.0.0/16").1] {
        cloud.interface("add", &router, json!({"subnet_id": id(other)})).refused(400, "BadRequest");
    }

    assert_eq!(
        cloud.interface("remove", &router, json!({"subnet_id": id(&subnet)})).expect(200),
        added
    );
    cloud
        .interface("remove", &router, json!({"port_id": id(&port)}))
        .refused(404, "RouterInterfaceNotFound");
    cloud.delete("router", &router);
    assert!(cloud.northbound().rows("Logical_Router_Port").is_empty());
}

#[test]
fn a_port_becomes_an_interface_that_ovn_does_not_filter() {
    let cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/24");
    let (router, port) = (cloud.router(None, &[]), cloud.port(&network, json!({})));
    let taken = cloud.server_port(&network, HOST);
    cloud.interface("add", &router, json!({"port_id": id(&taken)})).refused(409, "PortInUse");
    cloud.interface("add", &router, json!({"port_id": id(&port)})).expect(200);
    assert_has(
        &cloud.show("port", &port),
        json!({"device_owner": "network:router_interface", "security_groups": port["security_groups"]}),
    );
    assert_has(
        &cloud.switch_port(&port),
        json!({"type": "router", "port_security": [], "dhcpv4_options": []}),
    );
}

#[test]
fn a_networks_ipv6_subnets_share_one_interface_that_advertises_its_mtu() {
    let cloud = Cloud::start();
    let network = cloud.create("network", json!({}));
    let modes = json!({"ipv6_ra_mode": "slaac", "ipv6_address_mode": "slaac"});
    let [a, b] = ["fd00::/64", "fd01::/64"].map(|cidr| cloud.subnet(&network, cidr, modes.clone()));
    let router = cloud.router(None, &[&a, &b]);
    cloud.update("network", &network, json!({"mtu": 1300}));
    let row = &cloud.northbound().rows("Logical_Router_Port")[0];
    assert_has(row, json!({"networks": ["fd00::/64", "fd01::/64"]}));
    assert_has(&row["ipv6_ra_configs"], json!({"address_mode": "slaac", "mtu": "1300"}));
    cloud.interface("remove", &router, json!({"subnet_id": id(&a)})).expect(200);
    assert_eq!(addresses(&cloud.list("port", "")[0]), json!(["fd01::"]));
}

#[test]
fn a_route_needs_a_next_hop_that_the_router_can_reach() {
    let cloud = Cloud::start();
    let (_, subnet) = cloud.network("10.0.0.0/24");
    let router = cloud.router(None, &[&subnet]);
    let routes = |to: &str, via: &str| json!({"routes": [{"destination": to, "nexthop": via}]});
    for (to, via) in [
        ("8.0.0.0/8", "10.9.0.5"),
        ("8.0.0.0/8", "10.0.0.1"),
        ("8.0.0.1/8", "10.0.0.5"),
        ("::/0", "10.0.0.5"),
    ] {
        cloud.try_update("router", &router, routes(to, via)).refused(400, "InvalidRoutes");
    }
    let edit = |verb: &str, to| {
        let reply = cloud.put(
            &format!("routers/{}/{verb}_extraroutes", id(&router)),
            json!({"router": routes(to, "10.0.0.5")}),
        );
        each(&reply.expect(200)["router"]["routes"], "destination")
    };
    edit("add", "8.0.0.0/8");
    assert_eq!(edit("add", "7.0.0.0/8"), json!(["7.0.0.0/8", "8.0.0.0/8"]));
    assert_eq!(edit("remove", "8.0.0.0/8"), json!(["7.0.0.0/8"]));
    assert_eq!(
        each(&json!(cloud.northbound().rows("Logical_Router_Static_Route")), "ip_prefix"),
        json!(["7.0.0.0/8"])
    );
    cloud
        .interface("remove", &router, json!({"subnet_id": id(&subnet)}))
        .refused(409, "RouterInterfaceInUseByRoute");
}

#[test]
fn a_gateway_takes_addresses_as_its_network_gains_them() {
    let cloud = Cloud::configured("[ovn]\novn_router_indirect_snat = false");
    let (inside, subnet) = cloud.network("10.0.0.0/24");
    let gateway = |network| json!({"external_gateway_info": {"network_id": id(network)}});
    cloud.try_create("router", gateway(&inside)).refused(400, "BadRequest");
    let outside = cloud.create("network", json!({"router:external": true}));
    let router = cloud.router(Some(&outside), &[&subnet]);
    cloud.subnet(&outside, "198.18.0.0/24", json!({}));
    let snat = &cloud.northbound().rows("NAT")[0];
    assert_has(
        snat,
        json!({"type": "snat", "external_ip": "198.18.0.2", "logical_ip": "10.0.0.0/24"}),
    );
    cloud
        .try_update("network", &outside, json!({"router:external": false}))
        .refused(409, "ExternalNetworkInUse");

    cloud.update(
        "router",
        &router,
        json!({"external_gateway_info": {"network_id": id(&outside), "enable_snat": false}}),
    );
    assert!(cloud.northbound().rows("NAT").is_empty());
    assert_eq!(
        cloud.update("router", &router, json!({"external_gateway_info": {}}))["external_gateway_info"],
        json!(null)
    );
    cloud.delete("network", &outside);
}
