//! Port status, and what Nova is told.

use serde_json::{Value, json};

use crate::support::*;

/// A cloud with a network, and a server's port that is ACTIVE.
fn with_active_port(options: &str) -> (Cloud, Value, Value) {
    let cloud = Cloud::configured(options);
    let (network, _) = cloud.network("10.0.0.0/24");
    let port = cloud.server_port(&network, HOST);
    cloud.plug(&port);
    cloud.await_status(&port, "ACTIVE");
    (cloud, network, port)
}

#[test]
fn nova_hears_of_each_step_once() {
    let (cloud, _, port) = with_active_port("");
    cloud.update("port", &port, json!({"name": "renamed"}));
    assert_eq!(cloud.update("port", &port, json!({"admin_state_up": false}))["status"], "DOWN");
    cloud.update("port", &port, json!({"admin_state_up": true}));
    cloud.await_status(&port, "ACTIVE");
    cloud.unplug(&port);
    cloud.await_status(&port, "DOWN");
    cloud.delete("port", &port);
    let story = [
        "vif-plugged",
        "changed",
        "vif-unplugged",
        "changed",
        "changed",
        "vif-plugged",
        "vif-unplugged",
        "vif-deleted",
    ];
    cloud.nova.expect(&port, &story);

    let events = cloud.nova.events(&port);
    let event = |name| json!({"name": name, "server_uuid": port["device_id"], "tag": id(&port)});
    assert_eq!(events[0], merge(event("network-vif-plugged"), json!({"status": "completed"})));
    assert_eq!(events[1], event("network-changed"));
}

#[test]
fn each_option_silences_its_own_events() {
    for (option, story) in
        [("status", ["changed", "vif-deleted"]), ("data", ["vif-plugged", "vif-unplugged"])]
    {
        let (cloud, _, port) =
            with_active_port(&format!("[DEFAULT]\nnotify_nova_on_port_{option}_changes = false"));
        cloud.update("port", &port, json!({"admin_state_up": false}));
        cloud.delete("port", &port);
        cloud.nova.expect(&port, &story);
    }
}

#[test]
fn a_port_that_is_up_on_its_old_host_is_down() {
    let (cloud, network, port) = with_active_port("");
    cloud.add_chassis("other", "other-host", "");
    assert_eq!(
        cloud.update("port", &port, json!({"binding:host_id": "other-host"}))["status"],
        "DOWN"
    );
    // By the time that a later port is ACTIVE, the worker has had every chance to be wrong.
    let later = cloud.server_port(&network, HOST);
    cloud.plug(&later);
    cloud.nova.expect(&later, &["vif-plugged"]);
    cloud.nova.expect(&port, &["vif-plugged", "vif-unplugged", "changed"]);
    assert_eq!(cloud.show("port", &port)["status"], "DOWN");
}

#[test]
fn what_changed_while_no_server_ran_is_found_at_the_start() {
    let (mut cloud, network, leaving) = with_active_port("");
    let [staying, coming] = [(); 2].map(|()| cloud.server_port(&network, HOST));
    cloud.plug(&staying);
    cloud.nova.expect(&staying, &["vif-plugged"]);
    cloud.await_empty_outbox();
    cloud.kill_server();
    cloud.unplug(&leaving);
    cloud.plug(&coming);
    eventually("OVN has seen both", || {
        cloud.switch_port(&leaving)["up"] == false && cloud.switch_port(&coming)["up"] == true
    });

    cloud.start_server();
    cloud.nova.expect(&leaving, &["vif-plugged", "vif-unplugged"]);
    cloud.nova.expect(&coming, &["vif-plugged"]);
    cloud.nova.expect(&staying, &["vif-plugged"]);
    assert_eq!(
        [leaving, staying, coming].map(|port| cloud.show("port", &port)["status"].take()),
        ["DOWN", "ACTIVE", "ACTIVE"]
    );
}

#[test]
fn an_update_that_changes_nothing_is_no_event() {
    let (cloud, _, port) = with_active_port("");
    let commits = cloud.commits();
    cloud.update(
        "port",
        &port,
        json!({"name": "", "admin_state_up": true, "binding:host_id": HOST}),
    );
    assert_eq!(cloud.commits(), commits);
    cloud.delete("port", &port);
    cloud.nova.expect(&port, &["vif-plugged", "vif-deleted"]);
}

#[test]
fn a_gateway_port_is_active_only_while_a_chassis_carries_it() {
    let cloud = Cloud::start();
    let cms_options =
        |it| cloud.vsctl(&format!("set Open_vSwitch . external_ids:ovn-cms-options={it}"));
    cms_options("none");
    eventually("there is no gateway", || {
        cloud.list("agent", "")[0]["agent_type"] == "OVN Controller agent"
    });
    let tunnelled = cloud.create("network", json!({"router:external": true}));
    cloud.subnet(&tunnelled, "198.51.100.0/24", json!({}));
    let gateways = [cloud.external_network(), tunnelled].map(|outside| {
        let router = cloud.router(Some(&outside), &[]);
        cloud.list("port", &format!("device_id={}", id(&router)))[0].take()
    });
    // By the time that a later port is ACTIVE, the worker has had every chance to be wrong.
    cloud.live_port(&cloud.network("10.0.0.0/24").0, json!({}));
    gateways.iter().for_each(|port| assert_eq!(cloud.show("port", port)["status"], "DOWN"));
    cms_options("enable-chassis-as-gw");
    gateways.iter().for_each(|port| cloud.await_status(port, "ACTIVE"));
    cms_options("none");
    gateways.iter().for_each(|port| cloud.await_status(port, "DOWN"));
}
