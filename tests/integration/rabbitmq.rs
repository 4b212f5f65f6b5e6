//! Notifications reach a real RabbitMQ in order, whatever happens to the broker and to its queues.

use lapin::types::{AMQPValue, FieldTable};
use serde_json::{Value, json};

use crate::support::*;

const QUEUE: &str = "notifications.info";

fn open_envelope(envelope: &Value) -> Value {
    assert_eq!(envelope["oslo.version"], "2.0");
    serde_json::from_str(text(&envelope["oslo.message"])).unwrap()
}

fn create(cloud: &Client, name: &str) {
    cloud.create("address_group", json!({"name": name}));
}

/// The name of the address group in each message, after any repeat has been left out as a listener
/// would leave it out.
fn names(messages: impl IntoIterator<Item = Value>) -> String {
    let mut seen = std::collections::HashSet::new();
    let new = messages.into_iter().filter(|it| seen.insert(it["_unique_id"].to_string()));
    new.map(|it| text(&it["payload"]["address_group"]["name"]).to_owned()).collect()
}

#[track_caller]
fn assert_doctor_says(cloud: &Cloud, words: &str) {
    let (status, report) = cloud.operate("doctor");
    assert!(status != 0 && report.contains(words), "{report}");
}

#[test]
fn a_quorum_queue_gets_everything_over_tls_through_a_restart_and_a_crash() {
    let broker = RabbitMq::start("");
    let options = |host: &str, pki: &Pki| {
        format!(
            "[DEFAULT]\ntransport_url = rabbit://guest:guest@127.0.0.1:{},guest:guest@{host}:{}/?ssl=1\n\
             [oslo_messaging_notifications]\ndriver = noop\ndriver = messagingv2\n\
             [oslo_messaging_rabbit]\nrabbit_quorum_queue = true\nrabbit_quorum_delivery_limit = 5\n{}",
            dead_broker_port(),
            broker.tls_port,
            pki.options(["ssl_ca_file", "ssl_cert_file", "ssl_key_file"]),
        )
    };
    let mut cloud = Cloud::configured(&options("localhost", &broker.pki));
    let cause = format!("req-{NOBODY}");
    let reply = cloud.with("x-openstack-request-id", &cause).try_create("network", json!({}));
    let end = open_envelope(&broker.take(QUEUE, 2)[1]);
    let expected = json!({
        "event_type": "network.create.end", "payload": reply.body,
        "_context_request_id": reply.header("x-openstack-request-id"),
        "_context_global_request_id": cause, "_context_user_id": "noauth",
        "_context_project_id": reply.body["network"]["project_id"], "_context_auth_token": null,
    });
    assert_has(&end, expected);
    let mut arguments = FieldTable::default();
    arguments.insert("x-queue-type".into(), AMQPValue::LongString("quorum".into()));
    arguments.insert("x-delivery-limit".into(), AMQPValue::LongInt(5));
    broker.declare_durable_queue(QUEUE, arguments);

    create(&cloud, "a");
    cloud.await_empty_outbox();
    broker.stop();
    create(&cloud, "b");
    cloud.server().await_log("cannot publish notifications");
    cloud.kill_server();
    cloud.start_server();
    create(&cloud, "c");
    broker.start_again();
    cloud.await_empty_outbox();
    assert_eq!(names(broker.take(QUEUE, 6).iter().map(open_envelope)), "aabbcc");

    // A broker that is short of memory blocks its publishers, and no request notices.
    broker.control("set_vm_memory_high_watermark 0");
    ["d", "e"].into_iter().for_each(|name| create(&cloud, name));
    broker.control("set_vm_memory_high_watermark 0.4");
    assert_eq!(names(broker.take(QUEUE, 4).iter().map(open_envelope)), "ddee");

    assert_doctor_says(&cloud, "WARNING  notifications  cannot connect to RabbitMQ at 127.0.0.1");
    for (host, pki) in [("127.0.0.1", &broker.pki), ("localhost", &Pki::new())] {
        cloud.configure(&options(host, pki));
        assert_doctor_says(&cloud, "certificate verify failed");
    }
}

#[test]
fn a_failing_topic_or_message_holds_up_no_other() {
    let broker = RabbitMq::start("max_message_size = 8192");
    let options = |password| {
        format!(
            "[oslo_messaging_notifications]\ndriver = messaging\ntopics = odd, notifications\n\
             transport_url = rabbit://guest:{password}@127.0.0.1:{}/",
            broker.port
        )
    };
    // Ours is not durable, so the broker refuses our declaration.
    broker.declare_durable_queue("odd.info", FieldTable::default());
    let mut cloud = Cloud::configured(&options("guest"));
    ["a", "b"].into_iter().for_each(|name| create(&cloud, name));
    let first = broker.take(QUEUE, 4);
    assert_eq!((first.len(), &*names(first.clone())), (4, "aabb"));
    cloud.server().await_log("RabbitMQ failed on odd.info");
    assert_doctor_says(&cloud, "inequivalent arg 'durable' for queue 'odd.info'");

    let addresses = Vec::from_iter((0..1000).map(|n| format!("10.{}.{}.0/24", n / 250, n % 250)));
    cloud.create("address_group", json!({"name": "large", "addresses": addresses}));
    create(&cloud, "c");
    assert_eq!(names(broker.take(QUEUE, 2)), "cc");
    cloud.server().await_log("dropped a notification: RabbitMQ failed on notifications.info");

    broker.delete_queue("odd.info");
    cloud.await_empty_outbox();
    let late = broker.drain("odd.info");
    assert_eq!(late[0]["message_id"], first[0]["message_id"]);
    assert_ne!(late[0]["_unique_id"], first[0]["_unique_id"]);
    assert_eq!(names(late), "aabbcc");

    // A message that no queue has taken is not done with.
    broker.delete_queue(QUEUE);
    create(&cloud, "d");
    assert_eq!(names(broker.take(QUEUE, 2)), "dd");

    assert!(cloud.operate("doctor").1.contains("ok       notifications"));
    cloud.configure(&options("hunter2"));
    assert_doctor_says(&cloud, "ACCESS_REFUSED");
}
