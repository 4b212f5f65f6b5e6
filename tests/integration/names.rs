//! The internal DNS, and the way to the metadata service.

use serde_json::json;

use crate::support::*;

const METADATA: &str = "[ovn]\novn_metadata_enabled = true";

#[test]
fn a_servers_name_is_in_dns_while_it_has_the_port() {
    let cloud = Cloud::configured("[DEFAULT]\ndns_domain = example.test.");
    let network = cloud.create("network", json!({"dns_domain": "Blue.test."}));
    cloud.subnet(&network, "10.0.0.0/24", json!({}));
    let port = cloud.server_port(&network, HOST);
    assert_eq!(port["dns_assignment"][0]["fqdn"], "host-10-0-0-2.example.test.");
    for bad in ["a_b", "-a", "a..b", "a.1", "web.other.", "a\" b"] {
        cloud.try_update("port", &port, json!({"dns_name": bad})).refused(400, "HTTPBadRequest");
    }
    for (name, hostname) in [("Web", "web"), ("web.example.test.", "web.example.test.")] {
        let assigned =
            cloud.update("port", &port, json!({"dns_name": name}))["dns_assignment"].take();
        assert_eq!(
            assigned,
            json!([{"ip_address": "10.0.0.2", "hostname": hostname, "fqdn": "web.example.test."}])
        );
        let records = json!({
            "web": "10.0.0.2", "web.example.test": "10.0.0.2", "web.blue.test": "10.0.0.2",
            "2.0.0.10.in-addr.arpa": "web.example.test",
        });
        assert_eq!(cloud.northbound().rows("DNS")[0]["records"], records);
    }
    cloud.update("port", &port, json!({"dns_name": "", "device_id": ""}));
    assert!(cloud.northbound().rows("DNS").is_empty());
}

#[test]
fn the_metadata_port_follows_the_subnets_that_have_dhcp() {
    let cloud = Cloud::configured(METADATA);
    let (network, subnet) = cloud.network("10.0.0.0/24");
    let port = cloud.list("port", "device_owner=network:distributed")[0].take();
    assert_has(
        &port,
        json!({"device_id": format!("ovnmeta-{}", id(&network)), "status": "DOWN", "security_groups": []}),
    );
    assert_eq!(
        (addresses(&port), cloud.switch_port(&port)["type"].take()),
        (json!(["10.0.0.2"]), json!("localport"))
    );
    let routes =
        &cloud.northbound().row("DHCP_Options", id(&subnet))["options"]["classless_static_route"];
    assert_eq!(text(routes).replace(' ', ""), "{192.0.2.254/32,10.0.0.2,0.0.0.0/0,10.0.0.1}");
    cloud
        .try_port(&network, json!({"allowed_address_pairs": [{"ip_address": "10.0.0.2"}]}))
        .refused(400, "InvalidInput");

    cloud.update("subnet", &subnet, json!({"enable_dhcp": false}));
    assert_eq!(addresses(&cloud.show("port", &port)), json!([]));
    cloud.delete("network", &network);
    assert_eq!(cloud.list("port", ""), json!([]));
}

#[test]
fn turning_metadata_on_serves_the_networks_that_exist() {
    let mut cloud = Cloud::start();
    cloud.network("10.0.0.0/24");
    assert_eq!(cloud.list("port", ""), json!([]));
    cloud.configure(METADATA);
    cloud.restart_server();
    assert_eq!(addresses(&cloud.list("port", "")[0]), json!(["10.0.0.2"]));
}
