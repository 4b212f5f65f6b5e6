//! Which notifications each write sends, as the driver `log` shows them, and the outbox's bound.

use serde_json::{Value, json};

use crate::support::*;

const SECTION: &str = "[oslo_messaging_notifications]";

/// A cloud whose notifications are read from its log.
struct Logged {
    cloud: Cloud,
    seen: usize,
}

impl Logged {
    fn start(options: &str) -> Self {
        Self { cloud: Cloud::configured(&format!("{SECTION}\ndriver = log\n{options}")), seen: 0 }
    }

    /// The notifications since the last call.
    fn take(&mut self) -> Vec<Value> {
        self.cloud.await_empty_outbox();
        let log = self.cloud.server().log();
        let messages = log.lines().filter_map(|line| line.split_once(" notification: "));
        let messages =
            messages.skip(self.seen).map(|(_, json)| serde_json::from_str(json).unwrap());
        let messages = Vec::from_iter(messages);
        self.seen += messages.len();
        messages
    }

    /// Asserts the types of the notifications since the last call, and returns their payloads. A
    /// type such as `port.create.*` stands for its start and its end.
    #[track_caller]
    fn expect(&mut self, types: &str) -> Vec<Value> {
        let expected = types.split_whitespace().flat_map(|it| match it.strip_suffix('*') {
            Some(action) => vec![format!("{action}start"), format!("{action}end")],
            None => vec![it.into()],
        });
        let messages = json!(self.take());
        assert_eq!(each(&messages, "event_type"), Value::from_iter(expected));
        items(&each(&messages, "payload")).into()
    }
}

fn metric(cloud: &Cloud, name: &str) -> f64 {
    let page = cloud.get("/metrics").expect(200);
    let value = text(&page).lines().find_map(|line| line.strip_prefix(&format!("nucleon_{name} ")));
    value.unwrap_or_else(|| panic!("no {name} in {page}")).parse().unwrap()
}

#[test]
fn a_write_notifies_with_its_request_and_its_reply() {
    let mut logged = Logged::start("[DEFAULT]\nhost = api-1\nauth_strategy = builtin");
    let (member, _) = logged.cloud.account("alice", "shop", "member");
    let network = member.create("network", json!({"name": "a\nb"}));
    let [start, end] = &logged.take()[..] else { panic!("two are expected") };
    let both = json!({"publisher_id": "network.api-1", "priority": "INFO"});
    let request =
        json!({"event_type": "network.create.start", "payload": {"network": {"name": "a\nb"}}});
    assert_has(start, merge(both.clone(), request));
    assert_has(
        end,
        merge(both, json!({"event_type": "network.create.end", "payload": {"network": network}})),
    );
    assert_ne!(start["message_id"], end["message_id"]);
    let form = text(&end["timestamp"]).replace(|c: char| c.is_ascii_digit(), "0");
    assert_eq!(form, "0000-00-00 00:00:00.000000");

    let change = json!({"network": {"name": "blue"}});
    let short = member.put(&format!("networks/{}?fields=name", id(&network)), change.clone());
    assert_eq!(short.expect(200), change);
    let whole = json!({"network": member.show("network", &network)});
    assert_eq!(
        logged.expect("network.update.*"),
        [merge(change, json!({"id": id(&network)})), whole]
    );

    let ids = member.post("networks?fields=id", json!({"networks": [{}, {}]})).expect(201);
    let bulk = &logged.expect("network.create.*")[1]["networks"];
    assert_eq!(
        (each(bulk, "id"), each(bulk, "name")),
        (each(&ids["networks"], "id"), json!(["", ""]))
    );

    member.delete("network", &network);
    let payloads = logged.expect("network.delete.*");
    assert_eq!(payloads[0], json!({"network_id": id(&network)}));
    assert_eq!(payloads[1]["network_id"], network["id"]);
    assert_has(&payloads[1]["network"], json!({"name": "blue", "provider:network_type": "geneve"}));
}

