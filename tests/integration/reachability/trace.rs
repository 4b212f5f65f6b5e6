//! `ovn-trace` gives a second opinion, from the flows that northd has made.

use std::net::IpAddr;
use std::process::Command;
use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};

use super::topology::{Case, Topology, next_hop};
use crate::support::*;

const SEEDS: u64 = 10;
const CASES_PER_SEED: usize = 100;

/// The MAC address of whatever has an address that no port has.
const OUTSIDE_MAC: &str = "02:00:00:00:00:99";

/// What connection tracking says of a first packet, and of a reply that it knows.
const STATES: [&str; 2] = ["new", "est,rpl"];

/// A running `ovn-trace` for each of those states, which has read the Southbound database once.
struct Tracer<'a> {
    cloud: &'a Cloud,
    ports: Value,
    /// The external network's localnet port, in the form of a guest's port.
    outside: Value,
}

impl<'a> Tracer<'a> {
    fn start(cloud: &'a Cloud) -> Self {
        let ports = cloud.list("port", "");
        cloud.nbctl("--wait=sb sync");
        teach_neighbours(cloud, &ports);
        clear_tracking_in_routers(cloud);
        for state in STATES {
            let mut command = Command::new("ovn-trace");
            command.arg(format!("--db=unix:{}", cloud.socket("sb.sock").display()));
            command.arg(format!("--unixctl={}", cloud.path(state).display()));
            // Each look at connection tracking uses up one of these.
            command.args(["--ct", state].repeat(30 * CASES_PER_SEED));
            output(command.args(["--detach", "--no-friendly-names", "-vconsole:off"]));
        }
        let localnet = |segment: &Value| json!({"id": format!("provnet-{}", id(segment)), "network_id": segment["network_id"], "mac_address": OUTSIDE_MAC});
        let outside = items(&cloud.list("segment", "network_type=flat")).first().map(localnet);
        Self { cloud, ports, outside: outside.unwrap_or_default() }
    }

    fn control(&self, state: &str) -> Command {
        let mut command = Command::new("ovs-appctl");
        command.arg("-t").arg(self.cloud.path(state));
        command
    }

    /// The MAC address to which a physical router hands a packet for a guest: that of the guest's port
    /// on the external network, or else that of the gateway of the guest's router.
    fn first_hop_from_outside(&self, case: &Case) -> Option<&Value> {
        let ports = items(&self.ports);
        let is_external = |port: &&Value| port["network_id"] == self.outside["network_id"];
        let is_interface = |port: &&Value| {
            port["device_owner"] == "network:router_interface"
                && port["network_id"] == case.destination["network_id"]
        };
        let router = ports.iter().find(is_interface).map(|port| &port["device_id"]);
        let leads_there = |port: &&Value| {
            port["id"] == case.destination["id"] || Some(&port["device_id"]) == router
        };
        ports.iter().filter(is_external).find(leads_there)
    }

    /// Fails with the trace, unless a request or its reply comes out at the other end.
    fn delivers(&self, case: &Case, is_reply: bool, state: &str) -> Result<(), String> {
        let source = if case.source.is_null() { &self.outside } else { &case.source };
        let mut ends = [(source, case.from, 49_152), (&case.destination, case.to, case.port)];
        ends.rotate_left(is_reply.into());
        let [(sender, mut from, from_port), (receiver, to, to_port)] = ends;
        if is_reply && from.is_ipv4() {
            // A guest replies from its own address, also to what was sent to its floating IP.
            from = text(&addresses(sender)[0]).parse().unwrap();
        }
        let via = Value::from(next_hop(from, to).to_string());
        let mut neighbours =
            items(&self.ports).iter().filter(|it| it["network_id"] == sender["network_id"]);
        let neighbour = neighbours.find(|it| items(&addresses(it)).contains(&via));
        let neighbour =
            if *sender == self.outside { self.first_hop_from_outside(case) } else { neighbour };
        let mac = neighbour.map_or(OUTSIDE_MAC, |it| text(&it["mac_address"]));
        let family = if from.is_ipv4() { 4 } else { 6 };
        let protocol = match (case.protocol, family) {
            ("gre", _) => "ip.proto == 47".into(),
            ("icmp", 4) => format!("icmp4.type == {}", if is_reply { 0 } else { 8 }),
            ("icmp", _) => format!("icmp6.type == {}", 128 + u8::from(is_reply)),
            (name, _) => format!("{name}.src == {from_port} && {name}.dst == {to_port}"),
        };
        let packet = format!(
            "inport == \"{}\" && eth.src == {} && eth.dst == {mac} && ip{family}.src == {from} \
             && ip{family}.dst == {to} && ip.ttl == 16 && {protocol}",
            id(sender),
            text(&sender["mac_address"]),
        );
        let mut command = self.control(state);
        command.args(["trace", "--minimal"]);
        let trace =
            output(command.arg(format!("neutron-{}", text(&sender["network_id"]))).arg(packet));
        // What a router makes of it, such as an ARP request, is not the packet.
        let is_made_anew = ["arp {", "nd_ns {", "icmp4 {", "icmp6 {", "tcp_reset {"]
            .iter()
            .any(|it| trace.contains(it));
        (trace.contains(&format!("output(\"{}\")", id(receiver))) && !is_made_anew)
            .then_some(())
            .ok_or(trace)
    }
}

impl Drop for Tracer<'_> {
    fn drop(&mut self) {
        STATES.iter().for_each(|state| _ = self.control(state).arg("exit").output());
    }
}

