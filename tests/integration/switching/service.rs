//! The first moments of service, and a Neutron that comes back unasked.

use serde_json::json;

use super::*;

#[test]
fn nova_hears_nothing_of_the_switch_but_hears_of_a_plug_made_meanwhile() {
    let mut site = Site::new();
    // The first guest ran under Neutron, the second starts while no server runs, and the third is off.
    let ports = ["web0", "db0", "db1"].map(|name| site.named("port", name));
    assert_eq!(each(&json!(ports), "status"), json!(["ACTIVE", "DOWN", "DOWN"]));
    for port in &ports {
        for table in ["ml2_port_bindings", "ml2_port_binding_levels"] {
            site.sql(&format!("UPDATE {table} SET host = '{HOST}' WHERE port_id = '{}'", id(port)));
        }
        site.nbctl(&format!(
            "set Logical_Switch_Port {} options:requested-chassis={HOST}",
            id(port)
        ));
    }
    let plug = |site: &Site, port| {
        site.plug(port);
        eventually("the port is up", || site.switch_port(port)["up"] == true);
    };
    plug(&site, &ports[0]);
    site.succeed("import neutron");
    plug(&site, &ports[1]);
    site.start_server();
    site.nova.expect(&ports[1], &["vif-plugged"]);
    site.await_empty_outbox();
    for port in [&ports[0], &ports[2]] {
        site.nova.expect(port, &[]);
        assert_has(
            &site.show("port", port),
            json!({"status": port["status"], "revision_number": port["revision_number"]}),
        );
    }
}

#[test]
fn a_neutron_that_starts_after_the_import_is_named_in_the_log_the_metrics_and_the_diagnosis() {
    let mut site = Site::adopted();
    let is_flagged = |site: &Site, flag| {
        text(&site.get("/metrics").body).contains(&format!("nucleon_neutron_running {flag}"))
    };
    let port = site.named("port", "db0");
    site.update("port", &port, json!({"name": "renamed"}));
    assert!(is_flagged(&site, 0));
    assert_says(&site.operate("doctor").1, &["none has been seen running since the import"]);

    site.sql(RENEW_HASH_RING);
    let mut maintenance = site.northbound();
    eventually("the lock is free", || {
        maintenance = site.northbound();
        maintenance.call("lock", json!([MAINTENANCE_LOCK]))["locked"] == true
    });
    site.server().await_log("Neutron is running beside nucleon");
    eventually("the metric says so", || is_flagged(&site, 1));
    let (status, diagnosis) = site.operate("doctor");
    assert_eq!(status, 2);
    assert_says(&diagnosis, &["Neutron was running at", "an API worker on \"control1\""]);

    // A store in a database of its own cannot see the hash ring, so a write to OVN is a sign too.
    site.stop_server();
    drop(maintenance);
    site.edit_store("DELETE FROM ovn_hash_ring; UPDATE records SET document = JSON_REMOVE(document, '$.last_sign') WHERE kind = 'neutron_cloud'");
    site.start_server();
    site.update("port", &port, json!({"name": "db0"}));
    site.nbctl(&format!(
        "set Logical_Switch_Port {} external_ids:\"neutron:revision_number\"=9",
        id(&port)
    ));
    site.server().await_log("it has written to the Northbound database");
}
