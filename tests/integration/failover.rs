//! Several servers, and the loss of the one that is the worker.

use std::collections::BTreeSet;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::*;

const LOCK: &str = "neutron_ovn_event_lock";

/// A fleet with a thousand ports, and one more that is bound and not yet plugged.
fn prepared() -> (Fleet, Value) {
    let fleet = Fleet::start("");
    let client = fleet.servers[0].client();
    let (network, _) = client.network("10.0.0.0/16");
    client.create_many("port", vec![json!({"network_id": id(&network)}); 1000]);
    let port = client.server_port(&network, HOST);
    eventually("all are in OVN", || {
        fleet.northbound().find("Logical_Switch_Port", id(&port)).is_some()
    });
    fleet.lab("nbctl --timeout=60 --wait=hv sync");
    (fleet, port)
}

#[test]
fn every_server_takes_writes_and_shows_the_others_at_once() {
    let fleet = Fleet::start("");
    assert_eq!(fleet.servers.each_ref().map(Server::starts), [1, 1, 1], "a server failed to start");
    let first_rules = "SELECT count(*) FROM records WHERE kind = 'default_security_group_rule'";
    assert_eq!(fleet.database.sql(first_rules), "4");
    let clients = fleet.servers.each_ref().map(Server::client);
    let (network, _) = clients[0].network("10.0.0.0/23");
    let group = clients[1].create("security_group", json!({}));
    let ports = in_parallel(300, |index| {
        let (writer, reader) = (&clients[index % 3], &clients[(index + 1) % 3]);
        let rule = writer.rule(
            &group,
            json!({"protocol": "udp", "port_range_min": index + 1, "port_range_max": index + 1}),
        );
        assert_eq!(reader.show("security_group_rule", &rule), rule);
        let port = writer.port(&network, json!({}));
        assert_eq!(reader.show("port", &port), port);
        port
    });
    assert_eq!(
        ports.iter().map(|port| addresses(port).to_string()).collect::<BTreeSet<_>>().len(),
        300
    );

    // A server that is not the worker also waits for its write to be in OVN.
    eventually("a write is answered as applied", || {
        let reply = fleet.roles().1.client().try_create("network", json!({}));
        let is_applied = reply.header("x-nucleon-pending").is_none();
        assert!(
            !is_applied
                || fleet.northbound().find("Logical_Switch", id(&reply.body["network"])).is_some()
        );
        is_applied
    });
}

#[test]
fn another_server_takes_over_from_one_that_is_killed_or_stopped() {
    let (fleet, port) = prepared();
    fleet.lab(&format!("nbctl lsp-del {}", id(&port)));
    let mut northbound = fleet.northbound();
    let query = json!(["OVN_Northbound", {"op": "wait", "table": "Logical_Switch_Port", "timeout": 60_000,
        "where": [["name", "==", id(&port)]], "columns": [], "until": "!=", "rows": []}]);
    timed("a deleted row is back", || assert_eq!(northbound.call("transact", query), json!([{}])));

    let (worker, other) = fleet.roles();
    timed("status follows a plug after kill -9", || {
        worker.end(Signal::KILL);
        fleet.plug(&port);
        other.client().await_status(&port, "ACTIVE");
    });
    fleet.nova.expect(&port, &["vif-plugged"]);
    worker.start();
    let (worker, other) = fleet.roles();
    timed("status follows an unplug after SIGTERM", || {
        worker.end(Signal::TERM);
        fleet.unplug(&port);
        other.client().await_status(&port, "DOWN");
    });
    fleet.nova.expect(&port, &["vif-plugged", "vif-unplugged"]);
}

#[test]
fn a_frozen_worker_is_replaced_and_writes_nothing_when_it_thaws() {
    let (fleet, port) = prepared();
    let (worker, other) = fleet.roles();
    timed("status follows a plug after a freeze", || {
        worker.signal(Signal::STOP);
        fleet.plug(&port);
        other.client().await_status(&port, "ACTIVE");
    });
    let (before, standbys) =
        (worker.northbound.writes(), worker.log().matches("standing by").count());
    let network = other.client().create("network", json!({}));
    worker.signal(Signal::CONT);
    worker.client().show("network", &network);
    eventually("it stands by", || worker.log().matches("standing by").count() > standbys);
    assert_eq!(worker.northbound.writes(), before);
    fleet.nova.expect(&port, &["vif-plugged"]);
}

