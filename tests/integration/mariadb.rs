//! A store in MariaDB or MySQL, beside Neutron's tables.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use rustix::process::Signal;
use serde_json::json;

use crate::support::*;

const NEUTRON_TABLES: &str = "CREATE TABLE alembic_version (version_num VARCHAR(32) PRIMARY KEY); \
    INSERT INTO alembic_version VALUES ('1'); CREATE TABLE networks (id VARCHAR(36) PRIMARY KEY)";

fn tables(cloud: &Cloud) -> Vec<String> {
    cloud.sql("SHOW TABLES").lines().map(Into::into).collect()
}

#[test]
fn a_neutron_cloud_is_refused_until_the_store_holds_it() {
    let mut cloud = Cloud::stopped_on_mariadb("");
    cloud.link.cut();
    // Tables in which Neutron has nothing are no cloud.
    cloud.sql(NEUTRON_TABLES);
    cloud.start_server();
    assert_eq!(cloud.operate("backup empty").0, 0);
    let network = cloud.create("network", json!({}));
    assert_eq!(cloud.operate("backup saved").0, 0);
    cloud.stop_server();
    let ours = Vec::from_iter(tables(&cloud).into_iter().filter(|it| it.starts_with("nucleon_")));
    assert_eq!(tables(&cloud).len(), ours.len() + 2);

    cloud.sql(&format!("INSERT INTO networks VALUES ('{}')", id(&network)));
    let assert_refused = |cloud: &Cloud| {
        let lines = ["doctor", "backup later", "user list", "restore empty --replace"];
        let outcomes = lines.map(|line| cloud.operate(line));
        for (status, said) in outcomes.into_iter().chain([(1, cloud.refusal_to_start())]) {
            let is_helpful = said.contains("`nucleon import neutron`") && said.contains("sqlite:");
            assert!(status != 0 && is_helpful && !said.contains("hunter2"), "{said}");
        }
    };
    assert_refused(&cloud);
    cloud.sql(&format!("DROP TABLE {}", ours.join(", ")));
    assert_refused(&cloud);
    assert_eq!(tables(&cloud), ["alembic_version", "networks"]);

    assert_eq!(cloud.operate("restore saved").0, 0);
    cloud.start_server();
    assert_eq!(cloud.list("network", ""), json!([network]));
    cloud.delete("network", &network);
    cloud.restart_server();
    assert_eq!(cloud.sql("SELECT id FROM networks"), id(&network));
}

