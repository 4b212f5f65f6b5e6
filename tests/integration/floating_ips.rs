use serde_json::{Value, json};

use crate::support::*;

/// A cloud with an external network, and a router from there to a network.
fn routed(options: &str) -> (Cloud, Value, Value, Value) {
    let cloud = Cloud::configured(options);
    let (outside, (network, subnet)) = (cloud.external_network(), cloud.network("10.0.0.0/24"));
    let router = cloud.router(Some(&outside), &[&subnet]);
    (cloud, outside, router, network)
}

#[test]
fn a_floating_ip_moves_between_ports_and_nova_hears_of_both() {
    let (cloud, outside, router, network) = routed("");
    let [first, second] = [(); 2].map(|()| cloud.server_port(&network, HOST));
    let floating = cloud.floating_ip(&outside, &first);
    assert_has(
        &floating,
        json!({"status": "ACTIVE", "router_id": id(&router), "fixed_ip_address": "10.0.0.2"}),
    );
    assert_eq!(floating["port_details"]["device_id"], first["device_id"]);
    assert_eq!(
        cloud.list("floatingip", &format!("fixed_ip_address=10.0.0.2&port_id={}", id(&first))),
        json!([floating])
    );

    cloud.update("floatingip", &floating, json!({"description": "kept"}));
    cloud.update("floatingip", &floating, json!({"port_id": id(&second)}));
    assert_eq!(cloud.northbound().row("NAT", id(&floating))["logical_ip"], "10.0.0.3");
    cloud.nova.expect(&first, &["changed", "changed"]);

    cloud.delete("port", &second);
    cloud.nova.expect(&second, &["changed", "vif-deleted"]);
    assert_has(
        &cloud.show("floatingip", &floating),
        json!({"status": "DOWN", "port_id": null, "router_id": null}),
    );
    assert_eq!(cloud.northbound().find("NAT", id(&floating)), None);
}

#[test]
fn a_floating_ip_keeps_what_it_needs() {
    let (cloud, outside, router, network) = routed("");
    let port = cloud.port(&network, json!({}));
    let floating = cloud.floating_ip(&outside, &port);
    let holder = cloud.list("port", &format!("device_id={}", id(&floating)))[0].take();
    assert_has(&holder, json!({"status": "N/A", "device_owner": "network:floatingip"}));
    cloud.try_delete("port", &holder).refused(409, "ServicePortInUse");
    cloud
        .try_update("router", &router, json!({"external_gateway_info": null}))
        .refused(409, "RouterExternalGatewayInUseByFloatingIp");
    let subnet = json!({"subnet_id": port["fixed_ips"][0]["subnet_id"]});
    cloud
        .interface("remove", &router, subnet.clone())
        .refused(409, "RouterInterfaceInUseByFloatingIP");

    // Its address's next owner must not inherit its traffic.
    cloud.update("port", &port, json!({"fixed_ips": [{"ip_address": "10.0.0.77"}]}));
    assert_eq!(cloud.show("floatingip", &floating)["port_id"], json!(null));
    cloud.interface("remove", &router, subnet).expect(200);
    cloud.delete("router", &router);
    cloud.delete("network", &outside);
    cloud.try_show("floatingip", &floating).refused(404, "FloatingIPNotFound");
}

#[test]
fn a_floating_ip_that_could_not_work_is_refused() {
    let (cloud, outside, _, network) = routed("");
    let two = json!({"fixed_ips": [{"ip_address": "10.0.0.8"}, {"ip_address": "10.0.0.9"}]});
    let (port, unrouted) =
        (cloud.port(&network, two), cloud.port(&cloud.network("10.1.0.0/24").0, json!({})));
    let to_nine = json!({"port_id": id(&port), "fixed_ip_address": "10.0.0.9"});
    let create = |extra| {
        cloud.try_create("floatingip", merge(json!({"floating_network_id": id(&outside)}), extra))
    };
    create(to_nine.clone()).expect(201);
    for (extra, status, kind) in [
        (to_nine, 409, "FloatingIPPortAlreadyAssociated"),
        (json!({"port_id": id(&port)}), 400, "BadRequest"),
        (json!({"port_id": id(&unrouted)}), 404, "ExternalGatewayForFloatingIPNotFound"),
        (json!({"floating_network_id": id(&network)}), 400, "BadRequest"),
        (json!({"floating_ip_address": "203.0.113.1"}), 400, "BadRequest"),
        (json!({"floating_ip_address": "2001:db8:ffff::9"}), 400, "BadRequest"),
        (json!({"floating_ip_address": "203.0.113.11"}), 409, "IpAddressAlreadyAllocated"),
    ] {
        create(extra).refused(status, kind);
    }
    assert_eq!(items(&cloud.list("port", "device_owner=network:floatingip")).len(), 1);
}

#[test]
fn a_distributed_one_keeps_its_own_mac_while_its_port_has_a_host_to_be_on() {
    let cloud = Cloud::configured("[ovn]\nenable_distributed_floating_ip = true");
    let (outside, (network, subnet)) = (cloud.external_network(), cloud.network("10.0.0.0/24"));
    cloud.router(Some(&outside), &[&subnet]);
    let (stopped, vip, nested) = (
        cloud.server_port(&network, HOST),
        cloud.port(&network, json!({})),
        cloud.port(&network, json!({})),
    );
    cloud.interface("add", &cloud.router(None, &[]), json!({"port_id": id(&nested)})).expect(200);
    let floating = [&stopped, &vip, &nested].map(|port| cloud.floating_ip(&outside, port));
    let distributed = || {
        floating
            .each_ref()
            .map(|it| cloud.northbound().row("NAT", id(it))["external_mac"].is_string())
    };
    assert_eq!(distributed(), [true, false, false]);
    cloud.update(
        "port",
        &stopped,
        json!({"allowed_address_pairs": [{"ip_address": addresses(&vip)[0]}]}),
    );
    assert_eq!(distributed(), [true, true, false]);
}