#[test]
fn a_worker_that_loses_its_database_resigns_and_answers_503() {
    let fleet = Fleet::start("");
    let port = fleet.servers[0]
        .client()
        .server_port(&fleet.servers[1].client().network("10.0.0.0/24").0, HOST);
    let (worker, other) = fleet.roles();
    worker.sql.stall();
    fleet.plug(&port);
    for path in ["networks", "/healthcheck"] {
        worker.client().get(path).refused(503, "ServiceUnavailable");
    }
    other.client().await_status(&port, "ACTIVE");
    worker.sql.mend();
    eventually("it serves again", || {
        worker.client().try_show("port", &port).body["port"]["status"] == "ACTIVE"
    });
}

#[test]
fn a_worker_that_loses_the_southbound_database_makes_way() {
    let fleet = Fleet::start("");
    let (worker, other) = fleet.roles();
    let port = other.client().server_port(&other.client().network("10.0.0.0/24").0, HOST);
    worker.southbound.cut();
    fleet.plug(&port);
    other.client().await_status(&port, "ACTIVE");
}

#[test]
fn another_programs_lock_is_never_stolen() {
    let fleet = Fleet::start("");
    let mut holder = fleet.northbound();
    holder.call("steal", json!([LOCK]));
    eventually("the worker says that it waits", || {
        fleet.database.sql("SELECT count(*) FROM worker WHERE blocked") == "1"
    });
    // Even when the server that waits for it freezes, and is replaced.
    let (worker, other) = fleet.roles();
    worker.signal(Signal::STOP);
    eventually("another waits", || {
        fleet.try_worker().is_some_and(|next| {
            !std::ptr::eq(next, worker) && next.log().contains("another client holds")
        })
    });
    let network = other.client().create("network", json!({}));
    assert_eq!(
        holder.call("transact", json!(["OVN_Northbound", {"op": "assert", "lock": LOCK}])),
        json!([{}])
    );
    assert_eq!(fleet.northbound().find("Logical_Switch", id(&network)), None);
    worker.signal(Signal::CONT);
    drop(holder);
    eventually("the network is in OVN", || {
        fleet.northbound().find("Logical_Switch", id(&network)).is_some()
    });
}

#[test]
fn a_deleted_agent_is_gone_from_every_server() {
    let fleet = Fleet::start("");
    fleet.lab("sbctl --id=@e create Encap type=geneve ip=192.0.2.9 chassis_name=old -- --id=@c create Chassis name=old hostname=old encaps=@e -- create Chassis_Private name=old chassis=@c");
    let (other, agent) = (fleet.roles().1.client(), json!({"id": "old"}));
    eventually("it is listed", || other.try_show("agent", &agent).status == 200);
    other.delete("agent", &agent);
    fleet
        .servers
        .iter()
        .for_each(|server| drop(server.client().try_show("agent", &agent).expect(404)));
    eventually("its rows are gone", || {
        fleet
            .lab("sbctl --bare --columns=name list Chassis_Private -- --columns=name list Chassis")
            .matches("old")
            .count()
            == 0
    });
}

#[test]
fn restoring_an_old_dump_under_running_servers_halts_them_all() {
    let fleet = Fleet::start("");
    let client = fleet.servers[0].client();
    client.create("network", json!({}));
    let load_dump = fleet.database.dump();
    client.create("network", json!({}));
    eventually("both are in OVN", || fleet.northbound().rows("Logical_Switch").len() == 2);
    // A worker's statement may deadlock with the restore, and the database may end either.
    eventually("it is restored", load_dump);
    for server in &fleet.servers {
        eventually("it is halted", || {
            server.client().get("networks").body.to_string().contains("a later state of this store")
        });
    }
    assert_eq!(fleet.northbound().rows("Logical_Switch").len(), 2);
}
