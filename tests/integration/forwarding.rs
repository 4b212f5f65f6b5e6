//! Port forwardings.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn forwardings_are_a_balancer_on_the_router_and_end_with_their_port() {
    let cloud = Cloud::start();
    let (outside, (network, subnet)) = (cloud.external_network(), cloud.network("10.0.0.0/24"));
    let router = cloud.router(Some(&outside), &[&subnet]);
    let (floating, port) =
        (cloud.floating_ip(&outside, &json!({})), cloud.port(&network, json!({})));
    let forward = |outer: &str, inner: &str| {
        cloud.try_forward(
            &floating,
            &port,
            json!({"external_port_range": outer, "internal_port_range": inner}),
        )
    };
    forward("80:81", "8080:8081").expect(201);
    forward("22:23", "22").expect(201);
    for (outer, inner) in
        [("81", "1"), ("1", "8081"), ("1:3", "1:2"), ("1000:20000", "1"), ("0", "1"), ("2:1", "1")]
    {
        forward(outer, inner).expect(400);
    }
    let balancer =
        cloud.northbound().row("Load_Balancer", &format!("pf-floatingip-{}-tcp", id(&floating)));
    let vips = json!({
        "203.0.113.11:22": "10.0.0.2:22", "203.0.113.11:23": "10.0.0.2:22",
        "203.0.113.11:80": "10.0.0.2:8080", "203.0.113.11:81": "10.0.0.2:8081",
    });
    assert_eq!(balancer["vips"], vips);
    for (table, parent) in [("Logical_Router", &router), ("Logical_Switch", &network)] {
        assert_eq!(cloud.northbound().row(table, id(parent))["load_balancer"], balancer["_uuid"]);
    }
    assert_has(
        &cloud.show("floatingip", &floating),
        json!({"router_id": id(&router), "status": "ACTIVE"}),
    );

    cloud.try_delete("floatingip", &floating).refused(409, "FipInUseByPortForwarding");
    cloud
        .try_update("floatingip", &floating, json!({"port_id": id(&port)}))
        .refused(409, "FipInUseByPortForwarding");
    cloud
        .interface("remove", &router, json!({"subnet_id": id(&subnet)}))
        .refused(409, "RouterInterfaceInUseByFloatingIP");
    cloud
        .try_update("router", &router, json!({"external_gateway_info": null}))
        .refused(409, "RouterExternalGatewayInUseByFloatingIp");
    cloud.delete("port", &port);
    assert_has(
        &cloud.show("floatingip", &floating),
        json!({"router_id": null, "port_forwardings": []}),
    );
    assert_eq!(cloud.northbound().rows("Load_Balancer"), [] as [Value; 0]);
}

#[test]
fn the_balancer_is_on_another_projects_switch_only_where_its_router_is_the_gateway() {
    let cloud = Cloud::start();
    let (outside, router) = (cloud.external_network(), cloud.router(None, &[]));
    cloud.update("router", &router, json!({"external_gateway_info": {"network_id": id(&outside)}}));
    let [served, visited] = ["10.0.0.0/24", "10.1.0.0/24"].map(|cidr| {
        let network = cloud.create("network", json!({"project_id": "other"}));
        (cloud.subnet(&network, cidr, json!({"project_id": "other"})), network)
    });
    cloud.interface("add", &router, json!({"subnet_id": id(&served.0)})).expect(200);
    cloud
        .interface("add", &router, json!({"port_id": id(&cloud.port(&visited.1, json!({})))}))
        .expect(200);
    let (floating, port) =
        (cloud.floating_ip(&outside, &json!(null)), cloud.port(&served.1, json!({})));
    cloud
        .try_forward(&floating, &port, json!({"external_port": 80, "internal_port": 80}))
        .expect(201);
    let has_it = |network| {
        cloud.northbound().row("Logical_Switch", id(network))["load_balancer"].is_string()
    };
    assert_eq!([has_it(&served.1), has_it(&visited.1)], [true, false]);
}
