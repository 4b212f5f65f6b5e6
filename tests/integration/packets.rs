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

#[test]
fn a_rule_opens_traffic_and_its_removal_closes_it() {
    let Some(lab) = Lab::start(&["hv1", "hv2"], "") else { return };
    let (network, _) = lab.network("10.0.0.0/24");
    let [client, server] = ["hv1", "hv2"].map(|host| lab.server_port(&network, host));
    let group = lab.create("security_group", json!({}));
    lab.update("port", &server, json!({"security_groups": [id(&group)]}));
    lab.boot("client", &client);
    lab.boot("server", &server);
    let is_open = |port| lab.connect("client", "server", "10.0.0.3", port).is_some();
    assert!(!is_open(80));

    let from_clients = json!({"protocol": "tcp", "port_range_min": 80, "port_range_max": 80, "remote_group_id": client["security_groups"][0]});
    let rule = lab.rule(&group, from_clients);
    eventually("port 80 is open", || is_open(80));
    assert!(!is_open(81) && !lab.pings("client", "10.0.0.3"));
    lab.delete("security_group_rule", &rule);
    lab.settle();
    assert!(!is_open(80));
}

#[test]
fn a_spoofed_address_is_dropped_until_it_is_allowed() {
    let Some(lab) = Lab::start(&["hv1"], "") else { return };
    let (network, _) = lab.network("10.0.0.0/24");
    let [forger, victim] = [(); 2].map(|()| lab.server_port(&network, "hv1"));
    lab.rule(&json!({"id": victim["security_groups"][0]}), json!({"protocol": "icmp"}));
    lab.boot("forger", &forger);
    lab.boot("victim", &victim);
    lab.await_ping("forger", "10.0.0.3");
    lab.run("exec forger ip addr add 10.0.0.66/32 dev eth0");
    let heard = || lab.run("exec victim grep -A1 InMsgs /proc/net/snmp");
    let before = heard();
    assert!(!lab.pings("forger", "-I 10.0.0.66 10.0.0.3"));
    assert_eq!(heard(), before, "the forged packet arrived");
    lab.update("port", &forger, json!({"allowed_address_pairs": [{"ip_address": "10.0.0.66"}]}));
    lab.await_ping("forger", "-I 10.0.0.66 10.0.0.3");
}

#[test]
fn two_subnets_route_in_both_families_and_guests_resolve_names() {
    let Some(lab) = Lab::start(&["hv1 --gateway", "hv2"], "[DEFAULT]\ndns_domain = example.test.")
    else {
        return;
    };
    let modes = json!({"ipv6_ra_mode": "slaac", "ipv6_address_mode": "slaac"});
    let [(red, red4), (blue, blue4)] = ["10.0.0.0/24", "10.0.1.0/24"].map(|cidr| lab.network(cidr));
    let [red6, blue6] = [(&red, "fd00::/64"), (&blue, "fd01::/64")]
        .map(|(network, cidr)| lab.subnet(network, cidr, modes.clone()));
    let router = lab.router(Some(&lab.external_network()), &[&red4, &blue4, &red6, &blue6]);
    let (a, b) = (lab.server_port(&red, "hv1"), lab.server_port(&blue, "hv2"));
    lab.update("port", &a, json!({"dns_name": "web"}));
    lab.boot("a", &a);
    lab.boot("b", &b);
    assert_eq!(lab.await_connect("a", "b", "10.0.1.2", 80), "10.0.0.2");

    // Each guest has its IPv6 address and route from the router's advertisements alone.
    assert_eq!(lab.await_connect("a", "b", text(&addresses(&b)[1]), 80), addresses(&a)[1]);
    let gateway = &router["external_gateway_info"]["external_fixed_ips"][1]["ip_address"];
    lab.run(&format!("exec outside ip route add fd01::/64 via {}", text(gateway)));
    assert_eq!(lab.await_connect("b", "outside", "2001:db8:ffff::1", 80), addresses(&b)[1]);

    let query = r"import socket; s = socket.socket(type=socket.SOCK_DGRAM); s.settimeout(30)
s.sendto(b'id\1\0\0\1' + bytes(6) + b'\3web\7example\4test\0\0\1\0\1', ('10.0.0.1', 53))
print(socket.inet_ntoa(s.recv(512)[-4:]))";
    assert_eq!(lab.python("a", query), "10.0.0.2");
}

