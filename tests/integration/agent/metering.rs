//! Counters against traffic of a known size.

use serde_json::{Value, json};

use super::*;

const OPTIONS: &str = "[agent]\nextensions = metering";
const DATAGRAMS: u64 = 25;
/// 1,000 bytes, and the headers of UDP, IPv4 and Ethernet.
const FRAME: u64 = 1042;

/// The packets and bytes of one subject, such as `port_sent`, that has this label's value.
fn read(lab: &Lab, host: &str, subject: &str, label: &str) -> Option<[u64; 2]> {
    let text = lab.python(host, "import http.client as h; c = h.HTTPConnection('127.0.0.1', 9697); c.request('GET', '/metrics'); print(c.getresponse().read().decode())");
    let value = |unit| {
        let line = text.lines().find(|line| {
            line.starts_with(&format!("nucleon_{subject}_{unit}_total{{")) && line.contains(label)
        })?;
        line.rsplit(' ').next()?.parse().ok()
    };
    Some([value("packets")?, value("bytes")?])
}

/// Sends the datagrams to a sink, which must get them all.
fn send(lab: &Lab, from: &str, to: &str, address: &str) {
    let sink = format!(
        "import socket\ns = socket.socket(type=socket.SOCK_DGRAM); s.bind(('', 9)); s.settimeout(60); print('ready', flush=True)\n\
        for _ in range({DATAGRAMS}): s.recv(2000)\nprint('all here', flush=True)"
    );
    fs::write(lab.path("sink.py"), sink).unwrap();
    let mut sink = lab.spawn(to, &format!("python3 {}", lab.path("sink.py").display()), "sink.log");
    sink.await_log("ready");
    lab.python(from, &format!("import socket\ns = socket.socket(type=socket.SOCK_DGRAM)\nfor _ in range({DATAGRAMS}): s.sendto(bytes(1000), ('{address}', 9))"));
    sink.await_log("all here");
}

/// A guest on hv2 that says nothing unasked, behind a gateway on hv1.
fn guest(lab: &Lab) -> (Value, Value) {
    let (outside, (network, subnet)) = (lab.external_network(), lab.network("10.0.0.0/24"));
    lab.router(Some(&outside), &[&subnet]);
    let port = lab.port(&network, json!({"binding:host_id": "hv2", "device_id": "a \"b\"\\\n", "port_security_enabled": false}));
    lab.boot("vm", &port);
    let floating = lab.floating_ip(&outside, &port);
    lab.settle();
    let router = lab.list("port", "device_owner=network:router_interface")[0].take();
    lab.run(&format!(
        "exec vm ip neighbour replace 10.0.0.1 dev eth0 lladdr {}",
        text(&router["mac_address"])
    ));
    lab.python("vm", "open('/proc/sys/net/ipv6/conf/eth0/disable_ipv6', 'w').write('1')");
    (port, floating)
}

#[test]
fn counters_match_the_traffic_and_forwarding_is_as_it_was() {
    for (is_distributed, translator, other) in [(false, "hv1", "hv2"), (true, "hv2", "hv1")] {
        let Some(lab) = Lab::start(
            &["hv1 --gateway", "hv2"],
            &format!("[ovn]\nenable_distributed_floating_ip = {is_distributed}"),
        ) else {
            return;
        };
        let mut agents = ["hv1", "hv2"].map(|host| start_on(&lab, host, None, OPTIONS));
        agents.iter_mut().for_each(|agent| _ = agent.await_log("metering has started"));
        let (port, floating) = guest(&lab);
        let address = text(&floating["floating_ip_address"]);
        lab.await_ping("outside", address);
        eventually("the floating IP is metered", || {
            read(&lab, translator, "floating_ip_sent", id(&floating)).is_some()
        });
        let labels = format!(
            "port=\"{}\",project=\"{}\",instance=\"a \\\"b\\\"\\\\\\n\"",
            id(&port),
            text(&port["project_id"])
        );

        for (from, to, target, direction) in
            [("vm", "outside", "203.0.113.1", "sent"), ("outside", "vm", address, "received")]
        {
            let of_port = || read(&lab, "hv2", &format!("port_{direction}"), &labels).unwrap();
            let of_address =
                || read(&lab, translator, &format!("floating_ip_{direction}"), address).unwrap();
            // The bridge learns of packets a moment after they pass.
            ["hv1", "hv2"].iter().for_each(|host| {
                _ = lab.run(&format!(
                    "exec {host} ovs-appctl -t {} revalidator/wait",
                    lab.socket(&format!("run/{host}.vswitchd.ctl")).display()
                ))
            });
            let expected = [of_port(), of_address()]
                .map(|[packets, bytes]| [packets + DATAGRAMS, bytes + DATAGRAMS * FRAME]);
            send(&lab, from, to, target);
            eventually("the counters have risen", || of_address()[0] >= expected[1][0]);
            assert_eq!([of_port(), of_address()], expected, "{direction}");
        }
        assert_eq!(read(&lab, other, "floating_ip_sent", address), None);

        // A rule of the operator's still holds, though our flows rank above it.
        lab.run(&format!(
            "exec {translator} ovs-ofctl add-flow br-ex priority=5,icmp,actions=drop"
        ));
        eventually("pings are dropped", || !lab.pings("outside", address));
        lab.delete("floatingip", &floating);
        eventually("its flows have gone", || {
            !lab.run(&format!("exec {translator} ovs-ofctl dump-flows br-ex")).contains(address)
        });
    }
}
