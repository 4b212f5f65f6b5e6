//! Guests ask for their metadata, in namespaces that have no other way out.

use rustix::process::Signal;
use serde_json::{Value, json};

use super::*;

const V4: &str = "192.0.2.254";
const V6: &str = "fe80::254%eth0";

struct Host {
    agent: Process,
    nova: Process,
    lab: Lab,
}

impl Host {
    fn start(options: &str) -> Option<Self> {
        let lab = Lab::start(&["hv1"], METADATA)?;
        let mut nova = lab.spawn(
            "hv1",
            &format!("python3 {}", source("tests/agent/nova_metadata.py").display()),
            "nova.log",
        );
        nova.await_log("ready");
        Some(Self { agent: start_on(&lab, "hv1", None, options), nova, lab })
    }

    /// A guest on a new network. It is served by the time that this returns.
    fn guest(&self, name: &str) -> Value {
        let port = self.lab.server_port(&self.lab.network("10.0.0.0/24").0, "hv1");
        self.lab.boot(name, &port);
        self.await_answer(name, V4);
        port
    }

    /// The status and body of each reply. `request` is Python: `c.request`'s arguments.
    fn ask(&self, guest: &str, address: &str, request: &str, times: usize) -> Vec<(u16, Value)> {
        let program = format!(
            "import http.client, json\nfor _ in range({times}):\n  c = http.client.HTTPConnection('{address}', 80, timeout=3)\n  \
             try: c.request({request}); r = c.getresponse(); print(json.dumps([r.status, r.read().decode()]))\n  \
             except OSError: print('[0, \"\"]')"
        );
        let parse = |line| {
            let (status, body): (u16, String) = serde_json::from_str(line).unwrap();
            (status, serde_json::from_str(&body).unwrap_or(body.into()))
        };
        self.lab.python(guest, &program).lines().map(parse).collect()
    }

    fn get(&self, guest: &str, address: &str) -> (u16, Value) {
        self.ask(guest, address, "'GET', '/'", 1).remove(0)
    }

    #[track_caller]
    fn await_answer(&self, guest: &str, address: &str) -> Value {
        eventually("the guest is served", || self.get(guest, address).0 == 200);
        self.get(guest, address).1
    }

    /// The inode of each namespace, and its name.
    fn namespaces(&self) -> String {
        self.lab.run("exec hv1 ls -i /run/netns")
    }

    fn restart(&mut self, options: &str) {
        self.agent.end(Signal::KILL);
        self.agent = start_on(&self.lab, "hv1", None, options);
    }
}

fn namespace(port: &Value) -> String {
    format!("ovnmeta-{}", text(&port["network_id"]))
}

#[test]
fn a_guest_is_known_by_its_port_and_not_by_its_word() {
    let Some(mut host) = Host::start("") else { return };
    let [a, b] = ["a", "b"].map(|name| host.guest(name));
    assert_eq!(addresses(&a), addresses(&b));
    let lie = format!(
        "'POST', '/x?y=%20', 'pass', {{'X-Instance-ID': '{}', 'X-Forwarded-For': '10.9.9.9', 'X-Metadata-Provider': 'x'}}",
        text(&b["device_id"])
    );
    let (status, seen) = host.ask("a", V4, &lie, 1).remove(0);
    assert_eq!((status, seen.get("x-metadata-provider")), (200, None));
    let identity = json!({"x-instance-id": [a["device_id"]], "x-tenant-id": [a["project_id"]], "x-forwarded-for": addresses(&a)});
    assert_has(&seen, merge(identity, json!({"line": "POST /x?y=%20", "body": "pass"})));
    assert_eq!(host.get("b", V4).1["x-instance-id"], json!([b["device_id"]]));

    let tap = host.lab.run(&format!(
        "exec hv1 ovs-vsctl --bare --columns=name find Interface external_ids:iface-id={}",
        id(&b)
    ));
    for (instance, status) in [("a-later-one", 404), (text(&b["device_id"]), 200)] {
        host.lab.run(&format!(
            "exec hv1 ovs-vsctl set Interface {tap} external_ids:vm-uuid={instance}"
        ));
        eventually("only the instance that it was plugged for is served", || {
            host.get("b", V4).0 == status
        });
    }
    host.lab.run(&format!("exec hv1 ovs-vsctl remove Interface {tap} external_ids vm-uuid"));
    host.lab.update("port", &b, json!({"device_id": ""}));
    eventually("a port with no instance is not found", || host.get("b", V4).0 == 404);
    assert_eq!(
        host.ask("a", V4, "'GET', '/crash'", 1),
        [(500, json!("500 Internal Server Error\n"))]
    );
    host.nova.end(Signal::KILL);
    assert_eq!(host.get("a", V4), (503, json!("503 Service Unavailable\n")));

    host.lab.run("unplug hv1 b");
    eventually("the namespace goes with the last port", || {
        !host.namespaces().contains(&namespace(&b))
    });
    assert_eq!(host.lab.run("exec hv1 ovs-vsctl list-ports br-int").lines().count(), 2);
    assert!(!host.agent.log().contains("= secret"));
}

#[test]
fn a_host_whose_only_port_is_ipv6_only_serves_it() {
    let Some(host) = Host::start("") else { return };
    let network = host.lab.create("network", json!({}));
    host.lab.subnet(&network, "fd00::/64", json!({"ipv6_address_mode": "dhcpv6-stateful"}));
    let port = host.lab.server_port(&network, "hv1");
    host.lab.run(&format!("plug hv1 {} {} six", id(&port), text(&port["mac_address"])));
    assert_eq!(host.await_answer("six", V6)["x-instance-id"], json!([port["device_id"]]));
}