#[test]
fn snat_and_floating_ips_reach_the_outside() {
    for distributed in [false, true] {
        let options = format!("[ovn]\nenable_distributed_floating_ip = {distributed}");
        let Some(lab) = Lab::start(&["hv1 --gateway", "hv2"], &options) else { return };
        let (outside, (network, subnet)) = (lab.external_network(), lab.network("10.0.0.0/24"));
        lab.router(Some(&outside), &[&subnet]);
        let port = lab.server_port(&network, "hv2");
        lab.rule(&json!({"id": port["security_groups"][0]}), json!({"protocol": "tcp"}));
        lab.boot("guest", &port);
        assert_eq!(lab.await_connect("guest", "outside", "203.0.113.1", 80), "203.0.113.10");

        assert_eq!(lab.floating_ip(&outside, &port)["floating_ip_address"], "203.0.113.11");
        lab.settle();
        if distributed {
            lab.run("stop hv1.vswitchd --kill");
        }
        assert_eq!(lab.await_connect("outside", "guest", "203.0.113.11", 22), "203.0.113.1");
        assert_eq!(lab.await_connect("guest", "outside", "203.0.113.1", 80), "203.0.113.11");
    }
}

#[test]
fn traffic_returns_after_the_active_gateway_dies() {
    let Some(lab) = Lab::start(&["gw1 --gateway", "gw2 --gateway", "hv"], "") else { return };
    let (network, subnet) = lab.network("10.0.0.0/24");
    lab.router(Some(&lab.external_network()), &[&subnet]);
    lab.boot("guest", &lab.server_port(&network, "hv"));
    lab.await_ping("guest", "203.0.113.1");

    let first =
        lab.northbound().rows("HA_Chassis").into_iter().find(|row| row["priority"] == 2).unwrap();
    let active = lab.show("agent", &json!({"id": first["chassis_name"]}))["host"].take();
    for process in ["", ".vswitchd"] {
        lab.run(&format!("stop {}{process} --kill", text(&active)));
    }
    lab.await_ping("guest", "203.0.113.1");
}

#[test]
fn a_virtual_address_follows_the_guest_that_announces_it() {
    let Some(lab) = Lab::start(&["hv1 --gateway", "hv2"], "") else { return };
    let (outside, (network, subnet)) = (lab.external_network(), lab.network("10.0.0.0/24"));
    lab.router(Some(&outside), &[&subnet]);
    let shared = lab.port(&network, json!({"fixed_ips": [{"ip_address": "10.0.0.99"}]}));
    lab.rule(&json!({"id": shared["security_groups"][0]}), json!({"protocol": "tcp"}));
    let floating = lab.floating_ip(&outside, &shared);
    for (guest, host) in [("master", "hv1"), ("backup", "hv2")] {
        let port = lab.server_port(&network, host);
        lab.update("port", &port, json!({"allowed_address_pairs": [{"ip_address": "10.0.0.99"}]}));
        lab.boot(guest, &port);
    }
    // A gratuitous ARP, as keepalived sends on becoming master.
    let announce = r"import socket; s = socket.socket(socket.AF_PACKET, socket.SOCK_RAW); s.bind(('eth0', 0))
mac, ip = s.getsockname()[4], socket.inet_aton('10.0.0.99')
s.send(b'\xff' * 6 + mac + bytes.fromhex('08060001080006040001') + mac + ip + bytes(6) + ip)";
    for guest in ["master", "backup"] {
        lab.run(&format!("exec {guest} ip addr add 10.0.0.99/32 dev eth0"));
        eventually(&format!("the {guest} serves"), || {
            lab.python(guest, announce);
            lab.connect("outside", guest, text(&floating["floating_ip_address"]), 80).is_some()
        });
        lab.run(&format!("exec {guest} ip addr del 10.0.0.99/32 dev eth0"));
    }
}

