//! A damaged store says so, writes nothing, and can be replaced.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

/// Leaves 200 ports in the store, in OVN and in the backup `saved`, and the server stopped.
fn fill(cloud: &mut Cloud) -> Value {
    cloud.start_server();
    let (network, _) = cloud.network("10.0.0.0/24");
    cloud.create_many("port", vec![json!({"network_id": id(&network), "name": "blue"}); 200]);
    eventually("OVN has them", || cloud.northbound().rows("Logical_Switch_Port").len() == 200);
    let ports = cloud.list("port", "");
    cloud.stop_server();
    assert_eq!(cloud.operate("backup saved").0, 0);
    ports
}

/// Every command refuses the store, until `restore` replaces it.
#[track_caller]
fn assert_refused_until_restored(cloud: &mut Cloud, ports: &Value, cause: &str) {
    let said = cloud.refusal_to_start();
    assert!(said.contains("the store is damaged") && said.contains(cause), "{said}");
    for (line, status) in [("doctor", 2), ("backup later", 1), ("sync check", 1)] {
        let outcome = cloud.operate(line);
        assert!(outcome.0 == status && outcome.1.contains("damaged"), "{line}: {outcome:?}");
    }
    assert!(!cloud.path("later").exists());
    assert_eq!(cloud.northbound().rows("Logical_Switch_Port").len(), 200);

    let (status, printed) = cloud.operate("restore saved --replace");
    assert_eq!(status, 0, "{printed}");
    cloud.start_server();
    assert_eq!(cloud.list("port", ""), *ports);
    cloud.stop_server();
}

/// Clears one bit in the count of entries on a page of an SQLite table or index. The page is the
/// first leaf, and it then seems to have fewer entries.
pub fn flip_bit(cloud: &Cloud, name: &str) {
    let offset = cloud.sql(&format!(
        "SELECT pgoffset FROM dbstat WHERE name = '{name}' AND pagetype = 'leaf' LIMIT 1"
    ));
    let mut bytes = fs::read(cloud.path("nucleon.db")).unwrap();
    let count = &mut bytes[offset.parse::<usize>().unwrap() + 4];
    *count &= *count - 1;
    fs::write(cloud.path("nucleon.db"), bytes).unwrap();
}

#[test]
fn a_damaged_sqlite_file_is_refused_and_kept_aside_by_a_restore() {
    let mut cloud = Cloud::stopped_on_sqlite();
    let ports = fill(&mut cloud);
    flip_bit(&cloud, "sqlite_autoindex_records_1");
    assert_refused_until_restored(&mut cloud, &ports, "were written");
    let mut names = fs::read_dir(cloud.path("")).unwrap().map(|file| file.unwrap().file_name());
    assert!(names.any(|name| name.to_string_lossy().starts_with("nucleon.db.damaged-")));

    cloud.sql("UPDATE records SET document = CAST(x'ff' AS TEXT) WHERE kind = 'network'");
    assert_refused_until_restored(&mut cloud, &ports, "utf-8");

    // A store that is being upgraded has no digest yet.
    cloud.sql("UPDATE head SET digest = NULL");
    flip_bit(&cloud, "sqlite_autoindex_records_1");
    assert_refused_until_restored(&mut cloud, &ports, "were written");

    let file = fs::File::options().write(true).open(cloud.path("nucleon.db")).unwrap();
    file.set_len(file.metadata().unwrap().len() / 2).unwrap();
    assert!(cloud.operate("doctor").1.contains("Restore the latest backup."));
    assert_refused_until_restored(&mut cloud, &ports, "malformed");
}

#[test]
fn a_lost_or_altered_record_is_noticed_in_any_database() {
    for mut cloud in Cloud::stopped_on_each_database() {
        let ports = fill(&mut cloud);
        let one = format!("WHERE id = '{}'", id(&ports[7]));
        cloud.sql(&format!("DELETE FROM records {one}"));
        assert_refused_until_restored(&mut cloud, &ports, "were written");
        cloud
            .sql(&format!("UPDATE records SET document = replace(document, 'blue', 'glue') {one}"));
        assert_refused_until_restored(&mut cloud, &ports, "not as it was written");
        cloud.sql(&format!("UPDATE records SET kind = 'pert' {one}"));
        assert_refused_until_restored(&mut cloud, &ports, "not as it was written");
    }
}

#[test]
fn a_running_server_that_meets_damage_stops_serving_and_leaves_ovn_alone() {
    let mut cloud = Cloud::stopped_on_postgres();
    let ports = fill(&mut cloud);
    cloud.start_server();
    // The log says that another server has changed a port, and the row cannot be found.
    cloud.sql(&format!(
        "DELETE FROM records WHERE id = '{0}'; \
         INSERT INTO changes SELECT sequence + 1, '{NOBODY}', 'port/{0}', '', '' FROM head; \
         UPDATE head SET sequence = sequence + 1, commit_id = '{NOBODY}'",
        id(&ports[7])
    ));
    for reply in [cloud.get("ports"), cloud.try_create("network", json!({}))] {
        assert!(reply.refused(503, "ServiceUnavailable").contains("damaged"));
    }
    cloud.server().await_log("cannot write to OVN");
    assert_eq!(cloud.northbound().rows("Logical_Switch_Port").len(), 200);
    assert_eq!(cloud.operate("restore saved --replace").0, 0);
    eventually("it serves again", || cloud.get("ports").body["ports"] == ports);
}