#[test]
fn one_guests_flood_costs_its_neighbour_nothing() {
    let Some(host) = Host::start(
        "[metadata_rate_limiting]\nbase_query_rate_limit = 30\nbase_window_duration = 3600",
    ) else {
        return;
    };
    let greedy = host.guest("greedy");
    host.lab.boot("modest", &host.lab.server_port(&json!({"id": greedy["network_id"]}), "hv1"));
    assert_eq!(
        host.ask("greedy", V4, "'POST', '/', headers={'Content-Length': '70000'}", 1)[0].0,
        413
    );
    assert!(
        [431, 0]
            .contains(&host.ask("greedy", V4, "'GET', '/', headers={'X': 'x' * 40000}", 1)[0].0)
    );
    let statuses = Vec::from_iter(
        host.ask("greedy", V4, "'GET', '/'", 40).into_iter().map(|(status, _)| status),
    );
    assert!(statuses.is_sorted() && statuses[0] == 200 && statuses[30] == 429, "{statuses:?}");
    let hoard = format!(
        "import socket\nheld = [socket.create_connection(('{V4}', 80), 3) for _ in range(17)]\nprint(held[16].recv(1))"
    );
    assert_eq!(host.lab.python("greedy", &hoard), "b''");
    host.await_answer("modest", V4);
}

#[test]
fn a_reconnect_fails_no_request_and_a_restart_keeps_the_namespaces() {
    let Some(mut host) = Host::start("") else { return };
    // Only the agent's connections are cut: ovn-controller has outages of its own.
    let links = ["sb.sock", "hv1/db.sock"].map(|name| link(&host.lab, name));
    let (southbound, switch) = (links[0].remotes(), links[1].remotes());
    host.restart(&format!("[metadata_rate_limiting]\nrate_limit_enabled = false\n[ovn]\novn_sb_connection = {southbound}\n[ovs]\novsdb_connection = {switch}"));
    let [_, gone] = ["a", "b"].map(|name| host.guest(name));
    let before = host.namespaces();
    let served = |host: &Host| {
        host.ask("a", V4, "'GET', '/'", 20).iter().for_each(|reply| assert_eq!(reply.0, 200))
    };
    for (link, option) in links.iter().zip(["ovn_sb_connection", "ovsdb_connection"]) {
        link.cut();
        host.agent.await_log(&format!("{option}: "));
        served(&host);
        link.mend();
        eventually("the agent is back", || {
            served(&host);
            host.agent.log().contains(&format!("{option} again"))
        });
    }
    host.lab.restart_server();
    served(&host);
    assert_eq!(host.namespaces(), before);

    host.agent.end(Signal::KILL);
    host.lab.run("unplug hv1 b");
    host.restart("");
    host.await_answer("a", V4);
    let kept = before.lines().find(|line| !line.contains(&namespace(&gone))).unwrap();
    eventually("only the stale namespace has gone", || host.namespaces() == kept.trim());
}

#[test]
fn what_is_broken_is_rebuilt_and_holds_up_no_other_network() {
    let Some(mut host) = Host::start("") else { return };
    let [a, b] = ["a", "b"].map(|name| host.guest(name));
    host.agent.end(Signal::KILL);
    host.lab.run(&format!("exec hv1 umount /run/netns/{}", namespace(&a)));
    host.restart("");
    for guest in ["b", "a"] {
        host.await_answer(guest, V4);
    }
    let tap = format!("tap{:.10}0", text(&b["network_id"]));
    for damage in [
        format!("ovs-vsctl del-port {tap}"),
        format!("ovs-vsctl del-port {tap} -- add-port br-ex {tap}"),
        format!("ip link delete {tap}"),
    ] {
        host.lab.run(&format!("exec hv1 {damage}"));
        host.await_answer("b", V4);
    }

    // As a reboot leaves a network whose guests have moved away.
    host.agent.end(Signal::KILL);
    host.lab.run("unplug hv1 b");
    host.lab.run(&format!("exec hv1 ip netns delete {}", namespace(&b)));
    host.restart("");
    eventually("its interface has gone", || {
        !host.lab.run("exec hv1 ovs-vsctl list-ports br-int").contains(&tap)
    });
}

#[test]
fn one_host_serves_guests_on_two_segments_that_have_switches_of_their_own() {
    let Some(mut host) = Host::start("") else { return };
    host.lab.configure(&format!("{METADATA}[ovn]\nlogical_switch_per_vlan_segment = true\n"));
    host.lab.restart_server();
    // The agent outlives a hangup, which logrotate sends.
    host.agent.signal(Signal::HUP);
    host.agent.await_log("the reload is done");
    let network = host.lab.bare_network();
    for (guest, vlan, cidr) in [("a", 7, "10.1.0.0/24"), ("b", 8, "10.2.0.0/24")] {
        let (segment, subnet) = host.lab.segment(&network, "physnet1", vlan, cidr);
        let fixed_ips = json!([{"subnet_id": id(&subnet)}]);
        let port = host.lab.port(
            &network,
            json!({"fixed_ips": fixed_ips, "device_id": guest, "binding:host_id": "hv1"}),
        );
        let ports = host.lab.nbctl(&format!("lsp-list neutron-{}", id(&segment)));
        assert!(ports.contains(id(&port)) && ports.lines().count() == 3, "{ports}");
        assert_eq!(
            host.lab
                .nbctl(&format!("get Logical_Switch_Port provnet-{} tag_request", id(&segment))),
            "[]"
        );
        host.lab.boot(guest, &port);
        assert_eq!(host.await_answer(guest, V4)["x-instance-id"], json!([guest]));
    }
    assert!(!host.lab.nbctl("ls-list").contains(id(&network)));
}
