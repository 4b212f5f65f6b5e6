//! Real guests on real hosts.

use serde_json::json;

use crate::support::*;

#[test]
fn guests_on_two_hosts_lease_their_addresses_and_reach_each_other() {
    let Some(lab) = Lab::start(&["hv1", "hv2"], "") else { return };
    let network = lab.create("network", json!({}));
    let route = json!({"destination": "10.9.0.0/16", "nexthop": "10.0.0.9"});
    lab.subnet(
        &network,
        "10.0.0.0/24",
        json!({"dns_nameservers": ["192.0.2.53"], "host_routes": [route]}),
    );
    lab.subnet(&network, "fd00::/64", json!({"ipv6_address_mode": "dhcpv6-stateful"}));
    let guests = [("a", "hv1"), ("b", "hv2")]
        .map(|(guest, host)| (guest, host, lab.server_port(&network, host)));
    for (guest, _, port) in &guests {
        let (v4, v6) = (lab.boot(guest, port), lab.lease(guest, "-6"));
        assert_eq!(json!([v4["ip_address"], v6["ip6_address"]]), addresses(port));
        assert_eq!([&v4["interface_mtu"], &v4["domain_name_servers"]], ["1442", "192.0.2.53"]);
        assert!(lab.run(&format!("exec {guest} ip route")).contains("10.9.0.0/16 via 10.0.0.9"));
    }
    lab.await_ping("a", "10.0.0.3");
    lab.await_ping("b", "-M do -s 1414 10.0.0.2");

    for (guest, host, port) in &guests {
        lab.run(&format!("unplug {host} {guest}"));
        lab.await_status(port, "DOWN");
        lab.delete("port", port);
        lab.nova.expect(port, &["vif-plugged", "vif-unplugged", "vif-deleted"]);
    }
}

#[test]
fn provider_networks_reach_the_wire() {
    let Some(lab) = Lab::start(&["hv1"], "") else { return };
    lab.run("vlan 1000 10.50.0.1/24");
    for (kind, cidr, wire) in
        [("flat", "203.0.113.0/24", "203.0.113.1"), ("vlan", "10.50.0.0/24", "10.50.0.1")]
    {
        let network = lab.create(
            "network",
            json!({"provider:network_type": kind, "provider:physical_network": "physnet1"}),
        );
        lab.subnet(&network, cidr, json!({}));
        lab.boot(kind, &lab.server_port(&network, "hv1"));
        lab.await_ping(kind, wire);
    }
}
