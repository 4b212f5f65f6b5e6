//! A store of an older format opens whole.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

/// `format-1.sql` is what the older server stored, and `format-1.json` what it then answered.
#[test]
fn a_store_of_format_1_answers_as_it_did() {
    let mut cloud = Cloud::stopped("");
    let database = if cloud.postgres.is_some() { "postgresql" } else { "sqlite" };
    let read = |path: &str| fs::read_to_string(source(path)).unwrap();
    let schema = read(&format!("migrations/{database}/0001_store.sql"));
    let checksum = String::from_iter(
        openssl::sha::sha384(schema.as_bytes()).map(|byte| format!("{byte:02x}")),
    );
    let (blob, checksum) = match database {
        "sqlite" => ("BLOB", format!("X'{checksum}'")),
        _ => ("BYTEA", format!("'\\x{checksum}'")),
    };
    cloud.sql(&format!(
        "CREATE TABLE _sqlx_migrations (version BIGINT PRIMARY KEY, description TEXT, installed_on TIMESTAMP,
             success BOOLEAN, checksum {blob}, execution_time BIGINT);
         INSERT INTO _sqlx_migrations VALUES (1, 'store', NULL, TRUE, {checksum}, 0);
         {schema} {}",
        read("tests/formats/format-1.sql"),
    ));
    // With OVN in reach, its routers' ports would come up and so change.
    cloud.link.cut();
    cloud.start_server();

    let answers: Value = serde_json::from_str(&read("tests/formats/format-1.json")).unwrap();
    for (kind, before) in answers.as_object().unwrap() {
        let after = cloud.list(kind, "");
        assert_eq!(each(&after, "id"), each(before, "id"), "{kind}");
        items(&after)
            .iter()
            .zip(items(before))
            .for_each(|(after, before)| assert_has(after, before.clone()));
    }
    assert_eq!(cloud.sql("SELECT format FROM head"), "2");
    assert_eq!(items(&cloud.list("rbac_policy", "")).len(), 3);
    let taken = json!({"provider:network_type": "flat", "provider:physical_network": "physnet1"});
    cloud.try_create("network", taken).refused(409, "FlatNetworkInUse");
    let segment = cloud.list("segment", "network_type=flat")[0].take();
    cloud.link.mend();
    eventually("OVN has the segment", || {
        cloud.northbound().find("Logical_Switch_Port", id(&segment)).is_some()
    });
}