#[test]
fn tags_interfaces_and_nested_resources_have_neutrons_names() {
    let mut logged = Logged::start("");
    let (network, subnet) = logged.cloud.network("10.0.0.0/24");
    let router = logged.cloud.router(None, &[&subnet]);
    let interface = logged.cloud.interface("remove", &router, json!({"subnet_id": id(&subnet)}));
    let mut interface = interface.expect(200);
    interface.as_object_mut().unwrap().remove("tenant_id");
    let payloads = logged.expect(
        "network.create.* subnet.create.* router.create.* router.interface.create router.interface.delete",
    );
    assert_eq!(payloads[6..], vec![json!({"router_interface": interface}); 2]);

    let group = logged.cloud.create("security_group", json!({}));
    let tags = format!("security-groups/{}/tags", id(&group));
    logged.cloud.put(&tags, json!({"tags": ["a", "b"]})).expect(200);
    logged.cloud.send("PUT", &format!("{tags}/c"), "").expect(201);
    logged.cloud.send("DELETE", &format!("{tags}/a"), "").expect(204);
    logged.cloud.send("DELETE", &tags, "").expect(204);
    let payloads = logged
        .expect("security_group.create.* tag.update.* tag.create.* tag.delete.* tag.delete_all.*");
    let target = json!({"obj_resource": "security_groups", "obj_resource_id": id(&group)});
    let with = |tags| merge(target.clone(), json!({"tags": tags}));
    let expected =
        [with(json!(["a", "b"])), with(json!(["c"])), with(json!(["a"])), target.clone()];
    assert!(payloads[2..].chunks(2).zip(expected).all(|(pair, it)| pair == [it.clone(), it]));

    let policy = logged.cloud.qos_policy(&[("dscp_marking", json!({"dscp_mark": 8}))]);
    let rule = &logged.expect("policy.create.* dscp_marking_rule.create.*")[3]["dscp_marking_rule"];
    let path = format!("qos/policies/{}/dscp_marking_rules/{}", id(&policy), id(rule));
    logged.cloud.send("DELETE", &path, "").expect(204);
    let last = json!({"dscp_marking_rule_id": id(rule), "dscp_marking_rule": rule});
    assert_eq!(logged.expect("dscp_marking_rule.delete.*")[1], last);

    logged.cloud.port(&network, json!({"binding:profile": {"IPMI_Password": "hunter2"}}));
    let profile = &logged.expect("port.create.*")[1]["port"]["binding:profile"];
    assert_eq!(profile, &json!({"IPMI_Password": "***"}));
}

#[test]
fn only_what_is_committed_notifies_and_only_once() {
    let mut logged = Logged::start("");
    let (once, body) = (logged.cloud.with("idempotency-key", "k"), json!({"network": {}}));
    (0..2).for_each(|_| _ = once.post("networks", body.clone()).expect(201));
    logged.expect("network.create.*");

    logged.cloud.post("networks?dry_run=true", body.clone()).expect(201);
    logged.cloud.try_create("network", json!({"mtu": "large"})).expect(400);
    logged.cloud.put(&format!("quotas/{NOBODY}"), json!({"quota": {"port": 1}})).expect(200);
    let create = json!({"name": "n", "method": "POST", "path": "networks", "body": body});
    let batch = |second: Value| json!({"batch": {"requests": [create, second]}});
    let failing = json!({"method": "DELETE", "path": format!("ports/{NOBODY}")});
    logged.cloud.post("batch", batch(failing)).expect(404);
    logged.expect("");

    let port = json!({"port": {"network_id": {"$ref": "n.network.id"}}});
    logged
        .cloud
        .post("batch", batch(json!({"method": "POST", "path": "ports", "body": port})))
        .expect(200);
    let payloads = logged.expect("network.create.* port.create.*");
    assert_eq!(payloads[2], json!({"port": {"network_id": payloads[1]["network"]["id"]}}));
}

