//! What must hold once every fault is mended.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use rustix::process::Signal;
use serde_json::{Value, json};

use super::history::{self, Action, Call, Outcome};
use super::watcher::Watcher;
use super::witness::Witness;
use crate::support::*;

pub fn all(fleet: &Fleet, mut history: Vec<Call>, witness: &Witness, watcher: Watcher) {
    assert!(witness.stamps > 0, "the witness saw no write");
    assert_eq!(witness.regressions, [], "a deposed worker wrote to OVN");
    check_no_commit_on_a_stale_head(fleet);
    let client = fleet.servers[0].client();
    eventually("every server serves", || {
        fleet.servers.iter().all(|server| server.client().get("networks").status == 200)
    });
    eventually("every status is right", || wrong_statuses(&client, &history).is_empty());
    await_quiet(fleet);

    watcher.check(fleet);
    check_no_duplicates(&client, &history);
    read_everything(fleet, &mut history);
    history::by_resource(&history).values().for_each(|calls| history::check_reads(calls).unwrap());
    history::check_addresses(&history).unwrap();
    let held = Vec::from_iter(items(&client.list("port", "")).iter().flat_map(history::holdings));
    assert_eq!(BTreeSet::from_iter(&held).len(), held.len(), "an address or a MAC is held twice");
    assert_eq!(wrong_statuses(&client, &history), [] as [Value; 0]);
    history::by_resource(&history).values().for_each(|calls| check_events(fleet, calls));
    check_against_fresh_render(fleet);
}

/// The change log's primary key is the last defence against two commits with one sequence number.
/// A server that meets that defence has advanced a `head` that it had not read.
fn check_no_commit_on_a_stale_head(fleet: &Fleet) {
    for logs in fleet.servers.iter().map(Server::logs) {
        let duplicate = logs.lines().find(|line| line.to_lowercase().contains("duplicate"));
        assert_eq!(duplicate, None, "a server committed on a stale head");
    }
}

/// Each create was repeated with its key until it was answered. So whatever a client has described
/// is the very resource that it was told of.
fn check_no_duplicates(client: &Client, history: &[Call]) {
    let known = BTreeSet::from_iter(history.iter().map(|call| call.id.as_str()));
    for kind in BTreeSet::from_iter(history.iter().map(|call| call.kind)) {
        for resource in items(&client.list(kind, "")) {
            let is_a_clients = text(&resource["description"]).starts_with("client");
            assert!(!is_a_clients || known.contains(id(resource)), "nobody was told of {resource}");
        }
    }
}

/// Adds a last read of each resource, through each server, to the history.
fn read_everything(fleet: &Fleet, history: &mut Vec<Call>) {
    let known: BTreeSet<_> = history.iter().map(|call| (call.kind, call.id.clone())).collect();
    for client in fleet.servers.iter().map(Server::client) {
        let (mut lists, now) = (BTreeMap::new(), Instant::now());
        for (kind, id) in known.iter().cloned() {
            let list = lists.entry(kind).or_insert_with(|| client.list(kind, ""));
            let state = items(list)
                .iter()
                .find(|item| item["id"] == id)
                .map(|item| text(&item["description"]).into());
            history.push(Call { kind, id, action: Action::Read(state), start: now, end: now });
        }
    }
}

fn wrong_statuses(client: &Client, history: &[Call]) -> Vec<Value> {
    let calls = history::by_resource(history);
    let is_wrong = |port: &&Value| {
        let mut cables = calls
            .get(port["binding:profile"]["parent_name"].as_str().unwrap_or(id(port)))
            .into_iter()
            .flatten()
            .filter(|call| matches!(call.action, Action::Plug | Action::Unplug));
        let right = match text(&port["device_owner"]) {
            "network:floatingip" => "N/A",
            "network:router_interface" | "network:router_gateway" => "ACTIVE",
            _ if cables.next_back().is_some_and(|call| matches!(call.action, Action::Plug)) => {
                "ACTIVE"
            }
            _ => "DOWN",
        };
        port["status"] != right
    };
    items(&client.list("port", "")).iter().filter(is_wrong).cloned().collect()
}

/// Waits until two heartbeats pass with nothing else written, to the store or to OVN.
fn await_quiet(fleet: &Fleet) {
    let writes = || {
        let to_ovn =
            fleet.servers.each_ref().map(|server| server.northbound.count("nucleon:stamp"));
        (
            to_ovn,
            fleet.database.sql("SELECT sequence, epoch, (SELECT count(*) FROM outbox) FROM head"),
        )
    };
    let heartbeats = || fleet.northbound().rows("NB_Global")[0]["nb_cfg"].as_i64().unwrap();
    eventually("nothing is written any more", || {
        let (before, first) = (writes(), heartbeats());
        eventually("heartbeats go on", || heartbeats() >= first + 2);
        writes() == before && before.1.ends_with("|0")
    });
}

/// Nova has heard of each plug and deletion, and its last news of the port is true.
fn check_events(fleet: &Fleet, calls: &[&Call]) {
    let events = fleet.nova.events(&json!({"id": calls[0].id}));
    let mut news = Vec::from_iter(
        events.iter().map(|event| text(&event["name"])).filter(|name| name.ends_with("plugged")),
    );
    news.dedup();
    let count = |is: fn(&Action) -> bool| calls.iter().filter(|call| is(&call.action)).count();
    let (plugs, unplugs) = (
        count(|action| matches!(action, Action::Plug)),
        count(|action| matches!(action, Action::Unplug)),
    );
    let told = news.iter().filter(|name| **name == "network-vif-plugged").count();
    let port = &calls[0].id;
    assert!(told >= plugs, "port {port} was plugged {plugs} times, and Nova heard {news:?}");
    assert_eq!(
        news.last() == Some(&"network-vif-plugged"),
        plugs > unplugs,
        "Nova's last news of port {port} is wrong: {news:?}"
    );
    if calls[0].kind == "port"
        && count(|action| matches!(action, Action::Write(None, Outcome::Acknowledged))) > 0
    {
        assert!(
            events.iter().any(|event| event["name"] == "network-vif-deleted"),
            "Nova never heard that port {port} is deleted"
        );
    }
}

/// One server renders the store into an empty database, which must then equal the cluster's.
fn check_against_fresh_render(fleet: &Fleet) {
    fleet.servers.iter().for_each(|server| server.end(Signal::KILL));
    let empty = Cloud::stopped("");
    let (northbound, nowhere) = (empty.socket("nb.sock"), empty.socket("none"));
    fleet.servers[0].start_with(&format!(
        "[ovn]\novn_nb_connection = unix:{}\novn_sb_connection = unix:{}",
        northbound.display(),
        nowhere.display()
    ));
    let survivors = rows(fleet.northbound());
    let client = fleet.servers[0].client();
    eventually("it is all applied", || {
        client
            .try_create("subnetpool", json!({"name": "marker", "prefixes": ["10.0.0.0/8"]}))
            .header("x-nucleon-pending")
            .is_none()
    });
    assert_eq!(
        Vec::from_iter(survivors.symmetric_difference(&rows(empty.northbound()))),
        [] as [&String; 0],
        "OVN differs from a fresh render"
    );
}

fn rows(mut northbound: Ovsdb) -> BTreeSet<String> {
    let all = TABLES.iter().flat_map(|table| northbound.rows(table));
    // The server's own column, and northd's.
    all.map(|row| {
        merge(row, json!({"_version": null, "up": null, "tag": null, "status": null})).to_string()
    })
    .collect()
}
