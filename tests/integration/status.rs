//! Port status, and what Nova is told.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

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
fn events_wait_for_nova_in_order_and_across_a_crash() {
    let mut cloud = Cloud::start();
    cloud.nova.answer(|_, _| 503);
    let port = cloud.server_port(&cloud.network("10.0.0.0/24").0, HOST);
    cloud.plug(&port);
    cloud.await_status(&port, "ACTIVE");
    cloud.delete("port", &port);
    eventually("Nova has been tried", || cloud.nova.refusals() > 0);
    cloud.kill_server();
    cloud.nova.answer(|_, _| 200);
    cloud.start_server();
    cloud.nova.expect(&port, &["vif-plugged", "vif-deleted"]);
}

#[test]
fn an_event_that_nova_refuses_holds_back_no_other() {
    let cloud = Cloud::start();
    cloud.nova.answer(|_, _| 503);
    let (network, _) = cloud.network("10.0.0.0/24");
    let ports = [(); 3].map(|()| cloud.server_port(&network, HOST));
    ports.iter().for_each(|port| cloud.delete("port", port));
    let bad = ports[1]["id"].clone();
    cloud.nova.answer(
        move |events, _| if events.iter().any(|event| event["tag"] == bad) { 400 } else { 200 },
    );
    cloud.nova.expect(&ports[2], &["vif-deleted"]);
    cloud.nova.expect(&ports[0], &["vif-deleted"]);
    cloud.await_empty_outbox();
}

#[test]
fn a_backlog_that_nova_takes_in_part_is_neither_lost_nor_repeated() {
    let cloud = Cloud::start();
    cloud.nova.answer(|_, _| 503);
    let (network, _) = cloud.network("10.0.0.0/22");
    let ports = Vec::from_iter((0..450).map(|_| cloud.server_port(&network, HOST)));
    ports.iter().for_each(|port| cloud.delete("port", port));
    let (requests, before) = (AtomicUsize::new(0), cloud.nova.refusals());
    cloud.nova.answer(move |_, _| [200, 503, 200, 200][requests.fetch_add(1, Relaxed).min(3)]);
    cloud.await_empty_outbox();
    assert!(cloud.nova.refusals() > before);
    ports.iter().for_each(|port| cloud.nova.expect(port, &["vif-deleted"]));
}
