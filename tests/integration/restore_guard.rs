//! A store that is not the one that OVN was written from is not served, and does no harm.

use serde_json::json;

use crate::support::*;

#[test]
fn an_empty_or_old_store_never_wipes_ovn() {
    let mut cloud = Cloud::stopped_on_sqlite();
    cloud.start_server();
    cloud.create("network", json!({}));
    cloud.sql(&format!("VACUUM INTO '{}'", cloud.path("old.db").display()));
    cloud.create("network", json!({}));
    for (file, reason) in [("empty.db", "another store"), ("old.db", "a later state")] {
        cloud.configure(&format!("[database]\nconnection = sqlite:///{file}"));
        cloud.restart_server();
        cloud.server().await_log(reason);
        let reply = cloud.get("networks");
        assert!(reply.header("retry-after").is_some());
        assert!(reply.refused(503, "ServiceUnavailable").contains(reason));
        assert_eq!(cloud.northbound().rows("Logical_Switch").len(), 2);
    }
    assert_eq!(cloud.operate("sync force --yes").0, 0);
    eventually("OVN follows the old store", || {
        cloud.northbound().rows("Logical_Switch").len() == 1
    });
    cloud.get("networks").expect(200);
}

#[test]
fn neutrons_own_ovn_is_left_alone() {
    let mut cloud = Cloud::stopped("");
    cloud.nbctl(r#"create Logical_Switch name=neutron-x external_ids:"neutron:network_name"=x"#);
    cloud.start_server();
    cloud.server().await_log("Neutron wrote");
    cloud.try_create("network", json!({})).refused(503, "ServiceUnavailable");
    assert_eq!(cloud.northbound().rows("NB_Global")[0]["external_ids"], json!({}));
}

#[test]
fn no_request_is_answered_before_the_guard_has_judged() {
    let mut cloud = Cloud::start();
    cloud.create("network", json!({}));
    cloud.stop_server();
    cloud.configure("[database]\nconnection = sqlite:///empty.db");
    // OVN is there, and as slow to describe its rows as it is in a large cloud.
    cloud.link.stall_at("Logical_Switch_Port");
    cloud.start_server();
    let replies = in_parallel(3, |at| match at {
        0 => cloud.get("networks"),
        1 => cloud.get("/healthcheck"),
        _ => cloud.try_create("network", json!({})),
    });
    for reply in replies {
        assert!(reply.refused(503, "ServiceUnavailable").contains("restore guard"));
    }
    cloud.link.mend();
    cloud.server().await_log("another store");
}

#[test]
fn the_right_store_is_served_while_ovn_is_still_describing_its_rows() {
    let mut cloud = Cloud::start();
    let network = cloud.create("network", json!({}));
    cloud.stop_server();
    cloud.link.stall_at("Logical_Switch_Port");
    cloud.start_server();
    assert_eq!(cloud.list("network", ""), json!([network]));
}

#[test]
fn a_wrong_store_is_not_served_while_another_program_has_the_lock() {
    let mut cloud = Cloud::start();
    cloud.create("network", json!({}));
    cloud.stop_server();
    let mut holder = cloud.northbound();
    holder.call("steal", json!(["neutron_ovn_event_lock"]));
    cloud.configure("[database]\nconnection = sqlite:///empty.db");
    cloud.start_server();
    assert!(cloud.get("networks").refused(503, "ServiceUnavailable").contains("another store"));
}

/// The commits are made in SQL, as 120,000 real ones would take minutes.
#[test]
fn the_log_is_trimmed_while_ovn_is_away_and_the_guard_still_knows_its_stamp() {
    let mut cloud = Cloud::configured("[DEFAULT]\nagent_down_time = 1");
    cloud.create("network", json!({}));
    cloud.stop_server();
    cloud.link.cut();
    cloud.sql(
        "INSERT INTO changes WITH RECURSIVE later (n) AS \
           (SELECT 1 UNION ALL SELECT n + 1 FROM later WHERE n < 120000) \
         SELECT sequence + n, commit_id, 'port/' || commit_id, '', '' FROM head, later; \
         UPDATE head SET sequence = sequence + 120000",
    );
    cloud.start_server();
    let count = |condition| cloud.sql(&format!("SELECT count(*) FROM changes WHERE {condition}"));
    eventually("only the latest commits are whole", || count("keys <> ''") == "10000");
    assert_eq!(count("TRUE"), "110000");

    // A stamp from the part of the log that is gone cannot be ours: we wrote none then.
    let stamp = cloud.northbound().rows("NB_Global")[0]["external_ids"]["nucleon:stamp"].take();
    let [store, _, commit] = Vec::from_iter(text(&stamp).split('/'))[..] else { panic!("{stamp}") };
    let set_stamp =
        |it: &str| cloud.nbctl(&format!(r#"set NB_Global . external_ids:"nucleon:stamp"="{it}""#));
    set_stamp(&format!("{store}/105000/{commit}"));
    cloud.link.mend();
    eventually("the guard objects", || cloud.get("networks").status == 503);
    set_stamp(text(&stamp));
    eventually("the worker trims the rest", || count("TRUE") == "10000");
    cloud.get("networks").expect(200);
}

#[test]
fn a_store_is_judged_when_ovn_returns_though_another_program_has_the_lock() {
    let mut cloud = Cloud::start();
    cloud.create("network", json!({}));
    cloud.stop_server();
    let mut holder = cloud.northbound();
    holder.call("steal", json!(["neutron_ovn_event_lock"]));
    cloud.configure("[database]\nconnection = sqlite:///empty.db");
    cloud.link.cut();
    cloud.start_server();
    cloud.get("networks").expect(200);
    cloud.link.mend();
    eventually("it is halted", || cloud.get("networks").status == 503);
}

#[test]
fn the_stamp_of_a_trial_does_not_vouch_for_neutrons_rows() {
    let mut cloud = Cloud::start();
    cloud.delete("network", &cloud.create("network", json!({})));
    cloud.stop_server();
    cloud.nbctl(r#"create Logical_Switch name=neutron-x external_ids:"neutron:network_name"=x"#);
    let mut holder = cloud.northbound();
    holder.call("steal", json!(["neutron_ovn_event_lock"]));
    cloud.nbctl("--all destroy Port_Group");
    cloud.start_server();
    assert!(cloud.get("networks").refused(503, "ServiceUnavailable").contains("Neutron wrote"));
}
