//! Real packets, through an adoption and after it.

use rustix::process::Signal;
use serde_json::json;

use super::*;

fn boot(lab: &Lab, guest: &str, host: &str, port: &Value) {
    lab.run(&format!("plug {host} {} {} {guest}", id(port), text(&port["mac_address"])));
    assert_eq!(lab.lease(guest, "")["ip_address"], port["fixed_ips"][0]["ip_address"]);
}

/// Pings from each guest to its target, and returns once replies are coming.
fn start_pings(lab: &Lab, paths: &[(&str, &str)]) -> Vec<Process> {
    let start = |(number, (guest, target)): (usize, &(&str, &str))| {
        lab.spawn(guest, &format!("ping -n -c 6000 -i 0.02 {target}"), &format!("ping{number}.log"))
    };
    let mut pings = Vec::from_iter(paths.iter().enumerate().map(start));
    pings.iter_mut().for_each(|ping| _ = ping.await_log("icmp_seq=5 "));
    pings
}

#[track_caller]
fn assert_none_lost(pings: Vec<Process>) {
    let numbers = |log: String| {
        let replies = log.split("icmp_seq=").skip(1);
        Vec::from_iter(replies.filter_map(|rest| rest.split_once(" ttl")?.0.parse::<usize>().ok()))
    };
    for mut ping in pings {
        let so_far = numbers(ping.log()).len();
        eventually("more replies come", || numbers(ping.log()).len() > so_far + 5);
        ping.end(Signal::INT);
        let mut answered = numbers(ping.log());
        answered.sort();
        assert_eq!(answered, Vec::from_iter(1..=answered.len()), "{}", ping.log());
    }
}

#[test]
fn an_export_loses_no_packet() {
    if !Lab::is_possible() {
        return;
    }
    let mut lab = estate(&["hv1", "hv2"]);
    start(&mut lab);
    let later = export::extend(&lab);
    boot(&lab, "old", "hv1", &nic(1));
    boot(&lab, "web", "hv2", &nic(4));
    boot(&lab, "new", "hv2", &later);
    let paths = [("old", "10.10.1.5"), ("old", "10.20.0.10"), ("new", "10.10.1.2")];
    paths.iter().for_each(|(guest, target)| lab.await_ping(guest, target));
    let pings = start_pings(&lab, &paths);
    lab.stop_server();
    assert_eq!(lab.operate("export ovirt").0, 0);
    lab.settle();
    assert_none_lost(pings);
    assert_eq!(lab.lease("new", "")["domain_name_servers"], "192.0.2.53");
}

#[test]
fn adoption_loses_no_packet_and_moves_no_wall() {
    if !Lab::is_possible() {
        return;
    }
    let mut lab = estate(&["hv1 --gateway", "hv2"]);
    for host in ["hv1", "hv2"] {
        lab.run(&format!("exec {host} ovs-vsctl set Open_vSwitch . external_ids:ovn-bridge-mappings=datacenter:br-ex"));
    }
    lab.run("vlan 120 198.51.100.1/24");
    lab.run("exec outside ip route add 10.10.0.0/16 via 198.51.100.10");
    for (guest, host, octet) in [
        ("a", "hv1", 1),
        ("web", "hv2", 4),
        ("db", "hv2", 7),
        ("db2", "hv1", 9),
        ("vpn", "hv1", 6),
        ("up", "hv2", 16),
    ] {
        boot(&lab, guest, host, &nic(octet));
    }
    // Guests may use addresses of their own.
    lab.run("exec web ip address add 10.10.1.99/24 dev eth0");
    let paths = [
        ("a", "10.10.1.5"),
        ("a", "10.10.2.2"),
        ("up", "198.51.100.1"),
        ("a", "198.51.100.1"),
        ("web", "-I 10.10.1.99 10.10.1.200"),
    ];
    paths.iter().for_each(|(guest, target)| lab.await_ping(guest, target));
    let walls = |lab: &Lab| {
        let connects = |from, port| lab.connect(from, "db2", "10.10.2.3", port).is_some();
        [
            lab.pings("vpn", "10.10.1.2"),
            lab.pings("a", "10.10.2.3"),
            lab.pings("vpn", "10.10.1.5"),
            connects("web", 5432),
            connects("a", 5432),
        ]
    };
    lab.await_connect("web", "db2", "10.10.2.3", 5432);
    assert_eq!(walls(&lab), [false, false, true, true, false]);

    let pings = start_pings(&lab, &paths);
    start(&mut lab);
    lab.settle();
    assert_eq!(walls(&lab), [false, false, true, true, false]);
    assert_none_lost(pings);
    lab.await_status(&nic(1), "ACTIVE");

    // The VM has its network on the new host before the engine says a word.
    lab.update("port", &nic(1), json!({"binding:host_id": "hv1"}));
    lab.run("unplug hv1 a");
    boot(&lab, "moved", "hv2", &nic(1));
    lab.await_ping("moved", "10.10.1.5");

    // What the site could not do before.
    let (edge, uplink) = (named("router", "edge"), named("network", "uplink-vlan120"));
    lab.update(
        "router",
        &edge,
        json!({"external_gateway_info": {"network_id": id(&uplink), "enable_snat": true}}),
    );
    let floating = lab.floating_ip(&uplink, &nic(4));
    lab.settle();
    assert_eq!(lab.await_connect("moved", "outside", "198.51.100.1", 80), "198.51.100.10");
    lab.await_ping("outside", text(&floating["floating_ip_address"]));
}
