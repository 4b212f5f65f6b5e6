//! `?wait=` answers once the hosts concerned have applied a write.

use serde_json::{Value, json};

use crate::support::*;

fn pending(reply: &Reply) -> (Option<&str>, Option<&str>) {
    assert!(reply.status < 300, "{}", reply.body);
    (reply.header("x-nucleon-pending"), reply.header("x-nucleon-pending-hosts"))
}

fn add_rule(client: &Client, group: &Value, port: u16, wait: &str) -> Reply {
    let rule = json!({
        "security_group_id": id(group), "direction": "ingress", "protocol": "tcp",
        "port_range_min": port, "port_range_max": port,
    });
    client.post(&format!("security-group-rules?wait={wait}"), json!({"security_group_rule": rule}))
}

#[test]
fn the_flows_are_on_the_host_when_it_answers_and_a_silent_host_holds_up_only_its_own() {
    let cloud = Cloud::start();
    cloud.add_chassis("silent", "silent", "");
    let (network, _) = cloud.network("10.0.0.0/24");
    let [near, far] = [(); 2].map(|()| cloud.create("security_group", json!({})));
    cloud.live_port(&network, json!({"security_groups": [id(&near)]}));
    let stranded =
        cloud.port(&network, json!({"security_groups": [id(&far)], "binding:host_id": "silent"}));
    let bridge = format!("unix:{}", cloud.socket("br-int.mgmt").display());
    for port in 7001..7006 {
        assert_eq!(pending(&add_rule(&cloud, &near, port, "60")), (None, None));
        let flows = output(std::process::Command::new("ovs-ofctl").args(["dump-flows", &bridge]));
        assert!(flows.contains(&format!("tp_dst={port}")));
    }
    assert_eq!(pending(&add_rule(&cloud, &far, 22, "1")), (Some("true"), Some("silent")));
    // The second changes nothing, and must not pass for confirmed.
    for _ in 0..2 {
        let disable = json!({"port": {"admin_state_up": false}});
        let reply = cloud.put(&format!("ports/{}?wait=1", id(&stranded)), disable);
        assert_eq!(pending(&reply), (Some("true"), Some("silent")));
    }
    assert_eq!(pending(&cloud.post("networks?wait=true", json!({"network": {}}))), (None, None));
    for wait in ["121", "-1", "soon"] {
        assert!(add_rule(&cloud, &near, 23, wait).refused(400, "HTTPBadRequest").contains("wait"));
    }
}

#[test]
fn it_waits_through_an_outage_of_ovn_and_not_for_a_dead_host() {
    let cloud = Cloud::configured("[DEFAULT]\nagent_down_time = 3");
    let (network, _) = cloud.network("10.0.0.0/24");
    let group = cloud.create("security_group", json!({}));
    cloud.live_port(&network, json!({"security_groups": [id(&group)]}));
    cloud.link.cut();
    std::thread::scope(|scope| {
        let (client, group) = (Client::clone(&cloud), &group);
        let waiting = scope.spawn(move || add_rule(&client, group, 22, "60"));
        eventually("it is stored", || {
            !items(&cloud.list("security_group_rule", "port_range_min=22")).is_empty()
        });
        cloud.link.mend();
        assert_eq!(pending(&waiting.join().unwrap()), (None, None));
    });

    cloud.add_chassis("dying", "dying", "");
    cloud.port(&network, json!({"security_groups": [id(&group)], "binding:host_id": "dying"}));
    // The client's own patience is shorter than this wait.
    assert_eq!(pending(&add_rule(&cloud, &group, 23, "120")), (Some("true"), Some("dying")));
}

#[test]
fn these_calls_work_through_any_server() {
    let fleet = Fleet::start("");
    let clients = fleet.servers.each_ref().map(Server::client);
    let (network, _) = clients[0].network("10.0.0.0/24");
    let position = Mirror::list(&clients[1], &[]).position;
    let mut watch = Watch::open(&clients[2], &format!("type=network&position={position}"));
    let body = json!({"port": {"network_id": id(&network), "binding:host_id": HOST}});
    let replies = in_parallel(6, |at| {
        clients[at % 3].with("idempotency-key", "k").post("ports?wait=60", body.clone())
    });
    assert!(replies.iter().all(|it| it.body == replies[0].body && pending(it) == (None, None)));

    // The watch's server learns of all these at once, and still tells each.
    fleet.servers[2].signal(rustix::process::Signal::STOP);
    let names = ["a", "b", "c"]
        .map(|name| clients[0].update("network", &network, json!({"name": name}))["name"].take());
    fleet.servers[2].signal(rustix::process::Signal::CONT);
    assert_eq!(watch.news(3), names.map(|name| format!("updated network {}", text(&name))));
}

#[test]
fn in_a_large_cloud_names_follow_together_and_a_wait_covers_them() {
    let cloud =
        Cloud::configured("[DEFAULT]\ndns_domain = example.test.\n[quotas]\nquota_port = -1");
    let (network, _) = cloud.network("10.0.0.0/22");
    cloud.create_many("port", vec![json!({"network_id": id(&network)}); 500]);
    let records = || cloud.nbctl("--bare --columns=records list DNS");
    let name = || cloud.nbctl(&format!("get Logical_Switch neutron-{} external_ids", id(&network)));

    let body = json!({"port": {"network_id": id(&network), "device_id": "a", "dns_name": "first"}});
    assert_eq!(pending(&cloud.post("ports?wait=60", body)), (None, None));
    assert!(records().contains("first.example.test"));

    // One commit has the port, its DNS records and the name, so only a deferral parts them.
    let port =
        json!({"port": {"network_id": id(&network), "device_id": "b", "dns_name": "second"}});
    let path = format!("/v2.0/networks/{}", id(&network));
    let requests = json!([
        {"method": "POST", "path": "/v2.0/ports", "body": port},
        {"method": "PUT", "path": path, "body": {"network": {"name": "renamed"}}},
    ]);
    cloud.post("batch", json!({"batch": {"requests": requests}})).expect(200);
    eventually("they follow", || {
        records().contains("second.example") && name().contains("renamed")
    });
    let log = std::fs::read_to_string(cloud.path("nb.db")).unwrap();
    let with_name = log.lines().find(|line| line.contains("renamed")).unwrap();
    assert!(!with_name.contains("Logical_Switch_Port"), "{with_name}");
}
