//! The keys that ovn-bgp-agent reads, and that OVN itself does not need.

use serde_json::json;

use crate::support::*;

#[test]
fn it_finds_address_scopes_the_kind_of_floating_ips_and_a_virtual_ports_host() {
    let options = "[ovn]\nenable_distributed_floating_ip = true\n";
    let Some(mut lab) = Lab::start(&["hv1", "hv2"], options) else { return };
    let global = lab.northbound().rows("NB_Global").remove(0);
    assert_eq!(global["external_ids"]["neutron:fip-distributed"], "True");

    let pool = lab.create("subnetpool", json!({"name": "routed", "prefixes": ["10.0.0.0/16"]}));
    let network = lab.create("network", json!({}));
    lab.subnet(&network, "10.0.0.0/24", json!({"subnetpool_id": id(&pool)}));
    let shared = lab.port(&network, json!({"fixed_ips": [{"ip_address": "10.0.0.99"}]}));
    let scope = lab.create("address_scope", json!({"ip_version": 4}));
    lab.update("subnetpool", &pool, json!({"address_scope_id": id(&scope)}));
    let key = |lab: &Lab, name: &str| lab.switch_port(&shared)["external_ids"][name].take();
    assert_eq!(key(&lab, "neutron:subnet_pool_addr_scope4"), scope["id"]);

    for host in ["hv1", "hv2"] {
        let pairs = json!([{"ip_address": "10.0.0.99"}]);
        let port =
            lab.port(&network, json!({"binding:host_id": host, "allowed_address_pairs": pairs}));
        let guest = format!("on-{host}");
        lab.boot(&guest, &port);
        lab.run(&format!("exec {guest} ip address add 10.0.0.99/32 dev eth0"));
        // A guest claims the address by announcing it with ARP.
        let mac = text(&port["mac_address"]).replace(':', "");
        let frame =
            format!("ffffffffffff{mac}08060001080006040001{mac}0a0000630000000000000a000063");
        let announce = format!(
            "import socket; socket.socket(socket.AF_PACKET, socket.SOCK_RAW).sendto(bytes.fromhex('{frame}'), ('eth0', 0))"
        );
        eventually(&format!("the port is on {host}"), || {
            lab.python(&guest, &announce);
            key(&lab, "neutron:host_id") == host
        });
    }
    assert!(!lab.server().log().contains("Neutron"));
}
