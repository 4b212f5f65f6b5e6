//! The lock, the fence, repair, and OVN's absence.

use serde_json::{Value, json};

use crate::support::*;

const LOCK: &str = "neutron_ovn_event_lock";
const PENDING: &str = "x-nucleon-pending";

fn has_switch(cloud: &Cloud, network: &Value) -> bool {
    cloud.northbound().find("Logical_Switch", id(network)).is_some()
}

/// Makes a network that is stored and not in OVN.
#[track_caller]
fn pending_network(cloud: &Cloud) -> Value {
    let reply = cloud.try_create("network", json!({}));
    assert_eq!(reply.header(PENDING), Some("true"));
    reply.expect(201)["network"].take()
}

#[test]
fn a_write_is_in_ovn_when_it_is_answered() {
    let cloud = Cloud::start();
    let reply = cloud.try_create("network", json!({}));
    assert_eq!(reply.header(PENDING), None);
    assert!(has_switch(&cloud, &reply.body["network"]));
}

#[test]
fn a_new_port_starts_down_so_that_northd_need_not_write_it() {
    let mut lab = Lab::stopped(None, &[], "");
    lab.run("stop northd");
    lab.start_server();
    let port = lab.server_port(&lab.network("10.0.0.0/24").0, "");
    assert_eq!(lab.switch_port(&port)["up"], false);
}

#[test]
fn the_worker_does_nothing_while_another_client_holds_the_lock() {
    let mut cloud = Cloud::start();
    let port = cloud.server_port(&cloud.network("10.0.0.0/24").0, HOST);
    cloud.stop_server();
    let mut holder = cloud.northbound();
    eventually("the lock is free", || {
        cloud.northbound().call("lock", json!([LOCK]))["locked"] == true
    });
    holder.call("lock", json!([LOCK]));
    let global = |cloud: &Cloud| {
        ["external_ids", "nb_cfg"]
            .map(|column| cloud.northbound().rows("NB_Global")[0][column].take())
    };
    let before = (global(&cloud), cloud.link.writes());

    cloud.start_server();
    cloud.server().await_log("standing by");
    let network = pending_network(&cloud);
    cloud.plug(&port);
    eventually("the port is up in OVN", || cloud.switch_port(&port)["up"] == true);
    assert_eq!((global(&cloud), cloud.link.writes()), before);
    assert_eq!(cloud.show("port", &port)["status"], "DOWN");
    assert!(cloud.nova.events(&port).is_empty());

    drop(holder);
    eventually("the network is in OVN", || has_switch(&cloud, &network));
    cloud.nova.expect(&port, &["vif-plugged"]);
}

#[test]
fn a_worker_whose_lock_is_stolen_stops() {
    let mut cloud = Cloud::start();
    let mut thief = cloud.northbound();
    thief.call("steal", json!([LOCK]));
    cloud.server().await_log("standing by");
    let network = pending_network(&cloud);
    assert!(!has_switch(&cloud, &network));
    drop(thief);
    eventually("the network is in OVN", || has_switch(&cloud, &network));
}

#[test]
fn a_worker_that_is_fenced_out_takes_over_anew() {
    let cloud = Cloud::start();
    cloud.nbctl(r#"set NB_Global . external_ids:"nucleon:writer"=another"#);
    eventually("it has a new epoch", || cloud.sql("SELECT epoch FROM head") == "2");
    cloud.sql("UPDATE head SET epoch = 7");
    let port = cloud.server_port(&cloud.network("10.0.0.0/24").0, HOST);
    cloud.plug(&port);
    cloud.await_status(&port, "ACTIVE");
    assert_eq!(cloud.sql("SELECT epoch FROM head"), "8");
}

#[test]
fn a_network_created_while_ovn_is_away_appears_when_it_returns() {
    let mut cloud = Cloud::start();
    let doomed = cloud.create("network", json!({}));
    cloud.link.cut();
    cloud.server().await_log("cannot write to OVN");
    let network = pending_network(&cloud);
    cloud.delete("network", &doomed);
    cloud.link.mend();
    eventually("OVN has caught up", || {
        has_switch(&cloud, &network) && !has_switch(&cloud, &doomed)
    });
}

#[test]
fn a_change_to_our_rows_is_undone_and_others_rows_are_left() {
    let mut cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/24");
    let port = cloud.port(&network, json!({}));
    let (switch, name, right) = (id(&network), id(&port), cloud.switch_port(&port));
    let is_right = |cloud: &Cloud| {
        let row = cloud.northbound().find("Logical_Switch_Port", name);
        row.is_some_and(|row| {
            ["addresses", "enabled", "dhcpv4_options"]
                .iter()
                .all(|column| row[column] == right[column])
        })
    };
    for damage in [
        format!("lsp-set-addresses {name} unknown -- lsp-set-enabled {name} disabled"),
        format!("lsp-del {name}"),
        format!("dhcp-options-del {}", text(&right["dhcpv4_options"])),
        format!("ls-del {switch}"),
    ] {
        cloud.nbctl(&damage);
        eventually(&format!("'{damage}' is undone"), || is_right(&cloud));
    }

    cloud.nbctl(&format!(
        "ls-add theirs -- lsp-add {switch} guest -- set Logical_Switch_Port {name} options:theirs=1"
    ));
    cloud.restart_server();
    cloud.update("port", &port, json!({"binding:host_id": HOST}));
    assert_eq!(
        cloud.switch_port(&port)["options"],
        json!({"theirs": "1", "requested-chassis": HOST})
    );
    cloud.delete("port", &port);
    cloud.delete("network", &network);
    assert!(has_switch(&cloud, &network), "the switch went, with another system's port");
    cloud.nbctl("lsp-del guest");
    eventually("the switch has gone", || !has_switch(&cloud, &network));
    cloud.northbound().row("Logical_Switch", "theirs");
}

#[test]
fn a_port_that_ovn_refuses_holds_back_no_other() {
    let mut cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/24");
    cloud.link.cut();
    let ports = [(); 5].map(|()| cloud.port(&network, json!({})));
    cloud.nbctl(&format!("ls-add theirs -- lsp-add theirs {}", id(&ports[2])));
    cloud.link.mend();
    cloud.server().await_log(&format!("OVN refuses port/{}", id(&ports[2])));
    let count = |cloud: &Cloud| {
        cloud.northbound().row("Logical_Switch", id(&network))["ports"].as_array().map(Vec::len)
    };
    eventually("the others are in OVN", || count(&cloud) == Some(4));
    cloud.nbctl("ls-del theirs");
    eventually("it has been tried again", || count(&cloud) == Some(5));
}

#[test]
fn a_restart_rewrites_nothing() {
    let mut cloud = Cloud::start();
    cloud.server_port(&cloud.network("10.0.0.0/24").0, HOST);
    let before = cloud.link.writes().len();
    cloud.restart_server();
    cloud.create("network", json!({}));
    let writes = cloud.link.writes().split_off(before).concat();
    assert_eq!(each(&json!(writes), "op"), json!(["insert"]));
}
