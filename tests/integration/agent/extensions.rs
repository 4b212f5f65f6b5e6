//! What the agent promises an extension. `tests/agent/probe.rs` has the two that these use.

use rustix::process::Signal;
use serde_json::{Value, json};

use super::*;

fn probe(cloud: &Cloud, extensions: &str) -> Process {
    start(cloud, Command::new(example("probe")), &format!("[agent]\nextensions = {extensions}"))
}

fn ofctl(cloud: &Cloud, verb: &str, argument: &str) -> String {
    let socket = format!("unix:{}", cloud.socket("br-int.mgmt").display());
    output(Command::new("ovs-ofctl").args(["-OOpenFlow14", "--no-stats", verb, &socket, argument]))
}

fn plugged(cloud: &Cloud, network: &Value) -> Value {
    let port = cloud.port(network, json!({"device_id": "first"}));
    cloud.plug(&port);
    cloud.nbctl("--wait=sb sync");
    port
}

fn mac(port: &Value) -> &str {
    text(&port["mac_address"])
}

#[test]
fn an_extension_lives_in_order_and_hears_of_this_hosts_ports_only() {
    let cloud = Cloud::start();
    let network = cloud.network("10.0.0.0/24").0;
    let (present, elsewhere) = (plugged(&cloud, &network), cloud.port(&network, json!({})));
    let links = ["nb.sock", "sb.sock"].map(|socket| link(&cloud, socket));
    let [northbound, southbound] = links.each_ref().map(Link::remotes);
    let mut agent = probe(
        &cloud,
        &format!(
            "Probe\n[ovn]\novn_nb_connection = {northbound}\novn_sb_connection = {southbound}"
        ),
    );
    agent.await_log("probe has started");
    let said = |agent: &Process| {
        Vec::from_iter(
            agent.log().lines().filter_map(|line| Some(line.strip_prefix("probe: ")?.to_owned())),
        )
    };
    let port = id(&present);
    let expected = [
        "new",
        "initialize",
        "start with 1 on br-int",
        &format!("port {port} of \"first\""),
        &format!("Insert {port} [\"true\"]"),
    ];
    assert_eq!(said(&agent)[..4], expected[..4]);
    agent.await_log(expected[4]);

    cloud.update("port", &elsewhere, json!({"device_id": "second", "admin_state_up": false}));
    cloud.update("port", &present, json!({"device_id": "second", "admin_state_up": false}));
    agent.await_log(&format!("port {port} of \"second\""));
    agent.await_log(&format!("Update {port} [\"false\"]"));
    cloud.unplug(&present);
    agent.await_log(&format!("gone {port}"));
    let later = plugged(&cloud, &network);
    agent.await_log(&format!("Insert {}", id(&later)));
    assert!(!agent.log().contains("Delete"));
    assert!(links.iter().all(|link| link.has_heard(port) && !link.has_heard(id(&elsewhere))));
    agent.await_log(&format!("port {}", id(&later)));
    assert!(
        matches!(&ofctl(&cloud, "dump-flows", "table=200"), flows if flows.lines().count() == 1 && flows.contains(mac(&later)))
    );
}

#[test]
fn it_opens_one_connection_to_each_database_that_is_needed() {
    for (extensions, expected) in [("rogue", [1, 1, 0]), ("rogue, probe", [1, 1, 1])] {
        let cloud = Cloud::stopped("");
        let links = ["ovs.sock", "sb.sock", "nb.sock"].map(|socket| link(&cloud, socket));
        let [switch, southbound, northbound] = links.each_ref().map(Link::remotes);
        let options = format!(
            "{extensions}\n[ovs]\novsdb_connection = {switch}\n\
             [ovn]\novn_sb_connection = {southbound}\novn_nb_connection = {northbound}"
        );
        let mut agent = probe(&cloud, &options);
        extensions.split(", ").for_each(|name| _ = agent.await_log(&format!("{name} has started")));
        assert_eq!(links.each_ref().map(Link::connections), expected, "{extensions}");
    }
}

