//! What is stored stays, and a database that cannot be ours is left alone.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::sync::Mutex;

use serde_json::json;

use crate::support::*;

#[test]
fn no_acknowledged_write_is_lost_to_a_kill() {
    let mut cloud = Cloud::configured(NO_QUOTAS);
    let (network, _) = cloud.network("10.0.0.0/16");
    let body = json!({"port": {"network_id": id(&network)}}).to_string();
    let acknowledged = Mutex::new(Vec::new());
    for round in 1..=3 {
        let client = Client::clone(&cloud);
        std::thread::scope(|threads| {
            for _ in 0..8 {
                threads.spawn(|| {
                    for mut reply in
                        (0..200).map_while(|_| client.try_send("POST", "ports", body.clone()).ok())
                    {
                        acknowledged.lock().unwrap().push(reply.body["port"].take());
                    }
                });
            }
            eventually("writes are flowing", || acknowledged.lock().unwrap().len() > round * 50);
            cloud.kill_server();
        });
        cloud.start_server();
    }
    for port in acknowledged.into_inner().unwrap() {
        assert_eq!(cloud.show("port", &port), port);
    }
    let stored = cloud.list("port", "").as_array().unwrap().len();
    eventually("OVN has every port", || {
        cloud.northbound().rows("Logical_Switch_Port").len() == stored
    });
}

#[test]
fn whatever_has_written_and_ended_leaves_the_store_in_one_file() {
    let mut cloud = Cloud::stopped_on_sqlite();
    let rows_in_file = |cloud: &Cloud, kind: &str| {
        assert!(!cloud.path("nucleon.db-wal").exists());
        cloud.count_records(kind)
    };
    for round in 1..=3 {
        cloud.start_server();
        cloud.create("network", json!({}));
        cloud.stop_server();
        assert_eq!(rows_in_file(&cloud, "network"), round);
        assert!(cloud.user(&format!("add user-{round}"), "a long password").status.success());
        assert_eq!(rows_in_file(&cloud, "user"), round);
        assert_eq!(cloud.operate(&format!("backup {round}.backup")).0, 0);
        assert_eq!(cloud.operate(&format!("restore {round}.backup --replace")).0, 0);
        assert_eq!(rows_in_file(&cloud, "network"), round);
    }
}

