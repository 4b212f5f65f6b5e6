//! What a port's row says of its addresses, its DHCP and its way into OVN, as Neutron's would.

use serde_json::{Value, json};

use crate::support::*;

fn dhcp_options(cloud: &Cloud, port: &Value, column: &str) -> Value {
    cloud.northbound().row("DHCP_Options", text(&cloud.switch_port(port)[column]))["options"].take()
}

#[test]
fn a_ports_own_routes_come_on_top_of_its_subnets() {
    let cloud = Cloud::configured("[ovn]\novn_metadata_enabled = true");
    let network = cloud.create("network", json!({}));
    let route = json!({"destination": "10.9.0.0/16", "nexthop": "10.0.0.9"});
    cloud.subnet(&network, "10.0.0.0/24", json!({"host_routes": [route]}));
    let of_subnet = "192.0.2.254/32,10.0.0.2, 10.9.0.0/16,10.0.0.9, 0.0.0.0/0,10.0.0.1";
    for (own, added) in [("10.8.0.0/16,10.0.0.8", ", 10.8.0.0/16,10.0.0.8"), ("", "")] {
        let option = json!({"opt_name": "classless-static-route", "opt_value": own});
        let port = cloud.port(&network, json!({"extra_dhcp_opts": [option]}));
        let options = dhcp_options(&cloud, &port, "dhcpv4_options");
        assert_eq!(options["classless_static_route"], format!("{{{of_subnet}{added}}}"));
    }
}

#[test]
fn dhcp_serves_the_ports_and_the_addresses_that_it_does_under_neutron() {
    let cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/24");
    cloud.subnet(&network, "fd00::/64", json!({"ipv6_ra_mode": "slaac"}));
    let two = json!([{"ip_address": "10.0.0.9"}, {"ip_address": "10.0.0.10"}]);
    let port = cloud.port(&network, json!({"fixed_ips": two}));
    assert!(text(&cloud.switch_port(&port)["addresses"]).contains(" 10.0.0.10 10.0.0.9 fd00:"));
    assert_eq!(dhcp_options(&cloud, &port, "dhcpv6_options").get("dhcpv6_stateless"), None);
    let device = cloud.port(&network, json!({"device_owner": "neutron:LOADBALANCERV2"}));
    assert_eq!(cloud.switch_port(&device)["dhcpv4_options"], json!([]));
}

#[test]
fn an_unfiltered_ports_addresses_are_unknown_unless_dhcp_needs_them() {
    let cloud = Cloud::start();
    let (network, subnet) = cloud.network("10.0.0.0/24");
    let open = cloud.port(&network, json!({"port_security_enabled": false}));
    let own = format!("{} 10.0.0.2", text(&open["mac_address"]));
    assert_eq!(cloud.switch_port(&open)["addresses"], json!([own, "unknown"]));
    let appliance = cloud.port(&network, json!({"device_owner": "network:appliance"}));
    assert_eq!(cloud.switch_port(&appliance)["addresses"], "unknown");
    cloud.update("subnet", &subnet, json!({"enable_dhcp": false}));
    assert_eq!(cloud.switch_port(&open)["addresses"], "unknown");
}

#[test]
fn a_profile_can_make_a_port_a_vteps() {
    let cloud = Cloud::start();
    let profile = json!({"vtep-physical-switch": "tor1", "vtep-logical-switch": "blue"});
    let port = cloud.port(&cloud.network("10.0.0.0/24").0, json!({"binding:profile": profile}));
    let row =
        json!({"type": "vtep", "addresses": "unknown", "port_security": [], "options": profile});
    assert_has(&cloud.switch_port(&port), row);
    assert_eq!(cloud.northbound().row("Port_Group", "neutron_pg_drop")["ports"], json!([]));
    cloud.update("port", &port, json!({"binding:profile": {}}));
    assert_has(&cloud.switch_port(&port), json!({"type": "", "options": {}}));
}

#[test]
fn a_profile_that_ovn_could_not_follow_is_refused() {
    let cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/24");
    let [parent, port] = [(); 2].map(|()| cloud.port(&network, json!({})));
    let set = |profile| cloud.try_update("port", &port, json!({"binding:profile": profile}));
    for (profile, cause) in [
        (json!({"parent_name": id(&parent)}), "both required"),
        (json!({"parent_name": id(&parent), "tag": "5"}), "tag must be"),
        (json!({"parent_name": id(&parent), "tag": 4096}), "tag must be"),
        (json!({"parent_name": id(&port), "tag": 5}), "its own parent"),
        (json!({"vtep-physical-switch": "tor1"}), "both required"),
    ] {
        assert!(set(profile).refused(400, "InvalidInput").contains(cause), "{cause}");
    }
    let orphan = json!({"binding:profile": {"parent_name": NOBODY, "tag": 5}});
    cloud.try_port(&network, orphan).refused(404, "PortNotFound");
}

#[test]
fn a_container_sends_through_its_parent_under_its_tag() {
    let Some(lab) = Lab::start(&["hv1"], "") else { return };
    let [(outer, _), (inner, _)] = ["10.0.0.0/24", "10.1.0.0/24"].map(|cidr| lab.network(cidr));
    let (vm, peer) = (lab.server_port(&outer, "hv1"), lab.server_port(&inner, "hv1"));
    let container =
        lab.port(&inner, json!({"binding:profile": {"parent_name": id(&vm), "tag": 42}}));
    lab.boot("vm", &vm);
    lab.boot("peer", &peer);
    // The kernel may lack VLAN interfaces, so the guest tags an ARP request itself.
    let ask = format!(
        "import socket\n\
         s = socket.socket(socket.AF_PACKET, socket.SOCK_RAW, socket.htons(3)); s.bind(('eth0', 0)); s.settimeout(1)\n\
         mac = bytes.fromhex('{}'); own, peer = map(socket.inet_aton, ['10.1.0.3', '10.1.0.2'])\n\
         s.send(b'\\xff' * 6 + mac + bytes.fromhex('8100002a08060001080006040001') + mac + own + bytes(6) + peer)\n\
         try: print(any(s.recv(99)[:6] == mac for _ in range(9)))\n\
         except TimeoutError: print(False)",
        text(&container["mac_address"]).replace(':', ""),
    );
    eventually("its neighbour answers", || lab.python("vm", &ask) == "True");
}

#[test]
fn the_address_pairs_of_a_routers_port_make_no_port_virtual() {
    let cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/24");
    let holder = cloud.port(&network, json!({"fixed_ips": [{"ip_address": "10.0.0.99"}]}));
    let port =
        cloud.port(&network, json!({"allowed_address_pairs": [{"ip_address": "10.0.0.99"}]}));
    assert_eq!(cloud.switch_port(&holder)["type"], "virtual");
    let path = format!("routers/{}/add_router_interface", id(&cloud.router(None, &[])));
    cloud.put(&path, json!({"port_id": id(&port)})).expect(200);
    assert_eq!(cloud.switch_port(&holder)["type"], "");
}