#[test]
fn a_bad_start_says_why() {
    let cloud = Cloud::stopped("");
    let refusal = |options| {
        let output = stock()
            .arg("--config-file")
            .arg(configure(&cloud, "bad", "ovs.sock", options))
            .output()
            .unwrap();
        assert!(!output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(
        refusal("[agent]\nextensions = metering, qos")
            .contains("no extension \"qos\"; there are metadata, metering")
    );
    let mut first = start(&cloud, stock(), "[agent]\nextensions =");
    first.await_log("runs []");
    assert!(refusal("[agent]\nextensions =").contains("another agent is running"));
    cloud.vsctl("remove Open_vSwitch . external_ids system-id");
    first.await_log("waiting for Open vSwitch to have external_ids:system-id");
}

#[test]
fn one_that_fails_is_restarted_and_none_can_touch_anothers_flows() {
    let cloud = Cloud::start();
    let network = cloud.network("10.0.0.0/24").0;
    let port = plugged(&cloud, &network);
    ofctl(&cloud, "add-flow", "table=200,priority=10,cookie=7,actions=drop");
    let mut agent = probe(&cloud, "probe, rogue");
    agent.await_log("probe has started");
    agent.await_log("has no column Port_Binding.no_such_column");
    let flows = || {
        let mut lines =
            Vec::from_iter(ofctl(&cloud, "dump-flows", "table=200").lines().map(str::to_owned));
        lines.sort();
        lines
    };
    let before = flows();
    assert_eq!(before.len(), 2);
    for (order, sign) in [
        ("steal", "rogue: refused 6"),
        ("panic", "it panicked"),
        ("fail", "a task fails as asked"),
        ("block", "rogue: blocks"),
    ] {
        cloud.update("port", &port, json!({"device_id": order}));
        agent.await_log(sign);
        assert_eq!(flows(), before);
    }
    let later = plugged(&cloud, &network);
    agent.await_log(&format!("probe: port {}", id(&later)));
    assert_eq!(agent.log().matches("probe: new").count(), 1);
    assert!(!agent.log().contains("rogue: a row"));
    agent.end(Signal::TERM);
    // A process that has panicked fails its test, unless its log is emptied.
    fs::write(cloud.path("agent.log"), "").unwrap();
}

#[test]
fn stale_flows_go_once_the_new_ones_are_in() {
    let cloud = Cloud::start();
    let network = cloud.network("10.0.0.0/24").0;
    let [stays, leaves] = [(); 2].map(|()| plugged(&cloud, &network));
    ofctl(&cloud, "add-flow", "table=200,cookie=7,actions=drop");
    let mut agent = probe(&cloud, "probe");
    agent.await_log("probe has started");
    agent.end(Signal::KILL);
    let flows = || ofctl(&cloud, "dump-flows", "table=200");
    assert_eq!(flows().lines().count(), 3);

    cloud.unplug(&leaves);
    let mut agent = probe(&cloud, "probe");
    eventually("the stale flow has gone", || {
        let flows = flows();
        assert!(flows.contains(mac(&stays)) && flows.contains("cookie=0x7,"), "{flows}");
        !flows.contains(mac(&leaves))
    });
    ofctl(&cloud, "del-flows", &format!("table=200,dl_src={}", mac(&stays)));
    eventually("a flow that someone removed is back", || flows().contains(mac(&stays)));

    agent.end(Signal::TERM);
    let _agent = probe(&cloud, "");
    eventually("an extension that is not chosen has no flows", || flows().lines().count() == 1);
}

#[test]
fn a_flow_that_cannot_be_put_back_keeps_no_other_out() {
    let cloud = Cloud::start();
    let port = plugged(&cloud, &cloud.network("10.0.0.0/24").0);
    cloud.await_status(
        &cloud.update("port", &port, json!({"binding:host_id": HOST, "device_id": "group"})),
        "ACTIVE",
    );
    let add_group = || ofctl(&cloud, "add-group", "group_id=7777,type=all");
    let await_flows = |count| {
        eventually("the flows are in", || {
            ofctl(&cloud, "dump-flows", "table=202").lines().count() == count
        });
    };
    add_group();
    let _agent = probe(&cloud, "rogue");
    await_flows(3);
    ofctl(&cloud, "del-groups", "group_id=7777");
    ofctl(&cloud, "del-flows", "table=202");
    await_flows(2);
    add_group();
    await_flows(3);
}

#[test]
fn flows_are_put_back_after_either_restart() {
    let Some(lab) = Lab::start(&["hv1"], "") else { return };
    let network = lab.network("10.0.0.0/24").0;
    let [first, second] = [(); 2].map(|()| lab.server_port(&network, "hv1"));
    lab.boot("vm", &first);
    let mut agent = start_on(&lab, "hv1", Some("probe"), "[agent]\nextensions = probe");
    agent.await_log("probe has started");
    let flows = || lab.run("exec hv1 ovs-ofctl dump-flows br-int table=200");
    for process in ["hv1", "hv1.vswitchd"] {
        lab.run("exec hv1 ovs-ofctl add-flow br-int table=200,cookie=7,actions=drop");
        lab.run(&format!("stop {process} --kill"));
        if process == "hv1.vswitchd" {
            lab.run(&format!("exec hv1 ovs-vsctl --no-wait add-port br-int late -- set Interface late type=internal external_ids:iface-id={}", id(&second)));
            agent.await_log(&format!("probe: port {}", id(&second)));
        }
        lab.run(&format!("start {process}"));
        eventually(
            "the bridge is wiped, and our flow is back",
            || matches!(flows(), now if !now.contains("cookie=0x7,") && now.contains(mac(&first))),
        );
    }
    eventually("the flow that was added meanwhile is in", || flows().contains(mac(&second)));
    assert_eq!(agent.log().matches("probe: new").count(), 1);
}

#[test]
fn the_example_keeps_guests_from_sending_mail() {
    let Some(lab) = Lab::start(&["hv1"], "") else { return };
    lab.boot("vm", &{
        let network = lab.create(
            "network",
            json!({"provider:network_type": "flat", "provider:physical_network": "physnet1"}),
        );
        lab.subnet(&network, "203.0.113.0/24", json!({}));
        lab.server_port(&network, "hv1")
    });
    lab.await_connect("vm", "outside", "203.0.113.1", 2525);
    let mut agent = start_on(
        &lab,
        "hv1",
        Some("smtp_guard"),
        "[agent]\nextensions = smtp_guard\n[smtp_guard]\nport = 2525",
    );
    agent.await_log("smtp_guard has started");
    eventually("mail is stopped", || lab.connect("vm", "outside", "203.0.113.1", 2525).is_none());
    lab.await_connect("vm", "outside", "203.0.113.1", 80);
}