#[test]
fn a_second_server_on_one_file_refuses_to_start() {
    let mut cloud = Cloud::stopped_on_sqlite();
    cloud.start_server();
    assert!(cloud.refusal_to_start().contains("another nucleon is serving"));
    assert_eq!(fs::metadata(cloud.path("nucleon.db")).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_database_that_is_not_ours_is_refused_untouched() {
    let cloud = Cloud::stopped_on_sqlite();
    let file = cloud.path("nucleon.db");
    cloud.sql("CREATE TABLE alembic_version (version_num TEXT); CREATE TABLE ports (id TEXT)");
    for (bytes, reason) in
        [(fs::read(&file).unwrap(), "Neutron's tables"), (vec![b'x'; 4096], "not a database")]
    {
        fs::write(&file, &bytes).unwrap();
        let said = cloud.refusal_to_start();
        assert!(said.contains(reason), "{said}");
        assert_eq!(fs::read(&file).unwrap(), bytes);
    }
}

#[test]
fn a_newer_format_stops_the_service() {
    let mut cloud = Cloud::start();
    cloud.sql("UPDATE head SET format = 99");
    assert!(
        cloud
            .try_create("network", json!({}))
            .refused(503, "ServiceUnavailable")
            .contains("format 99")
    );
    cloud.get("networks").refused(503, "ServiceUnavailable");
    eventually("the lock is given up", || {
        cloud.northbound().call("lock", json!(["neutron_ovn_event_lock"]))["locked"] == true
    });
    cloud.stop_server();
    assert!(cloud.refusal_to_start().contains("format 99"));
}

/// Commits a record of the kind `gadget`, as a later nucleon would.
fn commit_unknown_kind(cloud: &Cloud) {
    let hash = openssl::sha::sha256(format!("gadget {NOBODY} {{}}").as_bytes());
    let checksum = i64::from_be_bytes(hash[..8].try_into().unwrap());
    let digest =
        cloud.sql("SELECT digest FROM head").parse::<i64>().unwrap().wrapping_add(checksum);
    cloud.sql(&format!(
        "BEGIN; INSERT INTO records VALUES ('gadget', '{NOBODY}', '', '{{}}'); \
         INSERT INTO changes SELECT sequence + 1, '{NOBODY}', 'gadget/{NOBODY}', '', '' FROM head; \
         UPDATE head SET sequence = sequence + 1, commit_id = '{NOBODY}', \
             records = records + 1, digest = {digest}; COMMIT"
    ));
}

#[test]
fn an_unknown_kind_stops_the_service_and_is_not_called_damage() {
    for mut cloud in Cloud::stopped_on_each_database() {
        let assert_explains = |said: &str| {
            assert!(said.contains("kind gadget") && !said.contains("damaged"), "{said}");
        };
        // With OVN away, the worker commits nothing beside the test.
        cloud.link.cut();
        cloud.start_server();
        let network = cloud.create("network", json!({}));
        assert_eq!(cloud.operate("backup saved").0, 0);
        commit_unknown_kind(&cloud);
        let commits = cloud.commits();
        for reply in [cloud.try_create("network", json!({})), cloud.get("networks")] {
            assert_explains(&reply.refused(503, "ServiceUnavailable"));
        }
        cloud.stop_server();
        cloud.link.mend();
        assert_explains(&cloud.refusal_to_start());
        for line in ["doctor", "backup later", "sync check"] {
            let (status, printed) = cloud.operate(line);
            assert_ne!(status, 0, "{line}");
            assert_explains(&printed);
        }
        assert_eq!((cloud.commits(), cloud.count_records("gadget")), (commits, 1));

        assert_eq!(cloud.operate("restore saved --replace").0, 0);
        cloud.start_server();
        assert_eq!(cloud.list("network", ""), json!([network]));
    }
}

#[test]
fn a_postgresql_that_cannot_be_ours_is_refused_untouched() {
    let (cloud, postgres) = (Cloud::stopped(""), Postgres::start());
    postgres.sql("CREATE TABLE alembic_version (version_num TEXT)");
    postgres.sql("CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0");
    let url = Postgres::url(&postgres.path("")).replace("nucleon@", "nucleon:hunter2@");
    for (database, reason) in [
        ("/postgres?", "Neutron's tables"),
        ("/latin?", "needs UTF8"),
        ("/absent?", "does not exist"),
    ] {
        cloud.configure(&format!(
            "[database]\nconnection = {}",
            url.replace("/postgres?", database)
        ));
        let said = cloud.refusal_to_start();
        assert!(said.contains(reason) && !said.contains("hunter2"), "{said}");
    }
    assert_eq!(
        postgres.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"),
        "alembic_version"
    );
}

#[test]
fn postgresql_compresses_the_log_with_lz4() {
    let mut cloud = Cloud::stopped_on_postgres();
    cloud.start_server();
    let network = cloud.create("network", json!({}));
    let port = cloud.port(&network, json!({"binding:profile": {"note": "long ".repeat(600)}}));
    cloud.delete("port", &port);
    let sql = "SELECT pg_column_compression(earlier) FROM changes WHERE earlier LIKE '%long long%'";
    assert_eq!(cloud.sql(sql), "lz4");
}

#[test]
fn both_databases_have_the_same_tables() {
    let (mut cloud, postgres) = (Cloud::stopped_on_sqlite(), Postgres::start());
    cloud.start_server();
    cloud.configure(&format!("[database]\nconnection = {}", Postgres::url(&postgres.path(""))));
    cloud.restart_server();
    let in_sqlite = cloud.sql(
        "SELECT t.name, c.name, c.\"notnull\" OR c.pk FROM sqlite_schema t, pragma_table_xinfo(t.name) c \
         WHERE t.type = 'table' AND t.name NOT GLOB 'sqlite_*' ORDER BY t.name, c.cid",
    );
    let in_postgres = postgres.sql(
        "SELECT table_name, column_name, (is_nullable = 'NO')::int FROM information_schema.columns \
         WHERE table_schema = 'public' ORDER BY table_name, ordinal_position",
    );
    assert!(in_sqlite.contains("records|document|1"));
    assert_eq!(in_sqlite, in_postgres);
    let versions = "SELECT version, description FROM _sqlx_migrations ORDER BY version";
    assert_eq!(cloud.sql(versions), postgres.sql(versions));
}

/// A debug build takes longer to index these than PostgreSQL lets a transaction idle.
#[test]
fn a_large_store_opens_on_postgresql() {
    let mut cloud = Cloud::stopped_on_postgres();
    cloud.link.cut();
    cloud.start_server();
    let port = cloud.server_port(&cloud.network("10.0.0.0/24").0, HOST);
    cloud.stop_server();
    cloud.edit_store(&format!(
        "INSERT INTO records SELECT kind, copy, project, replace(document, id, copy) \
         FROM records, (SELECT gen_random_uuid()::text AS copy FROM generate_series(1, 80000)) AS copies \
         WHERE id = '{}'",
        id(&port)
    ));
    cloud.start_server();
    assert_eq!(cloud.show("port", &port), port);
    let metrics = cloud.get("/metrics").body;
    assert!(text(&metrics).contains(r#"{kind="port"} 80001"#), "{metrics}");
}

#[test]
fn a_postgresql_standby_answers_no_read() {
    let mut cloud = Cloud::stopped_on_postgres();
    let primary = cloud.postgres.take().unwrap();
    // As a balancer would, this leads each new connection to one server or the other.
    let (balancer, target) = (cloud.path(Postgres::SOCKET), cloud.path("target"));
    let lead_to = |server: &Postgres| {
        _ = fs::remove_file(&target);
        std::os::unix::fs::symlink(server.path(Postgres::SOCKET), &target).unwrap();
    };
    lead_to(&primary);
    let link = Link::new([(balancer, target.clone())]);
    cloud.configure(&format!("[database]\nconnection = {}", Postgres::url(&cloud.path(""))));
    cloud.start_server();
    let standby = primary.standby();
    let network = cloud.create("network", json!({}));
    assert_eq!(cloud.list("network", ""), json!([network]));

    lead_to(&standby);
    link.cut();
    link.mend();
    assert!(cloud.get("networks").refused(503, "ServiceUnavailable").contains("standby"));
    // A backup needs one whole state, and not the latest.
    assert_eq!(cloud.operate("backup saved").0, 0);
    lead_to(&primary);
    assert_eq!(cloud.list("network", ""), json!([network]));
}