/// Sends 1,000-byte datagrams at about 8 Mbit/s for a second, and returns how many arrive, and
/// the DSCP mark of the last.
fn flood(lab: &Lab, from: &str, to: &str, address: &str) -> (u32, u8) {
    let listen = "import socket; s = socket.socket(type=socket.SOCK_DGRAM); s.bind(('', 9))
s.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 22); s.setsockopt(0, socket.IP_RECVTOS, 1)
s.settimeout(60); print('ready', flush=True); count = 0
while len((got := s.recvmsg(2000, 99))[0]) > 1: count += 1; mark = got[1][0][2][0] >> 2
print('heard', count, mark, flush=True)";
    let mut listener = lab.spawn_python(to, listen, "flood.log");
    listener.await_log("ready");
    let send = format!(
        "import socket, time; s = socket.socket(type=socket.SOCK_DGRAM); start = time.time()
for n in range(1000): time.sleep(max(0, start + n / 1000 - time.time())); s.sendto(bytes(1000), ('{address}', 9))
print(time.time() - start)
for n in range(5): time.sleep(0.05); s.sendto(b'.', ('{address}', 9))"
    );
    let seconds: f64 = lab.python(from, &send).parse().unwrap();
    let heard = listener.await_log("heard ");
    let (count, mark) = heard.split_once(' ').unwrap();
    // A slow machine takes longer to send, and more may pass in that time.
    ((count.parse::<f64>().unwrap() / seconds.max(1.0)) as u32, mark.parse().unwrap())
}

#[test]
fn a_bandwidth_limit_holds_and_an_address_group_filters() {
    let Some(lab) = Lab::start(&["hv1", "hv2"], "") else { return };
    let (network, _) = lab.network("10.0.0.0/24");
    let [client, server] = ["hv1", "hv2"].map(|host| lab.server_port(&network, host));
    let (group, friends) = (
        lab.create("security_group", json!({})),
        lab.create("address_group", json!({"addresses": ["10.0.0.9/32"]})),
    );
    lab.rule(&group, json!({"remote_address_group_id": id(&friends)}));
    lab.update("port", &server, json!({"security_groups": [id(&group)]}));
    let log = lab.create(
        "log",
        json!({"resource_type": "security_group", "resource_id": id(&group), "event": "DROP"}),
    );
    lab.boot("client", &client);
    lab.boot("server", &server);
    eventually("the host logs a drop", || {
        assert!(!lab.pings("client", "10.0.0.3"));
        lab.host_log("hv2").contains(&format!("name=\"neutron-{}\", verdict=drop", id(&log)))
    });
    lab.act("address_group", &friends, "add_addresses", json!({"addresses": ["10.0.0.2/32"]}))
        .expect(200);
    lab.await_ping("client", "10.0.0.3");

    let policy = lab.qos_policy(&[
        ("bandwidth_limit", json!({"max_kbps": 400, "max_burst_kbps": 80})),
        ("dscp_marking", json!({"dscp_mark": 26})),
    ]);
    let (free, unmarked) = flood(&lab, "client", "server", "10.0.0.3");
    lab.update("port", &client, json!({"qos_policy_id": id(&policy)}));
    lab.settle();
    // 400 kbit/s is 48 of these datagrams a second, and the burst is 10 more.
    let (limited, marked) = flood(&lab, "client", "server", "10.0.0.3");
    assert!(free > 200 && (10..=110).contains(&limited), "{free} passed, and then {limited}");
    assert_eq!((unmarked, marked), (0, 26));
}

#[test]
fn a_subports_tagged_traffic_reaches_its_network() {
    let Some(lab) = Lab::start(&["hv1", "hv2"], "") else { return };
    let [(red, _), (blue, _)] = ["10.0.0.0/24", "10.0.1.0/24"].map(|cidr| lab.network(cidr));
    let (parent, peer, child) =
        (lab.server_port(&red, "hv1"), lab.server_port(&blue, "hv2"), lab.port(&blue, json!({})));
    lab.create("trunk", json!({"port_id": id(&parent), "sub_ports": [subport(&child, 5)]}));
    lab.boot("guest", &parent);
    lab.boot("peer", &peer);
    lab.await_status(&child, "ACTIVE");
    lab.settle();

    // A datagram from the subport's addresses, in a frame made by hand: the kernel may lack VLANs.
    let send = |vlan: u16| {
        let [to, from] = [&peer, &child].map(|port| text(&port["mac_address"]).replace(':', ""));
        let ip = "4500001e00000000401164cb0a0001030a000102";
        let frame = format!("{to}{from}8100{vlan:04x}0800{ip}00090009000a0000{vlan:04x}");
        let program = "import socket; s = socket.socket(socket.AF_PACKET, socket.SOCK_RAW); s.bind(('eth0', 0))";
        lab.python("guest", &format!("{program}; s.send(bytes.fromhex('{frame}'))"));
    };
    let listen = "import socket; s = socket.socket(type=socket.SOCK_DGRAM); s.bind(('', 9)); s.settimeout(60)
print('ready', flush=True); data, peer = s.recvfrom(9); print('heard tag', data[1], 'from', peer[0], flush=True)";
    let mut listener = lab.spawn_python("peer", listen, "tagged.log");
    listener.await_log("ready");
    eventually("a frame arrives", || {
        [6, 5].into_iter().for_each(send);
        std::fs::read_to_string(lab.path("tagged.log")).unwrap().contains("heard")
    });
    assert_eq!(listener.await_log("heard "), "tag 5 from 10.0.1.3");
}

