//! Tap mirrors.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::*;

#[test]
fn a_project_mirrors_only_its_own_ports_and_uses_a_tunnel_id_once() {
    let world = crate::policy::World::start();
    let red = &world.owner;
    let blue = world.keystone.client(&world.cloud, "member@blue");
    let network = red.network("10.0.0.0/24").0;
    world.admin.update("network", &network, json!({"shared": true}));
    let (own, other) = (red.port(&network, json!({})), blue.port(&network, json!({})));
    // The owner of a network sees the other project's port.
    red.try_mirror(&other, "gre", json!({"IN": 1})).refused(403, "PortDoesNotBelongToTenant");
    blue.try_mirror(&own, "gre", json!({"IN": 1})).refused(404, "PortNotFound");

    assert_eq!(red.mirror(&own, "gre", json!({"IN": "1"}))["directions"], json!({"IN": 1}));
    red.try_mirror(&own, "gre", json!({"OUT": 1})).refused(409, "TapMirrorTunnelConflict");
    red.try_mirror(&own, "gre", json!({"IN": 2, "OUT": 2})).refused(409, "TapMirrorTunnelConflict");
    red.try_mirror(&own, "erspanv1", json!({"IN": 1 << 20})).expect(400);
    red.try_mirror(&own, "gre", json!({"SIDEWAYS": 3})).expect(400);
    red.delete("port", &own);
    assert_eq!(red.list("tap_mirror", ""), json!([]));
}

#[test]
fn an_ovn_without_mirrors_has_no_extension_and_the_doctor_says_why() {
    let mut cloud = Cloud::stopped(PLUGINS);
    cloud.remove_from_schema("nb", &["ACL.tier"]);
    cloud.start_server();
    let port = cloud.port(&cloud.network("10.0.0.0/24").0, json!({}));
    cloud.get("extensions/tap-mirror").expect(200);
    cloud.get("extensions/tap-mirror-both-direction").expect(404);
    assert!(
        cloud
            .try_mirror(&port, "gre", json!({"BOTH": 1}))
            .refused(400, "BadRequest")
            .contains("23.06")
    );

    cloud.remove_from_schema("nb", &["Logical_Switch_Port.mirror_rules", "Mirror", "Mirror_Rule"]);
    eventually("the server notices", || cloud.get("extensions/tap-mirror").status == 404);
    assert!(
        cloud
            .try_mirror(&port, "gre", json!({"IN": 1}))
            .refused(400, "BadRequest")
            .contains("22.12")
    );
    assert!(cloud.operate("doctor").1.contains("tap mirrors need OVN 22.12"));
}

/// Prints the kind of tunnel, its key or ERSPAN index, and the ICMP type of each ping in a GRE packet.
const COLLECT: &str = "
import socket
s = socket.socket(socket.AF_INET, socket.SOCK_RAW, 47)
s.settimeout(100)
print('ready', flush=True)
while True:
    gre = s.recv(2000)[20:]
    is_erspan = gre[2:4] == bytes([0x88, 0xbe])
    number, frame = (gre[12:16], gre[16:]) if is_erspan else (gre[4:8], gre[8:])
    if frame[12:14] == bytes([8, 0]) and frame[23] == 1:
        print('erspan' if is_erspan else 'gre', int.from_bytes(number, 'big'), frame[34], flush=True)
";

#[test]
fn copies_of_real_packets_arrive_at_a_collector() {
    let Some(lab) = Lab::start(&["hv1", "hv2"], PLUGINS) else { return };
    lab.run("exec underlay ip address add 198.51.100.99/24 dev lan");
    lab.run("exec hv1 ping -n -c 1 -W 5 198.51.100.99");
    let network = lab.network("10.0.0.0/24").0;
    let (watched, peer) = (lab.server_port(&network, "hv1"), lab.server_port(&network, "hv2"));
    lab.boot("watched", &watched);
    lab.boot("peer", &peer);
    let gre = lab.mirror(&watched, "gre", json!({"IN": 101, "OUT": 102}));
    lab.mirror(&watched, "erspanv1", json!({"OUT": 7}));
    let mut collector = lab.spawn_python("underlay", COLLECT, "collector.log");
    collector.await_log("ready");
    // The watched guest receives requests, of type 8, and sends replies, of type 0.
    let seen = || BTreeSet::from_iter(collector.log().lines().map(String::from));
    let wanted = ["erspan 7 0", "gre 101 8", "gre 102 0", "ready"].map(String::from).into();
    eventually("each tunnel has its direction", || {
        lab.pings("peer", text(&addresses(&watched)[0])) && seen().is_superset(&wanted)
    });
    assert_eq!(seen(), wanted);

    lab.delete("tap_mirror", &gre);
    assert_eq!(lab.northbound().rows("Mirror").len(), 1);
    lab.delete("port", &watched);
    assert_eq!(lab.northbound().rows("Mirror").len(), 0);
}
