//! A repeated POST returns the first result.

use serde_json::json;

use crate::support::*;

const KEY: &str = "idempotency-key";

#[test]
fn a_repeat_gets_the_first_result_even_at_once_or_after_a_restart() {
    let mut cloud = Cloud::start();
    let keyed = cloud.with(KEY, "one");
    let replies =
        in_parallel(16, |_| keyed.try_create("network", json!({"name": "a", "mtu": 1400})));
    assert_eq!(replies.iter().filter(|it| it.header("idempotent-replayed").is_none()).count(), 1);
    let first = replies[0].body.clone();
    assert!(replies.into_iter().all(|reply| reply.expect(201) == first));

    cloud.delete("network", &first["network"]);
    cloud.restart_server();
    let (keyed, commits) = (cloud.with(KEY, "one"), cloud.commits());
    let respelt = r#"{ "network": {"mtu": 1400, "name": "a"} }"#;
    assert_eq!(keyed.send("POST", "networks.json?wait=5", respelt).expect(201), first);
    keyed.try_create("network", json!({"name": "b"})).refused(422, "IdempotencyKeyReused");
    keyed
        .try_create("router", json!({"name": "a", "mtu": 1400}))
        .refused(422, "IdempotencyKeyReused");
    assert_eq!((cloud.commits(), cloud.list("network", "")), (commits, json!([])));
}

#[test]
fn a_refusal_or_a_dry_run_does_not_use_up_a_key() {
    let cloud = Cloud::start();
    let keyed = cloud.with(KEY, "k");
    keyed.try_create("network", json!({"mtu": "many"})).expect(400);
    keyed.post("networks?dry_run=true", json!({"network": {"name": "trial"}})).expect(201);
    let made = keyed.create("network", json!({}));
    assert_eq!(cloud.list("network", ""), json!([made]));
    for key in ["", &"k".repeat(256)] {
        let refusal =
            cloud.with(KEY, key).try_create("network", json!({})).refused(400, "HTTPBadRequest");
        assert!(refusal.contains("Idempotency-Key"));
    }
}

#[test]
fn a_key_belongs_to_its_project_and_shows_nobody_more_than_their_roles_may() {
    let (keystone, mut cloud) = (Keystone::start(), Cloud::stopped(""));
    cloud.configure(&keystone.options());
    cloud.start_server();
    let create = |who| keystone.client(&cloud, who).with(KEY, "k").try_create("network", json!({}));
    let (red, blue) = (create("admin@red").expect(201), create("member@blue").expect(201));
    assert_ne!(red["network"]["id"], blue["network"]["id"]);
    create("member@red").refused(422, "IdempotencyKeyReused");
    assert_eq!(create("member@blue").expect(201), blue);
}

#[test]
fn a_key_expires_after_a_day() {
    let cloud = Cloud::configured("[DEFAULT]\nagent_down_time = 3");
    let create = |key| cloud.with(KEY, key).create("network", json!({}));
    let first = create("old");
    let memo: serde_json::Value =
        serde_json::from_str(&cloud.sql("SELECT document FROM memos")).unwrap();
    let made: jiff::Timestamp = text(&first["created_at"]).parse().unwrap();
    assert_eq!(memo["expires"], made.as_second() + 86_400);
    let age = format!(
        "UPDATE memos SET document = replace(document, '{}', '{}')",
        memo["expires"],
        made.as_second()
    );
    cloud.sql(&age);
    eventually("it is forgotten", || cloud.sql("SELECT count(*) FROM memos") == "0");
    let second = create("old");
    assert_ne!(second["id"], first["id"]);
    assert_eq!(create("old"), second);
}
