//! `nucleon backup` and `nucleon restore`.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::support::*;

#[track_caller]
fn succeed(cloud: &Cloud, line: &str) -> String {
    let (status, printed) = cloud.operate(line);
    assert_eq!(status, 0, "{printed}");
    printed
}

/// The lines between a backup's header and its checksum.
fn records(file: &std::path::Path) -> Vec<Value> {
    let lines = fs::read_to_string(file).unwrap();
    lines
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).unwrap().get("record").cloned())
        .collect()
}

/// The kind whose records were in a table of format 2.
fn kind_in(table: &str) -> String {
    match table.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None if table.ends_with("ss") => table.into(),
        None => table.trim_end_matches('s').into(),
    }
}

/// Each write makes a network and its subnet together, so a torn backup would have one alone.
#[test]
fn a_backup_taken_under_load_restores_whole_into_any_database() {
    let mut cloud = Cloud::configured(NO_QUOTAS);
    cloud.link.cut();
    let (client, over, done) = (Client::clone(&cloud), AtomicBool::new(false), AtomicUsize::new(0));
    let subnet =
        json!({"network_id": {"$ref": "n.network.id"}, "ip_version": 4, "cidr": "10.0.0.0/24"});
    let pair = json!({"batch": {"requests": [
        {"name": "n", "method": "POST", "path": "networks", "body": {"network": {}}},
        {"method": "POST", "path": "subnets", "body": {"subnet": subnet}},
    ]}});
    let first = client.with("idempotency-key", "k").post("batch", pair.clone()).expect(200);
    let write = || {
        for _ in (0..5000).take_while(|_| !over.load(Ordering::Relaxed)) {
            client.post("batch", pair.clone()).expect(200);
            done.fetch_add(1, Ordering::Relaxed);
        }
    };
    let (before, (status, printed)) = std::thread::scope(|scope| {
        (0..3).for_each(|_| drop(scope.spawn(write)));
        eventually("writes are under way", || done.load(Ordering::Relaxed) > 100);
        let taken = (done.load(Ordering::Relaxed), cloud.operate("backup saved"));
        over.store(true, Ordering::Relaxed);
        taken
    });
    assert_eq!(status, 0, "{printed}");
    assert_eq!(fs::metadata(cloud.path("saved")).unwrap().permissions().mode() & 0o777, 0o600);
    let served = Mirror::list(&cloud, &["network", "subnet"]).resources;

    // Each database gets the backup that was taken from the one before it.
    let (mariadb, postgres) = (Mariadb::start(), Postgres::start());
    let (on_mariadb, on_postgres) =
        (Mariadb::url(&mariadb.path("")), Postgres::url(&postgres.path("")));
    fs::copy(cloud.path("saved"), cloud.path("again")).unwrap();
    for database in [on_postgres, on_mariadb, "sqlite:///new.db".into()] {
        cloud.configure(&format!("[database]\nconnection = {database}"));
        succeed(&cloud, "restore again");
        cloud.restart_server();
        let restored = Mirror::list(&cloud, &["network", "subnet"]).resources;
        assert!(restored.len() > 2 * before && restored.len() < served.len());
        assert!(restored.iter().all(|(key, resource)| served[key] == *resource));
        assert_eq!(items(&cloud.list("network", "")).len() * 2, restored.len());
        assert_eq!(
            cloud.with("idempotency-key", "k").post("batch", pair.clone()).expect(200),
            first
        );
        succeed(&cloud, "backup again");
        let ids = |name| each(&records(&cloud.path(name)).into(), "id");
        assert_eq!(ids("again"), ids("saved"));
    }
}