#[test]
fn a_forwarded_port_answers_through_either_of_two_gateways() {
    let Some(lab) = Lab::start(&["hv1 --gateway", "hv2"], "") else { return };
    let (first, (network, subnet)) = (lab.external_network(), lab.network("10.0.0.0/24"));
    let router = lab.router(Some(&first), &[&subnet]);
    let port = lab.server_port(&network, "hv2");
    lab.rule(&json!({"id": port["security_groups"][0]}), json!({"protocol": "tcp"}));
    lab.boot("guest", &port);
    let floating = lab.floating_ip(&first, &json!({}));
    lab.try_forward(&floating, &port, json!({"external_port": 2222, "internal_port": 22}))
        .expect(201);
    let reaches =
        |address, outer, inner| lab.connect_through("outside", "guest", address, outer, inner);
    eventually("the port answers", || reaches("203.0.113.11", 2222, 22).is_some());
    assert_eq!(reaches("203.0.113.11", 22, 22), None);

    lab.run("vlan 1000 198.18.0.1/24");
    let second =
        lab.create("network", json!({"router:external": true, "provider:network_type": "vlan"}));
    lab.subnet(&second, "198.18.0.0/24", json!({}));
    let gateways = json!({"router": {"external_gateways": [{"network_id": id(&second)}]}});
    lab.act("router", &router, "add_external_gateways", gateways).expect(200);
    assert_eq!(lab.await_connect("guest", "outside", "198.18.0.1", 80), "198.18.0.2");
    assert_eq!(lab.await_connect("guest", "outside", "203.0.113.1", 80), "203.0.113.10");
    lab.try_forward(
        &lab.floating_ip(&second, &json!({})),
        &port,
        json!({"external_port": 88, "internal_port": 80}),
    )
    .expect(201);
    eventually("both answer", || {
        reaches("198.18.0.3", 88, 80).and(reaches("203.0.113.11", 2222, 22)).is_some()
    });
}

#[test]
fn a_routed_networks_guests_lease_addresses_of_their_hosts_segments() {
    let options = "[ml2_type_vlan]\nnetwork_vlan_ranges = physnet1,rack2";
    let Some(lab) = Lab::start(&["hv1", "hv2"], options) else { return };
    lab.run("exec hv2 ovs-vsctl set Open_vSwitch . external_ids:ovn-bridge-mappings=rack2:br-ex");
    eventually("hv2 is on its rack", || {
        lab.sql("SELECT count(*) FROM records WHERE kind = 'agent' AND document LIKE '%rack2%'")
            == "1"
    });
    let network = lab.bare_network();
    for (n, physical_network) in [(1, "physnet1"), (2, "rack2")] {
        lab.segment(&network, physical_network, n, &format!("10.{n}.0.0/24"));
        lab.run(&format!("vlan {n} 10.{n}.0.1/24"));
    }
    for n in [1, 2] {
        let (port, guest) = (lab.port(&network, json!({})), format!("guest{n}"));
        let port = lab.update("port", &port, json!({"binding:host_id": format!("hv{n}")}));
        assert_eq!(lab.boot(&guest, &port)["ip_address"], format!("10.{n}.0.2"));
        lab.await_ping(&guest, &format!("10.{n}.0.1"));
    }
}