/// A host forgets a packet's connection state on the way through a router. A trace would keep it,
/// so the routers' last flows are made to say what the host does.
fn clear_tracking_in_routers(cloud: &Cloud) {
    cloud.appctl("northd", "pause");
    let flows = cloud.southbound().rows("Logical_Flow");
    let last = flows.iter().filter(|flow| {
        flow["external_ids"]["stage-name"] == "lr_out_delivery" && flow["actions"] == "output;"
    });
    let commands = last.map(|flow| {
        format!("set Logical_Flow {} actions=\"ct_clear;output;\"", text(&flow["_uuid"]))
    });
    cloud.sbctl(&format!("get-connection -- {}", Vec::from_iter(commands).join(" -- ")));
}

/// Routers find each other, and floating IPs, by ARP. A trace cannot, so they are told.
fn teach_neighbours(cloud: &Cloud, ports: &Value) {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_millis();
    let routers = Vec::from_iter(
        items(ports).iter().filter(|it| text(&it["device_owner"]).starts_with("network:router")),
    );
    let (floating, bindings) =
        (cloud.list("floatingip", ""), cloud.southbound().rows("Port_Binding"));
    let mut commands = Vec::new();
    for (own, other) in
        itertools::iproduct!(&routers, &routers).filter(|(a, b)| a["network_id"] == b["network_id"])
    {
        let name = format!("lrp-{}", id(own));
        // A disabled router has none.
        let Some(binding) = bindings.iter().find(|it| it["logical_port"] == name) else { continue };
        let datapath = text(&binding["datapath"]);
        let served = items(&floating).iter().filter(|it| {
            it["router_id"] == other["device_id"]
                && it["floating_network_id"] == other["network_id"]
        });
        let held = addresses(other);
        for address in items(&held).iter().chain(served.map(|it| &it["floating_ip_address"])) {
            let mac = &other["mac_address"];
            commands.push(format!("create MAC_Binding logical_port={name} ip={address} mac={mac} datapath={datapath} timestamp={now}"));
        }
    }
    let gateways = routers.iter().filter(|it| it["device_owner"] == "network:router_gateway");
    for (gateway, address) in itertools::iproduct!(gateways, ["203.0.113.1", "2001:db8:ffff::1"]) {
        let name = format!("lrp-{}", id(gateway));
        let Some(binding) = bindings.iter().find(|it| it["logical_port"] == name) else { continue };
        let datapath = text(&binding["datapath"]);
        commands.push(format!("create MAC_Binding logical_port={name} ip={address:?} mac={OUTSIDE_MAC:?} datapath={datapath} timestamp={now}"));
    }
    // The host may have learnt some already.
    cloud.sbctl(&format!("--all destroy MAC_Binding -- {}", commands.join(" -- ")));
}

#[test]
fn it_agrees_with_ovn_trace_in_a_thousand_random_cases() {
    compare(Topology::build, Topology::case);
}

#[test]
fn it_agrees_with_ovn_trace_in_a_thousand_random_cases_from_outside() {
    compare(Topology::build_public, Topology::case_from_outside);
}

fn compare(build: fn(&Client, u64, &str, usize) -> Topology, next_case: fn(&mut Topology) -> Case) {
    let first = env_number("NUCLEON_SEED", 0);
    let (mut allowed, mut firewalled, mut disagreements) = (0, 0, Vec::new());
    for seed in first..first + SEEDS {
        let mut cloud = Cloud::configured(&format!("{PLUGINS}{NO_QUOTAS}"));
        let mut topology = build(&cloud, seed, HOST, 16);
        topology.add_firewalls(&cloud);
        topology.guests.iter().for_each(|guest| cloud.plug(guest));
        topology
            .guests
            .iter()
            .filter(|it| it["admin_state_up"] == true)
            .for_each(|it| cloud.await_status(it, "ACTIVE"));
        // The server may be about to delete the new addresses' MAC bindings, which the tracer needs.
        cloud.restart_server();
        let tracer = Tracer::start(&cloud);
        for _ in 0..CASES_PER_SEED {
            let case = next_case(&mut topology);
            // A trace tracks no connection, so it cannot undo a translation on a reply to a guest.
            let is_translated = !items(&addresses(&case.destination))
                .iter()
                .any(|it| text(it).parse::<IpAddr>() == Ok(case.to));
            let traces_reply = !is_translated || case.source.is_null();
            let mut traced = tracer.delivers(&case, false, STATES[0]);
            if traced.is_ok() && traces_reply {
                traced = tracer.delivers(&case, true, STATES[usize::from(topology.is_stateful)]);
            }
            let answer = case.ask(&cloud);
            let is_firewalled = answer["blocked_by"]["reason"] == "firewall";
            // Where only the request is traced, a firewall that stops the reply is not compared.
            let stops_only_reply = is_firewalled && answer["blocked_by"]["direction"] == "reply";
            let arrives = answer["reachable"] == true || (stops_only_reply && !traces_reply);
            firewalled += usize::from(is_firewalled);
            allowed += usize::from(traced.is_ok());
            if arrives != traced.is_ok() {
                disagreements.push(format!(
                    "seed {seed}: {answer}\n{}",
                    traced.err().unwrap_or("delivered".into())
                ));
            }
        }
    }
    let total = SEEDS as usize * CASES_PER_SEED;
    println!("{allowed} of {total} are allowed, and firewalls block {firewalled}");
    assert!(
        disagreements.is_empty(),
        "{} differ:\n{}",
        disagreements.len(),
        disagreements[..disagreements.len().min(6)].join("\n\n")
    );
    assert!(allowed * 3 >= total && (total - allowed) * 3 >= total && firewalled >= 10);
}