#[test]
fn a_damaged_backup_or_a_slip_of_the_hand_destroys_nothing() {
    let cloud = Cloud::start();
    let network = cloud.create("network", json!({"name": "blue"}));
    succeed(&cloud, "backup saved");
    let (whole, commits) = (fs::read_to_string(cloud.path("saved")).unwrap(), cloud.commits());
    for (content, cause) in [
        (whole.replace("blue", "glue"), "checksum"),
        (whole[..whole.trim_end().rfind('\n').unwrap()].into(), "end is missing"),
        (whole.replacen(r#""format":"#, r#""format":9"#, 1), "later nucleon"),
        ("Dear diary".into(), "did not write it"),
    ] {
        fs::write(cloud.path("bad"), content).unwrap();
        let (status, printed) = cloud.operate("restore bad --replace");
        assert!(status == 1 && printed.contains(cause), "{printed}");
    }
    assert!(cloud.operate("restore saved").1.contains("--replace"));
    assert!(cloud.operate("backup usual.conf").1.contains("is not a backup"));
    fs::write(cloud.path("mailed"), format!("\u{feff}{}\r\n", whole.replace('\n', "\r\n")))
        .unwrap();
    succeed(&cloud, "restore mailed --dry-run");
    assert_eq!((cloud.commits(), cloud.list("network", "")), (commits, json!([network])));
}

#[test]
fn after_an_old_backup_the_operator_sees_what_ovn_would_lose_and_decides() {
    let cloud = Cloud::start();
    let old = cloud.create("network", json!({}));
    succeed(&cloud, "backup saved");
    let new = cloud.create("network", json!({}));
    (0..3).for_each(|_| _ = cloud.create("address_scope", json!({"ip_version": 4})));
    succeed(&cloud, "backup later");
    assert!(succeed(&cloud, "backup later").contains("It replaces the backup of 20"));
    assert!(succeed(&cloud, "restore later --replace").contains("The restore guard accepts it"));
    let printed = succeed(&cloud, "restore saved --replace");
    assert!(
        printed.contains("The API will answer 503") && printed.contains("sync force"),
        "{printed}"
    );
    eventually("the guard stops the service", || cloud.get("networks").status == 503);
    assert!(cloud.operate("doctor").1.contains("nucleon sync force"));
    let (status, printed) = cloud.operate("sync force");
    assert!(
        status == 1 && printed.contains(id(&new)) && printed.contains("1 to remove"),
        "{printed}"
    );
    assert_eq!(cloud.northbound().rows("Logical_Switch").len(), 2);
    succeed(&cloud, "sync force --yes");
    eventually("OVN follows the store", || cloud.northbound().rows("Logical_Switch").len() == 1);
    assert_eq!(cloud.list("network", ""), json!([old]));

    // The later backup has more commits, and not the one that OVN is now written from.
    cloud.create("network", json!({}));
    succeed(&cloud, "restore later --replace");
    eventually("the guard stops it again", || cloud.get("networks").status == 503);
}

/// Later versions must open this file as it is, and answer as the one beside it says.
#[test]
fn the_stored_sample_has_every_kind_and_opens_whole() {
    let (mut cloud, sample) = (Cloud::stopped(""), source("tests/formats/backup-2.jsonl"));
    fs::copy(&sample, cloud.path("sample")).unwrap();
    succeed(&cloud, "restore sample");
    let tables = Vec::from_iter(records(&sample).iter().map(|it| text(&it["table"]).to_owned()));
    for table in BTreeSet::from_iter(&tables) {
        let count = tables.iter().filter(|it| *it == table).count();
        let stored = match &**table {
            "memos" => cloud.sql("SELECT count(*) FROM memos").parse().unwrap(),
            _ => cloud.count_records(&kind_in(table)),
        };
        assert_eq!(stored, count, "{table}");
    }
    assert_eq!(
        (BTreeSet::from_iter(&tables).len(), &*cloud.sql("SELECT count(*) FROM outbox")),
        (27, "1")
    );
    // Its estate is an oVirt site's, which only `--ovirt` serves.
    cloud.edit_store("DELETE FROM records WHERE kind = 'estate'");
    cloud.link.cut();
    cloud.start_server();
    cloud.assert_answers("tests/formats/backup-2.json");
}
