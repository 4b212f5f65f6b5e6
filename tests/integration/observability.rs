//! Probes, metrics and logs.

use std::sync::mpsc;

use serde_json::{Value, json};

use crate::support::*;

pub fn metric(cloud: &Client, name: &str) -> f64 {
    let page = cloud.get("/metrics").expect(200);
    let value = text(&page).lines().find_map(|line| line.strip_prefix(&format!("nucleon_{name} ")));
    value.unwrap_or_else(|| panic!("no {name} in {page}")).parse().unwrap()
}

#[test]
fn probes_and_metrics_show_each_outage() {
    let cloud = Cloud::start();
    let (network, _) = cloud.network("10.0.0.0/24");
    let port = cloud.server_port(&network, HOST);
    let creates = r#"request_duration_seconds_count{method="POST",resource="port",status="2xx"}"#;
    for name in [
        "lock_holder",
        "ovn_up",
        "store_up",
        creates,
        r#"agents{state="alive"}"#,
        r#"resources{kind="port"}"#,
    ] {
        assert_eq!(metric(&cloud, name), 1.0, "{name}");
    }
    cloud.get("/readiness").expect(200);

    cloud.nova.answer(|_, _| 503);
    cloud.link.cut();
    cloud.delete("port", &port);
    eventually("the lag and the backlog age", || {
        metric(&cloud, "ovn_lag_seconds") > 0.0 && metric(&cloud, "outbox_age_seconds") > 0.0
    });
    assert_eq!(["lock_holder", "outbox_events"].map(|it| metric(&cloud, it)), [0.0, 1.0]);
    assert!(metric(&cloud, "ovn_lag_commits") >= 1.0);
    assert_eq!(["/healthcheck", "/readiness"].map(|path| cloud.get(path).status), [200, 503]);
    cloud.nova.answer(|_, _| 200);
    cloud.link.mend();
    eventually("all is well again", || {
        metric(&cloud, "ovn_lag_seconds") + metric(&cloud, "outbox_events") == 0.0
    });

    eventually("northd is followed", || text(&cloud.get("/metrics").body).contains("northd_lag"));
    let [alerts, dashboard] = ["alerts.yml", "dashboard.json"]
        .map(|name| std::fs::read_to_string(source(&format!("deploy/{name}"))).unwrap());
    assert!(items(&serde_json::from_str::<Value>(&dashboard).unwrap()["panels"]).len() > 10);
    let (queries, page) = (alerts + &dashboard, cloud.get("/metrics").body);
    let names = queries
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|it| it.starts_with("nucleon_"));
    let missing = Vec::from_iter(names.filter(|name| !text(&page).contains(name)));
    assert_eq!(
        missing, ["nucleon_certificate_expiry_timestamp_seconds"; 2],
        "this cloud has no certificate"
    );
}

#[test]
fn a_request_id_leads_from_the_reply_to_its_changes_to_ovn_and_to_nova() {
    let mut cloud = Cloud::configured("[DEFAULT]\nuse_json = true");
    let (tell, heard) = mpsc::channel();
    cloud.nova.answer(move |_, headers| {
        _ = tell.send(headers["x-openstack-request-id"].to_str().unwrap().to_owned());
        200
    });
    let (network, _) = cloud.network("10.0.0.0/24");
    let body = json!({"name": "a\nb", "description": "secret", "device_id": NOBODY, "device_owner": "compute:nova", "binding:host_id": HOST});
    let reply = cloud.try_port(&network, body);
    let (request, port) = (reply.header("x-openstack-request-id").unwrap(), &reply.body["port"]);
    cloud.plug(port);
    assert_eq!(heard.recv().unwrap(), request);
    assert_eq!(cloud.link.count(request), 1);

    let log = cloud.server().log();
    let lines =
        Vec::from_iter(log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    let about = |start: &str| {
        let mut own =
            lines.iter().filter(|it| it["id"].as_str().is_some_and(|ids| ids.contains(request)));
        own.find(|it| text(&it["message"]).starts_with(start))
            .unwrap_or_else(|| panic!("no '{start}' in {log}"))
    };
    assert_has(
        about(&format!(r#"created port/{} "a\nb""#, id(port))),
        json!({"user": "noauth", "call": "POST /v2.0/ports"}),
    );
    assert!(text(&about("wrote")["message"]).ends_with("to OVN") && !log.contains("secret"));
}

#[test]
fn the_log_says_who_deleted_a_resource_by_its_name_and_who_was_refused() {
    let mut cloud = Cloud::configured("[DEFAULT]\nauth_strategy = builtin");
    let [(ann, _), (bob, _)] =
        [("ann", "member"), ("bob", "reader")].map(|(name, role)| cloud.account(name, "red", role));
    let network = ann.create("network", json!({"name": "payroll"}));
    ann.update("network", &network, json!({"name": "payroll-prod"}));
    bob.try_delete("network", &network).expect(403);
    ann.delete("network", &network);
    let key = format!("network/{}", id(&network));
    cloud.server().await_log(&format!(r#"updated {key} "payroll-prod" (was "payroll")"#));
    let deletion = cloud.server().await_log(&format!(r#"deleted {key} "payroll-prod""#));
    let refusal = cloud.server().await_log(&format!("{} 403", id(&network)));
    assert!(deletion.contains(r#"user_name="ann""#), "{deletion}");
    assert!(
        refusal.contains(r#"user_name="bob""#) && refusal.contains("delete_network"),
        "{refusal}"
    );
}

#[test]
fn a_stopped_northd_shows_in_the_metrics() {
    let cloud = Cloud::configured("[DEFAULT]\nagent_down_time = 3");
    cloud.appctl("northd", "pause");
    eventually("northd lags", || metric(&cloud, "northd_lag_seconds") > 1.0);
    cloud.appctl("northd", "resume");
    eventually("it has caught up", || metric(&cloud, "northd_lag_seconds") == 0.0);
}
