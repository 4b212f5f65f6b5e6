//! The way back to Neutron.

use serde_json::json;

use super::*;

#[test]
fn an_export_refuses_what_neutron_cannot_hold_and_otherwise_keeps_every_change() {
    let mut site = Site::adopted();
    let (front, gone) = (site.named("network", "front"), site.named("port", "netboot"));
    let new = site.port(&front, json!({"name": "party 🎉", "tags": ["new"]}));
    site.delete("port", &gone);
    assert_says(&site.operate("export neutron").1, &["A nucleon server is running"]);
    site.stop_server();
    assert_says(
        &site.refuse("export neutron"),
        &[id(&new), "ports.name holds no four-byte character"],
    );

    site.start_server();
    let new = site.update("port", &new, json!({"name": "party"}));
    site.stop_server();
    site.sql(RENEW_HASH_RING);
    assert_says(&site.refuse("export neutron"), &["Neutron is running"]);
    site.sql("DELETE FROM ovn_hash_ring");
    let set_version = |old, new| {
        site.sql(&format!(
            "UPDATE alembic_version SET version_num = '{new}' WHERE version_num = '{old}'"
        ))
    };
    set_version("c7f8d9e0f1a2", "b1bca967e19d");
    assert_says(
        &site.refuse("export neutron"),
        &["schema of Neutron 28", "adopted from Neutron 29"],
    );
    set_version("b1bca967e19d", "c7f8d9e0f1a2");

    site.succeed("export neutron");
    let tables = site.neutrons_rows();
    assert!(tables.contains(id(&new)) && !tables.contains(id(&gone)));
    assert!(!format!("{:?}", site.ovn_rows()).contains("nucleon:"));
    assert_says(&site.refusal_to_start(), &["handed back to Neutron"]);

    // Once Neutron may have run, a second export must not undo what it did.
    site.sql("UPDATE networks SET name = 'renamed' WHERE name = 'front'");
    assert_says(&site.succeed("export neutron"), &["An earlier run has done this already"]);
    site.succeed("import neutron");
    site.start_server();
    assert_eq!(site.show("network", &front)["name"], "renamed");
    assert_eq!(site.show("port", &new), new);
}
