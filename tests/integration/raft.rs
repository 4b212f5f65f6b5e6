//! OVN's databases as raft clusters.

use serde_json::json;

use crate::support::*;

#[test]
fn statuses_are_right_after_elections_and_monitors_resume() {
    let fleet = Fleet::start("");
    let client = fleet.servers[0].client();
    let (network, _) = client.network("10.0.0.0/24");
    let ports = [(); 4].map(|()| client.server_port(&network, HOST));
    for (port, database) in ports.iter().zip(["nb", "sb", "nb", "sb"]) {
        let leader = fleet.lab(&format!("leader {database}"));
        fleet.call_election(database);
        fleet.plug(port);
        eventually("another member leads", || fleet.lab(&format!("leader {database}")) != leader);
        fleet.nova.expect(port, &["vif-plugged"]);
    }
    assert_eq!(each(&client.list("port", ""), "status"), json!(vec!["ACTIVE"; 4]));
    for server in &fleet.servers {
        eventually("its monitor has resumed", || {
            server
                .log()
                .lines()
                .any(|line| line.contains("OVN_Southbound") && line.contains("resumes=true"))
        });
    }
}

#[test]
fn a_leader_that_goes_silent_with_its_sockets_open_is_left() {
    let fleet = Fleet::start("");
    let (client, leader) = (fleet.servers[0].client(), fleet.lab("leader nb"));
    fleet.lab(&format!("stop {leader} --freeze"));
    let network = client.create("network", json!({}));
    eventually("the network is in OVN", || {
        fleet.northbound().find("Logical_Switch", id(&network)).is_some()
    });
    // It now reads the write that it was sent, from a worker whose term is over.
    client.delete("network", &network);
    let later = client.create("network", json!({}));
    fleet.lab(&format!("start {leader}"));
    let switches = || {
        each(
            &json!(
                Ovsdb::connect(&fleet.path(&format!("{leader}.sock")), "OVN_Northbound")
                    .rows("Logical_Switch")
            ),
            "_uuid",
        )
    };
    eventually("it has caught up", || switches() == json!([id(&later)]));
}

#[test]
fn a_transaction_that_runs_twice_does_no_harm() {
    let mut cloud = Cloud::start();
    cloud.link.repeat();
    let (outside, (network, subnet)) = (cloud.external_network(), cloud.network("10.0.0.0/24"));
    cloud.router(Some(&outside), &[&subnet]);
    let port = cloud.port(&network, json!({}));
    cloud.delete("floatingip", &cloud.floating_ip(&outside, &port));
    let count = |table| cloud.northbound().rows(table).len();
    assert_eq!(
        ["Logical_Switch", "Logical_Router", "DHCP_Options", "NAT"].map(count),
        [2, 1, 1, 1]
    );
    assert!(!cloud.server().log().contains("WARN"));
}
