//! Events reach Nova in each server's order, whatever Nova and the proxies before it do.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde_json::json;

use crate::support::*;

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

#[test]
fn a_server_on_which_nova_keeps_failing_holds_up_no_other() {
    [500, 409].into_iter().for_each(fail_for_some_servers);
}

fn fail_for_some_servers(status: u16) {
    let cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/24");
    let ports = [(); 20].map(|()| cloud.server_port(&network, HOST));
    let (failing, others) = ports.split_at(3);
    cloud.nova.answer(|_, _| 503);
    ports.iter().for_each(|port| _ = cloud.update("port", port, json!({"name": "renamed"})));
    let servers = Vec::from_iter(failing.iter().map(|port| port["device_id"].clone()));
    cloud.nova.answer(move |events, _| {
        if events.iter().any(|event| servers.contains(&event["server_uuid"])) {
            status
        } else {
            200
        }
    });
    ports.iter().for_each(|port| cloud.delete("port", port));
    others.iter().for_each(|port| cloud.nova.expect(port, &["changed", "vif-deleted"]));
    eventually("only theirs are left", || cloud.sql("SELECT count(*) FROM outbox") == "6");

    cloud.nova.answer(|_, _| 200);
    cloud.await_empty_outbox();
    ports.iter().for_each(|port| cloud.nova.expect(port, &["changed", "vif-deleted"]));
}

#[test]
fn only_novas_own_answer_ends_an_event() {
    let cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/24");
    let wrong_url = r#"{"message": "The resource could not be found.", "code": "404 Not Found"}"#;
    for (status, page) in [
        (404, "<h1>Not Found</h1>"),
        (404, ""),
        (404, wrong_url),
        (400, "<h1>Bad</h1>"),
        (400, r#"{"message": "Bad request"}"#),
        (422, ""),
        (200, "<form>"),
        (200, "{}"),
        (204, ""),
    ] {
        let (port, before) = (cloud.server_port(&network, HOST), cloud.nova.refusals());
        cloud.nova.intercept(status, page);
        cloud.delete("port", &port);
        eventually("it has been tried", || cloud.nova.refusals() > before);
        cloud.nova.answer(|_, _| 200);
        cloud.nova.expect(&port, &["vif-deleted"]);
    }
    // An older Nova says 404 when it knows none of the servers.
    cloud.nova.answer(|_, _| 404);
    cloud.delete("port", &cloud.server_port(&network, HOST));
    cloud.await_empty_outbox();
}

#[test]
fn a_ports_events_are_merged_while_nova_is_away() {
    let cloud = Cloud::start();
    cloud.nova.answer(|_, _| 503);
    let (network, _) = cloud.network("10.0.0.0/24");
    let [busy, quiet] = [(); 2].map(|()| cloud.server_port(&network, HOST));
    cloud.update("port", &quiet, json!({"name": "once"}));
    let path = format!("/v2.0/ports/{}", id(&busy));
    let rename =
        |n: i32| json!({"method": "PUT", "path": path, "body": {"port": {"name": n.to_string()}}});
    for start in (0..1000).step_by(50) {
        let requests = Vec::from_iter((start..start + 50).map(rename));
        cloud.post("batch", json!({"batch": {"requests": requests}})).expect(200);
    }
    eventually("they are merged", || cloud.sql("SELECT count(*) FROM outbox") == "2");
    let refusals = cloud.nova.refusals();
    eventually("no request from before the merge is under way", || {
        cloud.nova.refusals() > refusals
    });
    cloud.nova.answer(|_, _| 200);
    cloud.await_empty_outbox();
    [busy, quiet].iter().for_each(|port| cloud.nova.expect(port, &["changed"]));
}
