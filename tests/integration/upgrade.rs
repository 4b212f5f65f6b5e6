//! A store or a backup of an older format opens whole.
//!
//! `tests/formats/record.py` made the folders `format-2-*` with the released binary.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::damage::flip_bit;
use crate::support::*;

fn read(path: &str) -> String {
    fs::read_to_string(source(path)).unwrap()
}

/// A cloud whose database can hold an older format. No release has stored one in the MySQL family.
fn cloud_for_older_format(northbound: Option<&Path>) -> Cloud {
    let cloud = northbound.map_or_else(|| Cloud::stopped(""), Cloud::stopped_with_northbound);
    if cloud.mariadb.is_some() { cloud.moved_to_sqlite() } else { cloud }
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
    let mut cloud = cloud_for_older_format(None);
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
    cloud.sql("DELETE FROM records WHERE kind = 'flavor'");
    assert!(cloud.refusal_to_start().contains("damaged"));
}

/// `format-1.sql` is what the older server stored, and `format-1.json` what it then answered.
#[test]
fn a_store_of_format_1_answers_as_it_did() {
    let mut cloud = cloud_for_older_format(None);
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

/// The folder of the recorded cloud whose store was in the same database as this cloud's.
fn recording_for(cloud: &Cloud) -> &'static str {
    match cloud.postgres {
        Some(_) => "tests/formats/format-2-postgresql",
        None => "tests/formats/format-2-sqlite",
    }
}

/// The recorded clouds, each with its own OVN and an empty database.
fn recorded_clouds() -> impl Iterator<Item = (&'static str, Cloud)> {
    ["tests/formats/format-2-sqlite", "tests/formats/format-2-postgresql"].into_iter().map(
        |folder| (folder, Cloud::stopped_with_northbound(&source(folder).join("northbound.db"))),
    )
}

/// The table and UUID of every row that a resource can have in OVN.
fn row_uuids(cloud: &Cloud) -> BTreeSet<(&'static str, String)> {
    let mut northbound = cloud.northbound();
    let uuids = |table| {
        northbound.rows(table).into_iter().map(move |row| (table, text(&row["_uuid"]).into()))
    };
    TABLES.into_iter().flat_map(uuids).collect()
}

/// Starts a server on a recorded cloud, which must go on as if its binary had never changed.
fn assert_takes_over(cloud: &mut Cloud, folder: &str) {
    // The recorded reply was to be kept for only a day.
    let reply: Value = serde_json::from_str(&cloud.sql("SELECT document FROM memos")).unwrap();
    let expires = &reply["expires"];
    cloud.sql(&format!("UPDATE memos SET document = replace(document, '{expires}', '{expires}0')"));
    let (rows, events) =
        (row_uuids(cloud), cloud.sql("SELECT event FROM outbox ORDER BY position"));
    let events =
        Vec::from_iter(events.lines().map(|it| serde_json::from_str::<Value>(it).unwrap()));
    assert!(rows.len() > 40 && !events.is_empty());

    // With OVN in reach, statuses would change: the recorded host's interfaces are not here.
    cloud.link.cut();
    cloud.start_server();
    cloud.assert_answers(&format!("{folder}/answers.json"));
    let kinds = cloud.sql("SELECT count(DISTINCT kind) FROM records");
    assert_eq!(kinds, "25", "only an oVirt site has the remaining kind");
    let keyed: Value = serde_json::from_str(&read(&format!("{folder}/idempotent.json"))).unwrap();
    let client = cloud.with("idempotency-key", text(&keyed["key"]));
    assert_eq!(client.post("networks", keyed["request"].clone()).expect(201), keyed["reply"]);

    cloud.link.mend();
    let switches = || cloud.northbound().rows("Logical_Switch").len();
    let (before, network) = (switches(), cloud.create("network", json!({})));
    eventually("the new server writes to OVN", || switches() == before + 1);
    cloud.delete("network", &network);
    eventually("OVN matches the store", || cloud.operate("sync check").0 == 0);
    assert_eq!(row_uuids(cloud), rows);
    cloud.await_empty_outbox();
    for event in events {
        assert!(!cloud.nova.events(&json!({"id": event["port"]})).is_empty(), "{event}");
    }
}

#[test]
fn a_released_store_answers_as_it_did_and_keeps_its_rows_in_ovn() {
    let folder = recording_for(&cloud_for_older_format(None));
    let mut cloud = cloud_for_older_format(Some(&source(folder).join("northbound.db")));
    cloud.run_script(&source(folder).join("store.sql"));
    assert_takes_over(&mut cloud, folder);
}

#[test]
fn a_released_backup_from_either_database_answers_as_it_did_and_keeps_its_rows_in_ovn() {
    for (folder, mut cloud) in recorded_clouds() {
        fs::copy(source(folder).join("backup.jsonl"), cloud.path("saved")).unwrap();
        let (status, printed) = cloud.operate("restore saved");
        assert_eq!(status, 0, "{printed}");
        assert_takes_over(&mut cloud, folder);
    }
}

#[test]
fn a_backup_replaces_a_store_of_an_older_format() {
    let mut cloud = cloud_for_older_format(None);
    let folder = recording_for(&cloud);
    cloud.run_script(&source(folder).join("store.sql"));
    assert_eq!(cloud.operate("backup saved").0, 0);
    assert!(cloud.operate("restore saved").1.contains("--replace"));
    assert_eq!(cloud.sql("SELECT format FROM head"), "2");
    assert_eq!(cloud.operate("restore saved --replace").0, 0);
    cloud.link.cut();
    cloud.start_server();
    cloud.assert_answers(&format!("{folder}/answers.json"));
}

/// Damage to the index hides rows from a load. Damage to the table hides them from a migration.
#[test]
fn a_damaged_store_is_not_migrated() {
    for damaged in ["sqlite_autoindex_ports_1", "ports"] {
        let mut cloud = Cloud::stopped_on_sqlite();
        let folder = recording_for(&cloud);
        cloud.run_script(&source(folder).join("store.sql"));
        flip_bit(&cloud, damaged);
        let said = cloud.refusal_to_start();
        assert!(said.contains("the store is damaged"), "{said}");
        assert_eq!(cloud.sql("SELECT format FROM head"), "2");

        if damaged == "ports" {
            fs::copy(source(folder).join("backup.jsonl"), cloud.path("saved")).unwrap();
            assert_eq!(cloud.operate("restore saved --replace").0, 0);
        } else {
            cloud.sql("REINDEX");
        }
        cloud.link.cut();
        cloud.start_server();
        cloud.assert_answers(&format!("{folder}/answers.json"));
    }
}
