//! The page never goes on saying that all is well once it is not.

use rustix::process::Signal;
use serde_json::json;

use super::node;
use super::site::Site;
use crate::support::*;

#[test]
fn a_verdict_ends_with_whatever_it_rests_on() {
    let mut site = Site::start("[DEFAULT]\nagent_down_time = 15");
    let (admin, ann) = (Client::clone(&site.admin), site.member("ann"));
    let [(near, near_subnet), (far, far_subnet)] =
        ["10.0.0.0/24", "10.1.0.0/24"].map(|cidr| admin.network(cidr));
    [&near, &far]
        .into_iter()
        .for_each(|it| _ = admin.update("network", it, json!({"shared": true})));
    let router = admin.router(None, &[&near_subnet, &far_subnet]);
    let group = admin.create("security_group", json!({}));
    let grant = json!({"object_type": "security_group", "object_id": id(&group), "action": "access_as_shared", "target_tenant": "*"});
    admin.create("rbac_policy", grant);
    let rule = admin.rule(&group, json!({"protocol": "icmp"}));
    let ports = [&near, &far].map(|it| ann.port(it, json!({"security_groups": [id(&group)]})));
    ports.iter().for_each(|port| site.bring_up(&admin, port));
    let browser = site.open_as(&ann);
    let await_green = || {
        browser.await_text(".verdict", "Reachable");
        browser.await_text("#state", "Live");
    };
    browser.await_text("#state", "Live");
    ports.iter().for_each(|port| browser.click(&node(port)));
    await_green();

    admin.delete("security_group_rule", &rule);
    browser.await_text(".verdict", "Blocked");
    admin.rule(&group, json!({"protocol": "icmp"}));
    await_green();
    admin.update("router", &router, json!({"admin_state_up": false}));
    browser.await_text(".verdict", "Not known");
    admin.update("router", &router, json!({"admin_state_up": true}));
    await_green();

    site.server().signal(Signal::STOP);
    browser.await_text("#warning", "The server does not answer. The picture is as of");
    assert_eq!([browser.text(".verdict"), browser.text("#state")], ["", "Not live"]);
    site.server().signal(Signal::CONT);
    await_green();

    // The verdict must be gone before any reply can have come.
    let edit = "(all('[name=destination]')[0].dispatchEvent(new Event('input', {bubbles: true})), all('.verdict').length)";
    assert_eq!(browser.value(edit), 0);
    await_green();

    site.appctl("controller", "debug/pause");
    browser.await_text("#answer", "host does not answer");
    site.stop_server();
    browser.await_text("#warning", "The server cannot be reached.");
    assert_eq!((browser.text(".verdict"), browser.errors()), (String::new(), vec![]));
}

#[test]
fn ovn_is_not_up_to_date_while_northd_is_stopped() {
    let site = Site::start("");
    let (network, _) = site.admin.network("10.0.0.0/24");
    let ports = [(); 2].map(|()| site.admin.port(&network, json!({})));
    ports.iter().for_each(|port| site.bring_up(&site.admin, port));
    let browser = site.open_as(&site.admin);
    browser.await_text("#agents", HOST);
    browser.await_text("#ovn", "Up to date");
    ports.iter().for_each(|port| browser.click(&node(port)));
    site.appctl("northd", "pause");
    browser.await_text("#ovn", "ovn-northd has not answered");
    browser.await_text(".verdict", "Allowed, but not confirmed");
    browser.await_text("#state", "Delayed");
    site.appctl("northd", "resume");
    browser.await_text("#ovn", "Up to date");
    browser.await_text(".verdict", "Reachable");
}
