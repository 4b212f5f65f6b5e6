//! The stream of changes.

use std::io::Write;
use std::net::TcpStream;

use serde_json::json;

use crate::support::*;

#[test]
fn it_takes_up_from_a_list_or_from_any_event_even_after_a_restart() {
    let mut cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/24");
    let kinds = ["network", "subnet", "port"];
    let mut mirror = Mirror::list(&cloud, &kinds);
    let query = format!("type=network,subnet&type=ports&position={}", mirror.position);
    let mut live = Watch::open(&cloud, &query);
    let bodies = ["a", "a", "a"].map(|name| json!({"network_id": id(&network), "name": name}));
    let ports = cloud.post("ports", json!({"ports": bodies})).expect(201)["ports"].take();
    cloud.update("port", &ports[0], json!({"name": "b\ndata: {}"}));
    cloud.delete("port", &ports[0]);
    cloud.subnet(&network, "10.1.0.0/24", json!({}));
    let events = Vec::from_iter(live.by_ref().take(7));
    let expected = [
        "created port a",
        "created port a",
        "created port a",
        "updated port b\ndata: {}",
        "deleted port b\ndata: {}",
        "updated network",
        "created subnet",
    ];
    assert_eq!(Vec::from_iter(events.iter().map(Event::summary)), expected);

    cloud.restart_server();
    assert_eq!(live.next(), None);
    assert_eq!(Vec::from_iter(Watch::open(&cloud, &query).take(7)), events);
    for (seen, event) in events.iter().enumerate() {
        let rest = Watch::open(&cloud.with("last-event-id", &event.position), &query);
        assert_eq!(Vec::from_iter(rest.take(6 - seen)), events[seen + 1..]);
    }
    events.into_iter().for_each(|event| mirror.apply(event));
    assert_eq!(mirror.resources, Mirror::list(&cloud, &kinds).resources);
}

#[test]
fn a_position_that_the_log_has_lost_or_never_had_is_gone() {
    let cloud = Cloud::start();
    let positions = [(); 3].map(|()| {
        cloud.create("network", json!({}));
        Mirror::list(&cloud, &[]).position
    });
    let status =
        |position: &str| Watch::try_open(&cloud, &format!("position={position}")).err().flatten();
    let number = |position: &str| position.split('.').next().unwrap().to_owned();
    cloud.sql(&format!("DELETE FROM changes WHERE sequence <= {}", number(&positions[0])));
    assert_eq!(positions.each_ref().map(|it| status(it)), [Some(410), None, None]);
    cloud.sql("UPDATE changes SET earlier = NULL");
    assert_eq!(positions.each_ref().map(|it| status(it)), [Some(410), Some(410), None]);
    for never in [&format!("{}.0", number(&positions[2])), "999.0", "9223372036854775807.0"] {
        assert_eq!(status(never), Some(410));
    }
    assert_eq!(status("yesterday"), Some(400));
    assert!(cloud.get("watch?type=teapot").refused(400, "HTTPBadRequest").contains("teapot"));
    assert!(cloud.get("watch?since=1").refused(400, "HTTPBadRequest").contains("position"));
}

#[test]
fn a_watcher_sees_what_its_lists_would_and_only_while_its_token_is_good() {
    let (keystone, mut cloud) = (Keystone::start(), Cloud::stopped(""));
    cloud.configure(&(keystone.options() + "token_cache_time = 0\n"));
    cloud.start_server();
    let [admin, red, blue] =
        ["admin@ops", "member@red", "member@blue"].map(|who| keystone.client(&cloud, who));
    let mut watch = Watch::open(&blue, "type=network,subnet,port,segment");
    let (network, _) = red.network("10.0.0.0/24");
    red.delete("port", &red.port(&network, json!({"name": "secret"})));
    admin.update("network", &network, json!({"shared": true}));
    let port = blue.port(&network, json!({"name": "own"}));
    admin.update("port", &port, json!({"binding:host_id": HOST}));
    blue.delete("port", &port);
    admin.update("network", &network, json!({"shared": false}));
    let events = Vec::from_iter(watch.by_ref().take(7));
    let expected = [
        "created network",
        "created subnet",
        "created port own",
        "updated port own",
        "deleted port own",
        "deleted network",
        "deleted subnet",
    ];
    assert_eq!(Vec::from_iter(events.iter().map(Event::summary)), expected);
    assert!(!format!("{events:?}").contains(HOST) && !format!("{events:?}").contains("provider:"));

    let others = Vec::from_iter((1..64).map(|_| Watch::open(&blue, "")));
    assert_eq!(Watch::try_open(&blue, "").err(), Some(Some(429)));
    drop((others, Watch::open(&red, "")));
    keystone.revoke("member@blue");
    eventually("every watch has ended", || {
        text(&cloud.get("/metrics").body).contains("nucleon_watches 0")
    });
    assert_eq!(watch.next(), None);
}

#[test]
fn a_reader_that_stops_is_dropped_and_the_others_miss_nothing() {
    let cloud = Cloud::start();
    let prefixes = Vec::from_iter(
        (0..1000).map(|number| format!("2001:db8:aaaa:bbbb:cccc:dddd:eeee:{number:x}/128")),
    );
    let group = cloud.create("address_group", json!({"addresses": prefixes}));
    let mut stalled = TcpStream::connect(cloud.url.strip_prefix("http://").unwrap()).unwrap();
    rustix::net::sockopt::set_socket_recv_buffer_size(&stalled, 4096).unwrap();
    stalled.write_all(b"GET /v2.0/watch HTTP/1.1\r\nHost: a\r\n\r\n").unwrap();
    let mut watch = Watch::open(&cloud, "type=address_group");
    let has_watches =
        |count| text(&cloud.get("/metrics").body).contains(&format!("nucleon_watches {count}"));
    eventually("both are watching", || has_watches(2));
    // Far more than the sockets between them hold.
    for number in 0..200 {
        cloud.update("address_group", &group, json!({"name": number.to_string()}));
        assert_eq!(watch.news(1), [format!("updated address_group {number}")]);
    }
    eventually("one is dropped", || has_watches(1));
    cloud.delete("address_group", &group);
    assert_eq!(watch.news(1), ["deleted address_group 199"]);
}
