//! A store of an older format opens whole.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

fn read(path: &str) -> String {
    fs::read_to_string(source(path)).unwrap()
}

/// Makes the tables as the migrations of these names did, when they were the only ones.
fn migrate(cloud: &Cloud, names: &[&str]) {
    let database = if cloud.postgres.is_some() { "postgresql" } else { "sqlite" };
    let blob = if cloud.postgres.is_some() { "BYTEA" } else { "BLOB" };
    cloud.sql(&format!(
        "CREATE TABLE _sqlx_migrations (version BIGINT PRIMARY KEY, description TEXT, installed_on TIMESTAMP,
             success BOOLEAN, checksum {blob}, execution_time BIGINT)"
    ));
    for (version, name) in (1..).zip(names) {
        let schema = read(&format!("migrations/{database}/{version:04}_{name}.sql"));
        let hex =
            openssl::sha::sha384(schema.as_bytes()).map(|byte| format!("{byte:02x}")).concat();
        let checksum =
            if cloud.postgres.is_some() { format!("'\\x{hex}'") } else { format!("X'{hex}'") };
        cloud.sql(&format!(
            "INSERT INTO _sqlx_migrations VALUES ({version}, '{name}', NULL, TRUE, {checksum}, 0);\n{schema}"
        ));
    }
}

/// The store of `backup-2.jsonl`, without the oVirt site that only `--ovirt` would serve.
#[test]
fn a_store_of_format_2_answers_as_it_did_and_is_then_proved_whole() {
    let mut cloud = Cloud::stopped("");
    migrate(&cloud, &["store", "more_kinds"]);
    let mut script = format!(
        "INSERT INTO head VALUES (1, '{NOBODY}', 2, 0, '{}', 0, 'key', NULL); \
         DELETE FROM default_security_group_rules;",
        uuid::Uuid::nil()
    );
    for line in read("tests/formats/backup-2.jsonl").lines() {
        let row = serde_json::from_str::<Value>(line).unwrap()["record"].take();
        if let Some(table) = row["table"].as_str().filter(|table| *table != "estates") {
            let (id, project) = (id(&row), text(&row["project"]));
            let document = row["document"].to_string().replace('\'', "''");
            script += &format!("INSERT INTO {table} VALUES ('{id}', '{project}', '{document}');");
        }
    }
    cloud.sql(&script);
    assert_eq!(cloud.operate("backup before").0, 0);
    cloud.link.cut();
    cloud.start_server();
    cloud.assert_answers("tests/formats/backup-2.json");

    // The stored text of a record need not be the text that this version would write.
    cloud.update("network", &cloud.list("network", "")[0], json!({"name": "renamed"}));
    cloud.restart_server();
    cloud.stop_server();
    cloud.sql("DELETE FROM flavors");
    assert!(cloud.refusal_to_start().contains("damaged"));
}

/// `format-1.sql` is what the older server stored, and `format-1.json` what it then answered.
#[test]
fn a_store_of_format_1_answers_as_it_did() {
    let mut cloud = Cloud::stopped("");
    migrate(&cloud, &["store"]);
    cloud.sql(&format!("\n{}", read("tests/formats/format-1.sql")));
    // With OVN in reach, its routers' ports would come up and so change.
    cloud.link.cut();
    cloud.start_server();

    cloud.assert_answers("tests/formats/format-1.json");
    assert_eq!(cloud.sql("SELECT format FROM head"), "3");
    assert_eq!(items(&cloud.list("rbac_policy", "")).len(), 3);
    let taken = json!({"provider:network_type": "flat", "provider:physical_network": "physnet1"});
    cloud.try_create("network", taken).refused(409, "FlatNetworkInUse");
    let segment = cloud.list("segment", "network_type=flat")[0].take();
    cloud.link.mend();
    eventually("OVN has the segment", || {
        cloud.northbound().find("Logical_Switch_Port", id(&segment)).is_some()
    });
}
