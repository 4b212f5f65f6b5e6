//! A Southbound database that is reached through a relay, or that lets us change little.

use std::net::TcpListener;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_relay_serves_as_the_southbound_database() {
    let mut cloud = Cloud::stopped("");
    let mut relay = Command::new("ovsdb-server");
    relay.arg(format!("--remote=punix:{}", cloud.socket("relay.sock").display()));
    relay.arg(format!("--unixctl={}", cloud.socket("relay.ctl").display()));
    relay.arg(format!("relay:OVN_Southbound:unix:{}", cloud.socket("sb.sock").display()));
    let _relay = Process::start(&mut relay, &cloud.path("relay.log"));
    cloud.configure(&format!(
        "[ovn]\novn_sb_connection = unix:{}",
        cloud.socket("relay.sock").display()
    ));
    cloud.start_server();
    eventually("the host is listed", || items(&cloud.list("agent", "alive=true")).len() == 1);
    cloud.live_port(&cloud.network("10.0.0.0/24").0, json!({}));
    cloud.add_chassis("gone", "gone", "");
    cloud.delete("agent", &json!({"id": "gone"}));
    eventually("its chassis is gone", || cloud.southbound().find("Chassis", "gone").is_none());
    let (_, report) = cloud.operate("doctor");
    assert!(!report.contains("FAILURE"), "{report}");
}

/// A running cloud that reaches the Southbound database through a connection with this restriction.
fn restricted(restriction: &str) -> Lab {
    let mut cloud = Lab::stopped(None, &[], "");
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    cloud.sbctl(&format!("set-connection {restriction} ptcp:{port}:127.0.0.1"));
    let mut control = Command::new("ovs-appctl");
    control.arg("-t").arg(cloud.socket("run/sb.ctl"));
    output(control.args(["ovsdb-server/add-remote", "db:OVN_Southbound,SB_Global,connections"]));
    cloud.configure(&format!(
        "[DEFAULT]\nagent_down_time = 2\n[ovn]\novn_sb_connection = tcp:127.0.0.1:{port}"
    ));
    cloud.start_server();
    cloud
}

#[test]
fn a_mac_binding_that_may_not_be_deleted_is_left_to_age_out() {
    let mut cloud = restricted("read-only");
    let (outside, (network, subnet)) = (cloud.external_network(), cloud.network("10.0.0.0/24"));
    let router = cloud.router(Some(&outside), &[&subnet]);
    cloud.nbctl("--wait=sb sync");
    let gateway =
        cloud.list("port", &format!("device_id={}&network_id={}", id(&router), id(&outside)));
    let name = format!("lrp-{}", id(&gateway[0]));
    let datapath =
        cloud.sbctl(&format!("--bare --columns=datapath find Port_Binding logical_port={name}"));
    let floating = cloud.floating_ip(&outside, &Value::Null);
    cloud.sbctl(&format!(
        r#"create MAC_Binding logical_port={name} datapath={} ip={} mac="02:00:00:00:00:01" timestamp={}"#,
        datapath.trim(),
        text(&floating["floating_ip_address"]),
        i64::MAX / 2
    ));
    let port = cloud.port(&network, json!({}));
    cloud.update("floatingip", &floating, json!({"port_id": id(&port)}));
    cloud.server().await_log("left to age out");
}

#[test]
fn a_refused_delete_of_a_chassis_keeps_no_dead_host_alive() {
    for restriction in ["role=ovn-controller", "read-only"] {
        let mut cloud = restricted(restriction);
        let is_dead = |name| cloud.get(&format!("agents/{name}")).body["agent"]["alive"] == false;
        cloud.add_chassis("first", "first", "");
        eventually("the first is dead", || is_dead("first"));
        let reply = cloud.try_delete("agent", &json!({"id": "first"}));
        assert_eq!((reply.status, reply.header("x-nucleon-pending")), (204, Some("true")));

        cloud.add_chassis("second", "second", "");
        eventually("the second is dead too", || is_dead("second"));
        // A live host would register again, so it is listed again.
        cloud.sbctl("set Chassis_Private second nb_cfg=1000000");
        eventually("the second has answered", || !is_dead("second"));
        let live = json!({"id": "second"});
        cloud.delete("agent", &live);
        eventually("the live host is back", || cloud.try_show("agent", &live).status == 200);
        cloud.server().await_log("ovn-sbctl chassis-del");
    }
}