#[test]
fn any_text_comes_back_as_sent_whatever_the_servers_defaults() {
    let mut cloud = Cloud::stopped_on_mariadb(
        "character_set_server = latin1\nsql_mode = ANSI,NO_BACKSLASH_ESCAPES\nautocommit = 0\n\
         transaction_isolation = READ-UNCOMMITTED\nloose_innodb_snapshot_isolation = ON",
    );
    cloud.start_server();
    let names = ["🦀 ä 漢", "Blue", "blue", "blue ", r#"'"\ ? $1 keys FROM head; --"#];
    let create = |cloud: &Cloud, name: &str| {
        let client = cloud.with("idempotency-key", &format!("{:?}", name.as_bytes()));
        client.create("network", json!({"name": name, "description": name, "project_id": name}))
    };
    let networks = names.map(|name| create(&cloud, name));
    cloud.restart_server();
    for (name, network) in names.into_iter().zip(networks) {
        assert_eq!(cloud.show("network", &network)["description"], name);
        assert_eq!(create(&cloud, name), network);
    }
}

#[test]
fn large_changes_respect_max_allowed_packet() {
    let mut cloud = Cloud::stopped_on_mariadb("max_allowed_packet = 128K");
    cloud.link.cut();
    cloud.start_server();
    let (network, _) = cloud.network("10.0.0.0/16");
    let port = json!({"network_id": id(&network), "description": "long ".repeat(50)});
    let group = json!({"addresses": Vec::from_iter((0..12_000).map(|n| format!("10.{}.{}.1/32", n / 256, n % 256)))});
    let said = cloud.try_create("address_group", group).refused(413, "HTTPRequestEntityTooLarge");
    assert!(said.contains("max_allowed_packet"), "{said}");
    assert_eq!(cloud.count_records("address_group"), 0);

    // The records of these take many packets, and so would the log's entry for their deletion.
    let mut dhcp_port = port;
    dhcp_port["device_owner"] = "network:dhcp".into();
    for _ in 0..2 {
        cloud.create_many("port", vec![dhcp_port.clone(); 250]);
    }
    assert_eq!(cloud.operate("backup saved").0, 0);
    cloud.delete("network", &network);
    assert_eq!(cloud.sql("SELECT keys FROM changes ORDER BY sequence DESC LIMIT 1"), "");
    assert_eq!(cloud.count_records("port"), 0);
    assert_eq!(cloud.operate("restore saved --replace").0, 0);
    assert_eq!(items(&cloud.list("port", "fields=id")).len(), 500);
}

#[test]
fn a_frozen_server_loses_the_write_lock_and_writes_nothing() {
    let mut cloud = Cloud::stopped_on_mariadb("");
    cloud.link.cut();
    cloud.start_server();
    let mut client = cloud.mariadb.as_ref().unwrap().client();
    let mut holder =
        client.arg("neutron").stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    let lock = "SELECT only_row FROM nucleon_write_lock FOR UPDATE";
    writeln!(holder.stdin.as_ref().unwrap(), "BEGIN; {lock};").unwrap();
    let is_locked = |cloud: &Cloud| cloud.sql(&format!("{lock} SKIP LOCKED")).is_empty();
    eventually("the lock is held", || is_locked(&cloud));
    let client = Client::clone(&cloud);
    let write = std::thread::spawn(move || client.try_create_network_decided_ahead());
    eventually("the write waits for the lock", || {
        let waiting = "SELECT 1 FROM information_schema.processlist WHERE user = 'neutron'";
        !cloud.sql(&format!("{waiting} AND info LIKE '%nucleon_write_lock%'")).is_empty()
    });

    cloud.server().signal(Signal::STOP);
    holder.wait().unwrap();
    // This waits until the database has ended the frozen server's transaction.
    assert!(cloud.user("add somebody", "a long password").status.success());
    cloud.server().signal(Signal::CONT);
    write.join().unwrap().refused(503, "ServiceUnavailable");
    assert_eq!(cloud.list("network", ""), json!([]));
}

#[test]
fn a_replica_or_a_stopped_server_answers_nothing_until_the_primary_is_back() {
    let mut cloud = Cloud::stopped_on_mariadb("");
    cloud.start_server();
    let network = cloud.create("network", json!({}));
    assert_eq!(cloud.list("network", ""), json!([network]));
    cloud.sql("SET GLOBAL read_only = ON");
    for _ in 0..2 {
        assert!(cloud.get("networks").refused(503, "ServiceUnavailable").contains("standby"));
    }
    assert_eq!(cloud.operate("backup saved").0, 0);

    let mariadb = cloud.mariadb.as_ref().unwrap();
    mariadb.crash();
    cloud.try_create("network", json!({})).refused(503, "ServiceUnavailable");
    mariadb.revive();
    assert_eq!(cloud.list("network", ""), json!([network]));
    cloud.delete("network", &network);
}

#[test]
fn doctor_names_a_setting_that_can_lose_writes_and_a_parameter_without_effect() {
    let cloud = Cloud::stopped_on_mariadb("");
    assert!(!cloud.operate("doctor").1.contains("can be lost"));
    cloud.sql("SET GLOBAL innodb_flush_log_at_trx_commit = 2");
    cloud.configure("[database]\nconnection_parameters = plugin=dbcounter");
    let (_, said) = cloud.operate("doctor");
    assert!(said.contains("innodb_flush_log_at_trx_commit is 2"), "{said}");
    assert!(said.contains("the parameter plugin has no effect"), "{said}");
}

#[test]
fn the_server_is_verified_and_shown_a_certificate() {
    let (pki, other, port) = (Pki::new(), Pki::new(), free_port());
    let files = pki.options(["ssl_ca", "ssl_cert", "ssl_key"]);
    let mut cloud = Cloud::stopped_on_mariadb(&format!(
        "skip_networking = OFF\nbind_address = 127.0.0.1\nport = {port}\n{files}"
    ));
    cloud.sql("ALTER USER neutron@'%' REQUIRE X509");
    fs::write(cloud.path("site.cnf"), format!("[site]\n{files}")).unwrap();
    let connect = |cloud: &Cloud, host: &str, query: &str| {
        let url = format!("mysql+pymysql://{}@{host}:{port}/neutron?{query}", Mariadb::ACCOUNT);
        cloud.configure(&format!("[database]\nconnection = {url}"));
    };
    let from_file = "read_default_file=site.cnf&read_default_group=site";
    let wrong_ca = format!("{from_file}&ssl_ca={}", other.path("ca.pem").display());
    for (host, query, cause) in [
        ("localhost", "", "Access denied"),
        ("localhost", &wrong_ca, "certificate verify failed"),
        ("127.0.0.1", from_file, "mismatch"),
    ] {
        connect(&cloud, host, query);
        let said = cloud.refusal_to_start();
        assert!(said.contains(cause) && !said.contains("hunter2"), "{said}");
    }
    connect(&cloud, "localhost", from_file);
    cloud.start_server();
    cloud.create("network", json!({}));
}
