//! A store in a Galera cluster whose proxy sends writes to every node.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::*;

/// One test has all of these steps, because a cluster takes long to start.
#[test]
fn commits_keep_one_order_across_nodes_and_within_their_limits() {
    let galera = Galera::start(Balance::AllNodes, "");
    let fleet = Fleet::start_on(SharedDatabase::Galera(galera.into()), "");
    let SharedDatabase::Galera(galera) = &fleet.database else { unreachable!() };
    // The proxy could lead all three committers to one node by chance, so each gets its own.
    for (server, node) in fleet.servers.iter().zip(&galera.nodes) {
        server.end(rustix::process::Signal::TERM);
        server.start_with(&format!("[database]\nconnection = {}", Mariadb::url(&node.path(""))));
    }
    no_write_is_refused_or_made_twice(&fleet);
    a_node_without_a_quorum_answers_no_read(&fleet, galera);
    large_changes_respect_the_limits_on_a_write_set(&fleet, galera);
}

fn no_write_is_refused_or_made_twice(fleet: &Fleet) {
    let clients = fleet.servers.each_ref().map(Server::client);
    let (network, _) = clients[0].network("10.0.0.0/22");
    let body = json!({"network_id": id(&network)});
    in_parallel(200, |index| {
        let (writer, reader) = (&clients[index % 3], &clients[(index + 1) % 3]);
        if index == 40 {
            // A bulk takes far longer to decide than the writes that it competes with.
            writer.create_many("port", vec![body.clone(); 300]);
        }
        let port = writer.create("port", body.clone());
        assert_eq!(reader.show("port", &port), port);
    });
    let ports = clients[1].list("port", "");
    let held = BTreeSet::from_iter(items(&ports).iter().map(|it| addresses(it).to_string()));
    assert_eq!((items(&ports).len(), held.len()), (500, 500));
}

fn a_node_without_a_quorum_answers_no_read(fleet: &Fleet, galera: &Galera) {
    let clients = fleet.servers.each_ref().map(Server::client);
    let create = || clients[0].with("idempotency-key", "k").try_create("network", json!({}));
    galera.isolate(2, true);
    eventually("the other nodes take a write", || create().status == 201);
    let network = create().body["network"].take();
    clients[2].try_show("network", &network).refused(503, "ServiceUnavailable");
    galera.isolate(2, false);
    galera.await_whole();
    eventually("the node serves again", || clients[2].try_show("network", &network).status == 200);
}

fn large_changes_respect_the_limits_on_a_write_set(fleet: &Fleet, galera: &Galera) {
    let (node, client) = (&galera.nodes[0], fleet.servers[0].client());
    let bulk = json!({"networks": vec![json!({"description": "long ".repeat(50)}); 200]});
    let before = client.list("network", "");
    for (limit, low, usual) in
        [("wsrep_max_ws_rows", 100, 0), ("wsrep_max_ws_size", 100_000, 1 << 30)]
    {
        node.sql(&format!("SET GLOBAL {limit} = {low}"));
        let said = client.post("networks", bulk.clone()).refused(413, "HTTPRequestEntityTooLarge");
        assert!(said.contains(limit), "{said}");
        node.sql(&format!("SET GLOBAL {limit} = {usual}"));
    }
    assert_eq!(client.list("network", ""), before);

    fleet.servers.iter().for_each(|server| server.end(rustix::process::Signal::TERM));
    node.sql("SET GLOBAL wsrep_max_ws_size = 100000, GLOBAL wsrep_provider_options = 'pc.ignore_sb=true'");
    let operator =
        Cloud::stopped(&format!("[database]\nconnection = {}", Mariadb::url(&node.path(""))));
    assert!(operator.operate("doctor").1.contains("pc.ignore_sb lets"));
    assert_eq!(operator.operate("backup saved").0, 0);
    assert!(std::fs::metadata(operator.path("saved")).unwrap().len() > 200_000);
    let (status, printed) = operator.operate("restore saved --replace");
    assert_eq!(status, 0, "{printed}");
    let count = "SET wsrep_sync_wait = 1; SELECT count(*) FROM records WHERE kind = 'port'";
    assert_eq!(galera.nodes[1].sql(count), "500");
}
