//! Real packets agree with the answer.

use serde_json::Value;

use super::topology::{Case, Topology, next_hop};
use crate::support::*;

const GUESTS: usize = 6;
/// Of those that get through, and of those that do not.
const SAMPLE: usize = 5;
/// It answers on every port that a case may name, however that is forwarded.
const SERVER: &str = "import select, socket
servers = [socket.create_server(('', port)) for port in (22, 80, 443)]
print('ready', flush=True)
while ready := select.select(servers, [], [], 300)[0]:
    try: ready[0].accept()[0].send(b'hello')
    except OSError: pass";

fn gets_through(lab: &Lab, guest: &str, case: &Case) -> bool {
    if case.protocol == "icmp" {
        return lab.pings(guest, &case.to.to_string());
    }
    let program = format!(
        "import socket\ntry: print(socket.create_connection(('{}', {}), 1).recv(5))\nexcept OSError: pass",
        case.to, case.port
    );
    lab.python(guest, &program) == "b'hello'"
}

fn sample(seed: u64) {
    // With the default, OVN 23.03 drops a floating IP's replies to its own router's SNAT.
    let options = "[ovn]\novn_router_indirect_snat = false";
    let Some(lab) = Lab::start(&["hv1 --gateway"], options) else { return };
    let mut topology = Topology::build(&lab, seed, "hv1", GUESTS);
    let name = |port: &Value| format!("g{:.8}", id(port));
    let enabled =
        Vec::from_iter(topology.guests.iter().filter(|it| it["admin_state_up"] == true).cloned());
    let _servers = in_parallel(enabled.len(), |at| {
        let guest = name(&enabled[at]);
        // Some groups would not let it ask for a lease.
        let (port, address) = (&enabled[at], text(&enabled[at]["fixed_ips"][0]["ip_address"]));
        lab.run(&format!("plug hv1 {} {} {guest}", id(port), text(&port["mac_address"])));
        lab.run(&format!("exec {guest} ip address add {address}/24 dev eth0"));
        let gateway = next_hop(address.parse().unwrap(), [203, 0, 113, 1].into());
        lab.run(&format!("exec {guest} ip route add default via {gateway}"));
        lab.await_status(port, "ACTIVE");
        let mut server = lab.spawn_python(&guest, SERVER, &guest);
        server.await_log("ready");
        server
    });
    lab.settle();
    let cases = (0..1000).map(|_| topology.case());
    let cases = cases.filter(|it| {
        it.to.is_ipv4() && ["tcp", "icmp"].contains(&it.protocol) && enabled.contains(&it.source)
    });
    let (open, shut): (Vec<_>, Vec<_>) =
        cases.partition(|case| case.ask(&lab)["reachable"] == true);
    for case in &open[..SAMPLE] {
        eventually(&format!("packets bear out {}", case.ask(&lab)), || {
            gets_through(&lab, &name(&case.source), case)
        });
    }
    let leaks = in_parallel(SAMPLE, |at| {
        (0..2).any(|_| gets_through(&lab, &name(&shut[at].source), &shut[at]))
    });
    shut.iter().zip(leaks).for_each(|(case, leaks)| assert!(!leaks, "{}", case.ask(&lab)));
}

#[test]
fn through_static_routes() {
    sample(0);
}

#[test]
fn through_stateless_groups() {
    sample(1);
}

#[test]
fn through_translation() {
    sample(2);
}