#[test]
fn a_cascade_notifies_as_the_plain_calls_would() {
    let mut logged = Logged::start("");
    let cloud = &logged.cloud;
    let (outside, (doomed, subnet), (other, far)) =
        (cloud.external_network(), cloud.network("10.0.0.0/24"), cloud.network("10.1.0.0/24"));
    let router = cloud.router(Some(&outside), &[&subnet, &far]);
    let route = json!({"destination": "10.9.0.0/16", "nexthop": "10.0.0.9"});
    cloud.update("router", &router, json!({"routes": [route]}));
    let port = cloud.port(&doomed, json!({}));
    cloud.create("trunk", json!({"port_id": id(&port)}));
    let floating = cloud.floating_ip(&outside, &port);
    let forwarder = cloud.floating_ip(&outside, &Value::Null);
    let ports = json!({"external_port": 80, "internal_port": 80});
    cloud.try_forward(&forwarder, &cloud.port(&other, json!({})), ports).expect(201);
    logged.take();

    logged.cloud.remove("network", &doomed, "?cascade=true").expect(204);
    let messages = logged.take();
    let payload = |event_type: &str| {
        let mut own = messages.iter().filter(|it| it["event_type"] == event_type);
        let found = own.next().unwrap_or_else(|| panic!("no {event_type}"));
        assert!(own.next().is_none(), "{event_type} is repeated");
        &found["payload"]
    };
    let disassociation = json!({"floatingip": {"port_id": null}, "id": id(&floating)});
    assert_eq!(payload("floatingip.update.start"), &disassociation);
    assert_eq!(
        payload("floatingip.update.end")["floatingip"],
        logged.cloud.show("floatingip", &floating)
    );
    assert_eq!(payload("trunk.delete.end")["trunk"]["port_id"], port["id"]);
    assert_eq!(payload("router.update.start")["router"], json!({"routes": []}));
    assert_eq!(payload("port.delete.end")["port"]["fixed_ips"], port["fixed_ips"]);
    let interface = &payload("router.interface.delete")["router_interface"];
    assert_has(interface, json!({"id": id(&router), "subnet_id": id(&subnet)}));
    assert_eq!((messages.len(), &messages[10]["event_type"]), (11, &json!("network.delete.end")));

    logged.cloud.remove("router", &router, "?cascade=true").expect(204);
    logged.expect("port_forwarding.delete.* router.interface.delete router.delete.*");
    logged.cloud.remove("network", &outside, "?cascade=true").expect(204);
    logged.expect("floatingip.delete.* floatingip.delete.* network.delete.*");
}

#[test]
fn past_the_bound_the_oldest_notifications_go_and_no_event_for_nova() {
    let options = |driver, bound| {
        let url = format!("rabbit://u:hunter2@127.0.0.1:{}/", dead_broker_port());
        format!("{SECTION}\ndriver = {driver}\ntransport_url = {url}\nmax_backlog = {bound}")
    };
    let mut cloud = Cloud::configured(&options("messagingv2", 40));
    cloud.nova.answer(|_, _| 503);
    let port = cloud.server_port(&cloud.network("10.0.0.0/24").0, HOST);
    cloud.delete("port", &port);
    cloud.server().await_log("notifications wait for rabbitmq; past 40");
    cloud.server().await_log("cannot publish notifications: cannot connect to RabbitMQ at");
    let names = ["notifications_backlog", "notifications_dropped_total", "outbox_events"];
    assert_eq!(names.map(|name| metric(&cloud, name)), [8.0, 0.0, 1.0]);
    let (status, report) = cloud.operate("doctor");
    assert!(status == 2 && report.contains("8 notifications wait for rabbitmq"), "{report}");

    // The bound also holds while no server is the worker.
    cloud.link.cut();
    (0..25).for_each(|n| _ = cloud.create("address_group", json!({"name": format!("<{n}>")})));
    eventually("the bound holds", || names.map(|name| metric(&cloud, name)) == [40.0, 18.0, 1.0]);
    let log = cloud.server().log();
    assert!(log.contains("dropping the oldest notifications for rabbitmq"));
    assert!(!log.contains("hunter2") && !report.contains("hunter2"));
    assert_eq!(log.matches(" ERROR ").count(), 1);
    let count = |cloud: &Cloud, name| {
        cloud.sql(&format!("SELECT count(*) FROM outbox WHERE event LIKE '%{name}%'"))
    };
    assert_eq!(["<4>", "<5>", "<24>"].map(|name| count(&cloud, name)), ["0", "2", "2"]);

    // A backup holds both kinds of event.
    cloud.link.mend();
    cloud.stop_server();
    assert_eq!(
        [cloud.operate("backup saved").0, cloud.operate("restore saved --replace").0],
        [0, 0]
    );
    assert_eq!(count(&cloud, "address_group"), "40");

    cloud.configure(&options("noop", 0));
    cloud.start_server();
    eventually("only Nova's event is left", || cloud.sql("SELECT count(*) FROM outbox") == "1");
    cloud.create("network", json!({}));
    cloud.nova.answer(|_, _| 200);
    cloud.nova.expect(&port, &["vif-deleted"]);
    cloud.await_empty_outbox();
}
