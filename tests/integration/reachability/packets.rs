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

fn sample(seed: u64, is_from_outside: bool) {
    // With the default, OVN 23.03 drops a floating IP's replies to its own router's SNAT.
    let options = "[ovn]\novn_router_indirect_snat = false";
    let Some(lab) = Lab::start(&["hv1 --gateway"], options) else { return };
    let build = if is_from_outside { Topology::build_public } else { Topology::build };
    let mut topology = build(&lab, seed, "hv1", if is_from_outside { 2 * GUESTS } else { GUESTS });
    let name =
        |port: &Value| port["id"].as_str().map_or("outside".into(), |id| format!("g{id:.8}"));
    let enabled =
        Vec::from_iter(topology.guests.iter().filter(|it| it["admin_state_up"] == true).cloned());
    let _servers = in_parallel(enabled.len(), |at| {
        let guest = name(&enabled[at]);
        // Some groups would not let it ask for a lease.
        let (port, address) = (&enabled[at], text(&enabled[at]["fixed_ips"][0]["ip_address"]));
        lab.run(&format!("plug hv1 {} {} {guest}", id(port), text(&port["mac_address"])));
        lab.run(&format!("exec {guest} ip address add {address}/24 dev eth0"));
        let gateway = next_hop(address.parse().unwrap(), [192, 0, 2, 1].into());
        lab.run(&format!("exec {guest} ip route add default via {gateway}"));
        lab.await_status(port, "ACTIVE");
        let mut server = lab.spawn_python(&guest, SERVER, &guest);
        server.await_log("ready");
        server
    });
    lab.settle();
    if is_from_outside {
        let routers = lab.list("router", "");
        let plain = items(&routers).iter().find(|it| it["enable_snat"] == false).unwrap();
        let gateway = text(&plain["external_gateway_info"]["external_fixed_ips"][0]["ip_address"]);
        lab.run(&format!("exec outside ip route add 10.2.0.0/15 via {gateway}"));
    }
    let next_case = if is_from_outside { Topology::case_from_outside } else { Topology::case };
    let can_send = |it: &Case| {
        enabled.contains(&it.source) || it.from.to_string() == "203.0.113.1" && it.source.is_null()
    };
    let cases = (0..1000).map(|_| next_case(&mut topology));
    let cases = cases
        .filter(|it| it.to.is_ipv4() && ["tcp", "icmp"].contains(&it.protocol) && can_send(it));
    let (open, shut): (Vec<_>, Vec<_>) =
        cases.partition(|case| case.ask(&lab)["reachable"] == true);
    let count = if is_from_outside { 3 * SAMPLE } else { SAMPLE };
    for case in &open[..count] {
        eventually(&format!("packets bear out {}", case.ask(&lab)), || {
            gets_through(&lab, &name(&case.source), case)
        });
    }
    let leaks = in_parallel(count, |at| {
        (0..2).any(|_| gets_through(&lab, &name(&shut[at].source), &shut[at]))
    });
    shut.iter().zip(leaks).for_each(|(case, leaks)| assert!(!leaks, "{}", case.ask(&lab)));
}

#[test]
fn through_static_routes() {
    sample(0, false);
}

#[test]
fn through_stateless_groups() {
    sample(1, false);
}

#[test]
fn through_translation() {
    sample(2, false);
}

#[test]
fn from_outside() {
    sample(0, true);
}
