//! PostgreSQL as sites run it: several hosts in one URL, and PgBouncer.

use std::fs;

use serde_json::json;

use crate::support::*;

#[test]
fn the_primary_is_found_among_several_hosts_and_followed_through_a_failover() {
    let mut cloud = Cloud::stopped_on_postgres();
    cloud.link.cut();
    cloud.start_server();
    let network = cloud.create("network", json!({}));
    cloud.stop_server();
    let primary = cloud.postgres.take().unwrap();
    let standby = primary.standby();
    let hosts = [cloud.path("absent"), standby.path(""), primary.path("")];
    let hosts = hosts.map(|folder| folder.display().to_string()).join(",");
    let url =
        format!("postgresql://nucleon@/postgres?host={hosts}&target_session_attrs=read-write");
    cloud.configure(&format!("[database]\nconnection = {url}&keepalives=1"));
    cloud.start_server();
    assert!(cloud.server().log().contains("the parameter keepalives has no effect"));
    assert_eq!(cloud.list("network", ""), json!([network]));

    primary.crash();
    assert!(cloud.get("networks").refused(503, "ServiceUnavailable").contains("standby"));
    standby.sql("SELECT pg_promote()");
    cloud.delete("network", &network);
    assert_eq!(standby.sql("SELECT count(*) FROM records WHERE kind = 'network'"), "0");
}

#[test]
fn pgbouncer_in_session_mode_needs_no_special_setting() {
    let (mut cloud, postgres) = (Cloud::stopped(""), Postgres::start());
    let folder = postgres.path("pool");
    fs::create_dir(&folder).unwrap();
    postgres.own(&folder);
    let config = format!(
        "[databases]\npostgres = host={} user=nucleon\n[pgbouncer]\npool_mode = session\n\
         auth_type = any\nlisten_port = 5432\nunix_socket_dir = {}\n",
        postgres.path("").display(),
        folder.display()
    );
    fs::write(postgres.path("pgbouncer.ini"), config).unwrap();
    let mut command = postgres.command("/usr/sbin/pgbouncer");
    let mut pooler = Process::start(command.arg("pgbouncer.ini"), &cloud.path("pgbouncer.log"));
    pooler.await_log("process up");
    cloud.configure(&format!("[database]\nconnection = {}", Postgres::url(&folder)));
    cloud.start_server();
    let network = cloud.create("network", json!({}));
    cloud.restart_server();
    assert_eq!(cloud.list("network", ""), json!([network]));
}
